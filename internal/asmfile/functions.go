package asmfile

import (
	"github.com/tdgen/tdgen/internal/base/asmtext"
	"github.com/tdgen/tdgen/internal/objfile"
)

// Function returns one in which a compiler leaves a kernel's needs to the
// assembler, when they depend on the functions that it calls.
func (a *assembler) Function(name string) (f asmtext.Function, known bool) {
	t := a.target
	switch name {
	case "totalnumvgprs":
		f = asmtext.Function{Operands: 2, Apply: func(n []int64) int64 { return objfile.TotalVGPRs(t, n[0], n[1]) }}
	case "extrasgprs":
		f = asmtext.Function{Operands: 3, Apply: func(n []int64) int64 { return objfile.ExtraSGPRs(t, n[0] != 0, n[1] != 0, n[2] != 0) }}
	case "instprefsize":
		f = asmtext.Function{Operands: 1, Apply: func(n []int64) int64 { return objfile.PrefetchLines(t, n[0]) }}
	case "occupancy":
		f = asmtext.Function{Operands: 7, Apply: occupancy}
	}
	return f, f.Apply != nil && t != nil
}

// occupancy returns how many waves fit on a SIMD.
func occupancy(n []int64) int64 {
	most, granule, file, generation, waves, sgprs, vgprs := n[0], max(n[1], 1), n[2], n[3], n[4], n[5], n[6]
	if vgprs != 0 {
		waves = min(waves, most)
	}
	if vgprs >= granule {
		waves = min(waves, max(file/max(asmtext.RoundUp(vgprs, granule), 1), 1))
	}
	const gfx8, gfx10 = 7, 9             // as LLVM numbers the generations
	steps := []int64{48, 56, 64, 72, 80} // each count of SGPRs that is passed costs one of ten waves
	switch {
	case sgprs == 0:
		return waves
	case generation >= gfx10:
		return min(waves, most)
	case generation >= gfx8:
		steps = []int64{80, 88, 100}
	}
	fitting := int64(10)
	for _, step := range steps {
		fitting -= asmtext.Bit(sgprs > step)
	}
	return min(waves, fitting)
}
