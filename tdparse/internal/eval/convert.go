package eval

import "github.com/tdgen/tdgen/tdparse/internal/ir"

// convert returns v as a value of type t, or None if that cannot be done yet or at all.
func (e *Evaluator) convert(v ir.Ref, t *ir.Type) ir.Ref {
	n := e.Node(v)
	from := e.NodeType(n)
	if from == t || v == ir.Unset {
		return v
	}
	switch n.Op {
	case ir.OpInt:
		value, _ := e.IntOf(v)
		return e.convertInt(value, t)
	case ir.OpBits, ir.OpBit:
		if value, known := e.Number(v); known && t.Kind == ir.KindInt {
			return e.Int(value)
		}
		if from.Width == 1 && t.Kind == ir.KindBit {
			return e.Operands(n)[0]
		}
	case ir.OpList:
		return e.convertList(v, e.Operands(n), t)
	}
	switch {
	case e.IsA(from, t):
		return v
	case from.Kind == ir.KindBit && t.Width == 1:
		return e.Bits([]ir.Ref{v})
	}
	return ir.None
}

func (e *Evaluator) convertInt(value int64, t *ir.Type) ir.Ref {
	switch {
	case t.Kind == ir.KindBit && (value == 0 || value == 1):
		return ir.Bool(value == 1)
	case t.Kind != ir.KindBits:
		return ir.None
	case t.Width < 64 && value>>t.Width != 0 && value>>((t.Width-1)&63) != -1:
		return ir.None // it fits neither unsigned nor signed
	}
	mark := e.push()
	for i := range t.Width {
		e.stack = append(e.stack, ir.Bool(uint64(value)>>i&1 != 0))
	}
	return e.MakeN(ir.OpBits, t, e.pop(mark))
}

func (e *Evaluator) convertList(list ir.Ref, elems []ir.Ref, t *ir.Type) ir.Ref {
	if t.Kind != ir.KindList {
		return ir.None
	}
	e.Spend(len(elems))
	mark, changed := e.push(), false
	for _, elem := range elems {
		converted := e.convert(elem, t.Elem)
		if converted == ir.None {
			e.pop(mark)
			return ir.None
		}
		e.stack = append(e.stack, converted)
		changed = changed || converted != elem
	}
	if elems = e.pop(mark); !changed {
		return list
	}
	return e.MakeN(ir.OpList, t, elems)
}

// cast is convert, but puts off with a !cast what may be possible later.
func (e *Evaluator) cast(v ir.Ref, t *ir.Type) ir.Ref {
	from := e.TypeOf(v)
	if from == nil || e.IsA(from, t) {
		return v
	}
	if converted := e.convert(v, t); converted != ir.None || !e.Convertible(from, t) {
		return converted
	}
	return e.Make(ir.OpCast, t, v, ir.None, ir.None)
}

// coercions caches what some values became as some types.
type coercions [1 << 12]coercion

type coercion struct {
	value, out ir.Ref
	typ        uint32
}

func (c *coercions) find(v ir.Ref, t *ir.Type) *coercion {
	return &c[(uint32(v)*0x9e3779b1+t.ID()*0x85ebca6b)>>20]
}

// coerce is cast for the value of a field. A field of bits always has its bits
// apart, so that a let can set some of them.
func (e *Evaluator) coerce(v ir.Ref, t *ir.Type) ir.Ref {
	if v <= ir.True && t == e.BitType { // most fields are flags
		return v
	}
	cached := e.coercions.find(v, t)
	if cached.value == v && cached.typ == t.ID() {
		return cached.out
	}
	out := e.cast(v, t)
	if out == ir.None {
		return ir.None
	}
	if t.Kind == ir.KindBits && e.Op(out) != ir.OpBits {
		out = e.spread(out, t)
	}
	*cached = coercion{v, out, t.ID()}
	return out
}

// spread returns the low bits of a value, as a value of a bits type. If they are all
// still to be taken from that value, it is their note, so that substitution treats them as one.
func (e *Evaluator) spread(v ir.Ref, t *ir.Type) ir.Ref {
	n := e.Node(v)
	if n.Op == ir.OpBits && e.NodeType(n) == t {
		return v
	}
	cached := e.spreads.find(v, t)
	if cached.value == v && cached.typ == t.ID() {
		return cached.out
	}
	mark := e.push()
	for i := range t.Width {
		e.stack = append(e.stack, e.bitOf(v, i))
	}
	out := e.MakeN(ir.OpBits, t, e.pop(mark))
	if v.Open() && n.Op != ir.OpBits && e.NodeType(n) != e.BitType {
		*e.Note(out) = v
	}
	*cached = coercion{v, out, t.ID()}
	return out
}

// bitOf returns bit i of a value.
func (e *Evaluator) bitOf(v ir.Ref, i int) ir.Ref {
	if v <= ir.True {
		return v
	}
	switch n := e.Node(v); {
	case n.Op == ir.OpInt:
		value, _ := e.IntOf(v)
		return ir.Bool(value>>(i%64)&1 != 0)
	case n.Op == ir.OpBits:
		if bits := e.Operands(n); i < len(bits) {
			return bits[i]
		}
	case e.NodeType(n) == e.BitType:
		return v
	case e.NodeType(n).Kind <= ir.KindBits:
		return e.BitOf(v, i)
	}
	fail("%s has no bit %d", e.describe(v), i)
	return ir.None
}
