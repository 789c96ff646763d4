// What hardware leaves to the program: which instructions must be waited for,
// and which must be kept apart. `tdgen hazards`, the checks of `tdgen launch`
// and the kernel builder all work from these records.
//
// This file loads by itself, and applies to the built-in instructions and to
// LLVM's alike. Include it in a file of your own to add rules.

#ifndef TDGEN_HAZARDS_TD
#define TDGEN_HAZARDS_TD

include "HazardBase.td"
include "HazardGroups.td"
include "HazardCounters.td"
include "HazardsGFX9.td"
include "HazardsMFMA.td"
include "HazardsGFX10.td"

#endif
