package mc

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// An operandType is an OperandType with the names that one machine has.
type operandType struct {
	*OperandType
	registers []*Register
	names     []ValueName
	byBits    map[uint64]string
	byMask    map[uint64][]*Register
}

// registersBy returns the register for each value of a field that holds some
// bits of an encoding. Where two share a value, the earlier has it.
func (t *operandType) registersBy(mask uint64) []*Register {
	table, known := t.byMask[mask]
	if !known {
		for _, r := range slices.Backward(t.registers) {
			code := r.Encoding & int(mask&0xffff)
			for len(table) <= code {
				table = append(table, nil)
			}
			table[code] = r
		}
		t.byMask[mask] = table
	}
	return table
}

func (t *operandType) register(reg Reg) *Register {
	if i := slices.Index(t.Regs, reg); i >= 0 {
		return t.registers[i]
	}
	return nil
}

func (t *operandType) named(code uint64) bool {
	for _, name := range t.names {
		if name.Bits == code {
			return true
		}
	}
	return false
}

func (t *operandType) scale() int64 { return cmp.Or(t.Scale, 1) }

func (t *operandType) inRange(code uint64) bool {
	return code >= t.Min && (t.Limit == 0 || code < t.Limit)
}

// A field is a Field whose slices have been moved to their places in a word.
// Its bits, gathered into one number, are called its code.
type field struct {
	pieces    []piece
	typ       *operandType
	registers []*Register // by code
	mask      uint64      // the bits that a code can have
	spare     uint8       // how many bits of 64 are above the mask
	repeats   bool        // the word has some bit of the code twice
	first     *field      // of the same instruction
	*Field
}

// A piece is a run of a code's bits.
type piece struct {
	at, from uint8
	ones     uint64
}

func (f *field) addBit(at, from uint8) {
	f.repeats = f.repeats || f.mask>>from&1 != 0
	f.mask |= 1 << from
	if n := len(f.pieces); n > 0 && at != 64 {
		last := &f.pieces[n-1]
		if width := uint8(bits.Len64(last.ones)); last.at+width == at && last.from+width == from {
			last.ones |= 1 << width
			return
		}
	}
	f.pieces = append(f.pieces, piece{at, from, 1})
}

func (f *field) get(w word) (code uint64) {
	for _, p := range f.pieces {
		code |= w.from(p.at) & p.ones << (p.from & 63)
	}
	return code
}

func (f *field) put(w *word, code uint64) {
	for _, p := range f.pieces {
		w.or(p.at, code>>p.from&p.ones)
	}
}

func (f *field) canBeInvalid() bool {
	t := f.typ
	if t.Kind == KindRegister && (uint64(len(f.registers)) <= f.mask || slices.Contains(f.registers, nil)) {
		return true
	}
	return f.repeats || t.OnlyNames || t.Min > 0 || t.Limit > 0 || len(t.Values) > 0
}

func (f *field) validIn(w word) bool {
	code := f.get(w)
	if f.repeats {
		for _, p := range f.pieces {
			if w.from(p.at)&p.ones != code>>p.from&p.ones {
				return false
			}
		}
	}
	return f.valid(code)
}

func (f *field) valid(code uint64) bool {
	switch t := f.typ; {
	case code&^f.mask != 0 || !t.inRange(code):
		return false
	case t.OnlyNames:
		return t.named(code)
	case t.Kind == KindRegister:
		return f.register(code) != nil || t.named(code)
	default:
		return len(t.Values) == 0 || code < uint64(len(t.Values))
	}
}

func (f *field) register(code uint64) *Register {
	if code < uint64(len(f.registers)) {
		return f.registers[code]
	}
	return nil
}

// bias returns what is added to the code. The word must have its first field.
func (f *field) bias(w word) int64 {
	if table := f.typ.BiasByFirst; len(table) > 0 {
		if first := f.first.get(w); first < uint64(len(table)) {
			return f.typ.Bias + table[first]
		}
	}
	return f.typ.Bias
}

// number returns the value of a valid code.
func (f *field) number(w word, code uint64) int64 {
	n := int64(code)
	switch {
	case len(f.typ.Values) > 0:
		return f.typ.Values[code]
	case f.typ.Signed:
		n = n << f.spare >> f.spare
	}
	return (n + f.bias(w)) * f.typ.scale()
}

// codeOf returns the code for an operand, if the field can hold it.
func (f *field) codeOf(w word, arg Arg) (code uint64, ok bool) {
	switch arg := arg.(type) {
	case Reg:
		if arg == "" && f.typ.Kind == KindRegister {
			return f.omitted()
		}
		r := f.typ.register(arg)
		if r == nil {
			return 0, false
		}
		code = uint64(r.Encoding) & f.mask
		return code, f.valid(code) && f.register(code).Encoding == r.Encoding
	case Imm:
		code = uint64(int64(arg)/f.typ.scale()-f.bias(w)) & f.mask
		for i, value := range f.typ.Values {
			if value == int64(arg) && f.valid(uint64(i)) {
				return uint64(i), true
			}
		}
		return code, f.typ.Kind != KindRegister && f.valid(code) && f.number(w, code) == int64(arg)
	}
	return 0, false
}

// omitted returns the code of an optional operand that is left out.
func (f *field) omitted() (code uint64, ok bool) {
	for _, name := range f.typ.names {
		if name.Text == "" || f.typ.Kind == KindRegister && f.register(name.Bits) == nil {
			return name.Bits, f.valid(name.Bits)
		}
	}
	return 0, false
}

// wanted says in words what the field can hold.
func (f *field) wanted(w word) string {
	var choices []string
	switch t := f.typ; {
	case t.OnlyNames:
		for _, name := range t.names {
			if f.valid(name.Bits) && name.Text != "" {
				choices = append(choices, strconv.Quote(name.Text))
			}
		}
	case t.Kind == KindRegister:
		for _, r := range f.registers {
			if r != nil {
				choices = append(choices, r.Names[0])
			}
		}
	case len(t.Values) > 0:
		for code, value := range t.Values {
			if f.valid(uint64(code)) {
				choices = append(choices, strconv.FormatInt(value, 10))
			}
		}
	default:
		return f.wantedNumber(w)
	}
	const shown = 8
	if n := len(choices); n > shown {
		choices = append(choices[:shown-2], "...", choices[n-1])
	} else if n == 1 {
		return choices[0]
	}
	return "one of " + strings.Join(choices, ", ")
}

func (f *field) wantedNumber(w word) string {
	t := f.typ
	least, most := t.Min, f.mask
	if t.Limit > 0 {
		most = min(most, t.Limit-1)
	}
	if t.Signed {
		least = 1 << (63 - f.spare&63)
		most = f.mask &^ least
	}
	a, b := f.number(w, least), f.number(w, most)
	text := "an integer"
	if step := max(t.scale(), -t.scale()) << (bits.TrailingZeros64(f.mask) & 63); step > 1 {
		text = fmt.Sprintf("a multiple of %d", step)
	}
	text += fmt.Sprintf(" from %d to %d", min(a, b), max(a, b))
	if t.Signed && t.Min > 0 {
		text += ", but not 0"
	}
	if len(t.names) > 0 {
		text += fmt.Sprintf(", or a name such as %q", t.names[0].Text)
	}
	return text
}
