package translate

import (
	"slices"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A write is the change of one register, which waits until the statements have ended.
type write struct {
	to, from word
	mask     []word // if to is a vector
	step     int    // the copy that makes it
}

// commit records the writes as copies, and then whatever leaves the instruction.
func (t *run) commit() {
	t.care = t.truth(true)
	t.keepsNext = slices.ContainsFunc(t.writes, func(w write) bool { return w.from == literalWord(uint32(t.next)) })
	t.writes = slices.DeleteFunc(t.writes, func(w write) bool { return w.to == w.from || t.Unused.has(w.to) })
	for _, w := range t.writes {
		t.result.Writes.add(w.to)
	}
	// Vectors go first, because their masks may be among the scalars.
	slices.SortStableFunc(t.writes, func(a, b write) int {
		return int(lang.Bit(b.to.bank.IsVector())) - int(lang.Bit(a.to.bank.IsVector()))
	})
	for i := range t.writes {
		t.writes[i].from = t.rescue(t.consecutive(t.writes[i].from, 1), t.writes[:i])[0]
	}
	exit := t.exit()
	for i, w := range t.writes {
		t.writes[i].step = len(t.steps)
		t.copyWord(w.to, w.from, w.mask)
	}
	if t.result.SetsMode {
		t.add(step{Detail: &micro.Detail{Form: micro.Effect, Effect: micro.ModeChanged}}, 0, 0)
	}
	if exit.Detail != nil {
		t.add(exit, 0, 0)
	}
}

// rescue returns words, or a copy of them if some of the writes would change them.
func (t *run) rescue(words []word, writes []write) []word {
	if !slices.ContainsFunc(writes, func(w write) bool { return slices.ContainsFunc(words, w.to.same) }) {
		return words
	}
	bank := micro.ScalarTemporaries
	if words[0].bank.IsVector() {
		bank = micro.VectorTemporaries
	}
	saved := t.newTemporary(bank, len(words))
	for i, w := range words {
		t.copyWord(saved[i], w, t.care.words)
	}
	return saved
}

// exit returns the Jump that ends the instruction, if it has one.
func (t *run) exit() step {
	t.result.Continues = !t.alwaysStops
	next := t.constant(lang.U64, t.next)
	target, taken := t.jump, t.truth(true)
	leaves := (t.needsLeave || t.result.SetsMode) && !t.RegistersOnly
	switch {
	case target.words == nil && !leaves:
		return step{}
	case target.words == nil:
		target = next
	case leaves:
		t.result.Escapes = true
	default:
		target, taken = t.conditionalTarget(target, next)
		t.result.Target, t.result.HasTarget = target.known()
		t.result.Indirect, t.result.Escapes = !t.result.HasTarget, !t.result.HasTarget
		// A call comes back, and is told from a jump by keeping its address.
		t.result.Calls = taken.is(1) && t.keepsNext
		t.result.Continues = !taken.is(1) || t.result.Calls
	}
	mask, ifEmpty := t.jumpTest(taken)
	s := step{Detail: detailOf(detailKey{form: micro.Jump, inverted: ifEmpty})}
	s.in[0], s.mask = t.rescue(target.words, t.writes), t.rescue(mask, t.writes)
	return s
}

// jumpTest returns the mask that a Jump can test for a condition, which is often only a test of a mask itself.
func (t *run) jumpTest(taken value) (mask []word, ifEmpty bool) {
	if opposite, ok := t.negated(taken); ok {
		return opposite.words, true
	}
	if s := t.producer(taken); s != nil && (s.Op == lang.OpEq || s.Op == lang.OpNe) && s.given[1].is(0) {
		if tested := s.given[0]; tested.Type == t.maskType() && areConsecutive(tested.words) {
			return tested.words, s.Op == lang.OpEq
		}
	}
	return taken.words, false
}

// conditionalTarget takes apart a new pc that is a choice between some target and the next instruction.
func (t *run) conditionalTarget(pc, next value) (target, taken value) {
	s := t.producer(pc.word(0))
	if s == nil || s.Op != lang.OpSelect || pc.words[1] != next.words[1] {
		return pc, t.truth(true)
	}
	switch condition, yes, no := s.given[0], s.given[1], s.given[2]; {
	case no.equal(next.word(0)):
		return t.join(lang.U64, yes, pc.word(1)), condition
	case yes.equal(next.word(0)):
		return t.join(lang.U64, no, pc.word(1)), t.not(condition)
	}
	return pc, t.truth(true)
}
