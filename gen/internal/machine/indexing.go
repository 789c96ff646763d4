package machine

import (
	"fmt"
	"unsafe"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/machine/translate"
	"github.com/tdgen/tdgen/gen/isa"
)

// The bits of MODE that change which VGPRs an instruction uses.
const (
	modeIndexing   = 1 << 27 // M0 is added to some numbers
	modeSkipVector = 1 << 28 // vector instructions do nothing

	modeMSBsAt = 12 // two bits each for dst, src0, src1 and src2
	modeMSBs   = 0xff << modeMSBsAt
)

func (t *traits) movesVGPRs(mode uint32) bool {
	return t.indexesVGPRs && mode&(modeIndexing|modeSkipVector) != 0 || t.hasVGPRMSBs && mode&modeMSBs != 0
}

// displacements returns what MODE adds to the VGPR numbers of an instruction, for each view of them.
func (w *State) displacements(format isa.Format) (by [micro.VGPRViews]int) {
	mode, m0 := w.Specials[micro.Mode], w.Specials[isa.M0]
	for view := range int(micro.UnmovedVGPRs) {
		switch {
		case w.traits.hasVGPRMSBs:
			field := (view + 1) % 4
			by[view] = int(mode>>(modeMSBsAt+2*field)&3) * 256
		case mode&modeIndexing != 0 && isVectorALU(format) && m0>>(12+view)&1 != 0:
			by[view] = int(m0 & 0xff)
		}
	}
	return by
}

func isVectorALU(format isa.Format) bool {
	switch format {
	case isa.FormatVOP1, isa.FormatVOP2, isa.FormatVOPC, isa.FormatVOP3, isa.FormatVOP3P:
		return true
	}
	return false
}

func isScalar(format isa.Format) bool {
	switch format {
	case isa.FormatSOP1, isa.FormatSOP2, isa.FormatSOPK, isa.FormatSOPC, isa.FormatSOPP, isa.FormatSMEM:
		return true
	}
	return false
}

// runIndexed runs an instruction on the VGPRs that MODE leads it to.
//
// Translation has made sure that a result does not overwrite a source that is
// still needed, but only for the numbers in the instruction. So the result goes
// to a copy of its registers first.
func (w *State) runIndexed(s *Site, run func(w *State, ops []micro.Op, at, end int) error) error {
	if w.traits.indexesVGPRs && w.Specials[micro.Mode]&modeSkipVector != 0 && !isScalar(s.Inst.Format()) {
		return nil
	}
	defer w.UseVGPRs(unsafe.SliceData(w.VGPRs))
	var results, staged []micro.Register
	w.Moved = w.displacements(s.Inst.Format())
	defer clear(w.Moved[:])
	for view, by := range w.Moved[:micro.UnmovedVGPRs] {
		first, end := int(s.reach[view][0]), int(s.reach[view][1])
		inRange := end+by <= len(w.VGPRs)
		switch {
		case end == 0:
		case !inRange && w.traits.hasVGPRMSBs:
			return w.inLane(NoLane, fmt.Errorf("%w: v%d is beyond the wave's %d VGPRs", translate.ErrRegister, end+by-1, len(w.VGPRs)))
		case micro.Bank(view) == micro.DstVGPRs:
			staging := w.group.stagingRegisters()
			w.Banks[view], staged = unsafe.Pointer(&staging[0]), staging[first:end]
			if inRange { // a result beyond the last register is dropped
				results = w.VGPRs[first+by : end+by]
			}
			copy(staged, results)
		case inRange:
			w.Banks[view] = unsafe.Pointer(&w.VGPRs[by])
		default: // and a source reads v0
			fallback := w.group.stagingRegisters()[stagedRegisters:]
			for i := first; i < end; i++ {
				fallback[i] = w.VGPRs[0]
			}
			w.Banks[view] = unsafe.Pointer(&fallback[0])
		}
	}
	err := run(w, s.unit.ops, int(s.first), int(s.end))
	copy(results, staged)
	return err
}

// stagedRegisters is as far as an instruction's own numbers reach.
const stagedRegisters = 256 + 32

func (g *Workgroup) stagingRegisters() []micro.Register {
	if g.staging == nil {
		g.staging = make([]micro.Register, 2*stagedRegisters)
	}
	return g.staging
}
