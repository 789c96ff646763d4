package machine

import (
	"github.com/tdgen/tdgen/gen/internal/finding"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/machine/vector"
	"github.com/tdgen/tdgen/internal/base/float"
)

// run executes instructions until the wave ends, waits, yields, faults, or has
// executed about as many as fuel. It stops only at a jump.
func (w *State) run(fuel uint64) error {
	w.yields = false
	for stop := w.Executed + fuel; w.Status == Ready && !w.yields && w.Executed < stop; {
		var err error
		if w.indexing || w.group.Observer.Step != nil || w.group.Monitor != nil {
			err = w.Step()
		} else {
			err = w.runUnit(int64(stop - w.Executed))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// runUnit executes from the PC for as long as the wave stays in one unit.
func (w *State) runUnit(fuel int64) error {
	entry, err := w.group.Program.site(quick, w.PC)
	if err != nil {
		return w.at(w.PC, err)
	}
	u := entry.unit
	w.UseConstants(&u.constants)
	w.Fuel = fuel
	executed, ops := w.Executed, u.ops
	if code := u.compiled.Load(); code != nil && w.OnHost[float.F32] {
		ops = code.Ops
	} else {
		defer func() { u.count(int64(w.Executed-executed), w.Lanes, quick) }()
	}
	for at := int(entry.first); ; {
		var done uint64
		at, done = vector.Run(&w.Frame, ops, at, len(ops))
		op := &u.ops[at]
		w.Executed = executed + uint64(fuel-w.Fuel+int64(op.Site)-int64(entry.index))
		if op.Form != micro.Jump {
			next, err := w.perform(u.ops, at, done)
			if err != nil {
				w.PC = u.sites[op.Site].address
				w.Blamed.PC = w.PC
				return err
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
			w.calls.jumped(&u.sites[op.Site], w.PC)
			return nil
		}
	}
}

// Step executes one instruction of a wave that is Ready.
func (w *State) Step() error {
	g := w.group
	s, err := g.Program.site(exact, w.PC)
	if err != nil {
		return w.at(w.PC, err)
	}
	g.attach(w)
	if g.Observer.Step != nil {
		g.Observer.Step(w.index, s.address, s.inst, false)
	}
	if g.Monitor != nil && s.err == nil {
		g.Monitor.Ran(w.index, []*finding.Block{g.Program.blockOf(s)})
	}
	w.UseConstants(&s.unit.constants)
	w.last, w.PC = s.address, s.address+uint64(s.length)
	if w.indexing {
		err = w.runIndexed(s)
	} else {
		err = w.runOps(s.unit.ops, int(s.first), int(s.end))
	}
	if err != nil {
		w.PC, w.Blamed.PC = s.address, s.address
		return err
	}
	w.calls.jumped(s, w.PC)
	w.Executed++
	if g.Observer.Step != nil {
		g.Observer.Step(w.index, s.address, s.inst, true)
	}
	return nil
}

// runOps runs operations of one instruction.
func (w *State) runOps(ops []micro.Op, at, end int) (err error) {
	const noJumps = -1 << 40
	w.Fuel = noJumps
	for at < end && err == nil {
		var done uint64
		if at, done = vector.Run(&w.Frame, ops, at, end); at < end {
			at, err = w.perform(ops, at, done)
		}
	}
	return err
}

// perform performs an operation in the lanes that are not done, and returns the next.
func (w *State) perform(ops []micro.Op, at int, done uint64) (next int, err error) {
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
		err = w.transfer(op, done)
	case micro.LoadOnce, micro.StoreOnce:
		err = w.transferOnce(op)
	case micro.Atomic:
		return at + int(op.Distance), w.atomic(ops, at)
	case micro.Native:
		op.Native(&w.Frame, op)
	case micro.Effect:
		err = w.effect(op)
	default:
		w.Compute(op, done)
	}
	return at + 1, err
}
