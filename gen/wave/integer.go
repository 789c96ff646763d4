package wave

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
