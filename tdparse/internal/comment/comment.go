// Package comment finds the comment that documents each statement of a file.
// It is a pass of its own, so that a load that wants none pays nothing.
package comment

import (
	"regexp"
	"slices"
	"strings"
)

// A Span is a statement with a comment, up to the semicolon or brace that ends
// its head. So the comment above "let A = 1 in def B" belongs to B.
type Span struct {
	Start, End int // byte offsets
	Text       string
}

// The lexer ends a line at a carriage return too. No replacement moves an offset.
var lineEnds = strings.NewReplacer("\r\n", " \n", "\r", "\n")

// Scan returns the spans of a file, in order.
func Scan(text string) []Span {
	text = lineEnds.Replace(text)
	s := scanner{text: text, start: -1}
	for s.at < len(text) {
		rest := text[s.at:]
		switch {
		case rest[0] == '\n':
			s.endLine()
		case rest[0] == ' ' || rest[0] == '\t':
			s.at++
		case strings.HasPrefix(rest, "//"):
			s.lineComment()
		case strings.HasPrefix(rest, "/*"):
			s.blockComment()
		default:
			s.code()
		}
	}
	return s.spans
}

type scanner struct {
	text  string
	at    int
	spans []Span

	start int      // of the statement being read, or -1 between statements
	lines []string // its comment or, between statements, that of the next

	lineStart           int
	hasCode, hasComment bool // on this line, so far
}

func (s *scanner) endLine() {
	if s.start < 0 && !s.hasComment {
		s.lines = nil // a blank line parts a comment from what follows
	}
	s.at++
	s.lineStart, s.hasCode, s.hasComment = s.at, false, false
}

// above notes the lines of a comment that may stand above a statement.
func (s *scanner) above(lines []string) {
	if s.start < 0 && !s.hasCode {
		s.lines, s.hasComment = append(s.lines, lines...), true
	}
}

func (s *scanner) restOfLine() string {
	line, _, _ := strings.Cut(s.text[s.at:], "\n")
	s.at += len(line)
	return line
}

func (s *scanner) lineComment() { s.above([]string{withoutSlashes(s.restOfLine())}) }

func withoutSlashes(comment string) string {
	text := strings.TrimPrefix(strings.TrimLeft(comment, "/"), "<") // Doxygen's ///<
	return strings.TrimPrefix(text, " ")
}

func (s *scanner) blockComment() { s.above(s.blockLines()) }

var leadingStar = regexp.MustCompile(`^\s*\*(\s|$)`)

// blockLines reads a /* comment */, which may hold others.
func (s *scanner) blockLines() []string {
	start := s.at
	for depth := 0; s.at < len(s.text); {
		switch rest := s.text[s.at:]; {
		case strings.HasPrefix(rest, "/*"):
			s.at, depth = s.at+2, depth+1
		case strings.HasPrefix(rest, "*/"):
			s.at, depth = s.at+2, depth-1
		default:
			s.at++
		}
		if depth == 0 {
			break
		}
	}
	lines := strings.Split(strings.Trim(strings.TrimSuffix(s.text[start+2:s.at], "*/"), "*"), "\n")
	for i := range lines[1:] {
		lines[i+1] = leadingStar.ReplaceAllString(lines[i+1], " ")
	}
	return lines
}

// code reads one string, code block or other byte.
func (s *scanner) code() {
	rest := s.text[s.at:]
	if rest[0] == '#' && !s.hasCode && s.start < 0 { // a preprocessor line
		s.restOfLine()
		return
	}
	if s.hasCode = true; s.start < 0 {
		s.start = s.at
	}
	switch {
	case rest[0] == '"':
		s.skipString()
		if head := s.text[s.start : len(s.text)-len(rest)]; strings.TrimRight(head, " \t") == "include" {
			s.start, s.lines = -1, nil // the one statement without a semicolon
		}
	case strings.HasPrefix(rest, "[{"):
		block, _, _ := strings.Cut(rest, "}]")
		s.at = min(s.at+len(block)+2, len(s.text))
	case rest[0] == ';':
		s.at++
		end := s.at
		if after := s.trailing(); len(s.lines) == 0 {
			s.lines = after
		}
		s.endStatement(end)
	case rest[0] == '{' || rest[0] == '}':
		s.at++
		s.endStatement(s.at)
	default:
		s.at++
	}
}

func (s *scanner) skipString() {
	for s.at++; s.at < len(s.text) && s.text[s.at] != '\n'; s.at++ {
		switch s.text[s.at] {
		case '\\':
			s.at++
		case '"':
			s.at++
			return
		}
	}
}

// trailing reads the comment that follows on this line, if there is one, with
// the lines that continue it in the same column.
func (s *scanner) trailing() []string {
	s.at = len(s.text) - len(strings.TrimLeft(s.text[s.at:], " \t"))
	if !strings.HasPrefix(s.text[s.at:], "//") {
		return nil
	}
	continuation := "\n" + strings.Repeat(" ", s.at-s.lineStart) + "//"
	lines := []string{withoutSlashes(s.restOfLine())}
	for strings.HasPrefix(s.text[s.at:], continuation) {
		s.at += len(continuation) - len("//")
		lines = append(lines, withoutSlashes(s.restOfLine()))
	}
	return lines
}

func (s *scanner) endStatement(end int) {
	if text := tidy(s.lines); text != "" {
		s.spans = append(s.spans, Span{s.start, end, text})
	}
	s.start, s.lines = -1, nil
}

// rule matches a line such as LLVM's //===-----===//.
var rule = regexp.MustCompile(`^\s*(===.*===/*|[-=*/]{20,})\s*$`)

// tidy drops the heading of a section, which ends with a rule, and the indent that all lines share.
func tidy(lines []string) string {
	for i, line := range slices.Backward(lines) {
		if rule.MatchString(line) {
			lines = lines[i+1:]
			break
		}
	}
	indent := -1
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
		if n := len(line) - len(strings.TrimLeft(line, " \t")); lines[i] != "" && (indent < 0 || n < indent) {
			indent = n
		}
	}
	for i, line := range lines {
		if line != "" {
			lines[i] = line[indent:]
		}
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}
