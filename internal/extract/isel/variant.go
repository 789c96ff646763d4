package isel

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/tdparse"
)

// read works out each of a pattern's variants in a hardware mode.
func (p *Pattern) read(mode *tdparse.Record) reading {
	// A name has one type in all variants, so those that decide it help those that do not.
	known := map[string]domain{}
	r := p.readWith(mode, known)
	if r.fault != nil && len(known) > 0 {
		return p.readWith(mode, known)
	}
	return r
}

func (p *Pattern) readWith(mode *tdparse.Record, known map[string]domain) (r reading) {
	var choices []choice
	for work := 0; ; {
		x := &expander{
			solver: solver{set: p.set}, mode: mode, choices: choices, known: known,
			results: map[*Node][]*unknown{}, transforms: map[*Node]*tdparse.Record{},
		}
		v := x.variant(p)
		r.modal = r.modal || x.modal
		if work += x.work; work > maxWork {
			clear(known)
			return reading{fault: &Fault{p.Pos(), BadShape, fmt.Sprintf("the alternatives of the pattern have more than %d parts in all", maxWork)}}
		}
		switch {
		case x.void:
		case x.fault != nil:
			x.fault.Pos = p.Pos()
			r.fault = cmp.Or(r.fault, x.fault)
		default:
			r.variants = append(r.variants, v)
		}
		if choices = nextChoices(x.choices); choices == nil {
			return r
		}
	}
}

func (x *expander) variant(p *Pattern) Variant {
	var source, result *Node
	if p.IsOwn() {
		source, result = x.own(p)
	} else {
		source = x.expand(tdparse.DagArg{Value: p.Source}, nil)
		x.inResult = true
		result = x.expand(tdparse.DagArg{Value: p.result}, nil)
	}
	if x.fault == nil {
		x.bindNames(source, result)
	}
	if x.fault != nil || x.void {
		return Variant{}
	}
	if !p.IsOwn() {
		for i := range min(len(x.results[source]), len(x.results[result])) {
			x.equateSides(x.results[source][i], x.results[result][i])
		}
	}
	if x.assignTypes(source, result); x.fault != nil {
		return Variant{}
	}
	source, result = withoutIdleCasts(source), x.finish(result)
	return Variant{Source: source, Result: result, Complexity: complexity(source) + p.AddedComplexity, Cost: cost(result)}
}

func (x *expander) equateSides(source, result *unknown) {
	if !x.merge(source, result) {
		x.fail(BadType, "the pattern matches a value that is %s, but gives one that is %s", x.describe(source), x.describe(result))
	}
}

// walk is [Node.Walk] within the limit, since a fragment that uses an argument twice shares it.
func (x *expander) walk(root *Node, visit func(*Node)) {
	count := 0
	var descend func(n *Node)
	descend = func(n *Node) {
		if count++; count > maxNodes {
			x.fail(BadShape, "the pattern has more than %d parts once its fragments are expanded", maxNodes)
			return
		}
		visit(n)
		for _, arg := range n.Args {
			descend(arg)
		}
	}
	descend(root)
}

// namesIn returns the first node of each name.
func (x *expander) namesIn(root *Node) map[string]*Node {
	named := map[string]*Node{}
	x.walk(root, func(n *Node) {
		if n.Name != "" && named[n.Name] == nil {
			named[n.Name] = n
		}
	})
	return named
}

func sortedNames(named map[string]*Node) []string { return slices.Sorted(maps.Keys(named)) }

func countOperands(n int) string { return spell.Count(n, "operand") }

// bindNames gives one type to all that share a name, and checks that both sides have the same names.
func (x *expander) bindNames(source, result *Node) {
	bound, uses := x.namesIn(source), map[string]int{}
	x.walk(result, func(n *Node) {
		if n.Name != "" && bound[n.Name] == nil {
			x.fail(BadName, "$%s is in the result, but the source does not bind it%s", n.Name, spell.Hint(n.Name, slices.Values(sortedNames(bound))))
		}
	})
	use := func(n *Node) {
		if n.Name == "" || x.fault != nil {
			return
		}
		uses[n.Name]++
		// A result that is only a register reinterprets it.
		if n == result && (n.Record.IsA("RegisterClass") || n.Record.IsA("RegisterOperand")) {
			return
		}
		if first := bound[n.Name]; !x.merge(x.value(first), x.value(n)) {
			x.fail(BadType, "$%s is %s where it is bound, but is used as %s", n.Name, x.describe(x.value(first)), x.describe(x.value(n)))
		}
	}
	x.walk(source, use)
	x.walk(result, use)
	for _, name := range sortedNames(bound) {
		if uses[name] == 1 {
			x.fail(BadName, "$%s is bound in the source, but the result does not use it", name)
		}
	}
}

func (x *expander) assignTypes(source, result *Node) {
	var all, free []*unknown
	for _, n := range x.nodes {
		all = append(all, x.results[n]...)
		// One instruction hands a register to another, whatever its type.
		if n.Kind == Instruction && n != result || n.Kind == Symbol || n.Kind == Integer && x.set.builtin {
			free = append(free, x.results[n]...)
		}
	}
	if result.Kind == Instruction {
		free = append(free, x.results[result][min(len(x.results[source]), len(x.results[result])):]...)
	}
	x.solve(all)
	named := x.namesIn(source)
	for _, name := range sortedNames(named) {
		if d, ok := x.known[name]; ok && x.value(named[name]).isOpen() {
			x.meet(x.value(named[name]), d)
			x.propagate()
		}
	}
	x.pick(free)
	assign := func(n *Node) {
		n.Types = make([]Type, len(x.results[n]))
		for i, v := range x.results[n] {
			n.Types[i] = x.typeOf(v)
		}
		if t := n.Type(); n.Kind == Integer && 0 < t.Bits && t.Bits < 64 && (n.Int < -1<<(t.Bits-1) || n.Int >= 1<<t.Bits) {
			x.fail(BadType, "%d does not fit in %s", n.Int, t.Name)
		}
	}
	x.walk(source, assign)
	x.walk(result, assign)
	if x.fault == nil {
		for name, n := range named {
			x.known[name] = x.value(n).root().domain
		}
	}
}

// withoutIdleCasts removes each bitconvert that changes no type, as such a node is never made.
func withoutIdleCasts(n *Node) *Node {
	for i, arg := range n.Args {
		n.Args[i] = withoutIdleCasts(arg)
	}
	if n.Record.Name() == "bitconvert" && len(n.Args) == 1 && n.Name == "" && n.Predicates == nil && n.Type() == n.Args[0].Type() {
		return n.Args[0]
	}
	return n
}

// finish turns what has a name in a result into a variable, and makes its transform a node.
func (x *expander) finish(n *Node) *Node {
	for i, arg := range n.Args {
		n.Args[i] = x.finish(arg)
	}
	if n.Predicates = nil; n.Name != "" && n.Kind != Variable {
		n.Kind, n.Record, n.Args = Variable, nil, nil
	}
	if transform := x.transforms[n]; transform != nil {
		return &Node{Kind: Transform, Record: transform, Types: n.Types, Args: []*Node{n}}
	}
	return n
}

// What a part of a source adds to its complexity.
const (
	nodeWeight      = 3
	constantWeight  = 2
	predicateWeight = 1
)

// insertedCost is what an instruction counts as if C++ expands it after selection.
const insertedCost = 11

func cost(result *Node) (total [2]int) {
	result.Walk(func(n *Node) {
		if n.Kind != Instruction {
			return
		}
		if total[0]++; n.Record.Value("usesCustomInserter").Bool() {
			total[0] += insertedCost - 1
		}
		total[1] += integer(n.Record, "CodeSize")
	})
	return total
}

func complexity(n *Node) (weight int) {
	if len(n.Predicates) > 0 {
		weight = predicateWeight
	}
	switch n.Kind {
	case Variable:
		return weight
	case Symbol:
		if name := n.Record.Name(); name == "immAllOnesV" || name == "immAllZerosV" {
			return nodeWeight + predicateWeight
		}
		return weight
	case Integer:
		return nodeWeight + constantWeight
	case Complex:
		if own := integer(n.Record, "Complexity"); own != -1 {
			return nodeWeight + own
		}
		return nodeWeight + nodeWeight*integer(n.Record, "NumOperands")
	case Intrinsic:
		weight += nodeWeight + constantWeight // its ID is an operand
	}
	for _, arg := range n.Args {
		if arg.Kind != Operator || arg.Type().Name != "OtherVT" {
			weight += complexity(arg)
		}
	}
	return weight + nodeWeight
}
