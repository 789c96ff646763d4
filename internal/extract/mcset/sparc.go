package mcset

import (
	"debug/elf"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// Sparc decodes without any of this but its byte order. The rest names its
// conditions, which are part of the mnemonic, scales its offsets and
// shortens its addresses.
var sparc = dialect{
	bigEndian:  true,
	comment:    "!",
	machines:   []elf.Machine{elf.EM_SPARC, elf.EM_SPARC32PLUS, elf.EM_SPARCV9},
	objectCPUs: map[elf.Class]string{elf.ELFCLASS64: "v9"},
	methods: map[string]func(*extractor, *coding, method){
		"printCTILabel":    typed(mc.OperandType{Kind: mc.KindOffset, Signed: true, Scale: 4, Plus: ".+", Minus: ".-"}),
		"printASITag":      typed(mc.OperandType{}),
		"printMembarTag":   typed(mc.OperandType{}),
		"printPrefetchTag": typed(mc.OperandType{}),
		"printCCOperand":   typed(mc.OperandType{}),
		"DecodeDisp":       typed(mc.OperandType{}),
		"DecodeCall":       typed(mc.OperandType{}),
		"printMemOperand":  func(_ *extractor, m *coding, _ method) { m.format = "%s%s" },
	},
	instruction: func(x *extractor, r *tdparse.Record, in *mc.Instruction) {
		for i, f := range in.Fields {
			tested, names := "integer", "n e le l leu cs neg vs a ne g ge gu cc pos vc"
			switch {
			case f.Type == "RegCCOp":
				tested, names = "register", "- z lez lz - nz gz gez"
			case strings.Contains(in.Syntax, "${rs1}${"+f.Name+"}"):
				in.Fields[i].Type = x.sparcAddend(x.types[f.Type])
				continue
			case f.Type != "CCOp":
				continue
			case strings.HasPrefix(in.Syntax, "cb"):
				tested, names = "coprocessor", "n 123 12 13 1 23 2 3 a 0 03 02 023 01 013 012"
			case testsFloatFlags(r, in):
				tested, names = "float", "n ne lg ul l ug g u a e ue ge uge le ule o"
			}
			in.Fields[i].Type = x.define(tested+" condition", mc.OperandType{Names: numbered("", names), OnlyNames: true}).name
		}
	},
}

// sparcAddend returns the type of an address's second part, which is left out if it is zero.
func (x *extractor) sparcAddend(m *coding) string {
	name, t := m.name+" addend", *m.usual()
	if x.types[name] == nil {
		t.Names, t.OnlyNames, t.Plus, t.Minus = []mc.ValueName{{Bits: 0}}, t.Kind == mc.KindRegister, "+", "+-"
		for _, r := range x.Tables.Registers {
			if slices.Contains(t.Regs, r.Reg) {
				t.Names = append(t.Names, mc.ValueName{Bits: uint64(r.Encoding), Text: "+" + r.Names[0]})
			}
		}
	}
	return x.define(name, t).name
}

func testsFloatFlags(r *tdparse.Record, in *mc.Instruction) bool {
	return slices.ContainsFunc(in.Fields, func(f mc.Field) bool { return f.Type == "FCCRegs" }) ||
		slices.ContainsFunc(record.Defs(r.Value("Uses")), func(reg *tdparse.Record) bool { return reg.Name() == "FCC0" })
}
