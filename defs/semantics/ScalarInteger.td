// The scalar ALU's integer operations.

include "semantics/IntegerBase.td"

// SCC says whether the result is not zero.
class ScalarTested<string signature, code value> : ScalarOp<signature, "d = " # value # "\nscc = d != 0">;

// A name, and what it makes of a and b.
defvar ScalarLogicFunctions = [["and", "a & b"], ["or", "a | b"], ["xor", "a ^ b"], ["andn2", "a & ~b"], ["orn2", "a | ~b"],
                               ["nand", "~(a & b)"], ["nor", "~(a | b)"], ["xnor", "~(a ^ b)"]];

def : Functions<[{
  // The top bit is set in a sum that has the sign of neither term.
  func sum_overflows(x: i32, y: i32) { return (x + y ^ x) & (x + y ^ y) < 0 }

  // The manuals of these processors give a tie to the first source, and the earlier ones to the second.
  func max_prefers_first() { return generation >= 12 || feature("gfx940-insts") || feature("salu-float") }
}]>;

let Source = RDNA4Manual in {

// Moves.

def s_movk_i32  : ScalarOp<"d imm: i32", "d = imm">;
def s_cmovk_i32 : ScalarOp<"d imm: i32", "if scc { d = imm }">;

foreach t = ["u32", "u64"] in {
  defvar b = BitsSuffix<t>.Text;
  def "s_mov" # b     : ScalarOp<"d a: " # t, "d = a">;
  def "s_cmov" # b    : ScalarOp<"d a: " # t, "if scc { d = a }">;
  def "s_cselect" # b : ScalarOp<"d a b: " # t, "d = scc ? a : b">;
  def "s_movrels" # b : ScalarOp<"d a: " # t, "d = read_relative(" # t # ", a, m0)">;
  def "s_movreld" # b : ScalarOp<"d a: " # t, "write_relative(d, m0, a)">;
}
def s_movrelsd_2_b32 : ScalarOp<"d a: u32", "write_relative(d, m0[25:16], read_relative(u32, a, m0[9:0]))">;

def s_sext_i32_i8  : ScalarOp<"d: i32, a: i8", "d = i32(a)">;
def s_sext_i32_i16 : ScalarOp<"d: i32, a: i16", "d = i32(a)">;

foreach low = [["l", "0"], ["h", "1"]] in
  foreach high = [["l", "0"], ["h", "1"]] in
    def "s_pack_" # low[0] # high[0] # "_b32_b16"
        : ScalarOp<"d: u32, a b: [2]u16", "d = concat(b[" # high[1] # "], a[" # low[1] # "])">;

// Arithmetic.

def s_add_u32 : ScalarOp<"d a b: u32", "d = a + b; scc = d < a">;
def s_sub_u32 : ScalarOp<"d a b: u32", "d = a - b; scc = a < b">;
def s_add_i32 : ScalarOp<"d a b: i32", "d = a + b; scc = sum_overflows(a, b)">;
def s_sub_i32 : ScalarOp<"d a b: i32", "d = a - b; scc = (a ^ b) & (a ^ d) < 0">;
def s_addk_i32 : ScalarOp<"d a imm: i32", "d = a + imm; scc = sum_overflows(a, imm)">;

def s_addc_u32 : ScalarOp<"d a b: u32", [{
  sum = u64(a) + u64(b) + u64(scc)
  d = u32(sum)
  scc = sum[32]
}]>;
def s_subb_u32 : ScalarOp<"d a b: u32", [{
  difference = u64(a) - u64(b) - u64(scc)
  d = u32(difference)
  scc = difference[32]
}]>;

foreach n = 1...4 in
  def "s_lshl" # n # "_add_u32" : ScalarOp<"N = " # n # ", d a b: u32", [{
    sum = u64(a) << N + u64(b)
    d = u32(sum)
    scc = sum > 0xffffffff
  }]>;

def s_add_u64  : ScalarOp<"d a b: u64", "d = a + b">;
def s_sub_u64  : ScalarOp<"d a b: u64", "d = a - b">;
def s_mul_u64  : ScalarOp<"d a b: u64", "d = a * b">;
def s_mul_i32  : ScalarOp<"d a b: i32", "d = a * b">;
def s_mulk_i32 : ScalarOp<"d a imm: i32", "d = a * imm">;

def s_abs_i32     : ScalarTested<"d a: i32", "abs(a)">;
def s_absdiff_i32 : ScalarTested<"d a b: i32", "abs(a - b)">;

foreach t = ["i32", "u32"] in {
  def "s_mul_hi_" # t : ScalarOp<"d a b: " # t, "d = mul_high(a, b)">;
  def "s_min_" # t    : ScalarOp<"d a b: " # t, "d = min(a, b); scc = a < b">;
  def "s_max_" # t    : ScalarOp<"d a b: " # t, "d = max(a, b); scc = max_prefers_first() ? a >= b : a > b">;
}

// Logic, shifts and bits.

foreach t = ["u32", "u64"] in {
  defvar b = BitsSuffix<t>.Text;
  defvar signed = !subst("u", "i", t);
  defvar count = "(b & (width(d) - 1))";

  foreach f = ScalarLogicFunctions in
    def "s_" # f[0] # b : ScalarTested<"d a b: " # t, f[1]>;
  def "s_not" # b  : ScalarTested<"d a: " # t, "~a">;
  def "s_brev" # b : ScalarOp<"d a: " # t, "d = reverse(a)">;

  def "s_lshl" # b       : ScalarTested<"d a: " # t # ", b: u32", "a << " # count>;
  def "s_lshr" # b       : ScalarTested<"d a: " # t # ", b: u32", "a >> " # count>;
  def "s_ashr_" # signed : ScalarTested<"d a: " # signed # ", b: u32", "a >> " # count>;

  def "s_bfm" # b : ScalarOp<"d: " # t # ", a b: u32", "d = ((1 << (a & (width(d) - 1))) - 1) << " # count>;
  foreach type = [t, signed] in
    def "s_bfe_" # type : ScalarTested<"d a: " # type # ", b: u32", "bit_field(a, b & (width(d) - 1), b[22:16])">;

  def "s_bitset0" # b : ScalarOp<"d: " # t # ", a: u32", "d[a & (width(d) - 1)] = false">;
  def "s_bitset1" # b : ScalarOp<"d: " # t # ", a: u32", "d[a & (width(d) - 1)] = true">;
  def "s_bitcmp0" # b : ScalarOp<"a: " # t # ", b: u32", "scc = !a[b & (width(a) - 1)]">;
  def "s_bitcmp1" # b : ScalarOp<"a: " # t # ", b: u32", "scc = a[b & (width(a) - 1)]">;

  def "s_bcnt0_i32" # b : ScalarTested<"d: u32, a: " # t, "count_ones(~a)">;
  def "s_bcnt1_i32" # b : ScalarTested<"d: u32, a: " # t, "count_ones(a)">;
  let Source = RDNA2Manual in
  def "s_ff0_i32" # b   : ScalarOp<"d: u32, a: " # t, "d = lowest_one(~a)">;
  def "s_ff1_i32" # b   : ScalarOp<"d: u32, a: " # t, "d = lowest_one(a)">;
  def "s_flbit_i32" # b : ScalarOp<"d: u32, a: " # t, "d = highest_one_from_top(a)">;

  def "s_wqm" # b : ScalarOp<"d a: " # t, [{
    first_of_each_quad = ~convert(type_of(a), 0) / 15
    d = ((a | a >> 1 | a >> 2 | a >> 3) & first_of_each_quad) * 15
    scc = d != 0
  }]>;
  def "s_quadmask" # b : ScalarOp<"d a: " # t, [{
    d = 0
    for i in 0..width(a) / 4 { d[i] = a[4*i + 3 : 4*i] != 0 }
    scc = d != 0
  }]>;
}

def s_flbit_i32     : ScalarOp<"d: u32, a: i32", "d = first_unlike_sign(a)">;
def s_flbit_i32_i64 : ScalarOp<"d: u32, a: i64", "d = first_unlike_sign(a)">;

def s_bitreplicate_b64_b32 : ScalarOp<"d: u64, a: u32", [{
  d = 0
  for i in 0..32 { d |= a[i] ? 3 << (2 * i) : 0 }
}]>;

// Comparisons.

foreach c = IntegerComparisons in
  foreach t = ["i32", "u32"] in {
    def "s_cmp_" # c[1] # "_" # t : ScalarOp<"a b: " # t, "scc = a " # c[2] # " b">;
    let Source = RDNA3Manual in
    def "s_cmpk_" # c[1] # "_" # t : ScalarOp<"a imm: " # t, "scc = a " # c[2] # " imm">;
  }
def s_cmp_eq_u64 : ScalarOp<"a b: u64", "scc = a == b">;
def s_cmp_lg_u64 : ScalarOp<"a b: u64", "scc = a != b">;

// EXEC. The result is its old value, or for wrexec its new one.

foreach t = ["u32", "u64"] in {
  defvar b = BitsSuffix<t>.Text;
  defvar signature = "d a: " # t;
  defvar old = "saved = " # !if(!eq(t, "u32"), "u32(exec)", "exec") # "\n";
  defvar set = "\n" # !if(!eq(t, "u32"), "exec[31:0]", "exec") # " = mask\nscc = mask != 0\n";

  foreach f = ScalarLogicFunctions # [["andn1", "~a & b"], ["orn1", "~a | b"]] in {
    defvar mask = "mask = " # !subst("b", "saved", f[1]);
    def "s_" # f[0] # "_saveexec" # b : ScalarOp<signature, old # mask # set # "d = saved">;
    if !eq(!substr(f[0], 0, 4), "andn") then
      def "s_" # f[0] # "_wrexec" # b : ScalarOp<signature, old # mask # set # "d = mask">;
  }
}

} // Source
