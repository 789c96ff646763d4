// Floating-point arithmetic: sums, products, selection, rounding and exponents.

//===--- Sums and products ------------------------------------------------===//

foreach t = ["f16", "f32"] in let Source = RDNA4Manual in {
  def "v_add_" # t : VectorOf<t, "d a b: T", [{ d = a + b }]>;
  def "v_sub_" # t : VectorOf<t, "d a b: T", [{ d = a - b }]>;
  def "v_subrev_" # t : VectorOf<t, "d a b: T", [{ d = b - a }]>;
  def "v_mul_" # t : VectorOf<t, "d a b: T", [{ d = a * b }]>;
  def "s_add_" # t : ScalarOf<t, "d a b: T", [{ d = a + b }]>;
  def "s_sub_" # t : ScalarOf<t, "d a b: T", [{ d = a - b }]>;
  def "s_mul_" # t : ScalarOf<t, "d a b: T", [{ d = a * b }]>;
}

let Source = RDNA4Manual in {
  def v_add_f64 : VectorOp<"d a b: f64", [{ d = a + b }]>;
  def v_mul_f64 : VectorOp<"d a b: f64", [{ d = a * b }]>;
}

// The forms differ only in their operands: in fmac c is the destination, in
// fmaak it is a literal, and in fmamk b is.
defvar Fused = [{ d = fma(a, b, c) }];

foreach form = ["fma", "fmac", "fmaak", "fmamk"] in
  foreach t = ["f16", "f32", "f64"] in
    def "v_" # form # "_" # t : VectorOf<t, "d a b c: T", Fused> { let Source = CDNA5Manual; }

let Source = RDNA4Manual in {
  foreach form = ["fmac", "fmaak", "fmamk"] in
    def "s_" # form # "_f32" : ScalarOf<"f32", "d a b c: T", Fused>;
  def s_fmac_f16 : ScalarOf<"f16", "d a b c: T", Fused>;
  def v_pk_fmac_f16 : PackedOp<"d a b c: f16", Fused>;
}

foreach t = ["f16", "bf16", "f32", "f64"] in
  let Source = !if(!eq(t, "f64"), "", CDNA5Manual),
      Assumed = !if(!eq(t, "f64"), ["each half acts as the unpacked operation"], []<string>) in {
    def "v_pk_add_" # t : PackedOf<t, "d a b: T", [{ d = a + b }]>;
    def "v_pk_mul_" # t : PackedOf<t, "d a b: T", [{ d = a * b }]>;
    def "v_pk_fma_" # t : PackedOf<t, "d a b c: T", Fused>;
  }

def : Functions<[{
  // mad rounds its product, and has no denormals at any step.
  func mad(x: T, y: T, z: T) {
    if float_denormal_controls() == 0 { return x * y + z }
    return flush(flush(flush(x) * flush(y)) + flush(z))
  }
}]>;

defvar Unfused = [{ d = mad(a, b, c) }];
defvar RoundsProduct = ["the product is rounded before the sum, as LLVM takes it to be"];

let Source = VegaManual, Assumed = RoundsProduct in {
  foreach form = ["mad", "mac", "madak", "madmk"] in
    foreach t = ["f16", "f32"] in
      def "v_" # form # "_" # t : VectorOf<t, "d a b c: T", Unfused>;

  // A legacy f16 operation is gfx8's, which gfx9 keeps.
  def v_mad_legacy_f16 : VectorOf<"f16", "d a b c: T", Unfused> { let ClearsHalf = true; }
}
def v_fma_legacy_f16 : VectorOf<"f16", "d a b c: T", Fused> {
  let Source = CDNA4Manual;
  let ClearsHalf = true;
}

//===--- Direct3D 9's products: zero times anything is +0 -----------------===//

def : Functions<[{
  func float_dx9_product(x, y) { return x == 0.0 || y == 0.0 ? 0.0 : x * y }
  func float_dx9_factor(x, partner) { return flush(x) == 0.0 || flush(partner) == 0.0 ? 0.0 : flush(x) }
}]>;

let Source = RDNA4Manual in {
  def v_mul_legacy_f32 : VectorOp<"d a b: f32", [{ d = float_dx9_product(a, b) }]>;

  foreach form = ["fma", "fmac"] in
    def "v_" # form # "_legacy_f32" : VectorOp<"d a b c: f32", [{
      d = flush(fma(float_dx9_factor(a, b), float_dx9_factor(b, a), flush(c)))
    }]>;

  // A step of the lighting equation: b is the logarithm of c.
  def v_mullit_f32 : VectorOf<"f32", "d a b c: T", [{
    lit = c > 0.0 && b > -float_largest()
    d = lit ? float_dx9_product(a, b) : -float_largest()
  }]>;
}

let Source = RDNA1Manual, Assumed = RoundsProduct in
  foreach form = ["mad", "mac"] in
    def "v_" # form # "_legacy_f32" : VectorOf<"f32", "d a b c: T", [{
      d = mad(float_dx9_factor(a, b), float_dx9_factor(b, a), c)
    }]>;

//===--- Mixed precision --------------------------------------------------===//

def : Functions<[{
  // A source is an f32, or one half of its register. neg and abs apply to what was chosen.
  func mix_source(whole: f32, is_half: bool, is_high: bool, absolute: bool, negated: bool) {
    x = whole
    if is_half {
      halves = reinterpret([2]Half, whole)
      x = f32(is_high ? halves[1] : halves[0])
    }
    if absolute { x = abs(x) }
    return negated ? -x : x
  }
  func mix_a() { return mix_source(a, op_sel_hi(a), op_sel(a), has_abs(a), has_neg(a)) }
  func mix_b() { return mix_source(b, op_sel_hi(b), op_sel(b), has_abs(b), has_neg(b)) }
  func mix_c() { return mix_source(c, op_sel_hi(c), op_sel(c), has_abs(c), has_neg(c)) }

  // Only the half that is written is clamped.
  func mix_narrowed(x: f32) { return clamp ? clamp_unit(Half(x)) : Half(x) }
}]>;

class Mix<string half, string result, string body>
    : VectorOf<"f32", "Half = " # half # ", d: " # result # ", a b c: f32", body>;

// whole names the form with an f32 result.
multiclass Mixes<string function, string half, string whole> {
  defvar value = function # "(mix_a(), mix_b(), mix_c())";
  def NAME # whole : Mix<half, "f32", "d = " # value>;
  def NAME # "lo_" # half : Mix<half, "[2]" # half, "d[0] = mix_narrowed(" # value # ")">;
  def NAME # "hi_" # half : Mix<half, "[2]" # half, "d[1] = mix_narrowed(" # value # ")">;
}

let Source = CDNA5Manual in {
  defm v_fma_mix : Mixes<"fma", "f16", "_f32">;
  defm v_fma_mix : Mixes<"fma", "bf16", "_f32_bf16">;
}
let Source = VegaManual, Assumed = RoundsProduct in
  defm v_mad_mix : Mixes<"mad", "f16", "_f32">;

//===--- Selection --------------------------------------------------------===//

def : Functions<[{
  // Unlike min and max, these give the first NaN.
  func minimum(x: T, y: T) { return unordered(x, y) ? float_quieted(is_nan(x) ? x : y) : min(x, y) }
  func maximum(x: T, y: T) { return unordered(x, y) ? float_quieted(is_nan(x) ? x : y) : max(x, y) }
}]>;

// In order: the operation, its opposite, and what LLVM adds to the names of min and max.
foreach pair = [["min", "max", "_num"], ["max", "min", "_num"], ["minimum", "maximum", ""], ["maximum", "minimum", ""]] in {
  defvar f = pair[0];
  defvar ofTwo = "d = " # f # "(a, b)";
  defvar ofThree = "d = " # f # "(" # f # "(a, b), c)";
  defvar prefersNumbers = !ne(pair[2], "");

  let Source = RDNA4AndCaptures in {
    foreach t = ["f16", "f32"] in {
      def "v_" # f # "_" # t : VectorOf<t, "d a b: T", ofTwo>;
      def "s_" # f # "_" # t : ScalarOf<t, "d a b: T", ofTwo>;
      def "v_" # f # "3_" # t : VectorOf<t, "d a b c: T", ofThree>;
      def "v_" # f # pair[1] # "_" # t : VectorOf<t, "d a b c: T", "d = " # pair[1] # "(" # f # "(a, b), c)">;
    }
    def "v_" # f # "_f64" : VectorOf<"f64", "d a b: T", ofTwo> {
      let AlsoOps = !if(prefersNumbers, ["v_" # f # "_num_f64"], []<string>);
    }
  }
  let Source = CDNA5Manual in {
    def "v_pk_" # f # "_f16" : PackedOf<"f16", "d a b: T", ofTwo>;
    def "v_pk_" # f # "3" # pair[2] # "_f16" : PackedOf<"f16", "d a b c: T", ofThree>;
  }
  if prefersNumbers then {
    def "v_pk_" # f # "_num_bf16" : PackedOf<"bf16", "d a b: T", ofTwo> { let Source = CDNA5Manual; }
    def "v_pk_" # f # "_num_f64" : PackedOf<"f64", "d a b: T", ofTwo> {
      let Assumed = ["each half acts as the unpacked operation"];
    }
  }
}

foreach t = ["f16", "f32"] in
  def "v_med3_" # t : VectorOf<t, "d a b c: T", [{
    lower = min(a, b)
    if unordered(a, b) || is_nan(c) {
      d = min(lower, c)
    } else {
      d = max(lower, min(max(a, b), c))
    }
  }]> { let Source = RDNA4AndCaptures; }

let Assumed = ["one comparison chooses, so a NaN on either side gives the second source, as LLVM takes it"] in {
  def v_min_legacy_f32 : VectorOp<"d a b: f32", [{ d = a < b ? a : b }]>;
  def v_max_legacy_f32 : VectorOp<"d a b: f32", [{ d = a >= b ? a : b }]>;
}

//===--- Whole and fractional parts ---------------------------------------===//

foreach pair = [["floor", "floor"], ["ceil", "ceil"], ["trunc", "trunc"], ["rndne", "round_even"]] in
  let Source = RDNA4Manual in {
    defvar body = "d = " # pair[1] # "(a)";
    foreach t = ["f16", "f32", "f64"] in
      def "v_" # pair[0] # "_" # t : VectorOf<t, "d a: T", body>;
    foreach t = ["f16", "f32"] in
      def "s_" # pair[0] # "_" # t : ScalarOf<t, "d a: T", body>;
  }

foreach t = ["f16", "f32", "f64"] in
  def "v_fract_" # t : VectorOf<t, "d a: T", [{
    d = a - floor(a)
    if d == 1.0 { d = reinterpret(T, bits(T(1.0)) - 1) } // a tiny negative a rounded it up
    if d == 0.0 { d = 0.0 }                              // never -0
  }]> { let Source = RDNA4AndCaptures; }

//===--- Exponents --------------------------------------------------------===//

def : Functions<[{
  // The fields of a normal x, as a mantissa in [0.5, 1) and a power of two.
  func float_mantissa(x: T) { return reinterpret(T, bits(x) & ~float_infinity() | bits(T(0.5))) }
  func float_power(x: T) { return float_exponent_field(x) - float_bias() + 1 }

  // Makes a denormal normal. Zeros, infinities and NaNs stay what they are.
  func float_lifted(x: T) { return ldexp(x, float_fraction_bits()) }
}]>;

foreach pair = [["f16", "i16"], ["f32", "i32"], ["f64", "i32"]] in let Source = RDNA4Manual in {
  defvar t = pair[0];
  defvar power = "Power = " # pair[1];

  def "v_ldexp_" # t : VectorOf<t, power # ", d a: T, b: Power", [{ d = ldexp(a, i32(b)) }]>;

  def "v_frexp_mant_" # t : VectorOf<t, "d a: T", [{
    if is_normal(a) {
      d = float_mantissa(a)
    } else {
      lifted = float_lifted(a)
      d = is_normal(lifted) ? float_mantissa(lifted) : lifted
    }
  }]>;

  def "v_frexp_exp_" # pair[1] # "_" # t : VectorOf<t, power # ", d: Power, a: T", [{
    if is_normal(a) {
      d = Power(float_power(a))
    } else {
      lifted = float_lifted(a)
      d = is_normal(lifted) ? Power(float_power(lifted) - float_fraction_bits()) : 0
    }
  }]>;
}
