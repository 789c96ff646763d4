// AMDGPU's nodes and intrinsics that work within a lane.

defvar NodeComments = "the comments in LLVM's AMDGPUInstrInfo.td";
defvar IntrinsicComments = "the comments in LLVM's IntrinsicsAMDGPU.td";
defvar Folding = "what LLVM folds it to, in ConstantFolding.cpp and AMDGPUInstCombineIntrinsic.cpp";
defvar Combines = "the expressions that SIISelLowering.cpp and AMDGPUISelLowering.cpp make it from";

def : MeaningFunctions<[{
  func product_u24(x, y) { return u64(u24(x)) * u64(u24(y)) }
  func product_i24(x, y) { return extend_from(x, 24) * extend_from(y, 24) }

  // The exact dot product of the fields of two words.
  func dot(x: u32, x_signed: bool, y: u32, y_signed: bool, count: u32) {
    size = 32 / count
    var sum: i64
    for i in 0..8 {
      if i < count { sum += dot_field(x >> (size * i), size, x_signed) * dot_field(y >> (size * i), size, y_signed) }
    }
    return sum
  }
  func dot_field(x: u32, size: u32, is_signed: bool) { return is_signed ? extend_from(x, size) : i64(u64(x) & ones(size)) }

  // LLVM does not say how these round, so only sums that need no rounding have a stated result.
  func is_small_integer(x) { return trunc(x) == x && abs(x) <= 8.0 && !is_subnormal(x) }
}]>;

let Source = NodeComments in {
  def : NodeMeaning<["AMDGPUISD::BFI"], [{ d = a & b | ~a & c }]>;
  def : NodeMeaning<["AMDGPUISD::CARRY"], [{ d = T(a + b < a) }]>;
  def : NodeMeaning<["AMDGPUISD::BORROW"], [{ d = T(b > a) }]>;
  def : NodeMeaning<["AMDGPUISD::FFBH_U32"], [{ d = a == 0 ? -1 : leading_zeros(a) }]>;
  def : NodeMeaning<["AMDGPUISD::FFBL_B32"], [{ d = a == 0 ? -1 : trailing_zeros(a) }]>;

  def : NodeMeaning<["AMDGPUISD::MUL_U24", "int_amdgcn_mul_u24"], [{ d = T(product_u24(a, b)) }]>;
  def : NodeMeaning<["AMDGPUISD::MUL_I24", "int_amdgcn_mul_i24"], [{ d = T(product_i24(a, b)) }]>;
  def : NodeMeaning<["AMDGPUISD::MULHI_U24", "int_amdgcn_mulhi_u24"], [{ d = T(product_u24(a, b) >> 32) }]>;
  def : NodeMeaning<["AMDGPUISD::MULHI_I24", "int_amdgcn_mulhi_i24"], [{ d = T(product_i24(a, b) >> 32) }]>;
  def : NodeMeaning<["AMDGPUISD::MAD_U24"], [{ d = T(product_u24(a, b)) + c }]>;
  def : NodeMeaning<["AMDGPUISD::MAD_I24"], [{ d = T(product_i24(a, b)) + c }]>;

  def : NodeMeaning<["AMDGPUISD::UMIN3"], [{ d = min(a, min(b, c)) }]>;
  def : NodeMeaning<["AMDGPUISD::UMAX3"], [{ d = max(a, max(b, c)) }]>;
  def : NodeMeaning<["AMDGPUISD::UMED3"], [{ d = middle(a, b, c) }]>;
  def : NodeMeaning<["AMDGPUISD::SMIN3"], [{ d = T(min(signed(a), min(signed(b), signed(c)))) }]>;
  def : NodeMeaning<["AMDGPUISD::SMAX3"], [{ d = T(max(signed(a), max(signed(b), signed(c)))) }]>;
  def : NodeMeaning<["AMDGPUISD::SMED3"], [{ d = T(middle(signed(a), signed(b), signed(c))) }]>;

  // A comparison and a selection. LLVM makes them from both strict and weak comparisons, so a tie gives either.
  def : FloatMeaning<["AMDGPUISD::FMIN_LEGACY"], [{ d = a < b || either && a == b ? a : b }]>;
  def : FloatMeaning<["AMDGPUISD::FMAX_LEGACY"], [{ d = a > b || either && a == b ? a : b }]>;

  // In f32 these take and give no denormals. The last bits are the primitives', which the hardware only approximates.
  def : FloatMeaning<["AMDGPUISD::RCP", "AMDGPUISD::RCP_IFLAG", "int_amdgcn_rcp"], [{ d = width(T) == 32 ? flush(rcp(flush(a))) : rcp(a) }]>;
  def : FloatMeaning<["AMDGPUISD::RSQ", "int_amdgcn_rsq"], [{ d = rsq(width(T) == 32 ? flush(a) : a) }]>;
  def : FloatMeaning<["int_amdgcn_sqrt"], [{ d = sqrt(width(T) == 32 ? flush(a) : a) }]>;
  def : FloatMeaning<["AMDGPUISD::LOG", "int_amdgcn_log"], [{ d = log2(width(T) == 32 ? flush(a) : a) }]>;
  def : FloatMeaning<["AMDGPUISD::EXP", "int_amdgcn_exp2"], [{ d = width(T) == 32 ? flush(exp2(flush(a))) : exp2(a) }]>;
  def : FloatMeaning<["AMDGPUISD::RSQ_CLAMP", "int_amdgcn_rsq_clamp"], [{
    d = rsq(width(T) == 32 ? flush(a) : a)
    if is_infinite(d) { d = reinterpret(T, bits(d) - 1) }
  }]>;

  def : FloatMeaning<["AMDGPUISD::FMAD_FTZ", "int_amdgcn_fmad_ftz"], [{
    d = flush(flush(flush(a) * flush(b)) + flush(c))
  }]>;

  let Format = "f16" in
  def : FloatMeaning<["AMDGPUISD::FP_TO_FP16"], [{ d = f16(a) }]>;

  let Whole = true in
  def : FloatMeaning<["AMDGPUISD::CVT_PKRTZ_F16_F32", "int_amdgcn_cvt_pkrtz"], [{
    d[0] = convert_toward_zero(f16, a)
    d[1] = convert_toward_zero(f16, b)
  }]>;
}

let Source = Combines in {
  def : NodeMeaning<["AMDGPUISD::BFM"], [{ d = T(ones(a)) << b; poison = a >= 32 || b >= 32 }]>;
  // The number of leading bits that equal the sign bit, which is one of them.
  def : NodeMeaning<["AMDGPUISD::FFBH_I32", "int_amdgcn_sffbh"], [{
    d = a == 0 || a == -1 ? -1 : leading_zeros(is_negative(a) ? ~a : a)
  }]>;

  foreach byte = 0...3 in
    def : FloatMeaning<["AMDGPUISD::CVT_F32_UBYTE" # byte], "d = f32(u8(a >> " # !mul(byte, 8) # "))">;

  let Whole = true in {
    def : NodeMeaning<["AMDGPUISD::CVT_PK_U16_U32", "int_amdgcn_cvt_pk_u16"], [{
      d = reinterpret(type_of(d), concat(u16(min(b, 0xffff)), u16(min(a, 0xffff))))
    }]>;
    def : NodeMeaning<["AMDGPUISD::CVT_PK_I16_I32", "int_amdgcn_cvt_pk_i16"], [{
      d = reinterpret(type_of(d), concat(u16(saturate(i16, i32(b))), u16(saturate(i16, i32(a)))))
    }]>;
  }

  let MayKeepDenormals = true in {
    def : FloatMeaning<["AMDGPUISD::FMIN3"], [{ d = min_num(min_num(a, b), c) }]>;
    def : FloatMeaning<["AMDGPUISD::FMAX3"], [{ d = max_num(max_num(a, b), c) }]>;
    def : FloatMeaning<["AMDGPUISD::FMINIMUM3"], [{ d = minimum(minimum(a, b), c) }]>;
    def : FloatMeaning<["AMDGPUISD::FMAXIMUM3"], [{ d = maximum(maximum(a, b), c) }]>;

    // LLVM folds a clamp of -0 to -0, and also makes the node from a maximum with +0.
    def : FloatMeaning<["AMDGPUISD::CLAMP"], [{
      d = is_nan(a) || a < 0.0 || a == 0.0 && !either ? 0.0 : a > 1.0 ? 1.0 : as_read(a)
    }]>;
  }
}

let Source = Folding in {
  def : NodeMeaning<["AMDGPUISD::BFE_U32", "int_amdgcn_ubfe"], [{ d = a >> (b % width(T)) & T(ones(c % width(T))) }]>;
  def : NodeMeaning<["AMDGPUISD::BFE_I32", "int_amdgcn_sbfe"], [{
    size = c % width(T)
    d = size == 0 ? 0 : T(extend_from(signed(a) >> (b % width(T)), size))
  }]>;
  def : NodeMeaning<["AMDGPUISD::PERM", "int_amdgcn_perm"], [{
    both = concat(a, b)
    for i in 0..4 {
      selector = c >> (8 * i) & 0xff
      filled = selector > 12 || selector < 12 && both[16 * (selector & 3) + 15]
      d |= (selector < 8 ? u32(u8(both >> (8 * selector))) : filled ? 0xff : 0) << (8 * i)
    }
  }]>;

  def : NodeMeaning<["AMDGPUISD::FP_CLASS", "int_amdgcn_class"], [{ d = T(in_classes(a, b)) }]>;

  let MayKeepDenormals = true in
  def : FloatMeaning<["AMDGPUISD::FMED3", "int_amdgcn_fmed3"], [{
    d = is_nan(a) || is_nan(b) || is_nan(c) ? min_num(min_num(a, b), c) : lesser(greater(a, b), greater(lesser(a, b), c))
  }]>;

  def : FloatMeaning<["AMDGPUISD::FMUL_LEGACY", "int_amdgcn_fmul_legacy"], [{ d = a == 0.0 || b == 0.0 ? 0.0 : a * b }]>;
  def : FloatMeaning<["int_amdgcn_fma_legacy"], [{ d = a == 0.0 || b == 0.0 ? 0.0 + c : fma(a, b, c) }]>;

  // The largest number below 1 stands in for a difference that rounds to 1.
  def : FloatMeaning<["AMDGPUISD::FRACT", "int_amdgcn_fract"], [{
    d = a - floor(a)
    if d >= 1.0 { d = reinterpret(T, bits(T(1.0)) - 1) }
  }]>;
  def : FloatMeaning<["int_amdgcn_frexp_mant"], [{
    d = a == 0.0 || is_infinite(a) || is_nan(a) ? as_read(a) : ldexp(a, -1 - binary_exponent(a))
  }]>;
  def : FloatMeaning<["int_amdgcn_frexp_exp"], [{
    d = a == 0.0 || is_infinite(a) || is_nan(a) ? 0 : T(binary_exponent(a) + 1)
  }]>;

  // The angle is in turns. LLVM folds it only within 256 of them.
  def : FloatMeaning<["AMDGPUISD::SIN_HW", "int_amdgcn_sin"], [{ d = sin(a); poison = abs(a) > 256.0 }]>;
  def : FloatMeaning<["AMDGPUISD::COS_HW", "int_amdgcn_cos"], [{ d = cos(a); poison = abs(a) > 256.0 }]>;

  def : FloatMeaning<["int_amdgcn_cvt_off_f32_i4"], [{ d = f32(extend_from(a, 4)) * 0.0625 }]>;

  // A cube map's face is the axis along which a vector is longest, and its direction.
  def : MeaningFunctions<[{
    func by_axis(on_x, on_y, on_z) { return abs(c) >= abs(a) && abs(c) >= abs(b) ? on_z : abs(b) >= abs(a) ? on_y : on_x }
  }]>;
  let MayKeepDenormals = true in {
    def : FloatMeaning<["int_amdgcn_cubeid"], [{ d = by_axis(f32(0.0), 2.0, 4.0) + (by_axis(a, b, c) < 0.0 ? 1.0 : 0.0) }]>;
    def : FloatMeaning<["int_amdgcn_cubema"], [{ d = by_axis(a, b, c) * 2.0 }]>;
    def : FloatMeaning<["int_amdgcn_cubesc"], [{ d = as_read(by_axis(a < 0.0 ? c : -c, a, c < 0.0 ? -a : a)) }]>;
    def : FloatMeaning<["int_amdgcn_cubetc"], [{ d = as_read(by_axis(-b, b < 0.0 ? -c : c, -b)) }]>;
  }
}

// A dot product of integers, whose result is signed or not.
class DotMeaning<string name, int count, string a_signed, string b_signed, string sum>
    : NodeMeaning<["int_amdgcn_" # name # count],
                  "exact = dot(reinterpret(u32, a), " # a_signed # ", reinterpret(u32, b), " # b_signed # ", " # count # ") + " #
                  "i64(" # sum # "(c))\n" #
                  "d = saturates != 0 ? T(saturate(" # sum # ", exact)) : T(exact)"> {
  let Operands = ["a", "b", "c", "saturates"];
  let Whole = true;
}

let Source = IntrinsicComments in {
  foreach count = [2, 4, 8] in {
    def : DotMeaning<"udot", count, "false", "false", "u32">;
    def : DotMeaning<"sdot", count, "true", "true", "i32">;
    if !ne(count, 2) then
      let Operands = ["a_signed", "a", "b_signed", "b", "c", "saturates"] in
      def : DotMeaning<"sudot", count, "a_signed != 0", "b_signed != 0", "i32">;
  }

  let Whole = true, Operands = ["a", "b", "c", "clamps"] in {
    defvar floatDot = [{
      exact = f32(a[0]) * f32(b[0]) + f32(a[1]) * f32(b[1]) + convert_ieee(f32, c)
      d = convert_ieee(T, exact)
      poison = exact == 0.0 || !is_small_integer(c)
      for i in 0..2 { poison = poison || !is_small_integer(a[i]) || !is_small_integer(b[i]) }
    }];
    def : FloatMeaning<["int_amdgcn_fdot2_f16_f16", "int_amdgcn_fdot2_bf16_bf16"], floatDot>;
    def : FloatMeaning<["AMDGPUISD::FDOT2", "int_amdgcn_fdot2", "int_amdgcn_fdot2_f32_bf16"],
                       !strconcat(floatDot, "poison = poison || clamps != 0")>;
  }

  // LLVM says which bytes these read and write. It leaves open what they do with NaNs and with overflow.
  foreach format = ["fp8", "bf8"] in {
    def : MeaningFunctions<!subst("FORMAT", format, [{
      func from_FORMAT(byte: u8) {
        return feature("gfx940-insts") && !feature("gfx950-insts") ?
            convert_ieee(f32, reinterpret(FORMAT_fnuz, byte)) : convert_ieee(f32, reinterpret(FORMAT, byte))
      }
      func to_FORMAT(x: f32) {
        return feature("gfx940-insts") && !feature("gfx950-insts") ?
            bits(convert_ieee(FORMAT_fnuz, x)) : bits(convert_ieee(FORMAT, x))
      }
    }])>;
    def : FloatMeaning<["int_amdgcn_cvt_f32_" # format, "int_amdgcn_cvt_f16_" # format], !subst("FORMAT", format, [{
      d = T(from_FORMAT(u8(a >> (8 * b))))
      poison = is_nan(d) || b > 3
    }])>;
    let Whole = true in
    def : NodeMeaning<["int_amdgcn_cvt_pk_f32_" # format], !subst("FORMAT", format, [{
      for i in 0..2 {
        d[i] = from_FORMAT(u8(a >> (16 * u32(b) + 8 * i)))
        undefined[i] = is_nan(d[i]) ? -1 : 0
      }
    }])>;
    let Operands = ["a", "b", "before", "high"] in
    def : NodeMeaning<["int_amdgcn_cvt_pk_" # format # "_f32"], !subst("FORMAT", format, [{
      pair = concat(to_FORMAT(b), to_FORMAT(a))
      d = high != 0 ? concat(pair, u16(before)) : concat(u16(before >> 16), pair)
      if !(abs(a) <= 240.0 && abs(b) <= 240.0) { undefined = 0xffff << (16 * u32(high)) }
    }])>;
  }
}

let Source = "BitOp3_Op in LLVM's AMDGPUISelDAGToDAG.cpp, which makes such tables", Operands = ["a", "b", "c", "table"] in
def : NodeMeaning<["int_amdgcn_bitop3"], [{
  for row in 0..8 {
    if table[row] { d |= (row[2] ? a : ~a) & (row[1] ? b : ~b) & (row[0] ? c : ~c) }
  }
}]>;

def : NoMeaning<["AMDGPUISD::DIV_*", "AMDGPUISD::RCP_LEGACY", "AMDGPUISD::CVT_PKNORM_*", "int_amdgcn_div_*", "int_amdgcn_trig_preop",
                 "int_amdgcn_rcp_legacy", "int_amdgcn_rsq_legacy", "int_amdgcn_log_clamp", "int_amdgcn_tanh", "int_amdgcn_cvt_*",
                 "int_amdgcn_sad_*", "int_amdgcn_msad_*", "int_amdgcn_qsad_*", "int_amdgcn_mqsad_*", "int_amdgcn_lerp",
                 "int_amdgcn_alignbyte", "int_amdgcn_ashr_pk_*", "int_amdgcn_sat_pk*", "int_amdgcn_add_m*", "int_amdgcn_pk_add_m*",
                 "int_amdgcn_perm_pk*", "int_amdgcn_prng_b32", "int_amdgcn_dot4_f32_*", "int_amdgcn_interp_*",
                 "int_amdgcn_mfma_*", "int_amdgcn_smfmac_*", "int_amdgcn_wmma_*", "int_amdgcn_swmmac_*",
                 "int_amdgcn_mov_dpp*", "int_amdgcn_update_dpp", "int_amdgcn_permlane*", "int_amdgcn_ds_*",
                 "int_amdgcn_s_bitreplicate", "int_amdgcn_s_quadmask", "int_amdgcn_s_wqm"],
                "LLVM defines it only by its instruction">;
