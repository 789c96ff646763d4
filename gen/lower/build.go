package lower

import (
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/irtype"
)

// expression returns the expression that a part of a rule's result stands for,
// or nil if that part is made of instructions.
func (s *selector) expression(n *Node, b bindings) *expr {
	t := irtype.Resolve(n.Type, untyped)
	switch n.Form {
	case Variable:
		return b.values[n.Name]
	case Constant:
		return s.graph.splat(t, n.Bits)
	case Undefined:
		return s.graph.add(&expr{kind: poison, typ: t})
	case LowWord, HighWord:
		if whole := s.expression(&n.Args[0], b); whole != nil && n.Form == LowWord {
			return s.graph.part(whole, irtype.I32, 0)
		} else if whole != nil {
			return s.graph.part(whole, irtype.I32, 32)
		}
	case Call:
		args := make([]*expr, len(n.Args))
		for i := range n.Args {
			args[i] = s.expression(&n.Args[i], b)
		}
		callee := &s.tables.Callees[slices.IndexFunc(s.tables.Callees, func(c Callee) bool { return c.Name == n.Name })]
		if callee.Trait == Canonicalizes && (args[0].quiet() || b.noNaNs) {
			return args[0]
		}
		return s.graph.call(callee, t, args, b.noNaNs)
	}
	return nil
}

// build emits a part of a rule's result.
func (s *selector) build(n *Node, b bindings) ([]word, error) {
	if e := s.expression(n, b); e != nil {
		return s.value(e)
	}
	if !slices.Contains([]Form{LowWord, HighWord, JoinWords, JoinHalves, FirstLane}, n.Form) {
		return s.buildInstruction(n, b, &instruction{fields: map[isa.Field]int64{}})
	}
	var words []word
	for i := range n.Args {
		arg, err := s.build(&n.Args[i], b)
		if err != nil {
			return nil, err
		}
		words = append(words, arg...)
	}
	switch n.Form {
	case LowWord:
		return words[:1], nil
	case HighWord:
		return words[1:], nil
	case JoinHalves:
		return s.joinHalves(words[0], words[1])
	case FirstLane:
		return s.toScalar(words), nil
	}
	return words, nil
}

// buildInstruction gathers the modifiers around an Emit, and then emits it.
func (s *selector) buildInstruction(n *Node, b bindings, inst *instruction) (words []word, err error) {
	setting := func(arg int) int64 { return int64(s.expression(&n.Args[arg], b).scalar()) }
	switch n.Form {
	case WithClamp:
		if setting(1) != 0 {
			inst.fields[isa.FieldClamp] = 1
		}
	case LowHalves:
		inst.fields[isa.FieldOpSelHi] = 0
	case WithField:
		inst.fields[isa.Field(n.Name)] = setting(1)
	case WithDPP:
		for i, field := range []isa.Field{isa.FieldDPPCtrl, isa.FieldRowMask, isa.FieldBankMask, isa.FieldBoundCtrl} {
			inst.fields[field] = setting(2 + i)
		}
		fallthrough
	case WithOld:
		if inst.old, err = s.build(&n.Args[1], b); err != nil {
			return nil, err
		}
	default:
		return s.buildEmit(n, b, inst)
	}
	return s.buildInstruction(&n.Args[0], b, inst)
}

func (s *selector) buildEmit(n *Node, b bindings, inst *instruction) ([]word, error) {
	result := irtype.Resolve(n.Type, untyped)
	inst.op, inst.dstHalf, inst.apart = isa.Op(n.Name), result.Bits() == 16, n.Apart
	switch {
	case result == irtype.I1:
		inst.dst = s.newMask()
	case n.Scalar:
		inst.dst = newRegister(isa.SGPR, result.Words())
	default:
		inst.dst = newRegister(inst.file(), result.Words())
	}
	if n.Carry {
		inst.carry = s.newMask()
	}
	for i := range n.Args {
		src, err := s.source(&n.Args[i], b, irtype.Resolve(n.Operands[i], untyped))
		if err != nil {
			return nil, err
		}
		inst.sources = append(inst.sources, src)
	}
	return s.emit(inst)
}

// source builds an operand of type t. A float absorbs fneg and fabs, except that packed ones have no abs.
func (s *selector) source(n *Node, b bindings, t irtype.Type) (src source, err error) {
	src.half, src.packed, src.scalar = t.Bits() == 16, t.Count == 2, t == irtype.I1 || n.Form == FirstLane
	if n.Form == WithSigns {
		src.neg, src.abs, n = n.Bits&1 != 0, n.Bits&2 != 0, &n.Args[0]
	}
	e := s.expression(n, b)
	if e == nil {
		src.words, err = s.build(n, b)
		return src, err
	}
	for t.Float() && e.typ.Element == t.Element && (e.has(Negates) || e.has(Absolute) && !src.packed) {
		src.neg = src.neg != (e.has(Negates) && !src.abs)
		src.abs = src.abs || e.has(Absolute)
		e = e.args[0]
	}
	// LLVM's versions disagree on which half of a packed operand an inline constant fills.
	if src.packed && e.kind == constant && e.typ.Count == 0 {
		e = s.graph.splat(t, e.scalar())
	}
	src.words, err = s.value(e)
	// One constant cannot fill two registers' worth of elements.
	if err == nil && e.typ.Count > 0 && len(src.words) > 1 && src.words[0].register == nil {
		src.words = s.copy(newRegister(isa.VGPR, len(src.words)), src.words)
	}
	return src, err
}
