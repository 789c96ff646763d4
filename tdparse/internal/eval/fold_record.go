package eval

import (
	"cmp"
	"slices"

	"github.com/tdgen/tdgen/tdparse/internal/ir"
	"github.com/tdgen/tdgen/tdparse/internal/source"
)

func (e *Evaluator) foldField(t *ir.Type, owner, name ir.Ref) ir.Ref {
	if def := e.DefOf(owner); def != nil {
		i := def.Find(name)
		switch {
		case def == e.record:
			fail("'%s' reads its own field '%s' through its name", e.Name(def.Name), e.Name(name))
		case i < 0:
			fail("'%s' has no field '%s'", e.Name(def.Name), e.Name(name))
		case def.Values[i].Concrete():
			return def.Values[i]
		}
	}
	// A more derived class may have declared the field first, with another type.
	return e.Make(ir.OpField, cmp.Or(e.FieldType(owner, name), t), owner, name, ir.None)
}

func (e *Evaluator) foldIsA(v ir.Ref, t *ir.Type) ir.Ref {
	switch from := e.TypeOf(v); {
	case from == nil:
	case e.Convertible(from, t):
		return e.truth(true)
	case t.Kind != ir.KindRecord, e.Op(v) == ir.OpDef, v.Concrete() && !e.Convertible(t, from):
		return e.truth(false)
	}
	return ir.None
}

// applyFinal is apply for the last pass over an operator that looks for defs.
func (e *Evaluator) applyFinal(op ir.Op, t *ir.Type, a, b ir.Ref) ir.Ref {
	if result := e.foldByName(op, t, a, b, true); result != ir.None {
		return result
	}
	return e.Make(op, t, a, b, ir.None)
}

// foldByName folds the operators whose string operand may name defs.
func (e *Evaluator) foldByName(op ir.Op, t *ir.Type, a, b ir.Ref, final bool) ir.Ref {
	text, isText := e.TextOf(a)
	switch {
	case op == ir.OpCast && t.Kind == ir.KindString:
		return e.foldToString(a)
	case op == ir.OpCast && (!isText || t.Kind != ir.KindRecord):
		return e.convert(a, t)
	case !isText:
		return ir.None
	case op == ir.OpInstances:
		return e.foldInstances(e.TypeOf(b), text, final)
	}
	def := e.findDef(e.plain(a), final)
	if def == ir.None {
		e.excuse(valueNames, text)
	}
	switch {
	case def == ir.None && !final:
		return ir.None
	case op == ir.OpExists:
		return e.truth(def != ir.None && e.IsA(e.TypeOf(def), e.TypeOf(b)))
	case def == ir.None:
		e.lost[valueNames].add(text) // the string is one mistake, however many defs it reaches
		fail("!cast<%s> finds no def named '%.200s'%s", e.TypeName(t), text, e.hint(text, e.defNames))
	case !e.IsA(e.TypeOf(def), t):
		fail("cannot cast %s to %s", e.describe(def), e.TypeName(t))
	}
	return def
}

// findDef returns the def with a name, or None. A def finds itself only in the
// final pass, when its type is known.
func (e *Evaluator) findDef(name ir.Ref, final bool) ir.Ref {
	if def := *e.Note(name); def != ir.None {
		return def
	}
	e.volatiles++
	if final && e.record != nil && e.record.Class == nil && e.record.Name == name {
		return e.Def(e.record)
	}
	return ir.None
}

func (e *Evaluator) foldInstances(t *ir.Type, pattern string, final bool) ir.Ref {
	if e.volatiles++; e.record != nil && !final {
		return ir.None
	}
	if e.failed > 0 { // the answer would lack the defs that were lost
		source.Abort(errFollows)
	}
	re := e.regexp(pattern)
	var found []ir.Ref
	for _, def := range e.defsOf(t) {
		if e.matches(re, e.Name(e.DefOf(def).Name)) {
			found = append(found, def)
		}
	}
	slices.SortFunc(found, func(a, b ir.Ref) int {
		e.Spend(4)
		return compareNatural(e.Name(e.DefOf(a).Name), e.Name(e.DefOf(b).Name))
	})
	return e.List(t, found)
}

// A census is the defs of one class, among the first so many.
type census struct {
	defs    []ir.Ref
	counted int
}

// defsOf returns the defs of a type. It looks at each def once, however often it is asked.
func (e *Evaluator) defsOf(t *ir.Type) []ir.Ref {
	if len(t.Classes) != 1 {
		return nil
	}
	c := e.censuses[t]
	e.Spend(2 * (len(e.defs) - c.counted + len(c.defs)))
	for _, def := range e.defs[c.counted:] {
		if e.IsA(e.TypeOf(def), t) {
			e.Allocate(4)
			c.defs = append(c.defs, def)
		}
	}
	c.counted = len(e.defs)
	e.censuses[t] = c
	return c.defs
}

// compareNatural orders strings so that a longer run of digits is the greater.
func compareNatural(a, b string) int {
	digits := func(s string) (n int) {
		for n < len(s) && '0' <= s[n] && s[n] <= '9' {
			n++
		}
		return n
	}
	for a != "" && b != "" {
		m, n := digits(a), digits(b)
		if m == 0 || n == 0 {
			m, n = 1, 1
		}
		if order := cmp.Or(cmp.Compare(m, n), cmp.Compare(a[:m], b[:n])); order != 0 {
			return order
		}
		a, b = a[m:], b[n:]
	}
	return cmp.Compare(len(a), len(b))
}
