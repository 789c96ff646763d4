package eval

import (
	"errors"

	"github.com/tdgen/tdgen/tdparse/internal/ir"
	"github.com/tdgen/tdgen/tdparse/internal/source"
	"github.com/tdgen/tdgen/tdparse/internal/syntax"
)

type defset struct {
	pos  source.Pos
	elem *ir.Type
	defs []ir.Ref
}

func (e *Evaluator) statement(s syntax.Statement) {
	outer := e.within
	e.at, e.within = s.Start(), s.Start()
	e.begun++
	if !e.attempt(func() { e.dispatch(s) }) {
		e.lose(s)
	}
	e.within = outer
}

func (e *Evaluator) dispatch(s syntax.Statement) {
	switch s := s.(type) {
	case *syntax.Def:
		e.def(s)
	case *syntax.Defm:
		e.defm(s)
	case *syntax.Let:
		e.letStatement(s)
	case *syntax.Class:
		e.class(s)
	case *syntax.Multiclass:
		e.multiclassStatement(s)
	case *syntax.Foreach:
		e.foreach(s)
	case *syntax.If:
		e.ifStatement(s)
	case *syntax.Defvar:
		e.defvar(s)
	case *syntax.Defset:
		e.defset(s)
	case *syntax.Deftype:
		e.deftype(s)
	case *syntax.Assert:
		e.add(entry{check: e.assert(s)})
	case *syntax.Dump:
		c := e.dump(s)
		p := e.newPass()
		p.final, p.mask = true, p.mask|ir.Pending
		c = e.substituteCheck(p, c)
		e.release(p)
		e.add(entry{check: c})
	case *syntax.Warning:
		e.report(s.Problem)
	case *syntax.Bad:
		e.failUnparsed(s)
	}
}

func (e *Evaluator) failUnparsed(s *syntax.Bad) {
	if p, located := errors.AsType[*source.Problem](s.Err); s.Err == nil || located && e.blamed[p.Pos] && !p.Fatal {
		source.Abort(errFollows)
	}
	e.unparsed = true
	source.Abort(s.Err)
}

func (e *Evaluator) statements(body []syntax.Statement) {
	for _, s := range body {
		e.statement(s)
	}
}

func (e *Evaluator) block(s *scope, body []syntax.Statement) {
	s.outer, e.scope = e.scope, s
	e.statements(body)
	e.scope = s.outer
}

func (e *Evaluator) requireTopLevel(s syntax.Statement, keyword string) {
	switch {
	case e.multiclass != nil:
		failAt(s.Start(), "%s is not allowed in a multiclass", keyword)
	case len(e.loops) > 0 && keyword != "defset":
		failAt(s.Start(), "%s is not allowed in a foreach or an if", keyword)
	}
}

func (e *Evaluator) foreach(s *syntax.Foreach) {
	list := e.domain(s.Domain)
	l := &loop{pos: s.Start(), name: e.String(s.Var.Text), list: list}
	elem := e.TypeOf(list).Elem
	e.introduce(VariableName, s.Var, nil, elem, ir.None)
	e.loopBody(l, &scope{vars: [2]ir.Ref{e.Var(l.name, elem)}, varsAt: [2]source.Pos{s.Var.Pos}}, s.Body.Statements())
}

// domain returns the list that a foreach runs over.
func (e *Evaluator) domain(x syntax.Expr) ir.Ref {
	if ranges, ok := x.(*syntax.RangeList); ok {
		return e.List(e.IntType, e.pop(e.pushRanges(ranges, e.CheckLength)))
	}
	list := e.value(x, nil)
	if i, ok := e.IntOf(list); ok && i >= 0 {
		return e.List(e.IntType, []ir.Ref{list})
	}
	if !e.TypeOf(list).Is(ir.KindList) {
		failAt(start(x), "foreach needs a list or a range of known integers, not %s", e.describe(list))
	}
	return list
}

func (e *Evaluator) ifStatement(s *syntax.If) {
	test := e.value(s.Cond, nil)
	once, never := e.List(e.BitType, []ir.Ref{ir.True}), e.List(e.BitType, nil)
	branch := func(ifTrue, ifFalse ir.Ref, body []syntax.Statement) {
		e.loopBody(&loop{pos: s.Start(), list: e.apply(ir.OpIf, e.TypeOf(once), test, ifTrue, ifFalse)}, &scope{}, body)
	}
	if branch(once, never, s.Then.Statements()); len(s.Else.Statements()) > 0 {
		branch(never, once, s.Else.Statements())
	}
}

func (e *Evaluator) loopBody(l *loop, s *scope, body []syntax.Statement) {
	e.loops = append(e.loops, l)
	e.block(s, body)
	e.loops = e.loops[:len(e.loops)-1]
	e.add(entry{loop: l})
}

func (e *Evaluator) defset(s *syntax.Defset) {
	e.requireTopLevel(s, "defset")
	t := e.typeOf(s.Type.(*syntax.Type))
	if t.Kind != ir.KindList {
		failAt(start(s.Type), "a defset must be a list, not %s", e.TypeName(t))
	}
	wins := e.claimGlobal(s.Name)
	set := &defset{pos: start(s.Type), elem: t.Elem}
	e.defsets = append(e.defsets, set)
	e.introduce(VariableName, s.Name, s, t, ir.None)
	failed := e.failed
	e.statements(syntax.Members(s.Body))
	if e.defsets = e.defsets[:len(e.defsets)-1]; e.failed > failed {
		e.lost[valueNames].add(s.Name.Text)
	} else if wins {
		e.globals[e.String(s.Name.Text)] = variable{e.List(set.elem, set.defs), s.Name.Pos}
	}
}

func (e *Evaluator) deftype(s *syntax.Deftype) {
	old, isAlias := e.aliases[s.Name.Text]
	class := e.classes[e.String(s.Name.Text)]
	if isAlias && !e.outranks(s.Name.Pos, old.pos) || class != nil && !e.outranks(s.Name.Pos, class.Pos()) {
		failAt(s.Name.Pos, "type '%s' is already defined", s.Name.Text)
	}
	t := e.typeOf(s.Type.(*syntax.Type))
	if t.Kind == ir.KindRecord {
		failAt(start(s.Type), "deftype cannot rename the class '%s'", e.TypeName(t))
	}
	e.introduce(TypeName, s.Name, s, t, ir.None)
	e.aliases[s.Name.Text] = alias{t, s.Name.Pos}
}

func (e *Evaluator) assert(s *syntax.Assert) ir.Check {
	return ir.Check{Pos: start(s.Cond), Cond: e.value(s.Cond, nil), Message: e.value(s.Message, nil)}
}

func (e *Evaluator) dump(s *syntax.Dump) ir.Check {
	message := e.value(s.Message, nil)
	if e.Op(message) == ir.OpDef {
		message = e.Repr(message)
	}
	return ir.Check{Pos: s.Start(), Message: message}
}
