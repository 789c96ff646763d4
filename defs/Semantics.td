// What the operations do. A record's name is the operation that it describes.

#ifndef SEMANTICS_TD
#define SEMANTICS_TD

include "SemanticsBase.td"
include "SemanticsScans.td"
include "SemanticsInteger.td"
include "SemanticsFloat.td"
include "SemanticsScalar.td"
include "semantics/Memory.td"
include "semantics/Transposes.td"
include "semantics/Matrices.td"

#endif
