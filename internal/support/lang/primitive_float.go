package lang

import "github.com/tdgen/tdgen/internal/support/float"

type arithmetic = *float.Arithmetic

func unaryFloat(name string, f func(arithmetic, uint64) uint64) *Primitive {
	return &Primitive{Name: name, Over: Floats, Params: one, Result: tT, UsesMode: true, For: func(t, _ Type) Func {
		return func(e env, a, _, _ uint64) uint64 { return f(e.Of(t.Format), a) }
	}}
}

func binaryFloat(name, operator string, f func(arithmetic, uint64, uint64) uint64) *Primitive {
	return &Primitive{Name: name, Operator: operator, Over: Floats, Params: two, Result: tT, UsesMode: true, For: func(t, _ Type) Func {
		return func(e env, a, b, _ uint64) uint64 { return f(e.Of(t.Format), a, b) }
	}}
}

func floatTest(name, operator string, f func(arithmetic, uint64, uint64) bool) *Primitive {
	return &Primitive{Name: name, Operator: operator, Over: Floats, Params: two, Result: tBool, UsesMode: true, For: func(t, _ Type) Func {
		return func(e env, a, b, _ uint64) uint64 { return Bit(f(e.Of(t.Format), a, b)) }
	}}
}

func approximate(p *Primitive) *Primitive {
	p.Inexact = true
	return p
}

var floatPrimitives = []*Primitive{
	binaryFloat("add", "+", arithmetic.Add),
	binaryFloat("sub", "-", arithmetic.Sub),
	binaryFloat("mul", "*", arithmetic.Mul),
	binaryFloat("min", "", arithmetic.Min),
	binaryFloat("max", "", arithmetic.Max),
	{Name: "fma", Over: Floats, Params: three, Result: tT, UsesMode: true, For: func(t, _ Type) Func {
		return func(e env, a, b, c uint64) uint64 { return e.Of(t.Format).Fma(a, b, c) }
	}},
	{Name: "neg", Operator: "-", Over: Floats, Params: one, Result: tT, For: func(t, _ Type) Func {
		return func(_ env, a, _, _ uint64) uint64 { return a ^ t.SignBit() }
	}},
	{Name: "abs", Over: Floats, Params: one, Result: tT, For: func(t, _ Type) Func {
		return func(_ env, a, _, _ uint64) uint64 { return a &^ t.SignBit() }
	}},

	floatTest("eq", "==", arithmetic.Eq),
	floatTest("lt", "<", arithmetic.Lt),
	floatTest("le", "<=", arithmetic.Le),
	floatTest("unordered", "", arithmetic.Unordered),

	approximate(unaryFloat("sqrt", arithmetic.Sqrt)),
	approximate(unaryFloat("exp2", arithmetic.Exp2)),
	approximate(unaryFloat("log2", arithmetic.Log2)),

	// What the clamp and omod modifiers do to a result.
	unaryFloat("clamp_unit", arithmetic.Clamp),
	{Name: "omod", Over: Floats, Params: []Param{tT, tU32}, Result: tT, UsesMode: true, For: func(t, _ Type) Func {
		return func(e env, a, omod, _ uint64) uint64 { return e.Of(t.Format).Omod(a, uint8(omod&3)) }
	}},

	// Between numbers of which at least one is a float. To an integer it truncates and saturates.
	{Name: "convert", Over: Numbers, Params: one, Result: tNamed, UsesMode: true, For: convert},
}

func convert(t, r Type) Func {
	return func(e env, a, _, _ uint64) uint64 {
		switch {
		case t.Kind == Signed:
			return e.Of(r.Format).FromInt(t.Extend(a))
		case t.Kind == Unsigned:
			return e.Of(r.Format).FromUint(a)
		case r.Kind == Signed:
			return uint64(e.Of(t.Format).ToInt(a, int(r.Bits)))
		case r.Kind == Unsigned:
			return e.Of(t.Format).ToUint(a, int(r.Bits))
		}
		return e.Of(r.Format).Convert(e.Of(t.Format), a)
	}
}
