// The matrix products of gfx908 to gfx950, whose waves have 64 lanes.

defvar MFMASource = CDNA4Manual # ", and AMD's matrix instruction calculator";

class MFMASmallFloat<string name> : MatrixElement<name, 8> {
  let Otherwise = "small_is_fnuz()";
  let OtherType = name # "_fnuz";
}

defvar MFMAInt8 = MatrixElement<"i8", 8>;
defvar MFMASmallFloats = [MFMASmallFloat<"fp8">, MFMASmallFloat<"bf8">];

// A lane has height consecutive rows of a column. The next rows are in the next group of lanes.
class MFMASumLayout<MatrixShape s, int height,
                    int blocksAcross = !if(!eq(s.M, 4), s.Blocks, 1),
                    int rowsAcross = !div(!mul(64, height), !mul(s.N, blocksAcross))>
    : MatrixLayout<CoordinateBits<"i", height, rowsAcross>.Text # CoordinateBits<"b", 1, blocksAcross>.Text #
                       CoordinateBits<"j", 1, s.N>.Text,
                   CoordinateBits<"b", blocksAcross, s.Blocks>.Text # CoordinateBits<"i", rowsAcross, s.M>.Text #
                       CoordinateBits<"i", 1, height>.Text>;

// The pieces of statements that follow from a shape. Its M and N are equal.
class MFMAParts<MatrixShape s, string sum> {
  int Groups = !div(64, !mul(s.M, s.Blocks));
  string Rows = DealtLayout<"i", s.M, s.K, Groups, blocks=s.Blocks>.Text;
  string Columns = DealtLayout<"j", s.N, s.K, Groups, blocks=s.Blocks>.Text;
  string SumOperands = "d c: [" # !div(!mul(s.M, s.N, s.Blocks), 64) # "]" # !if(!eq(sum, "f64"), "u64", "u32");
  string Sum = "\"" # sum # "\", " # MFMASumLayout<s, !if(!eq(sum, "f64"), 1, 4)>.Text;
}

def : Functions<[{
  func mfma_product(x: u32, y: u32, sum: u32) {
    return matrix_product(type_of(d), x, y, sum, feature("gfx940-insts") && matrix_overflow_saturates())
  }

  func mfma_from_lane(words, source: u32) {
    moved = words
    for i in 0..len(words) { moved[i] = from_lane(words[i], source) }
    return moved
  }

  // In each group of 2^cbsz blocks, all use the A of the one that abid names.
  func mfma_broadcast_a(rows: u32, blocks: u32) {
    shared = ((1 << u32(field("cbsz"))) - 1) & (blocks - 1)
    if shared == 0 { return a }
    return mfma_from_lane(a, lane & ~(shared * rows) | (u32(field("abid")) & shared) * rows)
  }

  // blgp gives all lanes one half of B, turns it by 16 lanes, or gives them one quarter.
  func mfma_broadcast_b() {
    pattern = u32(field("blgp"))
    if pattern == 0 { return b }
    if pattern == 3 { return mfma_from_lane(b, lane + 16) }
    return mfma_from_lane(b, pattern < 3 ? lane & 31 | (pattern - 1) * 32 : lane & 15 | (pattern - 4) * 16)
  }

  // Zeroes the denormals among the floats that words hold, whose fields the masks give.
  func mfma_flushed(words, flushes: bool, signs: u32, exponents: u32) {
    flushed = words
    if flushes {
      for i in 0..len(words) {
        // Any exponent but zero carries into the place of the sign.
        normal = ((words[i] & exponents) + exponents) & signs
        flushed[i] = words[i] & (signs | (normal - (normal >> trailing_zeros(signs))))
      }
    }
    return flushed
  }
  func mfma_flushes_halves() { return feature("gfx90a-insts") && !feature("gfx940-insts") }
  func mfma_flushed_sum(words) { return mfma_flushed(words, mfma_flushes_halves(), 0x80000000, 0x7f800000) }

  // What the multipliers see of each type.
  func mfma_read_f16(words) { return mfma_flushed(words, mfma_flushes_halves(), 0x80008000, 0x7c007c00) }
  func mfma_read_bf16(words) { return mfma_flushed(words, mfma_flushes_halves(), 0x80008000, 0x7f807f80) }
  func mfma_read_f32(words) { return mfma_flushed(words, !mode[4], 0x80000000, 0x7f800000) }
  func mfma_read_xf32(words) {
    short = words
    for i in 0..len(words) {
      is_number = words[i] & 0x7fffffff <= 0x7f800000
      short[i] = is_number ? words[i] & 0xffffe000 : words[i]
    }
    return short
  }
}]>;

class MFMA<MatrixShape s, MatrixElement a, MatrixElement b = a,
           string sum = !if(!eq(a.Name, "i8"), "i32", "f32"), MFMAParts parts = MFMAParts<s, sum>,
           string read = !if(!eq(a.Bits, 8), "", "mfma_read_" # a.Name),
           string flush = !if(!eq(a.Bits, 16), "mfma_flushed_sum", "")>
    : MatrixProduct<parts.SumOperands # ", a b: " # MatrixRegisters<!mul(s.M, s.K, s.Blocks), a.Bits, 64>.Type, [
        "a_words = " # read # "(mfma_broadcast_a(" # s.M # ", " # s.Blocks # "))",
        "b_words = " # read # "(mfma_broadcast_b())",
        "rows = " # parts.Rows,
        "columns = " # parts.Columns,
        "x = " # MatrixFactor<"a_words", a, "rows">.Text,
        "y = " # MatrixFactor<"b_words", b, "columns">.Text,
        "sum = matrix(" # flush # "(c), " # parts.Sum # ")",
        "d = " # flush # "(mfma_product(x, y, sum))",
      ], !eq(sum, "f32"), !if(!eq(a.Name, "xf32"), ["factors are truncated to 10 bits of fraction, and not rounded"], [])> {
  let Source = MFMASource;
}

class MFMAFamily<MatrixElement element, list<MatrixShape> shapes, string suffix = ""> {
  MatrixElement Element = element;
  list<MatrixShape> Shapes = shapes;
  string Suffix = suffix;
}

// The five shapes in which a lane holds a number of elements of each factor.
class MFMAShapes<int items> {
  list<MatrixShape> OneBlock = [MatrixShape<32, 32, !mul(items, 2)>, MatrixShape<16, 16, !mul(items, 4)>];
  list<MatrixShape> All = OneBlock # [MatrixShape<32, 32, items, 2>, MatrixShape<16, 16, items, 4>, MatrixShape<4, 4, items, 16>];
}

foreach family = [
  MFMAFamily<MatrixElement<"f32", 32>, MFMAShapes<1>.All>,
  MFMAFamily<MatrixElement<"xf32", 32, "f32">, MFMAShapes<2>.OneBlock>,
  MFMAFamily<MatrixElement<"f16", 16>, MFMAShapes<4>.All # MFMAShapes<8>.OneBlock>,
  MFMAFamily<MatrixElement<"bf16", 16>, MFMAShapes<2>.All # MFMAShapes<8>.OneBlock>,
  MFMAFamily<MatrixElement<"bf16", 16>, MFMAShapes<4>.All, "_1k">,
  MFMAFamily<MFMAInt8, MFMAShapes<4>.All # MFMAShapes<8>.OneBlock # MFMAShapes<16>.OneBlock>,
] in
  foreach s = family.Shapes in
    def "v_mfma_" # !if(!eq(family.Element, MFMAInt8), "i32_", "f32_") # s.Text # family.Element.Name # family.Suffix
        : MFMA<s, family.Element>;

foreach s = MFMAShapes<8>.OneBlock in
  foreach a = MFMASmallFloats in
    foreach b = MFMASmallFloats in
      def "v_mfma_f32_" # s.Text # "_" # a.Name # "_" # b.Name : MFMA<s, a, b>;

// Doubles have no broadcasts. From gfx942 on, the bits of blgp are called neg, and negate A, B and C.

def : Functions<[{
  func mfma_negated(doubles, operand: u32) {
    negated = doubles
    for i in 0..len(doubles) { negated[i] ^= u64(field("neg")[operand]) << 63 }
    return negated
  }
}]>;

foreach s = [MatrixShape<16, 16, 4>, MatrixShape<4, 4, 4, 4>] in {
  defvar parts = MFMAParts<s, "f64">;
  let Source = MFMASource in
  def "v_mfma_f64_" # s.Text # "f64" : MatrixProduct<parts.SumOperands # ", a b: [1]u64", [
    "matrix_ignore(field(\"cbsz\") | field(\"abid\") | field(\"blgp\"))",
    "x = matrix(mfma_negated(a, 0), \"f64\", " # parts.Rows # ")",
    "y = matrix(mfma_negated(b, 1), \"f64\", " # parts.Columns # ")",
    "sum = matrix(mfma_negated(c, 2), " # parts.Sum # ")",
    "d = matrix_product(type_of(d), x, y, sum, false)",
  ], true, ["gfx90a ignores blgp"]>;
}

// In f8f6f4, cbsz and blgp are the formats of A and B. Each 32 elements of a row of A, or a column of B, may share a scale.

def : Functions<[{
  // op_sel_hi and op_sel pick a byte. A constant is a float, whose exponent is used.
  func mfma_scales(scale: u32, is_float: bool, operand: u32, layout: u32) {
    byte = 2 * u32(field("op_sel_hi")[operand]) + u32(field("op_sel")[operand])
    return matrix(scale >> (is_float ? 23 : 8 * byte), "e8m0", layout)
  }
}]>;

class MFMAOfFormats<MatrixShape s, bit isScaled, MFMAParts parts = MFMAParts<s, "f32">,
                    string blocks = CoordinateBits<"k", 32, s.K>.Text>
    : MatrixProduct<parts.SumOperands # ", a? b?: [8]u32" # !if(isScaled, ", scale0 scale1: u32", ""), [
        "x = matrix_of_format(a, field(\"cbsz\"), " # DealtLayout<"i", s.M, s.K, parts.Groups, 16>.Text # ", " # parts.Rows # ")",
        "y = matrix_of_format(b, field(\"blgp\"), " # DealtLayout<"j", s.N, s.K, parts.Groups, 16>.Text # ", " # parts.Columns # ")",
        !if(isScaled, "x = scaled_matrix(x, mfma_scales(scale0, is_constant(scale0), 0, " #
                          MatrixLayout<blocks # CoordinateBits<"i", 1, s.M>.Text, "">.Text # "))", ""),
        !if(isScaled, "y = scaled_matrix(y, mfma_scales(scale1, is_constant(scale1), 1, " #
                          MatrixLayout<blocks # CoordinateBits<"j", 1, s.N>.Text, "">.Text # "))", ""),
        "d = mfma_product(x, y, matrix(c, " # parts.Sum # "))",
      ], true> {
  let Source = CDNA4Manual # ", and AMD's rocjitsu";
}

foreach s = MFMAShapes<32>.OneBlock in {
  def "v_mfma_f32_" # s.Text # "f8f6f4" : MFMAOfFormats<s, false>;
  def "v_mfma_scale_f32_" # s.Text # "_f8f6f4" : MFMAOfFormats<s, true>;
}

// A sparse A holds two of every four elements, and c is the destination. A lane
// has no more than 128 consecutive bits of a column of B.

class SMFMAC<MatrixShape s, MatrixElement a, MatrixElement b = a,
             string sum = !if(!eq(a.Name, "i8"), "i32", "f32"), MFMAParts parts = MFMAParts<s, sum>>
    : MatrixProduct<parts.SumOperands # ", a: " # MatrixRegisters<!mul(s.M, s.K), a.Bits, 128>.Type #
                        ", b: " # MatrixRegisters<!mul(s.N, s.K), b.Bits, 64>.Type # ", index: u32", [
        "rows = " # DealtLayout<"i", s.M, !div(s.K, 2), parts.Groups>.Text,
        "columns = " # DealtLayout<"j", s.N, s.K, parts.Groups, !div(128, b.Bits)>.Text,
        "indexes = matrix_index_set(field(\"cbsz\") & 3 == 0 ? field(\"abid\") : 0, " # !div(s.K, parts.Groups) # ")",
        "x = sparse_matrix(" # MatrixFactor<"a", a, "rows">.Text # ", matrix(indexes, \"u2\", rows))",
        "y = " # MatrixFactor<"b", b, "columns">.Text,
        "d = mfma_product(x, y, matrix(c, " # parts.Sum # "))",
      ], !eq(sum, "f32")> {
  let Source = CDNA4Manual # ", and AMD's rocjitsu";
}

foreach s = MFMAShapes<8>.OneBlock # MFMAShapes<16>.OneBlock in
  foreach type = ["f16", "bf16"] in
    def "v_smfmac_f32_" # s.Text # "_" # type : SMFMAC<s, MatrixElement<type, 16>>;

foreach s = MFMAShapes<16>.OneBlock # MFMAShapes<32>.OneBlock in {
  def "v_smfmac_i32_" # s.Text # "_i8" : SMFMAC<s, MFMAInt8>;
  foreach a = MFMASmallFloats in
    foreach b = MFMASmallFloats in
      def "v_smfmac_f32_" # s.Text # "_" # a.Name # "_" # b.Name : SMFMAC<s, a, b>;
}
