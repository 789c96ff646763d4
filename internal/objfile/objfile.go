// Package objfile is what an AMDGPU object file holds, before anything has an
// address. The assembler and the builder make it, and package codeobject writes it.
package objfile

import (
	"debug/elf"
	"strings"

	"github.com/tdgen/tdgen/internal/base/reloc"
)

// DefaultVersion is the version of the code object where nothing names one.
const DefaultVersion = 6

// A Module is the contents of one file.
type Module struct {
	Target   TargetID
	Version  int
	Sections []*Section
	Symbols  []*Symbol

	// Significant, unless it is nil, lists the symbols whose addresses the code compares.
	Significant []*Symbol
}

// A Section is a run of code or data.
type Section struct {
	Name        string
	Type        elf.SectionType
	Flags       elf.SectionFlag
	Align       int
	EntrySize   int
	Data        []byte // for SHT_NOBITS, zeros that the file does not hold
	Relocations []Relocation

	Group    *Symbol // the signature of its group, if it is in one
	Comdat   bool    // a linker keeps one group of each signature
	LinkedTo *Symbol // for SHF_LINK_ORDER
}

// The flags of sections that debug/elf has no names for.
const (
	FlagRetain  elf.SectionFlag = 1 << 21
	FlagExclude elf.SectionFlag = 1 << 31
)

// IsPartOf reports whether a linker would put a section of some name into another.
func IsPartOf(name, output string) bool { return name == output || strings.HasPrefix(name, output+".") }

// SectionLDS is the index of a variable that a linker places in LDS.
const SectionLDS elf.SectionIndex = 0xff00

// A Symbol is a name for a place or a number.
type Symbol struct {
	Name       string
	Section    *Section
	Index      elf.SectionIndex // if there is no Section: SHN_UNDEF, SHN_ABS, SHN_COMMON or SectionLDS
	Value      uint64           // of a common symbol, its alignment
	Size       uint64
	Bind       elf.SymBind
	Type       elf.SymType
	Visibility elf.SymVis
	Source     Source // where it is defined, if that is known
}

// IsTemporary reports whether a symbol is left out of the file unless a relocation needs it.
func IsTemporary(name string) bool { return strings.HasPrefix(name, ".L") }

// IsUndefined reports whether another file must define the symbol.
func (s *Symbol) IsUndefined() bool { return s.Section == nil && s.Index == elf.SHN_UNDEF }

// A Relocation is a field that only a linker or a loader can fill.
type Relocation struct {
	Offset int
	Kind   reloc.Kind
	Symbol *Symbol // nil for none
	Addend int64
	Source Source
}

// A Source is a place in what the user wrote.
type Source interface {
	// Blame returns an error that gives the place.
	Blame(cause error) error
}

// The alignments that the hardware needs.
const (
	EntryAlignment      = 256
	DescriptorAlignment = 64
)

// DescriptorSuffix makes a descriptor's name of its kernel's.
const DescriptorSuffix = ".kd"

// Nop is s_nop 0, on every processor.
const Nop = "\x00\x00\x80\xbf"
