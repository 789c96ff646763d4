package eval

import (
	"github.com/tdgen/tdgen/tdparse/internal/ir"
	"github.com/tdgen/tdgen/tdparse/internal/source"
	"github.com/tdgen/tdgen/tdparse/internal/syntax"
)

func (e *Evaluator) def(s *syntax.Def) {
	e.introduceDefs(DefName, s.Name, s)
	r := e.NewRecord(e.recordName(s.Name), s.Start())
	if r.Name == ir.Unset {
		r.Name, r.Anonymous = e.anonymousName(), true
	} else if syntax.StartsWithName(s.Name) {
		r.Site.Pos = start(s.Name)
	}
	e.checkName(r)
	e.record = r
	e.recordBody(r, s.Parents, s.Body, false)
	if e.record = nil; e.damaged[r] != intact {
		delete(e.damaged, r)
		source.Abort(errFollows)
	}
	e.add(entry{def: r})
}

func (e *Evaluator) class(s *syntax.Class) {
	e.requireTopLevel(s, "class")
	e.introduce(ClassName, s.Name, s, nil, ir.None)
	name := e.String(s.Name.Text)
	r := e.classes[name]
	declared := r != nil && len(r.Values) == 0 && len(r.Lineage.Parents) == 0 && len(r.Class.Params) == 0
	if old, isAlias := e.aliases[s.Name.Text]; isAlias && !e.outranks(s.Name.Pos, old.pos) {
		failAt(s.Name.Pos, "'%s' is already the name of a deftype", s.Name.Text)
	}
	delete(e.aliases, s.Name.Text)
	delete(e.lost[typeNames].exact, s.Name.Text)
	switch {
	case declared:
		r.Site.Pos = s.Name.Pos
		e.forget()
	case r != nil && e.keepsPlace(r.Pos(), s.Name.Pos, "class", name, s.Name.Pos):
		return
	default:
		r = e.NewClass(name, ":", s.Name.Pos)
		e.classes[name] = r
	}
	e.record = r
	e.scope = e.recordScope(r)
	e.parameters(r, ":", s.Params)
	e.recordBody(r, s.Parents, s.Body, declared)
	e.warnUnused(r)
	e.scope, e.record = e.scope.outer, nil
}

func (e *Evaluator) parameters(r *ir.Record, separator string, params []*syntax.Declaration) {
	if len(params) > 0 {
		r.Class.ByName = make(map[ir.Ref]int, 2*len(params))
	}
	// Without all its parameters, neither a class nor its users can be checked.
	e.all(len(params), func(i int) {
		if !e.attempt(func() { e.parameter(r, separator, params[i]) }) {
			e.lost[valueNames].add(params[i].Name.Text)
			source.Abort(errFollows)
		}
	})
}

func (e *Evaluator) parameter(r *ir.Record, separator string, d *syntax.Declaration) {
	t, name := e.declaration(d)
	if _, taken := r.Class.ByName[name]; taken {
		failAt(d.Name.Pos, "template argument '%s' is declared twice", d.Name.Text)
	}
	param := ir.Param{Name: e.String(e.Name(r.Name) + separator + d.Name.Text), Type: t, Pos: d.Name.Pos, Default: e.coerce(ir.Unset, t)}
	if d.Value != nil && !e.attempt(func() { param.Default = e.checkedValue(param.Name, t, e.value(d.Value, t), start(d.Value)) }) {
		e.damage(r, wrongValues)
	}
	e.introduce(ParameterName, d.Name, nil, t, param.Default)
	e.Allocate(96)
	r.Class.ByName[name], r.Class.ByName[param.Name] = len(r.Class.Params), len(r.Class.Params)
	r.Class.Params = append(r.Class.Params, param)
}

func (e *Evaluator) declaration(d *syntax.Declaration) (*ir.Type, ir.Ref) {
	t := e.typeOf(d.Type.(*syntax.Type))
	if d.Name.Text == "NAME" {
		failAt(d.Name.Pos, "NAME is reserved")
	}
	return t, e.String(d.Name.Text)
}

func (e *Evaluator) warnUnused(r *ir.Record) {
	for _, param := range r.Class.Params {
		if !param.Used && e.damaged[r] == intact {
			e.warn(param.Pos, "unused-template-argument", "unused template argument: %s", e.Name(param.Name))
		}
	}
}

// recordBody gives r its parents and fields. Only a class that was declared
// earlier can have descendants already.
func (e *Evaluator) recordBody(r *ir.Record, parents []syntax.Parent, body syntax.Items, declared bool) {
	e.scope = e.recordScope(r)
	for _, parent := range parents {
		if !e.attempt(func() { e.parent(r, parent.(*syntax.ClassRef), declared) }) {
			e.damage(r, missingFields)
		}
	}
	items := syntax.Members(body)
	lets := e.applyLets(r)
	if !e.every(len(items), func(i int) { e.item(r, items[i]) }) || !lets {
		e.damage(r, wrongValues)
	}
	e.scope = e.scope.outer
}

func (e *Evaluator) parent(r *ir.Record, ref *syntax.ClassRef, declared bool) {
	class := e.findClass(ref.Name, ref.First)
	if class == r || declared && e.Reaches([]*ir.Record{class}, func(c *ir.Record) bool { return c == r }) {
		failAt(ref.First, "class '%s' cannot inherit from itself", e.Name(r.Name))
	}
	if !e.attempt(func() {
		mark := e.pushArguments(class, ref)
		if e.damaged[class] != intact || e.damaged[r] != intact {
			source.Abort(errFollows)
		}
		e.inherit(r, class, e.stack[mark:], ref.First)
		e.pop(mark)
	}) { // with its fields, the rest of the record can still be checked
		e.damage(r, max(e.damaged[class], wrongValues))
		e.inheritFields(r, class, ref.First)
		e.AddParent(r, class)
	}
}

func (e *Evaluator) item(r *ir.Record, item syntax.Statement) {
	e.at = item.Start()
	switch item := item.(type) {
	case *syntax.Assignment:
		e.letItem(r, item)
	case *syntax.FieldDeclaration:
		e.fieldDeclaration(r, item)
	case *syntax.Defvar:
		if !e.attempt(func() { e.defvar(item) }) {
			e.lose(item)
			source.Abort(errFollows)
		}
	case *syntax.Assert:
		e.addChecks(r, e.assert(item))
	case *syntax.Dump:
		e.addChecks(r, e.dump(item))
	case *syntax.Bad:
		e.damage(r, missingFields)
		e.failUnparsed(item)
	}
}

func (e *Evaluator) fieldDeclaration(r *ir.Record, s *syntax.FieldDeclaration) {
	d := s.Declaration
	var t *ir.Type
	var name ir.Ref
	if !e.attempt(func() { t, name = e.declaration(d) }) {
		e.damage(r, missingFields)
		source.Abort(errFollows)
	}
	if _, taken := e.scope.locals[name]; taken {
		failAt(d.Name.Pos, "'%s' is already a variable", d.Name.Text)
	}
	e.declare(r, ir.Field{Name: name, Type: t, Loose: d.Field}, e.coerce(ir.Unset, t), d.Name.Pos)
	e.Happened(r, ir.Declared, name, d.Name.Pos)
	e.introduce(FieldName, d.Name, s, t, ir.None)
	e.useField(d.Name.Pos, name, r) // it may be declared earlier too
	if d.Value != nil {
		e.store(r, r.Find(name), e.value(d.Value, t), start(d.Value))
	}
}
