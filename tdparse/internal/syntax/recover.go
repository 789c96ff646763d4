package syntax

import (
	"errors"

	"github.com/tdgen/tdgen/tdparse/internal/lexer"
	"github.com/tdgen/tdgen/tdparse/internal/source"
)

// maxMistakes is more errors than a load reports.
const maxMistakes = 100

// bad notes an error in the statement at first, and moves to the next statement or to end.
func (p *parser) bad(err error, first, end int, inRecord bool) *Bad {
	t := &p.tokens[first]
	problem, located := errors.AsType[*source.Problem](err)
	// What a misspelt include or #ifdef would have done is unknown, and the rest depends on it.
	isDirective := t.Kind == '#' || t.Kind == lexer.Ident && p.tokens[first+1].Kind == lexer.String && !inRecord
	if !located || problem.Fatal || isDirective || p.mistakes > maxMistakes {
		if p.err = err; located {
			problem.Fatal = true
		}
		return &Bad{Err: err}
	}
	// After an error the braces may have been paired wrongly, which leaves a record's lets outside it.
	follows := t.Kind == '}' && p.mistakes > 0 || t.Text == "let" && p.peek().Kind == ';' && p.afterBad && !inRecord
	p.truncated = false
	p.skip(first, end, inRecord)
	b := &Bad{Lost: declaredIn(p.tokens[first:p.at])}
	if !follows {
		p.blame(b, err)
	}
	return b
}

func (p *parser) blame(b *Bad, err error) {
	b.Err, p.pending = err, append(p.pending, err)
	p.mistakes++
}

// skip moves from the token that was refused to where a statement is likely to start.
func (p *parser) skip(first, end int, inRecord bool) {
	refused := p.at
	for p.at = first; p.at < end; {
		if p.take().Kind == '{' {
			p.at = p.closer(p.at-1) + 1
		}
		if p.at >= end {
			break
		}
		if p.at >= refused && (inRecord && p.resumesRecord(refused) || !inRecord && p.resumesBlock(first)) {
			return
		}
	}
	p.at = end
}

func (p *parser) resumesRecord(refused int) bool {
	t := p.peek()
	if p.tokens[p.at-1].Kind == ';' {
		return t.Indent != 0 || p.tokens[refused].Kind != lexer.Malformed // the semicolon may be in an open string
	}
	return p.at == refused && t.Indent != 0 && t.Kind == lexer.Keyword && (p.items[t.Text] != nil || isTypeKeyword(t.Text))
}

func (p *parser) resumesBlock(first int) bool {
	t := p.peek()
	if !p.startsStatement(t) {
		return false
	}
	switch p.tokens[p.at-1].Kind {
	case ';', '}', lexer.MissingBrace:
		return true
	}
	// A semicolon may be missing, unless the bad statement is one that governs the next.
	switch head := &p.tokens[first]; head.Text {
	case "foreach", "if", "let":
		return false
	default:
		return head.Kind != lexer.Ident && t.Indent != 0
	}
}

// declaredIn guesses the names that some tokens were meant to define.
func declaredIn(tokens []lexer.Token) (lost []Lost) {
	for i := 0; i+1 < len(tokens); i++ {
		t, name := &tokens[i], i+1
		switch {
		case i == 0 && t.Kind == lexer.Ident: // a misspelt keyword
		case t.Kind != lexer.Keyword:
			continue
		case t.Text == "defset":
			for name+1 < len(tokens) && tokens[name+1].Kind != '=' && (tokens[name].Kind != lexer.Keyword || isTypeKeyword(tokens[name].Text)) {
				name++
			}
		case t.Text != "class" && t.Text != "multiclass" && t.Text != "def" && t.Text != "defm" && t.Text != "defvar" && t.Text != "deftype":
			continue
		}
		if n := &tokens[name]; n.Kind == lexer.Ident || n.Kind == lexer.String {
			l := Lost{Name: n.Text, Pasted: name+1 < len(tokens) && tokens[name+1].Kind == '#'}
			if t.Kind == lexer.Keyword {
				l.Keyword = t.Text
			}
			lost = append(lost, l)
		}
	}
	return lost
}

// unclosedBlock ends a block whose closing brace is missing. clean counts its
// statements before the first with an error.
func (p *parser) unclosedBlock(b block, open, clean int, inRecord bool) block {
	if p.real().Kind == lexer.Invalid {
		p.err = p.lexer.Err()
		return append(b, &Bad{Err: p.err})
	}
	bad := new(Bad)
	bad.setExtent(p.peek().Pos, p.peek().Pos)
	if clean < len(b) { // that error may have taken the brace
		return append(b[:clean+1], bad)
	}
	what := "'}'"
	if p.real().Kind == lexer.EOF {
		what = "a statement or '}'"
	}
	p.blame(bad, source.Errorf(p.peek().Pos, "expected %s, found %s", what, p.real().Describe()).With(p.tokens[open].Pos, "to match this"))
	if !inRecord {
		b = nil // the block has swallowed statements that were meant to follow it
	}
	return append(b, bad)
}
