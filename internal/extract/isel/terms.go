package isel

import (
	"maps"
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/tdparse"
)

// maxTrials bounds the combinations of features that are tried for one predicate. LLVM's need a few hundred.
const maxTrials = 1 << 12

// Describe returns a predicate as a condition on features alone, for a program that has no records.
// It does not hold wherever it depends on C++ that is not understood.
func (s *Set) Describe(predicate *tdparse.Record, mode Mode) isa.Predicate {
	trials := 0
	// The evaluator is run with some features decided, and the first other one that it asks for is decided next.
	var explore func(decided map[string]bool) []isa.Term
	explore = func(decided map[string]bool) []isa.Term {
		if trials++; trials > maxTrials {
			return nil
		}
		var open []string
		p := &Processor{set: s, Subtarget: Subtarget{Mode: mode, Has: func(feature string) bool {
			on, known := decided[feature]
			if !known {
				open = append(open, feature)
			}
			return on
		}}}
		if v := p.evaluate(predicate); len(open) == 0 && v.holds {
			return []isa.Term{{}}
		} else if len(open) == 0 {
			return nil
		}
		branch := func(on bool) []isa.Term {
			next := maps.Clone(decided)
			next[open[0]] = on
			return explore(next)
		}
		with, without := branch(true), branch(false)
		if slices.EqualFunc(with, without, func(a, b isa.Term) bool { return slices.Equal(a.With, b.With) && slices.Equal(a.Without, b.Without) }) {
			return with
		}
		isAlways := func(terms []isa.Term) bool { return len(terms) == 1 && terms[0].With == nil && terms[0].Without == nil }
		// Where one side always holds, the other need not exclude it.
		alwaysWith, alwaysWithout := isAlways(with), isAlways(without)
		for i := 0; i < len(with) && !alwaysWithout; i++ {
			with[i].With = append(with[i].With, open[0])
		}
		for i := 0; i < len(without) && !alwaysWith; i++ {
			without[i].Without = append(without[i].Without, open[0])
		}
		return append(with, without...)
	}
	return isa.Predicate{Name: s.printer.Name(predicate), AnyOf: explore(map[string]bool{})}
}
