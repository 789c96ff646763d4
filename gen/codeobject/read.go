package codeobject

import (
	"bytes"
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/internal/base/reloc"
	"github.com/tdgen/tdgen/internal/objfile"
)

const (
	osABIHSA       = 64
	noteISAVersion = 3 // of the owner "AMD"
)

// Read reads a file that is one code object. For any other, see [ReadAll].
func Read(data []byte) (*Object, error) {
	if !bytes.HasPrefix(data, []byte(elf.ELFMAG)) {
		return nil, notAnObject(data)
	}
	f, err := parseELF(data)
	if err != nil {
		return nil, err
	}
	return newObject(f)
}

// An objectReader makes an Object of an ELF file.
type objectReader struct {
	*Object
	file    *elfFile
	indexes map[int]int                     // from the file's sections to the object's
	symbols map[elf.SectionType][]elfSymbol // the full table and the dynamic one
}

func newObject(f *elfFile) (*Object, error) {
	if machine := elf.Machine(f.Machine); machine != elf.EM_AMDGPU {
		return nil, fmt.Errorf("not an AMDGPU code object: it is for %v", machine)
	}
	r := &objectReader{
		Object: &Object{Linked: elf.Type(f.Type) != elf.ET_REL}, file: f,
		indexes: map[int]int{}, symbols: map[elf.SectionType][]elfSymbol{},
	}
	r.identify()
	for _, step := range []func() error{r.readSections, r.readSegments, r.readSymbols} {
		if err := step(); err != nil {
			return nil, fmt.Errorf("malformed code object: %w", err)
		}
	}
	r.relocations = sync.OnceValues(r.readRelocations)
	r.metadata = sync.OnceValues(func() (map[string]*Metadata, error) { return readMetadata(f) })
	r.debug = sync.OnceValue(r.readDebugInfo)
	return r.Object, nil
}

func (r *objectReader) identify() {
	f := r.file
	if f.Ident[elf.EI_OSABI] == osABIHSA {
		r.Version = 2 + int(f.Ident[elf.EI_ABIVERSION])
	}
	r.Processor = processors[uint8(f.Flags)]
	if notes, _ := f.notes("AMD", noteISAVersion); len(notes) > 0 { // readMetadata reports a damaged note
		r.Processor = cmp.Or(processorInNote(notes[0]), r.Processor)
	}
	if r.TargetID = r.Processor; r.Processor != "" {
		r.TargetID += settingsOf(r.Processor, r.Version, f.Flags)
	}
}

func (r *objectReader) readSections() error {
	for _, i := range r.sectionOrder() {
		s := &r.file.sections[i]
		if !s.has(elf.SHF_ALLOC|elf.SHF_EXECINSTR) || s.is(elf.SHT_NULL) {
			continue
		}
		if s.has(elf.SHF_COMPRESSED) {
			return fmt.Errorf("section %q is compressed", s.name)
		}
		section := Section{Name: s.name, Address: s.Addr, Size: s.Size, Data: s.data, Executable: s.has(elf.SHF_EXECINSTR)}
		// A loader protects .data.rel.ro once it has relocated it.
		section.Writable = s.has(elf.SHF_WRITE) && !objfile.IsPartOf(s.name, ".data.rel.ro")
		r.indexes[i] = len(r.Sections)
		if r.Linked {
			r.Sections = append(r.Sections, section)
		} else if err := r.place(section, s.Addralign); err != nil {
			return err
		}
	}
	return nil
}

// sectionOrder returns the indexes of the file's sections. As a linker would, it
// gathers an unlinked object's tables of constructors and destructors, by priority.
func (r *objectReader) sectionOrder() []int {
	order := make([]int, len(r.file.sections))
	ranks := make([]int, len(order))
	for i, s := range r.file.sections {
		order[i] = i
		for n, table := range functionTables {
			if !r.Linked && objfile.IsPartOf(s.name, table) {
				const last = 1 << 16
				priority, err := strconv.ParseUint(strings.TrimPrefix(s.name, table+"."), 10, 16)
				if err != nil {
					priority = last
				}
				ranks[i] = (n+1)*2*last + int(priority)
			}
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return ranks[a] - ranks[b] })
	return order
}

var functionTables = []string{".init_array", ".fini_array"}

// linkerSymbol returns the address of a symbol that a linker defines: either end of one of functionTables.
func (o *Object) linkerSymbol(name string) (address uint64, ok bool) {
	for _, table := range functionTables {
		isStart, isEnd := name == "__"+table[1:]+"_start", name == "__"+table[1:]+"_end"
		for _, s := range o.Sections {
			if isStart && objfile.IsPartOf(s.Name, table) {
				return s.Address, true
			} else if isEnd && objfile.IsPartOf(s.Name, table) {
				address = s.Address + s.Size
			}
		}
		if isStart || isEnd {
			return address, true
		}
	}
	return 0, false
}

// place adds a section of an unlinked object, after all the others.
func (o *Object) place(s Section, align uint64) error {
	const absurd = 1 << 40 // below it, sums cannot overflow; Load has the real limit
	if align > absurd || s.Size > absurd || o.size > absurd {
		return fmt.Errorf("section %q has an impossible size or alignment", s.Name)
	}
	s.Address = alignUp(o.size, align)
	o.size = s.Address + s.Size
	o.Sections, o.segments = append(o.Sections, s), append(o.segments, segment{s.Address, s.Data})
	return nil
}

func (r *objectReader) readSegments() error {
	if !r.Linked {
		return nil
	}
	programs, err := table[elf.Prog64](r.file.data, r.file.Phoff, uint64(r.file.Phnum))
	if err != nil {
		return err
	}
	for _, p := range programs {
		if elf.ProgType(p.Type) != elf.PT_LOAD {
			continue
		}
		data, fits := slice(r.file.data, p.Off, p.Filesz)
		switch end := p.Vaddr + p.Memsz; {
		case !fits || p.Filesz > p.Memsz || end < p.Vaddr:
			return errors.New("a segment does not fit in the file")
		case p.Vaddr < r.size:
			return errors.New("its segments overlap or are out of order")
		default:
			r.segments, r.size = append(r.segments, segment{p.Vaddr, data}), end
		}
	}
	return nil
}

func (r *objectReader) readSymbols() (err error) {
	for _, kind := range []elf.SectionType{elf.SHT_SYMTAB, elf.SHT_DYNSYM} {
		if r.symbols[kind], err = r.file.symbols(kind); err != nil {
			return err
		}
	}
	symbols := r.symbols[elf.SHT_SYMTAB]
	if symbols == nil {
		symbols = r.symbols[elf.SHT_DYNSYM]
	}
	for i := range symbols {
		s := &symbols[i]
		if elf.SectionIndex(s.Shndx) == elf.SHN_COMMON && !r.Linked {
			if err := r.placeCommon(s); err != nil {
				return err
			}
		} else if section := r.sectionOf(s); section != nil && s.name != "" && elf.ST_TYPE(s.Info) != elf.STT_SECTION {
			address, _ := r.addressOf(s)
			section.Symbols = append(section.Symbols, Symbol{s.name, address, s.Size, elf.ST_TYPE(s.Info)})
		}
	}
	r.sortSymbols()
	return nil
}

// placeCommon finds room for a variable that is left to the linker. Its value is its alignment.
func (r *objectReader) placeCommon(s *elfSymbol) error {
	if err := r.place(Section{Name: "COMMON", Size: s.Size, Writable: true}, s.Value); err != nil {
		return err
	}
	section := &r.Sections[len(r.Sections)-1]
	section.Symbols = []Symbol{{s.name, section.Address, s.Size, elf.STT_OBJECT}}
	s.Value = section.Address
	return nil
}

func (r *objectReader) sectionOf(s *elfSymbol) *Section {
	if i, ok := r.indexes[int(s.Shndx)]; ok && elf.SectionIndex(s.Shndx) < elf.SHN_LORESERVE {
		return &r.Sections[i]
	}
	return nil
}

// addressOf returns where a symbol is in the image, if it is there.
func (r *objectReader) addressOf(s *elfSymbol) (uint64, bool) {
	section := r.sectionOf(s)
	if section != nil && !r.Linked {
		return section.Address + s.Value, true
	}
	return s.Value, section != nil || elf.SectionIndex(s.Shndx) == elf.SHN_COMMON
}

// readRelocations returns those that a loader applies: the dynamic ones of a
// linked object, and otherwise those of the sections that are loaded.
func (r *objectReader) readRelocations() (all []reloc.Relocation, err error) {
	for i := range r.file.sections {
		s := &r.file.sections[i]
		if !s.is(sectionWithAddends) && !s.is(elf.SHT_REL) && !s.is(sectionRELR) && !s.is(sectionCREL) {
			continue
		}
		origin, symbols := uint64(0), r.symbols[elf.SHT_DYNSYM]
		if target, loaded := r.indexes[int(s.Info)]; !r.Linked && loaded {
			origin, symbols = r.Sections[target].Address, r.symbols[elf.SHT_SYMTAB]
		} else if !r.Linked || !s.has(elf.SHF_ALLOC) {
			continue
		}
		if !s.is(sectionWithAddends) {
			return nil, fmt.Errorf("the relocations in %q are not plain ones with addends, as in an HSA code object", s.name)
		}
		entries, err := entriesOf[elf.Rela64](s)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			rel := reloc.Relocation{Place: origin + entry.Off, Kind: reloc.Kind(elf.R_TYPE64(entry.Info)), Addend: uint64(entry.Addend), Absolute: true}
			switch index := uint64(elf.R_SYM64(entry.Info)); {
			case index == 0:
			case index >= uint64(len(symbols)):
				return nil, fmt.Errorf("a relocation in %q has no symbol", s.name)
			default:
				r.bind(&rel, &symbols[index])
			}
			all = append(all, rel)
		}
	}
	return all, nil
}

// Kinds of relocation section. debug/elf has no names for the two packed ones.
const (
	sectionWithAddends                 = elf.SHT_RELA //nolint:misspell // ELF's name
	sectionRELR        elf.SectionType = 19
	sectionCREL        elf.SectionType = 0x40000014
)

func (r *objectReader) bind(rel *reloc.Relocation, s *elfSymbol) {
	address, inImage := r.addressOf(s)
	if !inImage && !r.Linked && elf.SectionIndex(s.Shndx) == elf.SHN_UNDEF {
		address, inImage = r.linkerSymbol(s.name)
	}
	switch index := elf.SectionIndex(s.Shndx); {
	case inImage || index == elf.SHN_ABS:
		rel.Symbol, rel.Absolute = address, !inImage
	case index != elf.SHN_UNDEF || elf.ST_BIND(s.Info) != elf.STB_WEAK: // a weak one is zero
		rel.Undefined = cmp.Or(s.name, "a symbol without a name")
	}
}
