package eval

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tdgen/tdgen/tdparse/internal/ir"
	"github.com/tdgen/tdgen/tdparse/internal/source"
	"github.com/tdgen/tdgen/tdparse/internal/syntax"
)

func (e *Evaluator) findClass(name string, pos source.Pos) *ir.Record {
	e.excuse(typeNames, name)
	class := e.classes[e.String(name)]
	switch {
	case class != nil:
		e.use(pos, class.Name, meaning{ClassName, class.ID})
	case e.multiclasses[e.String(name)] != nil:
		failAt(pos, "'%s' is a multiclass, not a class: instantiate it with defm", name)
	default:
		e.unknown(typeNames, pos, "class", name, e.hint(name, maps.Keys(e.classes)))
	}
	return class
}

// pushArguments pushes the arguments of ref, as OpInstance lists them, and returns their mark.
func (e *Evaluator) pushArguments(class *ir.Record, ref *syntax.ClassRef) int {
	mark, ok := e.pushUncastArguments(class, ref)
	e.all(len(ref.Args), func(i int) {
		key, value := e.stack[mark+2*i], e.stack[mark+2*i+1]
		if key == ir.None {
			return
		}
		param := e.param(class, key)
		converted := e.cast(value, param.Type)
		if converted == ir.None {
			failAt(ref.Args[i].Pos, "%s", e.mismatch(param, value))
		}
		e.stack[mark+2*i+1] = converted
	})
	if !ok {
		source.Abort(errFollows)
	}
	return mark
}

// pushUncastArguments pushes None twice for each argument that has an error, and reports whether none has.
func (e *Evaluator) pushUncastArguments(class *ir.Record, ref *syntax.ClassRef) (mark int, ok bool) {
	mark, params, named := e.push(), class.Class.Params, false
	if len(ref.Args) == 0 {
		return mark, true
	}
	e.stack = append(e.stack, make([]ir.Ref, 2*len(ref.Args))...)
	return mark, e.every(min(len(ref.Args), len(params)+1), func(i int) {
		arg, key := &ref.Args[i], e.Int(int64(i))
		switch {
		case i == len(params):
			failAt(arg.Pos, "too many template arguments: '%s' takes %d", ref.Name, len(params))
		case arg.Name != "":
			name := e.String(arg.Name)
			j, ok := class.Class.ByName[name]
			if named = true; !ok {
				failAt(arg.Pos, "'%s' has no template argument '%s'%s", ref.Name, arg.Name, e.hint(arg.Name, maps.Keys(class.Class.ByName)))
			}
			key = params[j].Name
			e.use(arg.Pos, name, meaning{ParameterName, uint32(params[j].Pos)})
		case named:
			named = false // the rest are most likely as they should be
			failAt(arg.Pos, "a positional argument cannot follow a named one")
		}
		value := e.value(arg.Value, e.param(class, key).Type)
		if arg.Name != "" && value == ir.Unset {
			failAt(start(arg.Value), "a named argument cannot be '?'")
		}
		e.stack[mark+2*i], e.stack[mark+2*i+1] = key, value
	})
}

func (e *Evaluator) mismatch(param *ir.Param, value ir.Ref) string {
	return fmt.Sprintf("template argument '%s' is %s, so it cannot be %s", e.Name(param.Name), e.TypeName(param.Type), e.describe(value))
}

func (e *Evaluator) param(class *ir.Record, key ir.Ref) *ir.Param {
	return &class.Class.Params[e.paramIndex(class, key)]
}

func (e *Evaluator) paramIndex(class *ir.Record, key ir.Ref) int {
	if i, ok := e.IntOf(key); ok {
		return int(i)
	}
	return class.Class.ByName[key]
}

// argumentPass returns the pass that gives each parameter its argument or its
// default. If pos is not zero, an argument that is missing or repeated is an error there.
func (e *Evaluator) argumentPass(class *ir.Record, args []ir.Ref, pos source.Pos) *pass {
	params := class.Class.Params
	e.Spend(len(params))
	p := e.newPass()
	for i := range params {
		e.bind(p, params[i].Name, ir.None)
	}
	for i := 0; i < len(args); i += 2 {
		b := &p.bindings[e.paramIndex(class, args[i])]
		if b.value != ir.None {
			failAt(pos, "template argument '%s' is given twice", e.Name(b.name))
		}
		b.value = args[i+1]
	}
	for i := range params {
		if b, param := &p.bindings[i], &params[i]; b.value == ir.None {
			if b.value = param.Default; pos != 0 && !e.Node(param.Default).Complete() {
				source.Abort(source.Errorf(pos, "template argument '%s' has no value", e.Name(param.Name)).
					With(param.Pos, "it is declared here"))
			}
		}
	}
	return p
}

func (e *Evaluator) bindName(p *pass, class *ir.Record, name ir.Ref) {
	e.bind(p, e.Node(class.Class.NameVar).Args[0], name)
}

// inherit makes class a parent of r.
func (e *Evaluator) inherit(r, class *ir.Record, args []ir.Ref, pos source.Pos) {
	e.at = pos
	e.inheritFields(r, class, pos)
	e.addChecks(r, class.Checks...)
	p := e.argumentPass(class, args, pos)
	if r.Class != nil {
		e.bindName(p, class, r.Class.NameVar)
	} else {
		e.bindName(p, class, r.Name)
	}
	e.substituteRecord(p, r)
	e.release(p)
	if len(r.Lineage.Parents) > 0 && e.IsA(e.RecordType(r), class.Class.Type) {
		failAt(pos, "'%s' already inherits from '%s'", e.Name(r.Name), e.Name(class.Name))
	}
	e.AddParent(r, class)
}

// inheritFields gives r the fields of class, with its parameters still in them.
func (e *Evaluator) inheritFields(r, class *ir.Record, pos source.Pos) {
	e.InheritHistory(r, class)
	if len(r.Values) == 0 {
		e.CopyFields(r, class)
		return
	}
	e.Spend(len(class.Values))
	e.Allocate(4 * len(class.Values))
	r.Values = append(make([]ir.Ref, 0, len(r.Values)+len(class.Values)), r.Values...)
	for i, f := range class.Fields() {
		e.declare(r, f, class.Values[i], pos)
	}
}

func (e *Evaluator) addChecks(r *ir.Record, checks ...ir.Check) {
	e.Allocate(12 * len(checks))
	r.Checks = append(r.Checks, checks...)
}

// declare adds a field. If r has one of that name, it keeps its type and takes the value.
func (e *Evaluator) declare(r *ir.Record, f ir.Field, value ir.Ref, pos source.Pos) {
	i := r.Find(f.Name)
	if i < 0 {
		e.AddField(r, f, value)
		return
	}
	t := r.Fields()[i].Type
	if t != f.Type {
		value = e.coerce(value, t)
	}
	if value == ir.None {
		failAt(pos, "'%s' cannot be declared as %s: it is already %s", e.Name(f.Name), e.TypeName(f.Type), e.TypeName(t))
	}
	r.Values[i] = value
}

// The note of an instance holds its def once there is one. Until then it holds
// where the instance is first written, marked by the low bit, which no def has.

// instance returns a class with arguments, which may be on the stack, popped.
func (e *Evaluator) instance(t *ir.Type, args []ir.Ref, pos source.Pos) ir.Ref {
	instance := e.MakeN(ir.OpInstance, t, args)
	if note := e.Note(instance); *note == ir.None {
		*note = ir.Ref(pos<<1 | 1)
	}
	return instance
}

func (e *Evaluator) instancePos(instance ir.Ref) source.Pos {
	note := *e.Note(instance)
	if note&1 == 0 {
		return e.DefOf(note).Site.Pos
	}
	return source.Pos(note >> 1)
}

// instanceValue evaluates Class<arguments>.
func (e *Evaluator) instanceValue(ref *syntax.ClassRef) ir.Ref {
	class := e.findClass(ref.Name, ref.First)
	args := e.pop(e.pushArguments(class, ref))
	if e.damaged[class] != intact {
		source.Abort(errFollows)
	}
	e.release(e.argumentPass(class, args, ref.First))
	instance := e.instance(class.Class.Type, args, ref.First)
	if *e.Note(instance)&1 != 0 && slices.ContainsFunc(e.Operands(e.Node(instance)), e.hasVariables) {
		return instance
	}
	e.at = ref.First
	return e.instantiate(instance)
}

// instantiate returns the anonymous def for an instance, and makes it the first time.
func (e *Evaluator) instantiate(instance ir.Ref) ir.Ref {
	note := e.Note(instance)
	if *note&1 == 0 {
		return *note
	}
	class := e.TypeOf(instance).Classes[0]
	r := e.NewRecord(e.numberedName(e.anonymous), e.instancePos(instance))
	e.anonymous++
	r.Anonymous = true
	e.callers = append(e.callers, e.place)
	e.place = place{record: r, completing: true}
	volatiles := e.volatiles
	e.depth += instantiationDepth

	e.inheritFields(r, class, 0)
	e.addChecks(r, class.Checks...)
	e.AddParent(r, class)
	p := e.argumentPass(class, e.Operands(e.Node(instance)), 0)
	e.substituteRecord(p, r)
	e.release(p)
	p = e.fieldPass(r)
	e.substituteRecord(p, r)
	e.release(p)
	if *e.Note(r.Name) != ir.None {
		failAt(r.Pos(), "this anonymous record needs the name '%s', which a def has taken", e.Name(r.Name))
	}
	e.publish(r)
	e.runChecks(r)

	e.depth -= instantiationDepth
	e.volatiles = volatiles // the def is the same from now on
	e.place, e.callers = e.callers[len(e.callers)-1], e.callers[:len(e.callers)-1]
	*note = e.Def(r)
	return *note
}

// instantiationDepth is what one class within another counts against the limit on depth.
const instantiationDepth = 4
