package float

import "math"

// The hardware only approximates these functions. Here they are computed in
// double precision and then rounded.

func (f *Arithmetic) apply(function func(float64) float64, a uint64) uint64 {
	if f.isNaN(a) {
		return f.Quiet(a)
	}
	return f.FromFloat64(function(f.Float64(a)))
}

// Rsq returns 1 over the square root of a.
func (f *Arithmetic) Rsq(a uint64) uint64 {
	return f.apply(func(x float64) float64 { return 1 / math.Sqrt(x) }, a)
}

// Exp2 returns 2 to the power a.
func (f *Arithmetic) Exp2(a uint64) uint64 {
	return f.apply(func(x float64) float64 {
		// In a narrower format a finite power must stay finite and not zero, for
		// MODE to say how it is rounded.
		if f.format != F64 && math.Abs(x) > 1000 && !math.IsInf(x, 0) {
			x = math.Copysign(1000, x)
		}
		return math.Exp2(x)
	}, a)
}

// Log2 returns the binary logarithm of a.
func (f *Arithmetic) Log2(a uint64) uint64 { return f.apply(math.Log2, a) }

// Tanh returns the hyperbolic tangent of a.
func (f *Arithmetic) Tanh(a uint64) uint64 { return f.apply(math.Tanh, a) }

// Sin returns the sine of a turns, that is of 2πa radians.
func (f *Arithmetic) Sin(a uint64) uint64 { return f.apply(sinTurns, a) }

// Cos returns the cosine of a turns.
func (f *Arithmetic) Cos(a uint64) uint64 { return f.apply(cosTurns, a) }

// The angle is folded into a quarter turn before π is involved. Folding is
// exact, so the zeros are too, and they are positive but for sin(-0).

func sinTurns(x float64) float64 {
	if x == 0 {
		return x
	}
	x -= math.RoundToEven(x)
	if math.Abs(x) > 0.25 {
		x = math.Copysign(0.5, x) - x
	}
	return math.Sin(2 * math.Pi * x)
}

func cosTurns(x float64) float64 {
	return math.Sin(2 * math.Pi * (0.25 - math.Abs(x-math.RoundToEven(x))))
}
