package asmfile

import (
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
)

// functions are those in which a compiler leaves a kernel's needs to the
// assembler, when they depend on the functions that it calls.
var functions = map[string]struct {
	operands int // 0 for any number
	apply    func(*isa.Target, []int64) int64
}{
	"max":     {0, func(_ *isa.Target, n []int64) int64 { return slices.Max(n) }},
	"min":     {0, func(_ *isa.Target, n []int64) int64 { return slices.Min(n) }},
	"alignto": {2, func(_ *isa.Target, n []int64) int64 { return roundUp(n[0], max(n[1], 1)) }},
	"or": {0, func(_ *isa.Target, n []int64) (bits int64) {
		for _, operand := range n {
			bits |= operand
		}
		return bits
	}},
	"totalnumvgprs": {2, totalVGPRs},
	"extrasgprs":    {3, extraSGPRs},
	"instprefsize":  {1, func(_ *isa.Target, n []int64) int64 { return min(roundUp(n[0], 128)/128, 63) }},
}

func roundUp(n, to int64) int64 { return (n + to - 1) / to * to }

func totalVGPRs(t *isa.Target, counts []int64) int64 {
	agprs, vgprs := counts[0], counts[1]
	if t.HasFeature("gfx90a-insts") && agprs > 0 { // they share one file
		return roundUp(vgprs, 4) + agprs
	}
	return max(agprs, vgprs)
}

// extraSGPRs counts those that special registers take from the end of a wave's
// file. They are in a fixed order, so using one takes the room of those after it.
func extraSGPRs(t *isa.Target, uses []int64) int64 {
	vcc, flatScratch, xnack := uses[0] != 0, uses[1] != 0, uses[2] != 0
	switch gen := t.Generation(); {
	case gen < 8 && flatScratch:
		return 4
	case gen < 8 || gen >= 10:
	case flatScratch || !ownScratch(t):
		return 6
	case xnack:
		return 4
	}
	return 2 * bit(vcc)
}
