// Conversions to and from the 8-, 6- and 4-bit floats. They round to nearest even
// or stochastically (sr), and none takes clamp or omod.

// Small is the narrow type and T the wide one.
class SmallConversion<string small, string wide, string operands, code body>
    : VectorOf<wide, "Small = " # small # ", " # operands, body> {
  let IgnoresClamp = true;
  let IgnoresOmod = true;
}

def : Functions<[{
  func next_random(x: u32) { return x << 1 ^ (x[31] ? 197 : 0) }

  func small_byte(word: u32, at) { return u8(word >> (8 * at)) }
  // The byte of the source that op_sel's first two bits choose.
  func small_source_byte() { return small_byte(a, u32(op_sel(a)) + 2 * u32(op_sel(b))) }
  // The byte of the destination that its last two choose.
  func small_op_sel_byte() { return u32(field("op_sel"))[3:2] }
}]>;

def v_prng_b32 : VectorOp<"d a: u32", [{ d = next_random(a) }]> { let Source = CDNA4Manual; }

//===--- Without a scale --------------------------------------------------===//

// Between f32 and 8 bits, the format depends on the processor and on clamp.
def : Functions<[{
  func small_is_fnuz() { return feature("gfx940-insts") && !feature("gfx950-insts") }
  func small_is_e5m3() { return clamp && feature("fp8e5m3-insts") }

  func small_to_f32(byte: u8) {
    if small_is_fnuz() { return f32(reinterpret(Fnuz, byte)) }
    if small_is_e5m3() { return f32(reinterpret(e5m3, byte)) }
    return f32(reinterpret(Small, byte))
  }
  func small_from_f32(x: f32) {
    if small_is_fnuz() { return bits(Fnuz(x)) }
    if small_is_e5m3() { return bits(e5m3(x)) }
    return small_unless_infinite(bits(Small(x)), x)
  }
  func small_stochastic_from_f32(x: f32, random: u32) {
    if small_is_fnuz() { return bits(convert_stochastic(Fnuz, x, 0, random)) }
    if small_is_e5m3() { return bits(convert_stochastic(e5m3, x, 0, random)) }
    return small_unless_infinite(bits(convert_stochastic(Small, x, 0, random)), x)
  }

  // The manuals have FP16_OVFL saturate an infinity too, but gfx1201 gives the
  // pattern after the largest number: bf8's infinity, or fp8's NaN.
  func small_unless_infinite(byte: u8, x: f32) {
    if feature("gfx1250-insts") || generation < 11 { return byte }
    return mode[23] && is_infinite(x) ? byte + 1 : byte
  }
}]>;

foreach small = ["fp8", "bf8"] in {
  defvar fnuz = "Fnuz = " # small # "_fnuz, ";

  let Source = !strconcat(CDNA3Manual, ", ", CDNA5Manual, ", and ", FloatCaptures) in {
    def "v_cvt_f32_" # small : SmallConversion<small, "f32", fnuz # "d: T, a: u32", [{
      d = small_to_f32(small_byte(a, field("byte_sel")))
    }]>;
    def "v_cvt_pk_f32_" # small : SmallConversion<small, "f32", fnuz # "d: [2]f32, a: u16", [{
      d[0] = small_to_f32(u8(a)); d[1] = small_to_f32(u8(a >> 8))
    }]>;
    def "v_cvt_pk_" # small # "_f32" : SmallConversion<small, "f32", fnuz # "d: u16, a b: T", [{
      d = u16(concat(small_from_f32(b), small_from_f32(a)))
    }]>;
    // gfx9 names the byte in op_sel.
    def "v_cvt_sr_" # small # "_f32" : SmallConversion<small, "f32", fnuz # "d b: u32, a: T", [{
      at = generation == 9 ? small_op_sel_byte() : u32(field("byte_sel"))
      d = float_with_byte(d, at, small_stochastic_from_f32(a, b))
    }]>;
  }

  let Source = CDNA5Manual in {
    def "v_cvt_f16_" # small : SmallConversion<small, "f16", "d: T, a: u32", [{
      d = f16(reinterpret(Small, small_byte(a, field("byte_sel"))))
    }]>;
    def "v_cvt_pk_f16_" # small : SmallConversion<small, "f16", "d: [2]f16, a: u16", [{
      pair = reinterpret([2]Small, a)
      for i in 0..2 { d[i] = f16(pair[i]) }
    }]>;
    def "v_cvt_pk_" # small # "_f16" : SmallConversion<small, "f16", "d: u16, a: [2]f16", [{
      d = u16(concat(bits(Small(a[1])), bits(Small(a[0]))))
    }]>;
    def "v_cvt_sr_" # small # "_f16" : SmallConversion<small, "f16", "d b: u32, a: T", [{
      d = float_with_byte(d, u32(field("byte_sel")), bits(convert_stochastic(Small, a, 0, b)))
    }]>;
  }
}

//===--- With a scale -----------------------------------------------------===//

// A scale is an e8m0: a power of two biased by 127, or 255 for a NaN. Widening
// multiplies by it and narrowing divides by it, before the one rounding.
def : Functions<[{
  func small_scale(x: f32) { return bits(x)[30:23] }

  func small_widened(x: Small, scale: u32) {
    return scale == 255 ? float_invalid() : convert_scaled(T, x, i32(scale) - 127)
  }
  func small_narrowed(x: T, scale: u32) {
    return convert_scaled(Small, small_to_be_scaled(x, scale), 127 - i32(scale))
  }
  func small_stochastic(x: T, scale: u32, random: u32) {
    return convert_stochastic(Small, small_to_be_scaled(x, scale), 127 - i32(scale), random)
  }
  // Where FP16_OVFL would saturate an infinity, gfx1250 makes it a NaN.
  func small_to_be_scaled(x: T, scale: u32) {
    if feature("gfx1250-insts") && small_has_nan() {
      if mode[23] && is_infinite(x) { return float_invalid() }
    }
    return scale == 255 ? T(nan) : x
  }
  func small_has_nan() { return count_ones(~bits(Small(0.0))) == 8 }
}]>;

// What a conversion to a type assumes.
class NarrowedNaN<string to> {
  list<string> Assumed = !if(!or(!eq(to, "fp4"), !eq(to, "fp6"), !eq(to, "bf6")),
                             ["a NaN becomes the largest number, as the format has none"], []<string>);
}

defvar WideFloats = ["f32", "f16", "bf16"];

// gfx950 converts one or two values, in a part of a register that op_sel chooses.
let Source = CDNA4Manual in {
  foreach small = ["fp8", "bf8"] in {
    foreach wide = ["f32", "f16"] in
      def "v_cvt_scalef32_" # wide # "_" # small : SmallConversion<small, wide, "d: T, a: u32, b: f32", [{
        d = small_widened(reinterpret(Small, small_source_byte()), small_scale(b))
      }]>;

    foreach wide = WideFloats in {
      def "v_cvt_scalef32_pk_" # wide # "_" # small : SmallConversion<small, wide, "d: [2]" # wide # ", a: u32, b: f32", [{
        pair = reinterpret([2]Small, u16(op_sel(a) ? a >> 16 : a))
        for i in 0..2 { d[i] = small_widened(pair[i], small_scale(b)) }
      }]>;
      let Assumed = LeadingRandomBits in
        def "v_cvt_scalef32_sr_" # small # "_" # wide : SmallConversion<small, wide, "d b: u32, a: T, c: f32", [{
          d = float_with_byte(d, small_op_sel_byte(), bits(small_stochastic(a, small_scale(c), b)))
        }]>;
    }

    def "v_cvt_scalef32_pk_" # small # "_f32" : SmallConversion<small, "f32", "d: u16, a b c: T", [{
      d = small_pair(a, b, small_scale(c))
    }]>;
    foreach wide = ["f16", "bf16"] in
      def "v_cvt_scalef32_pk_" # small # "_" # wide : SmallConversion<small, wide, "d: u16, a: [2]" # wide # ", b: f32", [{
        d = small_pair(a[0], a[1], small_scale(b))
      }]>;
  }

  foreach wide = WideFloats in {
    def "v_cvt_scalef32_pk_" # wide # "_fp4" : SmallConversion<"fp4", wide, "d: [2]" # wide # ", a: u32, b: f32", [{
      pair = reinterpret([2]fp4, small_source_byte())
      for i in 0..2 { d[i] = small_widened(pair[i], small_scale(b)) }
    }]>;
    let Assumed = !listconcat(NarrowedNaN<"fp4">.Assumed, LeadingRandomBits) in
      def "v_cvt_scalef32_sr_pk_fp4_" # wide : SmallConversion<"fp4", wide, "d b: u32, a: [2]" # wide # ", c: f32", [{
        low = small_stochastic(a[0], small_scale(c), b)
        high = small_stochastic(a[1], small_scale(c), next_random(b))
        d = float_with_byte(d, small_op_sel_byte(), concat(bits(high), bits(low)))
      }]>;
  }

  let Assumed = NarrowedNaN<"fp4">.Assumed in
  def v_cvt_scalef32_pk_fp4_f32 : SmallConversion<"fp4", "f32", "d: u32, a b c: T", [{
    d = float_with_byte(d, small_op_sel_byte(), small_pair(a, b, small_scale(c)))
  }]>;
  foreach wide = ["f16", "bf16"] in let Assumed = NarrowedNaN<"fp4">.Assumed in
    def "v_cvt_scalef32_pk_fp4_" # wide : SmallConversion<"fp4", wide, "d: u32, a: [2]" # wide # ", b: f32", [{
      d = float_with_byte(d, small_op_sel_byte(), small_pair(a[0], a[1], small_scale(b)))
    }]>;
}

def : Functions<[{
  func small_pair(low: T, high: T, scale: u32) {
    return concat(bits(small_narrowed(high, scale)), bits(small_narrowed(low, scale)))
  }
}]>;

//===--- Whole registers of values ----------------------------------------===//

// The statements call the number of values count.
class BlockConversion<string small, string wide, int count, string to, string from, string others, code body>
    : SmallConversion<small, wide, "d: [" # count # "]" # to # ", a: [" # count # "]" # from # ", " # others,
                      !subst("count", !cast<string>(count), body)> {
  let Assumed = NarrowedNaN<to>.Assumed;
}

class BlockNarrowing<string small, string wide, int count> : BlockConversion<small, wide, count, small, wide, "b: f32", [{
  for i in 0..count { d[i] = small_narrowed(a[i], small_scale(b)) }
}]>;

foreach small = ["fp6", "bf6"] in let Source = CDNA4Manual in {
  foreach wide = WideFloats in {
    def "v_cvt_scalef32_pk32_" # wide # "_" # small : BlockConversion<small, wide, 32, wide, small, "b: f32", [{
      for i in 0..count { d[i] = small_widened(a[i], small_scale(b)) }
    }]>;
    def "v_cvt_scalef32_pk32_" # small # "_" # wide : BlockNarrowing<small, wide, 32>;
    def "v_cvt_scalef32_sr_pk32_" # small # "_" # wide : BlockConversion<small, wide, 32, small, wide, "b: u32, c: f32", [{
      random = b
      for i in 0..count {
        d[i] = small_stochastic(a[i], small_scale(c), random)
        random = next_random(random)
      }
    }]> { let Assumed = !listconcat(NarrowedNaN<small>.Assumed, LeadingRandomBits); }
  }

  // The two sources are interleaved.
  def "v_cvt_scalef32_2xpk16_" # small # "_f32" : SmallConversion<small, "f32", "d: [32]" # small # ", a b: [16]f32, c: f32", [{
    for i in 0..16 {
      d[2 * i] = small_narrowed(a[i], small_scale(c))
      d[2 * i + 1] = small_narrowed(b[i], small_scale(c))
    }
  }]> { let Assumed = NarrowedNaN<small>.Assumed; }
}

// On gfx1250, lanes n and n+16 hold one row of a matrix. Both take their scales
// from the four bytes of b in one of the two, as scale_sel says.
def : Functions<[{
  func small_shared_scale(byte_of_lower_lanes: u32, byte_of_upper_lanes: u32) {
    scales = from_lane(b, lane & 15 | 16 * u32(field("scale_sel"))[0:0])
    return u32(small_byte(scales, lane[4] ? byte_of_upper_lanes : byte_of_lower_lanes))
  }
  func small_scale_of_8_bit_block() {
    sel = u32(field("scale_sel"))
    if sel[3] { return small_shared_scale(2 * sel[1:1], 2 * sel[1:1] + 1) } // blocks of 16
    byte = 2 * sel[1:1] + sel[2:2]
    return small_shared_scale(byte, byte)
  }
  func small_scale_of_narrower_block() {
    sel = u32(field("scale_sel"))
    if sel[2] { return small_shared_scale(sel[1:1], sel[1:1] + 2) } // blocks of 16
    return small_shared_scale(2 * sel[1:1], 2 * sel[1:1] + 1)
  }
}]>;

foreach small = ["fp8", "bf8", "fp4", "fp6", "bf6"] in foreach wide = WideFloats in let Source = CDNA5Manual in {
  defvar count = !if(!or(!eq(small, "fp6"), !eq(small, "bf6")), 16, 8);
  defvar scale = !if(!or(!eq(small, "fp8"), !eq(small, "bf8")), "8_bit", "narrower");

  def "v_cvt_scale_pk" # count # "_" # wide # "_" # small : BlockConversion<small, wide, count, wide, small, "b: u32",
      "scale = small_scale_of_" # scale # "_block()\nfor i in 0..count { d[i] = small_widened(a[i], scale) }"> {
    let Assumed = ["scale_sel's first bit always chooses the lanes that hold the scales"];
  }
  def "v_cvt_scalef32_pk" # count # "_" # small # "_" # wide : BlockNarrowing<small, wide, count>;

  // Each half of a random word serves one value.
  def "v_cvt_scalef32_sr_pk" # count # "_" # small # "_" # wide : BlockConversion<small, wide, count, small, wide, "b: u32, c: f32", [{
    random = b
    for i in 0..count / 2 {
      d[2 * i] = small_stochastic(a[2 * i], small_scale(c), random << 16)
      d[2 * i + 1] = small_stochastic(a[2 * i + 1], small_scale(c), random & 0xffff0000)
      random = next_random(random)
    }
  }]> { let Assumed = !listconcat(NarrowedNaN<small>.Assumed, LeadingRandomBits); }
}
