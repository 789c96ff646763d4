// The calls that `tdgen lower` accepts, and what LLVM does with them outside its selection patterns.

#ifndef LOWERING_TD
#define LOWERING_TD

include "LoweringBase.td"
include "LoweringInteger.td"
include "LoweringFloat.td"
include "LoweringBuiltin.td"

#endif
