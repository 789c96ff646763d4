// What the source side of a selection pattern computes. These records come from
// LLVM's documents and source, and never from the semantics of instructions.

#ifndef MEANINGS_TD
#define MEANINGS_TD

include "MeaningBase.td"

defvar LangRef = "LLVM Language Reference";
defvar ISDOpcodes = "LLVM's ISDOpcodes.h";

include "meanings/MeaningFunctions.td"
include "meanings/IntegerNodes.td"
include "meanings/FloatNodes.td"
include "meanings/TargetNodes.td"
include "meanings/LaneNodes.td"
include "meanings/SourceModifiers.td"
include "meanings/Fragments.td"
include "meanings/Pseudos.td"
include "meanings/CppFunctions.td"

#endif
