package eval

import (
	"cmp"
	"slices"

	"github.com/tdgen/tdgen/tdparse/internal/ir"
	"github.com/tdgen/tdgen/tdparse/internal/source"
	"github.com/tdgen/tdgen/tdparse/internal/syntax"
)

// naming says what a name means if no enclosing scope has it.
type naming bool

const (
	asGlobal naming = false
	asText   naming = true // in the name of a def, and after a #
)

func start(x syntax.Expr) source.Pos { return x.Extent().First }

// value evaluates x as far as it can be now. The type that is wanted, if not
// nil, types empty lists and is checked by some operators.
func (e *Evaluator) value(x syntax.Expr, want *ir.Type) ir.Ref { return e.expr(x, want, asGlobal) }

// expr passes want and unknown to the leftmost part of x, whatever follows it.
func (e *Evaluator) expr(x syntax.Expr, want *ir.Type, unknown naming) ir.Ref {
	switch x := x.(type) {
	case *syntax.Ident:
		return e.identifier(x, unknown)
	case *syntax.Int:
		return e.Int(x.Value)
	case *syntax.String:
		if e.at = x.First; x.Code {
			return e.Text(ir.OpCode, x.Value)
		}
		return e.String(x.Value)
	case *syntax.Binary:
		e.at = x.First
		return e.convertInt(x.Value, e.BitsType(int64(x.Width)))
	case *syntax.ClassRef:
		return e.instanceValue(x)
	case *syntax.Call:
		return e.call(x, want)
	case *syntax.Bits:
		return e.bitsValue(x)
	case *syntax.List:
		return e.listValue(x, want)
	case *syntax.Dag:
		return e.dagValue(x)
	case *syntax.Select:
		return e.selectField(x, e.expr(x.X, want, unknown))
	case *syntax.BitSlice:
		return e.bitSlice(x, e.expr(x.X, want, unknown))
	case *syntax.ListSlice:
		return e.listSlice(x, e.expr(x.X, want, unknown))
	case *syntax.Paste:
		return e.paste(x, e.expr(x.X, want, unknown), want)
	}
	return ir.Unset
}

func (e *Evaluator) typeOf(t *syntax.Type) *ir.Type {
	e.at = t.First
	switch t.Name {
	case "bit":
		return e.BitType
	case "int":
		return e.IntType
	case "string", "code":
		return e.StringType
	case "dag":
		return e.DagType
	case "list":
		return e.ListType(e.typeOf(t.Elem))
	case "bits":
		if t.Width < 0 {
			failAt(t.First, "the number of bits is negative")
		}
		return e.BitsType(t.Width)
	}
	if alias, ok := e.aliases[t.Name]; ok {
		e.use(t.First, e.String(t.Name), meaning{TypeName, uint32(alias.pos)})
		return alias.typ
	}
	class := e.findClass(t.Name, t.First)
	if e.damaged[class] == missingFields { // nothing can be said of what has this type
		source.Abort(errFollows)
	}
	return class.Class.Type
}

// pushValues pushes the value of each expression and returns their mark.
func (e *Evaluator) pushValues(xs []syntax.Expr, want *ir.Type) int {
	mark := e.push()
	e.all(len(xs), func(i int) { e.push(e.value(xs[i], want)) })
	return mark
}

func (e *Evaluator) bitsValue(x *syntax.Bits) ir.Ref {
	values := e.pushValues(x.Elems, nil)
	mark := e.push()
	e.at = x.First
	for i := range slices.Backward(x.Elems) {
		v := e.stack[values+i]
		if t, op := e.TypeOf(v), e.Op(v); op == ir.OpBits || op == ir.OpVar && t.Kind == ir.KindBits {
			e.push(e.Operands(e.Node(e.coerce(v, t)))...)
		} else if bit := e.cast(v, e.BitType); bit != ir.None {
			e.push(bit)
		} else {
			failAt(x.First, "element %d of these bits is %s, which is not a bit", i, e.describe(v))
		}
		e.CheckWidth(int64(len(e.stack) - mark))
	}
	bits := e.Bits(e.stack[mark:])
	e.pop(values)
	return bits
}

func (e *Evaluator) listValue(x *syntax.List, want *ir.Type) ir.Ref {
	var wantElem *ir.Type
	if want != nil {
		if wantElem = want.Elem; wantElem == nil {
			failAt(x.First, "expected %s, found a list", e.TypeName(want))
		}
	}
	mark := e.pushValues(x.Elems, wantElem)
	elem := e.commonType(e.stack[mark:], x.Last, "the elements of this list")
	if x.Elem != nil {
		given := e.typeOf(x.Elem)
		if elem != nil && !e.Convertible(elem, given) {
			failAt(x.Last, "the elements of this list are %s, not %s", e.TypeName(elem), e.TypeName(given))
		}
		elem = given
	}
	switch elem = cmp.Or(elem, wantElem); {
	case elem == nil:
		failAt(x.Last, "the type of this list is unknown: write it as [...]<type>")
	case wantElem != nil && !e.Convertible(elem, wantElem):
		failAt(x.Last, "expected %s, found a list of %s", e.TypeName(want), e.TypeName(elem))
	}
	e.at = x.First
	return e.List(elem, e.pop(mark))
}

// commonType returns a type for all the values, or nil if all are Unset.
func (e *Evaluator) commonType(values []ir.Ref, pos source.Pos, what string) *ir.Type {
	var common *ir.Type
	for _, v := range values {
		switch t := e.TypeOf(v); {
		case t == nil || common == nil:
			common = cmp.Or(common, t)
		default:
			both := e.Common(common, t)
			if both == nil {
				failAt(pos, "%s have the types %s and %s, which do not agree", what, e.TypeName(common), e.TypeName(t))
			}
			common = both
		}
	}
	return common
}

func (e *Evaluator) dagValue(x *syntax.Dag) ir.Ref {
	mark := e.push()
	e.all(len(x.Args), func(i int) {
		arg, value, name := &x.Args[i], ir.Unset, ir.None
		if arg.Value != nil {
			value = e.value(arg.Value, nil)
		}
		if arg.Name != "" {
			name = e.String(arg.Name)
		}
		e.push(value, name)
	})
	e.at = x.First
	return e.Dag(e.pop(mark))
}

func (e *Evaluator) selectField(x *syntax.Select, owner ir.Ref) ir.Ref {
	name := e.String(x.Field)
	t := e.FieldType(owner, name)
	if t == nil {
		failAt(x.Last, "%s has no field '%s'%s", e.describe(owner), x.Field, e.hint(x.Field, fieldNames(e.owners(owner)...)))
	}
	e.useSelected(x.Last, name, owner)
	e.at = x.Last
	return e.foldField(t, owner, name)
}

// owners returns the records whose fields a value has.
func (e *Evaluator) owners(value ir.Ref) []*ir.Record {
	if def := e.DefOf(value); def != nil {
		return []*ir.Record{def}
	}
	if value == ir.Unset {
		return nil
	}
	return e.TypeOf(value).Classes
}

func (e *Evaluator) paste(x *syntax.Paste, left ir.Ref, want *ir.Type) ir.Ref {
	pos := x.X.Extent().Next
	op, t := ir.OpStrConcat, e.StringType
	var right ir.Ref
	switch isList := e.TypeOf(left).Is(ir.KindList); {
	case isList && x.Y == nil:
		return left
	case isList:
		op, t, right = ir.OpListConcat, e.TypeOf(left), e.value(x.Y, want)
	case x.Y == nil:
		left, right = e.pasted(left, pos), e.String("")
	default:
		left = e.pasted(left, pos)
		right = e.pasted(e.expr(x.Y, nil, asText), pos)
	}
	e.at = pos
	return e.apply(op, t, left, right, ir.None)
}

func (e *Evaluator) pasted(v ir.Ref, pos source.Pos) ir.Ref {
	if v == ir.Unset {
		failAt(pos, "cannot paste '?'")
	}
	return e.apply(ir.OpCast, e.StringType, v, ir.None, ir.None)
}
