package codeobject

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/base/reloc"
	"github.com/tdgen/tdgen/internal/objfile"
)

// WriteLoadable returns a code object for ROCm to load: the module, linked on its
// own and laid out as by "ld.lld -shared". It is an error if a kernel could not
// be found or started, or if an address is stored where a loader cannot fill it.
// No GPU has loaded such a file; tests compare it with ld.lld's.
func WriteLoadable(m *Module) ([]byte, error) {
	if err := checkTarget(m); err != nil {
		return nil, err
	}
	l := &linker{
		Module: m, file: newOutputFile(m, elf.ET_DYN), outputs: map[string]*outputSection{},
		places: map[*objfile.Section]place{}, provided: map[*objfile.Symbol]place{}, slots: map[*objfile.Symbol]int{},
	}
	l.gatherSections()
	l.provideSymbols()
	l.planRelocations()
	l.addDynamicSections()
	l.layOut()
	l.checkKernels()
	l.relocate()
	if len(l.faults) > 0 {
		return nil, errors.Join(l.faults...)
	}
	l.fillDynamicSections()
	l.addSymbolTable()
	return l.file.bytes(), nil
}

type linker struct {
	*Module
	dynamicSections
	file     *outputFile
	outputs  map[string]*outputSection
	places   map[*objfile.Section]place
	provided map[*objfile.Symbol]place // the symbols that the linker defines
	slots    map[*objfile.Symbol]int   // offsets in the global offset table
	left     []leftToLoader
	faults   []error
}

type place struct {
	section *outputSection
	offset  int
}

func (p place) address() uint64 { return p.section.Addr + uint64(p.offset) }

// A leftToLoader is eight bytes that will hold an address.
type leftToLoader struct {
	place
	symbol *objfile.Symbol
	addend int64
}

func (l *linker) fail(at objfile.Source, format string, args ...any) {
	const most = 100
	if err := fmt.Errorf(format, args...); len(l.faults) < most && at != nil {
		l.faults = append(l.faults, at.Blame(err))
	} else if len(l.faults) < most {
		l.faults = append(l.faults, err)
	}
}

var gatheringSections = []string{".text", ".data.rel.ro", ".data", ".rodata", ".bss.rel.ro", ".bss", ".init_array", ".fini_array"}

// priorityOf orders the tables of constructors, as in .init_array.101.
func priorityOf(s *objfile.Section) uint64 {
	for _, table := range functionTables {
		if n, err := strconv.ParseUint(strings.TrimPrefix(s.Name, table+"."), 10, 16); err == nil {
			return n
		}
	}
	return math.MaxUint16 + 1
}

func (l *linker) gatherSections() {
	for _, s := range l.Symbols {
		if s.Section == nil && s.Index == elf.SHN_COMMON {
			l.provided[s] = l.gather(&objfile.Section{Name: ".bss", Type: elf.SHT_NOBITS, Flags: elf.SHF_ALLOC | elf.SHF_WRITE, Align: int(s.Value), Data: make([]byte, s.Size)})
		}
	}
	for _, s := range slices.SortedStableFunc(slices.Values(l.Sections), func(a, b *objfile.Section) int { return cmp.Compare(priorityOf(a), priorityOf(b)) }) {
		if s.Flags&elf.SHF_TLS != 0 {
			l.fail(nil, "%s is thread-local, which no code object can be", s.Name)
		}
		if s.Flags&objfile.FlagExclude == 0 && s.Name != ".note.GNU-stack" {
			l.places[s] = l.gather(s)
		}
	}
	if frames := l.outputs[".eh_frame"]; frames != nil {
		frames.add(uint32(0)) // which ends the table
	}
}

func (l *linker) gather(s *objfile.Section) place {
	name := s.Name
	if i := slices.IndexFunc(gatheringSections, func(output string) bool { return objfile.IsPartOf(name, output) }); i >= 0 {
		name = gatheringSections[i]
	}
	out := l.outputs[name]
	if out == nil {
		out = l.file.add(newSection(name, s.Type, 0, 1, s.EntrySize))
		l.outputs[name] = out
	}
	if !out.is(s.Type) {
		out.Type = uint32(elf.SHT_PROGBITS)
	}
	if out.Entsize != uint64(s.EntrySize) {
		out.Entsize = 0
	}
	out.Flags, out.Addralign = out.Flags|uint64(s.Flags&^elf.SHF_GROUP&^elf.SHF_LINK_ORDER), max(out.Addralign, uint64(s.Align))
	start := int(alignUp(uint64(len(out.data)), uint64(s.Align)))
	out.data = append(append(out.data, make([]byte, start-len(out.data))...), s.Data...)
	return place{out, start}
}

// provideSymbols defines those that mark the ends of the tables of constructors and destructors.
func (l *linker) provideSymbols() {
	for _, s := range l.Symbols {
		for _, name := range functionTables {
			end, isOurs := strings.CutPrefix(s.Name, "__"+name[1:]+"_")
			if !isOurs || !s.IsUndefined() || end != "start" && end != "end" {
				continue
			}
			p := l.gather(&objfile.Section{Name: name, Type: sectionTypeOf(name), Flags: elf.SHF_ALLOC | elf.SHF_WRITE, Align: 1})
			if end == "start" {
				p.offset = 0
			}
			l.provided[s] = p
		}
	}
}

func sectionTypeOf(table string) elf.SectionType {
	if table == ".init_array" {
		return elf.SHT_INIT_ARRAY
	}
	return elf.SHT_FINI_ARRAY
}

// placeOf returns where a symbol is, unless it is a number or is in another object.
func (l *linker) placeOf(s *objfile.Symbol) (p place, ok bool) {
	if s == nil || s.Section == nil {
		p, ok = l.provided[s]
		return p, ok
	}
	p, ok = l.places[s.Section]
	p.offset += int(s.Value)
	return p, ok
}

func (l *linker) valueOf(s *objfile.Symbol) uint64 {
	if p, ok := l.placeOf(s); ok {
		return p.address()
	} else if s != nil && s.Index == elf.SHN_ABS {
		return s.Value
	}
	return 0
}

// isExported reports whether a loader sees a symbol.
func (l *linker) isExported(s *objfile.Symbol) bool {
	_, provided := l.provided[s]
	return s.Bind != elf.STB_LOCAL && (s.Visibility == elf.STV_DEFAULT || s.Visibility == elf.STV_PROTECTED && !s.IsUndefined()) && (!provided || !s.IsUndefined())
}

// isBoundLate reports whether a loader chooses what a symbol means.
func (l *linker) isBoundLate(s *objfile.Symbol) bool {
	return s != nil && l.isExported(s) && s.Visibility == elf.STV_DEFAULT
}

// planRelocations finds what the loader must fill, and refuses what neither it nor the linker can.
func (l *linker) planRelocations() {
	l.offsets = newSection(".got", elf.SHT_PROGBITS, elf.SHF_ALLOC|elf.SHF_WRITE, 8, 0)
	var slotted []*objfile.Symbol
	for _, s := range l.Sections {
		at, kept := l.places[s]
		for _, r := range s.Relocations {
			f := r.Kind.Formula()
			_, isPlaced := l.placeOf(r.Symbol)
			_, hasSlot := l.slots[r.Symbol]
			isAbsent := r.Symbol != nil && !isPlaced && r.Symbol.Index != elf.SHN_ABS
			switch {
			case !kept || r.Kind == reloc.None:
			case r.Offset+f.Size > len(s.Data) || r.Kind == reloc.ImageRelative:
				l.fail(r.Source, "this relocation cannot be linked")
			case !at.section.has(elf.SHF_ALLOC):
			case isAbsent && r.Symbol.Index == objfile.SectionLDS:
				l.fail(r.Source, "%s is in LDS, where no linker places it; use an offset in place of its name", r.Symbol.Name)
			case isAbsent && (r.Symbol.Bind != elf.STB_WEAK && !l.isBoundLate(r.Symbol) || l.isBoundLate(r.Symbol) && !f.Indirect && r.Kind != reloc.Abs64):
				l.fail(r.Source, "%s is not defined; to link it with another file, write a relocatable object", r.Symbol.Name)
			case f.Indirect && !hasSlot:
				l.slots[r.Symbol], slotted = 8*len(slotted), append(slotted, r.Symbol)
			case f.Relative && !f.Indirect && !isPlaced && !isAbsent:
				l.fail(r.Source, "the distance to a fixed address depends on where the code is loaded")
			case f.Relative || !isPlaced && (r.Kind != reloc.Abs64 || !l.isBoundLate(r.Symbol)):
			case r.Kind != reloc.Abs64 || !at.section.has(elf.SHF_WRITE):
				l.fail(r.Source, "a loader can fill in the address of %s only as a .quad in a writable section; in code, use @rel32@lo and @rel32@hi", r.Symbol.Name)
			default:
				l.left = append(l.left, leftToLoader{place{at.section, at.offset + r.Offset}, r.Symbol, r.Addend})
			}
		}
	}
	for _, s := range slotted {
		if _, isPlaced := l.placeOf(s); isPlaced || l.isBoundLate(s) {
			l.left = append(l.left, leftToLoader{place: place{l.offsets, l.slots[s]}, symbol: s})
			l.offsets.add(uint64(0))
		} else {
			l.offsets.add(l.valueOf(s))
		}
	}
}

// relocate fills the fields that do not depend on where the object is loaded.
func (l *linker) relocate() {
	if len(l.faults) > 0 {
		return
	}
	isLeft := map[place]bool{}
	for _, r := range l.left {
		isLeft[r.place] = true
	}
	for _, s := range l.Sections {
		for _, r := range s.Relocations {
			at, kept := l.places[s]
			if at.offset += r.Offset; !kept || isLeft[at] {
				continue
			}
			f, value := r.Kind.Formula(), l.valueOf(r.Symbol)
			if f.Indirect {
				value = l.offsets.Addr + uint64(l.slots[r.Symbol])
			}
			if f.Relative {
				value -= at.address()
			}
			n, err := r.Kind.Encode(int64(value) + r.Addend)
			if err != nil {
				l.fail(r.Source, "%w", err)
			}
			copy(at.section.data[at.offset:][:f.Size], le.AppendUint64(nil, uint64(n)))
		}
	}
}

// checkKernels refuses what links, but what ROCm could not find or the hardware could not start.
func (l *linker) checkKernels() {
	named := map[string]*objfile.Symbol{}
	for _, s := range l.Symbols {
		named[s.Name] = s
	}
	for _, descriptor := range l.Symbols {
		name, ok := strings.CutSuffix(descriptor.Name, objfile.DescriptorSuffix)
		code := named[name]
		switch {
		case !ok || descriptor.Type != elf.STT_OBJECT || descriptor.Section == nil || code == nil || code.Section == nil:
		case !l.isExported(descriptor):
			l.fail(descriptor.Source, "a loader cannot see this kernel: write .globl %s before this line, and do not make it .hidden", name)
		case l.valueOf(descriptor)%objfile.DescriptorAlignment != 0:
			l.fail(descriptor.Source, "a descriptor must be at a multiple of 64 bytes: write .p2align 6 before this line")
		case code.Section.Flags&elf.SHF_EXECINSTR == 0:
			l.fail(code.Source, "this kernel is in %s, which is not a section of code: write .text before this line", code.Section.Name)
		case l.valueOf(code)%objfile.EntryAlignment != 0:
			l.fail(code.Source, "a kernel must start at a multiple of 256 bytes: write .p2align 8 before this line")
		}
	}
}

func (l *linker) describe(s *objfile.Symbol) (elf.SectionIndex, uint64, elf.SymBind) {
	index, binding := s.Index, s.Bind
	if p, ok := l.placeOf(s); ok {
		index = elf.SectionIndex(p.section.index)
	}
	if !l.isExported(s) {
		binding = elf.STB_LOCAL
	}
	return index, l.valueOf(s), binding
}

// isListed reports whether a linked file keeps a symbol.
func (l *linker) isListed(s *objfile.Symbol) bool {
	_, isPlaced := l.placeOf(s)
	return s.Type != elf.STT_SECTION && (isPlaced || s.Section == nil) && s.Index != objfile.SectionLDS && (!objfile.IsTemporary(s.Name) || s.Bind != elf.STB_LOCAL)
}

func (l *linker) addSymbolTable() {
	names, start := newStrings(".strtab", 0), &objfile.Symbol{Name: "_DYNAMIC", Visibility: elf.STV_HIDDEN}
	l.provided[start] = place{section: l.dynamic}
	table := newSymbolTable(".symtab", elf.SHT_SYMTAB, names)
	table.fill(append(slices.DeleteFunc(slices.Clone(l.Symbols), func(s *objfile.Symbol) bool { return !l.isListed(s) }), start), l.describe)
	l.file.add(table.outputSection)
	l.file.names = l.file.add(newStrings(".shstrtab", 0))
	l.file.add(names)
}
