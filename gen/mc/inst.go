package mc

import (
	"cmp"
	"encoding/binary"
	"iter"
	"strconv"
)

// An Inst is an instruction with its operands. Two from one machine are == if
// they have the same operation and bytes. The zero Inst has no bytes and no text.
type Inst struct {
	form *form
	word word
}

// A Kind says what an operand is.
type Kind uint8

// The kinds of operand.
const (
	KindImmediate Kind = iota // a number
	KindRegister              // a register
	KindOffset                // a distance in bytes from the instruction's own address
	KindRaw                   // the bits of a field whose meaning the records leave to C++
)

// String returns "immediate", "register", "offset" or "raw".
func (k Kind) String() string {
	return [...]string{"immediate", "register", "offset", "raw"}[min(k, KindRaw)]
}

// An Operand is the value of one of an instruction's fields.
type Operand struct {
	Name          string // as in the record, such as "rs1"
	Reg           Reg    // a register, or "" for an optional one that is left out
	Value         int64  // a number, or a register's encoding
	Kind          Kind
	Read, Written bool
}

// Op returns the operation.
func (in Inst) Op() Op {
	if in.form == nil {
		return ""
	}
	return in.form.Op
}

// Len returns the size in bytes.
func (in Inst) Len() int {
	if in.form == nil {
		return 0
	}
	return in.form.size
}

func (in Inst) fields() []field {
	if in.form == nil {
		return nil
	}
	return in.form.fields
}

// Operands yields the operands in the record's order, results first. A source
// that is tied to a result is one operand with it.
func (in Inst) Operands() iter.Seq[Operand] {
	return func(yield func(Operand) bool) {
		fields := in.fields()
		for i := range fields {
			if !yield(fields[i].operand(in.word)) {
				return
			}
		}
	}
}

// Operand returns the operand that has a name.
func (in Inst) Operand(name string) (Operand, bool) {
	fields := in.fields()
	for i := range fields {
		if fields[i].Name == name {
			return fields[i].operand(in.word), true
		}
	}
	return Operand{}, false
}

func (f *field) operand(w word) Operand {
	reg, value := f.value(w)
	return Operand{Name: f.Name, Reg: reg, Value: value, Kind: f.typ.Kind, Read: f.Read, Written: f.Written}
}

func (f *field) value(w word) (Reg, int64) {
	code := f.get(w)
	if f.typ.Kind != KindRegister {
		return "", f.number(w, code)
	}
	if r := f.register(code); r != nil {
		return r.Reg, int64(r.Encoding)
	}
	return "", 0
}

// Encode appends the instruction's bytes to code.
func (in Inst) Encode(code []byte) []byte {
	var all [maxSize]byte
	binary.LittleEndian.PutUint64(all[:], in.word.lo)
	binary.LittleEndian.PutUint64(all[8:], in.word.hi)
	return append(code, all[:in.Len()]...)
}

// String returns the text, as llvm-mc prints it without aliases.
func (in Inst) String() string { return string(in.Append(nil)) }

// Append appends the text to b.
func (in Inst) Append(b []byte) []byte { return in.appendText(b, nil) }

// AppendAt appends the text of an instruction that is at an address, with each
// offset as the address that it leads to.
func (in Inst) AppendAt(b []byte, address uint64) []byte { return in.appendText(b, &address) }

func (in Inst) appendText(b []byte, address *uint64) []byte {
	if in.form == nil {
		return b
	}
	for _, s := range in.form.text {
		if b = append(b, s.literal...); s.field >= 0 {
			b = in.form.fields[s.field].appendText(b, in.word, address, in.form.addresses)
		}
	}
	return b
}

func (f *field) appendText(b []byte, w word, address *uint64, addressBits uint64) []byte {
	code := f.get(w)
	if name, named := f.typ.byBits[code]; named {
		return append(b, name...)
	}
	if f.typ.Kind == KindRegister {
		return append(b, f.registers[code].Names[0]...)
	}
	switch n := f.number(w, code); {
	case f.typ.Kind == KindOffset && address != nil:
		return strconv.AppendUint(append(b, "0x"...), (*address+uint64(n))&addressBits, 16)
	case n < 0:
		return strconv.AppendUint(append(b, cmp.Or(f.typ.Minus, "-")...), -uint64(n), 10)
	default:
		return strconv.AppendInt(append(b, f.typ.Plus...), n, 10)
	}
}
