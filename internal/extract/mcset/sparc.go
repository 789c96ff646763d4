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
// conditions, which are part of the mnemonic, and scales its offsets.
var sparc = dialect{
	bigEndian: true,
	comment:   "!",
	machines:  []elf.Machine{elf.EM_SPARC, elf.EM_SPARC32PLUS, elf.EM_SPARCV9},
	methods: map[string]func(*extractor, *meaning, method){
		"printCTILabel": typed(mc.OperandType{Kind: mc.KindOffset, Signed: true, Scale: 4, Plus: ".+", Minus: ".-"}),
		"DecodeDisp":    typed(mc.OperandType{}),
		"DecodeCall":    typed(mc.OperandType{}),
	},
	instruction: func(x *extractor, r *tdparse.Record, in *mc.Instruction) {
		for i, f := range in.Fields {
			tested, names := "integer", "n e le l leu cs neg vs a ne g ge gu cc pos vc"
			switch {
			case f.Type == "RegCCOp":
				tested, names = "register", "- z lez lz - nz gz gez"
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

func testsFloatFlags(r *tdparse.Record, in *mc.Instruction) bool {
	return slices.ContainsFunc(in.Fields, func(f mc.Field) bool { return f.Type == "FCCRegs" }) ||
		slices.ContainsFunc(record.Defs(r.Value("Uses")), func(reg *tdparse.Record) bool { return reg.Name() == "FCC0" })
}
