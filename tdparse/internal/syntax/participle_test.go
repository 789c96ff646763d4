package syntax

import (
	"errors"
	"testing"

	"github.com/alecthomas/participle/v2"
)

// The parser uses participle's supported hooks, with one exception: expectation
// reads the text of its errors. If this fails after an upgrade, change that function.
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
