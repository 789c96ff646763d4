package syntax

import (
	"cmp"

	plexer "github.com/alecthomas/participle/v2/lexer"

	"github.com/tdgen/tdgen/tdparse/internal/lexer"
	"github.com/tdgen/tdgen/tdparse/internal/source"
)

// maxOutline bounds the memory of one outline.
const maxOutline = 1 << 19

// An outline is what participle sees of one statement. It leaves out what is
// read through hooks: the insides of brackets, and the arguments of parents. A
// token's Offset is its index in parser.tokens, and its Line is its source.Pos.
type outline struct{ reusableLexer }

// outline returns the outline of the statement ahead, for use at the present depth.
func (p *parser) outline() *plexer.PeekingLexer {
	for int64(len(p.outlines)) <= p.depth {
		p.outlines = append(p.outlines, nil)
	}
	if p.outlines[p.depth] == nil {
		p.outlines[p.depth] = new(outline)
	}
	o, last := p.outlines[p.depth], len(p.tokens)-1
	var previous lexer.Kind
	inParents := false
	for n, at := 0, p.at; ; n++ {
		if n == len(o.slots) {
			o.grow()
		}
		t, out := &p.tokens[at], &o.slots[n]
		*out = plexer.Token{Type: plexer.TokenType(t.Kind), Pos: plexer.Position{Offset: at, Line: int(t.Pos)}}
		p.truncated = p.truncated || n == maxOutline-1
		if at == last || n == maxOutline-1 || p.endsStatement(previous, t) {
			out.Type = plexer.EOF
			return o.rewound()
		}
		if t.Kind == lexer.Ident || t.Kind == lexer.Keyword || t.Kind > lexer.Ellipsis {
			out.Value = t.Text // the grammar matches on text alone, so literals must have none
		}
		inParents = t.Kind == ':' || inParents && (t.Kind == lexer.Ident || t.Kind == ',')
		inBraces := previous == '{' && t.Kind != '}'
		switch previous = t.Kind; {
		case inBraces: // one token stands for all that is there
			at, previous = p.closer(at-1), lexer.Invalid
		case t.Kind == '(' || t.Kind == '[':
			at = min(p.closer(at)+1, last)
		case inParents && t.Kind == lexer.Ident && p.tokens[at+1].Kind == '<':
			at = min(p.closer(at+1)+1, last)
		default:
			at++
		}
	}
}

// endsStatement reports whether a statement is over before t.
func (p *parser) endsStatement(previous lexer.Kind, t *lexer.Token) bool {
	if previous != ';' && previous != '}' {
		return false
	}
	return t.Kind == '}' || previous == ';' && (t.Kind != lexer.Keyword || t.Text != "else") || p.startsStatement(t)
}

func (p *parser) startsStatement(t *lexer.Token) bool {
	return t.Kind == lexer.Keyword && p.statements[t.Text] != nil
}

// closer returns the index of the bracket that closes the one at i, or else of the last token.
func (p *parser) closer(i int) int { return cmp.Or(int(p.tokens[i].Int), len(p.tokens)-1) }

func positionOf(t *plexer.Token) source.Pos { return source.Pos(t.Pos.Line) }

// follow moves p to where participle is.
func (p *parser) follow(tokens *plexer.PeekingLexer) { p.at = tokens.Peek().Pos.Offset }

// lead moves participle to where p is, or after an error to the end.
func (p *parser) lead(tokens *plexer.PeekingLexer) {
	for !tokens.Peek().EOF() && (tokens.Peek().Pos.Offset < p.at || p.err != nil) {
		tokens.Next()
	}
}
