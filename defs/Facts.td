// What tdgen knows of any instruction set for AMD GPUs, beyond its own records.

include "InstructionFacts.td"
include "Hazards.td"
