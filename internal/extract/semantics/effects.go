package semantics

import (
	"github.com/tdgen/tdgen/internal/support/lang"
)

// Effects is all that a definition may touch, on any processor.
type Effects struct {
	Reads, Writes map[string]bool // operands and state, by name
	Calls         map[string]bool // primitives, by name

	Loads, Stores, Atomic bool // an atomic also loads and stores
	Branches              bool // it writes pc
	Inexact               bool // it uses a primitive that the hardware only approximates
}

// EffectsOf returns the effects of a definition.
func EffectsOf(def *lang.Definition) Effects {
	e := Effects{Reads: map[string]bool{}, Writes: map[string]bool{}, Calls: map[string]bool{}}
	e.add(def.Body)
	for _, f := range def.Functions {
		e.add(f.Body)
	}
	e.Atomic = e.Calls["atomic"]
	e.Loads, e.Stores, e.Branches = e.Atomic || e.Calls["load"], e.Atomic || e.Calls["store"], e.Writes["pc"]
	return e
}

func (e *Effects) add(n *lang.Node) {
	args := n.Args
	switch n.Form {
	case lang.Variable:
		note(e.Reads, n.Name)
	case lang.Assign:
		target := args[0]
		if target.Form == lang.Element {
			e.add(target.Args[1])
			target = target.Args[0]
		}
		note(e.Writes, target.Name)
		args = args[1:]
	case lang.Apply:
		name := n.Primitive.Name
		e.Calls[name], e.Inexact = true, e.Inexact || n.Primitive.Inexact
		switch name {
		case "read_relative":
			note(e.Reads, args[0].Name)
		case "write_relative":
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
