package codeobject

import (
	"cmp"
	"debug/elf"
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/internal/base/reloc"
	"github.com/tdgen/tdgen/internal/objfile"
)

// dynamicSections are what a loader reads.
type dynamicSections struct {
	exported                  []*objfile.Symbol // the undefined ones first, and then by their buckets in gnuHash
	undefined                 int
	symbols                   symbolTable
	gnuHash, hash             *outputSection
	relocations, offsets      *outputSection
	dynamic, protectedPadding *outputSection
}

// addDynamicSections adds them at their final sizes. What they hold may depend on addresses.
func (l *linker) addDynamicSections() {
	var defined []*objfile.Symbol
	names := newStrings(".dynstr", elf.SHF_ALLOC)
	for _, s := range l.Symbols {
		if !l.isExported(s) || !l.isListed(s) {
			continue
		}
		if names.addString(s.Name); s.IsUndefined() {
			l.exported = append(l.exported, s)
		} else {
			defined = append(defined, s)
		}
	}
	buckets := gnuBuckets(len(defined))
	slices.SortStableFunc(defined, func(a, b *objfile.Symbol) int { return cmp.Compare(gnuHash(a.Name)%buckets, gnuHash(b.Name)%buckets) })
	l.undefined, l.exported = len(l.exported), append(l.exported, defined...)

	l.symbols = newSymbolTable(".dynsym", elf.SHT_DYNSYM, names)
	l.gnuHash = newSection(".gnu.hash", elf.SHT_GNU_HASH, elf.SHF_ALLOC, 8, 0)
	l.hash = newSection(".hash", elf.SHT_HASH, elf.SHF_ALLOC, 4, 4)
	l.relocations = newSection(withAddends+".dyn", sectionWithAddends, elf.SHF_ALLOC, 8, relocationSize)
	l.dynamic = newSection(".dynamic", elf.SHT_DYNAMIC, elf.SHF_ALLOC|elf.SHF_WRITE, 8, 16)
	l.protectedPadding = newSection(".relro_padding", elf.SHT_NOBITS, elf.SHF_ALLOC|elf.SHF_WRITE, 1, 0)
	l.gnuHash.link, l.hash.link, l.relocations.link, l.dynamic.link = l.symbols.outputSection, l.symbols.outputSection, l.symbols.outputSection, l.symbols.link
	l.fillHashTables()
	l.fillDynamicSections()
	for _, s := range []*outputSection{l.symbols.outputSection, l.gnuHash, l.hash, l.symbols.link, l.relocations, l.dynamic, l.offsets} {
		if len(s.data) > 0 {
			l.file.add(s)
		}
	}
	l.file.add(l.protectedPadding)
}

func (l *linker) fillDynamicSections() {
	names := l.symbols.link
	l.symbols.data, l.relocations.data, l.dynamic.data = l.symbols.data[:elf.Sym64Size], nil, nil
	l.symbols.fill(l.exported, l.describe)

	var relative, symbolic []elf.Rela64
	for _, r := range l.left {
		if l.isBoundLate(r.symbol) {
			symbolic = append(symbolic, elf.Rela64{Off: r.address(), Info: elf.R_INFO(l.symbols.indexes[r.symbol], uint32(reloc.Abs64)), Addend: r.addend})
		} else {
			relative = append(relative, elf.Rela64{Off: r.address(), Info: uint64(reloc.ImageRelative), Addend: int64(l.valueOf(r.symbol)) + r.addend})
		}
	}
	for _, entries := range [][]elf.Rela64{relative, symbolic} {
		slices.SortFunc(entries, func(a, b elf.Rela64) int { return cmp.Or(cmp.Compare(a.Info, b.Info), cmp.Compare(a.Off, b.Off)) })
		l.relocations.add(entries)
	}

	entry := func(tag elf.DynTag, value uint64) { l.dynamic.add(elf.Dyn64{Tag: int64(tag), Val: value}) }
	table := func(s *outputSection, address, size elf.DynTag) {
		if s != nil && len(s.data) > 0 {
			entry(address, s.Addr)
			entry(size, uint64(len(s.data)))
		}
	}
	if table(l.relocations, elf.DT_RELA, elf.DT_RELASZ); len(l.left) > 0 { //nolint:misspell // ELF's name
		entry(elf.DT_RELAENT, relocationSize)
	}
	if len(relative) > 0 {
		entry(elf.DT_RELACOUNT, uint64(len(relative)))
	}
	entry(elf.DT_SYMTAB, l.symbols.Addr)
	entry(elf.DT_SYMENT, elf.Sym64Size)
	table(names, elf.DT_STRTAB, elf.DT_STRSZ)
	entry(elf.DT_GNU_HASH, l.gnuHash.Addr)
	entry(elf.DT_HASH, l.hash.Addr)
	table(l.outputs[".init_array"], elf.DT_INIT_ARRAY, elf.DT_INIT_ARRAYSZ)
	table(l.outputs[".fini_array"], elf.DT_FINI_ARRAY, elf.DT_FINI_ARRAYSZ)
	entry(elf.DT_NULL, 0)
}

func gnuBuckets(symbols int) uint32 { return uint32(max(symbols/4, 1)) }

func gnuHash(name string) uint32 {
	h := uint32(5381)
	for _, c := range []byte(name) {
		h = h*33 + uint32(c)
	}
	return h
}

func systemVHash(name string) (h uint32) {
	for _, c := range []byte(name) {
		h = h<<4 + uint32(c)
		h = (h ^ h>>24&0xf0) & 0x0fffffff
	}
	return h
}

func (l *linker) fillHashTables() {
	count := uint32(len(l.exported) + 1)
	heads, chains := make([]uint32, count), make([]uint32, count)
	for i, s := range l.exported {
		head := &heads[systemVHash(s.Name)%count]
		chains[i+1], *head = *head, uint32(i+1)
	}
	l.hash.add(slices.Concat([]uint32{count, count}, heads, chains))

	const filterBitsPerSymbol, secondBitShift = 12, 26
	defined, first := l.exported[l.undefined:], uint32(l.undefined+1)
	filter := make([]uint64, 1<<bits.Len(uint(len(defined)*filterBitsPerSymbol/64)))
	buckets := gnuBuckets(len(defined))
	heads, chains = make([]uint32, buckets), make([]uint32, len(defined))
	for i, s := range slices.Backward(defined) {
		h := gnuHash(s.Name)
		filter[h/64%uint32(len(filter))] |= 1<<(h%64) | 1<<(h>>secondBitShift%64)
		if chains[i] = h &^ 1; heads[h%buckets] == 0 {
			chains[i] |= 1 // it is the last of its bucket
		}
		heads[h%buckets] = first + uint32(i)
	}
	l.gnuHash.add([]uint32{buckets, first, uint32(len(filter)), secondBitShift})
	l.gnuHash.add(filter)
	l.gnuHash.add(slices.Concat(heads, chains))
}
