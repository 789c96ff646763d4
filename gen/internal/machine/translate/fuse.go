package translate

import (
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// fuse says a primitive and the one that gave its operand as a single one, if there is such.
func (t *run) fuse(op lang.Op, a, b value) (v value, ok bool) {
	if a.Bits != 32 && a.Bits != 64 {
		return v, false
	}
	for _, pair := range [...][2]value{{a, b}, {b, a}} {
		x, other := pair[0], pair[1]
		switch s := t.producer(x); {
		case s == nil || s.closed || s.Result.Bits != x.Bits:
		case op == lang.OpAnd && s.Op == lang.OpXor && s.given[1].is(x.Mask()) && x.Kind == lang.Unsigned && (x.Bits == 32 || !other.varies()):
			return t.binary(lang.OpAndNot, other, s.given[0].as(x.Type)), true
		case op == lang.OpAdd && s.Op == lang.OpSelect && s.Form == micro.Lanes && s.given[1].is(1) && s.given[2].is(0):
			return t.emit(micro.Lanes, lang.OpAddBit, lang.U32, s.given[0], other.word(0)).as(a.Type), true
		case op == lang.OpAdd && s.Op == lang.OpShl && x.varies() && isBelow(s.given[1], 32) && !t.semantics.accessesMemory():
			return t.apply(lang.OpShiftAdd, x.Type, s.given[0].as(x.Type), s.given[1], other), true
		}
	}
	if op == lang.OpMul && a.Bits == 64 && (a.varies() || b.varies()) {
		for _, half := range [...]lang.Type{lang.U32, lang.I32} {
			if t.isExtended(a, half) && t.isExtended(b, half) {
				return t.apply(lang.OpMulWide, lang.Type{Kind: half.Kind, Bits: 64}, a.word(0).as(half), b.word(0).as(half)).as(a.Type), true
			}
		}
	}
	return v, false
}

// fuseFloat is fuse for a float primitive.
func (t *run) fuseFloat(op lang.Op, args []value) (v value, ok bool) {
	s := t.producer(args[0])
	if op != lang.OpFMA || args[0].Type != lang.F32 || s == nil || s.Op != lang.OpXor || s.closed || !s.given[1].is(lang.F32.SignBit()) {
		return v, false
	}
	return t.apply(lang.OpNegatedFMA, lang.F32, s.given[0].as(lang.F32), args[1], args[2]), true
}

// accessesMemory says that sums are best left as they are, for splitAddress.
func (m *Semantics) accessesMemory() bool {
	for space := lang.Global; space <= lang.Scratch; space++ {
		if m.asks[question{lang.OpLoad, space.String()}] || m.asks[question{lang.OpStore, space.String()}] {
			return true
		}
	}
	return false
}

func isBelow(v value, limit uint64) bool {
	n, known := v.known()
	return known && n < limit
}

// isExtended reports whether a 64-bit value is known to be its low word, as a u32 or an i32.
func (t *run) isExtended(v value, half lang.Type) bool {
	if bits, known := v.known(); known {
		return uint64(half.Extend(bits&half.Mask())) == bits
	}
	if half.Kind == lang.Unsigned {
		return v.word(1).is(0)
	}
	s := t.producer(v.word(1))
	return s != nil && s.Op == lang.OpShr && s.Result == lang.I32 && s.given[0].equal(v.word(0)) && s.given[1].is(31)
}

// negated returns x for the bool !x.
func (t *run) negated(condition value) (x value, ok bool) {
	s := t.producer(condition)
	if s == nil || s.Op != lang.OpXor || !s.given[1].is(t.maskType().Mask()) {
		return x, false
	}
	condition.words = s.given[0].words
	return condition, true
}

// oppositeTest returns !x as one step, for a comparison of integers or for a bool that is itself a negation.
func (t *run) oppositeTest(x value) (opposite value, ok bool) {
	if opposite, ok = t.negated(x); ok {
		return opposite, true
	}
	s := t.producer(x)
	if s == nil || s.closed || s.Form != micro.Once || !s.Params[0].IsInteger() {
		return opposite, false
	}
	switch a, b := s.given[0], s.given[1]; s.Op {
	case lang.OpEq:
		return t.apply(lang.OpNe, lang.Bool, a, b), true
	case lang.OpLt:
		return t.apply(lang.OpLe, lang.Bool, b, a), true
	case lang.OpLe:
		return t.apply(lang.OpLt, lang.Bool, b, a), true
	}
	return opposite, false
}
