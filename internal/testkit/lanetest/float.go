// Package lanetest holds what the tests of execution and of lowering share:
// naive references, which use none of the code under test, and test inputs.
package lanetest

import (
	"math"
	"math/big"
	"math/rand/v2"
	"sort"
)

// A Format is a floating-point type, whose values are held as bits.
type Format struct{ Bits, Fraction int }

// Formats has the types by their names in IR and in mnemonics.
var Formats = map[string]Format{"f16": {16, 10}, "bf16": {16, 7}, "f32": {32, 23}, "f64": {64, 52}}

// Sign returns the sign bit.
func (f Format) Sign() uint64 { return 1 << (f.Bits - 1) }

// Infinity returns the bits of +Inf.
func (f Format) Infinity() uint64 { return f.Sign() - 1<<f.Fraction }

// Quiet returns the bit that makes a NaN quiet.
func (f Format) Quiet() uint64 { return 1 << (f.Fraction - 1) }

// IsNaN reports whether v is a NaN.
func (f Format) IsNaN(v uint64) bool { return math.IsNaN(f.Value(v)) }

// IsSignaling reports whether v is a signalling NaN.
func (f Format) IsSignaling(v uint64) bool { return f.IsNaN(v) && v&f.Quiet() == 0 }

// Flush replaces a denormal with the zero of its sign.
func (f Format) Flush(v uint64) uint64 {
	if v&f.Infinity() == 0 {
		return v & f.Sign()
	}
	return v
}

// Value returns the number that v stands for.
func (f Format) Value(v uint64) float64 {
	x := f.finite(v &^ f.Sign())
	if v&f.Infinity() == f.Infinity() {
		x = math.Inf(1)
		if v&^f.Sign() != f.Infinity() {
			x = math.NaN()
		}
	}
	if v&f.Sign() != 0 {
		return math.Copysign(x, -1)
	}
	return x
}

// finite reads a magnitude as if the largest exponent were like any other.
func (f Format) finite(v uint64) float64 {
	bias := 1<<(f.Bits-f.Fraction-2) - 1
	exponent, significand := int(v>>f.Fraction), v%(1<<f.Fraction)
	if exponent > 0 {
		significand += 1 << f.Fraction
	}
	return math.Ldexp(float64(significand), max(exponent, 1)-bias-f.Fraction)
}

// Exact returns x with enough precision for sums and products of floats.
func Exact(x float64) *big.Float { return new(big.Float).SetPrec(1024).SetFloat64(x) }

// Round rounds x by searching for its two neighbours among all the type's values.
func (f Format) Round(x *big.Float, mode big.RoundingMode) uint64 {
	sign, away := uint64(0), mode == big.ToPositiveInf
	if x.Signbit() {
		sign, away = f.Sign(), mode == big.ToNegativeInf
	}
	if x.IsInf() {
		return sign | f.Infinity()
	}
	x = new(big.Float).Abs(x)
	v := uint64(sort.Search(int(f.Infinity()), func(v int) bool { return big.NewFloat(f.finite(uint64(v))).Cmp(x) > 0 })) - 1
	below, above := Exact(f.finite(v)), Exact(f.finite(v+1))
	if above.IsInf() { // beyond the largest double
		above.SetMantExp(Exact(1), 1024)
	}
	if below.Cmp(x) == 0 {
		return sign | v
	}
	side := below.Sub(x, below).Cmp(above.Sub(above, x))
	if away || mode == big.ToNearestEven && (side > 0 || side == 0 && v%2 == 1) {
		v++
	}
	return sign | v
}

// Of returns the nearest value to x, which is not a NaN.
func (f Format) Of(x float64) uint64 { return f.Round(Exact(x), big.ToNearestEven) }

// Random returns an edge case about half the time.
func (f Format) Random(r *rand.Rand) uint64 {
	one := f.Infinity() >> 1 & f.Infinity()
	edges := []uint64{
		0, 0, 1, 1<<f.Fraction - 1, 1 << f.Fraction, one - 1, one, one + 1, one - 1<<f.Fraction, one + 3<<f.Fraction,
		f.Infinity() - 1, f.Infinity(), f.Infinity() + 1, f.Infinity() | f.Quiet(), f.Sign() - 1,
	}
	switch sign := r.Uint64() & f.Sign(); r.IntN(4) {
	case 0:
		return r.Uint64() >> (64 - f.Bits)
	case 1:
		return sign | (one - 2<<f.Fraction + r.Uint64N(4<<f.Fraction))
	default:
		return sign | edges[r.IntN(len(edges))]
	}
}

// Random returns a value of a type such as "f16", or else an integer of some bits.
func Random(r *rand.Rand, typ string, bits int) uint64 {
	if f, ok := Formats[typ]; ok {
		return f.Random(r)
	}
	all := ^uint64(0) >> (64 - bits)
	edges := []uint64{0, 1, 2, 15, 16, 31, 32, 63, all / 2, all/2 + 1, all - 1, all, 0x0c0b0a09, 0x080d0307}
	if r.IntN(2) == 0 {
		return edges[r.IntN(len(edges))] & all
	}
	return r.Uint64() & all
}
