package isa

import (
	"maps"
	"math"
	"slices"

	"github.com/tdgen/tdgen/gen/isa/internal/symbolic"
)

// Build returns the shortest instruction that performs op.
//
// The operands are those of the text, in its order; implicit ones are skipped,
// so those of another Inst can be passed as they are. An export's source that
// is off is the zero Operand. Fields that are left out have their defaults, and
// naming one such as [FieldDPPCtrl] or "offen" selects the encoding that has it.
func (t *Target) Build(op Op, operands []Operand, fields map[Field]int64) (Inst, error) {
	return t.build([2]Op{op}, operands, fields)
}

// BuildDual is [Target.Build] for a VOPD pair. The operands of x come first.
func (t *Target) BuildDual(x, y Op, operands []Operand, fields map[Field]int64) (Inst, error) {
	return t.build([2]Op{x, y}, operands, fields)
}

// BuildAs is [Target.Build] in one encoding, which [Target.Instructions] gave.
func (t *Target) BuildAs(encoding *Instruction, operands []Operand, fields map[Field]int64) (Inst, error) {
	for _, f := range t.formIndex().byOp[[2]Op{encoding.Op, encoding.SecondOp}] {
		if f.Instruction == encoding {
			return buildFirst([]*form{f}, f.name, operands, fields)
		}
	}
	return Inst{}, errorf(ErrUnsupported, "%s cannot assemble %s", t.name, encoding.Record)
}

func (t *Target) build(ops [2]Op, operands []Operand, fields map[Field]int64) (Inst, error) {
	name := string(ops[0])
	if ops[1] != "" {
		name += " :: " + string(ops[1])
	}
	forms := t.formIndex().byOp[ops]
	if len(forms) == 0 {
		return Inst{}, t.errNoOp(ops, name)
	}
	return buildFirst(forms, name, operands, fields)
}

// buildFirst returns the instruction in the first form that can hold it.
func buildFirst(forms []*form, name string, operands []Operand, fields map[Field]int64) (Inst, error) {
	b := builder{
		operands: slices.DeleteFunc(slices.Clone(operands), func(o Operand) bool { return o.Implicit }),
		fields:   fields, names: slices.Sorted(maps.Keys(fields)),
	}
	// Blank tokens measure how far each attempt gets, as real ones do for Parse.
	tokens := make([]symbolic.Token, len(operands)+len(fields)+2)
	var best *symbolic.Fault
	for _, f := range forms {
		b.begin(f, tokens)
		if b.fill(); b.Fault == nil {
			return b.in, nil
		}
		if best == nil || b.Fault.Unread < best.Unread {
			best = b.Fault
		}
	}
	return Inst{}, errorf(ErrOperand, "cannot build %s: %s", name, best)
}

func (t *Target) errNoOp(ops [2]Op, name string) *Error {
	for i := range t.tables.Instructions {
		if inst := &t.tables.Instructions[i]; ops == [2]Op{inst.Op, inst.SecondOp} && !inst.PartlyListed {
			return t.errUnsupported(&Absent{Mnemonic: name, Predicates: inst.Predicates})
		}
	}
	if absent := t.foreign().byMnemonic[name]; absent != nil {
		return t.errUnsupported(absent)
	}
	return errorf(ErrUnknown, "unknown operation %q", name)
}

// A builder puts operands that are given as values into one form.
type builder struct {
	attempt
	operands []Operand
	fields   map[Field]int64
	names    []Field
}

func (b *builder) fill() {
	rest := b.operands
	for _, s := range b.layout.operands {
		switch {
		case s.implicit:
		case len(rest) > 0:
			b.setValue(s, b.Next(), rest[0])
			rest = rest[1:]
		case s.kind == nil || !s.params.Optional:
			b.Fail(b.Peek(0), "too few operands: %s is missing", s.Name)
		}
	}
	if len(rest) > 0 {
		b.Fail(b.Peek(0), "too many operands")
	}
	for _, name := range b.names {
		if s := b.layout.field(name); s == nil {
			b.Fail(b.Peek(0), "it does not take the field %s here", name)
		} else {
			b.setNumber(s, b.Next(), b.fields[name])
		}
	}
	b.finish()
}

func (b *builder) setValue(s *slot, at *symbolic.Token, o Operand) {
	if s.kind != nil {
		if o.File != Constant {
			b.Fail(at, "%s must be a constant", s.Name)
		}
		b.setNumber(s, at, int64(o.Value))
		return
	}
	arg := argument{Operand: o, exact: true, typ: s.typeWith(o.OpSelHi)}
	if s.Mixed && (o.Literal || o.Value > arg.typ.mask()) {
		arg.typ = F32 // which keeps all the bits
	}
	if !s.Signs && s.Neg != 0 {
		b.negLo.addIf(s, o.Neg)
		arg.Neg = false
	}
	b.opSelHi.addIf(s, o.OpSelHi)
	b.negHi.addIf(s, o.NegHi)
	switch {
	case o.File != Constant:
	case arg.typ == F64:
		arg.isFloat, arg.float = true, math.Float64frombits(o.Value) // all 64 bits are given
	case arg.typ == I16 && o.Value <= math.MaxUint16 && int16(o.Value) >= -16 && !o.Literal:
		arg.Value = uint64(int16(o.Value))
	}
	if o.File == Constant && o.Literal {
		if arg.forced = useLiteral; arg.typ == F64 && uint32(o.Value) != 0 || arg.typ == I64 && o.Value>>32 != 0 {
			arg.forced = useLiteral64
		}
	}
	b.setOperand(s, at, &arg)
}
