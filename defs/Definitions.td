// Every class, and the builtins, intrinsics, processors and instructions.

#ifndef TDGEN_DEFINITIONS_TD
#define TDGEN_DEFINITIONS_TD

include "ValueTypes.td"

include "BuiltinsBase.td"
include "BuiltinsAMDGPUDocs.td"
include "BuiltinsAMDGPU.td"

include "IntrinsicsBase.td"
include "Intrinsics.td"
include "IntrinsicsAMDGPU.td"

include "Features.td"
include "GCNProcessors.td"
include "Registers.td"
include "Operands.td"

include "InstructionsBase.td"
include "VOPProfiles.td"
include "VOPBase.td"
include "SOPInstructions.td"
include "VOP1Instructions.td"
include "VOP2Instructions.td"
include "VOP3Instructions.td"
include "VOP3PInstructions.td"

include "Formats.td"
include "Encode.td"
include "KernelInstructions.td"
include "InstructionFacts.td"

include "Semantics.td"
include "Lowering.td"

#endif
