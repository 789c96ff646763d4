package asmfile

import (
	"cmp"
	"debug/elf"
	"math"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/base/asmtext"
	"github.com/tdgen/tdgen/internal/objfile"
)

// A layout says where the next bytes go.
type layout struct {
	part, previous *part
	pushed         [][2]*part

	sections map[sectionKey]*Section
	parts    map[partKey]*part
	ordered  []*part // by their first mention
	ranked   int     // how many sections have bytes

	filled, filledCode int // bytes, towards their limits
}

// Sections of one name are different if any of this is.
type sectionKey struct {
	name      string
	signature *Symbol
	linkedTo  *Symbol
	unique    int64
}

type partKey struct {
	owner  *Section
	number int64
}

// A part is a subsection. Those of a section follow one another in the order of their numbers.
type part struct {
	partKey
	section *Section // the owner, unless code is being joined
	base    int      // a guess at its offset in the section
	actual  int
	data    []byte
}

func (p *part) offset() int { return p.base + len(p.data) }

// maxSections is about as many as an ELF header can count, when each has relocations and a group.
const maxSections = 20_000

// sectionNamed returns a section that is made, if need be, as its name implies.
func (a *assembler) sectionNamed(name string) *Section {
	return a.sectionFor(sectionKey{name: name}, impliedBy(name))
}

func (a *assembler) sectionFor(key sectionKey, header objfile.Section) *Section {
	if a.sections[key] == nil {
		s := &Section{Section: header, signature: key.signature, linkedTo: key.linkedTo}
		s.Executable, s.Loaded = s.has(elf.SHF_EXECINSTR), s.has(elf.SHF_ALLOC|elf.SHF_EXECINSTR)
		s.start = &Symbol{Name: s.Name, Section: s, table: &a.symbolTable, kind: elf.STT_SECTION}
		if a.sections[key] = s; !a.JoinCode || !s.Executable || len(a.Sections) == 0 {
			a.Sections, a.symbols = append(a.Sections, s), append(a.symbols, s.start)
			if early := a.named[s.Name]; early == nil {
				a.named[s.Name] = s.start
			} else if !early.isDefined() { // an earlier line has used the name
				*early, s.start = *s.start, early
			}
		}
	}
	return a.sections[key]
}

func impliedBy(name string) objfile.Section {
	const data = elf.SHF_ALLOC | elf.SHF_WRITE
	s := objfile.Section{Name: name, Type: elf.SHT_PROGBITS, Align: 1}
	is := func(output string) bool { return objfile.IsPartOf(name, output) }
	switch {
	case is(".text") || name == ".init" || name == ".fini":
		s.Flags = elf.SHF_ALLOC | elf.SHF_EXECINSTR
	case is(".rodata") || name == ".rodata1":
		s.Flags = elf.SHF_ALLOC
	case is(".data") || name == ".data1":
		s.Flags = data
	case is(".bss"):
		s.Flags, s.Type = data, elf.SHT_NOBITS
	case is(".tdata"):
		s.Flags = data | elf.SHF_TLS
	case is(".tbss"):
		s.Flags, s.Type = data|elf.SHF_TLS, elf.SHT_NOBITS
	case is(".init_array") || is(".fini_array") || is(".preinit_array"):
		table, _, _ := strings.Cut(name[1:], ".")
		s.Flags, s.Type = data, sectionTypes[table]
	case strings.HasPrefix(name, ".note"):
		s.Type = elf.SHT_NOTE
	}
	return s
}

var (
	sectionTypes = map[string]elf.SectionType{
		"progbits": elf.SHT_PROGBITS, "nobits": elf.SHT_NOBITS, "note": elf.SHT_NOTE,
		"init_array": elf.SHT_INIT_ARRAY, "fini_array": elf.SHT_FINI_ARRAY, "preinit_array": elf.SHT_PREINIT_ARRAY,
		"llvm_linker_options": 0x6fff4c01, "llvm_dependent_libraries": 0x6fff4c04, "llvm_offloading": 0x6fff4c0b, "llvm_lto": 0x6fff4c0c,
		"llvm_odrtab": 0x6fff4c00, "llvm_sympart": 0x6fff4c05, "llvm_call_graph_profile": 0x6fff4c09, "llvm_bb_addr_map": 0x6fff4c0a,
		"llvm_jt_sizes": 0x6fff4c0d, "llvm_call_graph": 0x6fff4c0f,
	}
	sectionFlags = map[string]elf.SectionFlag{
		"a": elf.SHF_ALLOC, "w": elf.SHF_WRITE, "x": elf.SHF_EXECINSTR, "M": elf.SHF_MERGE, "S": elf.SHF_STRINGS, "T": elf.SHF_TLS,
		"G": elf.SHF_GROUP, "o": elf.SHF_LINK_ORDER, "e": objfile.FlagExclude, "R": objfile.FlagRetain,
		"alloc": elf.SHF_ALLOC, "write": elf.SHF_WRITE, "execinstr": elf.SHF_EXECINSTR, "tls": elf.SHF_TLS,
	}
)

func (s *Section) holdsOnlyZeros() bool { return s.Type == elf.SHT_NOBITS }

func isZero(data []byte) bool { return !slices.ContainsFunc(data, func(b byte) bool { return b != 0 }) }

func (a *assembler) switchTo(owner *Section, number int64) {
	key := partKey{owner, number}
	if a.parts[key] == nil {
		p := &part{partKey: key, section: owner}
		if a.JoinCode && owner.Executable {
			p.section = a.Sections[0]
		}
		if number != 0 || a.JoinCode && owner.Executable {
			p.base = int(a.guess(0, func() (int64, error) { return int64(p.actual), nil }))
		}
		a.parts[key], a.ordered = p, append(a.ordered, p)
	}
	a.part, a.previous = a.parts[key], a.part
}

// within emits some bytes to another section.
func (a *assembler) within(s *Section, number int64, emit func()) {
	current, previous := a.part, a.previous
	a.switchTo(s, number)
	emit()
	a.part, a.previous = current, previous
}

func (a *assembler) emit(data ...byte) {
	a.part.data = append(a.part.data, data...)
	a.rank()
}

func (a *assembler) rank() {
	if owner := a.part.owner; owner.rank == 0 && len(a.part.data) > 0 {
		a.ranked++
		owner.rank = a.ranked
	}
}

// joinParts gives each section its bytes.
func (a *assembler) joinParts() {
	slices.SortStableFunc(a.ordered, func(x, y *part) int { return cmp.Or(x.owner.rank-y.owner.rank, cmp.Compare(x.number, y.number)) })
	for _, p := range a.ordered {
		if p.actual = len(p.section.Data); p.actual == 0 {
			p.section.Data = p.data
		} else {
			p.section.Data = append(p.section.Data, p.data...)
		}
	}
}

func subsection(s *scanner) int64 {
	if s.atEnd() {
		return 0
	}
	return s.Between(0, math.MaxInt32, "a subsection's number")
}

func shorthand(name string) directive {
	return func(a *assembler, s *scanner) { a.switchTo(a.sectionNamed(name), subsection(s)) }
}

func (a *assembler) enterSubsection(s *scanner) { a.switchTo(a.part.owner, subsection(s)) }

func (a *assembler) enterSection(s *scanner) { a.readSection(s, false) }

func (a *assembler) pushSection(s *scanner) {
	a.pushed = append(a.pushed, [2]*part{a.part, a.previous})
	a.readSection(s, true)
}

func (a *assembler) popSection(s *scanner) {
	last := len(a.pushed) - 1
	if last < 0 {
		s.Fail(whole, ".popsection has no .pushsection")
		return
	}
	a.part, a.previous, a.pushed = a.pushed[last][0], a.pushed[last][1], a.pushed[:last]
}

func (a *assembler) previousSection(s *scanner) {
	if a.previous == nil {
		s.Fail(whole, "no section comes before .previous")
		return
	}
	a.part, a.previous = a.previous, a.part
}

// sectionName reads one, which without quotes may have any mark but a comma.
func sectionName(s *scanner) string {
	if s.Peek(0).Kind == asmtext.Quoted || s.atEnd() || s.Sees(",") {
		return s.Name()
	}
	start, end := s.at(), s.at()
	for s.at() == end && !s.atEnd() && !s.Sees(",") {
		end += len(s.Next().Text)
	}
	return s.Statement.Text[start:end]
}

// readSection reads: name, subsection, "flags", @type, entry size, linked symbol, group, comdat, unique, number.
func (a *assembler) readSection(s *scanner, takesNumber bool) {
	at, key := s.Peek(0), sectionKey{name: sectionName(s)}
	header, number, more := impliedBy(key.name), int64(0), s.Accept(",")
	if more && takesNumber && s.Peek(0).Kind != asmtext.Quoted {
		number = subsection(s)
		more = s.Accept(",")
	}
	var flags elf.SectionFlag
	if more {
		flags = readFlags(s)
	}
	header.Flags |= flags
	typed := more && s.Accept(",")
	if typed {
		header.Type = readSectionType(s)
	}
	if flags&elf.SHF_MERGE != 0 {
		s.Expect(",")
		header.EntrySize = int(s.Between(1, math.MaxInt32, "the size of an entry"))
	}
	if flags&elf.SHF_LINK_ORDER != 0 {
		if s.Expect(","); !s.Accept("0") {
			key.linkedTo = a.lookUp(s.Name())
		}
	}
	if flags&elf.SHF_GROUP != 0 {
		s.Expect(",")
		key.signature = a.lookUp(s.Name())
		header.Comdat = s.Accept(",", "comdat")
	}
	if s.Accept(",", "unique", ",") {
		key.unique = 1 + s.Between(0, math.MaxUint32-1, "a unique section's number")
	}
	switch old := a.sections[key]; {
	case old == nil && len(a.sections) >= maxSections:
		s.Fail(at, "a file may have at most %d sections", maxSections)
	case old == nil || !a.Object:
	case typed && old.Type != header.Type, (typed || flags != 0) && (old.Flags != header.Flags || old.EntrySize != header.EntrySize):
		s.Fail(at, "an earlier line gave %.60s another type or other flags", key.name)
	}
	if s.Fault == nil {
		a.switchTo(a.sectionFor(key, header), number)
	}
}

// readFlags reads "ax", or the older #alloc,#execinstr.
func readFlags(s *scanner) (flags elf.SectionFlag) {
	at := s.Peek(0)
	var names []string
	for more := s.Accept("#"); more; more = s.Accept(",", "#") {
		names = append(names, s.Name())
	}
	if names == nil {
		letters := s.quoted()
		if letters != "" {
			if t := asmtext.First(letters); t.Kind == asmtext.Integer && t.Text == letters {
				return elf.SectionFlag(t.Int)
			}
		}
		names = strings.Split(letters, "")
	}
	for _, name := range names {
		if flags |= sectionFlags[name]; sectionFlags[name] == 0 {
			s.Fail(at, "%.40q is not a flag of a section", name)
		}
	}
	return flags
}

func readSectionType(s *scanner) elf.SectionType {
	if !s.Accept("@") {
		s.Accept("%")
	}
	at := s.Peek(0)
	if at.Kind == asmtext.Integer && at.Int >= int64(elf.SHT_LOOS) && at.Int <= math.MaxUint32 {
		return elf.SectionType(s.Next().Int)
	}
	kind, known := sectionTypes[s.Name()]
	if !known {
		s.Fail(at, "%v is not a type of section", at)
	}
	return kind
}
