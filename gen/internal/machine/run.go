package machine

import (
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/machine/vector"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/float"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// run executes instructions until the wave ends, waits, yields, faults, or
// its turn is over. It stops only at a jump. It may go on with later waves, and the error is that of the one that is then running.
func (w *State) run() (err error) {
	g, f := w.group, quick
	if g.Checker != nil {
		f = checked
	}
	for stop := w.turnEnds; err == nil && g.running == w.index && w.Status == Ready && !w.yields && w.Executed < stop; {
		if w.indexing || g.Observer.Step != nil || len(w.undo.changes) > 0 {
			err = w.Step()
			continue
		}
		entry := w.resume
		if entry == nil || entry.Address != w.PC || entry.unit.flavour != f {
			if entry, err = g.Program.site(f, w.PC); err != nil {
				return w.at(w.PC, err)
			}
		}
		if f == checked && !entry.leads {
			err = w.Step()
			continue
		}
		u, before := entry.unit, w.Executed
		code := u.compiled.Load()
		if code != nil && w.OnHost[float.F32] {
			err = w.runUnit(entry, code.Ops, int64(stop-before))
		} else if err = w.runUnit(entry, u.ops, int64(stop-before)); code == nil {
			u.count(int64(w.Executed-before), w.Lanes)
		}
	}
	return err
}

// runUnit executes from a site for as long as the wave stays in its unit, whose operations, compiled or not, are ops.
func (w *State) runUnit(entry *Site, ops []micro.Op, fuel int64) (err error) {
	g, u := w.group, entry.unit
	w.use(u)
	w.Fuel, w.Careful = fuel, false
	executed := w.Executed - uint64(entry.index)
	for at := int(entry.first); ; {
		var done uint64
		if !w.Careful {
			at, done = vector.Run(&w.Frame, ops, at, len(ops))
		}
		op := &u.ops[at]
		s := &u.sites[op.Site]
		w.Executed = executed + uint64(fuel-w.Fuel+int64(op.Site))
		switch {
		case s.isBarrier && op.Form == micro.Effect:
			w.flush()
			w.meet()
			w.goOn(s, s.next())
			if !w.handsOver(entry, ops) {
				return nil
			}
			g.running++
			w = &g.Waves[g.running]
			fuel = int64(w.turnEnds - w.Executed)
			w.Fuel, executed, at = fuel, w.Executed-uint64(entry.index), int(entry.first)
			continue
		case op.Form == micro.Jump:
			if w.Careful {
				g.Checker.Follow(w, op)
			}
			switch {
			case !w.Branches(op):
				at++
			case op.Distance|op.Repeats != 0 && w.Fuel >= int64(op.Repeats):
				w.Fuel -= int64(op.Repeats)
				at += int(op.Distance)
			default:
				w.flush()
				w.leave(s, w.Scalar(op.Args[0]))
				return nil
			}
			continue
		case g.Checker != nil:
			at, err = w.performChecked(u.ops, at, done)
		case g.Windows == nil && op.AccessesMemory() && op.Space != lang.LDS:
			// The user's Memory may refuse for now. The instruction has changed nothing yet.
			w.PC = s.Address
			return w.Step()
		default:
			at, err = w.perform(u.ops, at, done)
		}
		if err != nil {
			w.flush()
			w.PC, w.Blamed.PC = s.Address, s.Address
			return err
		}
	}
}

// handsOver reports whether a wave that has reached a barrier can leave compiled code to the next, to run
// from where it started itself. Waves between barriers mostly do that, and little else.
func (w *State) handsOver(entry *Site, ops []micro.Op) bool {
	g := w.group
	if g.running+1 == len(g.Waves) || g.Checker != nil || g.Windows == nil || &ops[0] == &entry.unit.ops[0] || w.Status != Waiting || w.Executed >= w.turnEnds {
		return false
	}
	next := &g.Waves[g.running+1]
	return next.Status == Ready && next.PC == entry.Address && next.unit == entry.unit && next.mode == w.mode && !next.yields && next.Executed < next.turnEnds && len(next.undo.changes) == 0
}

// use prepares for the operations of a unit.
func (w *State) use(u *unit) {
	if w.unit != u {
		w.unit = u
		w.UseConstants(&u.constants)
	}
}

// leave ends an instruction that leads to an address.
func (w *State) leave(s *Site, to uint64) {
	w.calls.jumped(s, to)
	w.goOn(s, to)
}

// goOn is leave for one that neither calls nor returns.
func (w *State) goOn(s *Site, to uint64) {
	w.Executed++
	w.last, w.PC = s.Address, to
	if next := int(s.index) + 1; next < len(s.unit.sites) {
		w.resume = &s.unit.sites[next]
	}
}

// Step executes one instruction of a wave that is Ready. If that fails, nothing has changed, unless there is a Checker.
func (w *State) Step() error {
	s, err := w.group.Program.site(exact, w.PC)
	if err != nil {
		return w.at(w.PC, err)
	}
	g := w.group
	g.attach(w)
	if err := w.undo.retry(g); err != nil {
		return w.at(w.PC, err)
	}
	w.observeStep(s, false)
	if s.accessesMemory && g.Checker == nil {
		err = w.runOrUndo(s)
	} else {
		err = w.runSite(s)
	}
	if err != nil {
		w.PC, w.Blamed.PC = s.Address, s.Address
		return err
	}
	w.leave(s, w.PC)
	w.observeStep(s, true)
	return nil
}

// Inst returns the instruction at the PC, or the zero Inst.
func (w *State) Inst() isa.Inst {
	if s, err := w.group.Program.site(exact, w.PC); err == nil {
		return s.Inst
	}
	return isa.Inst{}
}

func (w *State) observeStep(s *Site, after bool) {
	if observe := w.group.Observer.Step; observe != nil {
		observe(w.index, s.Address, s.Inst, after)
	}
}

// runSite runs one instruction's operations, and sets the PC.
func (w *State) runSite(s *Site) error {
	w.use(s.unit)
	w.PC = s.next()
	run := (*State).runOps
	if g := w.group; g.Checker != nil && g.port == nil && s.err == nil {
		w.note(g.Program.blockOf(s))
		defer w.flush()
		run = (*State).runCarefully
	}
	if w.indexing {
		return w.runIndexed(s, run)
	}
	return run(w, s.unit.ops, int(s.first), int(s.end))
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
