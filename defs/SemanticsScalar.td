// The scalar ALU and program control.

include "semantics/ScalarInteger.td"
include "semantics/Control.td"

// A dag whose SCC says whether the result is not zero.
class ScalarLogic<LaneType t, list<LaneType> sources, dag value> : Scalar<t, sources, value> {
  let Flag = (Ne $d, 0);
}
