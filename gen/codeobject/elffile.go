package codeobject

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
)

// An elfFile is the tables of a 64-bit ELF file. It stands in for [elf.File],
// which copies each name, decompresses sections without a limit and hides the
// header's flags. A small file can make the first two take gigabytes.
type elfFile struct {
	elf.Header64
	data      []byte
	sections  []elfSection
	nameBytes int // how many more bytes of names may be read
}

type elfSection struct {
	elf.Section64
	name string
	data []byte
}

func (s *elfSection) is(kind elf.SectionType) bool  { return elf.SectionType(s.Type) == kind }
func (s *elfSection) has(flag elf.SectionFlag) bool { return elf.SectionFlag(s.Flags)&flag != 0 }

// slice returns part of data, if it is all there.
func slice(data []byte, offset, size uint64) ([]byte, bool) {
	if offset > uint64(len(data)) || size > uint64(len(data))-offset {
		return nil, false
	}
	return data[offset : offset+size : offset+size], true
}

// table decodes count structures that start at an offset.
func table[T any](data []byte, offset, count uint64) ([]T, error) {
	var zero T
	raw, ok := slice(data, offset, count*uint64(binary.Size(zero)))
	if !ok || count > uint64(len(data)) {
		return nil, errors.New("a table does not fit in the file")
	}
	entries := make([]T, count)
	_, err := binary.Decode(raw, le, entries)
	return entries, err
}

// entriesOf decodes a section that is a table.
func entriesOf[T any](s *elfSection) ([]T, error) {
	var zero T
	return table[T](s.data, 0, uint64(len(s.data)/binary.Size(zero)))
}

func parseELF(data []byte) (*elfFile, error) {
	const nameBytesPerByte = 16 // names may share their ends, but not without bound
	f := &elfFile{data: data, nameBytes: nameBytesPerByte * len(data)}
	if _, err := binary.Decode(data, le, &f.Header64); err != nil {
		return nil, errors.New("malformed ELF file: it ends inside its header")
	}
	if class, order := elf.Class(f.Ident[elf.EI_CLASS]), elf.Data(f.Ident[elf.EI_DATA]); class != elf.ELFCLASS64 || order != elf.ELFDATA2LSB {
		return nil, fmt.Errorf("not an AMDGPU code object: it is %v and %v", class, order)
	}
	if err := f.readSections(); err != nil {
		return nil, fmt.Errorf("malformed ELF file: %w", err)
	}
	return f, nil
}

func (f *elfFile) readSections() error {
	if f.Shoff == 0 {
		return errors.New("it has no table of sections")
	}
	count, namesIndex := uint64(f.Shnum), uint64(f.Shstrndx)
	first, err := table[elf.Section64](f.data, f.Shoff, 1)
	if err != nil {
		return err
	}
	if count == 0 { // too many for the header's field
		count = first[0].Size
	}
	if namesIndex == uint64(elf.SHN_XINDEX) {
		namesIndex = uint64(first[0].Link)
	}
	headers, err := table[elf.Section64](f.data, f.Shoff, count)
	if err != nil {
		return err
	}
	if namesIndex >= count {
		return errors.New("the section of names does not exist")
	}
	f.sections = make([]elfSection, count)
	total := 0 // sections that overlapped could make a small file endless
	for i, header := range headers {
		s := &f.sections[i]
		if s.Section64 = header; s.is(elf.SHT_NULL) || s.is(elf.SHT_NOBITS) {
			continue
		}
		var fits bool
		s.data, fits = slice(f.data, s.Off, s.Size)
		if total += len(s.data); !fits || total > len(f.data) {
			return fmt.Errorf("section %d does not fit in the file", i)
		}
	}
	names := string(f.sections[namesIndex].data)
	for i := range f.sections {
		if f.sections[i].name, err = f.name(names, f.sections[i].Name); err != nil {
			return err
		}
	}
	return nil
}

func (f *elfFile) name(names string, offset uint32) (string, error) {
	if uint64(offset) > uint64(len(names)) {
		return "", errors.New("a name is outside its table")
	}
	name, _, _ := strings.Cut(names[offset:], "\x00")
	if f.nameBytes -= len(name); f.nameBytes < 0 {
		return "", errors.New("its names are far longer than the file")
	}
	return name, nil
}

type elfSymbol struct {
	elf.Sym64
	name string
}

// symbols reads the first table of a kind. It returns nil if there is none.
func (f *elfFile) symbols(kind elf.SectionType) ([]elfSymbol, error) {
	for i := range f.sections {
		s := &f.sections[i]
		if !s.is(kind) {
			continue
		}
		entries, err := entriesOf[elf.Sym64](s)
		if err != nil || uint64(s.Link) >= uint64(len(f.sections)) {
			return nil, fmt.Errorf("the symbols in %q have no names", s.name)
		}
		symbols, names := make([]elfSymbol, len(entries)), string(f.sections[s.Link].data)
		for i, entry := range entries {
			symbols[i].Sym64 = entry
			if symbols[i].name, err = f.name(names, entry.Name); err != nil {
				return nil, err
			}
		}
		return symbols, nil
	}
	return nil, nil
}

// notes returns the contents of each note of one owner and type.
func (f *elfFile) notes(owner string, kind uint32) (found [][]byte, err error) {
	const headerSize = 12
	for _, s := range f.sections {
		for rest := s.data; s.is(elf.SHT_NOTE) && len(rest) >= headerSize; {
			nameSize, size := uint64(le.Uint32(rest)), uint64(le.Uint32(rest[4:]))
			start := headerSize + alignUp(nameSize, 4)
			content, ok := slice(rest, start, size)
			if !ok {
				return nil, fmt.Errorf("a note does not fit in %q", s.name)
			}
			if name := bytes.TrimRight(rest[headerSize:start], "\x00"); string(name) == owner && le.Uint32(rest[8:]) == kind {
				found = append(found, content)
			}
			rest = rest[min(start+alignUp(size, 4), uint64(len(rest))):]
		}
	}
	return found, nil
}

func alignUp(n, to uint64) uint64 {
	if to == 0 {
		return n
	}
	return (n + to - 1) / to * to
}
