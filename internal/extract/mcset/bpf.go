package mcset

import (
	"debug/elf"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/tdparse"
)

// BPF's instruction is a C struct, not one number, and a 64-bit constant takes a second one.
var bpf = dialect{
	machines:   []elf.Machine{elf.EM_BPF},
	objectCPUs: map[elf.Class]string{elf.ELFCLASS64: "v4"},
	storage: []mc.Storage{
		{Size: 8, Units: bpfStruct},
		{Size: 16, Units: slices.Concat(bpfStruct, []mc.Slice{{At: 64, Width: 32}, {At: 96, Width: 32}})},
	},
	methods: map[string]func(*extractor, *coding, method){
		"printBrTargetOperand": func(_ *extractor, m *coding, _ method) { m.usual().Signed, m.usual().Plus = true, "+" },
		"printImm64Operand":    func(*extractor, *coding, method) {},
		"printMemOperand":      func(_ *extractor, m *coding, _ method) { m.format = "%s %s" },
	},
	instruction: func(x *extractor, _ *tdparse.Record, in *mc.Instruction) {
		for i := range in.Fields {
			switch f := &in.Fields[i]; {
			case f.Type == "u64imm":
				in.Pattern = strings.Repeat("-", 64) + in.Pattern
				f.Slices = append(f.Slices, mc.Slice{At: 96, From: 32, Width: 32})
			case f.Type == "s16imm":
				f.Type = x.define("offset 16", mc.OperandType{Signed: true, Plus: "+ ", Minus: "- "}).name
			case f.Type != "brtarget" && maskOf(f.Slices) == 1<<32-1:
				f.Type = x.define("signed 32", mc.OperandType{Signed: true}).name
			}
		}
	},
}

// bpfStruct is the opcode, the two registers, the offset and the constant.
var bpfStruct = []mc.Slice{{At: 56, Width: 8}, {At: 48, Width: 4}, {At: 52, Width: 4}, {At: 32, Width: 16}, {Width: 32}}
