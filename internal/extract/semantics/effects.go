package semantics

import (
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// Effects is all that a definition may touch, on any processor.
type Effects struct {
	Reads, Writes map[string]bool // operands and state, by name
	Calls         map[lang.Op]bool
	Fields        map[string]bool // the modifiers that it asks for

	Loads, Stores, Atomic bool // an atomic also loads and stores
	Branches              bool // it writes pc
}

// EffectsOf returns the effects of a definition.
func EffectsOf(def *lang.Definition) Effects { return effectsOf(def, false) }

// effectsOf can leave out all that is under an if.
func effectsOf(def *lang.Definition, skipsBranches bool) Effects {
	e := Effects{Reads: map[string]bool{}, Writes: map[string]bool{}, Calls: map[lang.Op]bool{}, Fields: map[string]bool{}}
	w := walker{Effects: &e, skipsBranches: skipsBranches, pending: map[string]*lang.Function{}}
	for _, f := range def.Functions {
		w.pending[f.Name] = f
	}
	w.add(def.Body)
	e.Atomic = e.Calls[lang.OpAtomic]
	e.Loads, e.Stores, e.Branches = e.Atomic || e.Calls[lang.OpLoad], e.Atomic || e.Calls[lang.OpStore], e.Writes["pc"]
	return e
}

type walker struct {
	*Effects
	skipsBranches bool
	pending       map[string]*lang.Function // those that it has not entered
}

func (e *walker) add(n *lang.Node) {
	args := n.Args
	switch n.Form {
	case lang.Variable:
		note(e.Reads, n.Name)
	case lang.If:
		if e.skipsBranches {
			args = args[:1]
		}
	case lang.Call:
		if f := e.pending[n.Name]; f != nil {
			delete(e.pending, n.Name)
			e.add(f.Body)
		}
	case lang.Assign:
		target := args[0]
		if target.Form == lang.Element {
			e.add(target.Args[1])
			target = target.Args[0]
		}
		note(e.Writes, target.Name)
		args = args[1:]
	case lang.Apply:
		e.Calls[n.Primitive.Op] = true
		switch n.Primitive.Op {
		case lang.OpField:
			e.Fields[args[0].Name] = true
		case lang.OpReadRelative:
			note(e.Reads, args[0].Name)
		case lang.OpWriteRelative:
			note(e.Writes, args[0].Name)
		}
	}
	for _, arg := range args {
		e.add(arg)
	}
}

// note adds a name to a set, unless it is a local's.
func note(set map[string]bool, name string) {
	_, isOperand := lang.RoleOf(name)
	if _, isState := lang.States[name]; isOperand || isState {
		set[name] = true
	}
}
