package lang

import "github.com/tdgen/tdgen/internal/base/float"

// atomicPrimitives is the arithmetic of memory, which is not that of the ALU.
var atomicPrimitives = []*Primitive{
	// To nearest even and keeping denormals, whatever MODE says.
	{Op: OpAddNearest, Name: "add_nearest", Over: Floats, Params: two, Result: tT, UsesMode: true, For: func(t, _ Type) Func {
		return func(e env, a, b, _ uint64) uint64 {
			f := *e.Of(t.Format)
			f.Rounding, f.FlushIn, f.FlushOut, f.Saturate = float.NearestEven, false, false, false
			return f.Add(a, b)
		}
	}},
}
