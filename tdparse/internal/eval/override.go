package eval

import (
	"cmp"

	"github.com/tdgen/tdgen/tdparse/internal/ir"
	"github.com/tdgen/tdgen/tdparse/internal/source"
)

func (e *Evaluator) overrides(pos source.Pos) bool { return e.config.Files.File(pos).Overrides }

// outranks reports whether the definition at pos wins over the one at other.
func (e *Evaluator) outranks(pos, other source.Pos) bool {
	return e.overrides(pos) && !e.overrides(other)
}

// sameKind reports whether one def could stand for another: they share a class, or neither has any.
func (e *Evaluator) sameKind(a, b *ir.Record) bool {
	if len(a.Lineage.Parents)+len(b.Lineage.Parents) == 0 {
		return true
	}
	ancestors := map[ir.Ref]bool{}
	e.Reaches(a.Lineage.Parents, func(class *ir.Record) bool {
		ancestors[class.Name] = true
		return false
	})
	return e.Reaches(b.Lineage.Parents, func(class *ir.Record) bool { return ancestors[class.Name] })
}

// hideDef frees the name of a def for the overriding files. In the others it still means that def.
func (e *Evaluator) hideDef(name ir.Ref) {
	if _, isHidden := e.hidden[name]; !isHidden {
		e.hidden[name] = e.previousDef(name)
	}
	*e.Note(name) = ir.None
	delete(e.superseded, name)
}

// crossOverride swaps the two meanings of each such name, if the statement at
// pos is the first in an overriding file or after one.
func (e *Evaluator) crossOverride(pos source.Pos) {
	if pos == 0 || e.overrides(pos) == e.inOverride {
		return
	}
	e.inOverride = !e.inOverride
	e.Spend(len(e.hidden))
	for name, other := range e.hidden {
		e.hidden[name], *e.Note(name) = *e.Note(name), other
	}
}

// keepsPlace settles a clash between the definitions at two positions, and
// reports whether the earlier one wins. Unless just one of them is in a file
// that overrides, the clash is an error at blame.
func (e *Evaluator) keepsPlace(earlier, later source.Pos, kind string, name ir.Ref, blame source.Pos) bool {
	if e.overrides(earlier) == e.overrides(later) {
		source.Abort(source.Errorf(blame, "%s '%s' is already defined", kind, e.Name(name)).
			With(earlier, "the earlier definition is here"))
	}
	return e.overrides(earlier)
}

// supersede hides the def that r is going to replace, so that the rest of the
// defm that makes r waits for r instead of reading the old def's fields.
func (e *Evaluator) supersede(r *ir.Record) {
	if e.Op(r.Name) != ir.OpString || *e.Note(r.Name) == ir.None {
		return
	}
	if old := e.Note(r.Name); e.outranks(r.Site.Pos, e.DefOf(*old).Site.Pos) {
		e.superseded[r.Name], *old = *old, ir.None
	}
}

// previousDef returns the def that has a name, even a hidden one, or None.
func (e *Evaluator) previousDef(name ir.Ref) ir.Ref {
	return cmp.Or(*e.Note(name), e.superseded[name])
}
