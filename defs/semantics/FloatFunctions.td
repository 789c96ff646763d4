// Roots, reciprocals, exponentials and trigonometry, and the cube map's helpers.
// The hardware approximates these functions, and here they are rounded from
// double precision: within the manuals' error bounds, but not bit-exact.

// In f32, whatever MODE says, these five have no denormals.
foreach pair = [["rcp", "rcp"], ["rsq", "rsq"], ["sqrt", "sqrt"], ["exp", "exp2"], ["log", "log2"]] in {
  defvar name = pair[0];
  defvar plain = "d = " # pair[1] # "(a)";
  defvar flushing = "d = flush(" # pair[1] # "(flush(a)))";

  let Source = RDNA4Manual in {
    def "v_" # name # "_f16" : VectorOf<"f16", "d a: T", plain>;
    def "v_" # name # "_f32" : VectorOf<"f32", "d a: T", flushing>;
    def "v_s_" # name # "_f16" : ScalarOf<"f16", "d a: T", plain>;
    def "v_s_" # name # "_f32" : ScalarOf<"f32", "d a: T", flushing>;
    if !eq(name, pair[1]) then
      def "v_" # name # "_f64" : VectorOf<"f64", "d a: T", plain>;
  }
}

// It differs from v_rcp_f32 only in the exceptions that it raises.
def v_rcp_iflag_f32 : VectorOp<"d a: f32", [{ d = flush(rcp(flush(a))) }]> { let Source = RDNA4Manual; }

let Source = CDNA5Manual, IgnoresClamp = true,
    Assumed = ["rounds to nearest even, keeps denormals and obeys FP16_OVFL, as the packed bf16 operations do"] in
  foreach pair = [["rcp", "rcp"], ["rsq", "rsq"], ["sqrt", "sqrt"], ["exp", "exp2"], ["log", "log2"],
                  ["sin", "sin"], ["cos", "cos"], ["tanh", "tanh"]] in
    def "v_" # pair[0] # "_bf16" : VectorOp<"d a: bf16", "d = " # pair[1] # "(a)">;

foreach t = ["f16", "f32"] in {
  def "v_tanh_" # t : VectorOf<t, "d a: T", [{ d = tanh(a) }]> { let Source = CDNA5Manual; }

  // The angle is in turns.
  let Source = RDNA4Manual, Assumed = ["up to gfx8, an angle beyond 256 turns counts as zero"] in {
    def "v_sin_" # t : VectorOf<t, "d a: T", [{ d = sin(float_angle(a)) }]>;
    def "v_cos_" # t : VectorOf<t, "d a: T", [{ d = cos(float_angle(a)) }]>;
  }
}

def : Functions<[{
  func float_angle(x: T) {
    if feature("trig-reduced-range") { return abs(x) > 256.0 && is_finite(x) ? 0.0 : x }
    return x
  }
}]>;

// The b'th 53 bits of 2/π that matter when a is reduced to one turn.
def v_trig_preop_f64 : VectorOf<"f64", "d a: T, b: u32", [{
  exponent = float_exponent_field(a)
  // Times a large a, the leading bits give only whole turns.
  skipped = u32(max(exponent - 1077, 0)) + 53 * b[4:0]
  // The bits for the very largest are scaled up, or they would be denormal.
  d = two_over_pi(skipped, exponent >= 1968 ? i32(128) : i32(0))
}]> { let Source = RDNA4Manual; }

//===--- Up to gfx9: other answers for an infinite result -----------------===//

def : Functions<[{
  func float_largest_for_infinity(x: T) { return is_infinite(x) ? copy_sign(float_largest(), x) : x }
  func float_zero_for_infinity(x: T) { return is_infinite(x) ? copy_sign(0.0, x) : x }
}]>;

let Assumed = ["as the plain operation, but an infinite result becomes the largest number"] in {
  foreach pair = [["rcp", "rcp"], ["rsq", "rsq"], ["log", "log2"]] in
    def "v_" # pair[0] # "_clamp_f32"
        : VectorOf<"f32", "d a: T", "d = float_largest_for_infinity(flush(" # pair[1] # "(flush(a))))">;
  foreach f = ["rcp", "rsq"] in
    def "v_" # f # "_clamp_f64" : VectorOf<"f64", "d a: T", "d = float_largest_for_infinity(" # f # "(a))">;
}

let Assumed = ["as the plain operation, but an infinite result becomes zero"] in
  foreach f = ["rcp", "rsq"] in
    def "v_" # f # "_legacy_f32" : VectorOf<"f32", "d a: T", "d = float_zero_for_infinity(flush(" # f # "(flush(a))))">;

let Source = VegaManual, Assumed = ["it differs from the plain operation only in its error"] in
  foreach f = ["exp", "log"] in
    def "v_" # f # "_legacy_f32" : VectorOp<"d a: f32", "d = flush(" # f # "2(flush(a)))">;

//===--- Cube maps --------------------------------------------------------===//

// The vector (a, b, c) points at the face of its longest coordinate. Of equal ones, the last wins.
def : Functions<[{
  func cube_length(x) { return abs(flush(x)) }
  func cube_faces_z() { return cube_length(c) >= cube_length(a) && cube_length(c) >= cube_length(b) }
  func cube_faces_y() { return !cube_faces_z() && cube_length(b) >= cube_length(a) }
  func cube_by_axis(x: f32, y: f32, z: f32) { return cube_faces_z() ? z : cube_faces_y() ? y : x }
  func cube_major() { return flush(cube_by_axis(a, b, c)) }
  func cube_mirrored(x) { return cube_major() < 0.0 ? -x : x }
}]>;

let Source = RDNA4AndCaptures in {
  def v_cubeid_f32 : VectorOp<"d a b c: f32", [{
    d = cube_major() < 0.0 ? cube_by_axis(1.0, 3.0, 5.0) : cube_by_axis(0.0, 2.0, 4.0)
  }]>;
  def v_cubesc_f32 : VectorOp<"d a b c: f32", [{ d = cube_by_axis(cube_mirrored(-c), a, cube_mirrored(a)) }]>;
  def v_cubetc_f32 : VectorOp<"d a b c: f32", [{ d = cube_by_axis(-b, cube_mirrored(c), -b) }]>;
  def v_cubema_f32 : VectorOp<"d a b c: f32", [{ d = fma(cube_major(), 2.0, 0.0) }]>;
}
