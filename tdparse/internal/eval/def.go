package eval

import (
	"strconv"

	"github.com/tdgen/tdgen/tdparse/internal/ir"
	"github.com/tdgen/tdgen/tdparse/internal/source"
)

// anonymousName takes the next number.
func (e *Evaluator) anonymousName() ir.Ref {
	e.anonymous++
	return e.Make(ir.OpAnonymous, e.StringType, e.Int(e.anonymous-1), ir.None, ir.None)
}

// finalName returns the string that a name has become, or None if it is not known yet.
func (e *Evaluator) finalName(name ir.Ref) ir.Ref {
	switch n := e.Node(name); n.Op {
	case ir.OpString, ir.OpCode:
		return e.plain(name)
	case ir.OpAnonymous:
		number, _ := e.IntOf(n.Args[0])
		return e.numberedName(number)
	}
	return ir.None
}

func (e *Evaluator) numberedName(number int64) ir.Ref {
	e.text = strconv.AppendInt(append(e.text[:0], "anonymous_"...), number, 10)
	return e.CopyText(ir.OpString, e.text)
}

func (e *Evaluator) checkName(r *ir.Record) {
	if e.TypeOf(r.Name) != e.StringType {
		failAt(r.Pos(), "the name of a def must be a string, not %s", e.describe(r.Name))
	}
}

// define completes a def and makes it known by its name.
func (e *Evaluator) define(r *ir.Record) {
	outer := e.place
	e.record, e.completing = r, true
	if def := e.complete(r); def != ir.None {
		for _, set := range e.defsets {
			if e.Spend(1); !e.IsA(e.TypeOf(def), set.elem) {
				source.Abort(source.Errorf(r.Pos(), "cannot add %s to a defset of %s", e.describe(def), e.TypeName(set.elem)).
					With(set.pos, "the defset is here"))
			}
			e.CheckLength(int64(len(set.defs)) + 1)
			e.Allocate(8)
			set.defs = append(set.defs, def)
		}
	}
	e.place = outer
}

// complete returns the def that has r's name from now on, or None if r is dropped.
func (e *Evaluator) complete(r *ir.Record) ir.Ref {
	var renamed, replaced ir.Ref
	if name := e.finalName(r.Name); name != ir.None {
		switch previous := e.previousDef(name); {
		case previous == ir.None:
		case r.Anonymous: // a loop or a multiclass is making it again
			renamed = e.numberedName(e.anonymous)
			e.anonymous++
		case e.outranks(r.Site.Pos, e.DefOf(previous).Site.Pos) && !e.sameKind(r, e.DefOf(previous)):
			e.hideDef(name)
		case e.keepsPlace(e.DefOf(previous).Site.Pos, r.Site.Pos, "def", name, r.Pos()):
			return previous
		default:
			replaced = previous
			e.forget()
			e.Replace(e.DefOf(previous), r)
		}
	}
	p := e.fieldPass(r)
	if renamed != ir.None {
		p.oldName, p.newName = r.Name, renamed
	}
	r.Name = e.plain(e.substitute(p, r.Name))
	e.substituteRecord(p, r)
	e.release(p)
	e.checkResolved(r)
	e.runChecks(r)
	switch {
	case replaced != ir.None:
		*e.Note(r.Name) = replaced
	case *e.Note(r.Name) != ir.None:
		e.warn(r.Pos(), "dropped-def", "def '%s' is dropped, as llvm-tblgen drops it: its name is taken", e.Name(r.Name))
		return ir.None
	default:
		e.publish(r)
	}
	return e.Def(r)
}

func (e *Evaluator) publish(r *ir.Record) {
	*e.Note(r.Name) = e.Def(r)
	e.defs = append(e.defs, e.Def(r))
}

// checkResolved refuses a def that still holds an expression. A bit may refer to another field.
func (e *Evaluator) checkResolved(r *ir.Record) {
	for i, value := range r.Values {
		if !value.Concrete() && !r.Fields()[i].Loose && !e.onlyRefersToFields(r, value) {
			failAt(r.Pos(), "'%s' of '%s' cannot be fully resolved: %s",
				e.Name(r.Fields()[i].Name), e.Name(r.Name), e.Brief(value))
		}
	}
	if e.Op(r.Name) != ir.OpString {
		failAt(r.Pos(), "the name of this def cannot be fully resolved: %s", e.Brief(r.Name))
	}
}

func (e *Evaluator) onlyRefersToFields(r *ir.Record, value ir.Ref) bool {
	bits, ok := e.OperandsOf(value, ir.OpBits)
	for _, bit := range bits {
		switch n := e.Node(bit); {
		case bit.Concrete() || n.Op == ir.OpVar:
		case n.Op != ir.OpBitOf || e.Op(n.Args[0]) != ir.OpVar || r.Find(e.Node(n.Args[0]).Args[0]) < 0:
			return false
		}
	}
	return ok
}

// runChecks runs the asserts of a def, and then its dumps.
func (e *Evaluator) runChecks(r *ir.Record) {
	if len(r.Checks) == 0 {
		return
	}
	p := e.fieldPass(r)
	for _, dumps := range [...]bool{false, true} {
		for _, c := range r.Checks {
			if isDump(c) == dumps {
				e.runCheck(e.substituteCheck(p, c), r)
			}
		}
	}
	e.release(p)
	r.Checks = nil
}

func isDump(c ir.Check) bool { return c.Cond == ir.None }

// runCheck runs an assert or a dump of a def, or one outside any if r is nil.
func (e *Evaluator) runCheck(c ir.Check, r *ir.Record) {
	message, isText := e.TextOf(c.Message)
	holds, known := e.Number(c.Cond)
	var problem *source.Problem
	switch {
	case isDump(c) && isText:
		e.report(&source.Problem{Pos: c.Pos, Severity: source.Note, Code: "dump", Message: message})
		return
	case isDump(c):
		problem = source.Errorf(c.Pos, "dump needs a string, not %s", e.describe(c.Message))
	case !known:
		problem = source.Errorf(c.Pos, "assert needs a known bit, bits or int, not %s", e.describe(c.Cond))
	case holds == 0:
		problem = source.Errorf(c.Pos, "assertion failed: %s", e.Name(c.Message))
	default:
		return
	}
	if e.asserting = true; r != nil {
		problem.Relate(r.Pos(), "in '"+e.title(r)+"'")
	}
	source.Abort(problem)
}
