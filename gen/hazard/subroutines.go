package hazard

import (
	"maps"
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
)

// Hand-written code calls labels in its own function, and keeps to no convention about what is outstanding then.
type subroutines struct {
	calls   map[int][]link // by the word that they go to
	returns []link         // the indirect jumps that may be returns
}

// A link is a call or a return, with the first register of the return address.
type link struct{ word, register int }

func (s *subroutines) addCall(word int, in isa.Inst, to int) {
	if s.calls == nil {
		s.calls = map[int][]link{}
	}
	o, _ := in.Operand(isa.Dst)
	s.calls[to] = append(s.calls[to], link{word, o.Index})
}

// linkSubroutines leads paths into subroutines, and back out of those that have one caller.
// With several, what one caller has outstanding would be blamed on the others, so each goes on afresh.
func (c *checker) linkSubroutines() {
	entries := slices.Sorted(maps.Keys(c.subroutines.calls))
	for _, calls := range c.subroutines.calls {
		for _, call := range calls {
			c.marks[call.word] |= stops | leaves | isLink
			c.markResumption(call.word)
		}
	}
	for _, r := range c.subroutines.returns {
		i, _ := slices.BinarySearch(entries, r.word+1)
		if i == 0 {
			continue
		}
		if calls := c.subroutines.calls[entries[i-1]]; calls[0].register == r.register {
			if c.marks[r.word] &^= returnsTo; len(calls) == 1 {
				c.marks[r.word] |= isLink
				c.jumps[r.word] = c.after(calls[0].word)
			}
		}
	}
}

func (c *checker) after(word int) int { return word + int(c.marks[word]>>lengthShift) }

func (c *checker) markResumption(call int) {
	if next := c.after(call); next < len(c.marks) {
		c.marks[next] |= resumes
	}
}
