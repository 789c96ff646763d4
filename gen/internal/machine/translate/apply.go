package translate

import (
	"slices"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// apply returns the result of a pure primitive. It computes what is known, and
// says the rest in primitives on 32 and 64 bits where it can, because those are
// the ones that have vector code.
func (t *run) apply(op lang.Op, result lang.Type, args ...value) value {
	switch {
	case op == move:
		return t.unpack(result, t.pack(args[0]), 0, true)
	case op == lang.OpSelect:
		return t.choose(args[0], args[1], args[2])
	case op == lang.OpResize:
		return t.resize(result, args[0])
	case args[0].Type == lang.Bool:
		return t.logic(op, args)
	}
	if v, ok := t.fold(op, result, args); ok {
		return v
	}
	if v, ok := t.simplify(op, result, args); ok {
		return v
	}
	if slices.ContainsFunc(args, value.varies) {
		return t.emit(micro.Lanes, op, result, args...)
	}
	return t.emit(micro.Once, op, result, args...)
}

func (t *run) binary(op lang.Op, a, b value) value { return t.apply(op, a.Type, a, b) }

func (t *run) not(a value) value { return t.apply(lang.OpNot, a.Type, a) }

func (t *run) isZero(a value) value { return t.apply(lang.OpEq, lang.Bool, a, t.constant(a.Type, 0)) }

func (t *run) fold(op lang.Op, result lang.Type, args []value) (v value, ok bool) {
	var types [3]lang.Type
	var bits [3]uint64
	for i, arg := range args {
		if bits[i], ok = arg.known(); !ok {
			return v, false
		}
		types[i] = arg.Type
	}
	p, generic := resolve(op, types)
	if p.UsesMode {
		return v, false
	}
	return t.constant(result, p.For(generic, result)(nil, bits[0], bits[1], bits[2])), true
}

// logic computes on bools as on the integers that their masks are.
func (t *run) logic(op lang.Op, args []value) value {
	a, b := args[0], t.truth(true)
	switch op {
	case lang.OpNot:
		if opposite, ok := t.oppositeTest(a); ok {
			return opposite
		}
		op = lang.OpXor
	case lang.OpEq:
		return t.not(t.binary(lang.OpXor, a, args[1]))
	default:
		b = args[1]
	}
	switch {
	case op == lang.OpAnd && t.isWithin(a, b):
		return a
	case op == lang.OpAnd && t.isWithin(b, a):
		return b
	}
	mask := t.binary(op, a.as(t.maskType()), b.as(t.maskType()))
	if a.perLane || b.perLane {
		return t.laneMask(mask)
	}
	return mask.as(lang.Bool)
}

// isWithin reports whether the bool a is known to be false wherever mask is.
func (t *run) isWithin(a, mask value) bool {
	s := t.producer(a)
	return s != nil && s.Form == micro.Lanes && s.Result == lang.Bool && slices.Equal(s.mask, mask.words)
}

func (t *run) choose(condition, yes, no value) value {
	switch {
	case condition.is(1) || yes.equal(no):
		return yes
	case condition.is(0):
		return no
	case yes.Type == lang.Bool:
		return t.binary(lang.OpOr, t.binary(lang.OpAnd, condition, yes), t.binary(lang.OpAnd, t.not(condition), no))
	case yes.Len != 0:
		v := value{Type: yes.Type, elements: t.newValues(len(yes.elements))}
		for i := range v.elements {
			v.elements[i] = t.choose(condition, yes.elements[i], no.elements[i])
		}
		return v
	case len(yes.words) == 2:
		return t.join(yes.Type, t.choose(condition, yes.word(0), no.word(0)), t.choose(condition, yes.word(1), no.word(1)))
	}
	if opposite, ok := t.negated(condition); ok {
		condition, yes, no = opposite, no, yes
	}
	form := micro.Once
	if condition.varies() || yes.varies() || no.varies() {
		form = micro.Lanes
	}
	return t.emit(form, lang.OpSelect, lang.U32, condition, yes.word(0), no.word(0)).as(yes.Type)
}

func (t *run) join(typ lang.Type, low, high value) value {
	return t.valueOf(typ, low.words[0], high.words[0])
}

// resize converts an integer or a bool to an integer.
func (t *run) resize(to lang.Type, v value) value {
	switch from := v.Type; {
	case from == lang.Bool:
		return t.choose(v, t.constant(to, 1), t.constant(to, 0))
	case to.Bits < from.Bits:
		return t.unpack(to, v.words, 0, false)
	case from.Kind == lang.Signed && from.Bits < to.Bits:
		return t.signExtend(to, v)
	case to.Words() > from.Words():
		return t.join(to, v, t.u32(0))
	}
	return v.as(to)
}

func (t *run) signExtend(to lang.Type, v value) value {
	last := len(v.words) - 1
	unused := t.u32(32*len(v.words) - int(v.Bits))
	top := t.binary(lang.OpShr, t.binary(lang.OpShl, v.word(last), unused).as(lang.I32), unused)
	switch {
	case last == 1:
		top = t.join(lang.U64, v, top)
	case to.Bits > 32:
		top = t.join(lang.U64, top, t.binary(lang.OpShr, top, t.u32(31)))
	}
	return t.unpack(to, top.words, 0, false)
}

// changeSign clears and then flips the sign of a float, or the highest bit of an integer.
func (t *run) changeSign(v value, abs, neg bool) value {
	last := len(v.words) - 1
	sign := 1 << (int(v.Bits) - 1 - 32*last)
	top := v.word(last)
	if abs {
		top = t.binary(lang.OpAnd, top, t.u32(^sign))
	}
	if neg {
		top = t.binary(lang.OpXor, top, t.u32(sign))
	}
	if last == 1 {
		return t.join(v.Type, v, top)
	}
	return top.as(v.Type)
}
