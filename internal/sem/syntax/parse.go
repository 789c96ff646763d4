package syntax

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// The limits on one signature, one operation's statements or one function.
const (
	MaxBytes   = 64 << 10
	MaxNesting = 64
)

// An Error is a fault at a byte of the text.
type Error struct {
	Offset  int
	Message string
}

func (e *Error) Error() string { return e.Message }

var (
	signatureParser = parserOf[Signature]()
	blockParser     = parserOf[Block]()
	functionParser  = parserOf[Function]()
)

func parserOf[T any]() func() *participle.Parser[T] {
	return sync.OnceValue(func() *participle.Parser[T] {
		return participle.MustBuild[T](participle.Lexer(tokenKinds{}), participle.UseLookahead(0))
	})
}

// ParseSignature parses the declaration of an operation's operands.
func ParseSignature(text string) (*Signature, *Error) { return parse(signatureParser(), text) }

// ParseBlock parses statements.
func ParseBlock(text string) (*Block, *Error) { return parse(blockParser(), text) }

// ParseFunction parses one function.
func ParseFunction(text string) (*Function, *Error) { return parse(functionParser(), text) }

func parse[T any](parser *participle.Parser[T], text string) (*T, *Error) {
	tokens, fault := scan(text)
	if fault != nil {
		return nil, fault
	}
	stream, _ := lexer.Upgrade(&tokenStream{tokens}) // fails only if Next does
	tree, err := parser.ParseFromLexer(stream)
	if err == nil {
		return tree, nil
	}
	if unexpected := new(participle.UnexpectedTokenError); errors.As(err, &unexpected) {
		return nil, unexpectedToken(text, unexpected.Unexpected)
	}
	return nil, unexpectedToken(text, *stream.Peek())
}

func unexpectedToken(text string, token lexer.Token) *Error {
	switch at := token.Pos.Offset; {
	case at == len(text):
		return &Error{at, "the text ends too soon"}
	case text[at] == '\n':
		return &Error{at, "the line ends too soon"}
	case token.Value == ";":
		return &Error{at, fmt.Sprintf("unexpected %q", text[at:at+1])}
	default:
		return &Error{at, fmt.Sprintf("unexpected %q", token.Value)}
	}
}

// tokenKinds names the tokens for the grammar.
type tokenKinds struct{}

func (tokenKinds) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF": lexer.EOF, "Name": nameToken, "Number": numberToken, "Text": textToken, "Binary": binaryToken, "Update": updateToken,
	}
}

func (tokenKinds) Lex(string, io.Reader) (lexer.Lexer, error) {
	return nil, errors.ErrUnsupported // parse scans the text itself
}

type tokenStream struct{ rest []lexer.Token }

func (s *tokenStream) Next() (lexer.Token, error) {
	token := s.rest[0]
	if !token.EOF() {
		s.rest = s.rest[1:]
	}
	return token, nil
}

// A Span is the text of one function, within a longer text.
type Span struct {
	Name   string
	Offset int
	Text   string // from func to its last token
}

// Split finds the functions in a text without parsing them.
func Split(text string) ([]Span, *Error) {
	var spans []Span
	for token := range rawTokens(text) {
		switch at := token.Pos.Offset; {
		case token.Value == "\n":
		case token.Value == "func":
			spans = append(spans, Span{Offset: at})
		case len(spans) == 0:
			return nil, &Error{at, fmt.Sprintf("unexpected %q: only functions can stand here", token.Value)}
		default:
			span := &spans[len(spans)-1]
			if span.Name == "" {
				span.Name = token.Value
			}
			span.Text = text[span.Offset : at+len(token.Value)]
		}
	}
	return spans, nil
}

// Callees returns the names that a text calls, without parsing it.
func Callees(text string) (names []string) {
	for first, second := range tokenPairs(text) {
		if first.Type == nameToken && second.Value == "(" {
			names = append(names, first.Value)
		}
	}
	return names
}

// Aliased returns the names that a signature's aliases stand for, without parsing it.
func Aliased(signature string) (names []string) {
	for first, second := range tokenPairs(signature) {
		if first.Value == "=" && second.Type == nameToken {
			names = append(names, second.Value)
		}
	}
	return names
}

// tokenPairs yields each token but the newlines, after the one before it.
func tokenPairs(text string) iter.Seq2[lexer.Token, lexer.Token] {
	return func(yield func(first, second lexer.Token) bool) {
		var previous lexer.Token
		for token := range rawTokens(text) {
			if token.Value == "\n" {
				continue
			}
			if !yield(previous, token) {
				return
			}
			previous = token
		}
	}
}
