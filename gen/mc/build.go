package mc

import (
	"fmt"
	"slices"
)

// An Arg is an operand for [Machine.Build]: a [Reg] or an [Imm].
type Arg interface{ isArg() }

// An Imm is the value of an operand that is not a register.
type Imm int64

func (Imm) isArg() {}
func (Reg) isArg() {}

// Build returns an instruction. It takes an argument for each operand that
// [Inst.Operands] yields, in that order.
func (m *Machine) Build(op Op, args ...Arg) (Inst, error) {
	f := m.byOp[op]
	switch {
	case f == nil:
		return Inst{}, fmt.Errorf("%w %q", ErrUnknown, op)
	case f.missing != nil:
		return Inst{}, f.missing
	case len(args) != len(f.fields):
		return Inst{}, fmt.Errorf("%w: %s takes %d, not %d", ErrOperand, op, len(f.fields), len(args))
	}
	in := Inst{f, f.fixed}
	for i, arg := range args {
		field := &f.fields[i]
		code, ok := field.codeOf(in.word, arg)
		if !ok {
			return Inst{}, fmt.Errorf("%w: %s of %s must be %s", ErrOperand, field.Name, op, field.wanted(in.word))
		}
		field.put(&in.word, code)
	}
	return in, nil
}

// Compress returns a shorter instruction that does the same, such as c.addi for
// some uses of RISC-V's addi, or else the one that it is given. LLVM's
// assembler does this to all that it reads.
func (m *Machine) Compress(in Inst) Inst {
	for _, c := range m.compressions()[in.Op()] {
		variables, matches := m.match(in, c.Match)
		if !matches {
			continue
		}
		args := make([]Arg, len(c.Bindings))
		for i, b := range c.Bindings {
			if args[i] = variables[b.Var]; b.Var == "" {
				args[i] = b.constant()
			}
		}
		if shorter, err := m.Build(c.To, args...); err == nil {
			return shorter
		}
	}
	return in
}

func (m *Machine) indexCompressions() map[Op][]*Compression {
	byOp := map[Op][]*Compression{}
	for i, c := range m.tables.Compressions {
		if m.holds(c.Requires) {
			byOp[c.From] = append(byOp[c.From], &m.tables.Compressions[i])
		}
	}
	return byOp
}

// match compares an instruction's operands with a pattern, and returns its variables.
func (m *Machine) match(in Inst, pattern []Binding) (map[string]Arg, bool) {
	if len(pattern) != len(in.form.fields) {
		return nil, false
	}
	variables := map[string]Arg{}
	for i, b := range pattern {
		reg, value := in.form.fields[i].value(in.word)
		arg := Binding{Reg: reg, Value: value}.constant()
		earlier, bound := variables[b.Var]
		switch t := m.types[b.Type]; {
		case b.Var == "" && arg != b.constant(), bound && arg != earlier:
			return nil, false
		case t != nil && t.Kind == KindRegister && !slices.Contains(t.Regs, reg):
			return nil, false
		case t != nil && t.Kind != KindRegister && len(t.Values) == 0 && !t.inRange(uint64(value/t.scale()-t.Bias)):
			return nil, false
		case b.Var != "":
			variables[b.Var] = arg
		}
	}
	return variables, true
}

func (b Binding) constant() Arg {
	if b.Reg != "" {
		return b.Reg
	}
	return Imm(b.Value)
}
