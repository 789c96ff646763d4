package syntax

import (
	"fmt"

	"github.com/tdgen/tdgen/tdparse/internal/lexer"
	"github.com/tdgen/tdgen/tdparse/internal/source"
)

func (p *parser) peek() *lexer.Token { return &p.tokens[p.at] }

// real is peek, but passes over the braces that the parser has supplied.
func (p *parser) real() *lexer.Token {
	i := p.at
	for p.tokens[i].Kind == lexer.MissingBrace {
		i++
	}
	return &p.tokens[i]
}

func (p *parser) take() *lexer.Token {
	p.at++
	return &p.tokens[p.at-1]
}

func (p *parser) accept(kind lexer.Kind) bool {
	if p.peek().Kind != kind {
		return false
	}
	p.at++
	return true
}

func (p *parser) expect(punctuation lexer.Kind) {
	if !p.accept(punctuation) {
		p.expected(fmt.Sprintf("'%c'", punctuation))
	}
}

// expectEnd takes the bracket that closes a comma-separated list.
func (p *parser) expectEnd(closer lexer.Kind) {
	if !p.accept(closer) {
		p.expected(fmt.Sprintf("',' or '%c'", closer))
	}
}

func (p *parser) expectKind(kind lexer.Kind, what string) *lexer.Token {
	if p.peek().Kind != kind {
		p.expected(what)
	}
	return p.take()
}

func (p *parser) expected(what string) { source.Abort(p.mismatch(what)) }

func (p *parser) mismatch(what string) error {
	t := p.real()
	switch t.Kind {
	case lexer.Invalid:
		return p.lexer.Err()
	case lexer.Malformed:
		return source.Errorf(t.Pos, "%s", t.Text)
	}
	return source.Errorf(t.Pos, "expected %s, found %s", what, t.Describe())
}

// span covers the tokens from first to the last one taken.
func (p *parser) span(first source.Pos) Span {
	return Span{First: first, Last: p.tokens[p.at-1].Pos, Next: p.peek().Pos}
}

// nest counts one more level of recursion, here and in the evaluator.
func (p *parser) nest() {
	if p.depth++; p.depth > p.limits.Nesting.Max {
		source.Abort(p.limits.Nesting.Exceeded(p.peek().Pos, "the nesting of brackets, operators and blocks"))
	}
}
