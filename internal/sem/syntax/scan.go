package syntax

import (
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"
)

// The kinds of token.
const (
	nameToken lexer.TokenType = iota + 1
	keywordToken
	numberToken
	textToken
	binaryToken
	updateToken // such as +=
	markToken   // any other punctuation
	invalidToken
)

// rawTokens yields the tokens of text, with each newline as a markToken.
func rawTokens(text string) iter.Seq[lexer.Token] {
	return func(yield func(lexer.Token) bool) {
		for at := 0; at < len(text); {
			rest := text[at:]
			switch {
			case rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\r':
				at++
			case strings.HasPrefix(rest, "//"):
				comment, _, _ := strings.Cut(rest, "\n")
				at += len(comment)
			default:
				kind, length := firstToken(rest)
				if !yield(lexer.Token{Type: kind, Value: rest[:length], Pos: lexer.Position{Offset: at}}) {
					return
				}
				at += length
			}
		}
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func inName(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || isDigit(c) }

func firstToken(text string) (kind lexer.TokenType, length int) {
	switch c := text[0]; {
	case isDigit(c):
		return numberToken, numberLength(text)
	case inName(c):
		for length < len(text) && inName(text[length]) {
			length++
		}
		switch text[:length] {
		case "if", "else", "for", "in", "var", "return", "func":
			return keywordToken, length
		}
		return nameToken, length
	case c == '"':
		if end := strings.IndexAny(text[1:], "\"\n") + 1; end > 0 && text[end] == '"' {
			return textToken, end + 1
		}
		return invalidToken, 1
	case strings.HasPrefix(text, ".."):
		return markToken, 2
	}
	for length := min(2, len(text)); length > 0; length-- {
		if precedence := Precedence(text[:length]); precedence > 3 && strings.HasPrefix(text[length:], "=") {
			return updateToken, length + 1
		} else if precedence > 0 {
			return binaryToken, length
		}
	}
	if strings.IndexByte("()[]{},;:?.=!~\n", text[0]) >= 0 {
		return markToken, 1
	}
	_, length = utf8.DecodeRuneInString(text)
	return invalidToken, length
}

func numberLength(text string) (length int) {
	exponent := byte('e')
	if len(text) > 1 && text[1]|0x20 == 'x' {
		exponent = 'p'
	}
	for ; length < len(text); length++ {
		c := text[length]
		isPoint := c == '.' && !strings.HasPrefix(text[length:], "..")
		isExponentSign := (c == '+' || c == '-') && text[length-1]|0x20 == exponent
		if !inName(c) && !isPoint && !isExponentSign {
			break
		}
	}
	return length
}

// A scanner turns newlines into semicolons where they end a statement, much as
// Go does, and enforces the limit on nesting before the parser recurses.
type scanner struct {
	tokens []lexer.Token
	open   []byte // the brackets that are not yet closed
	chain  int    // the choices so far in this statement, which nest without brackets
}

func scan(text string) ([]lexer.Token, *Error) {
	if len(text) > MaxBytes {
		return nil, &Error{Message: fmt.Sprintf("the text has more than %d bytes", MaxBytes)}
	}
	var s scanner
	for token := range rawTokens(text) {
		if token.Type == invalidToken {
			return nil, &Error{token.Pos.Offset, fmt.Sprintf("unexpected %q", token.Value)}
		}
		s.add(token)
		if len(s.open) > MaxNesting || s.chain > MaxNesting {
			return nil, &Error{token.Pos.Offset, fmt.Sprintf("this nests more than %d deep", MaxNesting)}
		}
	}
	end := lexer.Position{Offset: len(text)}
	s.endStatement(end)
	return append(s.tokens, lexer.EOFToken(end)), nil
}

func (s *scanner) add(token lexer.Token) {
	switch token.Value {
	case "\n":
		if len(s.open) == 0 || s.open[len(s.open)-1] == '{' {
			s.endStatement(token.Pos)
		}
		return
	case "(", "[", "{":
		s.open = append(s.open, token.Value[0])
	case "}":
		s.endStatement(token.Pos)
		fallthrough
	case ")", "]":
		s.open = s.open[:max(len(s.open)-1, 0)]
	case "else":
		// It may start a line.
		if last := len(s.tokens) - 1; last >= 0 && s.tokens[last].Value == ";" {
			s.tokens = s.tokens[:last]
		}
	case "?":
		s.chain++
	case ";":
		s.chain = 0
	}
	s.tokens = append(s.tokens, token)
}

// endStatement adds a semicolon, if the last token can end a statement.
func (s *scanner) endStatement(at lexer.Position) {
	if len(s.tokens) == 0 {
		return
	}
	last := s.tokens[len(s.tokens)-1]
	isOperand := last.Type == nameToken || last.Type == numberToken || last.Type == textToken
	if isOperand || last.Value == "return" || strings.Contains(")]}", last.Value) {
		s.add(lexer.Token{Type: markToken, Value: ";", Pos: at})
	}
}
