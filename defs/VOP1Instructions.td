// Vector instructions with at most one source.

defm V_NOP : VOPInst<"v_nop", VOP_NONE>;
defm V_MOV_B32 : VOPInst<"v_mov_b32", VOP_I32_I32>;
defm V_BFREV_B32 : VOPInst<"v_bfrev_b32", VOP_I32_I32, int_bitreverse>;

let SubtargetPredicate = HasMovB64 in
defm V_MOV_B64 : VOPInst<"v_mov_b64", VOP_I64_I64>;

let True16Predicate = UseRealTrue16Insts in
defm V_MOV_B16_t16 : VOPInst<"v_mov_b16_t16", VOP3_Profile_True16<VOP_I16_I16>>;

// These link the intrinsics to the moves. The controls belong to the encodings, so Lowering records pass them on.
class DPPMove<dag call, dag move> : GCNPat<!con(call, !dag(!getdagop(call), !listsplat(srcvalue, 4), ?)), move> {
  let SubtargetPredicate = isGFX8Plus;
}

def : DPPMove<(int_amdgcn_mov_dpp i32:$src), (V_MOV_B32_dpp $src, $src)>;
def : DPPMove<(int_amdgcn_update_dpp i32:$old, i32:$src), (V_MOV_B32_dpp $old, $src)>;
let OtherPredicates = [HasMovB64] in
def : DPPMove<(int_amdgcn_update_dpp i64:$old, i64:$src), (V_MOV_B64_dpp $old, $src)>;

def V_READFIRSTLANE_B32 : VOP_e32_Pseudo<"v_readfirstlane_b32", VOP_I32_I32> {
  let OutOperandList = (outs RegisterOperand<SReg_32_XM0>:$vdst);
  let InOperandList = (ins VRegOrLdsSrc_32:$src0);
  let AsmOperands = " $vdst, $src0";
  let Pattern = SelectedBy<int_amdgcn_readfirstlane, VOP_I32_I32>.Pattern;
  let isConvergent = true;
}

defm V_CVT_F16_F32 : VOPInst_t16<"v_cvt_f16_f32", VOP_F16_F32>;
defm V_CVT_F32_F16 : VOPInst_t16<"v_cvt_f32_f16", VOP_F32_F16>;

let HasClamp = false, HasOMod = false in
def VOP_BF16_TRANS : VOPProfile<VOP_BF16_BF16.ArgVT>;

let SubtargetPredicate = HasBF16TransInsts, TRANS = true in
foreach op = ["sqrt", "exp", "log"] in
  defm V_#!toupper(op)#_BF16 : VOPInst_t16<"v_"#op#"_bf16", VOP_BF16_TRANS>;
