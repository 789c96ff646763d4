package depend

import (
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
)

// ordered reports whether a wait for more than 0 can say that the event is over.
func (w *Walker) ordered(e *entry) bool { return e.need != 0 }

// count returns the weakest wait that ends an event.
func (w *Walker) count(e *entry) int {
	if !w.ordered(e) {
		return 0
	}
	return int(min(e.age, w.events[e.rule].limit-1))
}

// retire ends the events that an instruction waits for.
func (w *Walker) retire(s *State, op *Op) {
	for _, wait := range op.waits {
		isOver := func(e entry) bool {
			return w.events[e.rule].Counter == wait.counter && (wait.count == 0 || w.ordered(&e) && e.age >= wait.count && wait.count < w.events[e.rule].limit)
		}
		s.held = slices.DeleteFunc(s.held, isOver)
		before := len(s.shared)
		s.shared = slices.DeleteFunc(s.shared, isOver)
		s.ldsFilled = s.ldsFilled || len(s.shared) < before

		w.retireInOrder(s, func(e *entry) bool {
			return w.events[e.rule].AlsoBy&wait.counter != 0 && (wait.count == 0 || w.ordered(e) && e.second >= wait.count)
		})
	}
}

// retireInOrder ends some events on registers, and with each those that must have finished before it.
func (w *Walker) retireInOrder(s *State, isOver func(*entry) bool) {
	for i := 0; i < len(s.held); i++ {
		if !isOver(&s.held[i]) {
			continue
		}
		over := s.held[i]
		rule := &w.events[over.rule]
		s.held = slices.DeleteFunc(s.held, func(e entry) bool {
			other := &w.events[e.rule]
			return isOver(&e) && !w.ordered(&e) || other.Counter == rule.Counter && other.order == rule.order && w.ordered(&e) && w.ordered(&over) && e.age >= over.age
		})
		i = -1
	}
}

// endEvents ends those that the hardware itself finishes before an instruction starts.
func (w *Walker) endEvents(s *State, op *Op) {
	isEnded := func(e entry) bool { return op.class.events[e.rule]&mayEnd != 0 && op.isAmong(w.events[e.rule].endedBy) }
	s.held = slices.DeleteFunc(s.held, isEnded)
	before := len(s.shared)
	s.shared = slices.DeleteFunc(s.shared, isEnded)
	s.ldsFilled = s.ldsFilled || len(s.shared) < before

	w.retireInOrder(s, func(e *entry) bool {
		return e.signature&op.signature != 0 && op.class.events[e.rule]&isExcepted != 0 && w.events[e.rule].ExceptWaits && op.writes(e.at)
	})
}

// clash returns the use by which an instruction comes too early for an event on registers, or nil.
func (w *Walker) clash(e *entry, op *Op) (overwriting *use) {
	rule, mayWrite := &w.events[e.rule], op.class.events[e.rule]&isExcepted != 0
	for i := range op.uses {
		switch u := &op.uses[i]; {
		case !u.overlaps(e.at):
		case u.read && u.role != isa.Old && rule.holder.Writes:
			return u
		case u.written && !mayWrite && overwriting == nil:
			overwriting = u
		}
	}
	return overwriting
}

// clashesInLDS reports whether an instruction comes too early for an event, if their bytes are the same.
func (w *Walker) clashesInLDS(e *entry, op *Op) bool {
	rule, c := &w.events[e.rule], op.class
	return rule.inLDS && c.events[e.rule]&isExcepted == 0 && (c.writesLDS || c.readsLDS && rule.holder.Writes)
}

// raise ages the events that an instruction follows in order, and starts its own.
func (w *Walker) raise(s *State, op *Op) {
	if op.class.touchesEvents {
		s.held = w.age(s.held, op.class)
		before := len(s.shared)
		s.shared = w.age(s.shared, op.class)
		s.ldsFilled = s.ldsFilled || len(s.shared) < before
	}
	for _, i := range op.class.raises {
		rule := &w.events[i]
		e := entry{producer: op.Address, rule: i}
		if op.class.isIn(rule.order) {
			e.need = rule.limit
		}
		switch {
		case !rule.holder.admits(op):
		case rule.inLDS || rule.inMemory:
			w.raiseShared(s, op, &e)
		default:
			for k := range op.uses {
				if u := &op.uses[k]; rule.holder.covers(u) {
					e.at, e.signature = u.span, u.signature()
					s.held = put(s.held, &e)
				}
			}
		}
	}
}

func (w *Walker) raiseShared(s *State, op *Op, e *entry) {
	switch {
	case w.purpose == Checking && !op.class.copies:
		s.ldsFilled = true
	case w.purpose != Watching:
		s.shared = put(s.shared, e)
	default: // each has its own bytes
		if op.class.copies {
			e.detail = 1
		}
		if w.ordered(e) || !slices.Contains(s.shared, *e) {
			s.shared = append(s.shared, *e)
		}
	}
}

// age also ends an event that has a full counter's worth behind it, since
// the hardware lets no instruction start that would overflow the counter.
func (w *Walker) age(list []entry, c *class) []entry {
	kept := list[:0]
	for i := range list {
		e := &list[i]
		if b := c.events[e.rule]; b&mayCount != 0 && w.ordered(e) {
			e.age = min(e.age+1, e.need)
			if b&countsAlso != 0 {
				e.second = min(e.second+1, e.need)
			}
			if e.age == e.need && w.purpose != Placing {
				continue
			}
		}
		kept = append(kept, *e)
	}
	return kept
}

// A Transfer is an outstanding access to LDS.
type Transfer struct {
	Address uint64 // of its instruction
	Back    int    // how many times that has executed since
	Writes  bool
	Copies  bool // between memory and LDS

	rule  uint16
	count int
}

// Transfers returns a watched wave's outstanding accesses to LDS, oldest first. For an instruction
// that is no barrier, it returns only those that it must wait for if their bytes are the same.
func (w *Walker) Transfers(s *State, op *Op) (transfers []Transfer) {
	for i := range s.shared {
		e := &s.shared[i]
		if !op.class.barrier && !w.clashesInLDS(e, op) || !w.events[e.rule].inLDS {
			continue
		}
		t := Transfer{Address: e.producer, Writes: w.events[e.rule].holder.Writes, Copies: e.detail != 0, rule: e.rule, count: w.count(e)}
		for _, later := range s.shared[i+1:] {
			if later.producer == e.producer && later.rule == e.rule {
				t.Back++
			}
		}
		transfers = append(transfers, t)
	}
	return transfers
}

// StartsTransfer reports whether an instruction's access to LDS is one that has to be waited for.
func (w *Walker) StartsTransfer(op *Op) bool {
	return slices.ContainsFunc(op.class.raises, func(i uint16) bool { return w.events[i].inLDS })
}

// Transferring returns how many accesses to LDS a watched wave has outstanding.
func (s *State) Transferring() int { return len(s.shared) }

// TransferringAt returns how many of those are by the instruction at an address.
func (s *State) TransferringAt(address uint64) (n int) {
	for i := range s.shared {
		if s.shared[i].producer == address {
			n++
		}
	}
	return n
}
