package translate

import (
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/isa"
)

// Scalars is a set of the SGPRs, VCC's words and SCC.
type Scalars [2]uint64

// AllScalars has every one.
var AllScalars = Scalars{^uint64(0), ^uint64(0)}

// With returns the union of two sets.
func (s Scalars) With(other Scalars) Scalars { return Scalars{s[0] | other[0], s[1] | other[1]} }

// Without returns the members of s that other lacks.
func (s Scalars) Without(other Scalars) Scalars { return Scalars{s[0] &^ other[0], s[1] &^ other[1]} }

// memberOf returns a word's number in a set, if it can be in one.
func memberOf(w word) (n uint32, ok bool) {
	switch {
	case w.bank == micro.SGPRs, w == special(isa.VCCLo), w == special(isa.VCCHi):
		return w.n, true
	case w == special(micro.SCC), w == special(micro.SCC+1):
		return isa.VCCHi + 1, true
	}
	return 0, false
}

func (s *Scalars) add(w word) {
	if n, ok := memberOf(w); ok {
		s[n/64] |= 1 << (n % 64)
	}
}

func (s *Scalars) has(w word) bool {
	n, ok := memberOf(w)
	return ok && s[n/64]>>(n%64)&1 != 0
}

// noteScalarsRead completes the result with what the steps read.
func (t *run) noteScalarsRead() {
	for i := range t.steps {
		s := &t.steps[i]
		if s.dead || s.Detail == nil {
			continue
		}
		for _, words := range s.reads() {
			for _, w := range words {
				t.result.Reads.add(w)
			}
		}
		switch s.Effect {
		case micro.ReadRelative, micro.EndProgram, micro.Trap, micro.Refuse:
			t.result.Reads = AllScalars
		}
	}
}
