package asmfile

import (
	"debug/elf"
	"slices"

	"github.com/tdgen/tdgen/internal/base/asmtext"
	"github.com/tdgen/tdgen/internal/objfile"
)

// isHidden reports whether a symbol is one of the assembler's own, which an object does not list.
func isHidden(s *Symbol) bool {
	return objfile.IsTemporary(s.Name) && s.binding == elf.STB_LOCAL || s.Name == "." || s.predefined || asmtext.IsLocalReference(s.Name)
}

// A moduleMaker turns a file's symbols and sections into an object's.
type moduleMaker struct {
	*File
	sections map[*Section]*objfile.Section
	made     map[*Symbol]*objfile.Symbol
	order    []*Symbol
}

// Module returns what an object of the file holds. The file must have no errors.
func (f *File) Module() *objfile.Module {
	m := &objfile.Module{Target: f.id, Version: f.version}
	maker := &moduleMaker{File: f, sections: map[*Section]*objfile.Section{}, made: map[*Symbol]*objfile.Symbol{}}
	for _, s := range f.Sections {
		section := s.Section
		maker.sections[s], m.Sections = &section, append(m.Sections, &section)
	}
	for _, s := range f.Sections {
		maker.sections[s].Group, maker.sections[s].LinkedTo = maker.symbol(s.signature), maker.symbol(s.linkedTo)
		if group := maker.sections[s].Group; group != nil && group.IsUndefined() && !s.signature.declared {
			group.Bind, group.Section = elf.STB_LOCAL, maker.sections[s]
		}
	}
	for _, r := range f.Relocations {
		maker.relocate(r)
	}
	for _, s := range f.symbols {
		isListed := s.Section != nil || s.index == elf.SHN_COMMON || s.known != nil || s.declared && s.definition == nil
		if isListed && !s.replaced && !isHidden(s) && s.kind != elf.STT_SECTION {
			maker.symbol(s)
		}
	}
	if f.significant != nil {
		m.Significant = []*objfile.Symbol{}
	}
	for _, s := range f.significant {
		if isHidden(s) && s.Section != nil {
			m.Significant = append(m.Significant, maker.symbol(s.Section.start))
		} else if maker.made[s] != nil {
			m.Significant = append(m.Significant, maker.made[s])
		}
	}
	for _, s := range slices.Concat(f.symbols, maker.order) {
		if symbol := maker.made[s]; symbol != nil {
			m.Symbols, maker.made[s] = append(m.Symbols, symbol), nil
		}
	}
	return m
}

// relocate names a local symbol by its section, unless a linker may move it within that.
func (m *moduleMaker) relocate(r Relocation) {
	section := m.sections[r.Section]
	if !r.explicit {
		if section.Relocations == nil {
			section.Data = slices.Clone(section.Data)
		}
		_ = Relocation{Kind: r.Kind}.fill(section.Data[r.Offset:], 0) // zero always fits
	}
	if s := r.Symbol; s != nil && s.Section != nil && s.isLocal() && (!r.explicit || isHidden(s)) {
		// The slot of a global offset table holds the symbol's own address, with no addend.
		isPinned := r.Kind.Formula().Indirect && s.Offset != 0 || s.Section.has(elf.SHF_TLS) || s.Section.has(elf.SHF_MERGE) && r.Addend != 0
		if !isPinned {
			r.Symbol, r.Addend = s.Section.start, r.Addend+int64(s.Offset)
		}
	}
	source := m.Items[r.item].Statement
	source.Column += r.at
	section.Relocations = append(section.Relocations, objfile.Relocation{Offset: r.Offset, Kind: r.Kind, Symbol: m.symbol(r.Symbol), Addend: r.Addend, Source: source})
}

func (m *moduleMaker) symbol(s *Symbol) *objfile.Symbol {
	if s == nil || m.made[s] != nil {
		return m.made[s]
	}
	made := &objfile.Symbol{Name: s.Name, Bind: s.binding, Type: s.kind, Visibility: s.visibility, Size: uint64(s.size)}
	switch {
	case s.Section != nil:
		made.Section, made.Value = m.sections[s.Section], uint64(s.Offset)
	case s.known != nil:
		made.Index, made.Value = elf.SHN_ABS, uint64(s.known.N)
	case s.index != 0:
		made.Index, made.Value = s.index, uint64(s.alignment)
	case made.Bind == elf.STB_LOCAL:
		made.Bind = elf.STB_GLOBAL
	}
	// Another name for a label has its type and size.
	for base, sized, n := s.base, s.hasSize, 0; base != nil && base.kind != elf.STT_SECTION && n < asmtext.MaxDepth; base, n = base.base, n+1 {
		if made.Type = max(made.Type, base.kind); !sized {
			made.Size, sized = uint64(base.size), base.hasSize
		}
	}
	if s.isDefined() && 0 <= s.item && s.item < len(m.Items) {
		made.Source = &m.Items[s.item].Statement
	}
	m.made[s], m.order = made, append(m.order, s)
	return made
}
