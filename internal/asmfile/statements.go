package asmfile

import (
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/internal/base/asmtext"
)

// A Statement is an instruction, or else a label or a directive.
type Statement struct {
	Line   Line
	Column int
	Text   string // without comments

	IsInstruction bool
	kind          kind
}

type kind uint8

const (
	label   kind = iota + 1
	foreign      // a line of another language, such as YAML, with its indentation
)

// Label returns the name that a label defines.
func (s Statement) Label() (name string, ok bool) {
	if s.kind != label {
		return "", false
	}
	name, _ = labelAt(s.Text)
	return name, true
}

// IsIndented reports whether a listing indents the statement.
func (s Statement) IsIndented() bool { return s.kind == 0 }

// Blame returns an error at the statement.
func (s Statement) Blame(cause error) error { return s.fault(0, cause) }

func (s Statement) errorf(at int, format string, args ...any) *Error {
	return &Error{Line: s.Line, Column: s.Column + at, Message: fmt.Sprintf(format, args...)}
}

// fault returns nil for no cause.
func (s Statement) fault(at int, cause error) *Error {
	if cause == nil {
		return nil
	}
	return &Error{Line: s.Line, Column: s.Column + at, Message: cause.Error(), Cause: cause}
}

// A span is part of a line, without comments.
type span struct {
	text   string
	offset int
}

func statementOf(line Line, s span) Statement {
	text := trimLeft(s.text)
	return Statement{Line: line, Column: s.offset + len(s.text) - len(text) + 1, Text: text}
}

func trimLeft(text string) string {
	for text != "" && asmtext.IsSpace(text[0]) {
		text = text[1:]
	}
	return text
}

func wordLength(text string) (n int) {
	for n < len(text) && asmtext.IsWordByte(text[n]) {
		n++
	}
	return n
}

// nameLength returns the length of the name that a text starts with, which may be quoted.
func nameLength(text string) int {
	if strings.HasPrefix(text, `"`) {
		return asmtext.QuotedLength(text)
	}
	n := wordLength(text)
	for n > 0 && n < len(text) && text[n] == '@' {
		n += 1 + wordLength(text[n+1:])
	}
	return n
}

// labelAt returns the label that a text starts with, and its length with the colon, or 0.
func labelAt(text string) (name string, length int) {
	n := nameLength(text)
	if rest := trimLeft(text[n:]); n > 0 && strings.HasPrefix(rest, ":") {
		return strings.Trim(text[:n], `"`), len(text) - len(rest) + 1
	}
	return "", 0
}

// assignment is the name of a directive such as "x = 1".
const assignment = "="

// directive returns the name of a directive in lower case, or "" for an instruction.
func (s Statement) directive() string {
	switch n := nameLength(s.Text); {
	case n > 0 && strings.HasPrefix(trimLeft(s.Text[n:]), "="):
		return assignment
	case s.Text[0] == '.':
		return strings.ToLower(s.Text[:wordLength(s.Text)])
	}
	return ""
}

// withoutComments blanks a line's comments, so that columns stay as they are.
// If the last goes on to the next line, open is its column.
func withoutComments(line string) (text string, open int) {
	if strings.HasPrefix(trimLeft(line), "#") {
		return "", 0
	}
	var blanked []byte
	end, unpaired := len(line), ""
	for i := 0; i < end; i++ {
		switch rest := line[i:]; rest[0] {
		case '"', '\'':
			if strings.Contains(unpaired, rest[:1]) {
				continue
			}
			if n := pairLength(rest); n > 0 {
				i += n - 1
			} else {
				unpaired += rest[:1]
			}
		case ';':
			end = i
		case '/':
			if strings.HasPrefix(rest, "//") {
				end = i
			}
			if !strings.HasPrefix(rest, "/*") {
				continue
			}
			n := strings.Index(rest[2:], "*/") + len("/**/")
			if n < len("/**/") {
				end, open = i, i+1
				continue
			}
			if isMark := i > 0 && !asmtext.IsSpace(line[i-1]) && strings.HasPrefix(rest, asmtext.StrayComment); !isMark {
				if blanked == nil {
					blanked = []byte(line)
				}
				copy(blanked[i:], strings.Repeat(" ", n))
			}
			i += n - 1
		}
	}
	if blanked != nil {
		line = string(blanked)
	}
	return strings.TrimRight(line[:end], " \t\v\f\x1a"), open
}

// pairLength returns the length of what is in quotes of either kind, or 0.
func pairLength(text string) int {
	if n := asmtext.QuotedLength(text); n > 0 || text[0] == '"' {
		return n
	}
	if n := strings.IndexByte(text[1:], '\''); n >= 0 { // a string of YAML
		return n + 2
	}
	return 0
}

// A scanner reads the operands of a directive.
type scanner struct {
	asmtext.Scanner
	Statement
}

// scan calls read with the operands of a directive, all of which it must consume.
func (a *assembler) scan(statement Statement, read func(*scanner)) *Error {
	var complete bool
	if a.tokens, complete = asmtext.Tokenize(a.tokens[:0], statement.Text, maxTokens); !complete {
		return statement.errorf(0, "a directive may have at most %d tokens", maxTokens)
	}
	s := &a.scanner
	*s = scanner{asmtext.Scanner{Tokens: a.tokens, Scope: a}, statement}
	if statement.directive() != assignment {
		s.Next()
	}
	if read(s); !s.atEnd() {
		s.Fail(s.Peek(0), "expected the end of the line, found %v", s.Peek(0))
	}
	if f := s.Fault; f != nil {
		return &Error{Line: s.Line, Column: s.Column + f.Column - 1, Message: f.String(), Cause: f.Cause}
	}
	return nil
}

func (s *scanner) atEnd() bool { return s.Peek(0).Kind == asmtext.End }

// at returns where the next token is in the statement's text.
func (s *scanner) at() int { return s.Peek(0).Column - 1 }

// rest returns the text that has not been read.
func (s *scanner) rest() string { return s.Statement.Text[min(s.at(), len(s.Statement.Text)):] }

// whole stands for the directive in a fault.
var whole = &asmtext.Token{Column: 1}

// check records an error, if there is one.
func (s *scanner) check(at *asmtext.Token, err error) {
	if err != nil {
		s.FailWith(at, err)
	}
}

// quoted reads a string.
func (s *scanner) quoted() string { return s.Scanner.Text() }

// each reads a list of operands, which may be empty.
func (s *scanner) each(operand func()) {
	for more := !s.atEnd(); more; more = s.Accept(",") {
		operand()
	}
}

// optional reads an operand that may be left out, as the second is in ".p2align 4,,8".
func (s *scanner) optional(low, high, absent int64, what string) int64 {
	if !s.Accept(",") || s.Sees(",") {
		return absent
	}
	return s.Between(low, high, what)
}
