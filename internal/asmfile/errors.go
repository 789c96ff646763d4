package asmfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/base/asmtext"
	"github.com/tdgen/tdgen/internal/base/spell"
)

// An Error is a fault at a place in a file.
type Error struct {
	Line    Line
	Column  int // in bytes, from 1
	Message string
	Cause   error // the kind of fault in an instruction, such as isa.ErrUnknown
	Warning bool  // it is what the file asked to have printed, and no fault
}

func (e *Error) Error() string {
	text := position("", e.Line, e.Column) + ": " + e.Message
	if calls := e.Line.Calls(); len(calls) > 0 {
		outermost := calls[len(calls)-1]
		text += " (from " + position("", outermost.Line, outermost.Column) + ")"
	}
	return text
}

// Unwrap returns the kind of the fault.
func (e *Error) Unwrap() error { return e.Cause }

func position(mainFile string, line Line, column int) string {
	if file := cmp.Or(line.File(), mainFile); file != "" {
		return fmt.Sprintf("%s:%d:%d", spell.Printable(file), line.Number, column)
	}
	return fmt.Sprintf("%d:%d", line.Number, column)
}

// Format returns the error as a compiler prints it, with the line and a caret,
// and a note for each macro and included file that led there.
func (e *Error) Format(file string) string {
	severity := "error"
	if e.Warning {
		severity = "warning"
	}
	text := fmt.Sprintf("%s: %s: %s\n%s", position(file, e.Line, e.Column), severity, spell.Printable(e.Message), excerpt(e.Line, e.Column))
	const innermost = 4
	calls := e.Line.Calls()
	if len(calls) > innermost+1 {
		calls = slices.Delete(calls, innermost, len(calls)-1)
	}
	for _, c := range calls {
		note := "in the file that is included here"
		if c.Macro != "" {
			note = fmt.Sprintf("in the macro %.60s, which is used here", spell.Printable(c.Macro))
		}
		text += fmt.Sprintf("\n%s: note: %s\n%s", position(file, c.Line, c.Column), note, excerpt(c.Line, c.Column))
	}
	return text
}

func excerpt(line Line, column int) string {
	const context = 200 // bytes on either side of the caret
	at := min(max(column-1, 0), len(line.Text))
	before := spell.PrintableLines(line.Text[max(at-context, 0):at])
	after := spell.PrintableLines(line.Text[at:min(at+context, len(line.Text))])
	blank := func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}
	return before + after + "\n" + strings.Map(blank, before) + "^"
}

// errFollows is the cause of a fault that only follows from an earlier one.
var errFollows = errors.New("this depends on a line that has an error")

// Distinct leaves one error for each cause. A bad line in a macro or a loop is
// reported once, and so is a name that nothing defines.
func Distinct(faults []*Error) (distinct []*Error) {
	type place struct {
		file   string
		number int
	}
	type cause struct {
		line, outermost place
		column          int
		message         string
	}
	seen := map[cause]bool{}
	for _, e := range faults {
		line := place{e.Line.File(), e.Line.Number}
		byMessage, byUse := cause{line: line, message: e.Message}, cause{line: line}
		for c := e.Line.call(); c != nil; c = c.Line.call() {
			if c.Macro != "" {
				byUse.outermost = place{c.Line.File(), c.Line.Number}
			}
		}
		if byUse.outermost == (place{}) {
			byUse.column = e.Column
		}
		if undefined, ok := errors.AsType[asmtext.Undefined](e.Cause); ok {
			byMessage = cause{message: string(undefined)}
		}
		if !seen[byMessage] && !seen[byUse] && (!errors.Is(e.Cause, errFollows) || len(distinct) == 0) {
			distinct = append(distinct, e)
		}
		seen[byMessage], seen[byUse] = true, true
	}
	return distinct
}
