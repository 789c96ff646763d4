package mcset

import (
	"debug/elf"

	"github.com/tdgen/tdgen/gen/mc"
)

// SystemZ counts distances in halfwords, and stores a length less one.
var systemZ = dialect{
	bigEndian:      true,
	registerPrefix: new("%"),
	machines:       []elf.Machine{elf.EM_S390},
	objectCPUs:     map[elf.Class]string{elf.ELFCLASS64: "z16"},
	methods: map[string]func(*extractor, *coding, method){
		"printPCRelOperand":    halfwords,
		"printPCRelTLSOperand": halfwords,
		"decodeLenOperand":     typed(mc.OperandType{Bias: 1}),
	},
}

func halfwords(_ *extractor, m *coding, _ method) {
	*m.usual(), m.whole = mc.OperandType{Kind: mc.KindOffset, Signed: true, Scale: 2, Plus: ".+", Minus: ".-"}, true
}
