// Package asmfile reads the text files of llvm-mc: assembly, which it also
// assembles, and lists of bytes.
package asmfile

import (
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Line is a line of a file, without its end.
type Line struct {
	Number int    // from 1
	Text   string // in a macro, with the arguments put in
	origin *origin
}

// An origin is where some lines came from. That of the main file's own is nil.
type origin struct {
	file string
	call *Call // nil outside macros and included files
}

// A Call is a statement that uses a macro or includes a file.
type Call struct {
	Line   Line
	Column int
	Macro  string // "" for .include
}

// File returns the name of the included file that the line is in, or "" for the main file.
func (l Line) File() string {
	if l.origin == nil {
		return ""
	}
	return l.origin.file
}

func (l Line) call() *Call {
	if l.origin == nil {
		return nil
	}
	return l.origin.call
}

// Calls returns the statements that led to the line, the innermost first.
func (l Line) Calls() (calls []Call) {
	for c := l.call(); c != nil; c = c.Line.call() {
		calls = append(calls, *c)
	}
	return calls
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// decode returns a file's text, whatever its byte order mark and line ends.
func decode(data []byte) string {
	// Bytes that are not text are replaced, so this cannot fail.
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	text := string(data)
	if strings.Contains(text, "\r") {
		return lineEnds.Replace(text)
	}
	return text
}

// Lines yields the lines of a text file, whatever its byte order mark and line ends.
func Lines(data []byte) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		number := 0
		for text := range strings.Lines(decode(data)) {
			if number++; !yield(Line{Number: number, Text: strings.TrimSuffix(text, "\n")}) {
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
