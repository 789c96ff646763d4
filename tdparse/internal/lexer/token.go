package lexer

import (
	"fmt"

	"github.com/tdgen/tdgen/tdparse/internal/source"
)

// Kind classifies a token. A one-character punctuation token has that
// character as its kind.
type Kind byte

// The kinds that are not single characters.
const (
	EOF          Kind = iota
	Invalid           // Lexer.Err says why
	Malformed         // Text says why; the tokens after it are still of use
	MissingBrace      // the parser adds it for a '}' that is left out
	Ident             // Text
	Keyword           // Text
	Int               // Int
	Binary            // Int; Text holds the digits
	String            // Text, with escapes replaced
	Code              // Text
	VarName           // Text, without the $
	Bang              // Text, without the !
	Ellipsis          // ...
)

// Token is one token of the preprocessed input.
type Token struct {
	Kind   Kind
	Indent uint16 // its column, if it is the first on its line
	Pos    source.Pos
	Int    int64
	Text   string
}

// Describe names the token for an error message.
func (t *Token) Describe() string {
	switch t.Kind {
	case EOF:
		return "the end of the file"
	case Int, Binary:
		return "a number"
	case String:
		return "a string"
	case Code:
		return "a code block"
	case VarName:
		return fmt.Sprintf("'$%.80s'", t.Text)
	case Bang:
		return fmt.Sprintf("'!%.80s'", t.Text)
	case Keyword:
		return fmt.Sprintf("the keyword '%s'", t.Text)
	}
	return fmt.Sprintf("'%.80s'", t.Text)
}

func isKeyword(word string) bool {
	switch word {
	case "assert", "bit", "bits", "class", "code", "dag", "def", "defm", "defset", "deftype", "defvar", "dump", "else",
		"false", "field", "foreach", "if", "in", "include", "int", "let", "list", "multiclass", "string", "then", "true":
		return true
	}
	return false
}

func isDigit(c byte) bool     { return c-'0' < 10 }
func isBinary(c byte) bool    { return c-'0' < 2 }
func isHex(c byte) bool       { return isDigit(c) || (c|0x20)-'a' < 6 }
func isLetter(c byte) bool    { return (c|0x20)-'a' < 26 }
func isWordStart(c byte) bool { return isLetter(c) || c == '_' }
func isWord(c byte) bool      { return isWordStart(c) || isDigit(c) }
func isBlank(c byte) bool     { return c == ' ' || c == '\t' }
func isNewline(c byte) bool   { return c == '\n' || c == '\r' }
