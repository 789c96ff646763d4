package eval

import (
	"slices"

	"github.com/tdgen/tdgen/tdparse/internal/ir"
)

// Thousands of defs inherit one formula over their own fields, such as TSFlags or a list of
// predicates, and few of them differ in those fields. So the final pass remembers what a
// formula gave for its inputs. Both tables may forget.
type formulas struct {
	plans   [1 << formulaBits]plan
	results [1 << formulaBits]result
	inputs  []ir.Ref
}

const (
	formulaBits = 11
	maxFormula  = 2048 // nodes, counted as a tree
)

// A plan says which fields a formula reads, in records of one shape.
type plan struct {
	formula ir.Ref
	shape   ir.Shape
	studied bool // only a formula that is met again is worth it
	pure    bool // it depends on nothing else, and makes no record
	fields  []int32
}

type result struct {
	inputs []ir.Ref // the formula, and then the value of each of its variables
	out    ir.Ref
}

// forget is for when a def or a class has changed, which formulas and censuses take to be constant.
func (e *Evaluator) forget() {
	clear(e.censuses)
	f := &e.formulas
	for i := range f.results {
		f.results[i].inputs = f.results[i].inputs[:0]
	}
}

// finalValue is substitute for a field of the record that p completes.
func (e *Evaluator) finalValue(p *pass, formula ir.Ref) ir.Ref {
	switch e.Op(formula) {
	case ir.OpVar, ir.OpField, ir.OpCast, ir.OpInstance, ir.OpDag, ir.OpList: // these are quick, or seldom pure
		return e.substitute(p, formula)
	}
	if !e.gatherInputs(p, formula) {
		return e.substitute(p, formula)
	}
	inputs := e.formulas.inputs
	known := &e.formulas.results[ir.Hash(0, inputs)>>(32-formulaBits)]
	if !slices.Equal(known.inputs, inputs) {
		known.out = e.substitute(p, formula)
		known.inputs = append(known.inputs[:0], inputs...)
	}
	return known.out
}

// gatherInputs reports whether a formula is pure and its inputs are settled.
func (e *Evaluator) gatherInputs(p *pass, formula ir.Ref) bool {
	r := p.record
	pl := &e.formulas.plans[(uint32(formula)+uint32(len(r.Values))<<20)*0x9e3779b1>>(32-formulaBits)]
	if pl.formula != formula || pl.shape != r.Shape() {
		*pl = plan{formula: formula, shape: r.Shape(), fields: pl.fields[:0]}
		return false
	}
	if !pl.studied {
		e.study(pl, r)
	}
	if !pl.pure {
		return false
	}
	e.Spend(len(pl.fields) / 4)
	inputs := append(e.formulas.inputs[:0], formula)
	for _, i := range pl.fields {
		value := ir.None
		if i >= 0 {
			if value = p.fields[i]; value == ir.None {
				value = r.Values[i]
			}
		}
		if value.Open() {
			return false
		}
		inputs = append(inputs, value)
	}
	e.formulas.inputs = inputs
	return true
}

func (e *Evaluator) study(pl *plan, r *ir.Record) {
	pl.studied = true
	names, pending := make([]ir.Ref, 0, 64), append(make([]ir.Ref, 0, 128), pl.formula)
	for budget := maxFormula; len(pending) > 0; {
		value := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; !value.Open() {
			continue
		}
		n := e.Node(value)
		operands := n.Args[:]
		switch {
		case n.Op == ir.OpVar:
			if !slices.Contains(names, n.Args[0]) {
				names = append(names, n.Args[0])
			}
			continue
		case n.Op == ir.OpInstance, n.Op == ir.OpAnonymous, n.Op == ir.OpExists, n.Op == ir.OpInstances, n.Op == ir.OpRepr,
			n.Op == ir.OpCast && e.NodeType(n).Kind == ir.KindRecord:
			return
		case n.Op < ir.OpVar:
			operands = e.Operands(n)
		}
		if budget -= len(operands); budget < 0 {
			return
		}
		e.Spend(1 + len(operands)/4)
		pending = append(pending, operands...)
	}
	for _, name := range names {
		pl.fields = append(pl.fields, int32(r.Find(name)))
	}
	pl.pure = true
}
