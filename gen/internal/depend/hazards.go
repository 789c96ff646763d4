package depend

import (
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
)

// The passes of a matrix instruction that has no scheduling class.
const leastPasses, mostPasses = 2, 16

// settle ends the hazards that an instruction waits for.
func (w *Walker) settle(s *State, op *Op) {
	s.open = slices.DeleteFunc(s.open, func(e entry) bool {
		rule := &w.hazards[e.rule]
		return (rule.Counter|rule.AlsoBy)&op.waitsFor != 0 && slices.ContainsFunc(op.waits, func(wait wait) bool {
			return (rule.Counter|rule.AlsoBy)&wait.counter != 0 && (wait.count == 0 || rule.InOrder && e.age >= wait.count)
		})
	})
}

// breaks reports whether an instruction is the second of a hazard, and on which registers.
func (w *Walker) breaks(e *entry, op *Op) (on span, broken bool) {
	rule := &w.hazards[e.rule]
	related := e.at != (span{}) && rule.second.Storage != 0 && rule.Match != isa.MatchUnrelated
	switch {
	case related && e.signature&op.signature == 0, int(e.stage) < len(rule.between), !rule.second.admits(op),
		rule.SameOp && w.ops[e.detail] != op.Inst.Op(), rule.OtherOp && w.ops[e.detail] == op.Inst.Op():
		return on, false
	case !related:
		return on, rule.second.is(op)
	}
	usesAlso := e.also == span{}
	for i := range op.uses {
		u := &op.uses[i]
		if !rule.second.covers(u) {
			continue
		}
		usesAlso = usesAlso || u.overlaps(e.also)
		if same := u.span == e.at; u.overlaps(e.at) && (same && rule.Match != isa.MatchStaggered || !same && rule.Match != isa.MatchIdentical) {
			on, broken = u.intersect(e.at), true
		}
	}
	return on, broken && usesAlso
}

// pass takes the open hazards past an instruction.
func (w *Walker) pass(s *State, op *Op) {
	kept := 0
	w.spawned = w.spawned[:0]
	for i := range s.open {
		e := &s.open[i]
		rule, b := &w.hazards[e.rule], op.class.hazards[e.rule]
		if b&mayEnd != 0 && op.isAmong(rule.endedBy) || rule.EndedByOverwrite && (op.writes(e.at) || op.writes(e.also)) {
			continue
		}
		if b&mayHalfEnd != 0 && op.isAmong(rule.endedByTwo) {
			if e.second++; e.second == 2 {
				continue
			}
		}
		var cost uint8
		switch {
		case b&mayCount == 0:
		case rule.counted.group < 0:
			cost = op.states
		case rule.counted.Storage == 0 || rule.counted.is(op):
			cost = 1
		}
		if b&mayBeBetween != 0 && int(e.stage) < len(rule.between) {
			w.advance(*e, op, cost)
		}
		if e.age += cost; e.age < e.need {
			if kept != i {
				s.open[kept] = *e
			}
			kept++
		}
	}
	s.open = s.open[:kept]
	for i := range w.spawned {
		s.open = put(s.open, &w.spawned[i])
	}
}

// advance spawns a hazard's next stage, if the instruction is what has to come between.
func (w *Walker) advance(e entry, op *Op, cost uint8) {
	rule := &w.hazards[e.rule]
	next := &rule.between[e.stage]
	if rule.BetweenWithin > 0 && int(e.age) >= rule.BetweenWithin || !next.is(op) {
		return
	}
	e.stage++
	namesVectors := next.Storage&(isa.InVGPR|isa.InAGPR) != 0
	if !namesVectors || rule.second.Storage == 0 {
		if namesVectors && !slices.ContainsFunc(op.uses, func(u use) bool { return next.covers(&u) && u.overlaps(e.at) }) {
			return
		}
		if e.age += cost; e.age < e.need {
			w.spawned = append(w.spawned, e)
		}
		return
	}
	for i := range op.uses {
		if u := &op.uses[i]; next.covers(u) {
			e.also, e.age = u.span, 0
			w.spawned = append(w.spawned, e)
		}
	}
}

// start opens the hazards that an instruction is the first of.
func (w *Walker) start(s *State, op *Op) {
	for _, i := range op.class.starts {
		rule := &w.hazards[i]
		if w.idle[i] || !rule.first.admits(op) {
			continue
		}
		if rule.first.Storage == 0 {
			w.open(s, op, i, span{})
		}
		for k := range op.uses {
			switch u := &op.uses[k]; {
			case !rule.first.covers(u):
			case rule.primer < 0:
				w.open(s, op, i, u.span)
			case rule.primer < len(s.primed):
				for place := u.lo; place < u.hi; place += 2 {
					if s.primed[rule.primer].has(place) {
						w.open(s, op, i, span{place, place + 2})
					}
				}
			}
		}
	}
}

func (w *Walker) open(s *State, op *Op, index uint16, at span) {
	rule := &w.hazards[index]
	e := entry{producer: op.Address, rule: index, at: at, signature: at.signature(), need: 1}
	if rule.bounded {
		need := rule.Distance
		if rule.PlusPasses {
			need += w.passes(op.Inst)
		}
		if need <= 0 {
			return
		}
		e.need = uint8(min(need, 127))
	}
	if rule.SameOp || rule.OtherOp {
		if e.detail = int32(slices.Index(w.ops, op.Inst.Op())); e.detail < 0 {
			e.detail, w.ops = int32(len(w.ops)), append(w.ops, op.Inst.Op())
		}
	}
	if rule.bounded && rule.counted.group < 0 { // it ends too soon to pile up
		s.open = append(s.open, e)
	} else {
		s.open = put(s.open, &e)
	}
}

func (w *Walker) passes(in isa.Inst) int {
	switch timing, known := in.Timing(); {
	case known:
		return timing.Latency
	case w.purpose == Placing:
		return mostPasses
	}
	return leastPasses
}

// prime notes the scalar registers on which an instruction makes hazards possible, or no longer so.
func (w *Walker) prime(s *State, op *Op, lasting bool) {
	for i := range w.primers {
		p := &w.primers[i]
		if p.lasting != lasting || lasting && !op.class.primes {
			continue
		}
		for len(s.primed) <= i {
			s.primed = append(s.primed, scalarSet{})
		}
		set := &s.primed[i]
		for k := range op.uses {
			if u := &op.uses[k]; !lasting && u.written {
				written := scalarsOf(u.span)
				*set = scalarSet{set[0] &^ written[0], set[1] &^ written[1]}
			}
		}
		for j := range p.after {
			for k := range op.uses {
				if u := &op.uses[k]; op.class.isIn(p.after[j].group) && p.after[j].covers(u) {
					at := u.span
					if lasting {
						const pair = 4
						at = span{at.lo &^ (pair - 1), (at.hi + pair - 1) &^ (pair - 1)}
					}
					read := scalarsOf(at)
					*set = scalarSet{set[0] | read[0], set[1] | read[1]}
				}
			}
		}
	}
}
