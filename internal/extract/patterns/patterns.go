// Package patterns makes the rules that say which instructions a call becomes:
// from a target's selection patterns, and from the records of the classes in
// defs/LoweringBase.td, which stand for what LLVM does in C++.
package patterns

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/lower"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/internal/sem/irtype"
	"github.com/tdgen/tdgen/tdparse"
)

// Set is every lowering record, checked.
type Set struct {
	Callees      []*Callee
	Instructions []*Instruction
	Rules        []*Rule // in the order in which they are tried
	Predicates   []isa.Predicate
}

// Callee is something that a call can name.
type Callee struct {
	lower.Callee
	Record    *tdparse.Record
	Nodes     []string // the opcodes that stand for it in selection patterns
	NodeTypes []string // if any, the only elements for which they do
}

// Instruction is an operation that rules can emit.
type Instruction struct {
	Record   *tdparse.Record
	Op       string
	Result   irtype.Type
	Operands []irtype.Type
}

// Tables returns the set as the run time has it.
func (s *Set) Tables() *lower.Tables {
	t := &lower.Tables{Predicates: s.Predicates}
	for _, c := range s.Callees {
		t.Callees = append(t.Callees, c.Callee)
	}
	for _, r := range s.Rules {
		t.Rules = append(t.Rules, r.Rule)
	}
	return t
}

// Extract returns the lowerings that recs describe. Its error locates every
// record that is wrong.
func Extract(recs *tdparse.Records) (*Set, error) {
	set := &Set{}
	var errs []error
	each := func(class string, add func(*tdparse.Record) error) {
		for _, rec := range recs.DerivedFrom(class) {
			if err := add(rec); err != nil {
				errs = append(errs, record.Errorf(rec, "%s: %v", rec.Name(), err))
			}
		}
	}
	each("Callee", set.addCallee)
	each("Emit", set.addInstruction)
	if len(errs) == 0 {
		each("Lowering", set.addRule)
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}
	slices.SortStableFunc(set.Rules, func(a, b *Rule) int {
		return cmp.Or(
			cmp.Compare(a.Call.Callee.Name, b.Call.Callee.Name),
			cmp.Compare(b.Call.specificity(), a.Call.specificity()),
			falseFirst(IsBuiltin(a.Origin), IsBuiltin(b.Origin)),
			cmp.Compare(b.conditions(), a.conditions()),
		)
	})
	return set, nil
}

// IsBuiltin reports whether a record is from tdgen's own files.
func IsBuiltin(r *tdparse.Record) bool {
	return strings.HasPrefix(record.Position(r).File, "<built-in>")
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

func oneOf[T ~string](rec *tdparse.Record, field string, allowed ...T) (T, error) {
	text := T(rec.Value(field).Text())
	if !slices.Contains(allowed, text) {
		return "", fmt.Errorf("%s is %q, and must be one of %q", field, text, allowed)
	}
	return text, nil
}

func (s *Set) addCallee(rec *tdparse.Record) error {
	c := &Callee{Record: rec, Callee: lower.Callee{
		Name: rec.Value("IRName").Text(), Result: rec.Value("Result").Text(), Feature: rec.Value("Feature").Text(),
		Suffix: rec.Value("Suffix").Text(),
	}, Nodes: record.Texts(rec.Value("Nodes")), NodeTypes: record.Texts(rec.Value("NodeTypes"))}
	var overloadErr, splitErr, traitErr error
	c.Overload, overloadErr = oneOf(rec, "Overload", "any", "integer", "float")
	c.Split, splitErr = oneOf(rec, "Split", "", lower.ByElements, lower.ByWords)
	c.Trait, traitErr = oneOf(rec, "Trait", "",
		lower.Negates, lower.Absolute, lower.Quiets, lower.Canonicalizes, lower.CrossesLanes, lower.Updates)
	if err := cmp.Or(overloadErr, splitErr, traitErr, c.readParams(), c.readBuiltins()); err != nil {
		return err
	}
	for _, name := range c.names() {
		if other := s.calleeNamed(name); other != nil {
			return fmt.Errorf("%s is already the name of %s", name, other.Record.Name())
		}
	}
	s.Callees = append(s.Callees, c)
	return nil
}

// calleeNamed returns the callee that a call of a name would reach, or nil.
func (s *Set) calleeNamed(name string) *Callee {
	for _, c := range s.Callees {
		if slices.Contains(c.names(), name) {
			return c
		}
	}
	return nil
}

func (c *Callee) names() []string {
	names := []string{c.Name}
	for _, b := range c.Builtins {
		names = append(names, b.Name)
	}
	return names
}

func (c *Callee) readParams() error {
	isOverloaded := c.Result == irtype.Overloaded
	if _, err := irtype.Parse(c.Result); err != nil && !isOverloaded {
		return err
	}
	for _, text := range record.Texts(c.Record.Value("Params")) {
		t, immediate := strings.CutPrefix(text, "imm ")
		if _, err := irtype.Parse(t); err != nil && (t != irtype.Overloaded || !isOverloaded) {
			return err
		}
		if c.Split != "" && (!isOverloaded || (t == irtype.Overloaded) == immediate) {
			return errors.New("to be split, it must return T and take only T and constants")
		}
		c.Params = append(c.Params, lower.Param{Type: t, Immediate: immediate})
	}
	firstIsResult := len(c.Params) > 0 && c.Params[0] == lower.Param{Type: c.Result}
	switch c.Trait {
	case lower.Negates, lower.Absolute, lower.Canonicalizes:
		if !firstIsResult || len(c.Params) != 1 || !isOverloaded || c.Overload != "float" {
			return fmt.Errorf("the trait %q needs a function from a float T to T", c.Trait)
		}
	case lower.Updates:
		if !firstIsResult {
			return errors.New(`the trait "updates" needs a first parameter of the result's type`)
		}
	}
	return nil
}

func (c *Callee) readBuiltins() error {
	for _, entry := range c.Record.Value("Builtins").List() {
		switch fields := record.Texts(entry); {
		case c.Result != irtype.Overloaded && len(fields) == 1:
			c.Builtins = append(c.Builtins, lower.Builtin{Name: fields[0]})
		case c.Result == irtype.Overloaded && len(fields) == 2:
			if _, err := irtype.Parse(fields[1]); err != nil {
				return err
			}
			c.Builtins = append(c.Builtins, lower.Builtin{Name: fields[0], Type: fields[1]})
		default:
			return fmt.Errorf("the builtin %s must be a name, followed by a type if and only if the result is T", entry)
		}
	}
	return nil
}

func (s *Set) addInstruction(rec *tdparse.Record) error {
	inst := &Instruction{Record: rec, Op: rec.Value("Op").Text()}
	if !strings.HasPrefix(inst.Op, "v_") && !strings.HasPrefix(inst.Op, "s_") {
		return fmt.Errorf("%q is not a vector or scalar ALU operation", inst.Op)
	}
	for _, name := range append(record.Texts(rec.Value("Operands")), rec.Value("Result").Text()) {
		t, err := irtype.Parse(name)
		if err != nil {
			return err
		}
		if t.Words() > 2 {
			return fmt.Errorf("%s is wider than an ALU operand", t)
		}
		inst.Operands = append(inst.Operands, t)
	}
	last := len(inst.Operands) - 1
	inst.Operands, inst.Result = inst.Operands[:last], inst.Operands[last]
	s.Instructions = append(s.Instructions, inst)
	return nil
}
