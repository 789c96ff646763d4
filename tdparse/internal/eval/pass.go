package eval

import (
	"slices"

	"github.com/tdgen/tdgen/tdparse/internal/ir"
)

// A pass is one substitution. It takes its variables from bindings, from the
// fields of a record, or from an outer pass.
type pass struct {
	id   uint32  // keys the memo
	mask ir.Mask // a value that has none of these bits is left as it is

	final     bool // there will be no later pass, so a def that is missing now is missing for good
	keepUnset bool // a bit that refers to an unset bit keeps the reference

	outer  *pass
	hidden [2]ir.Ref // the variables that an enclosing !foreach or !foldl binds

	// A class is instantiated when substituting into its arguments leaves no
	// variable without a value. A pass within such arguments counts them.
	counting bool
	misses   uint32
	counter  *pass // the counting pass for this one, once it is needed

	bindings []binding
	byName   map[ir.Ref]int // positions in bindings, if there are many
	idle     int            // how many bindings are not being expanded
	volatile bool           // some binding is

	record           *ir.Record
	fields           []ir.Ref // what has been found for each field of record
	oldName, newName ir.Ref   // an anonymous record that takes a fresh number
}

// A binding gives a variable a value, which may use the other bindings.
type binding struct {
	name, value ir.Ref
	expanded    ir.Ref // None until it is needed
	volatile    bool   // expanded holds for this record only
	used        bool
}

// expanding marks a binding or a field whose value is being substituted.
const expanding = ^ir.Ref(0)

const fewBindings = 32

// substitutions is the state that all passes share.
type substitutions struct {
	passes []*pass // the first inUse are, and the rest wait to be reused
	inUse  int
	lastID uint32

	// The memo is what keeps a value that shares its parts from being walked as
	// a tree. It may forget, so it needs no upkeep.
	memo [1 << memoBits]memoEntry
	// A result is volatile if it met a variable that was being expanded or a def
	// that does not exist yet. It is remembered only until the epoch changes.
	volatiles, epoch uint32
}

const (
	memoBits = 15
	// smallMemo is the part that small values use. They are most of the traffic
	// and cheap to redo, so it pays more to stay in the processor's cache.
	smallMemo = 512
)

type memoEntry struct {
	pass       uint32
	value, out ir.Ref
	state      uint32 // the epoch, if out is volatile, and two flags
}

const (
	memoMissed = 1 << iota
	memoVolatile
	epochStep
)

func (s *substitutions) newID() uint32 {
	if s.lastID++; s.lastID == 0 {
		clear(s.memo[:])
		s.lastID++
	}
	return s.lastID
}

// newPass returns a pass with no variables. Passes are released in reverse order.
func (s *substitutions) newPass() *pass {
	if s.inUse == len(s.passes) {
		s.passes = append(s.passes, new(pass))
	}
	p := s.passes[s.inUse]
	s.inUse++
	counter := p.counter
	*p = pass{id: s.newID(), mask: ir.Unstable, bindings: p.bindings[:0], fields: p.fields[:0], counter: counter}
	if counter != nil {
		counter.id = 0
	}
	return p
}

func (s *substitutions) release(*pass) { s.inUse-- }

// fieldPass returns the final pass, which gives the fields of r their values.
func (e *Evaluator) fieldPass(r *ir.Record) *pass {
	p := e.newPass()
	p.record, p.mask, p.final, p.keepUnset = r, ir.Everything, true, true
	p.fields = append(p.fields, make([]ir.Ref, len(r.Values))...)
	return p
}

// counterOf returns the pass for the arguments of a class within p.
func (e *Evaluator) counterOf(p *pass) *pass {
	if p.counting {
		return p
	}
	if p.counter == nil {
		p.counter = new(pass)
	}
	if p.counter.id == 0 {
		*p.counter = pass{id: e.newID(), mask: ir.Everything, outer: p, counting: true}
	}
	return p.counter
}

// bind adds a variable that p does not have.
func (e *Evaluator) bind(p *pass, name, value ir.Ref) {
	p.bindings = append(p.bindings, binding{name: name, value: value})
	p.mask |= e.NameMask(name)
	p.idle++
}

func (p *pass) find(name ir.Ref) *binding {
	if len(p.bindings) > fewBindings {
		return p.findAmongMany(name)
	}
	for i := range p.bindings {
		if p.bindings[i].name == name {
			return &p.bindings[i]
		}
	}
	return nil
}

func (p *pass) findAmongMany(name ir.Ref) *binding {
	if p.byName == nil {
		p.byName = make(map[ir.Ref]int, len(p.bindings))
		for i, b := range p.bindings {
			p.byName[b.name] = i
		}
	}
	if i, ok := p.byName[name]; ok {
		return &p.bindings[i]
	}
	return nil
}

// extend returns a pass with the bindings of p and one that may replace one of them.
func (e *Evaluator) extend(p *pass, name, value ir.Ref) *pass {
	e.Spend(len(p.bindings))
	inner := e.newPass()
	for _, b := range p.bindings {
		if b.name != name {
			e.bind(inner, b.name, b.value)
		}
	}
	e.bind(inner, name, value)
	return inner
}

// reuse readies p for another record, which shares all that is not volatile.
func (e *Evaluator) reuse(p *pass) {
	if e.epoch += epochStep; p.volatile {
		e.Spend(len(p.bindings))
		for i := range p.bindings {
			if b := &p.bindings[i]; b.volatile {
				b.expanded, b.volatile = ir.None, false
			}
		}
	}
}

// lookup returns the value of a variable, or None.
func (e *Evaluator) lookup(p *pass, name ir.Ref) ir.Ref {
	owner := p
	for owner.outer != nil && !slices.Contains(owner.hidden[:], name) {
		owner = owner.outer
	}
	value := ir.None
	switch {
	case owner.record != nil:
		value = e.lookupField(owner, name)
	case owner.outer == nil:
		value = e.lookupBinding(owner, name)
	}
	if p.counting && (value == ir.None || e.hasVariables(value)) {
		for ; p != owner.outer; p = p.outer {
			p.misses++
		}
	}
	return value
}

func (e *Evaluator) lookupBinding(p *pass, name ir.Ref) ir.Ref {
	b := p.find(name)
	if b == nil {
		return ir.None
	}
	b.used = true
	switch {
	case !b.value.Open():
		return b.value
	case b.expanded == expanding:
		e.volatiles++
		return ir.None
	case b.expanded != ir.None:
		if b.volatile {
			e.volatiles++
		}
		return b.expanded
	case p.idle == 1: // the last one has nothing left to refer to
		if len(p.bindings) > 1 {
			e.volatiles++
		}
		return b.value
	}
	p.idle--
	b.volatile = e.expandInto(&b.expanded, p, b.value)
	p.idle++
	p.volatile = p.volatile || b.volatile
	return b.expanded
}

func (e *Evaluator) lookupField(p *pass, name ir.Ref) ir.Ref {
	i := p.record.Find(name)
	if i < 0 {
		if name == p.oldName {
			return p.newName
		}
		return ir.None
	}
	switch found, value := &p.fields[i], p.record.Values[i]; {
	case *found == expanding:
		e.volatiles++
		return ir.None
	case *found != ir.None || value == ir.Unset:
	case value.Open():
		e.expandInto(found, p, value)
	default:
		return value
	}
	return p.fields[i]
}

// expandInto substitutes into the value of a variable, which meanwhile has none.
func (e *Evaluator) expandInto(slot *ir.Ref, p *pass, value ir.Ref) (volatile bool) {
	before := e.volatiles
	*slot = expanding
	*slot = e.substitute(p, value)
	if volatile = e.volatiles != before; volatile {
		e.epoch += epochStep
	}
	return volatile
}

// hasVariables reports whether a value has a variable that it does not bind itself.
func (e *Evaluator) hasVariables(value ir.Ref) bool {
	if !value.Open() || e.Node(value).PlainlyFree() {
		return value.Open()
	}
	p := e.newPass()
	p.mask, p.counting = ir.Everything, true
	e.substitute(p, value)
	e.release(p)
	return p.misses > 0
}

// mentions reports whether a value uses a variable.
func (e *Evaluator) mentions(value, variable ir.Ref) bool {
	p := e.newPass()
	e.bind(p, e.Node(variable).Args[0], variable)
	e.substitute(p, value)
	e.release(p)
	return p.bindings[0].used
}
