package launch

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/engine"
)

// A Fault is why a kernel stopped. Its kind, such as [engine.ErrAccess], is for errors.Is.
type Fault struct {
	engine.Fault
	Location  Location
	Workgroup [3]int
	Exec      uint64 // the lanes that were active
}

func (f *Fault) Error() string {
	var b strings.Builder
	if f.Inst.Len() != 0 {
		fmt.Fprint(&b, f.Inst, " ")
	}
	fmt.Fprintf(&b, "at %v, workgroup %s, wave %d, ", f.Location, spell(f.Workgroup), f.Wave)
	switch {
	case f.Lane != engine.NoLane:
		fmt.Fprint(&b, "lane ", f.Lane)
	case f.Exec != 0:
		fmt.Fprint(&b, "first active lane ", bits.TrailingZeros64(f.Exec))
	default:
		b.WriteString("no lane active")
	}
	return b.String() + ": " + f.Err.Error()
}

// A Location is a place in a kernel's code.
type Location struct {
	Address uint64 // as a disassembler shows it; outside the code, the PC
	Symbol  string // the function, if it is known
	Offset  uint64 // from the symbol
	Line    int    // of assembly, or 0
}

// String returns text such as "0x1a08 <saxpy+0x8>".
func (l Location) String() string {
	text := fmt.Sprintf("%#x", l.Address)
	if l.Symbol != "" {
		text += fmt.Sprintf(" <%s+%#x>", l.Symbol, l.Offset)
	}
	if l.Line != 0 {
		text += fmt.Sprint(" on line ", l.Line)
	}
	return text
}

// Locate returns where a wave's PC is.
func (k *Kernel) Locate(pc uint64) Location {
	o, address := k.source.Object, pc-imageAddress
	for _, section := range o.Sections {
		// A wave that runs off the end of its code is just past it.
		if offset := address - section.Address; section.Executable && section.Size > 0 && offset <= section.Size {
			l := Location{Address: offset, Line: o.Line(address)}
			if o.Linked {
				l.Address = address
			}
			if s, ok := o.SymbolAt(section.Address + min(offset, section.Size-1)); ok {
				l.Symbol, l.Offset = s.Name, address-s.Address
			}
			if offset < section.Size || !k.isCode(address) {
				return l
			}
		}
	}
	return Location{Address: pc}
}

func (k *Kernel) isCode(address uint64) bool {
	return slices.ContainsFunc(k.source.Object.Sections, func(s codeobject.Section) bool { return s.Executable && address-s.Address < s.Size })
}

// locate completes an error of the slot's workgroup.
func (s *slot) locate(err error) error {
	fault, ok := errors.AsType[*engine.Fault](err)
	if !ok {
		return err
	}
	w := s.group.Wave(fault.Wave)
	return &Fault{Fault: *fault, Location: s.Locate(fault.PC), Workgroup: s.id, Exec: w.Exec() & (1<<w.Lanes() - 1)}
}
