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
func (f *Arithmetic) Log2(a uint64) uint64 {
	return f.apply(func(x float64) float64 {
		if 1 < x && x < 2 { // where math.Log2 loses bits by cancellation
			return math.Log(x) * math.Log2E
		}
		return math.Log2(x)
	}, a)
}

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

// twoOverPi is the first 1,201 bits of 2/π, which is all that the hardware has.
var twoOverPi = [...]uint64{
	0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
	0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
	0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
	0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000,
}

// TwoOverPi returns the 53 bits of 2/π that follow its first skipped bits, in
// their place, times 2^scale and truncated.
func (f *Arithmetic) TwoOverPi(skipped uint, scale int) uint64 {
	var window [2]uint64
	copy(window[:], twoOverPi[min(skipped/64, uint(len(twoOverPi))):])
	const width = doubleFraction + 1
	segment := (window[0]<<(skipped%64) | window[1]>>(64-skipped%64)) >> (64 - width)
	truncating := *f
	truncating.Rounding = TowardZero
	return truncating.round(newNumber(false, segment, scale-int(skipped)-width))
}
