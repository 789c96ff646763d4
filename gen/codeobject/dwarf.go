package codeobject

import (
	"debug/dwarf"
	"debug/elf"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/base/reloc"
)

// readDebugInfo returns nil if the object has no DWARF that can be read.
func (r *objectReader) readDebugInfo() (info *debugInfo) {
	defer func() { _ = recover() }() // debug/dwarf may panic on malformed input
	sections := r.debugSections()
	data, err := dwarf.New(sections[".debug_abbrev"], nil, nil, sections[".debug_info"], sections[".debug_line"], nil, sections[".debug_ranges"], sections[".debug_str"])
	if err != nil {
		return nil
	}
	for name, content := range sections {
		if data.AddSection(name, content) != nil {
			return nil
		}
	}
	var units []*unit
	for entries := data.Reader(); ; entries.SkipChildren() {
		e, _ := entries.Next()
		if e == nil {
			return &debugInfo{data: data, units: units}
		}
		if ranges, _ := data.Ranges(e); e.Tag == dwarf.TagCompileUnit {
			units = append(units, &unit{entry: e, ranges: ranges})
		}
	}
}

// debugSections returns each .debug_ section, decompressed and relocated.
func (r *objectReader) debugSections() map[string][]byte {
	sections, room := map[string][]byte{}, uint64(maxDecompressed)
	byIndex := map[uint32][]byte{}
	for i, s := range r.file.sections {
		if !strings.HasPrefix(s.name, ".debug_") {
			continue
		}
		content := s.data
		if s.has(elf.SHF_COMPRESSED) {
			var header elf.Chdr64
			n, err := binary.Decode(content, le, &header)
			if err != nil || header.Size > room {
				return nil
			}
			room -= header.Size
			// ELF numbers zlib and zstd from 1, and bundles from 0.
			if content, err = decompress(uint64(header.Type)-1, content[n:], header.Size); err != nil {
				return nil
			}
		} else if !r.Linked {
			content = slices.Clone(content)
		}
		sections[s.name], byIndex[uint32(i)] = content, content
	}
	for i := range r.file.sections {
		if s := &r.file.sections[i]; !r.Linked && s.is(sectionWithAddends) && byIndex[s.Info] != nil {
			r.relocateDebugSection(byIndex[s.Info], s)
		}
	}
	return sections
}

// relocateDebugSection fills in addresses, and offsets into the other debugging sections.
func (r *objectReader) relocateDebugSection(content []byte, relocations *elfSection) {
	entries, _ := entriesOf[elf.Rela64](relocations)
	symbols := r.symbols[elf.SHT_SYMTAB]
	for _, entry := range entries {
		size := reloc.Kind(elf.R_TYPE64(entry.Info)).Formula().Size
		field, fits := slice(content, entry.Off, uint64(size))
		if index := uint64(elf.R_SYM64(entry.Info)); fits && index < uint64(len(symbols)) {
			address, _ := r.addressOf(&symbols[index])
			copy(field, le.AppendUint64(nil, address+uint64(entry.Addend)))
		}
	}
}
