package verify

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/lower"
	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/internal/extract/meaning"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/extract/patterns"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/sem/irtype"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/tdparse"
)

// extractLowerings reads the load's Lowering records, or the built-in ones if it has no such class.
func (c *Checker) extractLowerings() (*patterns.Set, error) {
	declared := c.recs
	if declared.Class("Lowering") == nil {
		var err error
		if declared, err = load.SharedBuiltin(); err != nil {
			return nil, err
		}
	}
	return patterns.Extract(declared)
}

// readLowerings notes the Lowering records. What they rewrite a call to may need the selection patterns too, but those are read only then.
func (c *Checker) readLowerings() (err error) {
	set := c.opts.Lowerings
	if set == nil {
		if set, err = c.extractLowerings(); err != nil {
			return err
		}
	}
	c.lowerings = slices.DeleteFunc(slices.Clone(set.Rules), func(r *patterns.Rule) bool { return r.Call == nil })
	slices.SortFunc(c.lowerings, func(a, b *patterns.Rule) int { return tdparse.DeclarationOrder(a.Origin, b.Origin) })
	c.allRules = sync.OnceValues(func() (*patterns.Set, error) {
		if c.opts.Lowerings != nil {
			return set, nil
		}
		m, err := model.Build(model.Options{CPUs: c.opts.CPUs, Attrs: c.opts.Attrs, Facts: load.Facts()}, c.recs)
		if err == nil {
			set.AddTarget(patterns.Target{Model: m, Patterns: c.patterns, Meanings: c.meanings, AnyFeatures: c.opts.Attrs != ""})
		}
		return set, err
	})
	return nil
}

func (c *Checker) loweringSubject(rule *patterns.Rule) *subject {
	r := rule.Origin
	return &subject{
		Checker: c,
		heading: sync.OnceValue(func() Result {
			key := c.printer.Value(r.Value("Type")) + c.printer.Value(r.Value("Call")) + c.printer.Value(r.Value("Result"))
			return Result{Kind: Lowering, Record: r, Pos: record.Position(r), Key: key, Source: r.Value("Call").String(), Result: r.Value("Result").String()}
		}),
		details: func() string { return fmt.Sprint(rule.Uniform, rule.Features, rule.MinGeneration, rule.MaxGeneration) },
		alike:   func(a, b *chip) bool { return a.loweringTraits() == b.loweringTraits() },
		try: func(t *trial, chips []*chip) {
			for _, ch := range chips {
				if rule.MinGeneration <= ch.target.Generation() && ch.target.Generation() <= cmp.Or(rule.MaxGeneration, ch.target.Generation()) &&
					!slices.ContainsFunc(rule.Features, func(f string) bool { return !ch.target.HasFeature(f) }) {
					t.tryLowering(ch, rule)
				}
			}
		},
	}
}

// traitsForLowering returns what of a chip decides which rules apply: its instructions, and the features that rules name.
func (ch *chip) traitsForLowering() string {
	var traits []byte
	for i := range ch.target.Instructions() {
		traits = binary.AppendUvarint(traits, uint64(i))
	}
	add := func(features []string) {
		for _, name := range features {
			traits = append(traits, byte(lang.Bit(ch.target.HasFeature(name))))
		}
	}
	if set, err := ch.allRules(); err == nil {
		for _, rule := range set.Rules {
			add(rule.Features)
		}
		for _, predicate := range set.Predicates {
			for _, t := range predicate.AnyOf {
				add(slices.Concat(t.With, t.Without))
			}
		}
	}
	return string(traits)
}

// tryLowering checks the code that package lower gives for a rule's own call, in the default mode, as it assumes.
func (t *trial) tryLowering(ch *chip, rule *patterns.Rule) {
	var used []*patterns.Rule
	applied := t.applies
	t.examine(ch, ch.modes[0].bits, rule, 1, func(p *problem) (err error) {
		used, err = p.stateLowering(rule)
		return err
	})
	if t.unmet == errUnused {
		t.applies, t.unmet = applied || t.met, nil
	}
	if t.counterexample == nil {
		return
	}
	// Package lower passes over a wrong pattern, and so never gives this code.
	for _, p := range t.patterns.Patterns {
		if slices.ContainsFunc(used, func(r *patterns.Rule) bool { return r.Origin == p.Record }) {
			below := t.newTrial(t.ctx, nil)
			below.solver = nil
			if below.tryPattern(ch, p, func() bool { return false }); below.isOver() {
				t.counterexample, t.err = nil, below.err
				t.skip(&skip{about: p.Pos().String(), reason: "it rests on a pattern that is wrong"})
			}
		}
	}
}

// errUnused is the skip for a rule that another comes before, or whose instructions the chip lacks.
var errUnused = &skip{reason: "it is not used", local: true}

// stateLowering returns the rules that gave the code.
func (p *problem) stateLowering(rule *patterns.Rule) (used []*patterns.Rule, err error) {
	expected, err := p.call(rule.Call)
	if err != nil {
		return nil, err
	}
	set, err := p.chip.allRules()
	if err != nil {
		return nil, err
	}
	// No call can name some of the nodes that rules match, so one more rule rewrites a call to them.
	entry := lower.Callee{Name: "verified", Result: rule.Call.Type.String(), Overload: "any"}
	call := lower.Node{Form: lower.Call, Name: entry.Name, Type: entry.Result}
	var names []string
	rewritten := p.withChoices(rule.Call, func(n *patterns.Node) {
		if !slices.Contains(names, n.Name) {
			names, entry.Params = append(names, n.Name), append(entry.Params, lower.Param{Type: n.Type.String()})
			call.Args = append(call.Args, lower.Node{Form: lower.Variable, Name: n.Name})
		}
	})
	tables := set.Tables()
	tables.Callees, tables.Rules = append(tables.Callees, entry), append(tables.Rules, lower.Rule{Call: call, Result: rewritten})
	arguments := make([]string, len(names))
	for i := range names {
		arguments[i] = fmt.Sprintf("x%d", i)
	}
	code, err := tables.Lower(p.chip.target, entry.Name+"("+strings.Join(arguments, ", ")+")", lower.Options{Uniform: rule.Uniform})
	for i, r := range set.Rules {
		if err == nil && slices.Contains(code.Rules, &tables.Rules[i]) {
			used = append(used, r)
		}
	}
	if !slices.Contains(used, rule) {
		return nil, errUnused
	}
	p.start(expected)
	for i, arg := range code.Arguments {
		p.copyTo(arg.Registers, p.widened(p.hold(p.bound["$"+names[i]]), 2*arg.Registers.Dwords))
	}
	for _, inst := range code.Instructions {
		if err := p.execute(inst); err != nil {
			return nil, err
		}
	}
	p.outputs = []isa.Operand{code.Result.Registers}
	return used, p.compare(expected, meaning.Value{Type: expected.Type, Terms: p.read(p.contents(code.Result.Registers), expected.Type)})
}

// withChoices returns a rule's call with the constants that were chosen, and visits its other variables.
func (p *problem) withChoices(n *patterns.Node, visit func(*patterns.Node)) lower.Node {
	switch n.Form {
	case lower.Between:
		return p.withChoices(n.Args[0], visit)
	case lower.Constant:
		return lower.Node{Form: lower.Constant, Type: n.Type.String(), Bits: n.Bits}
	case lower.Variable:
		if bits, chosen := p.choices.value("$" + n.Name); chosen {
			return lower.Node{Form: lower.Constant, Type: n.Type.String(), Bits: bits}
		}
		visit(n)
		return lower.Node{Form: lower.Variable, Name: n.Name}
	}
	call := lower.Node{Form: lower.Call, Name: n.Callee.Name, Type: n.Type.String()}
	for _, arg := range n.Args {
		call.Args = append(call.Args, p.withChoices(arg, visit))
	}
	return call
}

func typeOfIR(t irtype.Type) (lang.Type, error) {
	return meaning.TypeOf(isel.Type{
		Name: t.String(), Bits: t.ElementBits * max(t.Count, 1), Count: t.Count, Element: t.Element, Float: t.Is("float"),
	})
}

// call returns the value of a part of a rule's call.
func (p *problem) call(n *patterns.Node) (value, error) {
	typ, err := typeOfIR(n.Type)
	switch {
	case err != nil:
		return value{}, err
	case n.Form == lower.Constant:
		return p.constant(typ, n.Bits), nil
	case n.Form == lower.Variable:
		return p.variable("$"+n.Name, typ), nil
	case n.Form == lower.Between:
		c, low, high := choice{name: "$" + n.Args[0].Name}, n.Args[1].Bits, n.Args[2].Bits
		for i := range min(high-low, 1<<widestEnumerated) {
			c.values = append(c.values, low+i)
		}
		c.values, c.partial = append(c.values, high), high-low > 1<<widestEnumerated
		p.choices.add(c)
		return p.variable(c.name, typ), nil
	}
	intrinsic := "int_" + strings.ReplaceAll(strings.TrimPrefix(n.Callee.Name, "llvm."), ".", "_")
	m, err := p.chip.meanings.Named(append([]string{n.Callee.Name, intrinsic}, n.Callee.Nodes...)...)
	if err != nil {
		return value{}, err
	}
	args := make([]value, len(n.Args))
	for i, arg := range n.Args {
		if arg.Form == lower.Variable && n.Callee.Params[i].Immediate {
			p.choices.add(fieldChoice(&input{name: "$" + arg.Name, typ: lang.Uint(arg.Type.ElementBits)}, arg.Type.ElementBits, false))
		}
		if args[i], err = p.call(arg); err != nil {
			return value{}, err
		}
	}
	return p.compute(m, typ, args)
}

// emits reports whether a rule's result has one of some operations.
func emits(n *patterns.Node, ops map[string]bool) bool {
	return n.Instruction != nil && ops[n.Instruction.Op] || slices.ContainsFunc(n.Args, func(arg *patterns.Node) bool { return emits(arg, ops) })
}
