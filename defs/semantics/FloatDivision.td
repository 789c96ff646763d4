// The steps of a correctly rounded division. v_div_scale moves the operands away
// from the ends of the range, Newton's method refines the quotient, v_div_fmas
// takes its last step and undoes the scaling, and v_div_fixup handles zeros,
// infinities and NaNs. In v_div_scale and v_div_fixup, b is the denominator and
// c the numerator.
//
// The manuals' pseudo-code for the first two does not give a working division,
// so these follow the hardware.

def : Functions<[{
  // When the exponents are this far apart (96 in f32, 768 in f64), the quotient is scaled.
  func div_far() { return (float_bias() + 1) / 4 * 3 }
  func div_gap() { return float_exponent_field(c) - float_exponent_field(b) }

  // Whether both operands are so near 1 that they need no care.
  func div_is_ordinary() {
    span = Bits(div_far()) << float_fraction_bits()
    lowest = bits(T(1.0)) - span / 2
    return max(float_magnitude(b) - lowest, float_magnitude(c) - lowest) < span
  }
}]>;

class Division<string type, string operands, code body>
    : VectorOf<type, "Bits = " # !subst("f", "u", type) # ", " # operands, body> {
  let Source = RDNA4AndCaptures;
}

foreach pair = [["f32", "64"], ["f64", "128"]] in {
  defvar t = pair[0];

  // a is the one of b and c to scale. flag says that they are scaled differently.
  def "v_div_scale_" # t : Division<t, "d a b c: T, flag: bool", "step = i32(" # pair[1] # ")" # [{
    d = a
    flag = false
    if !div_is_ordinary() {
      denominator_is_huge = float_exponent_field(b) >= 2 * float_bias() - 1
      power = i32(0)
      flag = abs(div_gap()) >= div_far()
      if flag {
        // Move one of them toward the other.
        is_denominator = bits(a) == bits(b)
        if div_gap() > 0 {
          if is_denominator { power = step }
        } else if denominator_is_huge {
          if is_denominator { power = -step }
        } else if !is_denominator {
          power = step
        }
      } else if denominator_is_huge {
        power = -step // or its reciprocal would be denormal
      } else if float_exponent_field(b) == 0 || float_exponent_field(c) <= float_fraction_bits() + 1 {
        power = step // or the remainder would be
      }
      d = b == 0.0 || c == 0.0 ? float_invalid() : ldexp(a, power)
    }
  }]>;

  // c is the quotient so far, and VCC is v_div_scale's flag. No source is flushed.
  def "v_div_fmas_" # t : Division<t, "d a b c: T", [{
    d = fma(a, b, c)
    if own_bit(vcc) {
      d = abs(c) >= 2.0 ? fma_scaled_up(a, b, c) : fma_scaled_down(a, b, c)
    } else if !float_keeps_sources() {
      if is_denormal(a) || is_denormal(b) || is_denormal(c) { d = fma_unflushed(a, b, c) }
    }
  }]>;
}

// a is the quotient.
defvar Fixup = [{
  sign = reinterpret(T, bits(b) ^ bits(c))
  d = copy_sign(a, sign)
  if !(div_is_ordinary() && is_finite(a)) {
    beyond_range = i32(4096)
    if unordered(b, c) {
      d = float_quieted(is_nan(c) ? c : b)
    } else if b == 0.0 && c == 0.0 || is_infinite(b) && is_infinite(c) {
      d = float_invalid()
    } else if b == 0.0 || is_infinite(c) {
      d = copy_sign(inf, sign)
    } else if c == 0.0 || is_infinite(b) {
      d = copy_sign(0.0, sign)
    } else if float_fraction_bits() > 10 && div_gap() < -(float_bias() + float_fraction_bits()) {
      d = ldexp(copy_sign(1.0, sign), -beyond_range) // an underflow, as MODE rounds it
    } else if !is_finite(a) {
      d = ldexp(copy_sign(1.0, sign), beyond_range) // an overflow, likewise
    }
  }
}];

foreach t = ["f16", "f32", "f64"] in
  def "v_div_fixup_" # t : Division<t, "d a b c: T", Fixup>;
def v_div_fixup_legacy_f16 : Division<"f16", "d a b c: T", Fixup> { let ClearsHalf = true; }
