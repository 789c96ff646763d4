package instset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/subtarget"
	"github.com/tdgen/tdgen/tdparse"
)

// maxTerms bounds a predicate's disjunctive form, which can grow exponentially.
const maxTerms = 256

type predicates struct {
	byList  map[tdparse.Value]*condition
	byNames map[string]*condition
	emitted map[string]bool // the names in Tables.Predicates
}

// A condition is the predicates of a record that the assembler can evaluate.
type condition struct {
	predicates []isa.Predicate
	chips      []*subtarget.Chip // those of the chosen ones that meet it
	index      int               // in Tables.PredicateSets, or -1 until it is used
}

func (x *extractor) conditionOf(r *tdparse.Record) (*condition, error) {
	if x.byList == nil {
		x.predicates = predicates{map[tdparse.Value]*condition{}, map[string]*condition{}, map[string]bool{}}
	}
	list := r.Value("Predicates")
	if c := x.byList[list]; c != nil {
		return c, nil
	}
	c := &condition{index: -1}
	for _, p := range records(r, "Predicates") {
		if !flag(p, "AssemblerMatcherPredicate") {
			continue // it is C++, and only guides the compiler
		}
		terms, err := termsOf(p.Value("AssemblerCondDag"), false)
		if err != nil {
			return nil, fmt.Errorf("predicate %s: %w", p.Name(), err)
		}
		c.predicates = append(c.predicates, isa.Predicate{Name: p.Name(), AnyOf: terms})
	}
	slices.SortFunc(c.predicates, func(a, b isa.Predicate) int { return strings.Compare(a.Name, b.Name) })
	c.predicates = slices.CompactFunc(c.predicates, func(a, b isa.Predicate) bool { return a.Name == b.Name })
	key := strings.Join(c.names(), "\x00")
	if x.byNames[key] == nil {
		c.chips = slices.DeleteFunc(slices.Clone(x.chips), c.failsOn)
		x.byNames[key] = c
	}
	x.byList[list] = x.byNames[key]
	return x.byNames[key], nil
}

func (c *condition) names() []string {
	var names []string
	for _, p := range c.predicates {
		names = append(names, p.Name)
	}
	return names
}

func (c *condition) failsOn(chip *subtarget.Chip) bool {
	return slices.ContainsFunc(c.predicates, func(p isa.Predicate) bool {
		return !slices.ContainsFunc(p.AnyOf, func(t isa.Term) bool { return chip.Satisfies(t.With, t.Without) })
	})
}

// predicateSet returns a condition's index in the tables, adding it on first use.
func (x *extractor) predicateSet(c *condition) int {
	if c.index < 0 {
		c.index = len(x.Tables.PredicateSets)
		x.Tables.PredicateSets = append(x.Tables.PredicateSets, c.names())
		for _, p := range c.predicates {
			if !x.emitted[p.Name] {
				x.emitted[p.Name] = true
				x.Tables.Predicates = append(x.Tables.Predicates, p)
			}
		}
	}
	return c.index
}

// termsOf puts an expression of all_of, any_of, not and features into disjunctive form.
func termsOf(v tdparse.Value, negated bool) ([]isa.Term, error) {
	if feature := v.Record(); feature != nil {
		names := []string{text(feature, "Name")}
		if negated {
			return []isa.Term{{Without: names}}, nil
		}
		return []isa.Term{{With: names}}, nil
	}
	op, args := operatorOf(v)
	switch {
	case op == "not" && len(args) == 1:
		return termsOf(args[0].Value, !negated)
	case op != "all_of" && op != "any_of":
		return nil, fmt.Errorf("cannot evaluate %s", v)
	}
	conjunction := (op == "all_of") != negated
	var terms []isa.Term
	if conjunction {
		terms = []isa.Term{{}}
	}
	for _, arg := range args {
		more, err := termsOf(arg.Value, negated)
		if err != nil {
			return nil, err
		}
		if conjunction {
			terms = product(terms, more)
		} else {
			terms = append(terms, more...)
		}
		if len(terms) > maxTerms {
			return nil, fmt.Errorf("it has more than %d alternatives", maxTerms)
		}
	}
	return terms, nil
}

func product(as, bs []isa.Term) []isa.Term {
	var terms []isa.Term
	for _, a := range as {
		for _, b := range bs {
			terms = append(terms, isa.Term{With: slices.Concat(a.With, b.With), Without: slices.Concat(a.Without, b.Without)})
		}
	}
	return terms
}

// operatorOf returns the name of a dag's operator, or "" for any other value.
func operatorOf(v tdparse.Value) (string, []tdparse.DagArg) {
	op, args := v.Dag()
	if op.Record() == nil {
		return "", nil
	}
	return op.Record().Name(), args
}
