package patterns

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/lower"
	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/internal/sem/irtype"
)

// A conversion makes the rule for one variant of a selection pattern.
type conversion struct {
	*reader
	values  map[string]binding
	fixed   map[string]int64 // the arguments that this rule has one value for
	uniform bool
	tied    bool
}

// A binding is what a name in the source stands for.
type binding struct {
	typ      irtype.Type
	constant bool // only a constant matches

	// A ComplexPattern binds more names than the value that it matches.
	derived   bool
	bits      int64  // what the name is when nothing is folded
	modifiers string // the value whose fneg and fabs it may take, if any
}

// An argument that chooses a byte or a half has a rule for each of its values, as there are no transforms at run time.
const (
	mostChoices  = 4
	mostChoosers = 2
)

// convert returns the callee at the head of a variant's source, if any, and its rules.
func (r *reader) convert(v isel.Variant) (callee *Callee, rules []*Rule, err error) {
	if v.Source.Kind == isel.Operator || v.Source.Kind == isel.Intrinsic {
		callee = r.calleeOf(v.Source)
	}
	if callee == nil {
		return nil, nil, unreachable
	}
	try := func(fixed map[string]int64) error {
		rule, err := (&conversion{reader: r, values: map[string]binding{}, fixed: fixed}).rule(v)
		if err == nil {
			rules = append(rules, rule)
		}
		return err
	}
	if err = try(nil); err == nil {
		return callee, rules, nil
	}
	combinations := []map[string]int64{{}}
	for i, arg := range v.Source.Args {
		if !callee.Params[i].Immediate || arg.Name == "" {
			continue
		}
		if len(combinations[0]) == mostChoosers {
			return callee, nil, err
		}
		var longer []map[string]int64
		for _, fixed := range combinations {
			for value := range min(int64(1)<<min(arg.Type().Bits, 8), mostChoices) {
				longer = append(longer, maps.Clone(fixed))
				longer[len(longer)-1][arg.Name] = value
			}
		}
		combinations = longer
	}
	for _, fixed := range combinations {
		if len(fixed) > 0 && try(fixed) == nil {
			err = nil
		}
	}
	return callee, rules, err
}

func (c *conversion) rule(v isel.Variant) (*Rule, error) {
	call, err := c.match(v.Source, false)
	if err != nil {
		return nil, err
	}
	result, words, err := c.build(v.Result)
	if err != nil {
		return nil, err
	}
	if want := irtype.Resolve(call.Type, irtype.Type{}).Words(); words != want {
		return nil, obstacle("its result has another size")
	}
	rule := &Rule{Rule: lower.Rule{Call: call, Result: result, Uniform: c.uniform}, stage: selection}
	if c.uniform {
		rule.stage = scalarSelection
	} else if c.tied {
		rule.stage = tiedSelection
	}
	return rule, nil
}

func constant(t irtype.Type, bits int64) lower.Node {
	return lower.Node{Form: lower.Constant, Type: t.String(), Bits: uint64(bits) & (math.MaxUint64 >> (64 - min(t.ElementBits, 64)))}
}

// match returns the part of a call that a part of a source matches.
func (c *conversion) match(n *isel.Node, immediate bool) (lower.Node, error) {
	t, err := irtype.Parse(n.Type().Name)
	if err != nil {
		return lower.Node{}, unreachable
	}
	if value, ok := c.fixed[n.Name]; ok && n.Predicates == nil {
		c.values[n.Name] = binding{typ: t, derived: true, bits: value}
		return constant(t, value), nil
	}
	if err := c.meet(n.Predicates); err != nil {
		return lower.Node{}, err
	}
	isConstant := n.Kind == isel.Operator && slices.Contains([]string{"ISD::Constant", "ISD::TargetConstant", "ISD::ConstantFP"}, n.Record.Value("Opcode").Text())
	switch variable := (lower.Node{Form: lower.Variable, Name: n.Name}); {
	case n.Kind == isel.Integer:
		return constant(t, n.Int), nil
	case n.Kind == isel.Complex:
		return c.matchModifiers(n, t)
	case n.Name != "" && (n.Kind == isel.Variable || isConstant && immediate):
		c.values[n.Name] = binding{typ: t, constant: immediate}
		return variable, nil
	case n.Name != "" && isConstant:
		c.values[n.Name] = binding{typ: t, constant: true}
		return lower.Node{Form: lower.Between, Args: []lower.Node{variable, constant(t, 0), constant(t, -1)}}, nil
	case n.Name != "" || n.Kind != isel.Operator && n.Kind != isel.Intrinsic:
		return lower.Node{}, unreachable
	}
	callee := c.calleeOf(n)
	if callee == nil {
		return lower.Node{}, unreachable
	}
	call := lower.Node{Form: lower.Call, Name: callee.Name, Type: t.String(), Args: make([]lower.Node, len(n.Args))}
	for i, arg := range n.Args {
		if call.Args[i], err = c.match(arg, callee.Params[i].Immediate); err != nil {
			return lower.Node{}, err
		}
	}
	return call, nil
}

// meet accepts the conditions that say nothing about values. A vector instruction is right for uniform ones too.
func (c *conversion) meet(predicates []isel.Predicate) error {
	for _, p := range predicates {
		m, err := c.Meanings.Predicate(p.Fragment)
		if err != nil || m != nil && (m.ZeroExtended || strings.TrimSpace(m.Record.Value("Statements").Text()) != "") {
			return obstacle("it has a condition in C++")
		}
		c.uniform = c.uniform || m != nil && m.Uniform
	}
	return nil
}

// The bits of an operand such as src0_modifiers.
const (
	modNeg     = 1 << iota
	modAbs     // of a packed source, neg_hi
	modOpSel   // the high half
	modOpSelHi // of src0 of an instruction that is not packed, the result's high half
)

// matchModifiers reads a ComplexPattern that gives a value and its modifiers.
func (c *conversion) matchModifiers(n *isel.Node, t irtype.Type) (lower.Node, error) {
	m, err := c.Meanings.Complex(n.Record)
	if err != nil || m.RegisterBits != 0 || len(n.Args) == 0 || len(m.Constants) < len(n.Args) || len(m.Constants[0]) > 0 ||
		!strings.HasPrefix(n.Record.Value("SelectFunc").Text(), "SelectVOP3") || n.Args[0].Type().Bits != t.Bits() {
		return lower.Node{}, obstacle(n.Record.Name() + " matches in C++")
	}
	for i, arg := range n.Args[1:] {
		choices := m.Constants[i+1]
		if len(choices) == 0 || arg.Kind != isel.Variable {
			return lower.Node{}, obstacle(n.Record.Name() + " matches in C++")
		}
		b := binding{typ: irtype.I32, derived: true, bits: choices[0]}
		if isPacked := choices[0]&modOpSelHi != 0; t.Float() && slices.Contains(choices, modNeg|modAbs) && isPacked == (t.Count == 2) {
			b.modifiers = n.Args[0].Name
		}
		c.values[arg.Name] = b
	}
	value := *n.Args[0]
	value.Types = n.Types
	return c.match(&value, false)
}

// number returns an operand that is known before the call is.
func (c *conversion) number(n *isel.Node) (int64, bool) {
	switch n.Kind {
	case isel.Integer:
		return n.Int, true
	case isel.Variable:
		return c.values[n.Name].bits, c.values[n.Name].derived
	case isel.Transform:
		if arg, ok := c.number(n.Args[0]); ok {
			if m, err := c.Meanings.Transform(n.Record); err == nil {
				return m.Transformed(n.Args[0].Type(), uint64(arg))
			}
		}
	}
	return 0, false
}

// keepsBits reports whether a transform only changes the kind of a constant's node.
func (c *conversion) keepsBits(n *isel.Node) bool {
	m, err := c.Meanings.Transform(n.Record)
	t := n.Args[0].Type()
	mask := uint64(math.MaxUint64) >> (64 - min(max(t.Bits, 1), 64))
	return err == nil && !slices.ContainsFunc([]uint64{0, 1, 2, 0x155, 0x7fff, mask, mask / 3}, func(bits uint64) bool {
		got, known := m.Transformed(t, bits&mask)
		return !known || uint64(got)&mask != bits&mask
	})
}

// wordsType is the type of some registers.
func wordsType(words int) irtype.Type {
	if words == 2 {
		return irtype.I64
	}
	return irtype.I32
}

// build returns a part of a rule's result, and how many registers it fills.
func (c *conversion) build(n *isel.Node) (node lower.Node, words int, err error) {
	t := irtype.Resolve(n.Type().Name, irtype.I32)
	if bits, ok := c.number(n); ok {
		if t.Count > 0 || t.Float() {
			t = irtype.Resolve(fmt.Sprint("i", t.Bits()), irtype.I32)
		}
		return constant(t, bits), t.Words(), nil
	}
	switch {
	case n.Kind == isel.Variable && c.values[n.Name].typ != irtype.Type{}:
		return lower.Node{Form: lower.Variable, Name: n.Name}, c.values[n.Name].typ.Words(), nil
	case n.Kind == isel.Transform && c.keepsBits(n):
		return c.build(n.Args[0])
	case n.Kind == isel.Transform:
		return node, 0, obstacle(n.Record.Name() + " computes an operand in C++")
	case n.Kind != isel.Instruction:
		return node, 0, obstacle("it names a register")
	}
	switch name := n.Record.Name(); name {
	case "IMPLICIT_DEF":
		return lower.Node{Form: lower.Undefined, Type: t.String()}, t.Words(), nil
	case "COPY", "COPY_TO_REGCLASS":
		return c.build(n.Args[0])
	case "EXTRACT_SUBREG":
		return c.extract(n.Args[0], n.Args[1])
	case "REG_SEQUENCE":
		return c.join(n.Args[1:])
	case "S_MOV_B32", "V_MOV_B32_e32", "S_MOV_B64", "S_MOV_B64_IMM_PSEUDO", "V_MOV_B64_PSEUDO":
		// The selector moves a constant only where an encoding cannot take it.
		if words = 1; strings.Contains(name, "B64") {
			words = 2
		}
		if bits, ok := c.number(n.Args[0]); ok {
			return constant(wordsType(words), bits), words, nil
		}
	}
	return c.instruction(n)
}

const tooWide obstacle = "it has a value of more than 64 bits"

func (c *conversion) extract(from, index *isel.Node) (lower.Node, int, error) {
	part, words, err := c.build(from)
	offset, size := index.SubRegister()
	switch {
	case err != nil:
		return part, 0, err
	case words > 2 || size != 16 && size != 32 || offset < 0 || offset+size > int64(32*words):
		return part, 0, tooWide
	case offset >= 32:
		part = lower.Node{Form: lower.HighWord, Args: []lower.Node{part}}
	case words == 2:
		part = lower.Node{Form: lower.LowWord, Args: []lower.Node{part}}
	}
	if offset%32 != 0 {
		part = lower.Node{Form: lower.Emit, Name: "v_lshrrev_b32", Type: "i32", Operands: []string{"i32", "i32"}, Args: []lower.Node{constant(irtype.I32, 16), part}}
	}
	return part, 1, nil
}

// join reads the pairs of a value and a subregister that make up two words or two halves.
func (c *conversion) join(pairs []*isel.Node) (lower.Node, int, error) {
	_, size := pairs[1].SubRegister()
	undefined := lower.Node{Form: lower.Undefined, Type: "i32"}
	whole := lower.Node{Form: lower.JoinWords, Args: []lower.Node{undefined, undefined}}
	for pair := range slices.Chunk(pairs, 2) {
		part, words, err := c.build(pair[0])
		if err != nil {
			return whole, 0, err
		}
		offset, own := pair[1].SubRegister()
		if words != 1 || own != size || size != 16 && size != 32 || offset != 0 && offset != size {
			return whole, 0, tooWide
		}
		whole.Args[offset/size] = part
	}
	if size == 16 {
		whole.Form = lower.JoinHalves
	}
	return whole, int(size / 16), nil
}
