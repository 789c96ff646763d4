package verify

import (
	"slices"

	"github.com/tdgen/tdgen/internal/extract/meaning"
	"github.com/tdgen/tdgen/internal/sem/term"
)

// compare sets the terms that say whether a lane has something to check, and whether actual is wrong there.
func (p *problem) compare(expected value, actual meaning.Value) error {
	p.expected, p.actual = expected.Value, actual
	checked := p.Bool(false)
	for i, want := range expected.Terms {
		matters := p.And(p.applies, p.Not(expected.poison[i]))
		checked = p.Or(checked, p.And(matters, p.Active))
		p.wrong = p.Or(p.wrong, p.underEveryChoice(p.And(matters, p.differs(want, actual.Terms[i]))))
	}
	p.met = p.underFirstChoice(checked)
	if term.CrossesLanes(p.wrong) {
		// The compiler knew that the conditions hold in every lane.
		everywhere := p.IsZero(p.Ballot(p.Not(p.underFirstChoice(p.applies))))
		p.wrong, p.met = p.And(p.wrong, everywhere), p.And(p.met, everywhere)
	}
	return nil
}

func (p *problem) differs(want, got *term.Term) *term.Term {
	// Two masks differ if some lane's bits do, which needs no look at other lanes.
	if want.Bits() >= p.Lanes && term.CrossesLanes(want) {
		if x, y := p.LaneBit(want), p.LaneBit(got); x != nil && y != nil {
			return p.Or(p.Xor(x, y), p.Not(p.Eq(p.Extract(want, p.Lanes, 64), p.Extract(got, p.Lanes, 64))))
		}
	}
	inDefinedBits := p.Not(p.IsZero(p.And(p.Xor(p.Substitute(want, p.settled), got), p.Not(p.UndefinedBits(want)))))
	return p.And(p.Active, p.Or(inDefinedBits, p.breaksNaNRules(want, got)))
}

// openChoices returns the bits that choose among the results which LLVM allows, of those that t depends on.
func (p *problem) openChoices(t *term.Term) []*term.Term {
	return slices.DeleteFunc(term.Inputs(t), func(in *term.Term) bool { return in != p.unflushed && !slices.Contains(p.eithers, in) })
}

func (p *problem) underChoice(t *term.Term, open []*term.Term, bits int) *term.Term {
	replaced := map[*term.Term]*term.Term{}
	for i, choice := range open {
		replaced[choice] = p.Bool(bits>>i&1 != 0)
	}
	return p.Substitute(t, replaced)
}

func (p *problem) underFirstChoice(t *term.Term) *term.Term {
	return p.underChoice(t, p.openChoices(t), 0)
}

func (p *problem) underEveryChoice(t *term.Term) *term.Term {
	open := p.openChoices(t)
	if len(open) == 0 {
		return t
	}
	all := p.Bool(true)
	for bits := range 1 << len(open) {
		all = p.And(all, p.underChoice(t, open, bits))
	}
	return all
}
