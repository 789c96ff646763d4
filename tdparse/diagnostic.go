package tdparse

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tdgen/tdgen/tdparse/internal/source"
)

// Pos is a place in a file. Line and Col count from 1, and Col counts bytes.
type Pos struct {
	File      string
	Line, Col int
}

// String returns "file:line:col".
func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Col) }

func position(files *source.Set, pos source.Pos) Pos {
	file := files.File(pos)
	line, col, _ := file.Line(pos)
	return Pos{file.Path, line, col}
}

// Severity ranks a Diagnostic.
type Severity uint8

// The severities.
const (
	Error Severity = iota
	Warning
	Note
)

// String returns "error", "warning" or "note".
func (s Severity) String() string { return [...]string{"error", "warning", "note"}[min(s, Note)] }

// Diagnostic is a message about a place in the input.
type Diagnostic struct {
	Pos      Pos // zero if the fault is in the Options
	Severity Severity
	// Code names the kind of a warning or note. Of errors, only "limit" has one.
	Code    string
	Message string

	context string // the line of source, and a caret
	notes   []*Diagnostic
	later   []*Diagnostic
}

// All returns each error of the load that d came from, in the order they were found, if d is
// the one that Load returned. What merely follows from an earlier error is not among them.
func (d *Diagnostic) All() []*Diagnostic {
	first := *d
	first.later = nil
	return append([]*Diagnostic{&first}, d.later...)
}

// Notes returns the other places that explain d: the instantiations that led to it, and then the includes.
func (d *Diagnostic) Notes() []*Diagnostic { return slices.Clone(d.notes) }

// Error returns "file:line:col: error: message". Below that come the line of
// source with a caret, and the instantiations and includes that led to it.
// The later errors of a load follow its first in the same form.
func (d *Diagnostic) Error() string {
	if d.Pos == (Pos{}) {
		return fmt.Sprintf("%s: %s", d.Severity, d.Message)
	}
	text := fmt.Sprintf("%s: %s: %s%s", d.Pos, d.Severity, d.Message, d.context)
	for _, other := range slices.Concat(d.notes, d.later) {
		text += "\n" + other.Error()
	}
	return text
}

// CommandLine is a name for a root that a program makes up, with Options.ReadFile, to include
// several files in turn. Nobody wrote it, so diagnostics do not mention its includes.
const CommandLine = "<command line>"

// maxIncludes bounds the include chain that is shown.
const maxIncludes = 20

func newDiagnostic(files *source.Set, p *source.Problem) *Diagnostic {
	d := &Diagnostic{Severity: Severity(p.Severity), Code: p.Code, Message: p.Message}
	if p.Pos == 0 {
		return d
	}
	p = blameOverride(files, p)
	d.Pos = position(files, p.Pos)
	d.context = excerpt(files, p.Pos)
	for _, related := range slices.Compact(p.Related) {
		if related.Pos != 0 {
			d.notes = append(d.notes, &Diagnostic{Pos: position(files, related.Pos), Severity: Note, Message: related.Message, context: excerpt(files, related.Pos)})
		}
	}
	pos := files.File(p.Pos).IncludedAt
	for n := 0; pos != 0 && n < maxIncludes && p.Severity != source.Note; n++ {
		if at := position(files, pos); at.File != CommandLine {
			d.notes = append(d.notes, &Diagnostic{Pos: at, Severity: Note, Message: "included from here"})
		}
		pos = files.File(pos).IncludedAt
	}
	return d
}

// blameOverride moves an error to the overriding file that led to it. That is
// the file being written, and the other is one that loads without it.
func blameOverride(files *source.Set, p *source.Problem) *source.Problem {
	overrides := func(pos source.Pos) bool { return pos != 0 && files.File(pos).Overrides }
	cause := slices.IndexFunc(p.Related, func(r source.Related) bool { return overrides(r.Pos) })
	if p.Severity != source.Error || overrides(p.Pos) || cause < 0 {
		return p
	}
	moved := *p
	moved.Pos = p.Related[cause].Pos
	origin := []source.Related{{Pos: p.Pos, Message: "the error arises here"}}
	moved.Related = slices.Concat(origin, p.Related[:cause], p.Related[cause+1:])
	return &moved
}

// excerptReach is how many bytes of a long line are shown on each side of the caret.
const excerptReach = 120

// excerpt returns the line at pos and a caret, each after a newline.
func excerpt(files *source.Set, pos source.Pos) string {
	_, col, line := files.File(pos).Line(pos)
	before, after := line[:col-1], line[col-1:]
	if len(before) > excerptReach {
		before = "..." + before[len(before)-excerptReach:]
	}
	if len(after) > excerptReach {
		after = after[:excerptReach] + "..."
	}
	printable := func(r rune) rune {
		if r != '\t' && !unicode.IsGraphic(r) {
			return utf8.RuneError
		}
		return r
	}
	blank := func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}
	return "\n" + strings.Map(printable, before) + strings.Map(printable, after) + "\n" + strings.Map(blank, before) + "^"
}
