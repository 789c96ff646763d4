// Package codeobject reads AMDGPU code objects of versions 2 to 6, linked or
// not, and the bundles, programs and archives that hold them.
//
// Every address is an offset into the image that [Object.Load] returns. For a
// linked object, that is the address in the file. The sections of an unlinked
// one are given addresses in the order of the file, with its tables of
// constructors and destructors last.
//
// No size in a file is trusted: a damaged file gives an error.
package codeobject

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"slices"
	"sort"
	"strings"

	"github.com/tdgen/tdgen/internal/base/reloc"
)

var le = binary.LittleEndian

// An Object is one code object. It refers to the bytes that it was read from.
// It is safe for concurrent use.
type Object struct {
	Name      string // its place in an archive or a bundle, or "" for a file of its own
	Processor string // such as "gfx90a", or "" if the file's code for it is unknown
	TargetID  string // the processor with the settings that the code needs, such as "gfx90a:xnack-"
	Version   int    // from 2 to 6, or 0 if it is not for the HSA run time
	Linked    bool
	Sections  []Section // those that are loaded or hold code

	segments    []segment
	size        uint64 // of the image
	relocations func() ([]reloc.Relocation, error)
	metadata    func() (map[string]*Metadata, error) // by the name of the kernel
	debug       func() *debugInfo                    // nil, or gives nil, without DWARF
	lines       []sourceLine                         // by address, if it was assembled
}

// A Section is a named part of the image.
type Section struct {
	Name       string
	Address    uint64
	Size       uint64
	Data       []byte // before relocation; nil for a section of zeros, such as .bss
	Executable bool
	Symbols    []Symbol // by address, then by name
	Writable   bool
}

// A Symbol names a function, a variable or a label.
type Symbol struct {
	Name    string
	Address uint64
	Size    uint64
	Type    elf.SymType
}

// KernelHeader is the type of a version 2 kernel's symbol. It labels a header of
// [KernelHeaderSize] bytes, and not the first instruction.
const KernelHeader = elf.STT_LOOS

// KernelHeaderSize is the size of what a [KernelHeader] symbol labels.
const KernelHeaderSize = 256

// Symbol returns the symbol that has a name.
func (o *Object) Symbol(name string) (Symbol, bool) {
	for _, section := range o.Sections {
		if i := slices.IndexFunc(section.Symbols, func(s Symbol) bool { return s.Name == name }); i >= 0 {
			return section.Symbols[i], true
		}
	}
	return Symbol{}, false
}

// SymbolAt returns the function or variable that an address is in. Without one,
// it returns the last label before the address.
func (o *Object) SymbolAt(address uint64) (Symbol, bool) {
	for _, section := range o.Sections {
		if address-section.Address >= section.Size {
			continue
		}
		before := section.Symbols[:sort.Search(len(section.Symbols), func(i int) bool { return section.Symbols[i].Address > address })]
		for _, s := range slices.Backward(before) {
			if s.Type != elf.STT_NOTYPE && (s.Size == 0 || address-s.Address < s.Size) {
				return s, true
			}
		}
		if len(before) > 0 {
			return before[len(before)-1], true
		}
	}
	return Symbol{}, false
}

// from returns the section's bytes from an address on, or nil if it has none there.
func (s *Section) from(address uint64) []byte {
	if offset := address - s.Address; offset < uint64(len(s.Data)) {
		return s.Data[offset:]
	}
	return nil
}

func (o *Object) sortSymbols() {
	for _, section := range o.Sections {
		slices.SortFunc(section.Symbols, func(a, b Symbol) int {
			return cmp.Or(cmp.Compare(a.Address, b.Address), strings.Compare(a.Name, b.Name))
		})
	}
}
