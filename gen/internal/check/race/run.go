package race

import "math/bits"

// A Run is neighbouring lanes whose bytes follow one another, or are the same.
type Run struct {
	Offset      uint64
	Size        int
	Lane, Lanes int // the first, and how many
	IsOnePlace  bool
}

// EachRun calls f for the runs of an access in which some lanes each touch size bytes from their offsets.
func EachRun[T uint32 | uint64](lanes uint64, offsets *[64]T, size int, f func(Run)) {
	for lanes != 0 {
		first := bits.TrailingZeros64(lanes) & 63
		end, offset, stride := first+bits.TrailingZeros64(^(lanes>>first)), offsets[first], T(size)
		if first+1 < end && offsets[first+1] == offset {
			stride = 0
		}
		next, expected := first+1, offset+stride
		for ; next < end && offsets[next&63] == expected; next++ {
			expected += stride
		}
		lanes &^= 1<<next - 1
		f(Run{uint64(offset), int(stride)*(next-first-1) + size, first, next - first, stride == 0})
	}
}
