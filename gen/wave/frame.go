package wave

import (
	"iter"
	"math/bits"
)

// A Frame is what a kernel works on. The sources have had their modifiers
// applied, and one of 16 bits is in the low half of its word. Dst may be the
// same register as a source.
type Frame struct {
	*Floats
	Src  [maxSources]Pair
	Dst  Pair
	Half Half   // where a 16-bit result goes
	Exec uint64 // the lanes to compute
	In   uint64 // the Bool source
	Out  uint64 // the Bool result or the flag, which the kernel sets

	runner *runner // of the wave that made it, if one did
}

// Active yields the lanes to compute.
func (x *Frame) Active() iter.Seq[uint] {
	return func(yield func(uint) bool) {
		// Going by runs of active lanes saves testing each.
		for rest := x.Exec; rest != 0; {
			carried := rest + rest&-rest // the lowest run is now one bit, just past its end
			for i, end := uint(bits.TrailingZeros64(rest)), uint(bits.TrailingZeros64(carried)); i < end; i++ {
				if !yield(i) {
					return
				}
			}
			rest &= carried
		}
	}
}

// A Pair holds a 64-bit value for each lane. Narrower values need only Lo.
type Pair struct{ Lo, Hi *Register }

// A Half is where a kernel puts a result of 16 bits.
type Half struct{ register *Register }

// Set sets a lane's value.
func (h Half) Set(lane uint, v uint16) { h.register[lane] = uint32(v) }
