package translate

import (
	"slices"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// dropDeadSteps marks the steps whose results nothing uses, and the Skips that would save nothing.
func (t *run) dropDeadSteps() {
	use := func(words []word) {
		for _, w := range words {
			if w.isTemporary() {
				t.temporaries[w.n].live = true
			}
		}
	}
	// An Atomic reads what the steps after it compute.
	for i := range t.steps {
		if s := &t.steps[i]; s.Detail != nil && s.Form == micro.Atomic {
			use(s.lists)
		}
	}
	type cover struct{ end, cost int }
	const worthSkipping = 2
	covers := append(make([]cover, 0, 8), cover{})
	for i := len(t.steps) - 1; i >= 0; i-- {
		s := &t.steps[i]
		inner := covers[len(covers)-1]
		cost := 1
		switch {
		case s.Detail == nil:
			covers = append(covers, cover{end: i})
			continue
		case s.Form == micro.Skip || s.Form == micro.Atomic:
			covers, cost = covers[:len(covers)-1], inner.cost
			s.dead = s.Form == micro.Skip && inner.cost < worthSkipping
			t.steps[inner.end].dead = s.dead
			if s.Form == micro.Atomic {
				cost = worthSkipping
			}
		case !s.isPure():
			cost = worthSkipping // it must not run where it is not reached
		case s.out[0].isTemporary() && !t.temporaries[s.out[0].n].live:
			s.dead, cost = true, 0
		case s.Form == micro.Lanes && s.usesMode():
			cost = worthSkipping // arithmetic on floats may be slow
		}
		covers[len(covers)-1].cost += cost
		if !s.dead {
			for _, words := range s.reads() {
				use(words)
			}
		}
	}
}

func (s *step) usesMode() bool {
	p, _ := resolve(s.Op, s.Params)
	return p.UsesMode
}

// writeInPlace has steps write their results straight to the registers that
// those are copied to, wherever nothing still needs the register's old value.
func (t *run) writeInPlace() {
	// The last goes first, because an earlier step's register may be read by a later one's copy.
	for i := len(t.writes) - 1; i >= 0; i-- {
		w := t.writes[i]
		if !w.from.isTemporary() || t.steps[w.step].dead || w.to.bank.IsVector() != w.from.bank.IsVector() {
			continue
		}
		at := t.temporaries[w.from.n].producer
		producer := &t.steps[at]
		if producer.closed || !slices.Contains(producer.out, w.from) || !canWriteInPlace(producer) {
			continue
		}
		group := t.writes[i : i+1]
		if needsOneBlock(producer) {
			if group = t.writesOfBlock(i, producer.out); group == nil {
				continue
			}
		}
		if !slices.ContainsFunc(group, func(w write) bool { return !t.canRedirect(at, w) }) {
			for _, w := range group {
				t.redirect(at, w)
			}
		}
	}
}

func canWriteInPlace(s *step) bool {
	return s.isPure() || s.Form == micro.Load || s.Form == micro.LoadOnce || s.Form == micro.Native
}

// needsOneBlock reports whether a step's result must be neighbouring registers.
func needsOneBlock(s *step) bool {
	return s.Form == micro.Load || s.Form == micro.LoadOnce || s.Form == micro.Lanes && !s.out[0].bank.IsVector()
}

// writesOfBlock returns the writes, up to the last-th, that copy all of a block to neighbouring registers.
func (t *run) writesOfBlock(last int, block []word) []write {
	if last+1 < len(block) {
		return nil
	}
	group := t.writes[last+1-len(block) : last+1]
	for i, w := range group {
		if w.from != block[i] || w.to != group[0].to.plus(i) {
			return nil
		}
	}
	return group
}

func (s *step) readsWord(w word) bool {
	for _, words := range s.reads() {
		if slices.ContainsFunc(words, w.same) {
			return true
		}
	}
	return false
}

// canRedirect reports whether the step at a position may make a write itself.
func (t *run) canRedirect(at int, w write) bool {
	producer := &t.steps[at]
	sameLanes := !w.to.bank.IsVector() || slices.Equal(producer.mask, w.mask)
	switch {
	case producer.Form == micro.Shuffle && producer.readsWord(w.to):
		return false
	case producer.Form == micro.Native && (!sameLanes || !w.to.bank.IsVector()):
		return false
	case !sameLanes && (!producer.isPure() || len(producer.out) > 1 || !t.isReadyBy(w.mask, at)):
		return false
	}
	// A mask's words are found from its first, so they cannot move one at a time.
	movesAlone := !needsOneBlock(producer) && !w.to.bank.IsVector()
	for i := at + 1; i < len(t.steps); i++ {
		s := &t.steps[i]
		if s.dead || s.Detail == nil || i == w.step {
			continue
		}
		usesResult := s.readsWord(w.from)
		switch {
		case i < w.step && (s.readsWord(w.to) || slices.ContainsFunc(s.out, w.to.same) || s.Form == micro.Effect):
			return false
		case producer.isPure() && micro.Load <= s.Form && s.Form <= micro.Atomic: // an access that fails must find nothing changed
			return false
		case i > w.step && usesResult && slices.ContainsFunc(t.writes, func(later write) bool { return later.step > w.step && later.to.same(w.to) }):
			return false
		case usesResult && (!sameLanes || !s.isPure() || t.semantics.crossesLanes && w.to.bank.IsVector()):
			return false
		case usesResult && movesAlone && s.readsAsMask(w.from):
			return false
		}
	}
	return true
}

func (s *step) readsAsMask(w word) bool {
	return slices.Contains(s.mask, w) || s.Op == lang.OpSelect && slices.Contains(s.in[0], w)
}

// isReadyBy reports whether words have their values before the step at a position.
func (t *run) isReadyBy(words []word, at int) bool {
	return !slices.ContainsFunc(words, func(w word) bool { return w.isTemporary() && t.temporaries[w.n].producer >= at })
}

// redirect has the step at a position make a write, and later steps read the register.
func (t *run) redirect(at int, w write) {
	replaced := func(words []word) []word {
		i := slices.Index(words, w.from)
		if i < 0 {
			return words
		}
		words = t.valueOf(value{}.Type, words...).words // values share their words
		for ; i < len(words); i++ {
			if words[i] == w.from {
				words[i] = w.to
			}
		}
		return words
	}
	producer := &t.steps[at]
	producer.out = replaced(producer.out)
	if w.to.bank.IsVector() {
		producer.mask = w.mask
	}
	t.steps[w.step].dead = true
	for i := at + 1; i < len(t.steps); i++ {
		s := &t.steps[i]
		s.in, s.mask = [3][]word{replaced(s.in[0]), replaced(s.in[1]), replaced(s.in[2])}, replaced(s.mask)
	}
}
