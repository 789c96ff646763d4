// What the C++ in fragments and transforms means. Each is named by the digest of
// its C++, so that an edit to the C++ leaves it without a meaning.

def : PredicateMeaning<["27b938ace781"], [{ }]> { let Uniform = true; } // the Uniform…Frag classes

let Divergent = true in
def : PredicateMeaning<[
  "639b125385ae", // the Divergent…Frag classes
  "a99569772071", // ThreeOpFrag
], [{ }]>;

// These ask how values are used or made, and say nothing about the values.
def : PredicateMeaning<[
  "bc1f66687057", // bf16_fpround
  "927ca8b0e43d", // VGPRImm
  "a51379c49678", // AMDGPUmul_u24_no_sdwa
], [{ }]>;

def : PredicateMeaning<["7561c883d671"], [{ applies = false }]>; // COND_NULL

// Conditions on integers.

def : PredicateMeaning<["08e495a76134"], [{ applies = d == 0 }]>; // immzero
def : PredicateMeaning<["732cf0cbdf65"], [{ applies = signed64(d) < 32 }]>; // ShiftAmt32Imm
def : PredicateMeaning<[
  "a276188e2f32", // ShiftAmt32Imm, from LLVM 23
  "251e4c4be9b4", // uint5Bits
], [{ applies = d < 32 }]>;
def : PredicateMeaning<["6d8aa10a5c3d"], [{ applies = signed(d) < -16 && signed(d) >= -64 }]>; // NegSubInlineConst32
def : PredicateMeaning<["0a08d4118b52"], [{ applies = signed64(d) >> 32 == 0 }]>; // i64imm_32bit
def : PredicateMeaning<["7cc21b936ad1"], [{ applies = count_ones(u32(d) - 1) == 1 }]>; // IsPow2Plus1
def : PredicateMeaning<["97bfef135599"], [{ applies = d != 0 && d & (d + 1) == 0 }]>; // IMMZeroBasedBitfieldMask
// IMMZeroBasedBitfieldMask16
def : PredicateMeaning<["f73cbecbcda6"], [{ applies = signed64(d) >> 16 == 0 && d != 0 && d & (d + 1) == 0 }]>;
// shl_0_to_4
def : PredicateMeaning<["fcfca0de1259", "6850e5bd65b6"], [{ applies = b <= 4 }]>;
def : PredicateMeaning<["49d601cdbdcd"], [{ applies = (a | b) >> 24 == 0 }]>; // AMDGPUmul_u24_24bit_ops

let Paths = [[0, 1], [1, 1]] in
def : PredicateMeaning<["8330af7c3e7f"], [{ applies = a == ~b }]>; // BFIImm32

// csh_mask_16, csh_mask_32 and csh_mask_64: the mask changes none of the bits that a shift reads.
let StandsFor = ["isUnneededShiftMask"] in {
  def : PredicateMeaning<["4351d3e4dbf2"], [{ applies = d[3:0] == a[3:0] }]>;
  def : PredicateMeaning<["12fd8bc61a87"], [{ applies = d[4:0] == a[4:0] }]>;
  def : PredicateMeaning<["70d5808322a2"], [{ applies = d[5:0] == a[5:0] }]>;
}

// InlineImm64 and InlineImmFP64
def : PredicateMeaning<["6be9650e7ccb"], [{
  applies = signed64(bits(d)) >= -16 && signed64(bits(d)) <= 64
  if width(d) == 64 {
    size = abs(reinterpret(f64, d))
    applies = applies || size == 0.5 || size == 1.0 || size == 2.0 || size == 4.0 ||
              feature("inv-2pi-inline-imm") && bits(d) == 0x3fc45f306dc9c882
  }
}]>;

// SupportedRoundMode and RtzRoundMode
def : PredicateMeaning<["50e6c12f85dc"], [{ applies = d <= 3 }]>;
def : PredicateMeaning<["cf4eab37ede8"], [{ applies = d >= 1 && d <= 3 }]>;
def : PredicateMeaning<["9ac6660683be"], [{ applies = d == 0 }]>;

// Conditions on floats.

def : PredicateMeaning<["96bd75d88405"], [{ applies = magnitude(d) == 0 }]>; // FP_ZERO
def : PredicateMeaning<["864c9cb1b0ee"], [{ applies = bits(d) == 0 }]>; // fpimm_pos_zero
// FP_HALF and fpimm_half
def : PredicateMeaning<["06b066812e37", "619f0cad8f88"], [{ applies = d == 0.5 }]>;

def : MeaningFunctions<[{
  func is_far_power_of_two(x) {
    exact = is_subnormal(x) ? count_ones(magnitude(x)) == 1 : magnitude(x) != 0 && magnitude(x) & (least_normal(x) - 1) == 0
    return exact && !is_infinite(x) && (binary_exponent(x) < -1 || binary_exponent(x) > 2)
  }
  func is_canonical(x) { return !is_signalling(x) && !(flushes(x) && is_subnormal(x)) }
}]>;

// fpimm_pos_pow2_prefer_ldexp_f64 and fpimm_neg_pow2_prefer_ldexp_f64
def : PredicateMeaning<["3daba5b6ed30"], [{ applies = !is_negative(d) && is_far_power_of_two(d) }]>;
def : PredicateMeaning<["f2c54a4f198b"], [{ applies = is_negative(d) && is_far_power_of_two(d) }]>;

// Fast math. Under the function's attribute or the node's flag, a NaN argument gives poison.
def : PredicateMeaning<[
  "831a62fb9078", // cvt_rpi_i32_f32 and cvt_flr_i32_f32
  "55c3006a8a96", // ffloor_nnan
], [{ applies = !is_nan(a) }]>;
def : PredicateMeaning<["64d05bd30219"], [{ applies = !is_nan(d) }]>; // fmaxnum_like_nnan

let StandsFor = ["isCanonicalized"] in {
  def : PredicateMeaning<["25c608ce643a"], [{ applies = is_canonical(d) }]>; // is_canonicalized
  def : PredicateMeaning<[
    "a885649a9605", // is_canonicalized_1
    "2a195fdec1ea", // fcanonicalize_canonicalized
  ], [{ applies = is_canonical(a) }]>;
  // is_canonicalized_2
  def : PredicateMeaning<["1c89a6b653fa"], [{ applies = is_canonical(a) && is_canonical(b) }]>;
}

let StandsFor = ["fp16SrcZerosHighBits"], ZeroExtended = true in
def : PredicateMeaning<["37f396e6b392"], [{ applies = generation <= 9 }]>; // fp16_zeros_high_16bits

// Transforms.

def : TransformMeaning<[
  "915079ca2b7a", // as_i32timm
  "ce67e9ff2795", // as_i64imm
], [{ d = u64(signed(a)) }]>;
def : TransformMeaning<["7bd31397291c"], [{ d = u64(i16(signed(a))) }]>; // as_i16timm
def : TransformMeaning<[
  "323971b4c08d", // as_i1timm
  "1484a9264aee", // bitcast_fpimm_to_i16
  "7fc9e7660af7", // bitcast_fpimm_to_i32
  "eaf7ab0bcd75", // bitcast_fpimm_to_i64
], [{ d = u64(bits(a)) }]>;
def : TransformMeaning<["1c6d4e6391c9"], [{ d = u64(-signed64(a)) }]>; // NegateImm
def : TransformMeaning<["a2871ddfc54e"], [{ d = 1 << a }]>; // IMMBitSelConst
def : TransformMeaning<["f6853d96be7a"], [{ d = u64(count_ones(a)) }]>; // IMMPopCount
def : TransformMeaning<["91284a9a3b13"], [{ d = u64(trailing_zeros(~u64(a))) }]>; // IMMCountTrailingOnes
def : TransformMeaning<["124d37efac26"], [{ d = u64(31 - leading_zeros(u32(a) - 1)) }]>; // getLog2_minus1
def : TransformMeaning<["5ba79312e06b"], [{ d = u64(binary_exponent(a)) }]>; // FPPow2ToExponentXForm
def : TransformMeaning<["f6f5735fad35"], [{ d = u64((a + 3) % 4) }]>; // as_hw_round_mode
def : TransformMeaning<["179296654bf9"], [{ d = a != 0 ? 9 : 8 }]>; // VOP3PModsNeg


// These turn a choice of a byte or a half into a source's modifiers: 4 is its op_sel, and 8 the result's.
def : TransformMeaning<["49d9a58c57e6"], [{ d = a != 0 ? 4 : 0 }]>; // SrcSelToOpSelXForm and opsel_i1timm
def : TransformMeaning<["d5a37a6ed693"], [{ d = a != 0 ? 8 : 0 }]>; // DstSelToOpSelXForm
def : TransformMeaning<["a133ecea61c8"], [{ d = u64(a) & 2 != 0 ? 8 : 0 }]>; // DstSelToOpSel3XForm
// SrcAndDstSelToOpSelXForm
def : TransformMeaning<["db6d0e20c8ea", "31944418b2c5"], [{ d = u64(a) & 1 != 0 ? 4 : 0 }]>;
def : TransformMeaning<["2d73f781834e"], [{ d = u64(a) & 1 != 0 ? 12 : 8 }]>;
def : TransformMeaning<["eebeae554193", "f55689e61fa4"], [{ d = u64(a) & 2 != 0 ? 4 : 0 }]>;
