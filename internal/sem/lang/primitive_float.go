package lang

import "github.com/tdgen/tdgen/internal/base/float"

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

func integral(name string, direction float.Rounding) *Primitive {
	return unaryFloat(name, func(f arithmetic, a uint64) uint64 { return f.Integral(a, direction) })
}

// scaledFma is an fma that keeps denormal sources, and scales by steps of
// v_div_scale before it rounds.
func scaledFma(name string, steps int) *Primitive {
	return &Primitive{Name: name, Over: Floats, Params: three, Result: tT, UsesMode: true, For: func(t, _ Type) Func {
		scale := steps * 2 * int(t.Bits) // a step is 2^64 in f32 and 2^128 in f64
		return func(e env, a, b, c uint64) uint64 { return e.Of(t.Format).ScaledFma(a, b, c, scale) }
	}}
}

// floatConversion is a conversion between floats that overrides MODE. It is
// given copies of both formats' arithmetic, and its arguments after the first.
func floatConversion(name string, params []Param, f func(to, from float.Arithmetic, a, b, c uint64) uint64) *Primitive {
	return &Primitive{
		Name: name, Over: Floats | SmallFloats, Params: params, Result: tNamed, UsesMode: true,
		For: func(t, r Type) Func {
			return func(e env, a, b, c uint64) uint64 { return f(*e.Of(r.Format), *e.Of(t.Format), a, b, c) }
		},
	}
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
	approximate(unaryFloat("rcp", arithmetic.Rcp)),
	approximate(unaryFloat("rsq", arithmetic.Rsq)),
	approximate(unaryFloat("sin", arithmetic.Sin)), // of an angle in turns
	approximate(unaryFloat("cos", arithmetic.Cos)),
	approximate(unaryFloat("tanh", arithmetic.Tanh)),

	integral("floor", float.TowardNegative),
	integral("ceil", float.TowardPositive),
	integral("trunc", float.TowardZero),
	integral("round_even", float.NearestEven),
	{Name: "ldexp", Over: Floats, Params: []Param{tT, tI32}, Result: tT, UsesMode: true, For: func(t, _ Type) Func {
		return func(e env, a, power, _ uint64) uint64 { return e.Of(t.Format).Ldexp(a, int(I32.Extend(power))) }
	}},
	// A denormal becomes a zero of its sign, whatever MODE says.
	{Name: "flush", Over: Floats, Params: one, Result: tT, For: func(t, _ Type) Func {
		return func(_ env, a, _, _ uint64) uint64 { return t.Format.Flush(a) }
	}},

	// The bit that selects a value in v_cmp_class.
	{Name: "class_number", Over: Floats, Params: one, Result: tU32, For: func(t, _ Type) Func {
		return func(_ env, a, _, _ uint64) uint64 { return uint64(t.Format.Class(a)) }
	}},

	scaledFma("fma_unflushed", 0),
	scaledFma("fma_scaled_up", 1),
	scaledFma("fma_scaled_down", -1),
	// The 53 bits of 2/π that follow so many, times a power of two.
	{Name: "two_over_pi", Params: []Param{tU32, tI32}, Result: Param{Type: F64}, UsesMode: true,
		For: always(func(e env, skipped, power, _ uint64) uint64 {
			return e.F64.TwoOverPi(uint(skipped), int(I32.Extend(power)))
		})},

	// What the clamp and omod modifiers do to a result.
	unaryFloat("clamp_unit", arithmetic.Clamp),
	{Name: "omod", Over: Floats, Params: []Param{tT, tU32}, Result: tT, UsesMode: true, For: func(t, _ Type) Func {
		return func(e env, a, omod, _ uint64) uint64 { return e.Of(t.Format).Omod(a, uint8(omod&3)) }
	}},

	// Between numbers of which at least one is a float. To an integer it truncates and saturates.
	{Name: "convert", Over: Numbers, Params: one, Result: tNamed, UsesMode: true, For: convert},
	floatConversion("convert_toward_zero", one, func(to, from float.Arithmetic, a, _, _ uint64) uint64 {
		to.Rounding = float.TowardZero
		return to.Convert(&from, a)
	}),
	// To nearest even, and keeping denormals.
	floatConversion("convert_ieee", one, func(to, from float.Arithmetic, a, _, _ uint64) uint64 {
		to.Rounding, to.FlushOut, from.FlushIn = float.NearestEven, false, false
		return to.Convert(&from, a)
	}),
	// Times a power of two, and then to nearest even.
	floatConversion("convert_scaled", []Param{tT, tI32}, func(to, from float.Arithmetic, a, power, _ uint64) uint64 {
		to.Rounding = float.NearestEven
		return to.ConvertScaled(&from, a, int(I32.Extend(power)))
	}),
	// Likewise, but the last argument's leading bits are added below the last place kept, and the sum is truncated.
	floatConversion("convert_stochastic", []Param{tT, tI32, tU32}, func(to, from float.Arithmetic, a, power, random uint64) uint64 {
		to.Rounding = float.NearestEven // which decides what an overflow gives
		return to.ConvertStochastic(&from, a, int(I32.Extend(power)), uint32(random))
	}),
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
