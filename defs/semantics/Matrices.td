// Every matrix product.

#ifndef MATRICES_TD
#define MATRICES_TD

include "SemanticsBase.td"
include "semantics/Floats.td"
include "semantics/MatrixBase.td"
include "semantics/MatrixMFMA.td"
include "semantics/MatrixWMMA.td"

#endif
