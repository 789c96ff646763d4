package syntax

import (
	"slices"

	"github.com/tdgen/tdgen/tdparse/internal/lexer"
)

// brackets pairs the brackets of a statement as its tokens arrive. Where one is
// never closed it guesses the end, so that the mistake spoils no later statement.
type brackets struct {
	unclosed []int // indexes of tokens

	inHead bool   // a def or class has begun, and its body has not
	body   int    // the length of unclosed in that body, or zero outside any
	indent uint16 // of the current line
	margin uint16 // of the line where the def or class begins
}

// add appends a token, after any closing braces that must be missing before it.
func (p *parser) add(t lexer.Token) {
	if t.Indent != 0 {
		p.indent = t.Indent
	}
	switch t.Kind {
	case '{':
		if p.inHead && !p.inBrackets() {
			p.inHead, p.body = false, len(p.unclosed)+1
		}
		fallthrough
	case '(', '[', '<':
		p.unclosed = append(p.unclosed, len(p.tokens))
	case ')':
		p.closeBracket('(')
	case ']':
		p.closeBracket('[')
	case '>':
		p.closeBracket('<')
	case '}':
		if p.dropBrackets(); len(p.unclosed) > 0 {
			p.closeLast()
		}
	case ';':
		p.inHead = false
		for p.dropBrackets(); p.body > 0 && len(p.unclosed) > p.body && p.inValueBraces(); p.dropBrackets() {
			p.supplyBrace(&t)
		}
	case lexer.Keyword:
		p.addKeyword(&t)
	case lexer.EOF, lexer.Invalid:
		for p.dropBrackets(); len(p.unclosed) > 0; p.dropBrackets() {
			p.supplyBrace(&t)
		}
	}
	if len(p.tokens) == cap(p.tokens) {
		p.tokens = slices.Grow(p.tokens, len(p.tokens)) // append would grow a long one by less
	}
	p.tokens = append(p.tokens, t)
}

func (p *parser) addKeyword(t *lexer.Token) {
	switch t.Text {
	case "class", "def", "defm", "defset", "deftype", "foreach", "if", "multiclass":
	default:
		return
	}
	if t.Indent != 0 {
		for p.dropBrackets(); p.body > 0 && t.Indent <= p.margin; p.dropBrackets() {
			p.supplyBrace(t)
		}
	}
	if p.body == 0 {
		p.inHead, p.margin = t.Text == "def" || t.Text == "class", p.indent
	}
}

func (p *parser) last() int { return p.unclosed[len(p.unclosed)-1] }

// inBrackets reports whether the innermost bracket is one other than a brace.
func (p *parser) inBrackets() bool { return len(p.unclosed) > 0 && p.tokens[p.last()].Kind != '{' }

// inValueBraces tells the braces of a value from those of a statement that strayed into a record.
func (p *parser) inValueBraces() bool { return p.tokens[p.last()-1].Kind != lexer.Keyword }

// dropBrackets gives up on the brackets within the innermost braces.
func (p *parser) dropBrackets() {
	for p.inBrackets() {
		p.unclosed = p.unclosed[:len(p.unclosed)-1]
	}
}

// closeBracket closes the innermost bracket if it has the shape, or else the one around it.
func (p *parser) closeBracket(opener lexer.Kind) {
	n := len(p.unclosed)
	if n > 1 && p.inBrackets() && p.tokens[p.last()].Kind != opener && p.tokens[p.unclosed[n-2]].Kind == opener {
		p.unclosed = p.unclosed[:n-1]
	}
	if n > 0 && p.tokens[p.last()].Kind == opener {
		p.closeLast()
	}
}

// closeLast pairs the innermost bracket with the next token to be added.
func (p *parser) closeLast() {
	p.tokens[p.last()].Int = int64(len(p.tokens))
	if p.unclosed = p.unclosed[:len(p.unclosed)-1]; len(p.unclosed) < p.body {
		p.body = 0
	}
}

func (p *parser) supplyBrace(before *lexer.Token) {
	p.closeLast()
	p.tokens = append(p.tokens, lexer.Token{Kind: lexer.MissingBrace, Pos: before.Pos})
}
