package mcset

import (
	"debug/elf"
	"strings"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/tdparse"
)

// armBE8 marks a linked big-endian file, whose code is little-endian.
const armBE8 = 0x00800000

// ARM's conditions are part of its mnemonics. Thumb's come from an earlier IT
// instruction and have no bits, so those instructions are left out.
var arm = dialect{
	comment:          "@",
	machines:         []elf.Machine{elf.EM_ARM},
	objectCPUs:       map[elf.Class]string{elf.ELFCLASS32: "cortex-a78"},
	regions:          map[string]Region{"$a": {Attrs: "-thumb-mode"}, "$t": {Attrs: "+thumb-mode"}},
	littleEndianCode: func(flags uint32) bool { return flags&armBE8 != 0 },
	storage:          highFirst(4, "thumb-mode"),
	lengths: []mc.Length{
		{Requires: "-thumb-mode", Size: 4},
		{Pattern: "11101-----------", Size: 4},
		{Pattern: "1111------------", Size: 4},
		{Size: 2},
	},
	undescribed: func(r *tdparse.Record) bool { return r.Value("DecoderMethod").Text() == "DecodeCPSInstruction" },
	instruction: func(x *extractor, _ *tdparse.Record, in *mc.Instruction) {
		in.NeverDecoded = in.NeverDecoded || in.Op == "ADR" // which is an add or a sub
		for i, f := range in.Fields {
			if f.Type == "arm_br_target" || f.Type == "arm_bl_target" { // in words, from two instructions on
				in.Fields[i].Type = x.define("branch", mc.OperandType{Kind: mc.KindOffset, Signed: true, Bias: 2, Scale: 4, Plus: ".+", Minus: ".-"}).name
				in.Syntax = strings.Replace(in.Syntax, "<${"+f.Name+"}>", "${"+f.Name+"}", 1)
			}
		}
	},
	methods: map[string]func(*extractor, *coding, method){
		"printPredicateOperand": typed(mc.OperandType{
			Names: append(numbered("", "eq ne hs lo mi pl vs vc hi ls ge lt gt le"), mc.ValueName{Bits: 14}), OnlyNames: true,
		}),
		"printPImmediate": typed(mc.OperandType{Names: numbered("p", "0 1 2 3 4 5 6 7 8 9 - - 12 13 14 15"), OnlyNames: true}),
		"printSBitModifierOperand": func(_ *extractor, m *coding, _ method) {
			*m.usual(), m.whole = mc.OperandType{Names: []mc.ValueName{{Bits: 0}, {Bits: 1, Text: "s"}}, OnlyNames: true}, true
		},
	},
}
