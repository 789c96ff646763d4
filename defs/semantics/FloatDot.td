// Dot products of floats. They ignore MODE's rounding and denormal controls.
// Each generation drops low bits of the products in its own way, which no manual
// states. Here the sum is taken in double precision and rounded once.

defvar DotRounding = ["the sum is rounded once, to nearest even"];

def : Functions<[{
  func dot_flushed(x, flushes: bool) { return flushes ? flush(x) : x }
  func dot_widened(x, flushes: bool) { return convert_ieee(f64, dot_flushed(x, flushes)) }

  // From gfx11, where there is no op_sel_hi to say so, an inline constant is both factors of its pair.
  func dot_factor(pair, i: u32, is_inline: bool) {
    return is_inline && Repeats == 1 && generation >= 11 ? pair[0] : pair[i]
  }

  // On the addend of a VOP3P, neg_hi is abs.
  func dot_addend() {
    addend = has_neg_hi(c) ? abs(c) : c
    return has_neg(c) ? -addend : addend
  }

  func dot_of_pairs(flushes_factors: bool, flushes_sum: bool) {
    sum = dot_widened(Repeats == 1 ? c : dot_addend(), flushes_sum)
    for i in 0..2 {
      x = dot_factor(a, i, is_constant(a) && !is_literal(a))
      y = dot_factor(b, i, is_constant(b) && !is_literal(b))
      sum = fma(dot_widened(x, flushes_factors), dot_widened(y, flushes_factors), sum)
    }
    return dot_flushed(convert_ieee(T, sum), flushes_sum)
  }
}]>;

// Denormal factors are flushed before the generation keptFrom.
class DotIntoF32<string factor, int keptFrom, int repeats>
    : VectorOf<"f32", "Repeats = " # repeats # ", d c: T, a b: [2]" # factor,
               "d = dot_of_pairs(generation < " # keptFrom # ", generation < 12)\n" #
               "if clamp && generation < 11 { d = clamp_unit(d) }"> {
  let Source = !strconcat(CDNA4Manual, ", ", RDNA4AndCaptures);
  let Assumed = DotRounding;
  let Inexact = true;
}

// In dot2c, c is the destination.
foreach form = ["dot2", "dot2c"] in {
  defvar repeats = !if(!eq(form, "dot2c"), 1, 0);
  def "v_" # form # "_f32_f16" : DotIntoF32<"f16", 11, repeats>;
  def "v_" # form # "_f32_bf16" : DotIntoF32<"bf16", 12, repeats>;
}

let Source = RDNA4Manual, Assumed = DotRounding, Inexact = true, IgnoresClamp = true, IgnoresOmod = true in {
  def v_dot2_f16_f16 : VectorOf<"f16", "Repeats = 1, d c: T, a b: [2]f16", [{ d = dot_of_pairs(false, false) }]>;
  def v_dot2_bf16_bf16 : VectorOf<"bf16", "Repeats = 1, d c: T, a b: [2]bf16", [{ d = dot_of_pairs(true, true) }]>;

  foreach first = ["fp8", "bf8"] in
    foreach second = ["fp8", "bf8"] in
      def "v_dot4_f32_" # first # "_" # second : VectorOp<"d c: f32, a: [4]" # first # ", b: [4]" # second, [{
        sum = convert_ieee(f64, dot_addend())
        for i in 0..4 { sum = fma(f64(a[i]), f64(b[i]), sum) }
        d = convert_ieee(f32, sum)
      }]>;
}
