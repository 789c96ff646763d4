class FloatCallee<string name, int count, string trait, string node = ""> : Callee<name, "T", !listsplat("T", count)> {
  let Overload = "float";
  let Split = "elements";
  let Trait = trait;
  let Nodes = !if(!empty(node), []<string>, ["ISD::" # node]);
}

def FNeg         : FloatCallee<"fneg", 1, "negates", "FNEG">;
def FAbs         : FloatCallee<"llvm.fabs", 1, "absolute", "FABS">;
def Canonicalize : FloatCallee<"llvm.canonicalize", 1, "canonicalizes", "FCANONICALIZE">;
def CopySign     : FloatCallee<"llvm.copysign", 2, "", "FCOPYSIGN">;
def FloatAdd     : FloatCallee<"fadd", 2, "quiets", "FADD">;
def FloatSub     : FloatCallee<"fsub", 2, "quiets", "FSUB">;
def FloatMul     : FloatCallee<"fmul", 2, "quiets", "FMUL">;
def FusedMulAdd  : FloatCallee<"llvm.fma", 3, "quiets", "FMA">;
def MulAdd       : FloatCallee<"llvm.fmuladd", 3, "quiets">;
def RoundDown    : FloatCallee<"llvm.floor", 1, "", "FFLOOR">;
def RoundUp      : FloatCallee<"llvm.ceil", 1, "", "FCEIL">;
def RoundToZero  : FloatCallee<"llvm.trunc", 1, "", "FTRUNC">;
def RoundEven    : FloatCallee<"llvm.roundeven", 1, "", "FROUNDEVEN">;
def RoundInt     : FloatCallee<"llvm.rint", 1, "">;
def NearbyInt    : FloatCallee<"llvm.nearbyint", 1, "">;
def MaximumNum   : FloatCallee<"llvm.maximumnum", 2, "quiets">;
def MinimumNum   : FloatCallee<"llvm.minimumnum", 2, "quiets">;
def MaxNum       : FloatCallee<"llvm.maxnum", 2, "">;
def MinNum       : FloatCallee<"llvm.minnum", 2, "">;
def FMaximum     : FloatCallee<"llvm.maximum", 2, "", "FMAXIMUM">;
def FMinimum     : FloatCallee<"llvm.minimum", 2, "", "FMINIMUM">;

// For wider types the instructions are too rough, and LLVM refines their results.
let NodeTypes = ["f16", "bf16"] in {
  def FSqrt : FloatCallee<"llvm.sqrt", 1, "quiets", "FSQRT">;
  def FExp2 : FloatCallee<"llvm.exp2", 1, "quiets", "FEXP2">;
  def FLog2 : FloatCallee<"llvm.log2", 1, "quiets", "FLOG2">;
}

def LoadExponent : Callee<"llvm.ldexp", "T", ["T", "i32"]> {
  let Overload = "float";
  let Suffix = ".i32";
  let Nodes = ["ISD::FLDEXP"];
}

// Clang's C++ gives each of these overloaded intrinsics a builtin for each type.
foreach name = ["rcp", "rsq", "sqrt", "fract", "sin", "cos", "fmed3"] in
  def Overloaded_#name : Callee<"llvm.amdgcn." # name, "T", !listsplat("T", !if(!eq(name, "fmed3"), 3, 1))> {
    defvar builtin = "__builtin_amdgcn_" # name;
    let Overload = "float";
    let Builtins = [[builtin # "h", "f16"], [builtin # "f", "f32"]] #
                   !if(!or(!eq(name, "sin"), !eq(name, "cos"), !eq(name, "fmed3")), []<list<string>>, [[builtin, "f64"]]);
  }

// In these a signalling NaN beats a number, before gfx12.
let Trait = "quiets" in {
  def MaxNumIEEE : NodeCallee<"ISD::FMAXNUM_IEEE", "T", ["T", "T"]>;
  def MinNumIEEE : NodeCallee<"ISD::FMINNUM_IEEE", "T", ["T", "T"]>;
  def MaxOfThree : NodeCallee<"AMDGPUISD::FMAX3", "T", ["T", "T", "T"]>;
  def MinOfThree : NodeCallee<"AMDGPUISD::FMIN3", "T", ["T", "T", "T"]>;
}
def ClampNode : NodeCallee<"AMDGPUISD::CLAMP", "T", ["T"]>;

class FloatEmit<string op, string type, int count> : Emit<op, type, !listsplat(type, count)>;

def VWidenF16   : Emit<"v_cvt_f32_f16", "f32", ["f16"]>;
def VNarrowF32  : Emit<"v_cvt_f16_f32", "f16", ["f32"]>;
def VMulF32     : FloatEmit<"v_mul_f32", "f32", 2>;
def VMinF32     : FloatEmit<"v_min_f32", "f32", 2>;
def VMaxF32     : FloatEmit<"v_max_f32", "f32", 2>;
def VMax3F32    : FloatEmit<"v_max3_f32", "f32", 3>;
def VPkMaxBF16  : FloatEmit<"v_pk_max_num_bf16", "v2bf16", 2>;

// Maximums and minimums that ignore a NaN. The sources are quieted first, unless the call has nnan.

multiclass IgnoringNaNs<Callee number, Callee older, Callee two, Callee three> {
  defvar quieted = [(Canonicalize $a), (Canonicalize $b), (Canonicalize $c)];
  defvar nestings = [(number (number $a, $b), $c), (number $a, (number $b, $c))];
  foreach type = ["f16", "v2f16", "f32", "f64"] in {
    def _#type : Lowering<type, (number $a, $b), (two quieted[0], quieted[1])>;
    def Older_#type : Lowering<type, (older $a, $b), (two quieted[0], quieted[1])>;
  }
  foreach side = [0, 1] in {
    foreach type = ["f16", "f32"] in
      let MaxGeneration = 11 in
      def ThreeQuieted#side#_#type : Lowering<type, nestings[side], (three quieted[0], quieted[1], quieted[2])>;
    foreach type = ["f16", "v2f16", "f32"] in
      let MinGeneration = 12 in
      def Three#side#_#type : Lowering<type, nestings[side], (three $a, $b, $c)>;
  }
  let Features = ["bf16-pk-insts"] in
  def _v2bf16 : Lowering<"v2bf16", (number $a, $b), (two $a, $b)>;
}

defm Greatest : IgnoringNaNs<MaximumNum, MaxNum, MaxNumIEEE, MaxOfThree>;
defm Least    : IgnoringNaNs<MinimumNum, MinNum, MinNumIEEE, MinOfThree>;

// A negated maximum is the minimum of the negations.
def MinThenMaxF32 : Lowering<"f32", (MaximumNum (FNeg (MaximumNum $a, $b)), $c),
    (MaxNumIEEE (MinNumIEEE (Canonicalize (FNeg $a)), (Canonicalize (FNeg $b))), (Canonicalize $c))>;

// Where nothing computes a bfloat, it is the high half of a float.
def Max2WidenedBF16 : Lowering<"bf16", (MaximumNum $a, $b),
    (VShiftRight 16, (VMaxF32 (VMulF32 0x3f800000, (VShiftLeft 16, $a)),
                              (VMulF32 0x3f800000, (VShiftLeft 16, $b))))>;

let Features = ["bf16-pk-insts"] in
def Max2BF16 : Lowering<"bf16", (MaximumNum $a, $b), (VPkMaxBF16 $a, $b)>;

// gfx6 and gfx7 compute halves as floats. Widening quiets them.
let MaxGeneration = 7 in {
  def Max2WidenedF16 : Lowering<"f16", (MaximumNum $a, $b),
      (VNarrowF32 (VMaxF32 (VWidenF16 $a), (VWidenF16 $b)))>;
  def Max3WidenedF16Left : Lowering<"f16", (MaximumNum (MaximumNum $a, $b), $c),
      (VNarrowF32 (VMax3F32 (VWidenF16 $a), (VWidenF16 $b), (VWidenF16 $c)))>;
  def Max3WidenedF16Right : Lowering<"f16", (MaximumNum $a, (MaximumNum $b, $c)),
      (VNarrowF32 (VMax3F32 (VWidenF16 $a), (VWidenF16 $b), (VWidenF16 $c)))>;
}

// Clamping a bfloat to [0, 1], with the constants on either side.

defvar OneBF16 = 0x3f80;

multiclass ClampBF16<dag call> {
  foreach type = ["bf16", "v2bf16"] in
    def _#type : Lowering<type, call, (ClampNode $x)> { let Features = ["bf16-pk-insts"]; }
}

defm ClampX01 : ClampBF16<(MinNum (MaxNum $x, 0), OneBF16)>;
defm Clamp0X1 : ClampBF16<(MinNum (MaxNum 0, $x), OneBF16)>;
defm Clamp1X0 : ClampBF16<(MinNum OneBF16, (MaxNum $x, 0))>;
defm Clamp10X : ClampBF16<(MinNum OneBF16, (MaxNum 0, $x))>;

// What LLVM expands where it has no pattern.

multiclass PropagatingNaNs<string type, int nan> {
  def Ordered : Emit<"v_cmp_o_" # type, "i1", [type, type]>;
  defvar ordered = (!cast<Emit>(NAME # "Ordered") $a, $b);
  foreach pair = [[FMaximum, MaxNumIEEE], [FMinimum, MinNumIEEE]] in {
    defvar number = !dag(pair[1], ?, ["a", "b"]);
    def !cast<string>(pair[0]) : Lowering<type, !dag(pair[0], ?, ["a", "b"]),
        !if(!eq(type, "f64"), (JoinWords (VSelect 0, (LowWord number), ordered), (VSelect nan, (HighWord number), ordered)),
                              (VSelect nan, number, ordered))> { let Fallback = true; }
  }
}

defm PropagateF16 : PropagatingNaNs<"f16", 0x7e00>;
defm PropagateF32 : PropagatingNaNs<"f32", 0x7fc00000>;
defm PropagateF64 : PropagatingNaNs<"f64", 0x7ff80000>;

let Fallback = true in {
  foreach type = ["f16", "v2f16", "f32", "v2f32", "f64"] in {
    def MulAddFused_#type : Lowering<type, (MulAdd $a, $b, $c), (FusedMulAdd $a, $b, $c)>;
    def SubByAdd_#type : Lowering<type, (FloatSub $a, $b), (FloatAdd $a, (FNeg $b))>;
  }
  foreach type = ["f16", "f32", "f64"] in
    foreach round = [RoundInt, NearbyInt] in
      def round#_#type : Lowering<type, (round $a), (RoundEven $a)>;

  // LLVM gives one bfloat to the packed instruction through a pseudo.
  def ClampOneBF16 : Lowering<"bf16", (ClampNode $x), (WithClamp (VPkMaxBF16 $x, $x), 1)>;
  // With true16 the high half of the register belongs to another value.
  let Features = ["real-true16"] in
  def ClampHalfBF16 : Lowering<"bf16", (ClampNode $x), (WithClamp (LowHalves (VPkMaxBF16 $x, $x)), 1)>;
}
