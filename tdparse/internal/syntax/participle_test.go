package syntax

import (
	"errors"
	"strings"
	"testing"

	"github.com/alecthomas/participle/v2"
	plexer "github.com/alecthomas/participle/v2/lexer"
)

// These tests pin behaviour that participle does not promise, and that
// participle.go relies on. If one fails after an upgrade, change that file.

func tokensOf(statement string) []plexer.Token {
	var tokens []plexer.Token
	for word := range strings.FieldsSeq(statement) {
		tokens = append(tokens, plexer.Token{Value: word})
	}
	return append(tokens, plexer.Token{Type: plexer.EOF})
}

func (l *reusableLexer) refill(tokens []plexer.Token) *plexer.PeekingLexer {
	for len(l.slots) < len(tokens) {
		l.grow()
	}
	copy(l.slots, tokens)
	return l.rewound()
}

func TestParticipleReadsTokensThatAreOverwritten(t *testing.T) {
	var l reusableLexer
	for _, statement := range []string{"def A : B ;", "class C ;", strings.Repeat("x ", 40) + ";", ";"} {
		var read []string
		for tokens := l.refill(tokensOf(statement)); !tokens.Peek().EOF(); {
			read = append(read, tokens.Next().Value)
		}
		if got := strings.Join(read, " "); got != statement {
			t.Errorf("wrote %q through PeekingLexer.Range, and read %q", statement, got)
		}
	}
}

func TestParticipleSaysWhatItExpectedOnlyInText(t *testing.T) {
	type name struct {
		Text string `parser:"@Ident"`
	}
	type statement struct {
		Name name `parser:"'def' @@ '=' (';' | '{' '}')"`
	}
	parser := participle.MustBuild[statement]()
	for text, want := range map[string]string{"def 1": "a name", "def a 1": "'='", "def a = 1": "'{' or ';'", "1": "a statement"} {
		_, err := parser.ParseString("", text)
		unexpected, ok := errors.AsType[*participle.UnexpectedTokenError](err)
		if !ok {
			t.Fatalf("%q gives %#v", text, err)
		}
		if got := expectation(unexpected); got != want {
			t.Errorf("%q: made %q of %q, want %q", text, got, unexpected.Message(), want)
		}
		if unexpected.Expect != "" {
			t.Errorf("participle now sets Expect (%q): read that, and not the text", unexpected.Expect)
		}
	}
}

type tokenList []plexer.Token

func (l *tokenList) Next() (plexer.Token, error) {
	token := (*l)[0]
	*l = (*l)[1:]
	return token, nil
}

// BenchmarkLexerPerStatement shows what reusableLexer saves over the supported way.
func BenchmarkLexerPerStatement(b *testing.B) {
	tokens := tokensOf("def A : B , C { x }")
	b.Run("reused", func(b *testing.B) {
		var l reusableLexer
		for b.ReportAllocs(); b.Loop(); {
			l.refill(tokens)
		}
	})
	b.Run("upgraded", func(b *testing.B) {
		for b.ReportAllocs(); b.Loop(); {
			if _, err := plexer.Upgrade(new(tokenList(tokens))); err != nil {
				b.Fatal(err)
			}
		}
	})
}
