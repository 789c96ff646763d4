package wave

import "github.com/tdgen/tdgen/internal/base/float"

// Floats is the arithmetic of each floating-point type.
type Floats struct{ F16, BF16, F32, F64 Float }

func floatsOf(env *float.Env) Floats {
	return Floats{Float{env.F16}, Float{env.BF16}, Float{env.F32}, Float{env.F64}}
}

// Float is the arithmetic of one floating-point type under a wave's MODE, for
// kernels. Its methods take and return bit patterns, so that signalling NaNs
// survive on every host.
type Float struct{ of float.Arithmetic }

// Native reports whether Go's own arithmetic gives the same results as f, as
// long as no NaN is involved.
func (f *Float) Native() bool { return f.of.Native() }

// Unordered reports whether a or b is a NaN.
func (f *Float) Unordered(a, b uint64) bool { return f.of.Unordered(a, b) }

// Eq reports whether a equals b. Like Lt and Le, it is false of a NaN.
func (f *Float) Eq(a, b uint64) bool { return f.of.Eq(a, b) }

// Lt reports whether a is less than b.
func (f *Float) Lt(a, b uint64) bool { return f.of.Lt(a, b) }

// Le reports whether a is less than or equal to b.
func (f *Float) Le(a, b uint64) bool { return f.of.Le(a, b) }

// Min returns the smaller of a and b, where -0 is less than +0. It prefers a
// number to a NaN, except that a signalling NaN wins in IEEE mode.
func (f *Float) Min(a, b uint64) uint64 { return f.of.Min(a, b) }

// Max returns the larger of a and b, under the rules of Min.
func (f *Float) Max(a, b uint64) uint64 { return f.of.Max(a, b) }

// Add returns a+b.
func (f *Float) Add(a, b uint64) uint64 { return f.of.Add(a, b) }

// Sub returns a-b.
func (f *Float) Sub(a, b uint64) uint64 { return f.of.Sub(a, b) }

// Mul returns a*b.
func (f *Float) Mul(a, b uint64) uint64 { return f.of.Mul(a, b) }

// Fma returns a*b+c, rounded once.
func (f *Float) Fma(a, b, c uint64) uint64 { return f.of.Fma(a, b, c) }

// Sqrt returns the square root of a. The hardware's is only approximate.
func (f *Float) Sqrt(a uint64) uint64 { return f.of.Sqrt(a) }

// Exp2 returns 2 to the power a. The hardware's is only approximate.
func (f *Float) Exp2(a uint64) uint64 { return f.of.Exp2(a) }

// Log2 returns the binary logarithm of a. The hardware's is only approximate.
func (f *Float) Log2(a uint64) uint64 { return f.of.Log2(a) }

// Convert returns a, which has the type of from, in the type of f.
func (f *Float) Convert(from *Float, a uint64) uint64 { return f.of.Convert(&from.of, a) }
