package isel

import (
	"cmp"
	"slices"

	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// Fragments can double a pattern at each level. LLVM's largest are about a tenth of these limits.
const (
	maxNodes = 4096    // in one variant, with the fragments that it goes through
	maxWork  = 1 << 19 // the same, over all of a pattern's variants
)

// A choice is which of a PatFrags' alternatives a variant takes.
type choice struct{ taken, of int }

// An expander turns a pattern's dags into the nodes of one variant, and gathers their constraints.
type expander struct {
	solver
	mode     *tdparse.Record
	inResult bool

	choices []choice // those to make, in the order in which they come up
	chosen  int
	void    bool // a fragment has no alternative
	work    int
	known   map[string]domain // the types of names in other variants

	nodes      []*Node // each after its arguments
	results    map[*Node][]*unknown
	transforms map[*Node]*tdparse.Record // from a fragment's OperandTransform
}

// arguments holds what a fragment was applied to, by the names of its parameters.
type arguments map[string]*Node

func (x *expander) domainOf(r *tdparse.Record) domain { return x.set.domainOf(r, x.mode) }

func (x *expander) failCount(operator *tdparse.Record, want, got int) {
	x.fail(BadOperands, "%s takes %s, not %d", title(operator), spell.Count(want, "operand"), got)
}

func (x *expander) newNode(n Node, results int) *Node {
	unknowns := make([]*unknown, results)
	for i := range unknowns {
		unknowns[i] = &unknown{domain: x.set.types.unknown(), node: &n}
	}
	x.nodes, x.results[&n] = append(x.nodes, &n), unknowns
	return &n
}

func (x *expander) anything() *Node { return x.newNode(Node{Kind: Variable}, 1) }

// value returns the unknown for a node that is used as an operand.
func (x *expander) value(n *Node) *unknown {
	if len(x.results[n]) == 0 {
		x.fail(BadType, "%s gives no value, but is used as one", title(n.Record))
		return x.value(x.anything())
	}
	return x.results[n][0]
}

// expand returns the node for an argument of a dag. After a fault it returns stand-ins.
func (x *expander) expand(arg tdparse.DagArg, actual arguments) *Node {
	if x.work++; x.work > maxNodes {
		x.fail(BadShape, "the pattern has more than %d parts once its fragments are expanded", maxNodes)
	}
	if x.fault != nil {
		return x.anything()
	}
	def := arg.Value.Record()
	if number, ok := arg.Value.Int(); ok {
		n := x.newNode(Node{Kind: Integer, Int: number}, 1)
		x.meet(x.value(n), domain{types: x.set.types.integers})
		return n
	}
	switch {
	case arg.Value.Kind() == tdparse.Unset || def.Name() == "node":
		if arg.Name == "" {
			x.fail(BadName, "an operand that is %s needs a name", arg.Value)
		}
		if n := actual[arg.Name]; n != nil {
			return n
		}
		return x.newNode(Node{Kind: Variable, Name: arg.Name}, 1)
	case def.IsA("SDNode") || def.IsA("PatFrags") || def.Name() == "null_frag":
		return x.operation(def, nil, arg.Name, actual)
	case def != nil:
		return x.leaf(def, arg.Name)
	}
	op, args := arg.Value.Dag()
	switch operator := op.Record(); {
	case operator.IsA("ValueType"):
		return x.cast([]*tdparse.Record{operator}, args, arg.Name, actual)
	case op.Kind() == tdparse.List:
		return x.cast(record.Defs(op), args, arg.Name, actual)
	case operator != nil:
		return x.operation(operator, args, cmp.Or(arg.Value.OperatorName(), arg.Name), actual)
	}
	x.fail(BadShape, "%s cannot be part of a pattern", x.set.printer.Value(arg.Value))
	return x.anything()
}

func (x *expander) leaf(def *tdparse.Record, name string) *Node {
	n := x.newNode(Node{Kind: Variable, Record: def, Name: name}, 1)
	typed := def // what gives its type
	isClass := def.IsA("RegisterClass") || def.IsA("RegClassByHwMode") || def.IsA("RegisterOperand")
	switch {
	case def.IsA("ComplexPattern"):
		n.Kind = Complex
	case def.IsA("CondCode") || def.IsA("ValueType") && name == "":
		n.Kind, typed = Symbol, x.set.recs.Def("OtherVT")
	case def.IsA("SubRegIndex") || def.IsA("RegisterClass") && name == "" && x.inResult:
		n.Kind, typed = Symbol, x.set.recs.Def("i32")
	case isClass && name == "" && x.inResult, def.IsA("Register"):
		n.Kind = Symbol
	case isClass, def.IsA("ValueType"), def.IsA("Operand"):
	case def.Name() == "srcvalue":
		n.Record = nil
	case slices.Contains([]string{"zero_reg", "immAllOnesV", "immAllZerosV", "undef_tied_input"}, def.Name()):
		n.Kind = Symbol
	default:
		x.fail(BadShape, "%s cannot be an operand in a pattern", title(def))
	}
	x.require(x.value(n), x.domainOf(typed), def)
	return n
}

func (x *expander) cast(types []*tdparse.Record, args []tdparse.DagArg, name string, actual arguments) *Node {
	if len(args) != 1 || len(types) == 0 {
		x.fail(BadOperands, "a type is written around one operand, not %d", len(args))
		return x.anything()
	}
	n := x.expand(args[0], actual)
	n.Name = cmp.Or(name, n.Name)
	x.require(x.value(n), x.domainOf(types[0]), types[0])
	for i := 1; i < min(len(types), len(x.results[n])); i++ {
		x.require(x.results[n][i], x.domainOf(types[i]), types[i])
	}
	return n
}

func (x *expander) operation(operator *tdparse.Record, args []tdparse.DagArg, name string, actual arguments) *Node {
	n := Node{Record: operator, Name: name, Args: make([]*Node, len(args))}
	for i, arg := range args {
		n.Args[i] = x.expand(arg, actual)
	}
	switch {
	case operator.IsA("PatFrags"):
		return x.fragment(operator, n.Args, name)
	case operator.IsA("SDNode"):
		n.Kind = Operator
	case operator.IsA("Intrinsic"):
		n.Kind = Intrinsic
	case operator.IsA("ComplexPattern"):
		n.Kind = Complex
	case operator.IsA("Instruction"):
		n.Kind = Instruction
	case operator.IsA("SDNodeXForm"):
		n.Kind = Transform
	case operator.Name() == "null_frag":
		x.void = true
		return x.anything()
	default:
		x.fail(BadShape, "%s cannot head a part of a pattern", title(operator))
		return x.anything()
	}
	if builds := n.Kind >= Instruction; builds && !x.inResult {
		x.fail(BadShape, "%s cannot be matched: it belongs in the result", title(operator))
	} else if !builds && x.inResult && len(args) > 0 && n.Kind != Complex {
		x.fail(BadShape, "%s is not an instruction, so it cannot be in the result", title(operator))
	}
	return x.typed(n)
}

// typed adds an operation, with the constraints of its operator.
func (x *expander) typed(n Node) *Node {
	switch n.Kind {
	case Instruction:
		return x.instruction(n)
	case Transform:
		if len(n.Args) != 1 {
			x.failCount(n.Record, 1, len(n.Args))
		}
		return x.newNode(n, 1)
	case Complex:
		if want := integer(n.Record, "NumOperands"); len(n.Args) > want {
			x.failCount(n.Record, want, len(n.Args))
		}
		node := x.newNode(n, 1)
		if n.Record.Value("Ty").Record().Name() != "untyped" {
			x.require(x.value(node), x.domainOf(n.Record), n.Record)
		}
		return node
	}
	p := x.set.profileOf(n.Record)
	node := x.newNode(n, p.results)
	x.apply(p, node)
	return node
}

// conditionFields are those that make a fragment match less than its dag does.
var conditionFields = []string{"PredicateCode", "ImmediateCode", "IsLoad", "IsStore", "IsAtomic", "HasNoUse", "HasOneUse"}

func (x *expander) fragment(fragment *tdparse.Record, args []*Node, name string) *Node {
	_, params := fragment.Value("Operands").Dag()
	alternatives := fragment.Value("Fragments").List()
	if len(params) != len(args) {
		x.failCount(fragment, len(params), len(args))
	}
	if x.void = x.void || len(alternatives) == 0; x.void || x.fault != nil {
		return x.anything()
	}
	actual := make(arguments, len(params))
	for i, param := range params {
		actual[param.Name] = args[i]
	}
	n := x.expand(tdparse.DagArg{Value: alternatives[x.choose(len(alternatives))]}, actual)
	if !slices.Contains(args, n) || name != "" {
		n.Name = name // the root's name within the fragment is only for its C++
	}
	if slices.ContainsFunc(conditionFields, func(f string) bool { return fragment.Value(f).Text() != "" || fragment.Value(f).Bool() }) {
		n.Predicates = append(n.Predicates, Predicate{fragment, args})
	}
	if transform := fragment.Value("OperandTransform").Record(); transform.Value("XFormFunction").Text() != "" {
		x.transforms[n] = transform
	}
	return n
}

func (x *expander) choose(of int) int {
	if of == 1 {
		return 0
	}
	if x.chosen == len(x.choices) {
		x.choices = append(x.choices, choice{of: of})
	}
	x.chosen++
	return x.choices[x.chosen-1].taken
}

// nextChoices counts like an odometer. It returns nil after the last combination.
func nextChoices(choices []choice) []choice {
	for i, c := range slices.Backward(choices) {
		if c.taken+1 < c.of {
			choices[i].taken++
			return choices[:i+1]
		}
	}
	return nil
}
