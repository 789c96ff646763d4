package codeobject

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/objfile"
)

// A Module is code, data, descriptors and metadata that have no addresses yet.
// [Sources.AssembleModule] makes one, and so does the builder in package asm.
type Module = objfile.Module

// An outputSection is a section of a file that is being written.
type outputSection struct {
	elf.Section64
	name  string
	data  []byte
	index int
	link  *outputSection

	offsets map[string]uint32 // in a table of strings
}

func newSection(name string, kind elf.SectionType, flags elf.SectionFlag, align, entrySize int) *outputSection {
	return &outputSection{name: name, Section64: elf.Section64{Type: uint32(kind), Flags: uint64(flags), Addralign: uint64(align), Entsize: uint64(entrySize)}}
}

func (s *outputSection) is(kind elf.SectionType) bool  { return elf.SectionType(s.Type) == kind }
func (s *outputSection) has(flag elf.SectionFlag) bool { return elf.SectionFlag(s.Flags)&flag != 0 }

// add appends a structure or a slice of fixed size.
func (s *outputSection) add(entry any) {
	s.data, _ = binary.Append(s.data, le, entry) // it fails only for other types
}

// addString returns the offset of a string in a table of them.
func (s *outputSection) addString(text string) uint32 {
	if _, present := s.offsets[text]; !present {
		s.offsets[text], s.data = uint32(len(s.data)), append(append(s.data, text...), 0)
	}
	return s.offsets[text]
}

func newStrings(name string, flags elf.SectionFlag) *outputSection {
	s := newSection(name, elf.SHT_STRTAB, flags, 1, 0)
	s.data, s.offsets = []byte{0}, map[string]uint32{"": 0}
	return s
}

// The sizes of ELF's structures.
const (
	fileHeaderSize    = 64
	sectionHeaderSize = 64
	programHeaderSize = 56
	relocationSize    = 24
)

// An outputFile is an ELF file that is being written.
type outputFile struct {
	header   elf.Header64
	programs []elf.Prog64
	sections []*outputSection // without the null one
	names    *outputSection   // of the sections
}

func newOutputFile(m *Module, kind elf.Type) *outputFile {
	const firstGenericVersion = 1 << 24
	f := &outputFile{header: elf.Header64{
		Type: uint16(kind), Machine: uint16(elf.EM_AMDGPU), Version: uint32(elf.EV_CURRENT), Ehsize: fileHeaderSize, Shentsize: sectionHeaderSize,
		Flags: uint32(max(slices.Index(processors[:], m.Target.Processor), 0)) | uint32(m.Target.XNACK)<<8 | uint32(m.Target.SRAMECC)<<10,
	}}
	if m.Target.IsGeneric() {
		f.header.Flags |= firstGenericVersion
	}
	copy(f.header.Ident[:], append([]byte(elf.ELFMAG), byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT), osABIHSA, byte(m.Version-2)))
	return f
}

func checkTarget(m *Module) error {
	switch {
	case m.Target.Processor == "" || !slices.Contains(processors[:], m.Target.Processor):
		return fmt.Errorf("an ELF header has no number for the processor %q", m.Target.Processor)
	case m.Target.IsGeneric() && m.Version < 6:
		return fmt.Errorf("%s needs a code object of version 6", m.Target.Processor)
	}
	return nil
}

func (f *outputFile) add(s *outputSection) *outputSection {
	f.sections = append(f.sections, s)
	s.index = len(f.sections)
	return s
}

// bytes puts the sections that have no offset yet after those that do, and returns the file.
func (f *outputFile) bytes() []byte {
	for _, s := range f.sections {
		s.Name = f.names.addString(s.name)
	}
	end := uint64(fileHeaderSize)
	for _, s := range f.sections {
		if s.Size = uint64(len(s.data)); s.Off == 0 {
			s.Off = alignUp(end, s.Addralign)
		}
		if !s.is(elf.SHT_NOBITS) {
			end = max(end, s.Off+s.Size)
		}
		if s.link != nil {
			s.Link = uint32(s.link.index)
		}
	}
	h := &f.header
	h.Shoff, h.Shnum, h.Shstrndx = alignUp(end, 8), uint16(len(f.sections)+1), uint16(f.names.index)
	if len(f.programs) > 0 {
		h.Phoff, h.Phentsize, h.Phnum = fileHeaderSize, programHeaderSize, uint16(len(f.programs))
	}
	file := make([]byte, h.Shoff+uint64(h.Shnum)*sectionHeaderSize)
	put := func(offset uint64, structure any) { _, _ = binary.Encode(file[offset:], le, structure) } // it has room
	put(0, h)
	put(fileHeaderSize, f.programs)
	for _, s := range f.sections {
		if put(h.Shoff+uint64(s.index)*sectionHeaderSize, &s.Section64); !s.is(elf.SHT_NOBITS) {
			copy(file[s.Off:], s.data)
		}
	}
	return file
}

// A symbolTable has the local symbols first, as ELF asks.
type symbolTable struct {
	*outputSection
	indexes map[*objfile.Symbol]uint32
}

func newSymbolTable(name string, kind elf.SectionType, names *outputSection) symbolTable {
	t := symbolTable{newSection(name, kind, elf.SectionFlag(names.Flags), 8, elf.Sym64Size), map[*objfile.Symbol]uint32{}}
	t.link, t.Info = names, 1
	t.add(elf.Sym64{})
	return t
}

// fill adds symbols. describe gives each its section, value and binding.
func (t symbolTable) fill(symbols []*objfile.Symbol, describe func(*objfile.Symbol) (elf.SectionIndex, uint64, elf.SymBind)) {
	for _, locals := range []bool{true, false} {
		for _, s := range symbols {
			section, value, binding := describe(s)
			if locals != (binding == elf.STB_LOCAL) {
				continue
			}
			entry := elf.Sym64{Info: elf.ST_INFO(binding, s.Type), Other: uint8(s.Visibility), Shndx: uint16(section), Value: value, Size: s.Size}
			if s.Type != elf.STT_SECTION {
				entry.Name = t.link.addString(s.Name)
			}
			t.indexes[s] = uint32(len(t.data) / elf.Sym64Size)
			if t.add(entry); locals {
				t.Info++
			}
		}
	}
}

// WriteRelocatable returns the object file of a module, as llvm-mc writes one for ld.lld to link.
func WriteRelocatable(m *Module) ([]byte, error) {
	if err := checkTarget(m); err != nil {
		return nil, err
	}
	return relocatable(m), nil
}

const sectionSignificant elf.SectionType = 0x6fff4c03 // LLVM's table of symbols whose addresses matter

func relocatable(m *Module) []byte {
	f := newOutputFile(m, elf.ET_REL)
	f.names = f.add(newStrings(".strtab", 0))
	symbols := newSymbolTable(".symtab", elf.SHT_SYMTAB, f.names)
	outputs, relocations, groups := map[*objfile.Section]*outputSection{}, map[*objfile.Section]*outputSection{}, map[*objfile.Symbol]*outputSection{}
	for _, s := range m.Sections {
		if s.Group != nil && groups[s.Group] == nil {
			groups[s.Group] = f.add(newSection(".group", elf.SHT_GROUP, 0, 4, 4))
			groups[s.Group].add(groupFlags(s))
		}
		outputs[s] = f.add(newSection(s.Name, s.Type, s.Flags, s.Align, s.EntrySize))
		outputs[s].data = s.Data
		if len(s.Relocations) > 0 {
			relocations[s] = f.add(newSection(withAddends+s.Name, sectionWithAddends, cmp.Or(s.Flags&elf.SHF_GROUP, elf.SHF_INFO_LINK), 8, relocationSize))
			relocations[s].link, relocations[s].Info = symbols.outputSection, uint32(outputs[s].index)
		}
	}
	symbols.fill(m.Symbols, func(s *objfile.Symbol) (elf.SectionIndex, uint64, elf.SymBind) {
		if s.Section != nil {
			return elf.SectionIndex(outputs[s.Section].index), s.Value, s.Bind
		}
		return s.Index, s.Value, s.Bind
	})
	for _, s := range m.Sections {
		for _, r := range s.Relocations {
			relocations[s].add(elf.Rela64{Off: uint64(r.Offset), Info: elf.R_INFO(symbols.indexes[r.Symbol], uint32(r.Kind)), Addend: r.Addend})
		}
		if group := groups[s.Group]; group != nil {
			group.link, group.Info = symbols.outputSection, symbols.indexes[s.Group]
			if group.add(uint32(outputs[s].index)); relocations[s] != nil {
				group.add(uint32(relocations[s].index))
			}
		}
		if s.LinkedTo != nil {
			outputs[s].link = outputs[s.LinkedTo.Section]
		}
	}
	if m.Significant != nil {
		table := f.add(newSection(".llvm_addrsig", sectionSignificant, objfile.FlagExclude, 1, 0))
		table.link = symbols.outputSection
		for _, s := range m.Significant {
			table.data = binary.AppendUvarint(table.data, uint64(symbols.indexes[s]))
		}
	}
	f.add(symbols.outputSection)
	return f.bytes()
}

// withAddends starts the name of a section of relocations.
const withAddends = ".rela" //nolint:misspell // ELF's name

func groupFlags(s *objfile.Section) uint32 {
	if s.Comdat {
		return 1
	}
	return 0
}
