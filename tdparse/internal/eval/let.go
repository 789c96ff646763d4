package eval

import (
	"slices"

	"github.com/tdgen/tdgen/tdparse/internal/ir"
	"github.com/tdgen/tdgen/tdparse/internal/source"
	"github.com/tdgen/tdgen/tdparse/internal/syntax"
)

// An assignment is one field that a let sets.
type assignment struct {
	pos   source.Pos
	name  ir.Ref
	mode  string
	bits  []int  // lowest first; nil for the whole field
	value ir.Ref // None if the let has an error
	used  bool   // it has been applied to a record
}

func (e *Evaluator) target(t *syntax.Target, bits syntax.Ranges) assignment {
	a := assignment{pos: t.Pos, name: e.String(t.Text), mode: t.Mode}
	if bits != nil {
		a.bits = e.bitIndexes(bits.(*syntax.RangeList))
	}
	return a
}

func (e *Evaluator) letStatement(s *syntax.Let) {
	outer := len(e.lets)
	for _, b := range s.Bindings {
		a := assignment{pos: b.Target.Pos, name: e.String(b.Target.Text)}
		e.attempt(func() {
			a = e.target(&b.Target, b.Bits)
			a.value = e.value(b.Value, nil)
		})
		e.lets = append(e.lets, a)
	}
	if len(s.Bindings) > 1 {
		e.warnRepeated(e.lets[outer:])
	}
	if s.Body.Block != nil {
		e.block(&scope{}, s.Body.Statements())
	} else {
		e.statements(s.Body.Statements())
	}
	e.lets = e.lets[:outer]
}

// warnRepeated warns where one let overwrites what it has just set.
func (e *Evaluator) warnRepeated(lets []assignment) {
	type part struct {
		name ir.Ref
		bit  int
	}
	const anyPart = -1
	set := map[part]source.Pos{}
	for _, a := range lets {
		earlier := set[part{a.name, anyPart}]
		if a.bits != nil {
			earlier = 0 // giving some bits after the whole is a refinement
			for _, bit := range a.bits {
				earlier = max(earlier, set[part{a.name, bit}])
				set[part{a.name, bit}] = a.pos
			}
		}
		if set[part{a.name, anyPart}] = a.pos; earlier != 0 && earlier != a.pos && a.mode == "" {
			e.report(source.Warningf(a.pos, "repeated-let", "this let sets '%s' twice", e.Name(a.name)).
				With(earlier, "it is first set here"))
		}
	}
}

// applyLets gives r the values of the enclosing lets, and reports whether it could.
func (e *Evaluator) applyLets(r *ir.Record) bool {
	e.Spend(len(e.lets))
	return e.every(len(e.lets), func(i int) {
		a := &e.lets[i]
		field := e.findField(r, a)
		if a.value == ir.None {
			source.Abort(errFollows)
		}
		e.assign(r, field, a)
	})
}

func (e *Evaluator) letItem(r *ir.Record, item *syntax.Assignment) {
	a := e.target(&item.Target, item.Bits)
	i := e.findField(r, &a)
	want := r.Fields()[i].Type
	if a.bits != nil && want.Kind == ir.KindBits {
		want = e.BitsType(int64(len(a.bits)))
	}
	a.value = e.value(item.Value, want)
	e.assign(r, i, &a)
}

func (e *Evaluator) findField(r *ir.Record, a *assignment) int {
	i := r.Find(a.name)
	if i < 0 && e.damaged[r] == missingFields {
		source.Abort(errFollows)
	} else if i < 0 {
		name := e.Name(a.name)
		problem := source.Errorf(a.pos, "'%s' has no field '%s'%s", e.Name(r.Name), name, e.hint(name, fieldNames(r)))
		if a.pos < r.Site.Pos {
			problem.Relate(r.Pos(), "the record is here")
		}
		source.Abort(problem)
	}
	if !a.used {
		a.used = true
		e.useField(a.pos, a.name, r)
	}
	return i
}

func (e *Evaluator) assign(r *ir.Record, i int, a *assignment) {
	value, kind := a.value, ir.SetPartly
	switch {
	case a.mode != "":
		value = e.extended(r.Values[i], r.Fields()[i].Type, a)
	case a.bits != nil:
		value = e.withBits(r.Values[i], a)
	default:
		kind = ir.Set
	}
	e.store(r, i, value, a.pos)
	e.Happened(r, kind, a.name, a.pos)
}

// store sets field i of r.
func (e *Evaluator) store(r *ir.Record, i int, value ir.Ref, pos source.Pos) {
	f := &r.Fields()[i]
	r.Values[i] = e.checkedValue(f.Name, f.Type, value, pos)
}

// checkedValue returns what a field or parameter holds once it is given a value.
func (e *Evaluator) checkedValue(name ir.Ref, t *ir.Type, value ir.Ref, pos source.Pos) ir.Ref {
	if value.Open() && e.Op(value) == ir.OpVar && e.Node(value).Args[0] == name {
		failAt(pos, "'%s' cannot be set to itself", e.Name(name))
	}
	stored := e.coerce(value, t)
	if stored == ir.None {
		failAt(pos, "'%s' is %s, so it cannot be %s", e.Name(name), e.TypeName(t), e.describe(value))
	}
	return stored
}

// extended returns a field's value after a let append or let prepend.
func (e *Evaluator) extended(old ir.Ref, t *ir.Type, a *assignment) ir.Ref {
	var op ir.Op
	switch {
	case a.bits != nil:
		failAt(a.pos, "cannot %s to a range of bits", a.mode)
	case old == ir.Unset:
		return a.value
	case t.Kind == ir.KindList:
		op = ir.OpListConcat
	case t.Kind == ir.KindString:
		op = ir.OpStrConcat
	case t.Kind == ir.KindDag:
		op = ir.OpCon
	default:
		failAt(a.pos, "cannot %s to '%s', which is %s and not a list, string or dag", a.mode, e.Name(a.name), e.TypeName(t))
	}
	if given := e.TypeOf(a.value); given != nil && !e.Convertible(given, t) {
		failAt(a.pos, "cannot %s %s to '%s', which is %s", a.mode, e.describe(a.value), e.Name(a.name), e.TypeName(t))
	}
	left, right := old, a.value
	if a.mode == "prepend" {
		left, right = right, left
	}
	return e.apply(op, t, left, right, ir.None)
}

func (e *Evaluator) withBits(old ir.Ref, a *assignment) ir.Ref {
	oldBits, ok := e.OperandsOf(old, ir.OpBits)
	if !ok {
		failAt(a.pos, "'%s' is not of a bits type", e.Name(a.name))
	}
	given := e.coerce(a.value, e.BitsType(int64(len(a.bits))))
	if given == ir.None {
		failAt(a.pos, "cannot set %d bits to %s", len(a.bits), e.describe(a.value))
	}
	bits := e.pop(e.push(oldBits...))
	for _, bit := range a.bits {
		switch {
		case bit >= len(bits):
			failAt(a.pos, "'%s' has %d bits, so it has no bit %d", e.Name(a.name), len(bits), bit)
		case bits[bit] == ir.None:
			failAt(a.pos, "bit %d of '%s' is set twice", bit, e.Name(a.name))
		}
		bits[bit] = ir.None
	}
	for i, bit := range e.Operands(e.Node(given)) {
		bits[a.bits[i]] = bit
	}
	return e.Bits(bits)
}

// bitIndexes returns the bits that a range list names, the last one first.
func (e *Evaluator) bitIndexes(list *syntax.RangeList) []int {
	refs := e.pop(e.pushRanges(list, e.CheckWidth))
	indexes := make([]int, len(refs))
	for i, r := range slices.Backward(refs) {
		index, _ := e.IntOf(r)
		indexes[len(refs)-1-i] = int(min(index, maxBitIndex))
	}
	return indexes
}

// maxBitIndex is past the end of any value, and fits an int.
const maxBitIndex = 1<<31 - 1
