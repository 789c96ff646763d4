package isa

import "iter"

// An Inst is one instruction for one [Target]. It is a small value that holds
// the instruction's bits and resolves operands on demand, without allocating.
// The zero Inst has length 0 and no operation.
type Inst struct {
	form *form
	bits words
	size uint8
	part part
}

// A part is the whole instruction or one half of a VOPD pair.
type part uint8

const (
	whole part = iota
	firstHalf
	secondHalf
)

// shape is the instruction's form, or an empty one for the zero Inst.
func (in *Inst) shape() *form {
	if in.form == nil {
		return &noForm
	}
	return in.form
}

// Len returns the instruction's length in bytes, with any literal and extra address words.
func (in Inst) Len() int { return int(in.size) }

// Op returns the operation.
func (in Inst) Op() Op {
	switch f := in.shape(); {
	case in.part == secondHalf:
		return f.SecondOp
	case in.part == whole && f.SecondOp != "":
		return OpDual
	default:
		return f.Op
	}
}

// Mnemonic returns the instruction's name on its processor, without a suffix such as _e32.
func (in Inst) Mnemonic() string {
	if in.part == secondHalf {
		return in.form.layout.secondMnemonic
	}
	return in.shape().Mnemonic
}

// Record returns the name of the TableGen record that defines the encoding.
func (in Inst) Record() string { return in.shape().Record }

// Format returns the encoding's family.
func (in Inst) Format() Format { return in.shape().layout.Format }

// Opcode returns the value of the format's opcode field.
func (in Inst) Opcode() int {
	l := in.shape().layout
	if in.part == secondHalf {
		return int(l.secondOpcode.get(&in.bits))
	}
	return int(l.opcode.get(&in.bits))
}

// Flags returns what is known of the instruction's effects and encoding.
func (in Inst) Flags() Flags {
	f := in.shape()
	if f.layout.flagsVary {
		return in.settleFlags()
	}
	return f.Flags
}

// Target returns the target that the instruction is for.
func (in Inst) Target() *Target { return in.shape().layout.target }

// Dual returns the halves of a VOPD pair. Each has its own Op, Mnemonic, Opcode
// and operands, but prints and encodes as the pair does. Both read their
// sources before either writes.
func (in Inst) Dual() (x, y Inst, ok bool) {
	if in.Op() != OpDual {
		return Inst{}, Inst{}, false
	}
	x, y = in, in
	x.part, y.part = firstHalf, secondHalf
	return x, y, true
}

// Operand returns the first operand that has the role, and whether there is one.
func (in Inst) Operand(role Role) (o Operand, ok bool) {
	if role >= roleCount {
		return o, false
	}
	s := in.shape().layout.byRole[in.part/secondHalf][role]
	return o, s != nil && in.resolve(s, &o)
}

// Operands yields the operands in the order of the text, then the implicit ones.
func (in Inst) Operands() iter.Seq[Operand] {
	return func(yield func(Operand) bool) {
		for _, s := range in.shape().layout.operands {
			var o Operand
			if in.owns(s) && in.resolve(s, &o) && !yield(o) {
				return
			}
		}
	}
}

// Field returns the value of a modifier, and whether the encoding has it.
func (in Inst) Field(f Field) (int64, bool) {
	if s := in.shape().layout.field(f); s != nil && in.owns(s) {
		return s.value(&in.bits), true
	}
	return 0, false
}

// Fields yields every modifier that the encoding has, set or not.
func (in Inst) Fields() iter.Seq2[Field, int64] {
	return func(yield func(Field, int64) bool) {
		for _, s := range in.shape().layout.fields {
			if in.owns(s) && !yield(Field(s.params.Name), s.value(&in.bits)) {
				return
			}
		}
	}
}

func (in *Inst) owns(s *slot) bool {
	return in.part == whole || s.Second == (in.part == secondHalf)
}

// setting returns the value of a modifier, or zero if there is none.
func (in *Inst) setting(f Field) int64 {
	v, _ := in.Field(f)
	return v
}

// resolve fills in the zero Operand o. It reports false for one that the
// modifiers switch off, such as a source of an export.
func (in *Inst) resolve(s *slot, o *Operand) bool {
	if s.present != nil && !s.present(*in) {
		return false
	}
	w := &in.bits
	o.Role, o.Type = s.Role, s.typeWith(w.flag(s.OpSelHi))
	o.Read, o.Written, o.Implicit, o.Relative = s.Read, s.Written, s.implicit, s.Relative
	switch s.coding {
	case codedNumber:
		o.File, o.Value = Constant, uint64(s.value(w))
	case codedLiteral:
		o.File, o.Literal = Constant, true
		o.Value = literalValue(s.Type, in.literal(s.Type == F64), s.Type == F64)
	case codedExport:
		code, on := in.exportSource(s)
		s.regs.describe(code, o)
		return on
	default:
		in.resolveSource(s, s.code(w), o)
	}
	if s.modified {
		o.Neg, o.Abs, o.Sext = w.flag(s.Neg), w.flag(s.Abs), w.flag(s.Sext)
		o.OpSel = o.OpSel || w.flag(s.OpSel)
		o.OpSelHi, o.NegHi = w.flag(s.OpSelHi), w.flag(s.NegHi)
	}
	return true
}

func (in *Inst) resolveSource(s *slot, code uint, o *Operand) {
	switch use := s.regs.uses[code]; use {
	case useInline:
		o.File, o.Value = Constant, inlineValue(o.Type, code)
	case useLiteral, useLiteral64:
		wide := use == useLiteral64
		o.File, o.Literal = Constant, true
		if o.Value = in.literal(wide); !s.Mixed {
			o.Value = literalValue(o.Type, o.Value, wide)
		}
	default:
		s.regs.describe(code, o)
	}
}

// literal returns the constant that follows the instruction's fixed part.
func (in *Inst) literal(wide bool) uint64 {
	at := in.form.layout.literalAt
	v := uint64(in.bits.dword(at))
	if wide {
		v |= uint64(in.bits.dword(at+1)) << 32
	}
	return v
}

// exportSource returns the register that an export sends as one of its four
// channels. A compressed export has two registers for the four.
func (in *Inst) exportSource(s *slot) (code uint, on bool) {
	l := in.form.layout
	from := s
	if in.setting("compr") != 0 {
		from = l.exports[s.channel/2]
	}
	return from.code(&in.bits), in.setting("en")>>s.channel&1 != 0
}
