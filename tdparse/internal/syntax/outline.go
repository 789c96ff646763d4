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
type outline struct {
	*parser
	next      int // the index of the token to give next
	given     int
	previous  lexer.Kind
	inParents bool
}

// shortOutline is how many tokens nearly all outlines fit in.
const shortOutline = 48

// outline returns the outline of the statement ahead. It is good until the next one at this depth.
func (p *parser) outline() *plexer.PeekingLexer {
	for int64(len(p.outlines)) <= p.depth {
		p.outlines = append(p.outlines, nil)
	}
	if p.outlines[p.depth] == nil {
		p.outlines[p.depth], _ = plexer.Upgrade(new(blanks)) // Next never fails
	}
	// Filling a lexer in place spares the parser a third of its garbage.
	tokens, o := p.outlines[p.depth], outline{parser: p, next: p.at}
	tokens.LoadCheckpoint(plexer.Checkpoint{})
	room := tokens.Range(0, shortOutline)
	for i := range room {
		if room[i], _ = o.Next(); room[i].EOF() {
			return tokens
		}
	}
	tokens, _ = plexer.Upgrade(&outline{parser: p, next: p.at})
	return tokens
}

// blanks is a lexer whose tokens only make room for others.
type blanks int

// Next implements participle's Lexer.
func (b *blanks) Next() (t plexer.Token, err error) {
	if *b++; *b > shortOutline {
		t.Type = plexer.EOF
	}
	return t, nil
}

// Next implements participle's Lexer.
func (o *outline) Next() (plexer.Token, error) {
	t, last := &o.tokens[o.next], len(o.tokens)-1
	if t.Kind == lexer.MissingBrace {
		t = &lexer.Token{Kind: '}', Pos: t.Pos, Text: "}"}
	}
	out := plexer.Token{Type: plexer.TokenType(t.Kind), Pos: plexer.Position{Offset: o.next, Line: int(t.Pos)}}
	o.given++
	o.truncated = o.truncated || o.given == maxOutline
	if o.next == last || o.given == maxOutline || o.endsStatement(o.previous, t) {
		out.Type = plexer.EOF
		return out, nil
	}
	if t.Kind == lexer.Ident || t.Kind == lexer.Keyword || t.Kind > lexer.Ellipsis {
		out.Value = t.Text // the grammar matches on text alone, so literals must have none
	}
	o.inParents = t.Kind == ':' || o.inParents && (t.Kind == lexer.Ident || t.Kind == ',')
	inBraces := o.previous == '{' && t.Kind != '}'
	switch o.previous = t.Kind; {
	case inBraces: // one token stands for all that is there
		o.next, o.previous = o.closer(o.next-1), lexer.Invalid
	case t.Kind == '(' || t.Kind == '[':
		o.next = min(o.closer(o.next)+1, last)
	case o.inParents && t.Kind == lexer.Ident && o.tokens[o.next+1].Kind == '<':
		o.next = min(o.closer(o.next+1)+1, last)
	default:
		o.next++
	}
	return out, nil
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
