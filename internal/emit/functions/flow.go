package functions

import (
	"maps"

	"github.com/tdgen/tdgen/internal/sem/check"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A part is a value, or one element of it.
type part struct {
	Value
	index uint64
}

// A flow follows the statements, with loops unrolled, to find the values whose old contents matter.
type flow struct {
	*simplifier
	assigned map[part]bool // on every path so far
	needed   map[Value]bool
	counters map[string]uint64 // of the loops of the function being followed
	returned map[part]bool     // assigned on every path that has left that function; nil if none has
}

// incoming returns the values that a body may read before it assigns them, or may leave in part as they were.
func (t *simplifier) incoming(body *lang.Node, written []Value) map[Value]bool {
	f := flow{simplifier: t, assigned: map[part]bool{}, needed: map[Value]bool{}, counters: map[string]uint64{}}
	f.follow(body)
	for _, v := range written {
		f.readWhole(v)
	}
	return f.needed
}

func (f *flow) readWhole(v Value) {
	for i := range max(uint64(v.Type.Len), 1) {
		f.needed[v] = f.needed[v] || !f.assigned[part{v, i}]
	}
}

// common returns the parts that are in both x and y, where nil stands for all.
func common(x, y map[part]bool) map[part]bool {
	if x == nil {
		return maps.Clone(y)
	}
	both := maps.Clone(x)
	maps.DeleteFunc(both, func(p part, _ bool) bool { return y != nil && !y[p] })
	return both
}

func (f *flow) follow(n *lang.Node) {
	switch n.Form {
	case lang.Variable:
		if v, ok := f.valueOf(n); ok {
			f.readWhole(v)
		}
	case lang.Element:
		f.follow(n.Args[1])
		v, isValue := f.valueOf(n.Args[0])
		if i, ok := evaluate(n.Args[1], f.counters); ok && isValue {
			f.needed[v] = f.needed[v] || !f.assigned[part{v, i}]
		} else {
			f.follow(n.Args[0])
		}
	case lang.Assign:
		f.follow(n.Args[1])
		f.assign(n.Args[0])
	case lang.If:
		f.follow(n.Args[0])
		before := maps.Clone(f.assigned)
		f.follow(n.Args[1])
		afterYes := f.assigned
		if f.assigned = before; len(n.Args) == 3 {
			f.follow(n.Args[2])
		}
		f.assigned = common(afterYes, f.assigned)
	case lang.For:
		f.loop(n)
	default:
		for _, arg := range n.Args {
			f.follow(arg)
		}
		if n.Form == lang.Call {
			callee := flow{simplifier: f.simplifier, assigned: f.assigned, needed: f.needed, counters: map[string]uint64{}}
			callee.followHelper(f.helpers[n.Name])
			f.assigned = common(callee.returned, callee.assigned)
		}
	}
}

func (f *flow) followHelper(h *helper) {
	if len(h.used) > 0 {
		f.follow(h.body)
	}
}

func (f *flow) assign(target *lang.Node) {
	v, isValue := f.valueOf(variableOf(target))
	switch {
	case target.Name == lang.ResultName:
		f.returned = common(f.returned, f.assigned)
	case target.Form == lang.Element:
		f.follow(target.Args[1])
		if i, ok := evaluate(target.Args[1], f.counters); ok && isValue {
			f.assigned[part{v, i}] = true
		}
	case isValue:
		for i := range max(uint64(v.Type.Len), 1) {
			f.assigned[part{v, i}] = true
		}
	}
}

// maxUnrolled is more than the elements of any array.
const maxUnrolled = 256

func (f *flow) loop(n *lang.Node) {
	f.follow(n.Args[0])
	f.follow(n.Args[1])
	first, knowsFirst := evaluate(n.Args[0], nil)
	end, knowsEnd := evaluate(n.Args[1], nil)
	if !knowsFirst || !knowsEnd || end-first > maxUnrolled || f.unrolled > check.MaxCost/maxUnrolled { // it may not run at all
		before := maps.Clone(f.assigned)
		f.follow(n.Args[2])
		f.assigned = before
		return
	}
	for i := first; i < end; i++ {
		f.counters[n.Name] = i
		f.unrolled++
		f.follow(n.Args[2])
	}
	delete(f.counters, n.Name)
}
