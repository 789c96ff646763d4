package mctool

import (
	"bufio"
	"bytes"
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"slices"
	"sort"
	"strings"

	"github.com/tdgen/tdgen/gen/mc"
)

// An Object is the code of an ELF file.
type Object struct {
	*elf.File
	sections []section
}

type section struct {
	name    string
	address uint64
	code    []byte
	symbols []elf.Symbol // within the code, by address
}

// IsELF reports whether data starts as an ELF file does.
func IsELF(data []byte) bool { return bytes.HasPrefix(data, []byte(elf.ELFMAG)) }

// ReadObject reads an ELF file for any machine.
func ReadObject(data []byte) (*Object, error) {
	f, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("malformed ELF file: %w", err)
	}
	o, places, total := &Object{File: f}, map[elf.SectionIndex]int{}, uint64(0)
	for i, s := range f.Sections {
		isCode := s.Type == elf.SHT_PROGBITS && s.Flags&elf.SHF_EXECINSTR != 0 && s.FileSize > 0
		if !isCode && s.Type != elf.SHT_SYMTAB && s.Type != elf.SHT_DYNSYM && s.Type != elf.SHT_STRTAB {
			continue
		}
		// Sections that overlapped could make a small file an endless listing.
		total += s.FileSize
		if size := uint64(len(data)); s.Offset > size || s.FileSize > size-s.Offset || total > size || s.Flags&elf.SHF_COMPRESSED != 0 {
			return nil, fmt.Errorf("the section %q is compressed, or does not fit in the file", s.Name)
		}
		if isCode {
			places[elf.SectionIndex(i)] = len(o.sections)
			o.sections = append(o.sections, section{name: s.Name, address: s.Addr, code: data[s.Offset:][:s.FileSize]})
		}
	}
	symbols, err := f.Symbols()
	if errors.Is(err, elf.ErrNoSymbols) {
		symbols, err = f.DynamicSymbols()
	}
	if err != nil && !errors.Is(err, elf.ErrNoSymbols) {
		return nil, fmt.Errorf("malformed symbol table: %w", err)
	}
	slices.SortFunc(symbols, func(a, b elf.Symbol) int { return cmp.Or(cmp.Compare(a.Value, b.Value), cmp.Compare(a.Name, b.Name)) })
	for _, sym := range symbols {
		// Names such as $x and .L0 are notes for tools.
		if i, inCode := places[sym.Section]; inCode && sym.Name != "" && sym.Name[0] != '$' && !strings.HasPrefix(sym.Name, ".L") {
			if s := &o.sections[i]; sym.Value-s.address < uint64(len(s.code)) {
				s.symbols = append(s.symbols, sym)
			}
		}
	}
	return o, nil
}

// List prints each section in the layout of llvm-objdump -d. It returns how
// many times it met bytes that are not an instruction.
func (o *Object) List(w io.Writer, name string, m *mc.Machine) (undecoded int, err error) {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "\n%s:\t%v %v\n", name, o.Class, o.Machine)
	for _, s := range o.sections {
		fmt.Fprintf(out, "\nDisassembly of section %s:\n", s.name)
		if len(s.symbols) == 0 || s.symbols[0].Value != s.address {
			s.symbols = slices.Insert(s.symbols, 0, elf.Symbol{Name: s.name, Value: s.address})
		}
		for i, sym := range s.symbols {
			end := uint64(len(s.code))
			if i+1 < len(s.symbols) {
				end = s.symbols[i+1].Value - s.address
			}
			if start := sym.Value - s.address; start < end {
				fmt.Fprintf(out, "\n%016x <%s>:\n", sym.Value, sym.Name)
				undecoded += s.list(out, m, start, end)
			}
		}
	}
	return undecoded, out.Flush()
}

func (s *section) list(out *bufio.Writer, m *mc.Machine, start, end uint64) (undecoded int) {
	var line []byte
	for code, address := s.code[start:end], s.address+start; len(code) > 0; {
		in, err := m.Decode(code)
		size := in.Len()
		if err != nil {
			size = m.Skip(code)
		}
		line = fmt.Appendf(line[:0], "%8x: % -12x\t", address, string(code[:size]))
		if line = in.AppendAt(line, address); err != nil {
			line = append(line, "<unknown>"...)
			undecoded++
		}
		if offset, isBranch := offsetOf(in); isBranch {
			line = s.appendPlace(line, address+uint64(offset))
		}
		_, _ = out.Write(append(line, '\n')) // the error stays for Flush
		code, address = code[size:], address+uint64(size)
	}
	return undecoded
}

// appendPlace names an address in the section by the symbol before it.
func (s *section) appendPlace(line []byte, address uint64) []byte {
	i := sort.Search(len(s.symbols), func(i int) bool { return s.symbols[i].Value > address }) - 1
	switch {
	case i < 0 || address-s.address > uint64(len(s.code)):
		return line
	case address == s.symbols[i].Value:
		return fmt.Appendf(line, " <%s>", s.symbols[i].Name)
	}
	return fmt.Appendf(line, " <%s+%#x>", s.symbols[i].Name, address-s.symbols[i].Value)
}
