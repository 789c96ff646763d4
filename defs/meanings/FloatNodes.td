// LLVM's generic nodes and intrinsics on floats.

// A node, its constrained twin, and perhaps its intrinsic.
class Constrainable<string opcode, code statements, list<string> intrinsics = []>
    : FloatMeaning<["ISD::" # opcode] # intrinsics, statements> {
  let QuietNames = ["ISD::STRICT_" # opcode];
}

let Source = LangRef in {
  // These three change only the sign bit, even of a NaN or a denormal.
  def : NodeMeaning<["ISD::FNEG", "fneg"], [{ d = negated_if(a, true) }]>;
  def : NodeMeaning<["ISD::FABS", "int_fabs"], [{ d = with_sign(a, false) }]>;
  def : NodeMeaning<["ISD::FCOPYSIGN", "int_copysign"], [{ d = with_sign(a, is_negative(b)) }]>;

  def : Constrainable<"FADD", [{ d = a + b }]>;
  def : Constrainable<"FSUB", [{ d = a - b }]>;
  def : Constrainable<"FMUL", [{ d = a * b }]>;
  def : Constrainable<"FMA", [{ d = fma(a, b, c) }], ["int_fma"]>;
  def : FloatMeaning<["int_fmuladd"], [{ d = either ? a * b + c : fma(a, b, c) }]>;
  def : Constrainable<"FLDEXP", [{ d = ldexp(a, saturate(i32, signed(b))) }], ["int_ldexp"]>;
  def : Constrainable<"FSQRT", [{ d = sqrt(a) }], ["int_sqrt"]>;
  def : Constrainable<"FEXP2", [{ d = exp2(a) }], ["int_exp2"]>;
  def : Constrainable<"FLOG2", [{ d = log2(a) }], ["int_log2"]>;

  def : Constrainable<"FFLOOR", [{ d = floor(a) }], ["int_floor"]>;
  def : Constrainable<"FCEIL", [{ d = ceil(a) }], ["int_ceil"]>;
  def : Constrainable<"FTRUNC", [{ d = trunc(a) }], ["int_trunc"]>;
  def : Constrainable<"FROUNDEVEN", [{ d = round_even(a) }], ["int_roundeven"]>;
  def : Constrainable<"FRINT", [{ d = round_even(a) }], ["int_rint"]>;
  def : Constrainable<"FNEARBYINT", [{ d = round_even(a) }], ["int_nearbyint"]>;

  let QuietNames = ["ISD::FCANONICALIZE", "int_canonicalize"] in
  def : FloatMeaning<[], [{ d = quieted(as_read(a)) }]>;

  def : Constrainable<"FP_ROUND", [{ d = T(a) }]>;
  def : Constrainable<"FP_EXTEND", [{ d = T(a) }]>;
  def : Constrainable<"UINT_TO_FP", [{ d = T(a) }]>;
  def : Constrainable<"SINT_TO_FP", [{ d = T(signed64(a)) }]>;
  def : Constrainable<"FP_TO_UINT", [{
    whole = trunc(convert_ieee(f64, a))
    d = T(u64(a))
    poison = !(whole >= 0.0 && whole < ldexp(f64(1.0), width(T)))
  }]>;
  def : Constrainable<"FP_TO_SINT", [{
    whole = trunc(convert_ieee(f64, a))
    limit = ldexp(f64(1.0), width(T) - 1)
    d = T(i64(a))
    poison = !(whole >= -limit && whole < limit)
  }]>;
  def : FloatMeaning<["ISD::FP_TO_UINT_SAT"], [{ d = T(min(u64(a), ones(b))) }]>;
  def : FloatMeaning<["ISD::FP_TO_SINT_SAT"], [{
    largest = i64(ones(b - 1))
    d = T(middle(i64(a), ~largest, largest))
  }]>;
  // The second argument is llvm.get.rounding's number for the mode. Only truncation is stated here.
  def : FloatMeaning<["ISD::FPTRUNC_ROUND"], [{ d = convert_toward_zero(T, a); poison = b != 0 }]>;

  def : NodeMeaning<["ISD::IS_FPCLASS"], [{ d = T(in_classes(a, b)); poison = b > 0x3ff }]>;

  // isCanonicalized, in SIISelLowering.cpp, does not count on a minimum or a maximum to flush.
  let MayKeepDenormals = true in {
    def : FloatMeaning<["ISD::FMINNUM", "ISD::FMINNUM_IEEE", "int_minnum"], [{ d = min_num(a, b) }]>;
    def : FloatMeaning<["ISD::FMAXNUM", "ISD::FMAXNUM_IEEE", "int_maxnum"], [{ d = max_num(a, b) }]>;
    def : FloatMeaning<["ISD::FMINIMUM", "int_minimum"], [{ d = minimum(a, b) }]>;
    def : FloatMeaning<["ISD::FMAXIMUM", "int_maximum"], [{ d = maximum(a, b) }]>;
    def : FloatMeaning<["ISD::FMINIMUMNUM", "int_minimumnum"], [{ d = number_wins(a, b, lesser(a, b)) }]>;
    def : FloatMeaning<["ISD::FMAXIMUMNUM", "int_maximumnum"], [{ d = number_wins(a, b, greater(a, b)) }]>;
  }
}

let Source = ISDOpcodes in {
  def : FloatMeaning<["ISD::FMAD"], [{ d = a * b + c }]>;
  def : Constrainable<"FP16_TO_FP", [{ d = T(reinterpret(f16, u16(a))) }]>;
  let Format = "f16" in
  def : Constrainable<"FP_TO_FP16", [{ d = f16(a) }]>;
}

let StandsFor = ["isFMADLegal"] in
def : NodeCondition<["ISD::FMAD"], [{ applies = flushes(a) }], "LLVM makes fmad only where denormals are flushed">;

let StandsFor = ["lowerFSQRTF32", "lowerFSQRTF64"] in
def : NodeCondition<["ISD::FSQRT"], [{ applies = width(a) == 16 }], "LLVM expands a wider square root before selection">;

def : NoMeaning<["ISD::FPOW", "ISD::FDIV", "ISD::FSIN", "ISD::FCOS", "AMDGPUISD::URECIP"],
                "LLVM allows it an error that no document bounds">;
