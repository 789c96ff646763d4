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
	locals map[ir.Ref]variable
	vars   [2]ir.Ref // of a loop or an operator
	varsAt [2]source.Pos
	record *ir.Record // whose fields are in scope
	class  *ir.Record // whose parameters and NAME are
	binder bool       // vars are an operator's
}

// A variable is a defvar or a defset.
type variable struct {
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
func (e *Evaluator) findLocal(name ir.Ref, text string) (ir.Ref, meaning) {
	for s := e.scope; s != nil; s = s.outer {
		e.Spend(1)
		if v, ok := s.locals[name]; ok {
			return v.value, meaning{VariableName, uint32(v.pos)}
		}
		if i := e.findVar(s, name); i >= 0 {
			return s.vars[i], meaning{VariableName, uint32(s.varsAt[i])}
		}
		if s.record != nil {
			if i := s.record.Find(name); i >= 0 {
				return e.Var(name, s.record.Fields()[i].Type), meaning{FieldName, uint32(s.record.History)}
			}
		}
		if s.class == nil {
			continue
		}
		if i, ok := s.class.Class.ByName[name]; ok {
			param := &s.class.Class.Params[i]
			param.Used = true
			return e.Var(param.Name, param.Type), meaning{ParameterName, uint32(param.Pos)}
		}
		if text == "NAME" {
			return s.class.Class.NameVar, meaning{}
		}
	}
	return ir.None, meaning{}
}

// findVar returns the position of a name in s.vars, or -1.
func (e *Evaluator) findVar(s *scope, name ir.Ref) int {
	for i, v := range s.vars {
		if v != ir.None && e.Node(v).Args[0] == name {
			return i
		}
	}
	return -1
}

// identifier evaluates a name.
func (e *Evaluator) identifier(x *syntax.Ident, unknown naming) ir.Ref {
	name := e.String(x.Name)
	if value, m := e.findLocal(name, x.Name); value != ir.None {
		e.use(x.First, name, m)
		return value
	}
	if unknown == asText {
		if e.record != nil && e.failed > 0 { // the name may be that of a field or variable that is missing
			e.excuseMissingField()
			e.excuse(valueNames, x.Name)
		}
		return name
	}
	if def := *e.Note(name); def != ir.None {
		e.use(x.First, name, meaning{DefName, uint32(e.Node(def).Args[0])})
		return def
	}
	if g, ok := e.globals[name]; ok {
		e.use(x.First, name, meaning{VariableName, uint32(g.pos)})
		return g.value
	}
	if r := e.record; r != nil && r.Name == name && r.Class == nil && e.multiclass == nil {
		return e.Make(ir.OpCast, e.RecordType(r), name, ir.None, ir.None) // the def itself, once it is complete
	}
	e.excuse(valueNames, x.Name)
	if e.excuseMissingField(); e.classes[name] != nil {
		failAt(x.First, "'%s' is a class, not a value: an instance of it is written %s<...>", x.Name, x.Name)
	}
	e.unknown(valueNames, x.First, "name", x.Name, e.hint(x.Name, e.localNames, e.defNames, maps.Keys(e.globals)))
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
		taken = taken || e.findVar(s, name) >= 0
	}
	if taken {
		failAt(x.First, "the variable '%s' of !%s is already defined", x.Name, call.Op)
	}
	return name
}

// body evaluates the last operand of an operator that gives it variables, which its operands from first on name.
func (e *Evaluator) body(call *syntax.Call, first int, want *ir.Type, vars [2]ir.Ref) ir.Ref {
	record, x := e.record, call.Args[len(call.Args)-1]
	e.scope = e.recordScope(record)
	if e.scope.vars, e.scope.binder = vars, true; record == nil {
		e.record = e.noRecord // !instances waits here as it does in a record
	}
	for i, v := range vars {
		if v != ir.None {
			name := call.Args[first+i].(*syntax.Ident)
			e.scope.varsAt[i] = name.First
			e.introduce(VariableName, syntax.Name{Pos: name.First, Text: name.Name}, nil, e.TypeOf(v), ir.None)
		}
	}
	value := e.value(x, want)
	e.scope, e.record = e.scope.outer, record
	return value
}

func (e *Evaluator) defvar(s *syntax.Defvar) {
	name := e.String(s.Name.Text)
	if e.scope.outer == nil {
		wins := e.claimGlobal(s.Name)
		value := e.value(s.Value, nil)
		if e.introduce(VariableName, s.Name, s, e.TypeOf(value), value); wins {
			e.globals[name] = variable{value, s.Name.Pos}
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
		e.scope.locals = map[ir.Ref]variable{}
	}
	e.introduce(VariableName, s.Name, s, e.TypeOf(value), value)
	e.scope.locals[name] = variable{value, s.Name.Pos}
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
