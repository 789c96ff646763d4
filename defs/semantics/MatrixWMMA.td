// The matrix products of gfx11 and later. All but one have a result of 16 by 16.
// Operands are declared for a wave of 32 lanes; with 64 they may be shorter.

defvar WMMASource = RDNA4Manual # ", and AMD's matrix instruction calculator";
defvar WMMA1250Source = CDNA5Manual # ", and AMD's rocjitsu";

// neg_lo says whether an integer factor is signed.
class WMMAInteger<int width, string operand> : MatrixElement<"iu" # width, width, "u" # width> {
  let Otherwise = "has_neg(" # operand # ")";
  let OtherType = "i" # width;
}

// The types of the two factors, and their part of an operation's name.
class WMMAFactors<MatrixElement a, MatrixElement b = a, string name = a.Name> {
  MatrixElement A = a;
  MatrixElement B = b;
  string Name = name;
}

class WMMAIntegers<int width> : WMMAFactors<WMMAInteger<width, "a">, WMMAInteger<width, "b">>;
class WMMASmallFloats<string a, string b> : WMMAFactors<MatrixElement<a, 8>, MatrixElement<b, 8>, a # "_" # b>;

defvar WMMAF16 = WMMAFactors<MatrixElement<"f16", 16>>;
defvar WMMABF16 = WMMAFactors<MatrixElement<"bf16", 16>>;
defvar WMMABytes = [WMMASmallFloats<"fp8", "fp8">, WMMASmallFloats<"fp8", "bf8">,
                    WMMASmallFloats<"bf8", "fp8">, WMMASmallFloats<"bf8", "bf8">];

// The sum. Whatever its type in the registers, it is added up in 32 bits.

def : Functions<[{
  // On gfx11, up to gfx1153, every 16 lanes hold all of each factor, and a
  // 16-bit sum has a register to itself.
  func wmma_repeats_factors() { return generation == 11 && !feature("wmma-128b-insts") }

  func wmma_sum_layout() {
    if wmma_repeats_factors() {
      return wave_size == 32 ? matrix_layout("lane i[0] j[3:0], item i[3:1]") : matrix_layout("lane i[1:0] j[3:0], item i[3:2]")
    }
    return wave_size == 32 ? matrix_layout("lane i[3] j[3:0], item i[2:0]") : matrix_layout("lane i[2] i[3] j[3:0], item i[1:0]")
  }

  func wmma_saturates() { return feature("gfx1250-insts") && matrix_overflow_saturates() }

  func wmma_flipped(words, signs: u32) {
    flipped = words
    for i in 0..len(words) { flipped[i] ^= signs }
    return flipped
  }

  // neg_lo and neg_hi negate the factors in the low and the high half of each register.
  func wmma_negated_halves(words, low: bool, high: bool) { return wmma_flipped(words, u32(low) << 15 | u32(high) << 31) }

  // On the sum, neg_hi is abs.
  func wmma_float_sum(words, layout: u32) {
    sum = words
    if has_neg_hi(c) {
      for i in 0..len(words) { sum[i] &= 0x7fffffff }
    }
    return matrix(wmma_flipped(sum, u32(has_neg(c)) << 31), "f32", layout)
  }

  // The register and the first bit of an element of a 16-bit sum.
  func wmma_half_register(i: u32) { return wmma_repeats_factors() ? i : i / 2 }
  func wmma_half_shift(i: u32) { return 16 * (wmma_repeats_factors() ? u32(field("op_sel")[2]) : i % 2) }

  func wmma_widened_sum() {
    var sum: [8]u32
    for i in 0..256 / wave_size {
      half = is_constant(c) ? c[0] : c[wmma_half_register(i)] >> wmma_half_shift(i)
      sum[i] = bits(convert_ieee(f32, reinterpret(Half, u16(half))))
    }
    return sum
  }

  func wmma_narrowed(sum) {
    halves = d
    for i in 0..256 / wave_size {
      half = u32(bits(convert_ieee(Half, reinterpret(f32, sum[i]))))
      kept = halves[wmma_half_register(i)] & ~(0xffff << wmma_half_shift(i))
      halves[wmma_half_register(i)] = kept | half << wmma_half_shift(i)
    }
    return halves
  }

  func wmma_float_product(x: u32, y: u32, words) {
    return matrix_product([8]u32, x, y, wmma_float_sum(words, wmma_sum_layout()), wmma_saturates())
  }

  func wmma_integer_product(x: u32, y: u32) {
    if has_neg(c) { unsupported("an integer sum cannot be negated") }
    return matrix_product([8]u32, x, y, matrix(c, "i32", wmma_sum_layout()), clamp || wmma_saturates())
  }
}]>;

// How an operation adds x × y to c. Its Name is a part of the operation's.
class WMMASum<string name, string operands, string statement, list<string> assumed = []> {
  string Name = name;
  string Operands = operands;
  string Statement = statement;
  list<string> Assumed = assumed;
}

defvar WMMAHalfRounding = ["the sum is taken in f32, and rounded to 16 bits at the end"];

class WMMAHalfSum<string type>
    : WMMASum<type, "Half = " # type # ", d? c?: [8]u32",
              "d = wmma_narrowed(wmma_float_product(x, y, wmma_widened_sum()))", WMMAHalfRounding>;

defvar WMMAIntoF32 = WMMASum<"f32", "d? c?: [8]u32", "d = wmma_float_product(x, y, c)">;
defvar WMMAIntoI32 = WMMASum<"i32", "d? c?: [8]u32", "d = wmma_integer_product(x, y)",
                             ["clamp saturates the whole sum, and not each addition"]>;
defvar WMMAIntoF16 = WMMAHalfSum<"f16">;

// The factors.

// The expression for the layout of a factor of gfx12, by the wave's size.
class WMMALayout<string axis, int depth, int width> {
  defvar quarter = !div(depth, 4);
  defvar half = !div(depth, 2);
  // A lane has at least a register's worth, so a short factor leaves the last 32 lanes unused.
  defvar lastQuarters = !if(!lt(!mul(quarter, width), 32), half, quarter);
  defvar wave32 = DealtLayout<axis, 16, depth, 2, !if(!eq(width, 16), quarter, half)>;
  defvar wave64 = !if(!eq(width, 16), DealtLayout<axis, 16, depth, 4>.Text,
                      MatrixLayout<CoordinateBits<"k", lastQuarters, half>.Text # CoordinateBits<"k", half, depth>.Text #
                                       CoordinateBits<axis, 1, 16>.Text,
                                   CoordinateBits<"k", 1, lastQuarters>.Text>.Text);
  string Text = "wave_size == 32 ? " # wave32.Text # " : " # wave64;
  string IndexBits = "wave_size == 32 ? " # depth # " : " # !mul(lastQuarters, 2);
}

// The expression for a factor, after neg_lo and neg_hi.
class WMMAFactor<string operand, MatrixElement element, string layout,
                 string neg = "has_neg(" # operand # ")">
    : MatrixFactor<!cond(!eq(element.Bits, 16): "wmma_negated_halves(" # operand # ", " # neg # ", has_neg_hi(" # operand # "))",
                         !eq(element.Bits, 32): "wmma_flipped(" # operand # ", u32(" # neg # ") << 31)",
                         true: operand),
                   element, layout>;

// The layouts are statements that set rows and columns, and for a sparse A also indexes.
class WMMAProduct<WMMASum sum, WMMAFactors factors, int depth, int lanes, bit isSparse, list<string> layouts, list<string> assumed = []>
    : MatrixProduct<sum.Operands # ", a?: " # MatrixRegisters<!mul(!if(isSparse, 8, 16), depth), factors.A.Bits, lanes>.Type #
                        ", b?: " # MatrixRegisters<!mul(16, depth), factors.B.Bits, lanes>.Type #
                        !if(isSparse, !if(!gt(depth, 64), ", index: u64", ", index: u32"), ""),
                    layouts # [
                      "x = " # WMMAFactor<"a", factors.A, "rows">.Text,
                      !if(isSparse, "x = sparse_matrix(x, indexes)", ""),
                      "y = " # WMMAFactor<"b", factors.B, "columns">.Text,
                      sum.Statement,
                    ], !ne(sum.Name, "i32"), sum.Assumed # assumed> {
  let Source = WMMASource;
}

class WMMALayouts<int depth, int width> {
  list<string> Lines = ["rows = " # WMMALayout<"i", depth, width>.Text, "columns = " # WMMALayout<"j", depth, width>.Text];
}

class WMMA<WMMASum sum, WMMAFactors factors, int depth>
    : WMMAProduct<sum, factors, depth, 32, false, WMMALayouts<depth, factors.A.Bits>.Lines>;

// The operations that gfx11 has too. A group of 16 lanes uses its own copy of the factors.
class WMMAFromGFX11<WMMASum sum, WMMAFactors factors>
    : WMMAProduct<sum, factors, 16, 16, false, WMMALayouts<16, factors.A.Bits>.Lines # [
        "if wmma_repeats_factors() {",
        "  rows = wave_size == 32 ? matrix_layout(\"lane i[0] i[3:0], item k[3:0]\") : matrix_layout(\"lane i[1:0] i[3:0], item k[3:0]\")",
        "  columns = wave_size == 32 ? matrix_layout(\"lane i[0] j[3:0], item k[3:0]\") : matrix_layout(\"lane i[1:0] j[3:0], item k[3:0]\")",
        "}",
      ]>;

class SWMMAC<WMMASum sum, WMMAFactors factors, int depth, WMMALayout rows = WMMALayout<"i", !div(depth, 2), factors.A.Bits>>
    : WMMAProduct<sum, factors, depth, 32, true, [
        "rows = " # rows.Text,
        "columns = " # WMMALayout<"j", depth, factors.B.Bits>.Text,
        "indexes = matrix(matrix_index_set(field(\"index_key\"), " # rows.IndexBits # "), \"u2\", rows)",
      ]>;

// gfx1250 has only waves of 32 lanes. A lane has runs of 8 elements of a row, or fewer.
class WMMA1250<WMMASum sum, WMMAFactors factors, int depth, int run = !if(!eq(depth, 4), 2, 8)>
    : WMMAProduct<sum, factors, depth, 32, false, [
        "rows = " # DealtLayout<"i", 16, depth, 2, run>.Text,
        "columns = " # DealtLayout<"j", 16, depth, 2, run>.Text,
      ], !if(!ge(factors.A.Bits, 16), ["neg_lo and neg_hi on a factor, which the manual forbids, act as on gfx12"], [])> {
  let Source = CDNA5Manual;
}

// Lanes 0 to 15 have the first half of each row's indexes, although they have its first and third quarters.
class SWMMAC1250<WMMASum sum, WMMAFactors factors, int depth>
    : WMMAProduct<sum, factors, depth, 32, true, [
        "rows = " # DealtLayout<"i", 16, !div(depth, 2), 2, !div(depth, 8)>.Text,
        "columns = " # DealtLayout<"j", 16, depth, 2, !div(depth, 4)>.Text,
        "indexes = matrix(index, \"u2\", " # DealtLayout<"i", 16, !div(depth, 2), 2>.Text # ")",
        "matrix_ignore(field(\"index_key\"))",
      ], ["the indexes lie as in AMD's emulator, where the manual has two accounts", "index_key, which the manual forbids, is ignored"]> {
  let Source = WMMA1250Source;
}

multiclass WMMADenseAndSparse<WMMASum sum, WMMAFactors factors, bit isInGFX11> {
  defvar dense = "v_wmma_" # sum.Name # "_16x16x16_" # factors.Name;
  if isInGFX11 then
    def NAME # dense : WMMAFromGFX11<sum, factors>;
  else
    def NAME # dense : WMMA<sum, factors, 16>;
  def NAME # "v_swmmac_" # sum.Name # "_16x16x32_" # factors.Name : SWMMAC<sum, factors, 32>;
}

multiclass WMMA1250DenseAndSparse<WMMASum sum, WMMAFactors factors, int depth> {
  def NAME # "v_wmma_" # sum.Name # "_16x16x" # depth # "_" # factors.Name : WMMA1250<sum, factors, depth>;
  def NAME # "v_swmmac_" # sum.Name # "_16x16x" # !mul(depth, 2) # "_" # factors.Name : SWMMAC1250<sum, factors, !mul(depth, 2)>;
}

foreach factors = [WMMAF16, WMMABF16] in
  foreach sum = [WMMAIntoF32, WMMAHalfSum<factors.Name>] in {
    defm "" : WMMADenseAndSparse<sum, factors, true>;
    defm "" : WMMA1250DenseAndSparse<sum, factors, 32>;
  }

foreach factors = WMMABytes in {
  defm "" : WMMADenseAndSparse<WMMAIntoF32, factors, false>;
  foreach sum = [WMMAIntoF32, WMMAIntoF16] in {
    defm "" : WMMA1250DenseAndSparse<sum, factors, 64>;
    def "v_wmma_" # sum.Name # "_16x16x128_" # factors.Name : WMMA1250<sum, factors, 128>;
  }
}

defm "" : WMMADenseAndSparse<WMMAIntoI32, WMMAIntegers<8>, true>;
defm "" : WMMADenseAndSparse<WMMAIntoI32, WMMAIntegers<4>, true>;
defm "" : WMMA1250DenseAndSparse<WMMAIntoI32, WMMAIntegers<8>, 64>;
def v_wmma_i32_16x16x32_iu4 : WMMA<WMMAIntoI32, WMMAIntegers<4>, 32>;
def v_swmmac_i32_16x16x64_iu4 : SWMMAC<WMMAIntoI32, WMMAIntegers<4>, 64>;

def v_wmma_f32_16x16x4_f32
    : WMMA1250<WMMASum<"f32", "d c: [8]u32", "d = matrix_product([8]u32, x, y, wmma_float_sum(c, wmma_sum_layout()), false)">,
               WMMAFactors<MatrixElement<"f32", 32>>, 4>;
def v_wmma_bf16f32_16x16x32_bf16
    : WMMA1250<WMMASum<"bf16f32", "Half = bf16, d: [4]u32, c: [8]u32", "d = wmma_narrowed(wmma_float_product(x, y, c))", WMMAHalfRounding>,
               WMMABF16, 32>;
// Its sum is its destination, which is therefore f32.
def v_swmmac_bf16f32_16x16x64_bf16 : SWMMAC1250<WMMAIntoF32, WMMABF16, 64>;

// Formats of 8 bits or fewer, in which each 32 or 16 elements of a row of A, or a column of B, may share a scale.

def : Functions<[{
  // A register gives a byte for each block, in the lower or the upper 16 lanes.
  // Anything else is one byte for all, and the constant 0 means a scale of 1.
  func wmma_scales(scales, is_register: bool, is_number: bool, upper: bool, format: i32, layout: u32) {
    bytes = upper ? from_lane(scales, lane + 16) : scales
    if !is_register {
      bytes = is_number && scales == 0 ? 0x7f : scales & 0xff
      for i in 1..width(scales) / 8 { bytes |= bytes << 8 }
    }
    if format == 0 { return matrix(bytes, "e8m0", layout) }
    if format == 1 { return matrix(bytes, "e5m3", layout) }
    if format != 2 { unsupported("the format of a scale is reserved") }
    return matrix(bytes, "fp8", layout)
  }
}]>;

// The statement that gives a factor its scales. With 32 rows, all lanes have some.
class WMMAScales<string factor, string operand, string which, string axis, int size, int block> {
  string Text = !if(!eq(block, 0), "",
      factor # " = scaled_matrix(" # factor # ", wmma_scales(" # operand # ", is_vector(" # operand # "), is_constant(" # operand # "), " #
      "field(\"matrix_" # which # "_scale\")[0]" # !if(!eq(size, 32), " && false", "") # ", field(\"matrix_" # which # "_scale_fmt\"), " #
      MatrixLayout<CoordinateBits<axis, 1, size>.Text, CoordinateBits<"k", !if(!eq(block, 0), 1, block), 128>.Text>.Text # "))");
}

// A block of 0 means no scales.
class WMMAScaled<int rows, int block, string operands, list<string> factors, string product>
    : MatrixProduct<operands # !cond(!eq(block, 0): "", !eq(block, 32): ", scale0 scale1: u32", true: ", scale0 scale1: u64"),
                    factors # [WMMAScales<"x", "scale0", "a", "i", rows, block>.Text, WMMAScales<"y", "scale1", "b", "j", 16, block>.Text, product],
                    true> {
  let Source = CDNA5Manual;
}

class WMMAOfFormat<string operand, string axis> {
  string Text = "matrix_of_format(" # operand # ", field(\"matrix_" # operand # "_fmt\"), " #
                DealtLayout<axis, 16, 128, 2, 16>.Text # ", " # DealtLayout<axis, 16, 128, 2, 32>.Text # ")";
}

foreach block = [0, 32, 16] in {
  defvar stem = !cond(!eq(block, 0): "v_wmma", !eq(block, 32): "v_wmma_scale", true: "v_wmma_scale16");
  def stem # "_f32_16x16x128_f8f6f4" : WMMAScaled<16, block, "d c: [8]u32, a? b?: [16]u32",
    ["x = " # WMMAOfFormat<"a", "i">.Text, "y = " # WMMAOfFormat<"b", "j">.Text],
    WMMAIntoF32.Statement>;
  // Rows 16 to 31 follow in as many registers again.
  def stem # "_f32_32x16x128_f4" : WMMAScaled<32, block, "d c a: [16]u32, b: [8]u32", [
      "x = matrix(a, \"fp4\", matrix_layout(\"lane k[5] i[3:0], item i[4] k[6] k[4:0]\"))",
      "y = matrix(b, \"fp4\", " # DealtLayout<"j", 16, 128, 2, 32>.Text # ")",
      "sum = wmma_float_sum(c, matrix_layout(\"lane i[3] j[3:0], item i[4] i[2:0]\"))",
    ], "d = matrix_product([16]u32, x, y, sum, wmma_saturates())">;
}
