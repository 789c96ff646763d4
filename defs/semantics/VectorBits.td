// Vector moves, logic, shifts and bit fields.

include "semantics/IntegerBase.td"

// A reversed shift has its count first. Before gfx11, DPP still moves the value.
defvar ReversedShiftSource = RDNA4Manual # ", and LLVM's pull request 216835 for DPP";

def : Functions<[{
  func shifted_value() { return generation < 11 ? dpp(b) : b }
  func shift_count() { return (generation < 11 ? a : dpp(a)) & (width(d) - 1) }

  // Each bit comes from yes or from no.
  func choose_bits(mask, yes, no) { return no ^ mask & (yes ^ no) }

  // bitop3's table has a bit for each value of a, b and c, with c changing fastest.
  func table_entry(row: u32) { return field("bitop3")[row] ? ~convert(type_of(d), 0) : 0 }
  func table_by_c(row: u32) { return choose_bits(c, table_entry(row + 1), table_entry(row)) }
  func table_by_b(row: u32) { return choose_bits(b, table_by_c(row + 2), table_by_c(row)) }
}]>;

let Source = CDNA3Manual in {
  def v_mov_b64 : VectorOp<"d a: u64", "d = a">;
  foreach name = ["read", "write", "mov"] in
    def "v_accvgpr_" # name # "_b32" : VectorOp<"d a: u32", "d = a">;
  def v_pk_mov_b32 : VectorOp<"d a b: [2]u32", [{
    d[0] = op_sel(a) ? a[1] : a[0]
    d[1] = op_sel(b) ? b[1] : b[0]
  }]>;
}

let Source = RDNA4Manual in {

foreach t = ["u16", "u32"] in {
  defvar b = BitsSuffix<t>.Text;
  defvar signed = !subst("u", "i", t);
  def "v_mov" # b : VectorOp<"d a: " # t, "d = a">;
  def "v_not" # b : VectorOp<"d a: " # t, "d = ~a">;
  def "v_and" # b : VectorOp<"d a b: " # t, "d = a & b">;
  def "v_or" # b  : VectorOp<"d a b: " # t, "d = a | b">;
  def "v_xor" # b : VectorOp<"d a b: " # t, "d = a ^ b">;
  def "v_cndmask" # b : VectorOp<"d a b: " # t # ", c: bool", "d = c ? b : a">;

  // b is the register of d, and d1 is that of a.
  def "v_swap" # b : VectorOp<"d d1 a b: " # t, "d = a; d1 = b">;

  let Source = ReversedShiftSource in {
    def "v_lshlrev" # b       : VectorOp<"d a b: " # t, "d = shifted_value() << shift_count()">;
    def "v_lshrrev" # b       : VectorOp<"d a b: " # t, "d = shifted_value() >> shift_count()">;
    def "v_ashrrev_" # signed : VectorOp<"d a b: " # signed, "d = shifted_value() >> shift_count()">;
  }
}

// A half of a VOPD pair has no c, and reads it as zero.
class TruthTable<string operands> : VectorOp<operands, "d = choose_bits(a, table_by_b(4), table_by_b(0))">;
let Source = CDNA5Manual in {
  def v_bitop3_b16 : TruthTable<"d a b c: u16">;
  def v_bitop3_b32 : TruthTable<"d a b c: u32">;
  let Assumed = ["it is v_bitop3_b32 with a c of zero, as LLVM uses it"] in
  def v_bitop2_b32 : TruthTable<"d a b c?: u32">;
}

def v_lshlrev_b64 : VectorOp<"d b: u64, a: u32", "d = b << (a & 63)">;
def v_lshrrev_b64 : VectorOp<"d b: u64, a: u32", "d = b >> (a & 63)">;
def v_ashrrev_i64 : VectorOp<"d b: i64, a: u32", "d = b >> (a & 63)">;

def v_pk_lshlrev_b16 : PackedOp<"d a b: u16", "d = b << (a & 15)">;
def v_pk_lshrrev_b16 : PackedOp<"d a b: u16", "d = b >> (a & 15)">;
def v_pk_ashrrev_i16 : PackedOp<"d a b: i16", "d = b >> (a & 15)">;

def v_xnor_b32    : VectorOp<"d a b: u32", "d = ~(a ^ b)">;
def v_or3_b32     : VectorOp<"d a b c: u32", "d = a | b | c">;
def v_xor3_b32    : VectorOp<"d a b c: u32", "d = a ^ b ^ c">;
def v_and_or_b32  : VectorOp<"d a b c: u32", "d = a & b | c">;
def v_lshl_or_b32 : VectorOp<"d a b c: u32", "d = a << (b & 31) | c">;

def v_bfi_b32  : VectorOp<"d a b c: u32", "d = choose_bits(a, b, c)">;
def v_bfm_b32  : VectorOp<"d a b: u32", "d = ((1 << (a & 31)) - 1) << (b & 31)">;
def v_bfe_u32  : VectorOp<"d a b c: u32", "d = a >> (b & 31) & ((1 << (c & 31)) - 1)">;
def v_bfe_i32  : VectorOp<"d a: i32, b c: u32", "d = bit_field(a, b & 31, c & 31)">;
def v_perm_b32 : VectorOp<"d a b c: u32", "d = permute_bytes(a, b, c)">;

def v_alignbit_b32  : VectorOp<"d a b: u32, c: u16", "d = u32(concat(a, b) >> (c & 31))">;
def v_alignbyte_b32 : VectorOp<"d a b: u32, c: u16", "d = u32(concat(a, b) >> (8 * (c & 3)))">;

def v_bfrev_b32    : VectorOp<"d a: u32", "d = reverse(a)">;
def v_bcnt_u32_b32 : VectorOp<"d a b: u32", "d = count_ones(a) + b">;
def v_ffbl_b32     : VectorOp<"d a: u32", "d = lowest_one(a)">;
def v_ffbh_u32     : VectorOp<"d a: u32", "d = highest_one_from_top(a)">;
def v_ffbh_i32     : VectorOp<"d: u32, a: i32", "d = first_unlike_sign(a)">;

// Registers that M0 chooses.

def v_movrels_b32    : VectorOp<"d a: u32", "d = read_relative(u32, a, m0)">;
def v_movreld_b32    : VectorOp<"d a: u32", "write_relative(d, m0, a)">;
def v_movrelsd_b32   : VectorOp<"d a: u32", "write_relative(d, m0, read_relative(u32, a, m0))">;
def v_movrelsd_2_b32 : VectorOp<"d a: u32", "write_relative(d, m0[25:16], read_relative(u32, a, m0[9:0]))">;
def v_swaprel_b32    : VectorOp<"d d1 a b: u32", [{
  first = read_relative(u32, a, m0[9:0])
  second = read_relative(u32, d, m0[25:16])
  write_relative(d, m0[25:16], first)
  write_relative(d1, m0[9:0], second)
}]>;

} // Source

// gfx6 and gfx7 also have the shifts with the value first.
let Assumed = ["it is the reversed shift of later generations, with its sources exchanged"] in
foreach size = ["32", "64"] in {
  def "v_lshl_b" # size : VectorOp<"d a: u" # size # ", b: u32", "d = a << (b & (width(d) - 1))">;
  def "v_lshr_b" # size : VectorOp<"d a: u" # size # ", b: u32", "d = a >> (b & (width(d) - 1))">;
  def "v_ashr_i" # size : VectorOp<"d a: i" # size # ", b: u32", "d = a >> (b & (width(d) - 1))">;
}

// Each of c's digits picks an entry of a table, whose low part is b and whose high part is a.
let Source = CDNA5Manual in
foreach t = [["4", "u32", "u32"], ["6", "u32", "u64"], ["8", "u64", "u64"]] in
  def "v_perm_pk16_b" # t[0] # "_u4" : VectorOp<"T = u" # t[0] # ", d: [16]T, a: " # t[1] # ", b: " # t[2] # ", c: u64", [{
    for i in 0..16 { d[i] = T(bits_from(a, b, width(T) * u32(c[4*i + 3 : 4*i]))) }
  }]>;
