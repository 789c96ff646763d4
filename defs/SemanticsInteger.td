// Vector integers and bits, and moves between lanes.

include "semantics/VectorBits.td"
include "semantics/VectorInteger.td"
include "semantics/VectorSums.td"
include "semantics/Lanes.td"

// A dag with another for under clamp.
class Saturating<LaneType t, dag value, dag clamped> : Binary<t, value> {
  let Clamped = clamped;
}
