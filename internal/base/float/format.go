// Package float is the floating-point arithmetic of AMD GPUs: exactly rounded,
// under every value of the MODE register.
//
// A number is its bit pattern, in the low bits of a uint64 whose other bits are
// zero, so that signalling NaNs survive on every host. Each operation first
// tries the host's arithmetic and otherwise works on integers. None allocates.
package float

import (
	"math"
	"math/bits"
)

// A Format is a floating-point encoding.
type Format uint8

// The first four formats have arithmetic. The small ones can only be converted.
const (
	F16 Format = iota
	BF16
	F32
	F64
	FP8     // OCP's E4M3
	BF8     // OCP's E5M2
	FP8FNUZ // gfx942's E4M3: finite, with one zero and one NaN
	BF8FNUZ // gfx942's E5M2
	FP6     // E2M3
	BF6     // E3M2
	FP4     // E2M1
	E8M0    // a power of two, with no sign and no zero
	E5M3    // no sign
	formatCount
)

// specials says which patterns of a format are not finite numbers.
type specials uint8

const (
	infinitiesAndNaNs specials = iota // as in IEEE 754
	allOnesIsNaN
	negativeZeroIsNaN
	allFinite
)

// A layout is the fields of a format.
type layout struct {
	sign     uint64 // zero if there is none
	largest  uint64 // the largest finite number
	bias     int16
	fraction uint8 // the number of stored significand bits
	specials specials
	format   Format
}

var layouts = [formatCount]layout{
	F16:     {1 << 15, 0x7bff, 15, 10, infinitiesAndNaNs, F16},
	BF16:    {1 << 15, 0x7f7f, 127, 7, infinitiesAndNaNs, BF16},
	F32:     {1 << 31, 0x7f7fffff, 127, 23, infinitiesAndNaNs, F32},
	F64:     {1 << 63, 0x7fefffffffffffff, 1023, 52, infinitiesAndNaNs, F64},
	FP8:     {1 << 7, 0x7e, 7, 3, allOnesIsNaN, FP8},
	BF8:     {1 << 7, 0x7b, 15, 2, infinitiesAndNaNs, BF8},
	FP8FNUZ: {1 << 7, 0x7f, 8, 3, negativeZeroIsNaN, FP8FNUZ},
	BF8FNUZ: {1 << 7, 0x7f, 16, 2, negativeZeroIsNaN, BF8FNUZ},
	FP6:     {1 << 5, 0x1f, 1, 3, allFinite, FP6},
	BF6:     {1 << 5, 0x1f, 3, 2, allFinite, BF6},
	FP4:     {1 << 3, 0x7, 1, 1, allFinite, FP4},
	E8M0:    {0, 0xfe, 127, 0, allOnesIsNaN, E8M0},
	E5M3:    {0, 0xfe, 15, 3, allOnesIsNaN, E5M3},
}

var formatNames = [formatCount]string{
	"f16", "bf16", "f32", "f64", "fp8", "bf8", "fp8fnuz", "bf8fnuz", "fp6", "bf6", "fp4", "e8m0", "e5m3",
}

func (f Format) String() string { return formatNames[f] }

// Bits returns the width of the format.
func (f Format) Bits() int { return bits.Len64(layouts[f].sign | layouts[f].largest) }

// SignBit returns the bit that holds the sign, or 0 if there is none.
func (f Format) SignBit() uint64 { return layouts[f].sign }

// Value returns the number that a encodes, which a float64 always holds exactly.
func (f Format) Value(a uint64) float64 { return layouts[f].value(a) }

// Format returns the format of the numbers.
func (l *layout) Format() Format { return l.format }

func (l *layout) magnitude(a uint64) uint64 { return a &^ l.sign }
func (l *layout) infinity() uint64          { return l.largest + 1 }
func (l *layout) smallestNormal() uint64    { return 1 << (l.fraction & 63) }
func (l *layout) quietBit() uint64          { return l.smallestNormal() >> 1 }
func (l *layout) one() uint64               { return uint64(l.bias) << (l.fraction & 63) }

// These three hold only for formats with infinities.
func (l *layout) isFinite(a uint64) bool   { return l.magnitude(a) <= l.largest }
func (l *layout) isInfinite(a uint64) bool { return l.magnitude(a) == l.infinity() }
func (l *layout) isNaN(a uint64) bool      { return l.magnitude(a) > l.infinity() }

func (l *layout) isSignaling(a uint64) bool { return l.isNaN(a) && a&l.quietBit() == 0 }

// invalid returns the result of an operation such as 0 × ∞.
func (l *layout) invalid() uint64 { return l.sign | l.infinity() | l.quietBit() }

func (l *layout) signOf(negative bool) uint64 { return choose(negative, l.sign, 0) }

// encodesNaN is isNaN for any format.
func (l *layout) encodesNaN(a uint64) bool {
	switch l.specials {
	case allOnesIsNaN:
		return l.magnitude(a) > l.largest
	case negativeZeroIsNaN:
		return a == l.sign
	case infinitiesAndNaNs, allFinite:
	}
	return l.isNaN(a)
}

const (
	doubleFraction = 52
	doubleBias     = 1023
	doubleSign     = 1 << 63
)

func (l *layout) value(a uint64) float64 {
	switch {
	case l.format == F64:
		return math.Float64frombits(a)
	case l.encodesNaN(a):
		return math.NaN()
	case !l.isFinite(a):
		return math.Inf(choose(a&l.sign != 0, -1, 1))
	case l.format == E8M0:
		return math.Ldexp(1, int(a)-int(l.bias))
	}
	return l.widen(a)
}

// widen returns the value of a finite number. Placed in a double's fields the
// number, denormal or not, is too small by the difference of the biases.
func (l *layout) widen(a uint64) float64 {
	sign := choose[uint64](a&l.sign != 0, doubleSign, 0)
	placed := math.Float64frombits(sign | l.magnitude(a)<<((doubleFraction-l.fraction)&63))
	return placed * math.Float64frombits(uint64(2*doubleBias-l.bias)<<doubleFraction)
}

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
