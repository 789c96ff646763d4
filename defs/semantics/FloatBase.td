// What the floating-point families share. docs/reference/floats.md has the rules that
// hold for all of them: rounding, denormals, NaNs, clamp and omod.

// AMD's emulator records where gfx1030, gfx1100 and gfx1201 differ from their manuals.
defvar FloatCaptures = "hardware captures in AMD's rocjitsu";
defvar RDNA4AndCaptures = !strconcat(RDNA4Manual, ", and ", FloatCaptures);

// An operation on one float type, which its operands and statements call T.
class VectorOf<string type, string operands, code body> : VectorOp<"T = " # type # ", " # operands, body>;
class PackedOf<string type, string operands, code body> : PackedOp<"T = " # type # ", " # operands, body>;
class ScalarOf<string type, string operands, code body> : ScalarOp<"T = " # type # ", " # operands, body> {
  let ClearsHalf = !eq(type, "f16");
}

// The fields of T. All but the last four are constants.
def : Functions<[{
  func float_infinity() { return bits(T(inf)) }
  func float_sign() { return bits(-T(0.0)) }
  func float_fraction_bits() { return i32(trailing_zeros(float_infinity())) }
  func float_bias() { return i32(bits(T(1.0)) >> float_fraction_bits()) }
  func float_smallest_normal() { return float_infinity() & -float_infinity() }
  func float_quiet_bit() { return float_smallest_normal() >> 1 }
  func float_largest() { return reinterpret(T, float_infinity() - 1) }
  // What 0/0 and the like give.
  func float_invalid() { return reinterpret(T, float_sign() | float_infinity() | float_quiet_bit()) }

  func float_magnitude(x: T) { return bits(x) & ~float_sign() }
  func float_exponent_field(x: T) { return i32(float_magnitude(x) >> float_fraction_bits()) }
  func float_quieted(x: T) { return reinterpret(T, bits(x) | float_quiet_bit()) }
  func copy_sign(x: T, like: T) { return reinterpret(T, float_magnitude(x) | bits(like) & float_sign()) }
}]>;

// These look at bits, so MODE does not matter to them.
def : Functions<[{
  func is_nan(x: T) { return float_magnitude(x) > float_infinity() }
  func is_infinite(x: T) { return float_magnitude(x) == float_infinity() }
  func is_finite(x: T) { return float_magnitude(x) < float_infinity() }
  func is_denormal(x: T) { return float_magnitude(x) - 1 < float_smallest_normal() - 1 }
  func is_normal(x: T) {
    return float_magnitude(x) - float_smallest_normal() < float_infinity() - float_smallest_normal()
  }
}]>;

def : Functions<[{
  // MODE has two denormal controls for f32, and two for f16 and f64.
  func float_denormal_controls() { return float_fraction_bits() == 23 ? mode[5:4] : mode[7:6] }
  func float_keeps_sources() { return float_denormal_controls()[0] }
}]>;
