// What the integer families share.

#ifndef SEMANTICS_INTEGER_BASE_TD
#define SEMANTICS_INTEGER_BASE_TD

// "_b32" for "u32": the suffix of an operation that sees only bits.
class BitsSuffix<string type> {
  string Text = "_b" # !substr(type, 1);
}

// A comparison's name in a vector mnemonic, its name in a scalar one, and its operator.
defvar IntegerComparisons = [["eq", "eq", "=="], ["ne", "lg", "!="], ["lt", "lt", "<"],
                             ["le", "le", "<="], ["gt", "gt", ">"], ["ge", "ge", ">="]];

def : Functions<[{
  // So many bits of x from an offset, extended as the type of x says.
  func bit_field(x, offset: u32, size: u32) {
    unused = saturating_sub(width(x), size)
    return x >> offset << unused >> unused
  }

  // The bits from an offset on, of the number whose parts are high and low.
  func bits_from(high, low, offset: u32) {
    from_high = offset < width(low) ? high << (width(low) - offset) : high >> (offset - width(low))
    return u32(low >> offset) | u32(from_high)
  }

  // These give -1 if there is no such bit.
  func lowest_one(x) { return x == 0 ? -1 : trailing_zeros(x) }
  func highest_one_from_top(x) { return x == 0 ? -1 : leading_zeros(x) }
  func first_unlike_sign(x) { return highest_one_from_top(x ^ x >> (width(x) - 1)) }

  func distance(x, y) { return max(x, y) - min(x, y) }

  // A sum that saturates under clamp, and otherwise wraps.
  func clampable_add(x, y) { return clamp ? saturating_add(x, y) : x + y }
  func clampable_sub(x, y) { return clamp ? saturating_sub(x, y) : x - y }
}]>;

#endif
