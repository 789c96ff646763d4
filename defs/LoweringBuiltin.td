// What stands in for LLVM's selection patterns in the built-in definitions, which have no SDNodes.

def VMaxF16    : FloatEmit<"v_max_f16", "f16", 2>;
def VMinF16    : FloatEmit<"v_min_f16", "f16", 2>;
def VMaxF64    : FloatEmit<"v_max_f64", "f64", 2>;
def VMaxNumF64 : FloatEmit<"v_max_num_f64", "f64", 2>;
def VMax3F16   : FloatEmit<"v_max3_f16", "f16", 3>;
def VMinMaxF32 : FloatEmit<"v_minmax_f32", "f32", 3>;
def VPkMaxF16  : FloatEmit<"v_pk_max_f16", "v2f16", 2>;
def VPkMax3F16 : FloatEmit<"v_pk_max3_num_f16", "v2f16", 3>;
def VSqrtBF16  : FloatEmit<"v_sqrt_bf16", "bf16", 1>;
def VExpBF16   : FloatEmit<"v_exp_bf16", "bf16", 1>;
def VLogBF16   : FloatEmit<"v_log_bf16", "bf16", 1>;

class StandIn<string type, dag call, dag result> : Lowering<type, call, result> {
  let BuiltinOnly = true;
}

// fneg and fabs where no instruction absorbs them.

multiclass SignBit<string type, int mask> {
  def Neg : StandIn<type, (FNeg $a), (VXor mask, $a)>;
  def Abs : StandIn<type, (FAbs $a), (VAnd !xor(mask, 0xffffffff), $a)>;
}

defm SignF16    : SignBit<"f16", 0x8000>;
defm SignBF16   : SignBit<"bf16", 0x8000>;
defm SignV2F16  : SignBit<"v2f16", 0x80008000>;
defm SignV2BF16 : SignBit<"v2bf16", 0x80008000>;
defm SignF32    : SignBit<"f32", 0x80000000>;

def SignF64Neg : StandIn<"f64", (FNeg $a), (JoinWords (LowWord $a), (VXor 0x80000000, (HighWord $a)))>;
def SignF64Abs : StandIn<"f64", (FAbs $a), (JoinWords (LowWord $a), (VAnd 0x7fffffff, (HighWord $a)))>;

multiclass Maximum2<string type, Emit max> {
  def Quiet : StandIn<type, (Canonicalize $a), (max $a, $a)>;
  def "" : StandIn<type, (MaxNumIEEE $a, $b), (max $a, $b)>;
}

defm Max2F16    : Maximum2<"f16", VMaxF16>;
defm Max2V2F16  : Maximum2<"v2f16", VPkMaxF16>;
defm Max2F32    : Maximum2<"f32", VMaxF32>;
defm Max2F64    : Maximum2<"f64", VMaxF64>;
defm Max2NumF64 : Maximum2<"f64", VMaxNumF64>;

// Before gfx9 a maximum does not flush denormals, so multiply by 1.0.
let MaxGeneration = 8 in
def QuietF32ByMul : StandIn<"f32", (Canonicalize $a), (VMulF32 0x3f800000, $a)>;

def Max2V2BF16  : StandIn<"v2bf16", (MaxNumIEEE $a, $b), (VPkMaxBF16 $a, $b)>;
def Min2F16Node : StandIn<"f16", (MinNumIEEE $a, $b), (VMinF16 $a, $b)>;
def Min2F32Node : StandIn<"f32", (MinNumIEEE $a, $b), (VMinF32 $a, $b)>;
def Max3F16     : StandIn<"f16", (MaxOfThree $a, $b, $c), (VMax3F16 $a, $b, $c)>;
def Max3F32     : StandIn<"f32", (MaxOfThree $a, $b, $c), (VMax3F32 $a, $b, $c)>;
def Max3V2F16   : StandIn<"v2f16", (MaxOfThree $a, $b, $c), (VPkMax3F16 $a, $b, $c)>;
def MinMaxF32   : StandIn<"f32", (MaxNumIEEE (MinNumIEEE $a, $b), $c), (VMinMaxF32 $a, $b, $c)>;
def ClampV2BF16 : StandIn<"v2bf16", (ClampNode $x), (WithClamp (VPkMaxBF16 $x, $x), 1)>;

let Features = ["bf16-trans-insts"] in {
  def SqrtBF16 : StandIn<"bf16", (FSqrt $a), (VSqrtBF16 $a)>;
  def Exp2BF16 : StandIn<"bf16", (FExp2 $a), (VExpBF16 $a)>;
  def Log2BF16 : StandIn<"bf16", (FLog2 $a), (VLogBF16 $a)>;
}
