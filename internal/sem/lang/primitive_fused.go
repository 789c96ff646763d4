package lang

// Translation makes each of these out of two others, to save a pass over the lanes.
var fusedPrimitives = []*Primitive{
	{Op: OpNe, Name: "ne", Over: Integers, Params: two, Result: tBool,
		For: always(func(_ env, a, b, _ uint64) uint64 { return Bit(a != b) })},
	{Op: OpAndNot, Name: "and_not", Over: Integers, Params: two, Result: tT,
		For: always(func(_ env, a, b, _ uint64) uint64 { return a &^ b })},
	{Op: OpShiftAdd, Name: "shift_add", Over: Integers, Params: []Param{tT, tU32, tT}, Result: tT,
		For: always(func(_ env, a, count, c uint64) uint64 { return a<<(count%32) + c })},
	{Op: OpAddBit, Name: "add_bit", Params: []Param{tBool, tU32}, Result: tU32,
		For: always(func(_ env, carry, a, _ uint64) uint64 { return a + carry })},
	{Op: OpNegatedFMA, Name: "negated_fma", Over: Floats, Params: three, Result: tT, UsesMode: true, For: func(t, _ Type) Func {
		return func(e env, a, b, c uint64) uint64 { return e.Of(t.Format).Fma(a^t.SignBit(), b, c) }
	}},
	{Op: OpMulWide, Name: "mul_wide", Over: Integers, Params: two, Result: tNamed, For: func(t, _ Type) Func {
		return func(_ env, a, b, _ uint64) uint64 { return uint64(t.Extend(a) * t.Extend(b)) }
	}},
}
