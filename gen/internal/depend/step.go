package depend

import (
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
)

// Step takes a state past an instruction, and reports the rules that it breaks.
func (w *Walker) Step(s *State, op *Op) {
	w.arrive(s, op)
	if len(s.held)+len(s.shared) > 0 {
		w.checkEvents(s, op)
	}
	// Each repair ends one hazard, though with a user's rules it may start another.
	for left := len(s.open); left > 0 && w.checkHazards(s, op); left-- {
	}
	w.depart(s, op)
}

// arrive does what happens before an instruction reads its operands.
func (w *Walker) arrive(s *State, op *Op) {
	if op.class.drains {
		s.held, s.shared, s.open, s.ldsFilled = s.held[:0], s.shared[:0], s.open[:0], true
	}
	if op.waitsFor != 0 {
		w.retire(s, op)
		w.settle(s, op)
	}
	if op.class.touchesEvents {
		w.endEvents(s, op)
	}
}

func (w *Walker) depart(s *State, op *Op) {
	w.raise(s, op)
	w.pass(s, op)
	w.prime(s, op, true)
	w.start(s, op)
	w.prime(s, op, false)
	s.numbering = op.numbering
	if op.class.barrier && w.purpose == Checking {
		for i := range s.shared {
			if e := &s.shared[i]; e.stage == 0 {
				e.stage, e.detail = 1, int32(op.Address-e.producer)
			}
		}
	}
	if op.Leaves {
		w.leave(s, op.IsFollowed || w.purpose == Watching)
	}
}

// leave goes to another function. That takes longer than any hazard lasts, and compilers rely on it.
func (w *Walker) leave(s *State, isFollowed bool) {
	if !isFollowed {
		w.Forget(s)
		return
	}
	s.open = s.open[:0]
	for i := range s.primed {
		if !w.primers[i].lasting {
			s.primed[i] = scalarSet{}
		}
	}
}

// Forget makes a state that of a wave which has been through unknown code.
// By convention, that code has waited for everything.
func (w *Walker) Forget(s *State) {
	*s = State{held: s.held[:0], shared: s.shared[:0], open: s.open[:0], primed: s.primed[:0], ldsFilled: true}
	for _, p := range w.primers {
		var set scalarSet
		if p.lasting {
			set = scalarSet{^uint64(0), ^uint64(0)}
		}
		s.primed = append(s.primed, set)
	}
}

// A shortfall is the youngest event on a counter that an instruction must wait for.
type shortfall struct {
	entry
	by    *use // nil if it is not about one of the instruction's operands
	count int
}

func (w *Walker) checkEvents(s *State, op *Op) {
	var missing []shortfall
	note := func(e *entry, by *use) {
		found := shortfall{*e, by, w.count(e)}
		if e.stage > 0 {
			found.count = 0 // its age at the barrier is forgotten
		}
		i := slices.IndexFunc(missing, func(m shortfall) bool { return w.events[m.rule].Counter == w.events[e.rule].Counter })
		if i < 0 {
			missing = append(missing, found)
		} else if found.count < missing[i].count {
			missing[i] = found
		}
	}
	all := op.Leaves && w.purpose == Placing
	for i := range s.held {
		e := &s.held[i]
		var by *use
		if e.signature&op.signature != 0 {
			by = w.clash(e, op)
		}
		if by != nil || all || op.Returns && w.events[e.rule].holder.Writes {
			note(e, by)
		}
	}
	for i := range s.shared {
		switch e := &s.shared[i]; w.purpose {
		case Placing:
			if all || op.class.barrier || w.clashesInLDS(e, op) {
				note(e, nil)
			}
		case Checking: // with nothing else in LDS, what is read can only be what is on its way
			if !s.ldsFilled && op.class.readsLDS && w.events[e.rule].holder.Writes && w.clashesInLDS(e, op) {
				note(e, nil)
			}
		}
	}
	if len(missing) == 0 {
		return
	}
	counts := map[isa.Counters]int{}
	for i := range missing {
		counts[w.events[missing[i].rule].Counter] = missing[i].count
		if w.Report != nil {
			w.Report(w.missingWait(&missing[i], op))
		}
	}
	w.apply(s, op, w.waitFor(counts))
}

// checkHazards repairs the hazard that needs the most, and reports whether there was one.
func (w *Walker) checkHazards(s *State, op *Op) bool {
	var worst *entry
	var registers span
	for i := range s.open {
		e := &s.open[i]
		var on span
		var broken bool
		if op.class.hazards[e.rule]&maySecond != 0 {
			on, broken = w.breaks(e, op)
		}
		if rule := &w.hazards[e.rule]; op.Leaves && w.purpose == Placing && rule.Counter != 0 && len(rule.between) == 0 {
			broken = true
		}
		if broken && (worst == nil || e.need-e.age > worst.need-worst.age) {
			worst, registers = e, on
		}
	}
	if worst == nil {
		return false
	}
	e := *worst
	repair := w.separate(&e, op)
	if w.Report != nil {
		w.Report(w.tooClose(&e, registers, op, repair))
	}
	w.apply(s, op, repair)
	// A rule of the user's may have a repair that does not meet it.
	s.open = slices.DeleteFunc(s.open, func(left entry) bool { return compareEntries(left, e) == 0 && left.producer == e.producer })
	return true
}

// apply takes a state past the instructions that are put before op.
func (w *Walker) apply(s *State, op *Op, repair []Op) {
	for _, r := range repair {
		r.Address, r.numbering = op.Address, s.numbering
		w.arrive(s, &r)
		w.depart(s, &r)
		if w.Insert != nil {
			w.Insert(r.Inst)
		}
	}
}
