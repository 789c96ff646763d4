// Package elftext describes ELF files as text, so that tests can compare two that different programs wrote.
package elftext

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// Describe returns a file's header, segments, sections, symbols and relocations, in no
// order of the file's own. Of a linked file, it leaves out the sections that are not loaded.
func Describe(tb testing.TB, file []byte) string {
	tb.Helper()
	f, err := elf.NewFile(bytes.NewReader(file))
	if err != nil {
		tb.Fatal(err)
	}
	lines := []string{fmt.Sprintf("header %x flags %x", file[:20], file[48:52])}
	for _, p := range f.Progs {
		lines = append(lines, fmt.Sprintf("segment %v %v at %#x from %#x, %#x of %#x bytes, aligned to %#x", p.Type, p.Flags, p.Vaddr, p.Off, p.Filesz, p.Memsz, p.Align))
	}
	symbols, _ := f.Symbols()
	symbols = append([]elf.Symbol{{}}, symbols...)
	for i := range symbols[1:] {
		s := &symbols[i+1]
		where := fmt.Sprintf("%#x", int(s.Section))
		if int(s.Section) < len(f.Sections) {
			where = f.Sections[s.Section].Name
		}
		s.Name = cmp.Or(s.Name, where)
		lines = append(lines, fmt.Sprintf("symbol %s info %#x other %d at %s %#x size %d", s.Name, s.Info, s.Other, where, s.Value, s.Size))
	}
	for _, s := range f.Sections {
		data, _ := s.Data() // one of zeros has none
		const significantAddresses = 0x6fff4c03
		switch {
		case s.Flags&elf.SHF_ALLOC != 0:
		case f.Type != elf.ET_REL || s.Type == elf.SHT_NULL || s.Type == elf.SHT_STRTAB || s.Type == elf.SHT_SYMTAB:
			continue
		case s.Type == elf.SHT_GROUP || s.Type == significantAddresses: // they hold indexes
			data = nil
		case s.Type == elf.SHT_RELA: //nolint:misspell // ELF's name
			entries := make([]elf.Rela64, len(data)/binary.Size(elf.Rela64{}))
			if _, err := binary.Decode(data, binary.LittleEndian, entries); err != nil {
				tb.Fatal(err)
			}
			for _, r := range entries {
				lines = append(lines, fmt.Sprintf("relocation %s %#04x type %d %s%+d", s.Name, r.Off, elf.R_TYPE64(r.Info), symbols[elf.R_SYM64(r.Info)].Name, r.Addend))
			}
			data = nil
		}
		lines = append(lines, fmt.Sprintf("section %s type %#x flags %#x at %#x size %#x align %d entry %d", s.Name, int(s.Type), int(s.Flags), s.Addr, s.Size, s.Addralign, s.Entsize))
		for at := 0; at < len(data); at += 64 {
			lines = append(lines, fmt.Sprintf("bytes %s %#04x %x", s.Name, at, data[at:min(at+64, len(data))]))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n") + "\n"
}
