// Every floating-point operation but the matrix and memory ones.

#ifndef FLOATS_TD
#define FLOATS_TD

include "SemanticsBase.td"
include "semantics/FloatBase.td"
include "semantics/FloatArithmetic.td"
include "semantics/FloatCompare.td"
include "semantics/FloatDivision.td"
include "semantics/FloatFunctions.td"
include "semantics/FloatDot.td"
include "semantics/FloatConversions.td"
include "semantics/SmallFloats.td"

#endif
