// Package diagnostic prints messages about a kernel's instructions as a compiler would.
package diagnostic

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/internal/base/spell"
)

// A Text is an error and its notes, with no newline at the end.
type Text struct {
	strings.Builder
	File string // that the code came from; it is named where DWARF names no other
}

func (t *Text) position(f codeobject.Frame) string { return f.Position(cmp.Or(t.File, "<kernel>")) }

// Say writes a message about an instruction, and under it who executed that.
func (t *Text) Say(severity, message string, at codeobject.Location, instruction, who string) {
	if t.Len() > 0 {
		t.WriteByte('\n')
	}
	fmt.Fprintf(t, "%s: %s: %s\n\t", t.position(at.Frame), severity, message)
	if instruction != "" {
		fmt.Fprint(t, instruction, " ")
	}
	fmt.Fprint(t, "at ", codeobject.Location{Address: at.Address, Symbol: at.Symbol, Offset: at.Offset})
	if at.Function != "" && at.Function != at.Symbol {
		fmt.Fprint(t, " in ", spell.Printable(at.Function))
	}
	if who != "" {
		fmt.Fprint(t, ", ", who)
	}
}

// SayCallers writes a note for each, and one for a run of the same call.
func (t *Text) SayCallers(callers []codeobject.Frame) {
	const most = 12
	for notes := 0; len(callers) > 0; notes++ {
		if notes == most && len(callers) > 2 {
			fmt.Fprintf(t, "\n\t... and %d more calls", len(callers)-1)
			callers = callers[len(callers)-1:]
		}
		n := 1
		for n < len(callers) && callers[n] == callers[0] {
			n++
		}
		fmt.Fprintf(t, "\n%s: note: called from %s", t.position(callers[0]), spell.Printable(cmp.Or(callers[0].Function, "here")))
		if n > 1 {
			fmt.Fprintf(t, " (%d times)", n)
		}
		callers = callers[n:]
	}
}
