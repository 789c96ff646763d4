package translate

import (
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/internal/sem/lang"
)

// simplify says a primitive in cheaper ones, if it can.
func (t *run) simplify(op lang.Op, result lang.Type, args []value) (v value, ok bool) {
	a := args[0]
	if a.Kind == lang.Float {
		if op == lang.OpNeg || op == lang.OpAbs {
			return t.changeSign(a, op == lang.OpAbs, op == lang.OpNeg), true
		}
		return t.fuseFloat(op, args)
	}
	switch op {
	case lang.OpNeg:
		return t.binary(lang.OpSub, t.constant(a.Type, 0), a), true
	case lang.OpNot:
		return t.binary(lang.OpXor, a, t.constant(a.Type, a.Mask())), true
	case lang.OpBit:
		if a.Type == lang.U32 && args[1].Type == lang.U32 {
			return v, false
		}
		if len(a.words) == 1 {
			return t.apply(op, result, a.word(0), t.shiftCount(args[1])), true
		}
		return t.apply(op, result, t.binary(lang.OpShr, a.as(lang.U64), args[1]).word(0), t.u32(0)), true
	case lang.OpConcat:
		high := t.binary(lang.OpShl, t.resize(result, a.as(lang.Uint(int(a.Bits)))), t.u32(int(a.Bits)))
		return t.binary(lang.OpOr, high, t.resize(result, args[1].as(lang.Uint(int(a.Bits))))), true
	case lang.OpShl, lang.OpShr:
		if args[1].Type != lang.U32 {
			return t.binary(op, a, t.shiftCount(args[1])), true
		}
	}
	// With a constant second, fewer cases remain.
	if _, known := a.known(); known && len(args) == 2 && op.Overloads()[0].Commutes {
		return t.apply(op, result, args[1], a), true
	}
	if len(args) != 2 {
		return v, false
	}
	if v, ok = t.identity(op, a, args[1]); ok {
		return v, true
	}
	if v, ok = t.fuse(op, a, args[1]); ok {
		return v, true
	}
	switch {
	case a.Bits < 32:
		return t.inWholeWord(op, result, a, args[1])
	case a.Bits == 64:
		return t.byWords(op, a, args[1])
	}
	return v, false
}

// shiftCount returns a count as a u32. It is read as unsigned, and any count above 64 does what 64 does.
func (t *run) shiftCount(count value) value {
	count = count.as(lang.Uint(int(count.Bits)))
	if count.Bits > 32 && count.words[1] != literalWord(0) {
		count = t.binary(lang.OpMin, count, t.constant(count.Type, 64))
	}
	return count.word(0)
}

// identity handles the second operands that leave nothing to compute.
func (t *run) identity(op lang.Op, a, b value) (v value, ok bool) {
	n, known := b.known()
	switch {
	case a.equal(b) && (op == lang.OpAnd || op == lang.OpOr || op == lang.OpMin || op == lang.OpMax):
		return a, true
	case a.is(0) && (op == lang.OpShl || op == lang.OpShr):
		return a, true
	case !known:
		return v, false
	}
	isPower := bits.OnesCount64(n) == 1
	unsigned := a.Kind == lang.Unsigned
	switch {
	case n == 0 && slices.Contains([]lang.Op{lang.OpAdd, lang.OpSub, lang.OpOr, lang.OpXor, lang.OpShl, lang.OpShr}, op), n == a.Mask() && op == lang.OpAnd:
		return a, true
	case n == 0 && (op == lang.OpAnd || op == lang.OpMul), n == a.Mask() && op == lang.OpOr:
		return b, true
	case isPower && op == lang.OpMul:
		return t.binary(lang.OpShl, a, t.u32(bits.TrailingZeros64(n))), true
	case isPower && unsigned && op == lang.OpDiv:
		return t.binary(lang.OpShr, a, t.u32(bits.TrailingZeros64(n))), true
	case isPower && unsigned && op == lang.OpRem:
		return t.binary(lang.OpAnd, a, t.constant(a.Type, n-1)), true
	}
	return v, false
}

// inWholeWord computes a narrow integer in 32 bits.
func (t *run) inWholeWord(op lang.Op, result lang.Type, a, b value) (v value, ok bool) {
	whole := lang.Type{Kind: a.Kind, Bits: 32}
	switch op {
	case lang.OpAnd, lang.OpOr, lang.OpXor:
		return t.binary(op, a.word(0), b.word(0)).as(result), true
	case lang.OpAdd, lang.OpSub, lang.OpMul, lang.OpShl:
		return t.resize(result, t.binary(op, a.word(0), b.word(0))), true
	case lang.OpEq:
		return t.apply(op, result, a.word(0), b.word(0)), true
	case lang.OpLt, lang.OpLe:
		return t.apply(op, result, t.resize(whole, a), t.resize(whole, b)), true
	case lang.OpMin, lang.OpMax, lang.OpShr:
		if op != lang.OpShr {
			b = t.resize(whole, b)
		}
		v = t.binary(op, t.resize(whole, a), b)
		return t.unpack(result, v.words, 0, a.Kind == lang.Unsigned), true
	}
	return v, false
}

// byWords computes a 64-bit integer as two words, where that is no more work.
func (t *run) byWords(op lang.Op, a, b value) (v value, ok bool) {
	isLiteral := func(w word) bool { return w.bank == literal }
	count, known := b.known()
	rest := t.u32(int(min(count, 64)) - 32)
	high := a.word(1).as(lang.Type{Kind: a.Kind, Bits: 32})
	switch op {
	case lang.OpAnd, lang.OpOr, lang.OpXor:
		// One scalar step on 64 bits is cheaper than two, and keeps the words of a mask together.
		partlyKnown := !known && slices.ContainsFunc(b.words, isLiteral) || slices.ContainsFunc(a.words, isLiteral)
		if a.varies() || b.varies() || partlyKnown || known && b.words[0] != b.words[1] {
			return t.join(a.Type, t.binary(op, a.word(0), b.word(0)), t.binary(op, a.word(1), b.word(1))), true
		}
	case lang.OpShl:
		if known && count >= 32 {
			return t.join(a.Type, t.u32(0), t.binary(op, a.word(0), rest)), true
		}
	case lang.OpShr:
		if known && count >= 32 {
			return t.resize(a.Type, t.binary(op, high, rest)), true
		}
	case lang.OpEq, lang.OpNe, lang.OpLt, lang.OpLe:
		if high.is(0) && b.word(1).is(0) {
			return t.apply(op, lang.Bool, a.word(0), b.word(0)), true
		}
	}
	return v, false
}
