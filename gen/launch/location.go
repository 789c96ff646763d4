package launch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/internal/base/spell"
)

// A Location is a place in a kernel's code.
type Location struct {
	Address uint64 // as a disassembler shows it; outside the code, the PC
	Symbol  string // the function or label, if it is known
	Offset  uint64 // from the symbol

	// Frame is the source of the instruction, from DWARF or the assembly.
	codeobject.Frame
	// InlinedAt is the call of each function that it was inlined through, innermost first.
	InlinedAt []codeobject.Frame
}

// String returns text such as "0x1a08 <saxpy+0x8> at saxpy.cl:3:9", or for assembly "... on line 6".
func (l Location) String() string {
	switch {
	case l.Line == 0:
		return l.address()
	case l.File == "":
		return fmt.Sprint(l.address(), " on line ", l.Line)
	}
	return l.address() + " at " + place(l.Frame, "")
}

func (l Location) address() string {
	if l.Symbol == "" {
		return fmt.Sprintf("%#x", l.Address)
	}
	return fmt.Sprintf("%#x <%s+%#x>", l.Address, spell.Printable(l.Symbol), l.Offset)
}

// place returns a frame as a compiler starts a message with it. The file stands in where it has none.
func place(f codeobject.Frame, file string) string {
	text := spell.Printable(cmp.Or(f.File, file, "<kernel>"))
	for _, n := range []int{f.Line, f.Column} {
		if n == 0 {
			break
		}
		text += fmt.Sprint(":", n)
	}
	return text
}

// Locate returns where a wave's PC is.
func (k *Kernel) Locate(pc uint64) Location {
	o, address := k.source.Object, pc-imageAddress
	for _, section := range o.Sections {
		// A wave that runs off the end of its code is just past it.
		offset := address - section.Address
		if !section.Executable || section.Size == 0 || offset > section.Size || offset == section.Size && k.isCode(address) {
			continue
		}
		inside := section.Address + min(offset, section.Size-1)
		frames := o.Source(inside)
		l := Location{Address: offset, Frame: frames[0], InlinedAt: frames[1:]}
		if o.Linked {
			l.Address = address
		}
		if s, ok := o.SymbolAt(inside); ok {
			l.Symbol, l.Offset = s.Name, address-s.Address
		}
		return l
	}
	return Location{Address: pc}
}

func (k *Kernel) isCode(address uint64) bool {
	return slices.ContainsFunc(k.source.Object.Sections, func(s codeobject.Section) bool { return s.Executable && address-s.Address < s.Size })
}

// stack returns the calls that led to a location, innermost first. calls has their PCs, outermost first.
func (k *Kernel) stack(l Location, calls []uint64) []codeobject.Frame {
	frames := slices.Clone(l.InlinedAt)
	for _, pc := range slices.Backward(calls) {
		call := k.Locate(pc)
		frames = append(append(frames, call.Frame), call.InlinedAt...)
	}
	// clang gives an OpenCL kernel a stub that only calls its body.
	all := append([]codeobject.Frame{l.Frame}, frames...)
	if n := len(all); n >= 2 && all[n-1].Function == all[n-2].Function {
		frames = frames[:len(frames)-1]
	}
	return frames
}

// A diagnostic is text in a compiler's form.
type diagnostic struct {
	strings.Builder
	file string // that the kernel came from
}

// say writes a message about an instruction, and under it who executed that.
func (b *diagnostic) say(severity, message string, at Location, instruction, who string) {
	if b.Len() > 0 {
		b.WriteByte('\n')
	}
	fmt.Fprintf(b, "%s: %s: %s\n\t", place(at.Frame, b.file), severity, message)
	if instruction != "" {
		fmt.Fprint(b, instruction, " ")
	}
	fmt.Fprint(b, "at ", at.address())
	if at.Function != "" && at.Function != at.Symbol {
		fmt.Fprint(b, " in ", spell.Printable(at.Function))
	}
	if who != "" {
		fmt.Fprint(b, ", ", who)
	}
}

// sayCallers writes a note for each, and one for a run of the same call.
func (b *diagnostic) sayCallers(callers []codeobject.Frame) {
	const most = 12
	for notes := 0; len(callers) > 0; notes++ {
		if notes == most && len(callers) > 2 {
			fmt.Fprintf(b, "\n\t... and %d more calls", len(callers)-1)
			callers = callers[len(callers)-1:]
		}
		n := 1
		for n < len(callers) && callers[n] == callers[0] {
			n++
		}
		fmt.Fprintf(b, "\n%s: note: called from %s", place(callers[0], b.file), spell.Printable(cmp.Or(callers[0].Function, "here")))
		if n > 1 {
			fmt.Fprintf(b, " (%d times)", n)
		}
		callers = callers[n:]
	}
}
