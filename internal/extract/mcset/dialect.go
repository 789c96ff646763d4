package mcset

import (
	"cmp"
	"debug/elf"
	"strings"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/tdparse"
)

// A dialect is what one of LLVM's targets says only in C++. A target needs none.
type dialect struct {
	bigEndian        bool
	storage          []mc.Storage
	lengths          []mc.Length
	registerPrefix   *string // if the printer's is not the parser's
	comment          string  // what starts one in assembly, if not "#"
	machines         []elf.Machine
	objectCPUs       map[elf.Class]string       // the processors to list ELF files for
	classIsWidth     bool                       // an ELF file's class decides the feature 64bit
	littleEndianCode func(flags uint32) bool    // even in a big-endian ELF file
	regions          map[string]Region          // by mapping symbol
	undescribed      func(*tdparse.Record) bool // C++ decides which instruction its bits are

	methods     map[string]func(*extractor, *coding, method) // by the name of a decoder or a printer
	registers   func(*coding)
	instruction func(*extractor, *tdparse.Record, *mc.Instruction)
	object      func(*Set, *elf.File, []byte) (cpu string, attrs []string)
}

// dialects is by the name of the Target record. Most rows only say how bytes are stored.
var dialects = map[string]dialect{
	"AArch64":   aarch64,
	"ARC":       {comment: ";", storage: highFirst(4, "")},
	"ARM":       arm,
	"AVR":       {comment: ";", machines: []elf.Machine{elf.EM_AVR}, object: avrObject, storage: highFirst(4, ""), registerPrefix: new("")},
	"BPF":       bpf,
	"CSKY":      {storage: highFirst(4, "")},
	"Hexagon":   {comment: "//", machines: []elf.Machine{elf.EM_QDSP6}},
	"Lanai":     {comment: "!", machines: []elf.Machine{elf.EM_LANAI}, bigEndian: true, registerPrefix: new("%")},
	"LoongArch": {objectCPUs: map[elf.Class]string{elf.ELFCLASS32: "generic-la32", elf.ELFCLASS64: "la664"}, machines: []elf.Machine{elf.EM_LOONGARCH}, classIsWidth: true},
	"MSP430":    msp430,
	"Mips":      mips,
	"PPC":       {machines: []elf.Machine{elf.EM_PPC, elf.EM_PPC64}, objectCPUs: map[elf.Class]string{elf.ELFCLASS32: "future", elf.ELFCLASS64: "future"}, bigEndian: true, storage: highFirst(8, ""), registerPrefix: new("")},
	"R600":      {comment: ";"},
	"RISCV":     riscv,
	"Sparc":     sparc,
	"SystemZ":   systemZ,
	"VE":        {registerPrefix: new("%")},
	"XCore":     {machines: []elf.Machine{elf.EM_XCORE}},
	"Xtensa":    {machines: []elf.Machine{elf.EM_XTENSA}, lengths: []mc.Length{{Pattern: "----10--", Size: 2}, {Pattern: "----110-", Size: 2}, {Size: 3}}},
}

var mips = dialect{
	machines: []elf.Machine{elf.EM_MIPS}, object: mipsObject, bigEndian: true,
	storage: highFirst(4, "micromips"), lengths: []mc.Length{{Requires: "-micromips", Size: 4}},
	// Release 6 tells several branches of one opcode apart by comparing their register numbers.
	undescribed: func(r *tdparse.Record) bool { return strings.Contains(r.Value("DecoderMethod").Text(), "GroupBranch") },
	instruction: func(_ *extractor, r *tdparse.Record, in *mc.Instruction) {
		if r.Value("DecoderNamespace").Text() == "COP3_" { // whose opcodes later levels reuse
			in.Requires = strings.TrimPrefix(in.Requires+",-mips3,-mips32", ",")
		}
	},
}

var aarch64 = dialect{
	comment: "//", machines: []elf.Machine{elf.EM_AARCH64}, object: allFeatures, littleEndianCode: always,
	undescribed: func(r *tdparse.Record) bool { return strings.HasPrefix(r.Name(), "MSRpstate") },
	instruction: func(_ *extractor, r *tdparse.Record, in *mc.Instruction) {
		// The records give the shift two bits, and the higher one makes another instruction.
		if r.Value("DecoderMethod").Text() == "DecodeAddSubImmShift" {
			const at = 31 - 23
			in.Pattern = in.Pattern[:at] + "0" + in.Pattern[at+1:]
		}
	},
}

// highFirst stores an instruction as two halves, each in the machine's byte order.
func highFirst(size int, requires string) []mc.Storage {
	return []mc.Storage{{Size: size, Requires: requires, Units: []mc.Slice{{At: 4 * size, Width: 4 * size}, {Width: 4 * size}}}}
}

// Comment returns what starts a comment in the target's assembly.
func (s *Set) Comment() string { return cmp.Or(dialects[s.Tables.Name].comment, "#") }

// typed stands for a method that gives an operand a type.
func typed(t mc.OperandType) func(*extractor, *coding, method) {
	return func(_ *extractor, m *coding, _ method) { *m.usual() = t }
}

// named stands for a method that prints names.
func named(only bool, names []mc.ValueName) func(*extractor, *coding, method) {
	return func(_ *extractor, m *coding, _ method) {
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
