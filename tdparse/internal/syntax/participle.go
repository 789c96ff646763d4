package syntax

// This file holds the two things that the parser needs of participle and that
// participle does not promise. Everything else goes through its hooks:
// ParseTypeWith, Parseable, ParserForProduction and ParseFromLexer.
// participle_test.go pins both, so a version that changes one fails there.

import (
	"strings"

	"github.com/alecthomas/participle/v2"
	plexer "github.com/alecthomas/participle/v2/lexer"
)

// A reusableLexer is a PeekingLexer whose tokens are overwritten for each
// statement. The supported way, a new one from Upgrade, allocates for each
// statement; BenchmarkLexerPerStatement has the cost.
type reusableLexer struct {
	peeker *plexer.PeekingLexer
	start  plexer.Checkpoint
	slots  []plexer.Token // the peeker's own, as Range does not copy
}

// grow doubles the slots, and keeps what they hold.
func (l *reusableLexer) grow() {
	old, size := l.slots, max(2*len(l.slots), 16)
	l.peeker, _ = plexer.Upgrade(new(blanks(size))) // blanks never fails
	l.start, l.slots = l.peeker.MakeCheckpoint(), l.peeker.Range(0, plexer.RawCursor(size))
	copy(l.slots, old)
}

// rewound returns a lexer of the slots, up to the first that holds an EOF.
func (l *reusableLexer) rewound() *plexer.PeekingLexer {
	l.peeker.LoadCheckpoint(l.start)
	return l.peeker
}

// blanks is a participle Lexer that gives a PeekingLexer its size.
type blanks int

func (b *blanks) Next() (plexer.Token, error) {
	if *b--; *b == 0 {
		return plexer.Token{Type: plexer.EOF}, nil
	}
	return plexer.Token{}, nil
}

// expectation says what participle wanted in place of the token that it refused.
// Only the error's text has that: the rest of the production, in EBNF with the
// names of Go types. UnexpectedTokenError.Expect is left empty.
func expectation(err participle.Error) string {
	_, rest, ok := strings.Cut(err.Message(), "(expected ")
	switch {
	case !ok:
		return "a statement"
	case strings.HasPrefix(rest, `(";"`):
		return "'{' or ';'"
	case strings.HasPrefix(rest, `"`):
		literal, _, _ := strings.Cut(rest[1:], `"`)
		return "'" + literal + "'"
	}
	return "a name"
}
