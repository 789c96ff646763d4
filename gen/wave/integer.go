package wave

import (
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// Integer is the set of integer types that a lane can hold.
type Integer interface {
	int16 | uint16 | int32 | uint32 | int64 | uint64
}

// Select returns yes if condition holds, and otherwise no.
func Select[T any](condition bool, yes, no T) T {
	if condition {
		no = yes
	}
	return no
}

// AddSat returns a+b, or the limit that the sum passes. The limits are those of T.
func AddSat[T Integer](a, b, smallest, largest T) T {
	sum := a + b
	if (sum < a) != (b < 0) {
		sum = Select(b < 0, smallest, largest)
	}
	return sum
}

// SubSat returns a-b, or the limit that the difference passes. The limits are those of T.
func SubSat[T Integer](a, b, smallest, largest T) T {
	difference := a - b
	if (difference > a) != (b < 0) {
		difference = Select(b < 0, largest, smallest)
	}
	return difference
}

// Permute builds each byte of its result as the same byte of selectors says:
// 0 to 7 pick a byte of high:low, 8 to 11 repeat the sign of one of its 16-bit
// words, 12 gives 0x00 and the rest give 0xff.
func Permute(high, low, selectors uint32) uint32 {
	return uint32(lang.PermuteBytes(micro.Join(low, high), uint64(selectors)))
}

// Bit returns 1 if condition holds, and otherwise 0.
func Bit(condition bool) uint64 { return lang.Bit(condition) }
