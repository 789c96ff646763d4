// A user's file, as written against the first release. Do not modernise it.

def FeatureDistance : Feature<"distance-insts">;
def HasDistance : Needs<FeatureDistance>;
def : Processor<"gfx1390", [FeatureGFX13, FeatureDistance]>;

def __builtin_amdgcn_absdiff_u32
    : AMDGPUBuiltin<"unsigned int(unsigned int, unsigned int)", [Const], "distance-insts"> {
  let ArgNames = ["a", "b"];
}

let TargetFeatures = "distance-insts" in
def int_amdgcn_absdiff_u32
    : DefaultAttrsIntrinsic<[llvm_i32_ty], [llvm_i32_ty, llvm_i32_ty], [IntrNoMem]>,
      ClangBuiltin<"__builtin_amdgcn_absdiff_u32">;

let SubtargetPredicate = HasDistance in
defm V_ABSDIFF_U32 : VOP3Inst<"v_absdiff_u32", VOP_I32_I32_I32, int_amdgcn_absdiff_u32>;
defm V_ABSDIFF_U32 : Encode<gfx13 = 0x2f0>;
def v_absdiff_u32 : Binary<U32, (Sub (Max $a, $b), (Min $a, $b))> {
  let Assumed = ["all of it"];
}

def AbsDiff : Callee<"llvm.amdgcn.absdiff.u32", "i32", ["i32", "i32"]>;
def VAbsDiff : Emit<"v_absdiff_u32", "i32", ["i32", "i32"]>;
def AbsDiff32 : Lowering<"i32", (AbsDiff $a, $b), (VAbsDiff $a, $b)>;

defm V_ADD2_U32 : VOP3Inst<"v_add2_u32", VOP3_Profile<VOP_I32_I32_I32, VOP3_CLAMP>>;
defm V_ADD2_U32 : Encode<gfx13 = 0x2f1>;
let Source = RDNA3Manual in
def v_add2_u32 : Saturating<U32, (Add (Add $a, $b), $b), (AddSat (AddSat $a, $b), $b)>;

defm V_HYPOT_F32 : VOP3Inst<"v_hypot_f32", VOP_F32_F32_F32>;
defm V_HYPOT_F32 : Encode<gfx13 = 0x2f2>;
def v_hypot_f32 : Binary<F32, (Sqrt (Fma $a, $a, (Mul $b, $b)))> {
  let Assumed = [AssumedNaN];
}

defm V_PK_SQDIFF_F16 : VOP3PInst<"v_pk_sqdiff_f16", VOP_V2F16_V2F16_V2F16>;
defm V_PK_SQDIFF_F16 : Encode<gfx13 = 0x7e>;
def v_pk_sqdiff_f16 : Packed<F16, 2, (Mul (Sub $a, $b), (Sub $a, $b))>;

defm V_MIN_MAGNITUDE_I16 : VOP3Inst_t16<"v_min_magnitude_i16", VOP_I16_I16_I32>;
defm V_MIN_MAGNITUDE_I16 : Encode<gfx13 = 0x2f5>;
def v_min_magnitude_i16 : Lanewise<I16, [I16, I32], (Select (Lt $a, 0), (Sub 0, $a), (Min $a, (I16 $b)))>;

let Defs = [SCC] in
def S_LOWBIT_B32 : SOP1_32<"s_lowbit_b32">;
defm S_LOWBIT_B32 : Encode<gfx13 = 0xf0>;
def s_lowbit_b32 : ScalarLogic<U32, [U32], (And $a, (Sub 0, $a))>;

def S_HINT : SOPP_Pseudo<"s_hint", i16imm>;
defm S_HINT : Encode<gfx13 = 0x7e>;
def s_hint : NoEffect;

let isConvergent = true in {
  defm V_EXCLUSIVE_SCAN_MUL_I32 : VOP3Inst<"v_exclusive_scan_mul_i32", VOP_I32_I32_I32>;
  defm V_EXCLUSIVE_SCAN_TOTAL_U32 : VOP3Inst<"v_exclusive_scan_total_u32", VOP3_Profile<VOP_I32_I32_I32, VOP3_CLAMP>>;
}
defm V_EXCLUSIVE_SCAN_MUL_I32 : Encode<gfx13 = 0x2f3>;
defm V_EXCLUSIVE_SCAN_TOTAL_U32 : Encode<gfx13 = 0x2f4>;
def v_exclusive_scan_mul_i32 : ExclusiveScan<Mul, I32, One>;
def v_exclusive_scan_total_u32 : SumScan<U32>;

// It has no semantics here: the program brings them.
defm V_POPDIFF_U32 : VOP3Inst<"v_popdiff_u32", VOP_I32_I32_I32>;
defm V_POPDIFF_U32 : Encode<gfx13 = 0x2f6>;
