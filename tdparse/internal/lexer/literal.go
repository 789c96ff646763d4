package lexer

import (
	"strconv"
	"strings"
)

// digitsStartWord reports whether the digits ahead begin an identifier, such
// as 2x32 or 8bit, and not a number.
func (l *Lexer) digitsStartWord() bool {
	n := 0
	for isDigit(l.peek(n)) {
		n++
	}
	c, after := l.peek(n), l.peek(n+1)
	if c == 'x' && isHex(after) || c == 'b' && isBinary(after) {
		return false
	}
	return isWordStart(c)
}

func (l *Lexer) number() Token {
	t := Token{Kind: Int, Pos: l.pos()}
	base, digit := 10, isDigit
	negative := l.peek(0) == '-'
	switch {
	case !isDigit(l.peek(0)):
		l.offset++
	case l.peek(0) == '0' && l.peek(1) == 'x':
		l.offset += 2
		base, digit = 16, isHex
	case l.peek(0) == '0' && l.peek(1) == 'b':
		l.offset += 2
		t.Kind, base, digit = Binary, 2, isBinary
	}
	t.Text = l.takeWhile(digit)
	// Literals from 2^63 up are the negative numbers with the same bits.
	magnitude, err := strconv.ParseUint(t.Text, base, 64)
	if err != nil || negative && magnitude > 1<<63 {
		fail(t.Pos, "number does not fit in 64 bits")
	}
	if t.Int = int64(magnitude); negative {
		t.Int = -t.Int
	}
	return t
}

func (l *Lexer) quoted() Token {
	t := Token{Kind: String, Pos: l.pos()}
	l.offset++
	var unescaped strings.Builder
	for {
		n := strings.IndexAny(l.text[l.offset:], "\"\\\r\n")
		if n < 0 || isNewline(l.peek(n)) {
			fail(t.Pos, "unterminated string")
		}
		t.Text = l.take(n)
		if l.take(1) == `"` {
			break
		}
		i := strings.IndexByte(`\'"tn`, l.peek(0))
		if i < 0 {
			fail(l.pos(), `invalid escape in string: the escapes are \\, \', \", \t and \n`)
		}
		l.offset++
		unescaped.WriteString(t.Text)
		unescaped.WriteByte("\\'\"\t\n"[i])
	}
	if unescaped.Len() > 0 {
		t.Text = unescaped.String() + t.Text
	}
	return t
}

func (l *Lexer) code() Token {
	pos := l.pos()
	l.offset += len("[{")
	// The character after a '}' never starts the terminator, so "}}]" is text.
	for n := 0; l.offset+n < len(l.text); n++ {
		if l.peek(n) != '}' {
			continue
		}
		if n++; l.peek(n) == ']' {
			return Token{Kind: Code, Pos: pos, Text: strings.TrimSuffix(l.take(n+1), "}]")}
		}
	}
	l.tokenAt = 0
	fail(pos, "unterminated code block")
	return Token{}
}
