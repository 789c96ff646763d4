package lower

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/irtype"
)

// Rules can call for more rules without end. These limits are far above what a call's text can need.
const (
	maxDepth       = 2 * maxCallBytes
	maxExpressions = 1 << 18
)

// A selector chooses the rule for each call.
type selector struct {
	emitter
	tables  *Tables
	graph   graph
	uniform bool
	ops     map[isa.Op]bool // that the target has
	values  map[*expr][]word
	depth   int
	caveats []string
}

func newSelector(tables *Tables, target *isa.Target, g graph, uniform bool) *selector {
	s := &selector{tables: tables, graph: g, uniform: uniform, ops: map[isa.Op]bool{}, values: map[*expr][]word{}}
	s.target = target
	for _, inst := range target.Instructions() {
		s.ops[inst.Op] = true
	}
	return s
}

// bindArguments gives the arguments consecutive registers. Pairs start at even ones.
func (s *selector) bindArguments(arguments []*expr) []Value {
	file, next := isa.VGPR, 0
	if s.uniform {
		file = isa.SGPR
	}
	var values []Value
	for _, e := range arguments {
		r := newRegister(file, e.typ.Words())
		if r.dwords%2 == 0 {
			next += next % 2
		}
		r.at, next = next, next+r.dwords
		s.arguments, s.values[e] = append(s.arguments, r), r.words()
		values = append(values, Value{Name: e.name, Type: e.typ.String(), Registers: isa.Reg(file, r.at, r.dwords)})
	}
	return values
}

// value emits the code for e, once, and returns where its words are.
func (s *selector) value(e *expr) (words []word, err error) {
	if words, done := s.values[e]; done {
		return words, nil
	}
	if s.depth++; s.depth > maxDepth || len(s.graph) > maxExpressions {
		return nil, fmt.Errorf("the patterns for %s rewrite it without end", e.name)
	}
	switch e.kind {
	case constant:
		for _, bits := range e.words {
			words = append(words, word{bits: bits})
		}
	case poison:
		words = slices.Repeat([]word{{undefined: true}}, e.typ.Words())
	case part:
		words, err = s.part(e)
	default:
		words, err = s.call(e)
	}
	s.depth--
	s.values[e] = words
	return words, err
}

func (s *selector) part(e *expr) ([]word, error) {
	whole, err := s.value(e.args[0])
	if err != nil {
		return nil, err
	}
	words := whole[e.offset/32:][:e.typ.Words()]
	if e.offset%32 == 0 {
		return words, nil
	}
	return s.binary("v_lshrrev_b32", word{bits: 16}, words[0])
}

// find returns the first rule that lowers a call. If there is none, it may name a feature that one lacks.
func (s *selector) find(e *expr) (rule *Rule, b bindings, lacks string) {
	for i := range s.tables.Rules {
		rule, b = &s.tables.Rules[i], bindings{}
		if !s.match(&rule.Call, e, b) || !s.suits(rule, e) {
			continue
		}
		if i := slices.IndexFunc(rule.Features, func(f string) bool { return !s.target.HasFeature(f) }); i >= 0 {
			lacks = rule.Features[i]
		} else if s.canEmit(&rule.Result) {
			return rule, b, ""
		}
	}
	return nil, nil, lacks
}

func (s *selector) call(e *expr) ([]word, error) {
	rule, b, hint := s.find(e)
	if rule != nil {
		if rule.Caveat != "" && !slices.Contains(s.caveats, rule.Caveat) {
			s.caveats = append(s.caveats, rule.Caveat)
		}
		return s.build(&rule.Result, b)
	}
	if piece, ok := pieceType(e); ok {
		return s.split(e, piece)
	}
	name := e.name
	if e.callee.Result == irtype.Overloaded {
		name += "." + e.typ.String()
	}
	if hint != "" {
		hint = ": it needs target feature " + hint
	}
	return nil, fmt.Errorf("%w for '%s' with these arguments on %s%s", ErrNoPattern, name, s.target.Name(), hint)
}

func (s *selector) suits(rule *Rule, e *expr) bool {
	generation := s.target.Generation()
	return (!rule.Uniform || s.uniform && !slices.ContainsFunc(e.args, func(arg *expr) bool { return arg.crosses })) &&
		generation >= rule.MinGeneration && (rule.MaxGeneration == 0 || generation <= rule.MaxGeneration)
}

func (s *selector) canEmit(n *Node) bool {
	return (n.Form != Emit || s.ops[isa.Op(n.Name)]) && !slices.ContainsFunc(n.Args, func(arg Node) bool { return !s.canEmit(&arg) })
}

// bindings holds what a rule's variables stand for.
type bindings map[string]*expr

func (s *selector) match(n *Node, e *expr, b bindings) bool {
	switch n.Form {
	case Variable:
		b[n.Name] = e
		return true
	case Constant:
		return e == s.graph.splat(e.typ, n.Bits)
	case Between:
		b[n.Args[0].Name] = e
		return e.kind == constant && n.Args[1].Bits <= e.scalar() && e.scalar() <= n.Args[2].Bits
	}
	if e.kind != call || e.name != n.Name || e.typ.String() != n.Type {
		return false
	}
	for i := range n.Args {
		if !s.match(&n.Args[i], e.args[i], b) {
			return false
		}
	}
	return true
}
