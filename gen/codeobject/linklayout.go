package codeobject

import (
	"cmp"
	"debug/elf"
	"slices"
)

const pageSize = 0x1000

// The segments, in the order of their addresses.
const (
	readOnlySegment = iota
	codeSegment
	writableCodeSegment
	protectedSegment // a loader makes it read-only once it has relocated it
	dataSegment
	noSegment
)

var segmentFlags = [...]elf.ProgFlag{elf.PF_R, elf.PF_R | elf.PF_X, elf.PF_R | elf.PF_W | elf.PF_X, elf.PF_R | elf.PF_W, elf.PF_R | elf.PF_W}

var protectedSections = []string{".data.rel.ro", ".bss.rel.ro", ".init_array", ".fini_array", ".preinit_array", ".dynamic", ".got", ".relro_padding"}

func segmentOf(s *outputSection) int {
	switch {
	case !s.has(elf.SHF_ALLOC):
		return noSegment
	case s.has(elf.SHF_EXECINSTR) && s.has(elf.SHF_WRITE):
		return writableCodeSegment
	case s.has(elf.SHF_EXECINSTR):
		return codeSegment
	case !s.has(elf.SHF_WRITE):
		return readOnlySegment
	case slices.Contains(protectedSections, s.name):
		return protectedSegment
	}
	return dataSegment
}

// rankOf orders the sections of a segment.
func rankOf(s *outputSection) int {
	switch {
	case s.is(elf.SHT_NOBITS): // last, since the file does not hold them
		return 2
	case segmentOf(s) != readOnlySegment:
		return 0
	case s.is(elf.SHT_NOTE):
		return -1
	case s.is(elf.SHT_PROGBITS): // next to the code, which reaches it by distances
		return 1
	}
	return 0
}

// layOut gives the loaded sections their addresses and offsets, and describes the segments.
func (l *linker) layOut() {
	f := l.file
	slices.SortStableFunc(f.sections, func(a, b *outputSection) int { return cmp.Or(segmentOf(a)-segmentOf(b), rankOf(a)-rankOf(b)) })
	var segments [noSegment + 1][]*outputSection
	var notes []*outputSection
	for i, s := range f.sections {
		s.index, segments[segmentOf(s)] = i+1, append(segments[segmentOf(s)], s)
		if s.is(elf.SHT_NOTE) && s.has(elf.SHF_ALLOC) {
			notes = append(notes, s)
		}
	}
	hasBytes := func(s *outputSection) bool { return len(s.data) > 0 }
	count := 4 + len(notes) // for the headers, .dynamic, what is protected, and the stack
	for _, sections := range segments[:noSegment] {
		if slices.ContainsFunc(sections, hasBytes) {
			count++
		}
	}
	headers := uint64(count * programHeaderSize)
	f.programs = []elf.Prog64{program(elf.PT_PHDR, elf.PF_R, 8, &outputSection{Section64: elf.Section64{Addr: fileHeaderSize, Off: fileHeaderSize}, data: make([]byte, headers)})}
	address, offset := fileHeaderSize+headers, fileHeaderSize+headers
	var protected elf.Prog64
	for kind, sections := range segments[:noSegment] {
		if len(sections) == 0 {
			continue
		}
		p := l.placeSegment(kind, sections, address, offset)
		address, offset = p.Vaddr+p.Memsz, p.Off+p.Filesz
		if slices.ContainsFunc(sections, hasBytes) {
			f.programs = append(f.programs, p)
		}
		if kind == protectedSegment {
			protected = p
			protected.Type, protected.Flags, protected.Align = uint32(elf.PT_GNU_RELRO), uint32(elf.PF_R), 1
		}
	}
	f.programs = append(f.programs, program(elf.PT_DYNAMIC, elf.PF_R|elf.PF_W, 8, l.dynamic), protected, program(elf.PT_GNU_STACK, elf.PF_R|elf.PF_W, 0, &outputSection{}))
	for _, s := range notes {
		f.programs = append(f.programs, program(elf.PT_NOTE, elf.PF_R, s.Addralign, s))
	}
}

func program(kind elf.ProgType, flags elf.ProgFlag, align uint64, s *outputSection) elf.Prog64 {
	size := uint64(len(s.data))
	return elf.Prog64{Type: uint32(kind), Flags: uint32(flags), Off: s.Off, Vaddr: s.Addr, Paddr: s.Addr, Filesz: size, Memsz: size, Align: align}
}

// placeSegment puts some sections after an address, and after an offset in the file. Each
// segment has pages of its own in memory, but shares one with the last in the file.
func (l *linker) placeSegment(kind int, sections []*outputSection, address, offset uint64) elf.Prog64 {
	p := elf.Prog64{Type: uint32(elf.PT_LOAD), Flags: uint32(segmentFlags[kind]), Align: pageSize}
	for _, s := range sections {
		p.Align = max(p.Align, s.Addralign)
	}
	if kind != readOnlySegment { // which starts with the file's header
		address = alignUp(alignUp(address, pageSize)+offset%pageSize, sections[0].Addralign)
		p.Vaddr, p.Paddr, p.Off = address, address, offset+(address-offset)%p.Align
	}
	for _, s := range sections {
		if s == l.protectedPadding {
			s.data = make([]byte, alignUp(address, pageSize)-address)
		}
		s.Addr = alignUp(address, s.Addralign)
		s.Off, address = p.Off+s.Addr-p.Vaddr, s.Addr+uint64(len(s.data))
		if p.Memsz = address - p.Vaddr; s.is(elf.SHT_NOBITS) {
			s.Off = p.Off + p.Filesz
		} else {
			p.Filesz = p.Memsz
		}
	}
	return p
}
