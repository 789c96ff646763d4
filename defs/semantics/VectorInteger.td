// Vector integer arithmetic, conversions and comparisons.

include "semantics/IntegerBase.td"

// In a reversed subtraction, DPP moves the source that is subtracted from.
defvar ReversedSubtractionSource = RDNA4Manual # ", and LLVM's pull request 216835 for DPP";

def : Functions<[{
  func middle(x, y, z) { return max(min(x, y), min(max(x, y), z)) }

  // These write both d and flag.
  func add_with_carry(x: u32, y: u32, carry: bool) {
    partial = x + y
    sum = partial + u32(carry)
    flag = partial < x || sum < partial
    d = clamp && flag ? 0xffffffff : sum
  }
  func subtract_with_borrow(x: u32, y: u32, borrow: bool) {
    partial = x - y
    flag = x < y || partial < u32(borrow)
    d = clamp && flag ? 0 : partial - u32(borrow)
  }

  // x * y + z, which under clamp saturates. The type Wide holds every result.
  func multiply_add(x, y, z) { return clamp ? saturate(type_of(z), Wide(x) * Wide(y) + Wide(z)) : x * y + z }

  // A 24-bit operation reads so many bits, as the type Narrow.
  func low24(x) { return convert(type_of(x), Narrow(x)) }

  // Under clamp, a negative result becomes zero.
  func rectified(x) { return clamp ? max(x, 0) : x }
}]>;

let Source = RDNA4Manual in {

// Sums.

def v_add_u16 : VectorOp<"d a b: u16", "d = clampable_add(a, b)"> { let AlsoOps = ["v_add_nc_u16"]; }
def v_sub_u16 : VectorOp<"d a b: u16", "d = clampable_sub(a, b)"> { let AlsoOps = ["v_sub_nc_u16"]; }
foreach t = ["i16", "i32", "u32"] in {
  def "v_add_" # t : VectorOp<"d a b: " # t, "d = clampable_add(a, b)">;
  def "v_sub_" # t : VectorOp<"d a b: " # t, "d = clampable_sub(a, b)">;
}

def v_add_co_u32 : VectorOp<"d a b: u32, flag: bool", "d = clampable_add(a, b); flag = a + b < a">;
def v_sub_co_u32 : VectorOp<"d a b: u32, flag: bool", "d = clampable_sub(a, b); flag = a < b">;
def v_addc_u32   : VectorOp<"d a b: u32, c flag: bool", "add_with_carry(a, b, c)">;
def v_subb_u32   : VectorOp<"d a b: u32, c flag: bool", "subtract_with_borrow(a, b, c)">;

let Source = ReversedSubtractionSource in {
  def v_subrev_u32    : VectorOp<"d a b: u32", "d = clampable_sub(dpp(b), a)">;
  def v_subrev_co_u32 : VectorOp<"d a b: u32, flag: bool", "subtract_with_borrow(dpp(b), a, false)">;
  def v_subbrev_u32   : VectorOp<"d a b: u32, c flag: bool", "subtract_with_borrow(dpp(b), a, c)">;
}

let Source = VegaManual, Assumed = ["DPP moves b, as in v_subrev_u32"] in
def v_subrev_u16 : VectorOp<"d a b: u16", "d = clampable_sub(dpp(b), a)">;

def v_add3_u32     : VectorOp<"d a b c: u32", "d = a + b + c">;
def v_xad_u32      : VectorOp<"d a b c: u32", "d = (a ^ b) + c">;
def v_lshl_add_u32 : VectorOp<"d a b c: u32", "d = a << (b & 31) + c">;
def v_add_lshl_u32 : VectorOp<"d a b c: u32", "d = (a + b) << (c & 31)">;

// Products.

def v_mul_lo_u16    : VectorOp<"d a b: u16", "d = a * b">;
def v_pk_mul_lo_u16 : PackedOp<"d a b: u16", "d = a * b">;
def v_mul_lo_u32    : VectorOp<"d a b: u32", "d = a * b">;
let Source = "", Assumed = ["it is v_mul_lo_u32"] in
def v_mul_lo_i32    : VectorOp<"d a b: i32", "d = a * b">;

foreach s = ["i", "u"] in {
  defvar t16 = s # "16";
  defvar t32 = s # "32";
  defvar t64 = s # "64";
  defvar wide = "Wide = " # t64 # ", ";
  defvar of24 = "Narrow = " # s # "24, " # wide;
  defvar of16 = "Wide = " # t32 # ", d a b c: " # t16;

  def "v_mul_hi_" # t32 : VectorOp<"d a b: " # t32, "d = mul_high(a, b)">;
  def "v_mul_hi_" # t32 # "_" # s # "24" : VectorOp<of24 # "d a b: " # t32, "d = mul_high(low24(a), low24(b))">;
  def "v_mul_" # t32 # "_" # s # "24" : VectorOp<of24 # "d a b: " # t32, "d = multiply_add(low24(a), low24(b), " # t32 # "(0))">;
  def "v_mad_" # t32 # "_" # s # "24" : VectorOp<of24 # "d a b c: " # t32, "d = multiply_add(low24(a), low24(b), c)">;
  def "v_mad_" # t32 # "_" # t16
      : VectorOp<wide # "T = " # t32 # ", d c: T, a b: " # t16, "d = multiply_add(T(a), T(b), c)">;

  def "v_mad_" # t16    : VectorOp<of16, "d = multiply_add(a, b, c)">;
  def "v_pk_mad_" # t16 : PackedOp<of16, "d = multiply_add(a, b, c)">;
  let Source = CDNA4Manual, ClearsHalf = true in
  def "v_mad_legacy_" # t16 : VectorOp<of16, "d = multiply_add(a, b, c)">;

  let Source = CDNA5Manual in
  def "v_mad_nc_" # t64 # "_" # t32 : VectorOp<"T = " # t64 # ", d c: T, a b: " # t32, "d = clampable_add(T(a) * T(b), c)">;
}

// The flag is bit 64 of the exact result: a carry, or a sign.
def v_mad_u64_u32 : VectorOp<"d c: u64, a b: u32, flag: bool", [{
  product = u64(a) * u64(b)
  d = clampable_add(product, c)
  flag = product + c < c
}]>;
def v_mad_i64_i32 : VectorOp<"d c: i64, a b: i32, flag: bool", [{
  product = i64(a) * i64(b)
  d = clampable_add(product, c)
  flag = product & c | (product ^ c) & d < 0
}]>;

// Minimum and maximum.

foreach t = ["i16", "u16", "i32", "u32"] in {
  foreach f = ["min", "max"] in {
    def "v_" # f # "_" # t  : VectorOp<"d a b: " # t, "d = " # f # "(a, b)">;
    def "v_" # f # "3_" # t : VectorOp<"d a b c: " # t, "d = " # f # "(" # f # "(a, b), c)">;
  }
  def "v_med3_" # t : VectorOp<"d a b c: " # t, "d = middle(a, b, c)">;
}

foreach t = ["i32", "u32"] in {
  def "v_minmax_" # t : VectorOp<"d a b c: " # t, "d = max(min(a, b), c)">;
  def "v_maxmin_" # t : VectorOp<"d a b c: " # t, "d = min(max(a, b), c)">;
}

foreach t = ["i16", "u16"] in {
  def "v_pk_add_" # t : PackedOp<"d a b: " # t, "d = clampable_add(a, b)">;
  def "v_pk_sub_" # t : PackedOp<"d a b: " # t, "d = clampable_sub(a, b)">;
  def "v_pk_min_" # t : PackedOp<"d a b: " # t, "d = min(a, b)">;
  def "v_pk_max_" # t : PackedOp<"d a b: " # t, "d = max(a, b)">;
}

// Conversions.

foreach s = ["i", "u"] in {
  def "v_cvt_" # s # "32_" # s # "16" : VectorOp<"T = " # s # "32, d: T, a: " # s # "16", "d = T(a)">;
  def "v_cvt_pk_" # s # "16_" # s # "32"
      : VectorOp<"T = " # s # "16, d: [2]T, a b: " # s # "32", "d[0] = saturate(T, a); d[1] = saturate(T, b)">;
}

class SaturateEach<string to, string from, int count>
    : VectorOp<"T = " # to # ", d: [" # count # "]T, a: [" # count # "]" # from, "for i in 0..len(d) { d[i] = saturate(T, a[i]) }">;

def v_sat_pk_u8_i16 : SaturateEach<"u8", "i16", 2>;

} // Source

let Source = CDNA5Manual in {

def v_sat_pk4_i4_i8 : SaturateEach<"i4", "i8", 4>;
def v_sat_pk4_u4_u8 : SaturateEach<"u4", "u8", 4>;

foreach t = ["i8", "u8"] in
  def "v_ashr_pk_" # t # "_i32" : VectorOp<"T = " # t # ", d: [2]T, a b c: i32", [{
    d[0] = saturate(T, a >> (c & 31))
    d[1] = saturate(T, b >> (c & 31))
  }]>;

def v_add_nc_u64 : VectorOp<"d a b: u64", "d = clampable_add(a, b)">;
def v_sub_nc_u64 : VectorOp<"d a b: u64", "d = clampable_sub(a, b)">;
def v_mul_u64    : VectorOp<"d a b: u64", "d = a * b">;
def v_mad_u32    : VectorOp<"d a b c: u32", "d = a * b + c">;

// A count above 4 is taken as 0.
def v_lshl_add_u64 : VectorOp<"d a c: u64, b: u32", "d = a << (b & 7 > 4 ? 0 : b & 7) + c">;

foreach s = ["i", "u"] in
  foreach f = ["min", "max"] in {
    defvar of_sum = "d = rectified(" # f # "(saturating_add(a, b), c))";
    def "v_" # f # "_" # s # "64"        : VectorOp<"d a b: " # s # "64", "d = " # f # "(a, b)">;
    def "v_add_" # f # "_" # s # "32"    : VectorOp<"d a b c: " # s # "32", of_sum>;
    def "v_pk_add_" # f # "_" # s # "16" : PackedOp<"d a b c: " # s # "16", of_sum>;
    def "v_pk_" # f # "3_" # s # "16"    : PackedOp<"d a b c: " # s # "16", "d = rectified(" # f # "(" # f # "(a, b), c))">;
  }

} // Source

let Assumed = ["it does to each half what the operation without pk does"] in {
  def v_pk_add_nc_u64   : PackedOp<"d a b: u64", "d = clampable_add(a, b)">;
  def v_pk_sub_nc_u64   : PackedOp<"d a b: u64", "d = clampable_sub(a, b)">;
  def v_pk_lshl_add_u64 : VectorOp<"d a c: [2]u64, b: [2]u32", [{
    for i in 0..2 { d[i] = a[i] << (b[i] & 7 > 4 ? 0 : b[i] & 7) + c[i] }
  }]>;
}

// Comparisons. cmpx writes EXEC, and before gfx10 the usual result too, as the RDNA manuals say.

let Source = CDNA4Manual in
foreach t = ["i16", "u16", "i32", "u32", "i64", "u64"] in
  foreach c = !foreach(c, IntegerComparisons, [c[0], "a " # c[2] # " b"]) # [["f", "false"], ["t", "true"]] in {
    def "v_cmp_" # c[0] # "_" # t : VectorOp<"a b: " # t # ", flag: bool", "flag = " # c[1]>;
    def "v_cmpx_" # c[0] # "_" # t
        : VectorOp<"a b: " # t # ", flag?: bool", "flag = " # c[1] # "\nexec = ballot(active && flag)">;
  }
