package translate

import (
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/internal/sem/lang"
)

// simplify says a primitive in cheaper ones, if it can.
func (t *run) simplify(name string, result lang.Type, args []value) (v value, ok bool) {
	a := args[0]
	if a.Kind == lang.Float {
		if name == "neg" || name == "abs" {
			return t.changeSign(a, name == "abs", name == "neg"), true
		}
		return t.fuseFloat(name, args)
	}
	switch name {
	case "neg":
		return t.binary("sub", t.constant(a.Type, 0), a), true
	case "not":
		return t.binary("xor", a, t.constant(a.Type, a.Mask())), true
	case "bit":
		if a.Type == lang.U32 && args[1].Type == lang.U32 {
			return v, false
		}
		if len(a.words) == 1 {
			return t.apply(name, result, a.word(0), t.shiftCount(args[1])), true
		}
		return t.apply(name, result, t.binary("shr", a.as(lang.U64), args[1]).word(0), t.u32(0)), true
	case "concat":
		high := t.binary("shl", t.resize(result, a.as(lang.Uint(int(a.Bits)))), t.u32(int(a.Bits)))
		return t.binary("or", high, t.resize(result, args[1].as(lang.Uint(int(a.Bits))))), true
	case "shl", "shr":
		if args[1].Type != lang.U32 {
			return t.binary(name, a, t.shiftCount(args[1])), true
		}
	case "add", "mul", "and", "or", "xor", "eq":
		// With a constant second, fewer cases remain.
		if _, known := a.known(); known {
			return t.apply(name, result, args[1], a), true
		}
	}
	if len(args) != 2 {
		return v, false
	}
	if v, ok = t.identity(name, a, args[1]); ok {
		return v, true
	}
	if v, ok = t.fuse(name, a, args[1]); ok {
		return v, true
	}
	switch {
	case a.Bits < 32:
		return t.inWholeWord(name, result, a, args[1])
	case a.Bits == 64:
		return t.byWords(name, a, args[1])
	}
	return v, false
}

// shiftCount returns a count as a u32. It is read as unsigned, and any count above 64 does what 64 does.
func (t *run) shiftCount(count value) value {
	count = count.as(lang.Uint(int(count.Bits)))
	if count.Bits > 32 && count.words[1] != literalWord(0) {
		count = t.binary("min", count, t.constant(count.Type, 64))
	}
	return count.word(0)
}

// identity handles the second operands that leave nothing to compute.
func (t *run) identity(name string, a, b value) (v value, ok bool) {
	n, known := b.known()
	switch {
	case a.equal(b) && (name == "and" || name == "or" || name == "min" || name == "max"):
		return a, true
	case a.is(0) && (name == "shl" || name == "shr"):
		return a, true
	case !known:
		return v, false
	}
	isPower := bits.OnesCount64(n) == 1
	unsigned := a.Kind == lang.Unsigned
	switch {
	case n == 0 && slices.Contains([]string{"add", "sub", "or", "xor", "shl", "shr"}, name), n == a.Mask() && name == "and":
		return a, true
	case n == 0 && (name == "and" || name == "mul"), n == a.Mask() && name == "or":
		return b, true
	case isPower && name == "mul":
		return t.binary("shl", a, t.u32(bits.TrailingZeros64(n))), true
	case isPower && unsigned && name == "div":
		return t.binary("shr", a, t.u32(bits.TrailingZeros64(n))), true
	case isPower && unsigned && name == "rem":
		return t.binary("and", a, t.constant(a.Type, n-1)), true
	}
	return v, false
}

// inWholeWord computes a narrow integer in 32 bits.
func (t *run) inWholeWord(name string, result lang.Type, a, b value) (v value, ok bool) {
	whole := lang.Type{Kind: a.Kind, Bits: 32}
	switch name {
	case "and", "or", "xor":
		return t.binary(name, a.word(0), b.word(0)).as(result), true
	case "add", "sub", "mul", "shl":
		return t.resize(result, t.binary(name, a.word(0), b.word(0))), true
	case "eq":
		return t.apply(name, result, a.word(0), b.word(0)), true
	case "lt", "le":
		return t.apply(name, result, t.resize(whole, a), t.resize(whole, b)), true
	case "min", "max", "shr":
		if name != "shr" {
			b = t.resize(whole, b)
		}
		v = t.binary(name, t.resize(whole, a), b)
		return t.unpack(result, v.words, 0, a.Kind == lang.Unsigned), true
	}
	return v, false
}

// byWords computes a 64-bit integer as two words, where that is no more work.
func (t *run) byWords(name string, a, b value) (v value, ok bool) {
	isLiteral := func(w word) bool { return w.bank == literal }
	count, known := b.known()
	rest := t.u32(int(min(count, 64)) - 32)
	high := a.word(1).as(lang.Type{Kind: a.Kind, Bits: 32})
	switch name {
	case "and", "or", "xor":
		// One scalar step on 64 bits is cheaper than two, and keeps the words of a mask together.
		partlyKnown := !known && slices.ContainsFunc(b.words, isLiteral) || slices.ContainsFunc(a.words, isLiteral)
		if a.varies() || b.varies() || partlyKnown || known && b.words[0] != b.words[1] {
			return t.join(a.Type, t.binary(name, a.word(0), b.word(0)), t.binary(name, a.word(1), b.word(1))), true
		}
	case "shl":
		if known && count >= 32 {
			return t.join(a.Type, t.u32(0), t.binary(name, a.word(0), rest)), true
		}
	case "shr":
		if known && count >= 32 {
			return t.resize(a.Type, t.binary(name, high, rest)), true
		}
	case "eq", "ne", "lt", "le":
		if high.is(0) && b.word(1).is(0) {
			return t.apply(name, lang.Bool, a.word(0), b.word(0)), true
		}
	}
	return v, false
}
