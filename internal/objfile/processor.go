package objfile

import (
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/asmtext"
)

// VGPRFile returns in blocks of how many a descriptor counts vector registers, and the most that a wave can have.
func VGPRFile(t *isa.Target, waveSize int) (granule, most int) {
	switch {
	case t.HasFeature("1024-addressable-vgprs"):
		return 512 / waveSize, 64 * 512 / waveSize
	case t.HasFeature("gfx90a-insts"):
		return 8, 512
	}
	return 256 / waveSize, 256
}

// TotalVGPRs counts the vector registers that a wave needs for some of each kind.
func TotalVGPRs(t *isa.Target, agprs, vgprs int64) int64 {
	if t.HasFeature("gfx90a-insts") && agprs > 0 { // they share one file
		return asmtext.RoundUp(vgprs, 4) + agprs
	}
	return max(agprs, vgprs)
}

// ExtraSGPRs counts those that special registers take from the end of a wave's
// file. They are in a fixed order, so using one takes the room of those after it.
func ExtraSGPRs(t *isa.Target, vcc, flatScratch, xnack bool) int64 {
	switch gen := t.Generation(); {
	case gen < 8 && flatScratch:
		return 4
	case gen < 8 || gen >= 10:
	case flatScratch || !ownScratch(t):
		return 6
	case xnack:
		return 4
	}
	return 2 * asmtext.Bit(vcc)
}

// LDSSize returns how many bytes of LDS a workgroup can have.
func LDSSize(t *isa.Target) int {
	switch {
	case t.HasFeature("gfx1250-insts") && t.Generation() == 12:
		return 320 << 10
	case t.HasFeature("gfx950-insts"):
		return 160 << 10
	case t.Generation() == 6:
		return 32 << 10
	}
	return 64 << 10
}

// PrefetchLines returns the value of .amdhsa_inst_pref_size for some bytes of code.
func PrefetchLines(t *isa.Target, size int64) int64 {
	const line = 128
	most := int64(255)
	if t.Generation() == 11 {
		most = 63
	}
	return min(asmtext.RoundUp(size, line)/line, most)
}

// BadBranch is the offset, in words, that some processors' branches must not have.
const BadBranch = 0x3f

// HasBadBranch reports whether the target is one of those.
func HasBadBranch(t *isa.Target) bool {
	return strings.HasPrefix(t.Name(), "gfx101") || t.Name() == "gfx10-1-generic"
}
