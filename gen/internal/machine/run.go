package machine

import (
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/machine/vector"
	"github.com/tdgen/tdgen/gen/isa"
)

// run executes instructions until the wave ends, waits, yields, faults, or has
// executed about as many as fuel. It stops only at a jump.
func (w *Wave) run(fuel uint64) *Fault {
	w.yields = false
	for stop := w.Executed + fuel; w.Status == Ready && !w.yields && w.Executed < stop; {
		var fault *Fault
		if w.indexing || w.group.Observer.Step != nil {
			fault = w.Step()
		} else {
			fault = w.runUnit(int64(stop - w.Executed))
		}
		if fault != nil {
			return fault
		}
	}
	return nil
}

// runUnit executes from the PC for as long as the wave stays in one unit.
func (w *Wave) runUnit(fuel int64) *Fault {
	entry, err := w.group.Program.site(quick, w.PC)
	if err != nil {
		return w.locate(inLane(NoLane, err), isa.Inst{})
	}
	u := entry.unit
	w.UseConstants(&u.constants)
	w.Fuel = fuel
	executed := w.Executed
	for at := int(entry.first); ; {
		var done uint64
		at, done = vector.Run(&w.Frame, u.ops, at, len(u.ops))
		op := &u.ops[at]
		w.Executed = executed + uint64(fuel-w.Fuel+int64(op.Site)-int64(entry.index))
		if op.Form != micro.Jump {
			next, fault := w.perform(u.ops, at, done)
			if fault != nil {
				w.PC = u.sites[op.Site].address
				return w.locate(fault, u.sites[op.Site].inst)
			}
			at = next
			continue
		}
		switch {
		case !w.Branches(op):
			at++
		case op.Distance|op.Repeats != 0 && w.Fuel >= int64(op.Repeats):
			w.Fuel -= int64(op.Repeats)
			at += int(op.Distance)
		default:
			w.Executed++
			w.last, w.PC = u.sites[op.Site].address, w.Scalar(op.Args[0])
			return nil
		}
	}
}

// Step executes one instruction of a wave that is Ready.
func (w *Wave) Step() *Fault {
	g := w.group
	s, err := g.Program.site(exact, w.PC)
	if err != nil {
		return w.locate(inLane(NoLane, err), isa.Inst{})
	}
	g.attach(w)
	if g.Observer.Step != nil {
		g.Observer.Step(w.index, s.address, s.inst, false)
	}
	w.UseConstants(&s.unit.constants)
	w.last, w.PC = s.address, s.address+uint64(s.length)
	var fault *Fault
	if w.indexing {
		fault = w.runIndexed(s)
	} else {
		fault = w.runOps(s.unit.ops, int(s.first), int(s.end))
	}
	if fault != nil {
		w.PC = s.address
		return w.locate(fault, s.inst)
	}
	w.Executed++
	if g.Observer.Step != nil {
		g.Observer.Step(w.index, s.address, s.inst, true)
	}
	return nil
}

// runOps runs operations of one instruction.
func (w *Wave) runOps(ops []micro.Op, at, end int) (fault *Fault) {
	const noJumps = -1 << 40
	w.Fuel = noJumps
	for at < end && fault == nil {
		var done uint64
		if at, done = vector.Run(&w.Frame, ops, at, end); at < end {
			at, fault = w.perform(ops, at, done)
		}
	}
	return fault
}

// perform performs an operation in the lanes that are not done, and returns the next.
func (w *Wave) perform(ops []micro.Op, at int, done uint64) (next int, fault *Fault) {
	switch op := &ops[at]; op.Form {
	case micro.Skip:
		if w.Branches(op) {
			return at + int(op.Distance), nil
		}
	case micro.Jump:
		if w.Branches(op) {
			w.PC = w.Scalar(op.Args[0])
		}
	case micro.Load, micro.Store:
		fault = w.transfer(op, done)
	case micro.LoadOnce, micro.StoreOnce:
		fault = w.transferOnce(op)
	case micro.Atomic:
		return at + int(op.Distance), w.atomic(ops, at)
	case micro.Native:
		op.Native(&w.Frame, op)
	case micro.Effect:
		fault = w.effect(op)
	default:
		w.Compute(op, done)
	}
	return at + 1, fault
}

// locate completes a fault of the instruction at the PC.
func (w *Wave) locate(fault *Fault, inst isa.Inst) *Fault {
	fault.PC, fault.Inst, fault.Wave = w.PC, inst, w.index
	return fault
}
