class IntegerCallee<string name, int count, string node, list<string> flags = []>
    : Callee<name, "T", !listsplat("T", count) # flags> {
  let Overload = "integer";
  let Split = "elements";
  let Nodes = !if(!empty(node), []<string>, ["ISD::" # node]);
}

def IntAdd  : IntegerCallee<"add", 2, "ADD">;
def IntSub  : IntegerCallee<"sub", 2, "SUB">;
def IntMul  : IntegerCallee<"mul", 2, "MUL">;
def IntAnd  : IntegerCallee<"and", 2, "AND">;
def IntOr   : IntegerCallee<"or", 2, "OR">;
def IntXor  : IntegerCallee<"xor", 2, "XOR">;
def IntShl  : IntegerCallee<"shl", 2, "SHL">;
def IntLShr : IntegerCallee<"lshr", 2, "SRL">;
def IntAShr : IntegerCallee<"ashr", 2, "SRA">;

def SMin          : IntegerCallee<"llvm.smin", 2, "SMIN">;
def SMax          : IntegerCallee<"llvm.smax", 2, "SMAX">;
def UMin          : IntegerCallee<"llvm.umin", 2, "UMIN">;
def UMax          : IntegerCallee<"llvm.umax", 2, "UMAX">;
def SAddSat       : IntegerCallee<"llvm.sadd.sat", 2, "SADDSAT">;
def SSubSat       : IntegerCallee<"llvm.ssub.sat", 2, "SSUBSAT">;
def UAddSat       : IntegerCallee<"llvm.uadd.sat", 2, "UADDSAT">;
def USubSat       : IntegerCallee<"llvm.usub.sat", 2, "USUBSAT">;
def ByteSwap      : IntegerCallee<"llvm.bswap", 1, "BSWAP">;
def CountOnes     : IntegerCallee<"llvm.ctpop", 1, "CTPOP">;
def FunnelLeft    : IntegerCallee<"llvm.fshl", 3, "FSHL">;
def FunnelRight   : IntegerCallee<"llvm.fshr", 3, "FSHR">;
def IntAbs        : IntegerCallee<"llvm.abs", 1, "", ["imm i1"]>;
def LeadingZeros  : IntegerCallee<"llvm.ctlz", 1, "", ["imm i1"]>;
def TrailingZeros : IntegerCallee<"llvm.cttz", 1, "", ["imm i1"]>;
def BitReverse    : IntegerCallee<"llvm.bitreverse", 1, "BITREVERSE"> {
  let Builtins = [["__builtin_bitreverse32", "i32"], ["__builtin_bitreverse64", "i64"]];
}

def AbsNode      : NodeCallee<"ISD::ABS", "T", ["T"]>;
def Widen16      : NodeCallee<"ISD::ZERO_EXTEND", "i32", ["i16"]>;
def FirstHighBit : NodeCallee<"AMDGPUISD::FFBH_U32", "i32", ["i32"]>; // all ones for 0
def FirstLowBit  : NodeCallee<"AMDGPUISD::FFBL_B32", "i32", ["i32"]>;

// A 64-bit shift has a 32-bit count.
foreach shift = [IntShl, IntLShr, IntAShr] in {
  def shift#Wide : NodeCallee<shift.Nodes[0], "i64", ["i64", "i32"]>;
  def shift#64 : Lowering<"i64", (shift $a, $count), (!cast<Callee>(shift#"Wide") $a, (LowWord $count))>;
}

// Intrinsics that C++ renames.
foreach pair = [["ubfe", "BFE_U32"], ["sbfe", "BFE_I32"]] in
  def Extract_#pair[0] : Callee<"llvm.amdgcn." # pair[0], "T", ["T", "i32", "i32"]> {
    let Overload = "integer";
    let Nodes = ["AMDGPUISD::" # pair[1]];
    let Builtins = [["__builtin_amdgcn_" # pair[0], "i32"]];
  }

def VAnd        : Emit<"v_and_b32", "i32", ["i32", "i32"]>;
def VXor        : Emit<"v_xor_b32", "i32", ["i32", "i32"]>;
def VShiftLeft  : Emit<"v_lshlrev_b32", "i32", ["i32", "i32"]>;
def VShiftRight : Emit<"v_lshrrev_b32", "i32", ["i32", "i32"]>;
def VBfrev      : Emit<"v_bfrev_b32", "i32", ["i32"]>;
def VSelect     : Emit<"v_cndmask_b32", "i32", ["i32", "i32", "i1"]>; // the second where the mask is set

let BuiltinOnly = true in
def BitReverse64 : Lowering<"i64", (BitReverse $a),
                            (JoinWords (VBfrev (HighWord $a)), (VBfrev (LowWord $a)))>;

// Counts of zeros. A word without ones gives the greatest number, and so never wins.

multiclass CountZeros<Callee count, Callee first, LoweringHelper near, LoweringHelper far> {
  def NotZero32 : Lowering<"i32", (count $a, 1), (first $a)>;
  def Any32 : Lowering<"i32", (count $a, $poison), (UMin (first $a), 32)>;
  def Any64 : Lowering<"i64", (count $a, $poison),
      (JoinWords (UMin (UMin (first (near $a)), (IntOr (first (far $a)), 32)), 64), 0)>;
}

defm CountLeading  : CountZeros<LeadingZeros, FirstHighBit, HighWord, LowWord>;
defm CountTrailing : CountZeros<TrailingZeros, FirstLowBit, LowWord, HighWord>;

foreach type = ["i16", "v2i16", "i32"] in
  def AbsAsNode_#type : Lowering<type, (IntAbs $a, $poison), (AbsNode $a)>;

// What LLVM expands where it has no pattern.

multiclass ByComparison<Callee extreme, string compare> {
  def Wins : Emit<compare, "i1", ["i64", "i64"]>;
  defvar wins = (!cast<Emit>(NAME # "Wins") $a, $b);
  def "" : Lowering<"i64", (extreme $a, $b), (JoinWords (VSelect (LowWord $b), (LowWord $a), wins),
                                                        (VSelect (HighWord $b), (HighWord $a), wins))> {
    let Fallback = true;
  }
}

defm SMin64 : ByComparison<SMin, "v_cmp_lt_i64">;
defm SMax64 : ByComparison<SMax, "v_cmp_gt_i64">;
defm UMin64 : ByComparison<UMin, "v_cmp_lt_u64">;
defm UMax64 : ByComparison<UMax, "v_cmp_gt_u64">;

let Fallback = true in {
  foreach type = ["i16", "v2i16", "i32"] in
    def AbsByMax_#type : Lowering<type, (AbsNode $a), (SMax $a, (IntSub 0, $a))>;

  // Shifting the pair right by one first makes the complement of the count the rest of the way.
  def FunnelLeftByRight : Lowering<"i32", (FunnelLeft $a, $b, $count),
      (FunnelRight (IntLShr $a, 1), (FunnelRight $a, $b, 1), (IntXor $count, 0xffffffff))>;

  def CountOnes16 : Lowering<"i16", (CountOnes $a), (CountOnes (Widen16 $a))>;
  def BitReverse16 : Lowering<"i16", (BitReverse $a), (IntLShr (BitReverse (Widen16 $a)), 16)>;
  def LeadingZeros16 : Lowering<"i16", (LeadingZeros $a, $poison), (FirstHighBit (IntOr (IntShl (Widen16 $a), 16), 0x8000))>;
  def TrailingZeros16 : Lowering<"i16", (TrailingZeros $a, $poison), (FirstLowBit (IntOr (Widen16 $a), 0x10000))>;

  def UAddSatByMin : Lowering<"i32", (UAddSat $a, $b), (IntAdd (UMin $a, (IntXor $b, 0xffffffff)), $b)>;
  def USubSatByMax : Lowering<"i32", (USubSat $a, $b), (IntSub (UMax $a, $b), $b)>;

  foreach op = [IntAnd, IntOr, IntXor] in
    def op#ByWords : Lowering<"i64", (op $a, $b),
        (JoinWords (op (LowWord $a), (LowWord $b)), (op (HighWord $a), (HighWord $b)))>;

  def CountOnesByWords : Lowering<"i64", (CountOnes $a),
      (JoinWords (IntAdd (CountOnes (LowWord $a)), (CountOnes (HighWord $a))), 0)>;
  def ByteSwapByWords : Lowering<"i64", (ByteSwap $a), (JoinWords (ByteSwap (HighWord $a)), (ByteSwap (LowWord $a)))>;
}

// DPP moves.

def UpdateDPP : Callee<"llvm.amdgcn.update.dpp", "T",
                       ["T", "T", "imm i32", "imm i32", "imm i32", "imm i1"]> {
  let Feature = "dpp";
  let Split = "words";
  let Trait = "updates";
  let Builtins = [["__builtin_amdgcn_update_dpp", "i32"]];
}

def VMov32 : Emit<"v_mov_b32", "i32", ["i32"]>;
def VMov64 : Emit<"v_mov_b64", "i64", ["i64"]>;

let BuiltinOnly = true in
def UpdateDPP32 : Lowering<"i32", (UpdateDPP $old, $src, $control, $rows, $banks, $bound),
                           (WithDPP (VMov32 $src), $old, $control, $rows, $banks, $bound)>;

// 64-bit DPP has only the controls that broadcast one lane of each row.
let Features = ["dpp-64bit"] in
def UpdateDPP64 : Lowering<"i64",
    (UpdateDPP $old, $src, (Between $control, 0x150, 0x15f), $rows, $banks, $bound),
    (WithDPP (VMov64 $src), $old, $control, $rows, $banks, $bound)>;

// The older intrinsic leaves its source in the lanes that are not written.
def MovDPP : Callee<"llvm.amdgcn.mov.dpp", "T", ["T", "imm i32", "imm i32", "imm i32", "imm i1"]> {
  let Overload = "integer";
  let Feature = "dpp";
  let Trait = "updates";
  let Builtins = [["__builtin_amdgcn_mov_dpp", "i32"]];
}

foreach type = ["i32", "i64"] in
  def MovDPP_#type : Lowering<type, (MovDPP $src, $control, $rows, $banks, $bound),
                              (UpdateDPP $src, $src, $control, $rows, $banks, $bound)>;
