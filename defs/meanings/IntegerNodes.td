// LLVM's generic nodes and intrinsics on integers, bits and vectors.

let Source = LangRef in {
  def : NodeMeaning<["ISD::ADD", "ISD::ADDC", "ISD::PTRADD"], [{ d = a + b }]>;
  def : NodeMeaning<["ISD::SUB", "ISD::SUBC"], [{ d = a - b }]>;
  def : NodeMeaning<["ISD::MUL"], [{ d = a * b }]>;
  def : NodeMeaning<["ISD::AND"], [{ d = a & b }]>;
  def : NodeMeaning<["ISD::OR"], [{ d = a | b }]>;
  def : NodeMeaning<["ISD::XOR"], [{ d = a ^ b }]>;

  def : NodeMeaning<["ISD::UDIV"], [{ d = a / b; poison = b == 0 }]>;
  def : NodeMeaning<["ISD::UREM"], [{ d = a % b; poison = b == 0 }]>;
  def : NodeMeaning<["ISD::SDIV"], [{ d = T(signed(a) / signed(b)); poison = b == 0 || a == sign_mask(a) && b == -1 }]>;
  def : NodeMeaning<["ISD::SREM"], [{ d = T(signed(a) % signed(b)); poison = b == 0 || a == sign_mask(a) && b == -1 }]>;

  def : NodeMeaning<["ISD::SHL"], [{ d = a << b; poison = u64(b) >= width(a) }]>;
  def : NodeMeaning<["ISD::SRL"], [{ d = a >> b; poison = u64(b) >= width(a) }]>;
  def : NodeMeaning<["ISD::SRA"], [{ d = T(signed(a) >> b); poison = u64(b) >= width(a) }]>;
  def : NodeMeaning<["ISD::FSHL", "int_fshl"], [{ n = u32(c) % width(a); d = a << n | b >> (width(a) - n) }]>;
  def : NodeMeaning<["ISD::FSHR", "int_fshr"], [{ n = u32(c) % width(a); d = b >> n | a << (width(a) - n) }]>;
  def : NodeMeaning<["ISD::ROTL"], [{ n = u32(b) % width(a); d = a << n | a >> (width(a) - n) }]>;
  def : NodeMeaning<["ISD::ROTR"], [{ n = u32(b) % width(a); d = a >> n | a << (width(a) - n) }]>;

  def : NodeMeaning<["ISD::UMIN", "int_umin"], [{ d = a < b ? a : b }]>;
  def : NodeMeaning<["ISD::UMAX", "int_umax"], [{ d = a > b ? a : b }]>;
  def : NodeMeaning<["ISD::SMIN", "int_smin"], [{ d = signed(a) < signed(b) ? a : b }]>;
  def : NodeMeaning<["ISD::SMAX", "int_smax"], [{ d = signed(a) > signed(b) ? a : b }]>;
  def : NodeMeaning<["ISD::ABS"], [{ d = is_negative(a) ? -a : a }]>;

  def : NodeMeaning<["ISD::UADDSAT", "int_uadd_sat"], [{ d = a + b < a ? -1 : a + b }]>;
  def : NodeMeaning<["ISD::USUBSAT", "int_usub_sat"], [{ d = a < b ? 0 : a - b }]>;
  def : NodeMeaning<["ISD::SADDSAT", "int_sadd_sat"], [{ d = T(saturating_add(signed(a), signed(b))) }]>;
  def : NodeMeaning<["ISD::SSUBSAT", "int_ssub_sat"], [{ d = T(saturating_sub(signed(a), signed(b))) }]>;

  def : NodeMeaning<["ISD::BITREVERSE", "int_bitreverse"], [{ for i in 0..width(a) { d |= T(a[i]) << (width(a) - 1 - i) } }]>;
  def : NodeMeaning<["ISD::BSWAP", "int_bswap"], [{ for i in 0..width(a) / 8 { d = d << 8 | T(u8(a >> (8 * i))) } }]>;
  def : NodeMeaning<["ISD::CTPOP", "int_ctpop"], [{ d = T(count_ones(a)) }]>;
  def : NodeMeaning<["ISD::CTLZ"], [{ d = T(leading_zeros(a)) }]>;
  def : NodeMeaning<["ISD::CTTZ"], [{ d = T(trailing_zeros(a)) }]>;
  def : NodeMeaning<["ISD::CTLZ_ZERO_UNDEF", "ISD::CTLZ_ZERO_POISON"], [{ d = T(leading_zeros(a)); poison = a == 0 }]>;
  def : NodeMeaning<["ISD::CTTZ_ZERO_UNDEF", "ISD::CTTZ_ZERO_POISON"], [{ d = T(trailing_zeros(a)); poison = a == 0 }]>;

  // The last argument of these makes one case poison.
  def : NodeMeaning<["int_ctlz"], [{ d = T(leading_zeros(a)); poison = b != 0 && a == 0 }]>;
  def : NodeMeaning<["int_cttz"], [{ d = T(trailing_zeros(a)); poison = b != 0 && a == 0 }]>;
  def : NodeMeaning<["int_abs"], [{ d = is_negative(a) ? -a : a; poison = b != 0 && a == sign_mask(a) }]>;

  def : NodeMeaning<["ISD::TRUNCATE", "ISD::ZERO_EXTEND"], [{ d = T(a) }]>;
  def : NodeMeaning<["ISD::SIGN_EXTEND"], [{ d = T(signed(a)) }]>;
}

let Source = ISDOpcodes in {
  def : NodeMeaning<["ISD::MULHU"], [{ d = mul_high(a, b) }]>;
  def : NodeMeaning<["ISD::MULHS"], [{ d = T(mul_high(signed(a), signed(b))) }]>;
  def : NodeMeaning<["ISD::ABDU"], [{ d = a > b ? a - b : b - a }]>;
  def : NodeMeaning<["ISD::ABDS"], [{ d = signed(a) > signed(b) ? a - b : b - a }]>;
  def : NodeMeaning<["ISD::AVGFLOORU"], [{ d = (a & b) + (a ^ b) >> 1 }]>;
  def : NodeMeaning<["ISD::AVGCEILU"], [{ d = (a | b) - (a ^ b) >> 1 }]>;
  def : NodeMeaning<["ISD::AVGFLOORS"], [{ d = (a & b) + T(signed(a ^ b) >> 1) }]>;
  def : NodeMeaning<["ISD::AVGCEILS"], [{ d = (a | b) - T(signed(a ^ b) >> 1) }]>;

  def : NodeMeaning<["ISD::ANY_EXTEND"], [{ d = T(a); undefined = -1 << width(a) }]>;
  // A type, as an argument, is the bits of its elements.
  def : NodeMeaning<["ISD::SIGN_EXTEND_INREG"], [{ d = T(extend_from(a, b)) }]>;

  def : NodeMeaning<["ISD::UNDEF"], [{ undefined = -1 }]>;
  def : NodeMeaning<["ISD::POISON"], [{ poison = true }]>;
  def : NodeMeaning<["immAllZerosV"], [{ }]>;
  def : NodeMeaning<["immAllOnesV"], [{ d = reinterpret(T, ~bits(d)) }]>;

  def : FloatMeaning<["ISD::SETCC"], [{ d = T(satisfies(a, b, c)) }]>;

  let OnlyMoves = true in {
    def : NodeMeaning<["ISD::SELECT", "ISD::VSELECT"], [{ d = a != 0 ? b : c }]>;

    let Whole = true in {
      def : NodeMeaning<["ISD::BITCAST"], [{ d = reinterpret(type_of(d), a) }]>;
      let Variadic = true in
      def : NodeMeaning<["ISD::BUILD_VECTOR"], [{ d = a }]>;
      def : NodeMeaning<["ISD::SCALAR_TO_VECTOR"], [{
        d[0] = a
        for i in 1..Count { undefined[i] = -1 }
      }]>;
      def : NodeMeaning<["ISD::EXTRACT_VECTOR_ELT"], [{
        for i in 0..len(a) { d = u32(b) == i ? a[i] : d }
        poison = u64(b) >= len(a)
      }]>;
      def : NodeMeaning<["ISD::INSERT_VECTOR_ELT"], [{
        for i in 0..Count { d[i] = u32(c) == i ? b : a[i] }
        poison = u64(c) >= Count
      }]>;
    }
  }
}

def : NoMeaning<["ISD::ADDE", "ISD::SUBE"], "its carry comes from outside the pattern">;
def : NoMeaning<["ISD::FrameIndex", "ISD::TargetGlobalAddress", "ISD::BlockAddress", "ISD::BasicBlock", "ISD::SPONENTRY",
                 "AMDGPUISD::LDS", "AMDGPUISD::PC_ADD_REL_OFFSET*"],
                "it is about an address that is not known yet">;
