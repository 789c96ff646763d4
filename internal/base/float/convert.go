package float

import (
	"math"
	"math/bits"
)

// Float64 returns the value of the source a.
func (f *Arithmetic) Float64(a uint64) float64 {
	if f.format == F32 {
		return float64(single(f.Source(a)))
	}
	return f.value(f.Source(a))
}

// FromFloat64 rounds x. A NaN means that an operation was invalid.
func (f *Arithmetic) FromFloat64(x float64) uint64 {
	if f.format <= F32 && f.Rounding == NearestEven {
		if result, ok := f.narrow(x); ok {
			return result
		}
	}
	from := &layouts[F64]
	return f.convert(from, choose(math.IsNaN(x), from.invalid(), math.Float64bits(x)), 0)
}

// Convert returns a, which has the format of from, in the format of f.
func (f *Arithmetic) Convert(from *Arithmetic, a uint64) uint64 {
	a = from.Source(a)
	if from.format <= F64 && from.isFinite(a) {
		if f.format == F64 && from.format != F64 {
			return math.Float64bits(from.widen(a))
		}
		if result, ok := f.narrow(from.widen(a)); ok && f.format <= F32 && f.Rounding == NearestEven {
			return result
		}
	}
	return f.convert(&from.layout, a, 0)
}

// ConvertScaled converts a × 2^scale, with one rounding.
func (f *Arithmetic) ConvertScaled(from *Arithmetic, a uint64, scale int) uint64 {
	return f.convert(&from.layout, from.Source(a), scale)
}

// ConvertStochastic converts a × 2^scale. It adds random/2^32 of the result's
// last place to the magnitude, and truncates. Of random it uses only as many
// leading bits as the result's significand is shorter than a's.
func (f *Arithmetic) ConvertStochastic(from *Arithmetic, a uint64, scale int, random uint32) uint64 {
	a = from.Source(a)
	n := from.unpack(a).scaled(scale)
	if !from.isFinite(a) || from.encodesNaN(a) || n.significand == 0 {
		return f.convert(&from.layout, a, 0)
	}
	precision, _ := f.place(n)
	kept, rest := n.split(precision)
	_, carry := bits.Add64(rest, uint64(random)<<32&^(math.MaxUint64>>(from.fraction-f.fraction)), 0)
	return f.encode(newNumber(n.negative, kept+carry, n.exponent+1-precision))
}

func (f *Arithmetic) convert(from *layout, a uint64, scale int) uint64 {
	negative := a&from.sign != 0
	switch {
	case from.encodesNaN(a):
		return f.convertNaN(from, a)
	case from.isFinite(a):
		return f.encode(from.unpack(a).scaled(scale))
	case f.format > F64:
		return f.overflow(negative) // the small formats saturate even an infinity
	}
	return f.signOf(negative) | f.infinity()
}

// encode is round for any format. One without a sign takes the magnitude.
func (f *Arithmetic) encode(n number) uint64 {
	if f.format != E8M0 || n.significand == 0 {
		return f.round(n)
	}
	// E8M0 has no denormals: its lowest exponent is an ordinary one.
	carry := int(n.roundTo(1, f.Rounding) >> 1)
	return f.pack(false, uint64(max(n.exponent+carry+int(f.bias), 0)))
}

// convertNaN keeps a NaN's sign and leading payload bits, except to and from the
// small formats, where every NaN is the negative one.
func (f *Arithmetic) convertNaN(from *layout, a uint64) uint64 {
	sign := f.signOf(a&from.sign != 0)
	switch {
	case f.specials == negativeZeroIsNaN:
		return f.sign
	case f.specials == allFinite:
		return sign | f.largest
	case f.specials == allOnesIsNaN:
		return f.sign | (f.largest + 1)
	case f.format > F64 || from.format > F64:
		return f.invalid()
	}
	nan := sign | f.infinity() | a<<(64-from.fraction)>>(64-f.fraction)
	// Narrowing always quiets, or the payload that is left might be an infinity's.
	return choose(f.fraction < from.fraction, nan|f.quietBit(), f.Quiet(nan))
}

// FromInt rounds an integer.
func (f *Arithmetic) FromInt(n int64) uint64 {
	return f.encode(newNumber(n < 0, uint64(max(n, -n)), 0))
}

// FromUint rounds an unsigned integer.
func (f *Arithmetic) FromUint(n uint64) uint64 { return f.encode(newNumber(false, n, 0)) }

// ToInt truncates a to a signed integer of the given width, and saturates. A NaN gives 0.
func (f *Arithmetic) ToInt(a uint64, width int) int64 {
	limit := uint64(1) << (width - 1)
	switch x := f.Float64(a); {
	case math.IsNaN(x):
		return 0
	case x >= float64(limit):
		return int64(limit - 1)
	case x <= -float64(limit):
		return int64(-limit)
	default:
		return int64(x)
	}
}

// ToUint is ToInt for an unsigned integer.
func (f *Arithmetic) ToUint(a uint64, width int) uint64 {
	half := uint64(1) << (width - 1)
	switch x := f.Float64(a); {
	case x >= 2*float64(half):
		return 2*half - 1
	case x > 0:
		return uint64(x)
	default:
		return 0
	}
}
