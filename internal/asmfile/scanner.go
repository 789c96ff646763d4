package asmfile

import (
	"regexp"
	"strconv"
	"strings"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	nameToken
	numberToken
	stringToken
	markToken
)

type token struct {
	kind tokenKind
	text string
	at   int // in the statement's text
}

func (t token) end() int { return t.at + len(t.text) }

var (
	tokenSyntax    = regexp.MustCompile(`^(?:[\w.$]+|"(?:[^"\\]|\\.)*"|'(?:[^\\]|\\.)'|<<|>>|[<>=!]=|&&|\|\||.)`)
	localReference = regexp.MustCompile(`^\d+[bf]$`) // 1b is the last "1:", and 1f the next
)

// A scanner reads the operands of one statement. It keeps the first fault, and
// from then on is at the end.
type scanner struct {
	Statement
	position int
	depth    int // of the expression being parsed
	fault    *Error
}

func (s *scanner) peek() token {
	rest := strings.TrimLeft(s.Text[s.position:], " \t")
	if rest == "" || s.fault != nil {
		return token{at: len(s.Text)}
	}
	t := token{markToken, tokenSyntax.FindString(rest), len(s.Text) - len(rest)}
	switch first := t.text[0]; {
	case localReference.MatchString(t.text), strings.IndexByte("_.$", first) >= 0, 'a' <= first|0x20 && first|0x20 <= 'z':
		t.kind = nameToken
	case '0' <= first && first <= '9', first == '\'' && len(t.text) > 1:
		t.kind = numberToken
	case first == '"' && len(t.text) > 1:
		t.kind = stringToken
	}
	return t
}

func (s *scanner) next() token {
	t := s.peek()
	s.position = t.end()
	return t
}

func (s *scanner) accept(text string) bool {
	found := s.peek().text == text
	if found {
		s.next()
	}
	return found
}

func (s *scanner) expect(text string) {
	if !s.accept(text) {
		s.unexpected(strconv.Quote(text))
	}
}

func (s *scanner) unexpected(want string) {
	if t := s.peek(); t.kind == endToken {
		s.fail(t.at, "expected %s", want)
	} else {
		s.fail(t.at, "expected %s, found %.40q", want, t.text)
	}
}

func (s *scanner) fail(at int, format string, args ...any) {
	if s.fault == nil {
		s.fault = s.errorf(at, format, args...)
	}
}

// name reads the name of a symbol, which may be quoted.
func (s *scanner) name() string {
	if kind := s.peek().kind; kind != nameToken && kind != stringToken {
		s.unexpected("a name")
	}
	return strings.Trim(s.next().text, `"`)
}

// skipRest ignores operands that change nothing here.
func (s *scanner) skipRest() { s.position = len(s.Text) }

var escape = regexp.MustCompile(`\\(?:[0-7]{1,3}|[xX][[:xdigit:]]+|.)`)

// quoted reads a string or a character, with the escapes of the GNU assembler.
func (s *scanner) quoted() string {
	t := s.peek()
	if t.kind != stringToken && (t.kind != numberToken || t.text[0] != '\'') {
		s.unexpected("a string")
		return ""
	}
	s.next()
	return escape.ReplaceAllStringFunc(t.text[1:len(t.text)-1], func(e string) string {
		if code, err := strconv.ParseUint("0"+e[1:], 0, 64); err == nil && (e[1] <= '7' || e[1]|0x20 == 'x') {
			return string([]byte{byte(code)})
		}
		if i := strings.Index(`bfnrt"'\`, e[1:]); i >= 0 {
			return "\b\f\n\r\t\"'\\"[i : i+1]
		}
		s.fail(t.at, "unknown escape %s", e)
		return ""
	})
}
