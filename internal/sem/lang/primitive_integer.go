package lang

import (
	"math/bits"

	"github.com/tdgen/tdgen/internal/base/float"
)

type env = *float.Env

// always is the For of a primitive that is the same for every type.
func always(f Func) func(t, r Type) Func { return func(_, _ Type) Func { return f } }

// ordered is the For of a primitive that needs its operands' order. It gets a
// bias whose xor with a value gives an unsigned number in the same order.
func ordered(with func(bias uint64) Func) func(t, r Type) Func {
	return func(t, _ Type) Func {
		smallest, _ := t.Limits()
		return with(smallest)
	}
}

// Integers wrap. A shift by the width or more leaves zeros, or the sign.
var integerPrimitives = []*Primitive{
	{Op: OpAdd, Name: "add", Operator: "+", Over: Integers, Params: two, Result: tT, Commutes: true,
		For: always(func(_ env, a, b, _ uint64) uint64 { return a + b })},
	{Op: OpSub, Name: "sub", Operator: "-", Over: Integers, Params: two, Result: tT,
		For: always(func(_ env, a, b, _ uint64) uint64 { return a - b })},
	{Op: OpMul, Name: "mul", Operator: "*", Over: Integers, Params: two, Result: tT, Commutes: true,
		For: always(func(_ env, a, b, _ uint64) uint64 { return a * b })},
	{Op: OpDiv, Name: "div", Operator: "/", Over: Integers, Params: two, Result: tT, For: divide},
	{Op: OpRem, Name: "rem", Operator: "%", Over: Integers, Params: two, Result: tT, For: remainder},
	{Op: OpNeg, Name: "neg", Operator: "-", Over: Integers, Params: one, Result: tT,
		For: always(func(_ env, a, _, _ uint64) uint64 { return -a })},
	{Op: OpAbs, Name: "abs", Over: Integers, Params: one, Result: tT, For: func(t, _ Type) Func {
		return func(_ env, a, _, _ uint64) uint64 {
			if t.Kind == Signed && t.Extend(a) < 0 {
				return -a
			}
			return a
		}
	}},
	{Op: OpMulHigh, Name: "mul_high", Over: Integers, Params: two, Result: tT, Commutes: true, For: multiplyHigh},
	{Op: OpSaturatingAdd, Name: "saturating_add", Over: Integers, Params: two, Result: tT, Commutes: true, For: saturatingAdd},
	{Op: OpSaturatingSub, Name: "saturating_sub", Over: Integers, Params: two, Result: tT, For: saturatingSub},
	{Op: OpSaturate, Name: "saturate", Over: Integers, Params: one, Result: tNamed, For: saturate},
	{Op: OpMin, Name: "min", Over: Integers, Params: two, Result: tT, Commutes: true, For: ordered(func(bias uint64) Func {
		return func(_ env, a, b, _ uint64) uint64 { return min(a^bias, b^bias) ^ bias }
	})},
	{Op: OpMax, Name: "max", Over: Integers, Params: two, Result: tT, Commutes: true, For: ordered(func(bias uint64) Func {
		return func(_ env, a, b, _ uint64) uint64 { return max(a^bias, b^bias) ^ bias }
	})},

	// a > b is b < a, and a != b is !(a == b).
	{Op: OpEq, Name: "eq", Operator: "==", Over: Integers | Bools, Params: two, Result: tBool, Commutes: true,
		For: always(func(_ env, a, b, _ uint64) uint64 { return Bit(a == b) })},
	{Op: OpLt, Name: "lt", Operator: "<", Over: Integers, Params: two, Result: tBool, For: ordered(func(bias uint64) Func {
		return func(_ env, a, b, _ uint64) uint64 { return Bit(a^bias < b^bias) }
	})},
	{Op: OpLe, Name: "le", Operator: "<=", Over: Integers, Params: two, Result: tBool, For: ordered(func(bias uint64) Func {
		return func(_ env, a, b, _ uint64) uint64 { return Bit(a^bias <= b^bias) }
	})},

	{Op: OpAnd, Name: "and", Operator: "&", Over: Integers | Bools, Params: two, Result: tT, Commutes: true,
		For: always(func(_ env, a, b, _ uint64) uint64 { return a & b })},
	{Op: OpOr, Name: "or", Operator: "|", Over: Integers | Bools, Params: two, Result: tT, Commutes: true,
		For: always(func(_ env, a, b, _ uint64) uint64 { return a | b })},
	{Op: OpXor, Name: "xor", Operator: "^", Over: Integers | Bools, Params: two, Result: tT, Commutes: true,
		For: always(func(_ env, a, b, _ uint64) uint64 { return a ^ b })},
	{Op: OpNot, Name: "not", Operator: "~", Over: Integers | Bools, Params: one, Result: tT,
		For: always(func(_ env, a, _, _ uint64) uint64 { return ^a })},
	{Op: OpShl, Name: "shl", Operator: "<<", Over: Integers, Params: []Param{tT, tInteger}, Result: tT,
		For: always(func(_ env, a, b, _ uint64) uint64 { return a << b })},
	{Op: OpShr, Name: "shr", Operator: ">>", Over: Integers, Params: []Param{tT, tInteger}, Result: tT, For: func(t, _ Type) Func {
		if t.Kind == Signed {
			return func(_ env, a, b, _ uint64) uint64 { return uint64(t.Extend(a) >> b) }
		}
		return func(_ env, a, b, _ uint64) uint64 { return a >> b }
	}},
	{Op: OpBit, Name: "bit", Over: Integers, Params: []Param{tT, tInteger}, Result: tBool,
		For: always(func(_ env, a, b, _ uint64) uint64 { return a >> b })},
	{Op: OpReverse, Name: "reverse", Over: Integers, Params: one, Result: tT, For: func(t, _ Type) Func {
		return func(_ env, a, _, _ uint64) uint64 { return bits.Reverse64(a) >> (64 - t.Bits) }
	}},
	{Op: OpCountOnes, Name: "count_ones", Over: Integers, Params: one, Result: tU32,
		For: always(func(_ env, a, _, _ uint64) uint64 { return uint64(bits.OnesCount64(a)) })},
	{Op: OpLeadingZeros, Name: "leading_zeros", Over: Integers, Params: one, Result: tU32, For: func(t, _ Type) Func {
		return func(_ env, a, _, _ uint64) uint64 { return uint64(int(t.Bits) - bits.Len64(a)) }
	}},
	{Op: OpTrailingZeros, Name: "trailing_zeros", Over: Integers, Params: one, Result: tU32, For: func(t, _ Type) Func {
		return func(_ env, a, _, _ uint64) uint64 { return uint64(min(bits.TrailingZeros64(a), int(t.Bits))) }
	}},
	{Op: OpPermuteBytes, Name: "permute_bytes", Params: []Param{tU32, tU32, tU32}, Result: tU32,
		For: always(func(_ env, high, low, selectors uint64) uint64 { return PermuteBytes(high<<32|low, selectors) })},

	// The result has twice the bits of T, which has at most 32. The first operand is the high half.
	{Op: OpConcat, Name: "concat", Over: Integers, Params: two, Result: tNamed, For: func(t, _ Type) Func {
		return func(_ env, high, low, _ uint64) uint64 { return high<<t.Bits | low }
	}},
	{Op: OpSelect, Name: "select", Over: Singles, Params: []Param{tBool, tT, tT}, Result: tT,
		For: always(func(_ env, condition, yes, no uint64) uint64 { return no ^ (yes^no)&-condition })},

	// The same bits as another type of the same Size.
	{Op: OpReinterpret, Name: "reinterpret", Over: Numbers | Arrays, Params: one, Result: tNamed,
		For: always(func(_ env, a, _, _ uint64) uint64 { return a })},
	// From an integer or a bool to an integer: truncated, or extended as the source's type says.
	{Op: OpResize, Name: "resize", Over: Integers | Bools, Params: one, Result: tNamed, For: func(t, _ Type) Func {
		return func(_ env, a, _, _ uint64) uint64 { return uint64(t.Extend(a)) }
	}},
}

// divide rounds toward zero, and gives zero for a zero divisor.
func divide(t, _ Type) Func {
	return func(_ env, a, b, _ uint64) uint64 {
		switch {
		case b == 0:
			return 0
		case t.Kind == Signed:
			return uint64(t.Extend(a) / t.Extend(b))
		}
		return a / b
	}
}

func remainder(t, r Type) Func {
	quotient := divide(t, r)
	return func(e env, a, b, _ uint64) uint64 { return a - quotient(e, a, b, 0)*b }
}

func multiplyHigh(t, _ Type) Func {
	return func(_ env, a, b, _ uint64) uint64 {
		x, y := t.Extend(a), t.Extend(b)
		high, low := bits.Mul64(uint64(x), uint64(y))
		if t.Kind == Signed {
			// As an unsigned number, a negative factor is too large by 2^64.
			high -= uint64(x>>63&y) + uint64(y>>63&x)
		}
		return high<<(64-t.Bits) | low>>t.Bits
	}
}

func saturatingAdd(t, _ Type) Func {
	smallest, largest := t.Limits()
	return func(_ env, a, b, _ uint64) uint64 {
		sum := (a + b) & t.Mask()
		grew := sum^smallest >= a^smallest
		switch negative := b&smallest != 0; {
		case negative && grew:
			return smallest
		case !negative && !grew:
			return largest
		}
		return sum
	}
}

func saturatingSub(t, _ Type) Func {
	smallest, largest := t.Limits()
	return func(_ env, a, b, _ uint64) uint64 {
		difference := (a - b) & t.Mask()
		grew := difference^smallest > a^smallest
		switch negative := b&smallest != 0; {
		case negative && !grew:
			return largest
		case !negative && grew:
			return smallest
		}
		return difference
	}
}

// saturate converts between integers, and gives the nearest value of r.
func saturate(t, r Type) Func {
	smallest, largest := r.Limits()
	return func(_ env, a, _, _ uint64) uint64 {
		if v := t.Extend(a); t.Kind == Signed && v < 0 {
			return uint64(max(v, r.Extend(smallest)))
		}
		return min(a, largest)
	}
}

// PermuteBytes builds each of four bytes as the same byte of selectors says:
// 0 to 7 pick a byte of source, 8 to 11 repeat the sign of one of its 16-bit
// words, 12 gives 0x00 and the rest give 0xff.
func PermuteBytes(source, selectors uint64) (result uint64) {
	for at := 0; at < 32; at += 8 {
		var chosen uint64
		switch selector := selectors >> at & 0xff; {
		case selector < 8:
			chosen = source >> (8 * selector)
		case selector < 12:
			chosen = -(source >> (16*(selector-8) + 15) & 1)
		case selector > 12:
			chosen = 0xff
		}
		result |= chosen & 0xff << at
	}
	return result
}
