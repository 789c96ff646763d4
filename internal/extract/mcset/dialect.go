package mcset

import (
	"cmp"
	"debug/elf"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/tdparse"
)

// A dialect is what one of LLVM's targets says only in C++. A target needs none.
type dialect struct {
	bigEndian      bool
	storage        []mc.Storage
	registerPrefix *string // if the printer's is not the parser's
	comment        string  // what starts one in assembly, if not "#"
	machines       []elf.Machine
	objectCPUs     map[elf.Class]string // the processors to list ELF files for

	methods     map[string]func(*extractor, *meaning, method) // by the name of a decoder or a printer
	registers   func(*meaning)
	instruction func(*extractor, *tdparse.Record, *mc.Instruction)
	object      func(*Set, *elf.File, []byte) (cpu string, attrs []string)
}

// dialects is by the name of the Target record. Most rows only say how bytes are stored.
var dialects = map[string]dialect{
	"AArch64":   {comment: "//", machines: []elf.Machine{elf.EM_AARCH64}},
	"ARC":       {comment: ";", storage: highFirst(4, "")},
	"ARM":       {comment: "@", machines: []elf.Machine{elf.EM_ARM}, storage: highFirst(4, "thumb-mode")},
	"AVR":       {comment: ";", machines: []elf.Machine{elf.EM_AVR}, storage: highFirst(4, ""), registerPrefix: new("")},
	"BPF":       bpf,
	"CSKY":      {storage: highFirst(4, "")},
	"Hexagon":   {comment: "//", machines: []elf.Machine{elf.EM_QDSP6}},
	"Lanai":     {comment: "!", machines: []elf.Machine{elf.EM_LANAI}, bigEndian: true, registerPrefix: new("%")},
	"LoongArch": {objectCPUs: map[elf.Class]string{elf.ELFCLASS32: "generic-la32", elf.ELFCLASS64: "la664"}, machines: []elf.Machine{elf.EM_LOONGARCH}},
	"MSP430":    msp430,
	"Mips":      {machines: []elf.Machine{elf.EM_MIPS}, bigEndian: true, storage: highFirst(4, "micromips")},
	"PPC":       {machines: []elf.Machine{elf.EM_PPC, elf.EM_PPC64}, bigEndian: true, storage: highFirst(8, ""), registerPrefix: new("")},
	"RISCV":     riscv,
	"Sparc":     sparc,
	"SystemZ":   {machines: []elf.Machine{elf.EM_S390}, bigEndian: true, registerPrefix: new("%")},
	"VE":        {registerPrefix: new("%")},
	"XCore":     {machines: []elf.Machine{elf.EM_XCORE}},
	"Xtensa":    {machines: []elf.Machine{elf.EM_XTENSA}},
}

// highFirst stores an instruction as two halves, each in the machine's byte order.
func highFirst(size int, requires string) []mc.Storage {
	return []mc.Storage{{Size: size, Requires: requires, Units: []mc.Slice{{At: 4 * size, Width: 4 * size}, {Width: 4 * size}}}}
}

// Comment returns what starts a comment in the target's assembly.
func (s *Set) Comment() string { return cmp.Or(dialects[s.Tables.Name].comment, "#") }

// ForObject returns the processor, or "", and the features that an ELF file is
// for. data is the whole file.
func (s *Set) ForObject(f *elf.File, data []byte) (cpu string, attrs []string, err error) {
	d := dialects[s.Tables.Name]
	if len(d.machines) > 0 && !slices.Contains(d.machines, f.Machine) {
		return "", nil, fmt.Errorf("it is for %v, but the definitions are %s's", f.Machine, s.Tables.Name)
	}
	if d.object != nil {
		cpu, attrs = d.object(s, f, data)
		return cpu, attrs, nil
	}
	attrs = []string{"+little-endian"}
	if f.Data == elf.ELFDATA2MSB {
		attrs = []string{"+big-endian"}
	}
	if _, has := s.Descriptions["64bit"]; has && f.Class == elf.ELFCLASS64 {
		attrs = append(attrs, "+64bit")
	}
	return d.objectCPUs[f.Class], attrs, nil
}

// typed stands for a method that gives an operand a type.
func typed(t mc.OperandType) func(*extractor, *meaning, method) {
	return func(_ *extractor, m *meaning, _ method) { *m.usual() = t }
}

// named stands for a method that prints names.
func named(only bool, names []mc.ValueName) func(*extractor, *meaning, method) {
	return func(_ *extractor, m *meaning, _ method) {
		for i := range m.variants {
			m.variants[i].Names, m.variants[i].OnlyNames = names, only
		}
	}
}

// numbered names the values from 0 up, but for those whose text is "-".
func numbered(prefix, texts string) (names []mc.ValueName) {
	for bits, text := range strings.Fields(texts) {
		if text != "-" {
			names = append(names, mc.ValueName{Bits: uint64(bits), Text: prefix + text})
		}
	}
	return names
}
