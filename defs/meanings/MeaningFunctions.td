// The functions that meanings share.

def : MeaningFunctions<[{
  func signed(x) {
    if width(x) == 1 { return i1(x) } else if width(x) == 8 { return i8(x) } else if width(x) == 16 {
      return i16(x)
    } else if width(x) == 32 { return i32(x) } else { return i64(x) }
  }
  func signed64(x) { return i64(signed(x)) }
  func ones(count: u32): u64 { return (1 << count) - 1 }

  // The low bits of x, with copies of the highest of them above.
  func extend_from(x, count: u32) {
    unused = 64 - count
    return i64(u64(x) << unused) >> unused
  }
  func middle(x, y, z) { return min(max(x, y), max(min(x, y), z)) }
}]>;

// These look only at bits.
def : MeaningFunctions<[{
  func sign_mask(x) { return ~(~(bits(x) & 0) >> 1) }
  func is_negative(x) { return bits(x) & sign_mask(x) != 0 }
  func magnitude(x) { return bits(x) & ~sign_mask(x) }
  func with_sign(x, negative: bool) { return reinterpret(type_of(x), magnitude(x) | (negative ? sign_mask(x) : 0)) }
  func negated_if(x, negate: bool) { return reinterpret(type_of(x), bits(x) ^ (negate ? sign_mask(x) : 0)) }

  func exponent_mask(x) {
    var infinity: type_of(x) = inf
    return bits(infinity)
  }
  func least_normal(x) { return exponent_mask(x) & -exponent_mask(x) }
  func is_nan(x) { return magnitude(x) > exponent_mask(x) }
  func is_infinite(x) { return magnitude(x) == exponent_mask(x) }
  func is_subnormal(x) { return magnitude(x) != 0 && magnitude(x) < least_normal(x) }
  func is_signalling(x) { return is_nan(x) && bits(x) & (least_normal(x) >> 1) == 0 }
  func quieted(x) { return is_nan(x) ? reinterpret(type_of(x), bits(x) | least_normal(x) >> 1) : x }

  // The n for which 2^n <= |x| < 2^(n+1), of a finite x other than zero.
  func binary_exponent(x) {
    var one: type_of(x) = 1.0
    fraction = trailing_zeros(least_normal(x))
    bias = i32(bits(one) >> fraction)
    below = i32(leading_zeros(magnitude(x))) - i32(leading_zeros(least_normal(x)))
    return is_subnormal(x) ? 1 - bias - below : i32(magnitude(x) >> fraction) - bias
  }
}]>;

def : MeaningFunctions<[{
  // Whether the function takes denormals of this type as zero.
  func flushes(x) {
    least = reinterpret(type_of(x), least_normal(x) >> 1)
    return least == 0.0
  }
  func as_read(x) { return flushes(x) ? flush(x) : x }

  // Of two numbers, with -0 below +0.
  func lesser(x, y) { return as_read(x < y || x == y && is_negative(x) ? x : y) }
  func greater(x, y) { return as_read(x > y || x == y && !is_negative(x) ? x : y) }

  // The three ways in which a minimum or a maximum treats NaNs. Each is given its result for numbers.
  func nan_wins(x, y, chosen) { return is_nan(x) ? quieted(x) : is_nan(y) ? quieted(y) : chosen }
  func number_wins(x, y, chosen) { return is_nan(x) ? quieted(as_read(y)) : is_nan(y) ? as_read(x) : chosen }
  func signal_wins(x, y, chosen, all_quiet: bool) {
    return !all_quiet && (is_signalling(x) || is_signalling(y)) ? nan_wins(x, y, chosen) : number_wins(x, y, chosen)
  }

  // Arithmetic may take a signalling NaN for a quiet one, so these have two results.
  func min_num(x, y) { return signal_wins(x, y, lesser(x, y), either) }
  func max_num(x, y) { return signal_wins(x, y, greater(x, y), either) }
  func minimum(x, y) { return nan_wins(x, y, lesser(x, y)) }
  func maximum(x, y) { return nan_wins(x, y, greater(x, y)) }
}]>;

// A condition code has a bit for each relation that satisfies it. Bit 4 says that
// integers are signed, or that floats are taken never to be NaNs.
defvar ConditionCodes = ["FALSE", "OEQ", "OGT", "OGE", "OLT", "OLE", "ONE", "O", "UO",
                         "UEQ", "UGT", "UGE", "ULT", "ULE", "UNE",
                         "TRUE", "FALSE2", "EQ", "GT", "GE", "LT", "LE", "NE", "TRUE2"];
foreach i = !range(ConditionCodes) in
  def : SymbolMeaning<!strconcat("SET", ConditionCodes[i]), i>;

def : MeaningFunctions<[{
  func satisfies(x, y, condition: u32) {
    if is_float(x) {
      return condition[0] && x == y || condition[1] && x > y || condition[2] && x < y ||
             (condition[3] || condition[4] && either) && unordered(x, y)
    } else {
      below = condition[4] ? signed(x) < signed(y) : x < y
      return condition[0] && x == y || condition[1] && !below && x != y || condition[2] && below
    }
  }

  // The test of llvm.is.fpclass. The bits for numbers run from -inf to +inf.
  func in_classes(x, classes: u32) {
    size = is_infinite(x) ? 3 : magnitude(x) >= least_normal(x) ? 2 : is_subnormal(x) ? 1 : 0
    return classes[is_signalling(x) ? 0 : is_nan(x) ? 1 : is_negative(x) ? 5 - size : 6 + size]
  }
}]>;
