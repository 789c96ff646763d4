// Package asmtext has what the operands of instructions and of directives
// share: the tokens of llvm-mc's syntax, and its expressions.
package asmtext

import (
	"fmt"
	"strconv"
	"strings"
)

// A Kind classifies a Token.
type Kind uint8

// The kinds of token.
const (
	End Kind = iota
	Word
	Defined // a word that [Scanner.MarkDefined] found to be a symbol or a function
	Integer
	Float
	Quoted
	Mark // punctuation, or any other byte
)

// A Token is a piece of a statement's text.
type Token struct {
	Text   string
	Column int // in bytes, from 1
	Int    int64
	Float  float64
	Kind   Kind
	Stray  bool // a StrayComment follows it
}

// StrayComment starts the comment that marks a register which its operand should not have.
const StrayComment = "/*Invalid register"

// IsWord reports whether the token is a name without quotes.
func (t *Token) IsWord() bool { return t.Kind == Word || t.Kind == Defined }

// String describes the token for a message.
func (t *Token) String() string {
	const most = 40
	switch {
	case t.Kind == End:
		return "the end of the line"
	case len(t.Text) > most:
		return strconv.Quote(t.Text[:most] + "...")
	}
	return strconv.Quote(t.Text)
}

// Tokenize appends at most limit tokens of a text, and reports whether that was
// enough. Comments are dropped, and the last token is End.
func Tokenize(tokens []Token, text string, limit int) ([]Token, bool) {
	at, end := 0, 0
	for at < len(text) {
		switch rest := text[at:]; {
		case IsSpace(rest[0]):
			at++
		case rest[0] == ';' || strings.HasPrefix(rest, "//"):
			line, _, _ := strings.Cut(rest, "\n")
			at += len(line)
		case strings.HasPrefix(rest, "/*") && strings.Contains(rest[2:], "*/"):
			if at == end && at > 0 && strings.HasPrefix(rest, StrayComment) {
				tokens[len(tokens)-1].Stray = true
			}
			at += strings.Index(rest[2:], "*/") + len("/**/")
		case len(tokens) == limit:
			return append(tokens, Token{Column: end + 1}), false
		default:
			t := First(rest)
			t.Column = at + 1
			tokens = append(tokens, t)
			at += len(t.Text)
			end = at
		}
	}
	return append(tokens, Token{Column: end + 1}), true
}

// IsSpace reports whether a byte only separates tokens.
func IsSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsWordByte reports whether a name may hold a byte.
func IsWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '.' || c == '$'
}

// First returns the token that a text starts with. The text must not be empty.
func First(text string) Token {
	switch c := text[0]; {
	case IsWordByte(c):
		return firstWord(text)
	case c == '"':
		if n := QuotedLength(text); n > 0 {
			return Token{Kind: Quoted, Text: text[:n]}
		}
	case c == '\'':
		if n := QuotedLength(text); n > 0 {
			if char, err := Unquote(text[:n]); err == nil && len(char) == 1 {
				return Token{Kind: Integer, Text: text[:n], Int: int64(char[0])}
			} else if err != nil && n == len(`'\#'`) {
				return Token{Kind: Integer, Text: text[:n], Int: int64(text[2])}
			}
		}
	case len(text) > 1:
		switch text[:2] {
		case "::", "<<", ">>", "<=", ">=", "<>", "==", "!=", "&&", "||":
			return Token{Kind: Mark, Text: text[:2]}
		}
	}
	return Token{Kind: Mark, Text: text[:1]}
}

func firstWord(text string) Token {
	numeric := isDigit(text[0]) || text[0] == '.' && len(text) > 1 && isDigit(text[1])
	exponent := byte('e')
	if len(text) > 1 && text[1]|0x20 == 'x' {
		exponent = 'p'
	}
	n := 1
	for n < len(text) && (IsWordByte(text[n]) || numeric && text[n-1]|0x20 == exponent && (text[n] == '-' || text[n] == '+')) {
		n++
	}
	t := Token{Kind: Word, Text: text[:n]}
	if !numeric || strings.Contains(t.Text, "_") {
		return t // dimensions such as 2D_ARRAY start with a digit
	}
	if u, err := strconv.ParseUint(withoutIntegerSuffix(t.Text), 0, 64); err == nil {
		t.Kind, t.Int = Integer, int64(u)
	} else if f, err := strconv.ParseFloat(t.Text, 64); err == nil && strings.ContainsAny(t.Text, ".eEpP") {
		t.Kind, t.Float = Float, f
	}
	return t
}

// withoutIntegerSuffix drops what C writes after a number, as in 10ULL.
func withoutIntegerSuffix(digits string) string {
	for _, letter := range []byte("llu") {
		if last := len(digits) - 1; digits[last]|0x20 == letter {
			digits = digits[:last]
		}
	}
	return digits
}

// QuotedLength returns the length of the string or the character that a text starts with, or 0 if it has no end.
func QuotedLength(text string) int {
	const longestCharacter = len(`'\177'`)
	quote := text[0]
	if quote == '\'' {
		text = text[:min(len(text), longestCharacter)]
	}
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case quote:
			return i + 1
		}
	}
	return 0
}

// Unquote returns the bytes of a string or a character, with the escapes of the GNU assembler.
func Unquote(quoted string) (string, error) {
	text := quoted[1 : len(quoted)-1]
	var b strings.Builder
	for {
		plain, rest, escapes := strings.Cut(text, `\`)
		if !escapes && b.Len() == 0 {
			return plain, nil
		}
		if b.WriteString(plain); !escapes {
			return b.String(), nil
		}
		code, length := escape(rest)
		if length == 0 {
			return "", fmt.Errorf(`unknown escape \%.1s`, rest)
		}
		b.WriteByte(code)
		text = rest[length:]
	}
}

// escape reads what follows a backslash. Its length is 0 if it means nothing.
func escape(text string) (code byte, length int) {
	if i := strings.IndexByte(`bfnrt"'\`, text[0]); i >= 0 {
		return "\b\f\n\r\t\"'\\"[i], 1
	}
	base, digits := 8, text[:min(len(text), 3)]
	digits = digits[:len(digits)-len(strings.TrimLeft(digits, "01234567"))]
	if length = len(digits); text[0]|0x20 == 'x' {
		length = len(text) - len(strings.TrimLeft(text[1:], "0123456789abcdefABCDEF"))
		base, digits = 16, text[max(length-2, 1):length] // only the last byte counts
	}
	n, err := strconv.ParseUint(digits, base, 8)
	if err != nil {
		return 0, 0
	}
	return byte(n), length
}
