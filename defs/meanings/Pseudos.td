// The pseudo-instructions that C++ expands after selection.

let Source = "their expansions in LLVM's SIInstrInfo.cpp", StandsFor = ["expandPostRAPseudo"] in
def : NodeMeaning<["V_MOV_B64_PSEUDO", "S_MOV_B64_IMM_PSEUDO"], [{ d = a }]>;

let Source = "their expansions in LLVM's SIISelLowering.cpp", StandsFor = ["EmitInstrWithCustomInserter"] in {
  def : NodeMeaning<["V_ADD_U64_PSEUDO", "S_ADD_U64_PSEUDO"], [{ d = a + b }]>;
  def : NodeMeaning<["V_SUB_U64_PSEUDO", "S_SUB_U64_PSEUDO"], [{ d = a - b }]>;
  def : NodeMeaning<["V_CNDMASK_B64_PSEUDO"], [{ d = c != 0 ? b : a }]>;
  def : NodeMeaning<["S_INVERSE_BALLOT_U32", "S_INVERSE_BALLOT_U64"], [{ d = T(own_bit(u64(a))) }]>;
}

// Which half they write is chosen with the register. The low one stands for both.
let StandsFor = ["lowerT16FmaMixFP16"] in {
  def : PseudoExpansion<"V_FMA_MIX_F16_t16", "V_FMA_MIXLO_F16">;
  def : PseudoExpansion<"V_FMA_MIX_BF16_t16", "V_FMA_MIXLO_BF16">;
}
let StandsFor = ["expandPostRAPseudo"] in
def : PseudoExpansion<"V_MAX_BF16_PSEUDO_e64", "V_PK_MAX_NUM_BF16">;

def : NoMeaning<["FPTRUNC_ROUND_*"], "it becomes instructions that change MODE">;
