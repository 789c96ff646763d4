package eval

import (
	"fmt"
	"iter"
	"slices"

	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/tdparse/internal/ir"
	"github.com/tdgen/tdgen/tdparse/internal/source"
)

// maxNotes bounds the notes of one error: a runaway recursion has thousands.
const maxNotes = 12

// place says what is being evaluated. An abort leaves it as it was, for explain.
type place struct {
	at     source.Pos // the last expression or statement read
	record *ir.Record // nil outside any
	field  ir.Ref     // set while the record's fields are being substituted

	completing, asserting, unparsed bool // a def is being completed; an assert has failed; a Bad has been met
}

// sameAs reports whether two places are one in the source, as in a recursion.
func (p place) sameAs(q place) bool {
	return p.field != ir.None && p.field == q.field && p.record.Site.Pos == q.record.Site.Pos
}

func failAt(pos source.Pos, format string, args ...any) {
	source.Abort(source.Errorf(pos, format, args...))
}

// fail reports an error in a value, which has no position of its own.
func fail(format string, args ...any) { failAt(0, format, args...) }

func (e *Evaluator) warn(pos source.Pos, code, format string, args ...any) {
	e.report(source.Warningf(pos, code, format, args...))
}

func (e *Evaluator) report(p *source.Problem) {
	e.Allocate(256 + len(p.Message))
	e.Spend(256) // someone has to print it
	e.config.Report(p)
}

// explain gives an error a position if it has none, and the chain of
// instantiations that led to it.
func (e *Evaluator) explain(p *source.Problem) {
	if e.record == e.noRecord {
		e.record = nil
	}
	if p.Pos == 0 {
		e.locate(p)
	}
	if e.record != nil {
		e.noteSites(p, e.record)
	}
	for i, caller := range slices.Backward(e.callers) {
		repeats := i+1 < len(e.callers) && e.callers[i+1].sameAs(caller)
		if i > 0 && (repeats || len(p.Related) >= maxNotes) {
			continue
		}
		if caller.field == ir.None {
			p.Relate(caller.at, "while evaluating this")
			continue
		}
		p.Relate(caller.record.Pos(), fmt.Sprintf("while evaluating '%s' of '%s'", e.Name(caller.field), e.title(caller.record)))
		e.noteSites(p, caller.record)
	}
	e.noteStatement(p)
}

// noteStatement adds the statement being read, unless its file is mentioned. An
// assert in another file's multiclass belongs to no record, and would not mention it.
func (e *Evaluator) noteStatement(p *source.Problem) {
	if e.within == 0 {
		return
	}
	file := e.config.Files.File(e.within)
	inFile := func(pos source.Pos) bool { return pos != 0 && e.config.Files.File(pos) == file }
	if !inFile(p.Pos) && !slices.ContainsFunc(p.Related, func(r source.Related) bool { return inFile(r.Pos) }) {
		p.Relate(e.within, "while evaluating this")
	}
}

func (e *Evaluator) locate(p *source.Problem) {
	switch {
	case e.field != ir.None:
		p.Pos = e.record.Pos()
		p.Message = fmt.Sprintf("in '%s' of '%s': %s", e.Name(e.field), e.title(e.record), p.Message)
	case e.record == nil || p.Fatal && e.at != 0:
		p.Pos = e.at
	default:
		if p.Pos = e.record.Pos(); e.at > p.Pos && len(e.record.Sites()) == 1 {
			p.Relate(e.at, "while evaluating this")
		}
	}
}

// title names a record. An instance of a class has only a number, so its class is named.
func (e *Evaluator) title(r *ir.Record) string {
	if r.Anonymous && len(r.Lineage.Parents) > 0 {
		return e.Name(r.Name) + " : " + e.Name(r.Lineage.Parents[0].Name)
	}
	return e.Name(r.Name)
}

func (e *Evaluator) noteSites(p *source.Problem, r *ir.Record) {
	sites := r.Sites()[1:]
	for i, site := range sites {
		if len(p.Related) < maxNotes || i == len(sites)-1 {
			p.Relate(site.Pos, "instantiated from this defm")
		}
	}
}

// describe names a value and its type.
func (e *Evaluator) describe(v ir.Ref) string {
	if v == ir.Unset {
		return "'?'"
	}
	return fmt.Sprintf("%s of type %s", e.Brief(v), e.TypeName(e.TypeOf(v)))
}

// hint suggests one of the names, to end a message about a name that is unknown.
func (e *Evaluator) hint(name string, groups ...iter.Seq[ir.Ref]) string {
	if e.hints++; e.hints > 2*maxErrors { // an error that repeats is not reported, and a search of all defs is slow
		return ""
	}
	return spell.Hint(name, func(yield func(string) bool) {
		for _, names := range groups {
			for candidate := range names {
				if !yield(e.Name(candidate)) {
					return
				}
			}
		}
	})
}

func (e *Evaluator) defNames(yield func(ir.Ref) bool) {
	for _, def := range e.defs {
		if !yield(e.DefOf(def).Name) {
			return
		}
	}
}

func fieldNames(records ...*ir.Record) iter.Seq[ir.Ref] {
	return func(yield func(ir.Ref) bool) {
		for _, r := range records {
			for _, f := range r.Fields() {
				if !yield(f.Name) {
					return
				}
			}
		}
	}
}
