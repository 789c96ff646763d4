package lang

import "github.com/tdgen/tdgen/internal/base/float"

type arithmetic = *float.Arithmetic

func unaryFloat(op Op, name string, f func(arithmetic, uint64) uint64) *Primitive {
	return &Primitive{Op: op, Name: name, Over: Floats, Params: one, Result: tT, UsesMode: true, For: func(t, _ Type) Func {
		return func(e env, a, _, _ uint64) uint64 { return f(e.Of(t.Format), a) }
	}}
}

func binaryFloat(op Op, name, operator string, f func(arithmetic, uint64, uint64) uint64) *Primitive {
	return &Primitive{Op: op, Name: name, Operator: operator, Over: Floats, Params: two, Result: tT, UsesMode: true, For: func(t, _ Type) Func {
		return func(e env, a, b, _ uint64) uint64 { return f(e.Of(t.Format), a, b) }
	}}
}

func floatTest(op Op, name, operator string, f func(arithmetic, uint64, uint64) bool) *Primitive {
	return &Primitive{Op: op, Name: name, Operator: operator, Over: Floats, Params: two, Result: tBool, UsesMode: true, For: func(t, _ Type) Func {
		return func(e env, a, b, _ uint64) uint64 { return Bit(f(e.Of(t.Format), a, b)) }
	}}
}

func integral(op Op, name string, direction float.Rounding) *Primitive {
	return unaryFloat(op, name, func(f arithmetic, a uint64) uint64 { return f.Integral(a, direction) })
}

// scaledFma is an fma that keeps denormal sources, and scales by steps of
// v_div_scale before it rounds.
func scaledFma(op Op, name string, steps int) *Primitive {
	return &Primitive{Op: op, Name: name, Over: Floats, Params: three, Result: tT, UsesMode: true, For: func(t, _ Type) Func {
		scale := steps * 2 * int(t.Bits) // a step is 2^64 in f32 and 2^128 in f64
		return func(e env, a, b, c uint64) uint64 { return e.Of(t.Format).ScaledFma(a, b, c, scale) }
	}}
}

// floatConversion is a conversion between floats that overrides MODE. It is
// given copies of both formats' arithmetic, and its arguments after the first.
func floatConversion(op Op, name string, params []Param, f func(to, from float.Arithmetic, a, b, c uint64) uint64) *Primitive {
	return &Primitive{
		Op: op, Name: name, Over: Floats | SmallFloats, Params: params, Result: tNamed, UsesMode: true,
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
	binaryFloat(OpAdd, "add", "+", arithmetic.Add),
	binaryFloat(OpSub, "sub", "-", arithmetic.Sub),
	binaryFloat(OpMul, "mul", "*", arithmetic.Mul),
	binaryFloat(OpMin, "min", "", arithmetic.Min),
	binaryFloat(OpMax, "max", "", arithmetic.Max),
	{Op: OpFMA, Name: "fma", Over: Floats, Params: three, Result: tT, UsesMode: true, For: func(t, _ Type) Func {
		return func(e env, a, b, c uint64) uint64 { return e.Of(t.Format).Fma(a, b, c) }
	}},
	{Op: OpNeg, Name: "neg", Operator: "-", Over: Floats, Params: one, Result: tT, For: func(t, _ Type) Func {
		return func(_ env, a, _, _ uint64) uint64 { return a ^ t.SignBit() }
	}},
	{Op: OpAbs, Name: "abs", Over: Floats, Params: one, Result: tT, For: func(t, _ Type) Func {
		return func(_ env, a, _, _ uint64) uint64 { return a &^ t.SignBit() }
	}},

	floatTest(OpEq, "eq", "==", arithmetic.Eq),
	floatTest(OpLt, "lt", "<", arithmetic.Lt),
	floatTest(OpLe, "le", "<=", arithmetic.Le),
	floatTest(OpUnordered, "unordered", "", arithmetic.Unordered),

	approximate(unaryFloat(OpSqrt, "sqrt", arithmetic.Sqrt)),
	approximate(unaryFloat(OpExp2, "exp2", arithmetic.Exp2)),
	approximate(unaryFloat(OpLog2, "log2", arithmetic.Log2)),
	approximate(unaryFloat(OpRcp, "rcp", arithmetic.Rcp)),
	approximate(unaryFloat(OpRsq, "rsq", arithmetic.Rsq)),
	approximate(unaryFloat(OpSin, "sin", arithmetic.Sin)), // of an angle in turns
	approximate(unaryFloat(OpCos, "cos", arithmetic.Cos)),
	approximate(unaryFloat(OpTanh, "tanh", arithmetic.Tanh)),

	integral(OpFloor, "floor", float.TowardNegative),
	integral(OpCeil, "ceil", float.TowardPositive),
	integral(OpTrunc, "trunc", float.TowardZero),
	integral(OpRoundEven, "round_even", float.NearestEven),
	{Op: OpLdexp, Name: "ldexp", Over: Floats, Params: []Param{tT, tI32}, Result: tT, UsesMode: true, For: func(t, _ Type) Func {
		return func(e env, a, power, _ uint64) uint64 { return e.Of(t.Format).Ldexp(a, int(I32.Extend(power))) }
	}},
	// A denormal becomes a zero of its sign, whatever MODE says.
	{Op: OpFlush, Name: "flush", Over: Floats, Params: one, Result: tT, For: func(t, _ Type) Func {
		return func(_ env, a, _, _ uint64) uint64 { return t.Format.Flush(a) }
	}},

	// The bit that selects a value in v_cmp_class.
	{Op: OpClassNumber, Name: "class_number", Over: Floats, Params: one, Result: tU32, For: func(t, _ Type) Func {
		return func(_ env, a, _, _ uint64) uint64 { return uint64(t.Format.Class(a)) }
	}},

	scaledFma(OpFMAUnflushed, "fma_unflushed", 0),
	scaledFma(OpFMAScaledUp, "fma_scaled_up", 1),
	scaledFma(OpFMAScaledDown, "fma_scaled_down", -1),
	// The 53 bits of 2/π that follow so many, times a power of two.
	{Op: OpTwoOverPi, Name: "two_over_pi", Params: []Param{tU32, tI32}, Result: Param{Type: F64}, UsesMode: true,
		For: always(func(e env, skipped, power, _ uint64) uint64 {
			return e.F64.TwoOverPi(uint(skipped), int(I32.Extend(power)))
		})},

	// What the clamp and omod modifiers do to a result.
	unaryFloat(OpClampUnit, "clamp_unit", arithmetic.Clamp),
	{Op: OpOmod, Name: "omod", Over: Floats, Params: []Param{tT, tU32}, Result: tT, UsesMode: true, For: func(t, _ Type) Func {
		return func(e env, a, omod, _ uint64) uint64 { return e.Of(t.Format).Omod(a, uint8(omod&3)) }
	}},

	// Between numbers of which at least one is a float. To an integer it truncates and saturates.
	{Op: OpConvert, Name: "convert", Over: Numbers, Params: one, Result: tNamed, UsesMode: true, For: convert},
	floatConversion(OpConvertTowardZero, "convert_toward_zero", one, func(to, from float.Arithmetic, a, _, _ uint64) uint64 {
		to.Rounding = float.TowardZero
		return to.Convert(&from, a)
	}),
	// To nearest even, and keeping denormals.
	floatConversion(OpConvertIeee, "convert_ieee", one, func(to, from float.Arithmetic, a, _, _ uint64) uint64 {
		to.Rounding, to.FlushOut, from.FlushIn = float.NearestEven, false, false
		return to.Convert(&from, a)
	}),
	// Times a power of two, and then to nearest even.
	floatConversion(OpConvertScaled, "convert_scaled", []Param{tT, tI32}, func(to, from float.Arithmetic, a, power, _ uint64) uint64 {
		to.Rounding = float.NearestEven
		return to.ConvertScaled(&from, a, int(I32.Extend(power)))
	}),
	// Likewise, but the last argument's leading bits are added below the last place kept, and the sum is truncated.
	floatConversion(OpConvertStochastic, "convert_stochastic", []Param{tT, tI32, tU32}, func(to, from float.Arithmetic, a, power, random uint64) uint64 {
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
