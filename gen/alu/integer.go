package alu

import (
	"math/bits"
	"unsafe"

	"github.com/tdgen/tdgen/internal/sem/lang"
)

func widthOf[T Integer]() int { return 8 * int(unsafe.Sizeof(T(0))) }

func isSigned[T Integer]() bool { return ^T(0) < 0 }

func limits[T Integer]() (smallest, largest T) {
	if isSigned[T]() {
		smallest = 1 << (widthOf[T]() - 1)
	}
	return smallest, ^smallest
}

// If returns yes if the condition holds, and otherwise no.
func If[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// Bit returns 1 for true and 0 for false.
func Bit[T Integer](b bool) T { return If[T](b, 1, 0) }

// Magnitude returns x without its sign. The most negative number stays as it is.
func Magnitude[T Integer](x T) T { return If(x < 0, -x, x) }

// Div returns x / y, or 0 if y is 0.
func Div[T Integer](x, y T) T {
	if y == 0 {
		return 0
	}
	return x / y
}

// Rem returns x % y, or x if y is 0.
func Rem[T Integer](x, y T) T { return x - Div(x, y)*y }

// MulHigh returns the high half of the exact product of x and y.
func MulHigh[T Integer](x, y T) T {
	if width := widthOf[T](); width < 64 {
		return T(uint64(x) * uint64(y) >> width)
	}
	high, _ := bits.Mul64(uint64(x), uint64(y))
	// As an unsigned number, a negative factor is too large by 2^64.
	return T(high) - If(x < 0, y, 0) - If(y < 0, x, 0)
}

// SaturatingAdd returns x + y, or the limit of T that the sum passes.
func SaturatingAdd[T Integer](x, y T) T {
	smallest, largest := limits[T]()
	return If((x+y < x) == (y < 0), x+y, If(y < 0, smallest, largest))
}

// SaturatingSub returns x - y, or the limit of T that the difference passes.
func SaturatingSub[T Integer](x, y T) T {
	smallest, largest := limits[T]()
	return If((x-y > x) == (y < 0), x-y, If(y < 0, largest, smallest))
}

// Saturate returns the value of To that is nearest to x.
func Saturate[To, From Integer](x From) To {
	smallest, largest := limits[To]()
	if x < 0 {
		return To(max(int64(x), int64(smallest)))
	}
	return To(min(uint64(x), uint64(largest)))
}

// PermuteBytes builds each byte of its result as the same byte of selectors says:
// 0 to 7 pick a byte of high:low, 8 to 11 repeat the sign of one of its 16-bit
// words, 12 gives 0x00 and the rest give 0xff.
func PermuteBytes(high, low, selectors uint32) uint32 {
	return uint32(lang.PermuteBytes(uint64(high)<<32|uint64(low), uint64(selectors)))
}

// SignExtend returns the signed number that the low bits of x hold.
func SignExtend[T int8 | int16 | int32 | int64](x T, bits int) T {
	spare := widthOf[T]() - bits
	return x << spare >> spare
}
