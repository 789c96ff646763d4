package link

import (
	"errors"
	"fmt"

	"github.com/tdgen/tdgen/gen/asm/internal/draft"
	"github.com/tdgen/tdgen/gen/hazard"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/objfile"
)

// A finisher completes a kernel's code.
type finisher struct {
	*draft.Kernel
	steps []draft.Step
	first int // where the kernel's own steps start
	err   error
}

func finish(k *draft.Kernel) ([]isa.Inst, error) {
	if err := checkResources(k); err != nil {
		return nil, err
	}
	descriptor, err := describe(k)
	if err != nil {
		return nil, k.Site.Blame(err)
	}
	f := &finisher{Kernel: k}
	f.addStart(descriptor)
	f.first, f.steps = len(f.steps), append(f.steps, k.Steps...)
	reachesEnd := len(k.Steps) == 0 || k.Steps[len(k.Steps)-1].Inst.Flow().FallsThrough()
	for _, s := range k.Steps {
		if s.To != nil && !s.To.Placed {
			return nil, s.Site.Blame(errors.New("this branch's label is never bound"))
		}
		reachesEnd = reachesEnd || s.To != nil && s.To.Step == len(k.Steps)
	}
	if reachesEnd {
		f.add(k.Site, "s_endpgm", "")
	}
	if f.err != nil {
		return nil, f.err
	}
	before, err := f.placeWaits()
	if err != nil {
		return nil, k.Site.Blame(err)
	}
	return f.layOut(before)
}

func checkResources(k *draft.Kernel) error {
	if most := objfile.LDSSize(k.Target); k.LDSSize > most {
		return k.LDSSite.Blame(fmt.Errorf("this makes %d bytes of LDS, and %s has %d", k.LDSSize, k.Target.Name(), most))
	}
	if size, most := k.WorkgroupSize, largestWorkgroup(k); size[0]*size[1]*size[2] > most {
		return k.Site.Blame(fmt.Errorf("with the kernel's vector registers, a workgroup can have at most %d work-items", most))
	}
	return nil
}

func (f *finisher) add(at draft.Site, op isa.Op, format string, args ...any) {
	in, err := f.Target.ParseOp(op, fmt.Sprintf(format, args...))
	if f.steps = append(f.steps, draft.Step{Inst: in, Site: at}); err != nil && f.err == nil {
		f.err = at.Blame(fmt.Errorf("this needs %s: %w", op, err))
	}
}

// targetOf returns the index of the step that a branch goes to.
func (f *finisher) targetOf(i int) (index int, ok bool) {
	if to := f.steps[i].To; to != nil {
		return f.first + to.Step, true
	}
	return 0, false
}

// placeWaits returns what goes before each step.
func (f *finisher) placeWaits() ([][]isa.Inst, error) {
	if f.ManualWaits {
		return make([][]isa.Inst, len(f.steps)), nil
	}
	code := make([]isa.Inst, len(f.steps))
	for i, s := range f.steps {
		code[i] = s.Inst
	}
	return hazard.Place(f.Target, code, f.targetOf)
}

// layOut gives the branches their offsets.
func (f *finisher) layOut(before [][]isa.Inst) ([]isa.Inst, error) {
	var code []isa.Inst
	starts, own := make([]uint64, len(f.steps)), make([]uint64, len(f.steps)) // of what goes before each step, and of the step
	for again := true; again; {
		address := uint64(0)
		for i, s := range f.steps {
			starts[i] = address
			for _, in := range before[i] {
				address += uint64(in.Len())
			}
			own[i], address = address, address+uint64(s.Inst.Len())
		}
		again = false
		for i := range f.steps {
			if to, ok := f.targetOf(i); ok && objfile.HasBadBranch(f.Target) && starts[to]-own[i] == 4*(objfile.BadBranch+1) {
				nop, err := f.Target.ParseOp("s_nop", "0")
				if err != nil {
					return nil, f.steps[i].Site.Blame(err)
				}
				before[to-1], again = append(before[to-1], nop), true
			}
		}
	}
	for i, s := range f.steps {
		if to, ok := f.targetOf(i); ok {
			var err error
			if s.Inst, err = s.Inst.BranchTo(own[i], starts[to]); err != nil {
				return nil, s.Site.Blame(err)
			}
		}
		code = append(append(code, before[i]...), s.Inst)
	}
	return code, nil
}
