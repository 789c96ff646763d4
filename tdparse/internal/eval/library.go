package eval

import (
	"maps"

	"github.com/tdgen/tdgen/tdparse/internal/ir"
	"github.com/tdgen/tdgen/tdparse/internal/source"
)

// names holds what the top-level names mean, apart from those of defs.
type names struct {
	classes      map[ir.Ref]*ir.Record
	multiclasses map[ir.Ref]*multiclass
	globals      map[ir.Ref]variable
	aliases      map[string]alias
}

// An alias is a deftype.
type alias struct {
	typ *ir.Type
	pos source.Pos
}

func newNames() names {
	return names{map[ir.Ref]*ir.Record{}, map[ir.Ref]*multiclass{}, map[ir.Ref]variable{}, map[string]alias{}}
}

// outside is what was defined before a library, which is put away while that is read.
type outside struct {
	names
	defs []ir.Ref // those that their names meant
}

// crossLibrary enters or leaves a library, if the statement at pos is the first in it or after it.
func (e *Evaluator) crossLibrary(pos source.Pos) {
	switch {
	case pos == 0:
	case !e.config.Files.File(pos).Library:
		e.leaveLibrary()
	case e.outside == nil:
		e.enterLibrary()
	}
}

func (e *Evaluator) enterLibrary() {
	e.outside, e.names = &outside{names: e.names}, newNames()
	e.Spend(len(e.defs))
	for _, def := range e.defs {
		if note := e.Note(e.DefOf(def).Name); *note == def {
			e.outside.defs, *note = append(e.outside.defs, def), ir.None
		}
	}
}

// leaveLibrary gives the earlier names their meanings again, over those of the library.
func (e *Evaluator) leaveLibrary() {
	before := e.outside
	if before == nil {
		return
	}
	e.outside = nil
	for name := range before.globals {
		*e.Note(name) = ir.None // a def would hide the variable
	}
	for _, def := range before.defs {
		*e.Note(e.DefOf(def).Name) = def
	}
	for name := range before.classes {
		delete(e.aliases, e.Name(name)) // a deftype would hide the class
	}
	maps.Copy(e.classes, before.classes)
	maps.Copy(e.multiclasses, before.multiclasses)
	maps.Copy(e.globals, before.globals)
	maps.Copy(e.aliases, before.aliases)
}
