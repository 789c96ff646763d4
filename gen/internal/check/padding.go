package check

import (
	"math/bits"

	"github.com/tdgen/tdgen/gen/internal/check/undefined"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
)

// storesPadding reports whether the undefined bits that a lane stores from a register look like those of
// a structure that is copied whole. Machine code has no types, so this goes by the shape that C gives padding.
func (c *Group) storesPadding(register micro.Ref, lane int) bool {
	a, origin := &c.current, c.registers.OriginOf(register, 0)
	if origin.Computed || origin.Source != undefined.Scratch && origin.Source != undefined.LDS {
		return false
	}
	var hasDefined bool
	var run, longest int // of words that have nothing defined
	for word := range a.Words() {
		if run++; bits.OnesCount32(c.storedBits(word, lane)) < 8*a.bytesIn(word) {
			hasDefined, run = true, 0
		}
		longest = max(longest, run)
	}
	// Every element of an array has its padding in the same place.
	if word := register.Index() - a.Args[2].Lo.Index(); origin.Source == undefined.LDS || !hasDefined {
		for other := range micro.LanesOf(a.Global) {
			if c.storedBits(word, other) != c.storedBits(word, lane) {
				return false
			}
		}
	}
	stride, isKnown := a.stride(a.Global)
	if !hasDefined { // a compiler may copy the padding by itself
		return origin.FollowsDefined && (!isKnown || stride > uint64(a.Size)) && (a.Size < 4 || a.Addresses[lane]%4 != 0 || isKnown && stride >= 16)
	}
	// A gap is smaller than the alignment that causes it, and the structure has at least twice that.
	return longest == 0 || !isKnown || stride >= 8<<bits.Len(uint(longest))
}

// stride returns the distance between the first two places that some lanes access.
func (a *access) stride(lanes uint64) (bytes uint64, isKnown bool) {
	first := a.Addresses[bits.TrailingZeros64(lanes)&63]
	for lane := range micro.LanesOf(lanes) {
		if next := a.Addresses[lane]; next != first {
			return max(next, first) - min(next, first), true
		}
	}
	return 0, false
}

// followsDefined reports whether a word that a lane loads could be padding after a field:
// the first of the 16 aligned bytes that it is among is defined.
func (c *Group) followsDefined(lane, word int) (follows bool) {
	address := &c.current.Addresses[lane]
	saved := *address
	*address = (saved + uint64(4*word)) &^ 15
	follows = c.loadBits(lane, 0)&0xff == 0
	*address = saved
	return follows
}
