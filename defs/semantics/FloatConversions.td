// Conversions between f16, bf16, f32, f64 and integers. To an integer they
// truncate and saturate, and a NaN gives 0, unless the statements say otherwise.

// Each pair is the result's type and the source's.
let Source = RDNA4Manual in {
  defvar scalarToo = [["f32", "i32"], ["f32", "u32"], ["i32", "f32"], ["u32", "f32"], ["f16", "f32"], ["f32", "f16"]];
  defvar vectorOnly = [["f64", "i32"], ["f64", "u32"], ["i32", "f64"], ["u32", "f64"], ["f32", "f64"], ["f64", "f32"],
                       ["f16", "i16"], ["f16", "u16"], ["i16", "f16"], ["u16", "f16"]];

  foreach pair = !listconcat(scalarToo, vectorOnly) in
    def "v_cvt_" # pair[0] # "_" # pair[1] : VectorOf<pair[0], "d: T, a: " # pair[1], [{ d = T(a) }]>;
  foreach pair = scalarToo in
    def "s_cvt_" # pair[0] # "_" # pair[1] : ScalarOf<pair[0], "d: T, a: " # pair[1], [{ d = T(a) }]>;

  def s_cvt_hi_f32_f16 : ScalarOp<"d: f32, a: u32", [{ d = f32(reinterpret(f16, u16(a >> 16))) }]>;

  foreach n = 0...3 in
    def "v_cvt_f32_ubyte" # n : VectorOp<"d: f32, a: u32", "d = f32(i32(a >> " # !mul(8, n) # " & 0xff))">;

  // Sixteenths of a pixel.
  def v_cvt_off_f32_i4 : VectorOp<"d: f32, a: u32", [{ d = f32(i4(a)) * 0.0625 }]>;
}

def v_cvt_f32_bf16 : VectorOp<"d: f32, a: bf16", [{ d = reinterpret(f32, u32(bits(a)) << 16) }]> {
  let Source = CDNA4Manual;
}

//===--- Other roundings to an integer ------------------------------------===//

def : Functions<[{
  func float_nan_as_infinity(x: T) { return is_nan(x) ? copy_sign(inf, x) : x }

  // Rounds as MODE says. From 2^23 an f32's last place is 1, so the sum's low bits are the integer.
  func float_to_byte(x: f32) { return u8(bits((x > 0.0 ? min(x, 255.0) : 0.0) + 0x1p23)) }
  func float_with_byte(word: u32, at: u32, byte: u8) { return word & ~(0xff << (8 * at)) | u32(byte) << (8 * at) }
}]>;

let Source = RDNA4AndCaptures in {
  def v_cvt_flr_i32_f32 : VectorOf<"f32", "d: i32, a: T", [{ d = i32(floor(float_nan_as_infinity(a))) }]>;

  // Halves round up.
  def v_cvt_rpi_i32_f32 : VectorOf<"f32", "d: i32, a: T", [{
    below = floor(float_nan_as_infinity(a))
    d = i32(below) + i32(a - below >= 0.5)
  }]>;

  def v_cvt_pk_u8_f32 : VectorOp<"d b c: u32, a: f32", [{ d = float_with_byte(c, b[1:0], float_to_byte(a)) }]>;
}

def v_cvt_pkaccum_u8_f32 : VectorOp<"d b: u32, a: f32", [{ d = float_with_byte(d, b[1:0], float_to_byte(a)) }]> {
  let Source = CDNA4Manual;
  let Assumed = ["it rounds as v_cvt_pk_u8_f32 does"];
}

//===--- Normalized integers, whose largest value stands for 1 ------------===//

def : Functions<[{
  func float_to_norm_i16(x) { return max(i16(round_even(f64(x) * 32767.0)), -32767) }
  func float_to_norm_u16(x) { return u16(round_even(f64(x) * 65535.0)) }
}]>;

// Converts a into the low half of the result, and b into the high half.
class PairConversion<string to, string from, string prefix>
    : VectorOp<"d: [2]" # to # ", a b: " # from, "d[0] = " # prefix # "a); d[1] = " # prefix # "b)"> {
  let IgnoresOmod = true;
}

foreach to = ["i16", "u16"] in let Source = RDNA4Manual in {
  defvar normalize = "float_to_norm_" # to # "(";
  def "v_cvt_norm_" # to # "_f16" : VectorOp<"d: " # to # ", a: f16", "d = " # normalize # "a)">;
  foreach from = ["f16", "f32"] in
    def "v_cvt_pknorm_" # to # "_" # from : PairConversion<to, from, normalize>;
  def "v_cvt_pk_" # to # "_f32" : PairConversion<to, "f32", to # "(">;
}

//===--- Pairs of 16-bit floats -------------------------------------------===//

let Source = RDNA4Manual in {
  def v_cvt_pkrtz_f16_f32 : PairConversion<"f16", "f32", "convert_toward_zero(f16, ">;
  def s_cvt_pk_rtz_f16_f32 : ScalarOp<"d: [2]f16, a b: f32", [{
    d[0] = convert_toward_zero(f16, a); d[1] = convert_toward_zero(f16, b)
  }]>;
}

// The max of a number and itself is that number, flushed and quieted as MODE says.
def v_pack_b32_f16 : VectorOp<"d: [2]f16, a b: f16", [{ d[0] = max(a, a); d[1] = max(b, b) }]> {
  let Source = RDNA4AndCaptures;
}

let Source = CDNA5Manual in {
  def v_cvt_pk_bf16_f32 : PairConversion<"bf16", "f32", "bf16(">;
  def v_cvt_pk_f16_f32 : PairConversion<"f16", "f32", "float_to_nearest_f16(">;
}

def : Functions<[{
  func float_to_nearest_f16(x) {
    if mode[3:2] == 0 { return f16(x) } // which is quicker
    return convert_scaled(f16, x, 0)
  }
}]>;

defvar LeadingRandomBits = ["the leading bits of the random value are the ones added"];

foreach to = ["f16", "bf16"] in let Assumed = LeadingRandomBits, IgnoresOmod = true in {
  def "v_cvt_sr_" # to # "_f32" : VectorOf<to, "d: T, a: f32, b: u32", [{ d = convert_stochastic(T, a, 0, b) }]> {
    let Source = CDNA4Manual;
    let IgnoresClamp = true;
  }
  // Each half of c is a random value.
  def "v_cvt_sr_pk_" # to # "_f32" : VectorOf<to, "d: [2]" # to # ", a b: f32, c: u32", [{
    d[0] = convert_stochastic(T, a, 0, c << 16)
    d[1] = convert_stochastic(T, b, 0, c & 0xffff0000)
  }]> { let Source = CDNA5Manual; }
}
