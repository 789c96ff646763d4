package verify

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/internal/extract/meaning"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/sem/term"
)

// sourceSide is what evaluating a source leaves besides its value.
type sourceSide struct {
	applies *term.Term // the pattern's conditions
	excuse  string     // why they can never hold, if a NodeCondition says
	values  map[*isel.Node]value
	unnamed int
	// registers are those that the source names, such as SCC, with their values.
	registers []namedRegister

	// LLVM allows more than one result. These are the bits that choose among them.
	eithers   []*term.Term
	uses      int
	unflushed *term.Term

	nans    []nanResult
	settled map[*term.Term]*term.Term // each nanResult's number, by its loose form
}

type namedRegister struct {
	name string
	value
}

func (p *problem) nameOf(n *isel.Node) string {
	if n.Name != "" {
		return "$" + n.Name
	}
	p.unnamed++
	if len(n.Predicates) > 0 {
		return fmt.Sprintf("%s #%d", n.Predicates[len(n.Predicates)-1].Fragment.Name(), p.unnamed)
	}
	return fmt.Sprintf("operand #%d", p.unnamed)
}

// source returns the value of a part of a source, and notes its conditions.
func (p *problem) source(n *isel.Node) (value, error) {
	v, err := p.node(n)
	if err != nil {
		return v, err
	}
	p.values[n] = v
	for _, predicate := range n.Predicates {
		m, err := p.chip.meanings.Predicate(predicate.Fragment)
		if err == nil && m != nil {
			err = p.require(m, n, v)
			v.zeroExtended = v.zeroExtended || m.ZeroExtended
		}
		if err != nil {
			return v, err
		}
	}
	if n.Name != "" {
		if earlier, ok := p.bound["$"+n.Name]; ok && len(earlier.Terms) == len(v.Terms) && earlier.Type.Bits == v.Type.Bits {
			for i := range v.Terms {
				p.applies = p.And(p.applies, p.Eq(earlier.Terms[i], v.Terms[i]))
			}
		}
		p.bound["$"+n.Name] = v
	}
	return v, nil
}

func (p *problem) node(n *isel.Node) (value, error) {
	typ, err := meaning.TypeOf(n.Type())
	switch {
	case err != nil:
		return value{}, err
	case n.Kind == isel.Variable:
		return p.variable(p.nameOf(n), typ), nil
	case n.Kind == isel.Integer:
		return p.constant(typ, uint64(n.Int)), nil
	case n.Kind == isel.Complex:
		return p.complex(n, typ)
	case opcodeIs(n, "Constant", "TargetConstant", "ConstantFP", "TargetConstantFP", "CONDCODE"):
		v := p.variable(p.nameOf(n), typ)
		v.immediate = true
		return v, nil
	case n.Kind == isel.Symbol:
		if v, ok := p.symbol(n, typ); ok {
			return v, nil
		}
	}
	m, err := p.chip.meanings.Node(n.Record)
	if err != nil {
		return value{}, err
	}
	args := make([]value, len(n.Args))
	for i, arg := range n.Args {
		if args[i], err = p.source(arg); err != nil {
			return value{}, err
		}
	}
	v, err := p.compute(m, typ, args)
	if err != nil {
		return v, err
	}
	condition, err := p.chip.meanings.Condition(n.Record)
	if err != nil || condition == nil {
		return v, err
	}
	out, err := p.run(condition, p.settle(v), p.settleAll(args), p.Bool(false))
	if err != nil {
		return v, err
	}
	if p.applies = p.And(p.applies, out.applies); out.applies.Is(0) {
		p.excuse = condition.Reason
	}
	return v, nil
}

func (p *problem) symbol(n *isel.Node, typ lang.Type) (value, bool) {
	if bits, ok := p.chip.meanings.Symbol(n.Record.Name()); ok {
		return p.constant(typ, bits), true
	}
	switch r := n.Record; {
	case r.IsA("ValueType"):
		size, _ := r.Value("Size").Int()
		count, _ := r.Value("nElem").Int()
		return p.constant(lang.U32, uint64(size/max(count, 1))), true
	case r.IsA("Register"):
		v := p.variable(r.Name(), typ)
		p.registers = append(p.registers, namedRegister{r.Name(), v})
		return v, true
	}
	return value{}, false
}

// require adds a fragment's condition on a node to the pattern's.
func (p *problem) require(m *meaning.Meaning, n *isel.Node, v value) error {
	var args []value
	for _, path := range m.Paths {
		at := n
		for _, step := range path {
			if at == nil || step < 0 || int(step) >= len(at.Args) {
				at = nil
				break
			}
			at = at.Args[step]
		}
		arg, ok := p.values[at]
		if !ok || arg.Type.Len != v.Type.Len && arg.Type.Len != 0 && v.Type.Len != 0 {
			break
		}
		args = append(args, p.settle(arg))
	}
	out, err := p.run(m, p.settle(v), args, p.Bool(false))
	if err != nil {
		return err
	}
	if p.applies = p.And(p.applies, out.applies); m.Uniform {
		p.makeUniform(v.Terms...)
	}
	return nil
}

// complex returns the value that a ComplexPattern matched, from the operands that it gave.
func (p *problem) complex(n *isel.Node, typ lang.Type) (value, error) {
	m, err := p.chip.meanings.Complex(n.Record)
	if err != nil {
		return value{}, err
	}
	count, _ := n.Record.Value("NumOperands").Int()
	if count < 0 || int(count) > len(m.Operands) {
		return value{}, &skip{about: n.Record.Name(), reason: "it has more operands than its meaning"}
	}
	args := make([]value, count)
	register := typ
	if m.RegisterBits != 0 {
		register = lang.Uint(m.RegisterBits)
	}
	written := func(i int) *isel.Node {
		if i < len(n.Args) {
			return n.Args[i]
		}
		return &isel.Node{} // the pattern drops it
	}
	isConstant := func(i int) bool { return i < len(m.Constants) && len(m.Constants[i]) > 0 }
	for i := range args {
		switch arg := written(i); {
		case isConstant(i):
			args[i] = p.constant(lang.U32, uint64(m.Constants[i][0]))
		case arg.Kind == isel.Variable && len(arg.Predicates) == 0:
			args[i] = p.variable(p.nameOf(arg), register)
		default:
			if args[i], err = p.source(arg); err != nil {
				return value{}, err
			}
		}
	}
	for i := range args {
		switch arg := written(i); {
		case !isConstant(i):
		case arg.Kind == isel.Integer:
			args[i] = p.constant(lang.U32, uint64(arg.Int))
		default:
			name := p.nameOf(arg)
			if !p.choices.has(name) {
				p.choices.add(choice{name: name, values: p.possible(m, typ, args, i)})
			}
			args[i] = p.variable(name, lang.U32)
			args[i].Type, args[i].Terms = lang.U32, term.Value{p.Resize(args[i].Terms[0], 32)}
		}
	}
	out, err := p.run(m, p.constant(typ, 0), args, p.Bool(false))
	if err != nil {
		return value{}, err
	}
	p.applies = p.And(p.applies, out.applies)
	return out.value, nil
}

// possible returns the constants that an operand of a ComplexPattern can be, for a value of some type.
func (p *problem) possible(m *meaning.Meaning, typ lang.Type, args []value, i int) []uint64 {
	values := []uint64{uint64(m.Constants[i][0])}
	args = slices.Clone(args)
	for _, constant := range m.Constants[i][1:] {
		args[i] = p.constant(lang.U32, uint64(constant))
		if out, err := p.run(m, p.constant(typ, 0), args, p.Bool(false)); err != nil || !out.applies.Is(0) {
			values = append(values, uint64(constant))
		}
	}
	return values
}
