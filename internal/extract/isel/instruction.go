package isel

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// A Signature is the operands of an instruction.
type Signature struct {
	Outs, Ins []Operand
	Variadic  bool // more inputs may follow Ins
}

// An Operand is an entry of an OutOperandList or an InOperandList.
type Operand struct {
	Name   string
	Record *tdparse.Record
	// optional says that a pattern may leave it out.
	optional bool
}

// Instruction returns the signature of an instruction.
func (s *Set) Instruction(inst *tdparse.Record) *Signature {
	return s.signatures.get(inst, func(r *tdparse.Record) *Signature {
		sig := new(Signature)
		read := func(list string) (operands []Operand) {
			_, args := r.Value(list).Dag()
			for _, arg := range args {
				head, _ := arg.Value.Dag() // (memory $base, $offset):$address names its parts
				def := cmp.Or(head.Record(), arg.Value.Record())
				if def.Name() == "variable_ops" {
					sig.Variadic = true
					continue
				}
				_, defaults := def.Value("DefaultOps").Dag()
				optional := len(defaults) > 0 || s.builtin && (def.IsA("InputMods") || def.IsA("CustomOperand"))
				operands = append(operands, Operand{arg.Name, def, optional})
			}
			return operands
		}
		sig.Outs, sig.Ins = read("OutOperandList"), read("InOperandList")
		return sig
	})
}

// results returns the outputs that a pattern sees.
func (sig *Signature) results() []Operand {
	return slices.DeleteFunc(slices.Clone(sig.Outs), func(o Operand) bool { return o.optional })
}

func (x *expander) instruction(n Node) *Node {
	sig := x.set.Instruction(n.Record)
	var domains []domain
	for _, out := range sig.results() {
		domains = append(domains, x.domainOf(out.Record))
	}
	// The first register that it sets, such as SCC, is one more result.
	if defs := record.Defs(n.Record.Value("Defs")); len(defs) > 0 {
		if d := x.domainOf(defs[0]); d.types.count() == 1 {
			domains = append(domains, d)
		} else if len(domains) == 0 {
			domains = append(domains, x.set.types.unknown())
		}
	}
	n.Args = x.inputs(n.Record, sig, n.Args)
	node := x.newNode(n, len(domains))
	for i, d := range domains {
		x.require(x.results[node][i], d, n.Record)
	}
	switch name := n.Record.Name(); {
	case x.fault != nil:
	case name == "INSERT_SUBREG" && len(n.Args) > 0:
		x.equate(x.value(node), x.value(n.Args[0]), n.Record)
	case name == "REG_SEQUENCE":
		x.checkSequence(n.Args)
	}
	return node
}

func (x *expander) checkSequence(args []*Node) {
	ok := len(args) >= 3 && len(args)%2 == 1 && args[0].Record.IsA("RegisterClass")
	for i := 2; i < len(args); i += 2 {
		ok = ok && args[i].Record.IsA("SubRegIndex")
	}
	if !ok {
		x.fail(BadOperands, "REG_SEQUENCE takes a register class, and then pairs of a value and a subregister index")
	}
}

// inputs matches the arguments of an instruction to its inputs, and adds the
// defaults. Of the optional inputs, only those at the end can be given.
func (x *expander) inputs(inst *tdparse.Record, sig *Signature, args []*Node) (filled []*Node) {
	required, overridable := 0, 0
	for i, in := range sig.Ins {
		if !in.optional {
			required, overridable = required+1, i+1
		}
	}
	if x.set.builtin && len(args) != required {
		overridable = 0 // it gives the modifiers too
	}
	rest := args
	var wanted []string
	for i, in := range sig.Ins {
		if in.optional && (i < overridable || len(rest) == 0) {
			filled = append(filled, x.defaults(inst, in)...)
			continue
		}
		wanted = append(wanted, "$"+in.Name)
		for _, part := range partsOf(in.Record, rest) {
			if len(rest) == 0 {
				required = -1
				break
			}
			x.require(x.value(rest[0]), x.domainOf(part), inst)
			filled, rest = append(filled, rest[0]), rest[1:]
		}
	}
	if required < 0 || len(rest) > 0 && !sig.Variadic {
		x.fault = nil // a wrong count explains wrong types
		x.fail(BadOperands, "%s takes (%s), but is given %s", title(inst), strings.Join(wanted, ", "), countOperands(len(args)))
	}
	return append(filled, rest...)
}

// partsOf returns the operands that the next arguments fill. One with parts,
// such as an address, takes an argument for each unless the first covers them all.
func partsOf(operand *tdparse.Record, args []*Node) []*tdparse.Record {
	_, parts := operand.Value("MIOperandInfo").Dag()
	covered := 1
	if len(args) > 0 {
		_, own := args[0].Record.Value("MIOperandInfo").Dag()
		if covered = max(len(own), 1); args[0].Kind == Complex {
			covered = integer(args[0].Record, "NumOperands")
		}
	}
	if covered >= len(parts) {
		return []*tdparse.Record{operand}
	}
	defs := make([]*tdparse.Record, len(parts))
	for i, part := range parts {
		defs[i] = part.Value.Record()
	}
	return defs
}

// opSelHi is the bit of a source's modifiers with which a packed operation reads the high half for its high result.
const opSelHi = 8

func (x *expander) defaults(inst *tdparse.Record, in Operand) (nodes []*Node) {
	_, values := in.Record.Value("DefaultOps").Dag()
	for _, v := range values {
		nodes = append(nodes, x.expand(v, nil))
	}
	if len(values) > 0 {
		return nodes
	}
	value, _ := strconv.ParseInt(in.Record.Value("DefaultValue").Text(), 0, 64) // 0 if it has none
	if in.Record.IsA("InputMods") && inst.Value("IsPacked").Bool() {
		value = opSelHi
	}
	n := x.newNode(Node{Kind: Integer, Int: value}, 1)
	x.meet(x.value(n), x.domainOf(in.Record))
	return []*Node{n}
}

// own reads the Pattern field of an instruction, in which the names are those of its operands.
func (x *expander) own(p *Pattern) (source, result *Node) {
	sig := x.set.Instruction(p.Record)
	matched, destinations := tdparse.DagArg{Value: p.Source}, []tdparse.DagArg(nil)
	if op, args := p.Source.Dag(); op.Record().Name() == "set" && len(args) > 0 {
		matched, destinations = args[len(args)-1], args[:len(args)-1]
	}
	source = x.expand(matched, nil)
	named := x.namesIn(source)
	x.inResult = true
	var args []*Node
	for _, in := range sig.Ins {
		switch bound := named[in.Name]; {
		case bound != nil:
			x.checkClass(bound, in)
			arg := x.newNode(Node{Kind: bound.Kind, Record: bound.Record, Name: in.Name}, 1)
			if transform := x.transforms[bound]; transform != nil {
				arg = x.newNode(Node{Kind: Transform, Record: transform, Args: []*Node{arg}}, 1)
			}
			args = append(args, arg)
			delete(named, in.Name)
		case !in.optional:
			x.fail(BadName, "the operand $%s of %s is not in its pattern", in.Name, title(p.Record))
		case x.set.builtin:
			args = append(args, x.defaults(p.Record, in)...)
		}
	}
	if stray := sortedNames(named); len(stray) > 0 {
		x.fail(BadName, "$%s is in the pattern, but is not an input of %s", stray[0], title(p.Record))
	}
	if x.fault != nil {
		return source, source
	}
	result = x.instruction(Node{Kind: Instruction, Record: p.Record, Args: args})
	for i, destination := range destinations {
		x.bindDestination(x.expand(destination, nil), i, source, result)
	}
	return source, result
}

// bindDestination gives the type of the destination of a set, at an index, to the output that it names.
func (x *expander) bindDestination(destination *Node, index int, source, result *Node) {
	if x.fault != nil {
		return
	}
	if destination.Record.IsA("Register") {
		if index < min(len(x.results[source]), len(x.results[result])) {
			x.equateSides(x.results[source][index], x.results[result][index])
		}
		return
	}
	outs := x.set.Instruction(result.Record).results()
	at := slices.IndexFunc(outs, func(o Operand) bool { return o.Name == destination.Name })
	if at < 0 {
		x.fail(BadName, "the pattern sets %s, which is not an output of %s", destination.title(), title(result.Record))
		return
	}
	x.checkClass(destination, outs[at])
	x.require(x.value(destination), x.results[result][at].root().domain, result.Record)
	x.merge(x.results[result][at], x.value(destination))
	if index < len(x.results[source]) {
		x.equateSides(x.results[source][index], x.value(destination))
	}
}

// checkClass fails if a leaf is written with a register class or an operand other than the instruction's.
func (x *expander) checkClass(leaf *Node, operand Operand) {
	if leaf.Kind == Variable && leaf.Record.IsA("DAGOperand") && leaf.Record != operand.Record && x.transforms[leaf] == nil && len(leaf.Predicates) == 0 {
		x.fail(BadType, "$%s is %s in the pattern, but %s among the operands", leaf.Name, title(leaf.Record), title(operand.Record))
	}
}
