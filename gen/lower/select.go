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
	graph   graph
	uniform bool
	tables  *Tables
	ops     map[isa.Op]bool // whether the target has them

	choices    map[*expr]*choice
	values     map[*expr][]word
	depth      int
	endless    bool // a limit has been passed
	used       []*Rule
	passedOver []string
}

func newSelector(tables *Tables, target *isa.Target, g graph, uniform bool) *selector {
	return &selector{
		emitter: emitter{target: target, results: map[string][]word{}}, graph: g, uniform: uniform,
		tables: tables, ops: map[isa.Op]bool{},
		choices: map[*expr]*choice{}, values: map[*expr][]word{},
	}
}

func (s *selector) has(op isa.Op) bool {
	has, known := s.ops[op]
	if !known {
		for _, inst := range s.target.Instructions() {
			if has = inst.Op == op; has {
				break
			}
		}
		s.ops[op] = has
	}
	return has
}

func (s *selector) holds(predicate string) bool {
	lacks := func(feature string) bool { return !s.target.HasFeature(feature) }
	meets := func(t isa.Term) bool {
		return !slices.ContainsFunc(t.With, lacks) && !slices.ContainsFunc(t.Without, s.target.HasFeature)
	}
	return slices.ContainsFunc(s.tables.Predicates, func(p isa.Predicate) bool { return p.Name == predicate && slices.ContainsFunc(p.AnyOf, meets) })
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
	if s.depth++; s.isEndless() {
		return nil, errEndless(e)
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

func errEndless(e *expr) error {
	return fmt.Errorf("the patterns for %s rewrite it without end", e.name)
}

// A choice is how a call is lowered.
type choice struct {
	rule     *Rule // nil if there is none
	bindings bindings
	lacks    string   // a feature with which there would be one
	faults   []string // of the rules that were passed over
}

// find returns the first rule that lowers a call, and whose own calls can be lowered in turn.
func (s *selector) find(e *expr) *choice {
	if c := s.choices[e]; c != nil {
		return c
	}
	c := new(choice)
	s.depth++
	for i := range s.tables.Rules {
		rule := &s.tables.Rules[i]
		if rule.Call.Name != e.name {
			continue
		}
		b := bindings{values: map[string]*expr{}, noNaNs: true}
		if !s.match(&rule.Call, e, &b) || !s.suits(rule, e) {
			continue
		}
		if i := slices.IndexFunc(rule.Features, func(f string) bool { return !s.target.HasFeature(f) }); i >= 0 {
			c.lacks = rule.Features[i]
		} else if !s.canBuild(&rule.Result, b, c) {
			continue
		} else if i := slices.IndexFunc(rule.Faults, func(f Fault) bool { return f.Generation == s.target.Generation() }); i >= 0 {
			c.faults = append(c.faults, rule.Faults[i].Message)
		} else {
			c.rule, c.bindings = rule, b
			break
		}
	}
	s.depth--
	s.choices[e] = c
	return c
}

func (s *selector) suits(rule *Rule, e *expr) bool {
	generation := s.target.Generation()
	return (!rule.Uniform || s.uniform && !slices.ContainsFunc(e.args, func(arg *expr) bool { return arg.crosses })) &&
		generation >= rule.MinGeneration && (rule.MaxGeneration == 0 || generation <= rule.MaxGeneration) &&
		!slices.ContainsFunc(rule.Predicates, func(name string) bool { return !s.holds(name) })
}

// canBuild reports whether the target has all that a part of a result needs. It tells c of faults that stand in the way.
func (s *selector) canBuild(n *Node, b bindings, c *choice) bool {
	if n.Form == Emit && !s.has(isa.Op(n.Name)) || slices.ContainsFunc(n.Args, func(arg Node) bool { return !s.canBuild(&arg, b, c) }) {
		return false
	}
	if n.Form != Call {
		return true
	}
	e := s.expression(n, b)
	return e.name != n.Name || s.canLower(e, c)
}

func (s *selector) canLower(e *expr, c *choice) bool {
	if e.kind != call || s.isEndless() { // which [selector.value] reports
		return true
	}
	inner := s.find(e)
	if inner.rule != nil {
		return true
	}
	if t, ok := s.pieceType(e); ok && s.canLower(s.graph.piece(e, t, 0), c) {
		return true
	}
	c.faults = append(c.faults, inner.faults...)
	return false
}

func (s *selector) isEndless() bool {
	s.endless = s.endless || s.depth > maxDepth || len(s.graph) > maxExpressions
	return s.endless
}

func (s *selector) call(e *expr) ([]word, error) {
	c := s.find(e)
	if s.endless {
		return nil, errEndless(e)
	}
	for _, fault := range c.faults {
		if !slices.Contains(s.passedOver, fault) {
			s.passedOver = append(s.passedOver, fault)
		}
	}
	if c.rule != nil {
		if !slices.Contains(s.used, c.rule) {
			s.used = append(s.used, c.rule)
		}
		return s.build(&c.rule.Result, c.bindings)
	}
	if piece, ok := s.pieceType(e); ok {
		return s.split(e, piece)
	}
	name, hint := e.name, ""
	if e.callee.Result == irtype.Overloaded {
		name += "." + e.typ.String()
	}
	switch {
	case c.lacks != "":
		hint = ": it needs target feature " + c.lacks
	case e.callee.Obstacle != "" && len(c.faults) == 0:
		hint = "; one cannot be used, as " + e.callee.Obstacle
	}
	return nil, fmt.Errorf("%w for '%s' with these arguments on %s%s", ErrNoPattern, name, s.target.Name(), hint)
}

// bindings holds what a rule's variables stand for.
type bindings struct {
	values map[string]*expr
	noNaNs bool // every call that the rule matched has the flag
}

func (s *selector) match(n *Node, e *expr, b *bindings) bool {
	switch n.Form {
	case Variable:
		earlier := b.values[n.Name]
		b.values[n.Name] = e
		return earlier == nil || earlier == e
	case Constant:
		return e == s.graph.splat(e.typ, n.Bits)
	case Between:
		return e.kind == constant && n.Args[1].Bits <= e.scalar() && e.scalar() <= n.Args[2].Bits && s.match(&n.Args[0], e, b)
	}
	if e.kind != call || e.name != n.Name || e.typ.String() != n.Type {
		return false
	}
	b.noNaNs = b.noNaNs && (e.noNaNs || e.has(Negates) || e.has(Absolute))
	for i := range n.Args {
		if !s.match(&n.Args[i], e.args[i], b) {
			return false
		}
	}
	return true
}
