package asmtext

import (
	"fmt"
	"strings"
)

// A Fault is a message about a column. It is formatted only when it is needed,
// since most faults in an instruction only rule out one encoding among several.
type Fault struct {
	Column int
	Format string
	Args   []any
	Unread int   // how many tokens were left; the fewer, the likelier that this encoding was meant
	Cause  error // if an expression had no value, why
}

func (f *Fault) String() string { return fmt.Sprintf(f.Format, f.Args...) }

// A Scanner reads tokens. After its first fault it sees only End, so that its
// callers need not check every step.
type Scanner struct {
	Tokens []Token // those that remain, with End
	Fault  *Fault
	Scope  Scope // nil if there are no symbols
	depth  int
}

// MarkDefined gives the kind Defined to each word that the scope has a meaning
// for, so that it is not taken for a keyword where either could stand.
func (s *Scanner) MarkDefined() {
	for i := range s.Tokens {
		t := &s.Tokens[i]
		if t.Kind != Word {
			continue
		}
		if s.Peek(i+1).Text == "(" {
			if _, ok := s.function(t.Text); ok {
				t.Kind = Defined
			}
		} else if s.Scope != nil && s.Scope.Defines(t.Text) {
			t.Kind = Defined
		}
	}
}

// Peek returns the token after the next n.
func (s *Scanner) Peek(n int) *Token { return &s.Tokens[min(n, len(s.Tokens)-1)] }

// Next consumes a token.
func (s *Scanner) Next() *Token {
	t := &s.Tokens[0]
	if len(s.Tokens) > 1 {
		s.Tokens = s.Tokens[1:]
	}
	return t
}

// Fail records a fault, unless there is one already.
func (s *Scanner) Fail(at *Token, format string, args ...any) {
	if s.Fault == nil {
		s.Fault = &Fault{Column: at.Column, Format: format, Args: args, Unread: len(s.Tokens)}
		s.SkipRest()
	}
}

// FailWith is Fail for an error that its caller may want back.
func (s *Scanner) FailWith(at *Token, cause error) {
	if s.Fault == nil {
		s.Fail(at, "%v", cause)
		s.Fault.Cause = cause
	}
}

// SkipRest consumes all but End.
func (s *Scanner) SkipRest() { s.Tokens = s.Tokens[len(s.Tokens)-1:] }

// Sees reports whether the next tokens are the given ones.
func (s *Scanner) Sees(texts ...string) bool {
	for i, text := range texts {
		if s.Peek(i).Text != text {
			return false
		}
	}
	return true
}

// Accept consumes the next tokens if they are the given ones.
func (s *Scanner) Accept(texts ...string) bool {
	ok := s.Sees(texts...)
	if ok {
		s.Tokens = s.Tokens[len(texts):]
	}
	return ok
}

// Expect consumes tokens that must come next.
func (s *Scanner) Expect(texts ...string) {
	for _, text := range texts {
		if !s.Accept(text) {
			s.Fail(s.Peek(0), "expected %q, found %v", text, s.Peek(0))
		}
	}
}

// Name reads the name of a symbol, which may be quoted.
func (s *Scanner) Name() string {
	if t := s.Peek(0); !t.IsWord() && t.Kind != Quoted {
		s.Fail(t, "expected a name, found %v", t)
	}
	return strings.Trim(s.Next().Text, `"`)
}

// Text reads a quoted string.
func (s *Scanner) Text() string {
	t := s.Peek(0)
	if t.Kind != Quoted {
		s.Fail(t, "expected a string, found %v", t)
		return ""
	}
	text, err := Unquote(s.Next().Text)
	if err != nil {
		s.Fail(t, "%v", err)
	}
	return text
}

// Expr reads an expression whose number is needed at once.
func (s *Scanner) Expr() int64 {
	at := s.Peek(0)
	return s.Evaluate(at, s.Expression())
}

// Evaluate returns the number of an expression that starts at a token.
func (s *Scanner) Evaluate(at *Token, e Expr) int64 {
	n, err := e.Number()
	if err != nil {
		s.FailWith(at, err)
	}
	return n
}

// Between reads an expression that must lie in a range.
func (s *Scanner) Between(low, high int64, what string) int64 {
	at, v := s.Peek(0), s.Expr()
	if v < low || v > high {
		s.Fail(at, "%s must be from %d to %d", what, low, high)
	}
	if s.Fault != nil {
		return low
	}
	return v
}
