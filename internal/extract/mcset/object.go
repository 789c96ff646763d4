package mcset

import (
	"debug/elf"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/mc"
)

// ForObject returns the processor, or "", and the features that an ELF file is
// for. data is the whole file.
func (s *Set) ForObject(f *elf.File, data []byte) (cpu string, attrs []string, err error) {
	d := dialects[s.Tables.Name]
	if len(d.machines) > 0 && !slices.Contains(d.machines, f.Machine) {
		return "", nil, fmt.Errorf("it is for %v, but the definitions are %s's", f.Machine, s.Tables.Name)
	}
	if cpu = d.objectCPUs[f.Class]; d.object != nil {
		cpu, attrs = d.object(s, f, data)
	}
	if !slices.ContainsFunc(s.Tables.Processors, func(p mc.Processor) bool { return p.Name == cpu }) {
		cpu = ""
	}
	if f.Data == elf.ELFDATA2MSB && (d.littleEndianCode == nil || !d.littleEndianCode(flagsOf(f, data))) {
		attrs = append(attrs, "+big-endian")
	} else {
		attrs = append(attrs, "+little-endian")
	}
	if _, has := s.Descriptions["64bit"]; has && f.Class == elf.ELFCLASS64 && !d.classIsWidth {
		attrs = append(attrs, "+64bit")
	}
	return cpu, attrs, nil
}

// Suits fails if a machine would misread an ELF file, as RV64 does RV32's code.
func (s *Set) Suits(f *elf.File, m *mc.Machine) error {
	bits := map[bool]int{false: 32, true: 64}
	if wide := f.Class == elf.ELFCLASS64; dialects[s.Tables.Name].classIsWidth && wide != m.Has("64bit") {
		return fmt.Errorf("its code is for %d bits, but -mcpu and -mattr choose %d; leave them out", bits[wide], bits[!wide])
	}
	return nil
}

// A Region is the part of a section that starts at a mapping symbol, such as $d.
type Region struct {
	Data  bool
	Attrs string // the features to decode it with
}

// RegionAt returns what a symbol says of the bytes after it. ok is false for an ordinary symbol.
func (s *Set) RegionAt(symbol string) (r Region, ok bool) {
	kind, _, _ := strings.Cut(symbol, ".")
	if arch, isCode := strings.CutPrefix(kind, "$x"); isCode && (arch == "" || strings.HasPrefix(arch, "rv")) {
		return Region{Attrs: strings.Join(s.riscvExtensions(arch+"\x00"), ",")}, true
	}
	if kind == "$d" {
		return Region{Data: true}, true
	}
	r, ok = dialects[s.Tables.Name].regions[kind]
	return r, ok
}

// flagsOf returns e_flags, which package elf leaves out.
func flagsOf(f *elf.File, data []byte) uint32 {
	if f.Class == elf.ELFCLASS64 {
		return f.ByteOrder.Uint32(data[48:])
	}
	return f.ByteOrder.Uint32(data[36:])
}

func always(uint32) bool { return true }

func mipsObject(_ *Set, f *elf.File, data []byte) (cpu string, attrs []string) {
	const microMIPS = 0x02000000
	flags := flagsOf(f, data)
	if levels := strings.Fields("1 2 3 4 5 32 64 32r2 64r2 32r6 64r6"); int(flags>>28) < len(levels) {
		cpu = "mips" + levels[flags>>28]
	}
	if flags&microMIPS != 0 {
		attrs = []string{"+micromips"}
	}
	return cpu, attrs
}

func avrObject(_ *Set, f *elf.File, data []byte) (cpu string, attrs []string) {
	const tiny = 100
	switch family := flagsOf(f, data) & 0x7f; {
	case family == tiny:
		return "avrtiny", nil
	case family > tiny:
		return fmt.Sprint("avrxmega", family-tiny), nil
	default:
		return fmt.Sprint("avr", family), nil
	}
}

// allFeatures lists AArch64's code whatever extensions it uses.
func allFeatures(s *Set, _ *elf.File, _ []byte) (cpu string, attrs []string) {
	if _, has := s.Descriptions["all"]; has {
		attrs = []string{"+all"}
	}
	return "generic", attrs
}
