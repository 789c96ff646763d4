package translate

import (
	"slices"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// apply returns the result of a pure primitive. It computes what is known, and
// says the rest in primitives on 32 and 64 bits where it can, because those are
// the ones that have vector code.
func (t *run) apply(name string, result lang.Type, args ...value) value {
	switch {
	case name == move:
		return t.unpack(result, t.pack(args[0]), 0, true)
	case name == "select":
		return t.choose(args[0], args[1], args[2])
	case name == "resize":
		return t.resize(result, args[0])
	case args[0].Type == lang.Bool:
		return t.logic(name, args)
	}
	if v, ok := t.fold(name, result, args); ok {
		return v
	}
	if v, ok := t.simplify(name, result, args); ok {
		return v
	}
	if slices.ContainsFunc(args, value.varies) {
		return t.emit(micro.Lanes, name, result, args...)
	}
	return t.emit(micro.Once, name, result, args...)
}

func (t *run) binary(name string, a, b value) value { return t.apply(name, a.Type, a, b) }

func (t *run) not(a value) value { return t.apply("not", a.Type, a) }

func (t *run) isZero(a value) value { return t.apply("eq", lang.Bool, a, t.constant(a.Type, 0)) }

func (t *run) fold(name string, result lang.Type, args []value) (v value, ok bool) {
	var types [3]lang.Type
	var bits [3]uint64
	for i, arg := range args {
		if bits[i], ok = arg.known(); !ok {
			return v, false
		}
		types[i] = arg.Type
	}
	p, generic := resolve(name, types)
	if p.UsesMode {
		return v, false
	}
	return t.constant(result, p.For(generic, result)(nil, bits[0], bits[1], bits[2])), true
}

// logic computes on bools as on the integers that their masks are.
func (t *run) logic(name string, args []value) value {
	a, b := args[0], t.truth(true)
	switch name {
	case "not":
		if opposite, ok := t.oppositeTest(a); ok {
			return opposite
		}
		name = "xor"
	case "eq":
		return t.not(t.binary("xor", a, args[1]))
	default:
		b = args[1]
	}
	if name == "and" && t.isWithin(a, b) {
		return a
	}
	mask := t.binary(name, a.as(t.maskType()), b.as(t.maskType()))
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
		return t.binary("or", t.binary("and", condition, yes), t.binary("and", t.not(condition), no))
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
	return t.emit(form, "select", lang.U32, condition, yes.word(0), no.word(0)).as(yes.Type)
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
	top := t.binary("shr", t.binary("shl", v.word(last), unused).as(lang.I32), unused)
	switch {
	case last == 1:
		top = t.join(lang.U64, v, top)
	case to.Bits > 32:
		top = t.join(lang.U64, top, t.binary("shr", top, t.u32(31)))
	}
	return t.unpack(to, top.words, 0, false)
}

// changeSign clears and then flips the sign of a float, or the highest bit of an integer.
func (t *run) changeSign(v value, abs, neg bool) value {
	last := len(v.words) - 1
	sign := 1 << (int(v.Bits) - 1 - 32*last)
	top := v.word(last)
	if abs {
		top = t.binary("and", top, t.u32(^sign))
	}
	if neg {
		top = t.binary("xor", top, t.u32(sign))
	}
	if last == 1 {
		return t.join(v.Type, v, top)
	}
	return top.as(v.Type)
}
