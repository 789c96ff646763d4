package eval

import (
	"maps"
	"slices"

	"github.com/tdgen/tdgen/tdparse/internal/ir"
	"github.com/tdgen/tdgen/tdparse/internal/source"
	"github.com/tdgen/tdgen/tdparse/internal/syntax"
)

type multiclass struct {
	header  *ir.Record // its name and parameters
	entries []entry
}

func (e *Evaluator) findMulticlass(ref *syntax.ClassRef) *multiclass {
	e.excuse(multiclassNames, ref.Name)
	m := e.multiclasses[e.String(ref.Name)]
	switch {
	case m == e.multiclass && m != nil:
		failAt(ref.First, "multiclass '%s' cannot use itself", ref.Name)
	case m != nil:
		e.use(ref.First, m.header.Name, meaning{MulticlassName, m.header.ID})
	case e.classes[e.String(ref.Name)] != nil:
		failAt(ref.First, "'%s' is a class, not a multiclass: inherit from it with def", ref.Name)
	default:
		e.unknown(multiclassNames, ref.First, "multiclass", ref.Name, e.hint(ref.Name, maps.Keys(e.multiclasses)))
	}
	return m
}

func (e *Evaluator) multiclassStatement(s *syntax.Multiclass) {
	e.requireTopLevel(s, "multiclass")
	e.introduce(MulticlassName, s.Name, s, nil, ir.None)
	name := e.String(s.Name.Text)
	if old := e.multiclasses[name]; old != nil && e.keepsPlace(old.header.Pos(), s.Name.Pos, "multiclass", name, s.Name.Pos) {
		return
	}
	m := &multiclass{header: e.NewClass(name, "::", s.Name.Pos)}
	e.multiclasses[name], e.multiclass = m, m
	delete(e.lost[multiclassNames].exact, s.Name.Text)
	e.scope = &scope{outer: e.scope, class: m.header}
	e.parameters(m.header, "::", s.Params)
	failed := e.failed
	e.every(len(s.Parents), func(i int) { e.inheritMulticlass(m, s.Parents[i].(*syntax.ClassRef)) })
	body := syntax.Members(s.Body)
	if len(body) == 0 && (s.Body != nil || len(s.Parents) == 0) {
		failAt(s.Name.Pos, "multiclass '%s' is empty", s.Name.Text)
	}
	for _, member := range body {
		if _, isDeftype := member.(*syntax.Deftype); isDeftype {
			failAt(member.Start(), "deftype is not allowed in a multiclass")
		}
		e.statement(member)
	}
	if e.failed > failed {
		e.damage(m.header, wrongValues)
	}
	e.warnUnused(m.header)
	e.scope, e.multiclass = e.scope.outer, nil
}

// inheritMulticlass gives m the entries of a parent.
func (e *Evaluator) inheritMulticlass(m *multiclass, ref *syntax.ClassRef) {
	parent := e.findMulticlass(ref)
	e.record = m.header
	mark, ok := e.pushUncastArguments(parent.header, ref)
	if e.record = nil; !ok {
		source.Abort(errFollows)
	}
	for i, arg := range ref.Args {
		param := e.param(parent.header, e.stack[mark+2*i])
		value := e.parentArgument(param, e.stack[mark+2*i+1], arg.Pos)
		e.stack[mark+2*i+1] = value
	}
	e.expandMulticlass(parent, e.pop(mark), m.header.Class.NameVar, ref.First, expansion{into: &m.entries})
}

func (e *Evaluator) expandMulticlass(m *multiclass, args []ir.Ref, name ir.Ref, pos source.Pos, x expansion) {
	if e.at = pos; e.damaged[m.header] != intact {
		source.Abort(errFollows)
	}
	p := e.argumentPass(m.header, args, pos)
	e.bindName(p, m.header, name)
	e.expand(p, m.entries, x)
	e.release(p)
}

func (e *Evaluator) defm(s *syntax.Defm) {
	e.introduceDefs(DefmName, s.Name, s)
	name := e.recordName(s.Name)
	if name == ir.Unset {
		if name = e.anonymousName(); e.multiclass != nil {
			name = e.prefixed(name)
		}
	}
	var entries []entry
	inClasses := false // classes may follow the multiclasses
	failed := e.failed
	e.all(len(s.Parents), func(i int) {
		ref := s.Parents[i].(*syntax.ClassRef)
		if inClasses = inClasses || i > 0 && (e.classes[e.String(ref.Name)] != nil || e.lost[typeNames].exact[ref.Name]); inClasses {
			class := e.findClass(ref.Name, ref.First)
			args := slices.Clone(e.pop(e.pushArguments(class, ref)))
			if e.damaged[class] != intact || e.failed > failed {
				source.Abort(errFollows)
			}
			e.eachDef(entries, func(r *ir.Record) { e.inherit(r, class, args, ref.First) })
			return
		}
		m := e.findMulticlass(ref)
		args := e.pop(e.pushArguments(m.header, ref))
		if e.failed > failed {
			source.Abort(errFollows)
		}
		x := expansion{into: &entries, final: e.multiclass == nil && len(e.loops) == 0, defm: ref.First}
		e.expandMulticlass(m, args, name, ref.First, x)
	})
	for i, en := range entries {
		e.eachDef(entries[i:i+1], func(r *ir.Record) {
			if !e.applyLets(r) {
				source.Abort(errFollows)
			}
		})
		e.add(en)
	}
}

// recordName evaluates the name of a def or defm. It is Unset if there is none.
func (e *Evaluator) recordName(x syntax.Expr) ir.Ref {
	switch {
	case x == nil:
		return ir.Unset
	case e.multiclass == nil:
		return e.expr(x, e.StringType, asText)
	}
	e.record = e.multiclass.header
	name := e.expr(x, e.StringType, asText)
	if e.record = nil; e.mentions(name, e.multiclass.header.Class.NameVar) {
		return name
	}
	return e.prefixed(name)
}

// prefixed returns NAME # name.
func (e *Evaluator) prefixed(name ir.Ref) ir.Ref {
	return e.Make(ir.OpStrConcat, e.StringType, e.multiclass.header.Class.NameVar, name, ir.None)
}
