// Vector instructions that have only a 64-bit encoding.

// A scan takes a value and a lane mask, and no neg, abs, omod or DPP.
class VOP_EXCLUSIVE_SCAN<VOPProfile p, VOP3Features f = VOP3_REGULAR> : VOP3_Profile<p, f>;
class VOP_EXCLUSIVE_SCAN_t16<VOPProfile p, VOP3Features f = VOP3_OPSEL_ONLY> : VOP3_Profile_True16<p, f>;
class VOP_EXCLUSIVE_SCAN_fake16<VOPProfile p, VOP3Features f = VOP3_OPSEL_ONLY> : VOP3_Profile_Fake16<p, f>;

// The record V_X is the instruction v_x, which int_amdgcn_x selects.
class ScanIntrinsicOf<string record> {
  Intrinsic Value = !cast<Intrinsic>("int_amdgcn"#!substr(!tolower(record), 1));
}

multiclass Scan32<VOP3Features f = VOP3_REGULAR> {
  defm "" : VOP3Inst<!tolower(NAME), VOP_EXCLUSIVE_SCAN<VOP_I32_I32_I32, f>, ScanIntrinsicOf<NAME>.Value>;
}

multiclass Scan16 {
  defvar node = ScanIntrinsicOf<NAME>.Value;
  let True16Predicate = UseRealTrue16Insts in
  defm _t16 : VOP3Inst<!tolower(NAME)#"_t16", VOP_EXCLUSIVE_SCAN_t16<VOP_I16_I16_I32>, node>;
  let True16Predicate = UseFakeTrue16Insts in
  defm _fake16 : VOP3Inst<!tolower(NAME)#"_fake16", VOP_EXCLUSIVE_SCAN_fake16<VOP_I16_I16_I32>, node>;
}

let SubtargetPredicate = HasExclusiveScanInsts, isConvergent = true in {
  defm V_EXCLUSIVE_SCAN_SUM_I32 : Scan32<VOP3_CLAMP>;
  defm V_EXCLUSIVE_SCAN_SUM_U32 : Scan32<VOP3_CLAMP>;
  defm V_EXCLUSIVE_SCAN_XOR_B32 : Scan32;
  defm V_EXCLUSIVE_SCAN_OR_B32 : Scan32;
  defm V_EXCLUSIVE_SCAN_AND_B32 : Scan32;
  defm V_EXCLUSIVE_SCAN_MIN_I32 : Scan32;
  defm V_EXCLUSIVE_SCAN_MIN_U32 : Scan32;
  defm V_EXCLUSIVE_SCAN_MAX_I32 : Scan32;
  defm V_EXCLUSIVE_SCAN_MAX_U32 : Scan32;
  defm V_EXCLUSIVE_SCAN_MIN_I16 : Scan16;
  defm V_EXCLUSIVE_SCAN_MIN_U16 : Scan16;
  defm V_EXCLUSIVE_SCAN_MAX_I16 : Scan16;
  defm V_EXCLUSIVE_SCAN_MAX_U16 : Scan16;
}

defm V_MAX_F64 : VOP3Inst<"v_max_f64", VOP_F64_F64_F64, int_maxnum>;
defm V_MAX3_F32 : VOP3Inst<"v_max3_f32", VOP_F32_F32_F32_F32>;
defm V_MINMAX_F32 : VOP3Inst<"v_minmax_f32", VOP_F32_F32_F32_F32>;

let SubtargetPredicate = isGFX9Plus in
defm V_MAX3_F16 : VOP3Inst_t16<"v_max3_f16", VOP_F16_F16_F16_F16>;

// Before gfx12 a signalling NaN would hide another source; see LoweringFloat.td.
let SubtargetPredicate = isGFX12Plus in {
  def : GCNPat<(int_maximumnum (int_maximumnum f32:$a, f32:$b), f32:$c), (V_MAX3_F32_e64 $a, $b, $c)>;
  def : GCNPat<(int_maximumnum (int_maximumnum f16:$a, f16:$b), f16:$c), (V_MAX3_F16_fake16_e64 $a, $b, $c)> {
    let True16Predicate = UseFakeTrue16Insts;
  }
}
