package symbolic

import (
	"slices"

	"github.com/tdgen/tdgen/internal/base/asmtext"
)

// An instruction has the tokens and the expressions that a directive has.
type (
	Token = asmtext.Token
	Fault = asmtext.Fault
)

// What the kinds need to know of tokens.
const (
	End          = asmtext.End
	Word         = asmtext.Word
	Quoted       = asmtext.Quoted
	StrayComment = asmtext.StrayComment
)

// A Scanner reads the tokens of an instruction.
type Scanner struct{ asmtext.Scanner }

// list parses count numbers of width bits each, separated by commas, and packs them, the first lowest.
func (s *Scanner) list(count, width int, what string) (v int64) {
	for i := range count {
		if i > 0 {
			s.Expect(",")
		}
		v |= s.Between(0, 1<<width-1, what) << (i * width)
	}
	return v
}

// oneOf consumes one of the names, and returns its index.
func (s *Scanner) oneOf(names []string, what string) int64 {
	t := s.Next()
	i := slices.Index(names, t.Text)
	if i < 0 || t.Kind == End {
		s.Fail(t, "%v is not a valid %s", t, what)
		return 0
	}
	return int64(i)
}
