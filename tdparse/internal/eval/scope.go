package eval

import (
	"maps"
	"slices"

	"github.com/tdgen/tdgen/tdparse/internal/ir"
	"github.com/tdgen/tdgen/tdparse/internal/source"
	"github.com/tdgen/tdgen/tdparse/internal/syntax"
)

// A scope holds names, which hide one another in the order of these fields.
type scope struct {
	outer  *scope // nil for the top level
	locals map[ir.Ref]ir.Ref
	vars   [2]ir.Ref  // of a loop or an operator
	record *ir.Record // whose fields are in scope
	class  *ir.Record // whose parameters and NAME are
	binder bool       // vars are an operator's
}

// A global is a top-level defvar, or a defset.
type global struct {
	value ir.Ref
	pos   source.Pos
}

// recordScope returns a scope with the fields and parameters of r, which may be nil.
func (e *Evaluator) recordScope(r *ir.Record) *scope {
	s := &scope{outer: e.scope}
	if r != nil && r != e.noRecord && (e.multiclass == nil || r != e.multiclass.header) {
		if s.record = r; r.Class != nil {
			s.class = r
		}
	}
	return s
}

// findLocal returns what a name means in the scopes, or None.
func (e *Evaluator) findLocal(name ir.Ref, text string) ir.Ref {
	for s := e.scope; s != nil; s = s.outer {
		e.Spend(1)
		if value, ok := s.locals[name]; ok {
			return value
		}
		if v := e.findVar(s, name); v != ir.None {
			return v
		}
		if s.record != nil {
			if i := s.record.Find(name); i >= 0 {
				return e.Var(name, s.record.Fields()[i].Type)
			}
		}
		if s.class == nil {
			continue
		}
		if i, ok := s.class.Class.ByName[name]; ok {
			param := &s.class.Class.Params[i]
			param.Used = true
			return e.Var(param.Name, param.Type)
		}
		if text == "NAME" {
			return s.class.Class.NameVar
		}
	}
	return ir.None
}

func (e *Evaluator) findVar(s *scope, name ir.Ref) ir.Ref {
	for _, v := range s.vars {
		if v != ir.None && e.Node(v).Args[0] == name {
			return v
		}
	}
	return ir.None
}

// identifier evaluates a name.
func (e *Evaluator) identifier(x *syntax.Ident, unknown naming) ir.Ref {
	name := e.String(x.Name)
	if value := e.findLocal(name, x.Name); value != ir.None {
		return value
	}
	if unknown == asText {
		return name
	}
	if def := *e.Note(name); def != ir.None {
		return def
	}
	if g, ok := e.globals[name]; ok {
		return g.value
	}
	if r := e.record; r != nil && r.Name == name && r.Class == nil && e.multiclass == nil {
		return e.Make(ir.OpCast, e.RecordType(r), name, ir.None, ir.None) // the def itself, once it is complete
	}
	if e.classes[name] != nil {
		failAt(x.First, "'%s' is a class, not a value: an instance of it is written %s<...>", x.Name, x.Name)
	}
	failAt(x.First, "unknown name '%s'%s", x.Name, e.hint(x.Name, e.localNames, e.defNames, maps.Keys(e.globals)))
	return ir.None
}

func (e *Evaluator) localNames(yield func(ir.Ref) bool) {
	var names []ir.Ref
	for s := e.scope; s != nil; s = s.outer {
		names = slices.AppendSeq(names, maps.Keys(s.locals))
		for _, v := range s.vars {
			if v != ir.None {
				names = append(names, e.Node(v).Args[0])
			}
		}
		if s.record != nil && !s.binder {
			names = slices.AppendSeq(names, fieldNames(s.record))
		}
		if s.class != nil && !s.binder {
			names = slices.AppendSeq(names, maps.Keys(s.class.Class.ByName))
		}
	}
	slices.Values(names)(yield)
}

// boundName returns the name that an operator such as !foreach gives a variable.
func (e *Evaluator) boundName(call *syntax.Call, i int) ir.Ref {
	x, ok := call.Args[i].(*syntax.Ident)
	if !ok {
		failAt(start(call.Args[i]), "operand %d of !%s must be a name", i+1, call.Op)
	}
	name := e.String(x.Name)
	taken := e.scope.record != nil && e.scope.record.Find(name) >= 0
	for s := e.scope; s.binder; s = s.outer {
		taken = taken || e.findVar(s, name) != ir.None
	}
	if taken {
		failAt(x.First, "the variable '%s' of !%s is already defined", x.Name, call.Op)
	}
	return name
}

// body evaluates the last operand of an operator that gives it variables.
func (e *Evaluator) body(x syntax.Expr, want *ir.Type, vars [2]ir.Ref) ir.Ref {
	record := e.record
	e.scope = e.recordScope(record)
	if e.scope.vars, e.scope.binder = vars, true; record == nil {
		e.record = e.noRecord // !instances waits here as it does in a record
	}
	value := e.value(x, want)
	e.scope, e.record = e.scope.outer, record
	return value
}

func (e *Evaluator) defvar(s *syntax.Defvar) {
	name := e.String(s.Name.Text)
	if e.scope.outer == nil {
		wins := e.claimGlobal(s.Name)
		if value := e.value(s.Value, nil); wins {
			e.globals[name] = global{value, s.Name.Pos}
		}
		return
	}
	if _, taken := e.scope.locals[name]; taken {
		failAt(s.Name.Pos, "variable '%s' is already defined in this block", s.Name.Text)
	}
	if e.record != nil && e.record.Find(name) >= 0 {
		failAt(s.Name.Pos, "'%s' is already a field", s.Name.Text)
	}
	value := e.value(s.Value, nil)
	if e.scope.locals == nil {
		e.scope.locals = map[ir.Ref]ir.Ref{}
	}
	e.scope.locals[name] = value
}

// claimGlobal reports whether a new global is to have its name.
func (e *Evaluator) claimGlobal(n syntax.Name) bool {
	name := e.String(n.Text)
	if def := e.DefOf(*e.Note(name)); def != nil {
		if !e.outranks(n.Pos, def.Site.Pos) {
			source.Abort(source.Errorf(n.Pos, "'%s' is already a def", n.Text).With(def.Pos(), "the def is here"))
		}
		e.hideDef(name)
	}
	old, taken := e.globals[name]
	return !taken || !e.keepsPlace(old.pos, n.Pos, "variable", name, n.Pos)
}
