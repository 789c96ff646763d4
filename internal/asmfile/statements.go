package asmfile

import (
	"errors"
	"fmt"
	"iter"
	"strings"
)

// A Statement is an instruction, or else a label or a directive.
type Statement struct {
	Line   Line
	Column int
	Text   string // without comments; a label ends with a colon, and a directive starts with a dot

	IsInstruction bool
	Block         []Line // what follows a directive such as .amdhsa_kernel, with the line that ends it
}

// Label returns the name that a label defines.
func (s Statement) Label() (name string, ok bool) {
	name, ok = strings.CutSuffix(s.Text, ":")
	return strings.Trim(name, `"`), ok && !s.IsInstruction
}

// directive returns a directive's name, and the position in Text of what follows it.
func (s Statement) directive() (name string, rest int) {
	if isAssignment(s.Text) {
		return ".set", 0
	}
	if rest = strings.IndexAny(s.Text, " \t\""); rest < 0 {
		rest = len(s.Text)
	}
	return s.Text[:rest], rest
}

func (s Statement) errorf(at int, format string, args ...any) *Error {
	return &Error{Line: s.Line, Column: s.Column + at, Message: fmt.Sprintf(format, args...)}
}

// blocks holds the directives that start lines of other languages, each with the one that ends them.
var blocks = map[string]string{
	".amdgpu_metadata": ".end_amdgpu_metadata", ".amdgpu_pal_metadata": ".end_amdgpu_pal_metadata",
	".amdhsa_kernel": ".end_amdhsa_kernel", ".amd_kernel_code_t": ".end_amd_kernel_code_t",
}

// afterName returns what follows the name that text starts with, or all of it if there is none.
func afterName(text string) string {
	if quoted, ok := strings.CutPrefix(text, `"`); ok {
		if _, rest, closed := strings.Cut(quoted, `"`); closed {
			return rest
		}
	}
	return strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$@")
}

// labelLength returns the length of the label that text starts with, with its colon, or 0.
func labelLength(text string) int {
	if rest := afterName(text); len(rest) < len(text) && strings.HasPrefix(rest, ":") {
		return len(text) - len(rest) + 1
	}
	return 0
}

func isAssignment(text string) bool {
	return strings.HasPrefix(strings.TrimLeft(afterName(text), " \t"), "=")
}

// Statements yields the statements of an assembly file, or in place of one, an error.
func Statements(data []byte) iter.Seq2[Statement, *Error] {
	return func(yield func(Statement, *Error) bool) {
		var r reader
		for line := range Lines(data) {
			if r.blockEnd != "" {
				r.open.Block = append(r.open.Block, line)
				if strings.HasPrefix(strings.TrimSpace(line.Text), r.blockEnd) {
					if r.blockEnd, r.unclosed = "", nil; !yield(r.open, nil) {
						return
					}
				}
				continue
			}
			for s := range split(line, r.withoutComments(line)) {
				if err := r.check(s); r.blockEnd == "" && !yield(s, err) {
					return
				}
			}
		}
		if r.unclosed != nil {
			yield(Statement{}, r.unclosed)
		}
	}
}

// A reader remembers what spans lines.
type reader struct {
	open      Statement // the directive whose block is being read
	blockEnd  string
	inComment bool
	unclosed  *Error // to report if the file ends here
}

// withoutComments blanks a line's comments, so that columns stay as they are.
func (r *reader) withoutComments(line Line) string {
	text, quoted, blank := []byte(line.Text), false, true
	for i := 0; i < len(text); i++ {
		switch rest := line.Text[i:]; {
		case r.inComment && strings.HasPrefix(rest, "*/"):
			r.inComment, r.unclosed = false, nil
			i += copy(text[i:], "  ") - 1
		case r.inComment:
			text[i] = ' '
		case quoted && rest[0] == '\\':
			i++
		case quoted || rest[0] == '"':
			quoted = quoted != (rest[0] == '"')
		case strings.HasPrefix(rest, "/*Invalid register") && !blank && strings.Contains(rest, "*/"):
			i += strings.Index(rest, "*/") + 1 // it is a mark that Parse reads
		case strings.HasPrefix(rest, "/*"):
			r.inComment, r.unclosed = true, &Error{Line: line, Column: i + 1, Message: "this comment does not end"}
			i += copy(text[i:], "  ") - 1
		case rest[0] == ';' || strings.HasPrefix(rest, "//") || rest[0] == '#' && blank:
			return string(text[:i])
		case rest[0] != ' ' && rest[0] != '\t':
			blank = false
		}
	}
	return string(text)
}

// split yields a line's labels, and then what follows them.
func split(line Line, text string) iter.Seq[Statement] {
	return func(yield func(Statement) bool) {
		text = strings.TrimRight(text, " \t")
		for rest := text; ; {
			if rest = strings.TrimLeft(rest, " \t"); rest == "" {
				return
			}
			s := Statement{Line: line, Column: len(text) - len(rest) + 1, Text: rest[:labelLength(rest)]}
			if s.Text == "" {
				s.Text, s.IsInstruction = rest, rest[0] != '.' && !isAssignment(rest)
			}
			if rest = rest[len(s.Text):]; !yield(s) {
				return
			}
		}
	}
}

func (r *reader) check(s Statement) *Error {
	if s.IsInstruction || strings.HasSuffix(s.Text, ":") {
		return nil
	}
	switch name, _ := s.directive(); {
	case blocks[name] != "":
		r.open, r.blockEnd, r.unclosed = s, blocks[name], s.errorf(0, "%s has no %s", name, blocks[name])
	case directives[name] == nil && !isInert(name):
		fault := s.errorf(0, "the directive %.40q is not supported", name)
		fault.Cause = errors.ErrUnsupported
		return fault
	}
	return nil
}
