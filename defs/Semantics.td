// What the operations do. A record's name is the operation that it describes.

#ifndef SEMANTICS_TD
#define SEMANTICS_TD

include "SemanticsBase.td"
include "MeaningBase.td"
include "SemanticsScans.td"
include "semantics/VectorBits.td"
include "semantics/VectorInteger.td"
include "semantics/VectorSums.td"
include "semantics/Lanes.td"
include "semantics/Floats.td"
include "semantics/ScalarInteger.td"
include "semantics/Control.td"
include "semantics/Memory.td"
include "semantics/Transposes.td"
include "semantics/Matrices.td"

#endif
