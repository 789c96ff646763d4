// Package codeobject reads the code in AMDGPU ELF files, and lists it as llvm-objdump does.
package codeobject

import (
	"bytes"
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// An Object is the code of an ELF file.
type Object struct {
	Machine  uint8 // the header's code for the processor
	Sections []Section
}

// A Section is an executable one.
type Section struct {
	Name    string
	Address uint64
	Code    []byte
	symbols []elf.Symbol // within Code, by address; at one address, the last is the label
}

// IsELF reports whether data starts as an ELF file does.
func IsELF(data []byte) bool { return bytes.HasPrefix(data, []byte(elf.ELFMAG)) }

// Read parses an ELF file.
func Read(data []byte) (*Object, error) {
	f, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("malformed ELF file: %w", err)
	}
	if f.Machine != elf.EM_AMDGPU || f.Class != elf.ELFCLASS64 || f.Data != elf.ELFDATA2LSB {
		return nil, fmt.Errorf("not an AMDGPU code object: it is %v for %v", f.Class, f.Machine)
	}
	symbols, err := f.Symbols()
	if errors.Is(err, elf.ErrNoSymbols) {
		symbols, err = f.DynamicSymbols()
	}
	if err != nil && !errors.Is(err, elf.ErrNoSymbols) {
		return nil, fmt.Errorf("malformed symbol table: %w", err)
	}
	bySection := groupSymbols(symbols)

	const flagsOffset = 48 // of e_flags, which debug/elf does not give
	o, total := &Object{Machine: data[flagsOffset]}, uint64(0)
	for i, s := range f.Sections {
		if s.Flags&elf.SHF_EXECINSTR == 0 || s.Type != elf.SHT_PROGBITS || s.FileSize == 0 {
			continue
		}
		// Sections that overlapped could make a small file an endless listing.
		total += s.FileSize
		if size := uint64(len(data)); s.Offset > size || s.FileSize > size-s.Offset || total > size || s.Flags&elf.SHF_COMPRESSED != 0 {
			return nil, fmt.Errorf("section %s is compressed, or does not fit in the file", s.Name)
		}
		section := Section{Name: s.Name, Address: s.Addr, Code: data[s.Offset:][:s.FileSize]}
		section.setSymbols(bySection[elf.SectionIndex(i)])
		o.Sections = append(o.Sections, section)
	}
	return o, nil
}

func typeOf(s elf.Symbol) elf.SymType { return elf.ST_TYPE(s.Info) }

func groupSymbols(symbols []elf.Symbol) map[elf.SectionIndex][]elf.Symbol {
	slices.SortFunc(symbols, func(a, b elf.Symbol) int {
		return cmp.Or(cmp.Compare(a.Value, b.Value), strings.Compare(a.Name, b.Name))
	})
	groups := map[elf.SectionIndex][]elf.Symbol{}
	for _, s := range symbols {
		if s.Name != "" && typeOf(s) != elf.STT_SECTION {
			groups[s.Section] = append(groups[s.Section], s)
		}
	}
	return groups
}

// setSymbols lets the section's own name label any code before the first symbol.
func (s *Section) setSymbols(symbols []elf.Symbol) {
	s.symbols = slices.DeleteFunc(symbols, func(sym elf.Symbol) bool { return sym.Value-s.Address >= uint64(len(s.Code)) })
	if len(s.symbols) == 0 || s.symbols[0].Value != s.Address {
		s.symbols = slices.Insert(s.symbols, 0, elf.Symbol{Name: s.Name, Value: s.Address, Info: byte(elf.STT_FUNC)})
	}
}
