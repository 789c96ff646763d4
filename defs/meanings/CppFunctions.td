// The C++ functions that meanings stand for, as they are in LLVM 22.1.3 and in 24.0.0git of July 2026.

def : CppFunction<"AMDGPUISelDAGToDAG.cpp", "SelectVOP3ModsImpl", ["2298cbda3dd7"]>;
def : CppFunction<"AMDGPUISelDAGToDAG.cpp", "SelectVOP3Mods", ["0974b94e50fb"]>;
def : CppFunction<"AMDGPUISelDAGToDAG.cpp", "SelectVOP3Mods0", ["213793d1bfee"]>;
def : CppFunction<"AMDGPUISelDAGToDAG.cpp", "SelectVOP3ModsNonCanonicalizing", ["5cf9fd1ef3a8"]>;
def : CppFunction<"AMDGPUISelDAGToDAG.cpp", "SelectVOP3NoMods", ["85370ea9a5f7"]>;
def : CppFunction<"AMDGPUISelDAGToDAG.cpp", "SelectVOP3OMods", ["d4a9101d4c05"]>;
def : CppFunction<"AMDGPUISelDAGToDAG.cpp", "SelectVOP3OpSel", ["fbc9339a98af"]>;
def : CppFunction<"AMDGPUISelDAGToDAG.cpp", "SelectVOP3OpSelMods", ["e140882ba738"]>;
def : CppFunction<"AMDGPUISelDAGToDAG.cpp", "SelectVOP3PMods", ["3ccf50ff71d4", "9e3a5ed49fe5"]>;
def : CppFunction<"AMDGPUISelDAGToDAG.cpp", "SelectVOP3PModsDOT", ["bcb58b292528"]>;
def : CppFunction<"AMDGPUISelDAGToDAG.cpp", "SelectVOP3PModsF32", ["720a1e54c79f"]>;
def : CppFunction<"AMDGPUISelDAGToDAG.cpp", "SelectVOP3PNoModsDOT", ["113d17a1e726"]>;
def : CppFunction<"AMDGPUISelDAGToDAG.cpp", "SelectVOP3PNoModsF32", ["0927ddb16444"]>;
def : CppFunction<"AMDGPUISelDAGToDAG.cpp", "SelectVOP3PMadMixModsImpl", ["20dc27fd6354"]>;
def : CppFunction<"AMDGPUISelDAGToDAG.cpp", "SelectVOP3PMadMixMods", ["43c5a4eeb300"]>;
def : CppFunction<"AMDGPUISelDAGToDAG.cpp", "SelectVOP3PMadMixModsExt", ["d62f2d4ec40d"]>;
def : CppFunction<"AMDGPUISelDAGToDAG.cpp", "SelectVOP3PMadMixBF16Mods", ["940e3daba517"]>;
def : CppFunction<"AMDGPUISelDAGToDAG.cpp", "SelectVOP3PMadMixBF16ModsExt", ["8188bbbbe2a2"]>;
def : CppFunction<"AMDGPUISelDAGToDAG.cpp", "isUnneededShiftMask", ["093131e726cf"]>;
def : CppFunction<"AMDGPUISelDAGToDAG.cpp", "fp16SrcZerosHighBits", ["d96aac6758b0"]>;

def : CppFunction<"SIISelLowering.cpp", "isCanonicalized", ["efeea85a4585", "c037eb5c1521"]>;
def : CppFunction<"SIISelLowering.cpp", "isFMADLegal", ["78aaaefe8216"]>;
def : CppFunction<"SIISelLowering.cpp", "lowerFSQRTF32", ["d42dba1fa559"]>;
def : CppFunction<"SIISelLowering.cpp", "lowerFSQRTF64", ["93f33422f2d1", "20f18f73cbc3"]>;
def : CppFunction<"SIISelLowering.cpp", "EmitInstrWithCustomInserter", ["57c626ca1787", "0c41d59ad8b4"]>;

def : CppFunction<"SIInstrInfo.cpp", "expandPostRAPseudo", ["08963832a1b7", "33e105d0a415"]>;

def : CppFunction<"AMDGPUMCInstLower.cpp", "lowerT16FmaMixFP16", ["32f1430576db"]>;
