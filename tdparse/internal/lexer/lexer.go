// Package lexer turns a TableGen file and all that it includes into one stream
// of tokens. Includes and conditionals are textual, so they are handled here.
package lexer

import (
	"context"
	"errors"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/tdgen/tdgen/tdparse/internal/limit"
	"github.com/tdgen/tdgen/tdparse/internal/source"
)

// Config says where files come from and where they are recorded.
type Config struct {
	Files       *source.Set
	ReadFile    func(path string) ([]byte, error)
	IncludeDirs []string
	Defines     []string
	Overrides   []string
	Libraries   []string
	Limits      *limit.Set
}

// Lexer yields the tokens of one load.
type Lexer struct {
	input
	ctx       context.Context
	config    Config
	includers []input
	macros    map[string]bool
	bytesRead int64
	warnings  []*source.Problem
	err       error

	tokenAt   int // the offset plus one of the token being read, if an error in it can be passed over
	malformed int // how many such errors there have been
}

// input is the state of one open file.
type input struct {
	file         *source.File
	text         string
	offset       int
	lineOffset   int  // where the current line starts
	lineStart    bool // only blanks and comments precede offset on its line
	conditionals []conditional
	macroCount   int // how many macros were defined when the file was opened
}

// New opens the root file.
func New(ctx context.Context, path string, config Config) (*Lexer, error) {
	l := &Lexer{ctx: ctx, config: config, macros: map[string]bool{}}
	for _, name := range config.Defines {
		if !isMacroName(name) {
			return nil, source.Errorf(0, "invalid macro name %q: a macro is an identifier and takes no value", name)
		}
		l.macros[name] = true
	}
	data, err := config.ReadFile(path)
	if isTooLarge(err) {
		return nil, l.tooMuchSource(path, 0)
	} else if err != nil {
		return nil, err
	}
	return l, source.Catch(func() { l.open(path, path, data, 0) })
}

// Scan passes tokens to yield until it returns false or has been given an EOF
// or Invalid token.
func (l *Lexer) Scan(yield func(Token) bool) {
	for {
		l.err = source.Catch(func() {
			for {
				if t := l.next(); !yield(t) || t.Kind == EOF {
					return
				}
			}
		})
		if l.err == nil {
			return
		}
		problem, located := errors.AsType[*source.Problem](l.err)
		if l.malformed++; !located || l.tokenAt == 0 || l.malformed > maxMalformed {
			if located {
				problem.Fatal = true
			}
			yield(Token{Kind: Invalid, Pos: l.pos()})
			return
		}
		_, size := utf8.DecodeRuneInString(l.text[l.tokenAt-1:])
		if l.offset, l.tokenAt = l.tokenAt-1+size, 0; !yield(Token{Kind: Malformed, Pos: problem.Pos, Text: problem.Message}) {
			return
		}
	}
}

// maxMalformed is how many bad tokens make a file something other than TableGen.
const maxMalformed = 200

// Poll aborts if the load has been cancelled.
func (l *Lexer) Poll() {
	if err := l.ctx.Err(); err != nil {
		source.Abort(err)
	}
}

// Err returns the cause of the Invalid token.
func (l *Lexer) Err() error { return l.err }

// TakeWarnings returns the warnings found since the last call.
func (l *Lexer) TakeWarnings() []*source.Problem {
	warnings := l.warnings
	l.warnings = nil
	return warnings
}

func (l *Lexer) pos() source.Pos { return l.file.Base + source.Pos(l.offset) }

func fail(pos source.Pos, format string, args ...any) {
	source.Abort(source.Errorf(pos, format, args...))
}

// peek returns the byte n places ahead, or zero past the end.
func (l *Lexer) peek(n int) byte {
	if i := l.offset + n; i < len(l.text) {
		return l.text[i]
	}
	return 0
}

func (l *Lexer) take(n int) string {
	l.offset += n
	return l.text[l.offset-n : l.offset]
}

func (l *Lexer) takeWhile(match func(byte) bool) string {
	n := 0
	for match(l.peek(n)) {
		n++
	}
	return l.take(n)
}

func (l *Lexer) next() Token {
	for {
		l.skipSpace()
		switch {
		case l.offset == len(l.text):
			if !l.closeFile() {
				return Token{Kind: EOF, Pos: l.pos()}
			}
		case l.lineStart && l.directive() != "":
			l.preprocess()
		default:
			var indent uint16
			if l.lineStart {
				indent, l.lineStart = uint16(min(l.offset-l.lineOffset+1, math.MaxUint16)), false
			}
			l.tokenAt = l.offset + 1
			t := l.token()
			t.Indent, l.tokenAt = indent, 0
			if t.Kind != Keyword || t.Text != "include" {
				return t
			}
			l.include()
		}
	}
}

func (l *Lexer) skipSpace() {
	for {
		switch c := l.peek(0); {
		case isBlank(c):
			l.offset++
		case isNewline(c):
			l.offset++
			l.lineStart, l.lineOffset = true, l.offset
		case c != '/' || !l.skipComment():
			return
		}
	}
}

func (l *Lexer) skipLine() {
	line, _, _ := strings.Cut(l.text[l.offset:], "\n")
	line, _, _ = strings.Cut(line, "\r")
	l.offset += len(line)
}

// skipComment skips one comment and reports whether there was one.
func (l *Lexer) skipComment() bool {
	if l.peek(0) != '/' {
		return false
	}
	switch l.peek(1) {
	case '/':
		l.skipLine()
	case '*':
		l.skipBlockComment()
	default:
		return false
	}
	return true
}

func (l *Lexer) skipBlockComment() {
	start := l.pos()
	for depth := 0; l.offset+1 < len(l.text); {
		switch l.text[l.offset : l.offset+2] {
		case "/*":
			l.offset += 2
			depth++
		case "*/":
			l.offset += 2
			if depth--; depth == 0 {
				return
			}
		default:
			l.offset++
		}
	}
	fail(start, "unterminated comment")
}

func (l *Lexer) token() Token {
	pos, c := l.pos(), l.peek(0)
	switch {
	case isWordStart(c) || isDigit(c) && l.digitsStartWord():
		word := l.takeWhile(isWord)
		if isKeyword(word) {
			return Token{Kind: Keyword, Pos: pos, Text: word}
		}
		return Token{Kind: Ident, Pos: pos, Text: word}
	case isDigit(c) || (c == '-' || c == '+') && isDigit(l.peek(1)):
		return l.number()
	}
	switch c {
	case '"':
		return l.quoted()
	case '$':
		if !isWordStart(l.peek(1)) {
			fail(pos, "expected a name after '$'")
		}
		l.offset++
		return Token{Kind: VarName, Pos: pos, Text: l.takeWhile(isWord)}
	case '!':
		if !isLetter(l.peek(1)) {
			fail(pos, "expected an operator name after '!'")
		}
		l.offset++
		return Token{Kind: Bang, Pos: pos, Text: l.takeWhile(isLetter)}
	case '[':
		if l.peek(1) == '{' {
			return l.code()
		}
	case '.':
		if l.peek(1) == '.' {
			if l.peek(2) != '.' {
				fail(pos, "unexpected '..': a range is written with '...'")
			}
			return Token{Kind: Ellipsis, Pos: pos, Text: l.take(3)}
		}
	case ':', ';', ',', '<', '>', ']', '{', '}', '(', ')', '=', '?', '#', '-', '+':
	default:
		l.failCharacter()
	}
	return Token{Kind: Kind(c), Pos: pos, Text: l.take(1)}
}

func (l *Lexer) failCharacter() {
	r, size := utf8.DecodeRuneInString(l.text[l.offset:])
	switch {
	case r == 0:
		l.tokenAt = 0
		fail(l.pos(), "unexpected NUL byte: the file must be UTF-8 text, not UTF-16 or binary")
	case r == utf8.RuneError && size == 1:
		l.tokenAt = 0
		fail(l.pos(), "unexpected byte 0x%02x: the file must be UTF-8 text, not UTF-16 or another encoding", l.peek(0))
	}
	fail(l.pos(), "unexpected character %q", r)
}
