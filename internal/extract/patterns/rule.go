package patterns

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/lower"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/internal/sem/irtype"
	"github.com/tdgen/tdgen/tdparse"
)

// maxNodes bounds a dag, since TableGen can double one at each step.
const maxNodes = 256

// Rule rewrites a call.
type Rule struct {
	lower.Rule
	Origin       *tdparse.Record // a Lowering, a Pat, or an instruction with a Pattern
	Call, Result *Node           // nil unless it is a Lowering

	stage       stage
	builtinOnly bool
}

// A stage orders the rules for a callee.
type stage uint8

const (
	rewriting stage = iota // LLVM's C++ before selection
	scalarSelection
	selection
	tiedSelection // LLVM would untie the registers where it has an instruction for that
	fallback
)

func (r *Rule) conditions() int {
	n := len(r.Features)
	for _, set := range []bool{r.Uniform, r.MinGeneration != 0, r.MaxGeneration != 0} {
		if set {
			n++
		}
	}
	return n
}

var helperOperands = map[lower.Form]int{lower.Between: 3, lower.LowWord: 1, lower.HighWord: 1, lower.JoinWords: 2, lower.WithClamp: 2, lower.LowHalves: 1, lower.WithDPP: 6}

// Node is a part of a rule's call or result.
type Node struct {
	Form        lower.Form
	Type        irtype.Type
	Args        []*Node
	Name        string // of a variable, or of the record that heads the node
	Bits        uint64 // of each element of a constant
	Callee      *Callee
	Instruction *Instruction
}

// walk calls visit for n and then for each node below it.
func (n *Node) walk(visit func(*Node)) {
	visit(n)
	for _, arg := range n.Args {
		arg.walk(visit)
	}
}

// plain returns n as the run time has it.
func (n *Node) plain() lower.Node {
	node := lower.Node{Form: n.Form}
	switch n.Form {
	case lower.Variable:
		node.Name = n.Name
	case lower.Constant:
		node.Type, node.Bits = n.Type.String(), n.Bits
	case lower.Call:
		node.Name, node.Type = n.Callee.Name, n.Type.String()
	case lower.Emit:
		node.Name, node.Type = n.Instruction.Op, n.Type.String()
		for _, t := range n.Instruction.Operands {
			node.Operands = append(node.Operands, t.String())
		}
	}
	for _, arg := range n.Args {
		node.Args = append(node.Args, arg.plain())
	}
	return node
}

// specificity counts what a call must have to match n.
func (n *Node) specificity() (count int) {
	n.walk(func(part *Node) {
		if part.Form != lower.Variable {
			count++
		}
	})
	return count
}

func (n *Node) String() string {
	name := n.Name
	switch n.Form {
	case lower.Variable:
		return name
	case lower.Constant:
		if n.Bits < 10 {
			return strconv.FormatUint(n.Bits, 10)
		}
		return fmt.Sprintf("%#x", n.Bits)
	case lower.Call:
		name = n.Callee.Name
	case lower.Emit:
		name = n.Instruction.Op
	}
	args := make([]string, len(n.Args))
	for i, arg := range n.Args {
		args[i] = arg.String()
	}
	return name + "(" + strings.Join(args, ", ") + ")"
}

func (s *Set) addRule(rec *tdparse.Record) error {
	t, err := irtype.Parse(rec.Value("Type").Text())
	if err != nil {
		return err
	}
	first, _ := rec.Value("MinGeneration").Int()
	last, _ := rec.Value("MaxGeneration").Int()
	if first < 0 || last < 0 || max(first, last) > 99 || last != 0 && first > last {
		return fmt.Errorf("there is no generation from %d to %d", first, last)
	}
	rule := &Rule{Origin: rec, builtinOnly: rec.Value("BuiltinOnly").Bool(), Rule: lower.Rule{
		Record: rec.Name(), Uniform: rec.Value("Uniform").Bool(), Features: record.Texts(rec.Value("Features")),
		MinGeneration: int(first), MaxGeneration: int(last),
	}}
	if rule.builtinOnly || rec.Value("Fallback").Bool() {
		rule.stage = fallback
	}
	nodes := 0
	if rule.Call, err = s.read(tdparse.DagArg{Value: rec.Value("Call")}, &nodes); err != nil {
		return err
	}
	if rule.Result, err = s.read(tdparse.DagArg{Value: rec.Value("Result")}, &nodes); err != nil {
		return err
	}
	if rule.Call.Form != lower.Call {
		return errors.New("a pattern must start with a Callee")
	}
	c := checker{uniform: rule.Uniform, variables: map[string]variable{}}
	if err := c.match(rule.Call, t, false); err != nil {
		return err
	}
	if err := c.build(rule.Result, t); err != nil {
		return err
	}
	rule.Rule.Call, rule.Rule.Result = rule.Call.plain(), rule.Result.plain()
	s.Rules = append(s.Rules, rule)
	return nil
}

// read turns a dag into nodes that have the right number of operands, and no types yet.
func (s *Set) read(arg tdparse.DagArg, nodes *int) (*Node, error) {
	if *nodes++; *nodes > maxNodes {
		return nil, fmt.Errorf("the pattern has more than %d parts", maxNodes)
	}
	if name := strings.TrimPrefix(arg.Name, "$"); name != "" {
		if arg.Value.Kind() != tdparse.Unset {
			return nil, fmt.Errorf("write $%s alone, without %s", name, arg.Value)
		}
		return &Node{Form: lower.Variable, Name: name}, nil
	}
	if bits, ok := arg.Value.Int(); ok {
		return &Node{Form: lower.Constant, Bits: uint64(bits)}, nil
	}
	head, args := arg.Value.Dag()
	rec := head.Record()
	if rec == nil {
		return nil, fmt.Errorf("%s is not a variable, an integer or an operation", arg.Value)
	}
	n := &Node{Form: lower.Form(rec.Name()), Name: rec.Name()}
	want := helperOperands[n.Form]
	if i := slices.IndexFunc(s.Callees, func(c *Callee) bool { return c.Record == rec }); i >= 0 {
		n.Form, n.Callee, want = lower.Call, s.Callees[i], len(s.Callees[i].Params)
	} else if i := slices.IndexFunc(s.Instructions, func(inst *Instruction) bool { return inst.Record == rec }); i >= 0 {
		n.Form, n.Instruction, want = lower.Emit, s.Instructions[i], len(s.Instructions[i].Operands)
	} else if want == 0 {
		return nil, fmt.Errorf("%s is not a Callee, an Emit or one of tdgen's helpers", n.Name)
	}
	if len(args) != want {
		return nil, fmt.Errorf("%s takes %d operands, not %d", n.Name, want, len(args))
	}
	for _, arg := range args {
		operand, err := s.read(arg, nodes)
		if err != nil {
			return nil, err
		}
		n.Args = append(n.Args, operand)
	}
	return n, nil
}
