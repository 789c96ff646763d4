package float

import (
	"math"
	"math/bits"
)

func single(a uint64) float32 { return math.Float32frombits(uint32(a)) }
func double(a uint64) float64 { return math.Float64frombits(a) }

// accepts reports whether a result of the host's F32 or F64 arithmetic, on
// flushed sources, is also f's.
func (f *Arithmetic) accepts(result uint64) bool {
	magnitude := f.magnitude(result)
	mayFlush := f.FlushOut && magnitude-1 < f.smallestNormal()
	return f.Rounding == NearestEven && magnitude <= f.largest && !mayFlush
}

// widens reports whether 16-bit a and b can be computed in a float64, which has
// enough bits for a second rounding to nearest to change no sum or product.
func (f *Arithmetic) widens(a, b uint64) bool {
	return f.Rounding == NearestEven && f.isFinite(a) && f.isFinite(b)
}

// Add returns a+b.
func (f *Arithmetic) Add(a, b uint64) uint64 {
	a, b = f.Source(a), f.Source(b)
	switch {
	case f.format == F32:
		if sum := uint64(math.Float32bits(single(a) + single(b))); f.accepts(sum) {
			return sum
		}
	case f.format == F64:
		if sum := math.Float64bits(double(a) + double(b)); f.accepts(sum) {
			return sum
		}
	case f.widens(a, b):
		if sum, ok := f.narrow(f.widen(a) + f.widen(b)); ok {
			return sum
		}
	}
	return f.ScaledFma(a, f.one(), b, 0)
}

// AddNearest returns a+b, rounded to nearest even and keeping denormals, whatever MODE says.
func (f *Arithmetic) AddNearest(a, b uint64) uint64 {
	nearest := *f
	nearest.Rounding, nearest.FlushIn, nearest.FlushOut, nearest.Saturate = NearestEven, false, false, false
	return nearest.Add(a, b)
}

// Sub returns a-b. A NaN keeps its sign.
func (f *Arithmetic) Sub(a, b uint64) uint64 { return f.Add(a, choose(f.isNaN(b), b, b^f.sign)) }

// Mul returns a×b.
func (f *Arithmetic) Mul(a, b uint64) uint64 {
	a, b = f.Source(a), f.Source(b)
	switch {
	case f.format == F32:
		if product := uint64(math.Float32bits(single(a) * single(b))); f.accepts(product) {
			return product
		}
	case f.format == F64:
		if product := math.Float64bits(double(a) * double(b)); f.accepts(product) {
			return product
		}
	case f.widens(a, b):
		if product, ok := f.narrow(f.widen(a) * f.widen(b)); ok {
			return product
		}
	}
	zero := (a ^ b) & f.sign // of the product's sign, so that adding it changes nothing
	return f.ScaledFma(a, b, zero, 0)
}

// Fma returns a×b + c, rounded once.
func (f *Arithmetic) Fma(a, b, c uint64) uint64 {
	a, b, c = f.Source(a), f.Source(b), f.Source(c)
	// Below F64 the product is exact in a double, and a second rounding of the sum
	// can go wrong only at a tie or in a denormal.
	switch {
	case f.format == F32:
		exact := float64(single(a))*float64(single(b)) + float64(single(c))
		sum := uint64(math.Float32bits(float32(exact)))
		if f.accepts(sum) && !f.isHalfway(exact) && (f.magnitude(sum) > f.smallestNormal() || exact == 0) {
			return sum
		}
	case f.format == F64:
		// Without the instruction, the host's FMA can give a zero the wrong sign.
		if sum := math.Float64bits(math.FMA(double(a), double(b), double(c))); f.accepts(sum) && f.magnitude(sum) != 0 {
			return sum
		}
	case f.widens(a, b) && f.isFinite(c):
		exact := f.widen(a)*f.widen(b) + f.widen(c)
		if sum, ok := f.narrow(exact); ok && !f.isHalfway(exact) {
			return sum
		}
	}
	return f.ScaledFma(a, b, c, 0)
}

// ScaledFma returns (a×b + c) × 2^scale, rounded once. It never flushes its sources.
func (f *Arithmetic) ScaledFma(a, b, c uint64, scale int) uint64 {
	if f.isFinite(a) && f.isFinite(b) && f.isFinite(c) {
		sum := fuse(f.unpack(a), f.unpack(b), f.unpack(c), f.Rounding == TowardNegative)
		return f.round(sum.scaled(scale))
	}
	infiniteProduct := f.isInfinite(a) || f.isInfinite(b)
	productSign := (a ^ b) & f.sign
	switch {
	case infiniteProduct && min(f.magnitude(a), f.magnitude(b)) == 0:
		return f.invalid() // even if c is a NaN
	case f.isNaN(a):
		return f.Quiet(a)
	case f.isNaN(b):
		return f.Quiet(b)
	case f.isNaN(c):
		return f.Quiet(c)
	case !infiniteProduct:
		return c
	case f.isInfinite(c) && c&f.sign != productSign:
		return f.invalid()
	}
	return productSign | f.infinity()
}

// Rcp returns 1/a. The hardware's is only approximate.
func (f *Arithmetic) Rcp(a uint64) uint64 {
	a = f.Source(a)
	if f.format == F32 {
		if quotient := uint64(math.Float32bits(1 / single(a))); f.accepts(quotient) {
			return quotient
		}
	}
	switch {
	case f.isNaN(a):
		return f.Quiet(a)
	case f.magnitude(a) == 0 || f.isInfinite(a):
		return a ^ f.infinity()
	}
	n := f.unpack(a)
	quotient, remainder := bits.Div64(1<<62, 0, n.significand)
	return f.round(newNumber(n.negative, quotient|min(remainder, 1), -63-n.exponent))
}

// Sqrt returns the square root of a. The hardware's is only approximate.
func (f *Arithmetic) Sqrt(a uint64) uint64 {
	a = f.Source(a)
	if f.format != F64 || f.Rounding == NearestEven || a == 0 || a > f.largest {
		return f.apply(math.Sqrt, a)
	}
	// The root of a number in [1, 4) has a residue that neither overflows nor
	// underflows, and whose sign says on which side the exact root lies.
	half := f.unpack(a).exponent >> 1
	reduced := math.Ldexp(double(a), -2*half)
	nearest := math.Sqrt(reduced)
	root := f.unpack(math.Float64bits(nearest))
	if residue := math.FMA(-nearest, nearest, reduced); residue != 0 {
		nudged := choose(residue > 0, root.significand+1, root.significand-1)
		root = newNumber(false, nudged, root.exponent-63)
	}
	root.exponent += half
	return f.round(root)
}

// Ldexp returns a × 2^scale.
func (f *Arithmetic) Ldexp(a uint64, scale int) uint64 {
	if !f.isFinite(a) {
		return choose(f.isNaN(a), f.Quiet(a), a)
	}
	return f.round(f.unpack(f.Source(a)).scaled(scale))
}

// Integral rounds a to a whole number in the given direction.
func (f *Arithmetic) Integral(a uint64, direction Rounding) uint64 {
	switch direction {
	case NearestEven:
		return f.apply(math.RoundToEven, a)
	case TowardPositive:
		return f.apply(math.Ceil, a)
	case TowardNegative:
		return f.apply(math.Floor, a)
	default:
		return f.apply(math.Trunc, a)
	}
}
