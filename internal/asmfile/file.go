package asmfile

import (
	"debug/elf"
	"fmt"

	"github.com/tdgen/tdgen/internal/base/asmtext"
	"github.com/tdgen/tdgen/internal/objfile"
)

// A File is an assembled file, much as an unlinked object would hold it.
type File struct {
	Items       []Item // after macros and conditions have done their work
	Sections    []*Section
	Relocations []Relocation
	Kernels     []Kernel
	Warnings    []*Error // from .warning and .print

	id          objfile.TargetID
	version     int
	symbols     []*Symbol // in the order of their first mention
	significant []*Symbol // from .addrsig_sym; nil without .addrsig
}

// A Kernel is what an .amdhsa_kernel block describes.
type Kernel struct {
	Name       string
	Descriptor []byte
}

// An Item is a statement with what became of it.
type Item struct {
	Statement
	Err          *Error
	Section      *Section
	Offset, Size int // of its bytes in the section
}

// Code returns the item's bytes.
func (it *Item) Code() []byte { return it.Section.Data[it.Offset:][:it.Size] }

// Address returns where the item is in the image.
func (it *Item) Address() uint64 { return it.Section.Address + uint64(it.Offset) }

// A Section is a run of code or data.
type Section struct {
	objfile.Section
	Address    uint64 // in an image that has the loaded sections one after another
	Executable bool
	Loaded     bool // false for comments and debugging information

	start     *Symbol
	signature *Symbol // of its group
	linkedTo  *Symbol
	rank      int // among the sections, by when each got its first byte
}

// Errors returns the file's faults, one for each cause.
func (f *File) Errors() (errs []*Error) {
	for i := range f.Items {
		if err := f.Items[i].Err; err != nil {
			errs = append(errs, err)
		}
	}
	return Distinct(errs)
}

// Code returns the executable sections one after another, each at its alignment.
// There is an error for each thing that such raw machine code cannot hold.
func (f *File) Code() (code []byte, faults []*Error) {
	starts := map[*Section]int{}
	for _, s := range f.Sections {
		if s.Executable {
			if len(s.Data) > 0 {
				code = append(code, make([]byte, padding(len(code), max(s.Align, wordSize)))...)
			}
			starts[s], code = len(code), append(code, s.Data...)
		}
	}
	const advice = "raw machine code cannot hold it, but a .o or .hsaco file can"
	for _, r := range f.Relocations {
		if !r.Section.Executable || r.Kind.Formula().Size == 0 {
			continue
		}
		formula, place := r.Kind.Formula(), starts[r.Section]+r.Offset
		var err error
		if r.Symbol == nil || r.Symbol.Section == nil || !r.Symbol.Section.Executable || !formula.Relative || formula.Indirect {
			err = fmt.Errorf("only a loader knows the address of %s: %s", r.Symbol, advice)
		} else {
			err = r.fill(code[place:], int64(starts[r.Symbol.Section]+r.Symbol.Offset-place))
		}
		if err != nil {
			faults = append(faults, f.Items[r.item].fault(r.at, err))
		}
	}
	for i := range f.Items {
		if it := &f.Items[i]; it.IsInstruction && !it.Section.Executable {
			return nil, append(faults, it.errorf(0, "this instruction is in %s, which is not a section of code: write .text before it", it.Section.Name))
		}
	}
	return code, Distinct(faults)
}

const wordSize = 4

func padding(size, align int) int { return asmtext.RoundUp(size, align) - size }

func (s *Section) has(flag elf.SectionFlag) bool { return s.Flags&flag != 0 }
