package mcset

import (
	"debug/elf"
	"fmt"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/tdparse"
)

// MSP430 makes six constants from addressing modes of r2 and r3. Only C++ says
// so, and without it those instructions would be decoded with the wrong size.
var msp430 = dialect{
	comment:  ";",
	machines: []elf.Machine{elf.EM_MSP430},
	methods: map[string]func(*extractor, *coding, method){
		"DecodeCGImm": func(_ *extractor, m *coding, _ method) {
			t := m.usual()
			t.Values, t.OnlyNames = make([]int64, 64), true
			for _, c := range [][2]int64{{0x03, 0}, {0x13, 1}, {0x23, 2}, {0x22, 4}, {0x32, 8}, {0x33, -1}} {
				bits, value := c[0], c[1]
				t.Values[bits], t.Names = value, append(t.Names, mc.ValueName{Bits: uint64(bits), Text: fmt.Sprint("#", value)})
			}
		},
		"printIndRegOperand":     func(_ *extractor, m *coding, _ method) { m.format = "@%s" },
		"printPostIndRegOperand": func(_ *extractor, m *coding, _ method) { m.format = "@%s+" },
	},
	instruction: func(x *extractor, _ *tdparse.Record, in *mc.Instruction) {
		for _, f := range in.Fields {
			if x.types[f.Type].usual().OnlyNames {
				in.Rank = 2
			}
		}
	},
}
