package lower

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/irtype"
)

// expression returns the expression that a part of a rule's result stands for,
// or nil if that part is made of instructions.
func (s *selector) expression(n *Node, b bindings) *expr {
	t := irtype.Resolve(n.Type, untyped)
	switch n.Form {
	case Variable:
		return b[n.Name]
	case Constant:
		return s.graph.splat(t, n.Bits)
	case Call:
		callee := &s.tables.Callees[slices.IndexFunc(s.tables.Callees, func(c Callee) bool { return c.Name == n.Name })]
		args := make([]*expr, len(n.Args))
		for i := range n.Args {
			args[i] = s.expression(&n.Args[i], b)
		}
		if callee.Trait == Canonicalizes && args[0].quiet() {
			return args[0]
		}
		return s.graph.call(callee, t, args)
	}
	return nil
}

// build emits a part of a rule's result.
func (s *selector) build(n *Node, b bindings) ([]word, error) {
	if e := s.expression(n, b); e != nil {
		return s.value(e)
	}
	if n.Form != LowWord && n.Form != HighWord && n.Form != JoinWords {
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
	case WithDPP:
		for i, field := range []isa.Field{isa.FieldDPPCtrl, isa.FieldRowMask, isa.FieldBankMask, isa.FieldBoundCtrl} {
			inst.fields[field] = setting(2 + i)
		}
		if inst.old, err = s.build(&n.Args[1], b); err != nil {
			return nil, err
		}
	default:
		return s.buildEmit(n, b, inst)
	}
	return s.buildInstruction(&n.Args[0], b, inst)
}

func (s *selector) buildEmit(n *Node, b bindings, inst *instruction) ([]word, error) {
	result, file := irtype.Resolve(n.Type, untyped), isa.VGPR
	if strings.HasPrefix(n.Name, "s_") {
		file = isa.SGPR
	}
	inst.op, inst.dst, inst.dstHalf = isa.Op(n.Name), newRegister(file, result.Words()), result.Bits() == 16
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
	src.half, src.packed = t.Bits() == 16, t.Count == 2 && t.Bits() == 32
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
	return src, err
}
