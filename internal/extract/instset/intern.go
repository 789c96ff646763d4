package instset

import (
	"encoding/binary"

	"github.com/tdgen/tdgen/gen/isa"
)

// A specKey is an OperandSpec in comparable form.
type specKey struct {
	name, kind, when, bits string
	role                   isa.Role
	typ, holds             isa.Type
	numbers                [4]int64
	modifiers              [6]uint8
	switches               [8]bool
}

// A layoutKey is a Layout in comparable form.
type layoutKey struct {
	format                   isa.Format
	size                     int
	mask                     [2]uint64
	syntax, opcode, operands string
}

func (rs ranges) key() string {
	b := make([]byte, 0, 16)
	for _, r := range rs {
		b = append(b, r.At, r.Width, r.From)
	}
	return string(b)
}

// intern returns the index of a value in a table, and adds it if its key is new.
func intern[K comparable, V any](table *[]V, index map[K]int, key K, v V) int {
	i, ok := index[key]
	if !ok {
		i = len(*table)
		index[key], *table = i, append(*table, v)
	}
	return i
}

func (x *extractor) internLayout(l isa.Layout, specs []isa.OperandSpec) int {
	var operands []byte
	for _, s := range specs {
		i := intern(&x.Tables.Operands, x.specs, specKey{
			s.Name, s.Kind, s.When, ranges(s.Bits).key(), s.Role, s.Type, s.Holds,
			[...]int64{s.Const, s.Default, int64(s.Count), int64(s.Class)},
			[...]uint8{s.Neg, s.Abs, s.Sext, s.OpSel, s.OpSelHi, s.NegHi},
			[...]bool{s.Second, s.Inline, s.Literal, s.Read, s.Written, s.Signs, s.Mixed, s.Relative},
		}, s)
		l.Operands = append(l.Operands, i)
		operands = binary.AppendUvarint(operands, uint64(i))
	}
	key := layoutKey{l.Format, l.Size, l.Mask, l.Syntax, ranges(l.Opcode).key() + ranges(l.SecondOpcode).key(), string(operands)}
	return intern(&x.Tables.Layouts, x.layouts, key, l)
}
