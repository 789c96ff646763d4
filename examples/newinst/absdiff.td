// An imaginary gfx13 instruction, in all its layers: the distance between two
// unsigned numbers.

def __builtin_amdgcn_absdiff_u32
    : AMDGPUBuiltin<"unsigned int(unsigned int, unsigned int)", [Const], "gfx13-insts"> {
  let ArgNames = ["a", "b"];
}

let TargetFeatures = "gfx13-insts" in
def int_amdgcn_absdiff_u32
    : DefaultAttrsIntrinsic<[llvm_i32_ty], [llvm_i32_ty, llvm_i32_ty], [IntrNoMem]>,
      ClangBuiltin<"__builtin_amdgcn_absdiff_u32">;

let SubtargetPredicate = isGFX13Plus in
defm V_ABSDIFF_U32 : VOP3Inst<"v_absdiff_u32", VOP_I32_I32_I32, int_amdgcn_absdiff_u32>;

defm V_ABSDIFF_U32 : Encode<gfx13 = 0x2f0>;

def v_absdiff_u32 : VectorOp<"d a b: u32", [{ d = max(a, b) - min(a, b) }]> {
  let Assumed = ["all of it, as no processor has this instruction"];
}
