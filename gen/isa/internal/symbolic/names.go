package symbolic

import "github.com/tdgen/tdgen/internal/subtarget"

// A symbol names a number in some generations. If a number has several names, the first is printed.
type symbol struct {
	name        string
	code        int64
	first, last int
	only        func(*subtarget.Chip) bool // may narrow it further
}

const latest = subtarget.LastGeneration

func (s *symbol) on(c *subtarget.Chip) bool {
	return s.first <= c.Gen && c.Gen <= s.last && (s.only == nil || s.only(c))
}

func onGFX940(c *subtarget.Chip) bool     { return c.GFX940 }
func onGFX1250(c *subtarget.Chip) bool    { return c.GFX1250 }
func sinceGFX103(c *subtarget.Chip) bool  { return c.GFX10B }
func beforeGFX103(c *subtarget.Chip) bool { return !c.GFX10B }

// nameOf returns "" for a number without a name.
func nameOf(symbols []symbol, c *subtarget.Chip, code int64) string {
	for i := range symbols {
		if s := &symbols[i]; s.code == code && s.on(c) {
			return s.name
		}
	}
	return ""
}

// symbolOr parses a name, or else a number up to most.
func (s *Scanner) symbolOr(symbols []symbol, c *subtarget.Chip, most int64, what string) (code int64, named bool) {
	t := s.Peek(0)
	for i := range symbols {
		if sym := &symbols[i]; sym.name == t.Text && sym.on(c) { // even if a file has a symbol of that name
			s.Next()
			return sym.code, true
		}
	}
	if t.Kind != Word {
		return s.Between(0, most, what), false
	}
	s.Next()
	s.Fail(t, "%v is not %s of this processor", t, what)
	return 0, false
}
