// Sums over the parts of a register: absolute differences, averages and dot products.

include "semantics/IntegerBase.td"

def : Functions<[{
  // The sum of the distances between the parts of type T. If masked, a zero in the reference leaves its part out.
  func distances(x: u32, reference: u32, masked: bool) {
    xs = reinterpret([32 / width(T)]T, x)
    references = reinterpret([32 / width(T)]T, reference)
    sum = 0
    for i in 0..len(xs) {
      sum += masked && references[i] == 0 ? 0 : u32(distance(xs[i], references[i]))
    }
    return sum
  }

  // The product of a and b, plus c. Signed is the type of a signed element.
  func extended(x, signed: bool) { return convert(type_of(c), signed ? i32(reinterpret(Signed, x)) : i32(x)) }
  func sum_of_products(a_signed: bool, b_signed: bool) {
    wrapped = c
    exact = i64(c)
    for i in 0..len(a) {
      product = extended(a[i], a_signed) * extended(b[i], b_signed)
      wrapped += product
      exact += i64(product)
    }
    return clamp ? saturate(type_of(c), exact) : wrapped
  }
}]>;

// The same sum for each of four windows of a, which start a byte apart.
class SlidingSum<string result, string masked> : VectorOp<"T = u8, R = " # result # ", d c: [4]R, a: u64, b: u32",
  "for i in 0..4 { d[i] = clampable_add(R(distances(u32(a >> (8 * i)), b, " # masked # ")), c[i]) }">;

let Source = RDNA4Manual in {
  def v_sad_u8    : VectorOp<"T = u8, d a b c: u32", "d = clampable_add(distances(a, b, false), c)">;
  def v_sad_hi_u8 : VectorOp<"T = u8, d a b c: u32", "d = clampable_add(distances(a, b, false) << 16, c)">;
  def v_msad_u8   : VectorOp<"T = u8, d a b c: u32", "d = clampable_add(distances(a, b, true), c)">;
  def v_sad_u16   : VectorOp<"T = u16, d a b c: u32", "d = clampable_add(distances(a, b, false), c)">;
  def v_sad_u32   : VectorOp<"d a b c: u32", "d = clampable_add(distance(a, b), c)">;

  def v_qsad_pk_u16_u8  : SlidingSum<"u16", "false">;
  def v_mqsad_pk_u16_u8 : SlidingSum<"u16", "true">;
  def v_mqsad_u32_u8    : SlidingSum<"u32", "true">;

  // The low bit of each byte of c says whether a half rounds up.
  def v_lerp_u8 : VectorOp<"d a b c: [4]u8", "for i in 0..4 { d[i] = u8((u32(a[i]) + u32(b[i]) + u32(c[i] & 1)) >> 1) }">;
}

class IntegerDot<int count, string result, code signs>
    : VectorOp<"Signed = i" # !div(32, count) # ", d c: " # result # ", a b: [" # count # "]u" # !div(32, count),
               "d = sum_of_products(" # signs # ")"> {
  let Assumed = ["clamp saturates the whole sum, and not each step"];
}

foreach count = [2, 4, 8] in {
  defvar size = !div(32, count);
  let Source = CDNA4Manual in {
    def "v_dot" # count # "_u32_u" # size  : IntegerDot<count, "u32", "false, false">;
    def "v_dot" # count # "_i32_i" # size  : IntegerDot<count, "i32", "true, true">;
    def "v_dot" # count # "c_i32_i" # size : IntegerDot<count, "i32", "true, true">;
  }
  // neg says that a source is signed.
  if !gt(count, 2) then
    let Source = RDNA4Manual in
    def "v_dot" # count # "_i32_iu" # size : IntegerDot<count, "i32", "has_neg(a), has_neg(b)">;
}
