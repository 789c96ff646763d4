package codeobject

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/base/spell"
)

// A Location is a place in an object's code.
type Location struct {
	Address uint64 // as a disassembler shows it
	Symbol  string // the function or label, if it is known
	Offset  uint64 // from the symbol

	// Frame is the source of the instruction, from DWARF or the assembly.
	Frame
	// InlinedAt is the call of each function that it was inlined through, innermost first.
	InlinedAt []Frame
}

// Locate returns where an address is, and whether that is in code. The address
// just past the code counts, since that is where a wave stops if it runs off the end.
func (o *Object) Locate(address uint64) (l Location, isCode bool) {
	for _, inside := range []uint64{address, address - 1} {
		i := slices.IndexFunc(o.Sections, func(s Section) bool { return s.Executable && inside-s.Address < s.Size })
		if i < 0 {
			continue
		}
		frames := o.Source(inside)
		l = Location{Address: address, Frame: frames[0], InlinedAt: frames[1:]}
		if !o.Linked {
			l.Address -= o.Sections[i].Address
		}
		if s, ok := o.SymbolAt(inside); ok {
			l.Symbol, l.Offset = s.Name, address-s.Address
		}
		return l, true
	}
	return Location{Address: address}, false
}

// String returns text such as "0x1a08 <saxpy+0x8> at saxpy.cl:3:9", or for assembly "... on line 6".
func (l Location) String() string {
	text := fmt.Sprintf("%#x", l.Address)
	if l.Symbol != "" {
		text += fmt.Sprintf(" <%s+%#x>", spell.Printable(l.Symbol), l.Offset)
	}
	switch {
	case l.Line == 0:
		return text
	case l.File == "":
		return fmt.Sprint(text, " on line ", l.Line)
	}
	return text + " at " + l.Position("")
}

// Position returns text such as "saxpy.cl:3:9". The given file stands in if the frame has none.
func (f Frame) Position(file string) string {
	text := spell.Printable(cmp.Or(f.File, file))
	for _, n := range []int{f.Line, f.Column} {
		if n == 0 {
			break
		}
		text += fmt.Sprint(":", n)
	}
	return text
}
