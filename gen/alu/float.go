package alu

import "github.com/tdgen/tdgen/internal/base/float"

// Add returns x + y.
func Add[T Float](x, y T, mode *Mode) T {
	return fromBits[T](arithmeticOf[T](mode).Add(bitsOf(x), bitsOf(y)))
}

// Sub returns x - y.
func Sub[T Float](x, y T, mode *Mode) T {
	return fromBits[T](arithmeticOf[T](mode).Sub(bitsOf(x), bitsOf(y)))
}

// Mul returns x × y.
func Mul[T Float](x, y T, mode *Mode) T {
	return fromBits[T](arithmeticOf[T](mode).Mul(bitsOf(x), bitsOf(y)))
}

// AddNearest returns x + y as an atomic adds: to nearest even and keeping denormals, whatever the mode.
func AddNearest[T Float](x, y T, mode *Mode) T {
	return fromBits[T](arithmeticOf[T](mode).AddNearest(bitsOf(x), bitsOf(y)))
}

// FMA returns x × y + z, rounded once.
func FMA[T Float](x, y, z T, mode *Mode) T {
	return fromBits[T](arithmeticOf[T](mode).Fma(bitsOf(x), bitsOf(y), bitsOf(z)))
}

// ScaledFMA returns (x × y + z) × 2^power, rounded once. It never flushes its sources.
func ScaledFMA[T Float](x, y, z T, power int, mode *Mode) T {
	return fromBits[T](arithmeticOf[T](mode).ScaledFma(bitsOf(x), bitsOf(y), bitsOf(z), power))
}

// Min returns the smaller of x and y, where -0 is less than +0. A number beats a NaN,
// except that a signalling NaN wins in IEEE mode.
func Min[T Float](x, y T, mode *Mode) T {
	return fromBits[T](arithmeticOf[T](mode).Min(bitsOf(x), bitsOf(y)))
}

// Max returns the larger of x and y, under the rules of [Min].
func Max[T Float](x, y T, mode *Mode) T {
	return fromBits[T](arithmeticOf[T](mode).Max(bitsOf(x), bitsOf(y)))
}

// Equal reports whether x == y.
func Equal[T Float](x, y T, mode *Mode) bool { return arithmeticOf[T](mode).Eq(bitsOf(x), bitsOf(y)) }

// Less reports whether x < y.
func Less[T Float](x, y T, mode *Mode) bool { return arithmeticOf[T](mode).Lt(bitsOf(x), bitsOf(y)) }

// LessEqual reports whether x <= y.
func LessEqual[T Float](x, y T, mode *Mode) bool {
	return arithmeticOf[T](mode).Le(bitsOf(x), bitsOf(y))
}

// Unordered reports whether x or y is a NaN.
func Unordered[T Float](x, y T) bool { return arithmeticOf[T](nil).Unordered(bitsOf(x), bitsOf(y)) }

// Neg flips the sign bit of x.
func Neg[T Float](x T) T { return fromBits[T](bitsOf(x) ^ formatOf[T]().SignBit()) }

// Abs clears the sign bit of x.
func Abs[T Float](x T) T { return fromBits[T](bitsOf(x) &^ formatOf[T]().SignBit()) }

// Flush returns x, or a zero of its sign if it is denormal.
func Flush[T Float](x T) T { return fromBits[T](formatOf[T]().Flush(bitsOf(x))) }

// Class returns the number of the bit that selects x in v_cmp_class: 0 for a
// signalling NaN, 1 for a quiet one, and 2 to 9 for the kinds from -∞ up to +∞.
func Class[T Float](x T) uint32 { return uint32(formatOf[T]().Class(bitsOf(x))) }

// Floor rounds x down to a whole number.
func Floor[T Float](x T, mode *Mode) T {
	return fromBits[T](arithmeticOf[T](mode).Integral(bitsOf(x), float.TowardNegative))
}

// Ceil rounds x up to a whole number.
func Ceil[T Float](x T, mode *Mode) T {
	return fromBits[T](arithmeticOf[T](mode).Integral(bitsOf(x), float.TowardPositive))
}

// Trunc rounds x toward zero to a whole number.
func Trunc[T Float](x T, mode *Mode) T {
	return fromBits[T](arithmeticOf[T](mode).Integral(bitsOf(x), float.TowardZero))
}

// RoundEven rounds x to the nearest whole number, and a tie to the even one.
func RoundEven[T Float](x T, mode *Mode) T {
	return fromBits[T](arithmeticOf[T](mode).Integral(bitsOf(x), float.NearestEven))
}

// Ldexp returns x × 2^power.
func Ldexp[T Float](x T, power int32, mode *Mode) T {
	return fromBits[T](arithmeticOf[T](mode).Ldexp(bitsOf(x), int(power)))
}

// Clamp does to a result what the modifier clamp does: it limits x to [0, 1].
func Clamp[T Float](x T, mode *Mode) T { return fromBits[T](arithmeticOf[T](mode).Clamp(bitsOf(x))) }

// Omod does to a result what the modifier omod does: 1 doubles x, 2 quadruples it and 3 halves it.
// Before gfx12 it does nothing in IEEE mode, or where denormal results are kept.
func Omod[T Float](x T, omod uint32, mode *Mode) T {
	return fromBits[T](arithmeticOf[T](mode).Omod(bitsOf(x), uint8(omod&3)))
}
