// Floating point and conversions.

// What a record may list as Assumed.
defvar AssumedNaN = "a NaN result is the first NaN source, quieted";
defvar AssumedBF16 = "rounds to nearest even, keeps denormals and obeys FP16_OVFL, as the packed BF16 operations do";

include "semantics/Floats.td"
