package model

import (
	"cmp"
	"fmt"

	"github.com/tdgen/tdgen/gen/isa"
)

// Opcode returns the value of an encoding's opcode field.
func (e *Entry) Opcode() int {
	opcode := 0
	for _, r := range e.Layout.Opcode {
		for i := range int(r.Width) {
			opcode |= int(bit(e.Bits, int(r.At)+i)) << (int(r.From) + i)
		}
	}
	return opcode
}

func bit(words [2]uint64, at int) uint64 { return words[at/64] >> (at % 64) & 1 }

// A BitField is a run of bits within one 32-bit word of an encoding.
type BitField struct {
	High  int    `json:"high"`
	Low   int    `json:"low"`
	Name  string `json:"name,omitempty"`  // empty for bits that are fixed or ignored
	Value string `json:"value,omitempty"` // in binary, if the bits are fixed
}

// BitFields divides an encoding into fields, from bit 0 up.
func (e *Entry) BitFields() []BitField {
	var names [128]string
	claim := func(name string, ranges ...isa.BitRange) {
		for _, r := range ranges {
			for at := int(r.At); at < int(r.At)+int(r.Width) && at < len(names); at++ {
				names[at] = cmp.Or(names[at], name)
			}
		}
	}
	claim("opcode", e.Layout.Opcode...)
	claim("opcodeY", e.Layout.SecondOpcode...)
	for _, o := range e.Operands() {
		if o.Role == 0 {
			claim(o.Name, o.Bits...)
		}
	}
	for _, o := range e.Operands() {
		claim(o.Name, o.Bits...)
		for name, at := range []uint8{o.Neg, o.Abs, o.Sext, o.NegHi, o.OpSel, o.OpSelHi} {
			if at != 0 {
				claim([]string{"neg", "abs", "sext", "neg_hi", "op_sel", "op_sel_hi"}[name], isa.BitRange{At: at, Width: 1})
			}
		}
	}

	var fields []BitField
	for at := range min(8*e.Layout.Size, len(names)) {
		digit := ""
		if bit(e.Layout.Mask, at) == 1 {
			digit = fmt.Sprint(bit(e.Bits, at))
		}
		if last := len(fields) - 1; at%32 != 0 && fields[last].Name == names[at] && (fields[last].Value == "") == (digit == "") {
			fields[last].High, fields[last].Value = at, digit+fields[last].Value
		} else {
			fields = append(fields, BitField{High: at, Low: at, Name: names[at], Value: digit})
		}
	}
	return fields
}
