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
	"github.com/tdgen/tdgen/internal/base/spell"
)

// An Object is the code of an ELF file.
type Object struct {
	*elf.File
	sections []section
}

type section struct {
	name     string
	address  uint64
	code     []byte
	symbols  []elf.Symbol // within the code, by address
	mappings []elf.Symbol // likewise: those such as $d, which say what the bytes are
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
			o.sections = append(o.sections, section{name: spell.Printable(s.Name), address: s.Addr, code: data[s.Offset:][:s.FileSize]})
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
		i, inCode := places[sym.Section]
		if !inCode || sym.Name == "" || strings.HasPrefix(sym.Name, ".L") {
			continue
		}
		if f.Machine == elf.EM_ARM && elf.ST_TYPE(sym.Info) == elf.STT_FUNC {
			sym.Value &^= 1 // which marks Thumb code
		}
		switch s := &o.sections[i]; {
		case sym.Value-s.address >= uint64(len(s.code)):
		case sym.Name[0] == '$':
			s.mappings = append(s.mappings, sym)
		default:
			sym.Name = spell.Printable(sym.Name)
			s.symbols = append(s.symbols, sym)
		}
	}
	return o, nil
}

// A Reader returns the machine for the code after a mapping symbol, such as $t
// or $d, and for "" that of the whole file. It returns nil for data.
type Reader func(mappingSymbol string) (*mc.Machine, error)

// List prints each section in the layout of llvm-objdump -d. It returns how
// many times it met bytes that are not an instruction.
func (o *Object) List(w io.Writer, name string, machineAfter Reader) (undecoded int, err error) {
	l := lister{out: bufio.NewWriter(w), digits: 16}
	if o.Class == elf.ELFCLASS32 {
		l.digits = 8
	}
	fmt.Fprintf(l.out, "\n%s:\t%v %v\n", spell.Printable(name), o.Class, o.Machine)
	for _, l.section = range o.sections {
		if err := l.listSection(machineAfter); err != nil {
			return 0, err
		}
	}
	return l.undecoded, l.out.Flush()
}

type lister struct {
	section
	out       *bufio.Writer
	digits    int // of an address
	undecoded int
}

func (l *lister) listSection(machineAfter Reader) error {
	fmt.Fprintf(l.out, "\nDisassembly of section %s:\n", l.name)
	if len(l.symbols) == 0 || l.symbols[0].Value != l.address {
		l.symbols = slices.Insert(l.symbols, 0, elf.Symbol{Name: l.name, Value: l.address})
	}
	symbols, mappings, mapping := l.symbols, l.mappings, ""
	for start, size := uint64(0), uint64(len(l.code)); start < size; {
		end := size
		if passed := l.advance(&symbols, start, &end); passed != "" {
			fmt.Fprintf(l.out, "\n%0*x <%s>:\n", l.digits, l.address+start, passed)
		}
		mapping = cmp.Or(l.advance(&mappings, start, &end), mapping)
		m, err := machineAfter(mapping)
		if err != nil {
			return err
		}
		l.list(m, start, end)
		start = end
	}
	return nil
}

// advance drops the symbols up to an offset and returns the last one's name. It lowers end to the next one.
func (l *lister) advance(symbols *[]elf.Symbol, offset uint64, end *uint64) (passed string) {
	for ; len(*symbols) > 0; *symbols = (*symbols)[1:] {
		if at := (*symbols)[0].Value - l.address; at > offset {
			*end = min(*end, at)
			break
		}
		passed = (*symbols)[0].Name
	}
	return passed
}

func (l *lister) list(m *mc.Machine, start, end uint64) {
	var line []byte
	for code, address := l.code[start:end], l.address+start; len(code) > 0; {
		var in mc.Inst
		size, text := min(len(code), 4), "<data>"
		if m != nil {
			var err error
			if in, err = m.Decode(code); err != nil {
				size, text = m.Skip(code), "<unknown>"
				l.undecoded++
			} else {
				size, text = in.Len(), ""
			}
		}
		line = fmt.Appendf(line[:0], "%8x: % -12x\t%s", address, string(code[:size]), text)
		line = in.AppendAt(line, address)
		if offset, isBranch := offsetOf(in); isBranch {
			line = l.appendPlace(line, address+uint64(offset))
		}
		_, _ = l.out.Write(append(line, '\n')) // the error stays for Flush
		code, address = code[size:], address+uint64(size)
	}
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
