// Package asmfile reads the text files of llvm-mc: assembly, which it also
// assembles, and lists of bytes.
package asmfile

import (
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Line is a line of a file, without its end.
type Line struct {
	Number int // from 1
	Text   string
}

// An Error is a fault at a place in a file.
type Error struct {
	Line    Line
	Column  int // in bytes, from 1
	Message string
	Cause   error // the kind of fault in an instruction, such as isa.ErrUnknown
	Warning bool  // the input may not mean what its author thinks, but it is read
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line.Number, e.Column, e.Message) }

// Format returns the error as a compiler prints it, with the line and a caret.
func (e *Error) Format(file string) string {
	const context = 200 // bytes on either side of the caret
	at := min(max(e.Column-1, 0), len(e.Line.Text))
	before, after := e.Line.Text[max(at-context, 0):at], e.Line.Text[at:min(at+context, len(e.Line.Text))]
	blank := func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}
	printable := func(r rune) rune {
		if r < ' ' && r != '\t' {
			return '?'
		}
		return r
	}
	severity := "error"
	if e.Warning {
		severity = "warning"
	}
	return fmt.Sprintf("%s:%d:%d: %s: %s\n%s\n%s^", file, e.Line.Number, e.Column, severity, e.Message,
		strings.Map(printable, before+after), strings.Map(blank, before))
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Lines yields the lines of a text file, whatever its byte order mark and line ends.
func Lines(data []byte) iter.Seq[Line] {
	// Bytes that are not text are replaced, so this cannot fail.
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return func(yield func(Line) bool) {
		number := 0
		for text := range strings.Lines(lineEnds.Replace(string(data))) {
			if number++; !yield(Line{number, strings.TrimSuffix(text, "\n")}) {
				return
			}
		}
	}
}

// IsBinary reports whether a file is not text: it has a control character, or
// starts with what is not UTF-8. A comment may be in any encoding.
func IsBinary(data []byte) bool {
	const enough = 4096
	for line := range Lines(data[:min(len(data), enough)]) {
		isControl := func(r rune) bool { return r < ' ' && !strings.ContainsRune("\t\v\f\x1a\x1b", r) }
		hasComment := strings.ContainsAny(line.Text, "#;/")
		if strings.ContainsFunc(line.Text, isControl) || line.Number == 1 && !hasComment && !utf8.ValidString(line.Text) {
			return true
		}
	}
	return false
}
