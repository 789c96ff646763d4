package check

import (
	"go/constant"
	"maps"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/sem/syntax"
)

// queries are the calls that ask about a type, or about the type of a value.
var queries = []string{"type_of", "width", "len", "is_float"}

// isPredefined reports whether a call of name means something without a Library.
func isPredefined(name string) bool {
	_, isType := lang.ParseType(name)
	return isType || name == "bits" || name == "declares" || slices.Contains(queries, name) || lang.Overloads(name) != nil
}

func (c *checker) call(at int, name string, args []*syntax.Expr) value {
	if t, isType := c.findType(name); isType {
		c.requireCount(at, name, args, 1)
		return value{node: c.converted(at, c.typed(c.expr(args[0]), t), t)}
	}
	switch {
	case c.aliases[name].function != nil:
		return value{node: c.callFunction(at, c.aliases[name].function, args)}
	case name == "declares":
		c.requireCount(at, name, args, 1)
		if _, isOperand := lang.RoleOf(args[0].Word()); !isOperand {
			c.fail(args[0].Pos.Offset, "declares takes the name of an operand: they are %s", operandNames)
		}
		return c.truth(at, c.operands[args[0].Word()] != nil)
	case slices.Contains(queries, name):
		c.requireCount(at, name, args, 1)
		return c.query(at, name, c.expr(args[0]))
	case name == "bits":
		c.requireCount(at, name, args, 1)
		return value{node: c.unsigned(at, c.typed(c.expr(args[0]), lang.U32))}
	case name == "atomic":
		c.requireCount(at, name, args, 2)
		return value{node: c.atomic(at, args[0], args[1])}
	case name == "load" || name == "store":
		c.fail(at, "memory is read and written as in global.u32[address]")
	case lang.Overloads(name) != nil:
		return c.callPrimitive(at, lang.Overloads(name)[0], args)
	}
	f := c.text.Functions.Find(name)
	if f == nil {
		c.fail(at, "there is no function %s%s", name, spell.Hint(name, slices.Values(c.callableNames())))
	}
	return value{node: c.callFunction(at, f, args)}
}

func (c *checker) callableNames() (names []string) {
	for _, p := range lang.Primitives() {
		names = append(names, p.Name)
	}
	for l := c.text.Functions; l != nil; l = l.Outer {
		names = append(names, slices.Sorted(maps.Keys(l.functions))...)
	}
	return names
}

func (c *checker) requireCount(at int, name string, args []*syntax.Expr, want int) {
	if len(args) != want {
		c.fail(at, "%s takes %s, not %d", name, spell.Count(want, "argument"), len(args))
	}
}

func (c *checker) query(at int, name string, v value) value {
	t := v.typ
	if t.Kind == lang.None {
		t = c.typed(v, lang.U32).Type
	}
	switch name {
	case "width":
		return c.number(at, constant.MakeInt64(int64(t.Size())))
	case "is_float":
		return c.truth(at, t.Kind == lang.Float)
	case "len":
		return c.number(at, constant.MakeInt64(int64(max(t.Len, 1))))
	}
	return value{typ: t}
}

func (c *checker) atomic(at int, place, update *syntax.Expr) *lang.Node {
	u := place.Operand()
	if u == nil || u.Memory == nil || len(u.Prefixes) > 0 || len(u.Indexes) > 1 {
		c.fail(place.Pos.Offset, "atomic takes memory first, as in global.u32[address]")
	}
	m := c.memory(u)
	if size := m.typ.Size(); size != 32 && size != 64 {
		c.fail(place.Pos.Offset, "an atomic has 32 or 64 bits, and %s has %d", m.typ, size)
	}
	outer := c.locals[lang.OldName]
	c.locals[lang.OldName] = &variable{name: lang.OldName, typ: m.typ, readOnly: true, varying: true}
	updated := c.as(c.expr(update), m.typ)
	if c.locals[lang.OldName] = outer; outer == nil {
		delete(c.locals, lang.OldName)
	}
	return c.apply(at, "atomic", m.typ, m.space, m.address, updated)
}

func (c *checker) callPrimitive(at int, p *lang.Primitive, args []*syntax.Expr) value {
	var result lang.Type
	if p.Result.Shape == lang.Named && p.Op != lang.OpConcat {
		c.requireCount(at, p.Name, args, len(p.Params)+1)
		result, args = c.typeOf(args[0]), args[1:]
	}
	c.requireCount(at, p.Name, args, len(p.Params))
	values := make([]value, len(args))
	for i, arg := range args {
		if p.Params[i].Shape != lang.OperandName {
			values[i] = c.expr(arg)
			continue
		}
		if c.operands[arg.Word()] == nil || c.locals[arg.Word()] != nil {
			c.fail(arg.Pos.Offset, "%s takes the name of an operand that the signature declares", p.Name)
		}
		values[i] = value{at: arg.Pos.Offset, text: `"` + arg.Word() + `"`}
	}
	switch p.Op {
	case lang.OpReinterpret:
		return value{node: c.reinterpreted(at, c.typed(values[0], lang.Uint(min(result.Size(), 64))), result)}
	case lang.OpConvert, lang.OpResize:
		return value{node: c.converted(at, c.typed(values[0], result), result)}
	}
	return c.primitive(at, p.Name, result, values...)
}

// primitive applies a primitive, whose T is the type of the first argument that has one.
func (c *checker) primitive(at int, name string, named lang.Type, args ...value) value {
	p := lang.Overloads(name)[0]
	finish := func(t lang.Type) *lang.Node { return c.instantiate(at, p, t, named, args) }
	isFloat := false
	for i, arg := range args {
		if p.Params[i].Shape != lang.Generic {
			continue
		}
		if arg.pending == nil {
			return value{at: at, node: finish(c.typed(arg, lang.U32).Type)}
		}
		isFloat = isFloat || arg.isFloat
	}
	if p.Result.Shape == lang.Generic {
		return value{at: at, pending: finish, isFloat: isFloat}
	}
	return value{at: at, node: finish(lang.U32)}
}

func (c *checker) instantiate(at int, p *lang.Primitive, t, named lang.Type, args []value) *lang.Node {
	nodes := make([]*lang.Node, len(args))
	for i, param := range p.Params {
		switch arg := args[i]; param.Shape {
		case lang.Fixed:
			nodes[i] = c.as(arg, param.Type)
		case lang.Generic:
			nodes[i] = c.as(arg, t)
		case lang.AnyInteger:
			nodes[i] = c.integer(arg)
		default:
			if arg.text == "" {
				c.fail(arg.at, "%s takes a string here", p.Name)
			}
			nodes[i] = c.textNode(arg.at, strings.Trim(arg.text, `"`))
		}
	}
	result := p.Result.Type
	switch {
	case p.Result.Shape == lang.Generic:
		result = t
	case p.Op == lang.OpConcat:
		if t.Bits > 32 {
			c.fail(at, "concat joins halves of at most 32 bits, not %s", t)
		}
		result = lang.Type{Kind: t.Kind, Bits: 2 * t.Bits}
	case p.Result.Shape == lang.Named:
		if result = named; p.Op == lang.OpSaturate && !named.IsInteger() || p.For != nil && !lang.Numbers.Has(named) {
			c.fail(at, "%s cannot give %s", p.Name, named)
		}
	}
	return c.apply(at, p.Name, result, nodes...)
}

// apply returns the node for a primitive whose arguments have their types.
func (c *checker) apply(at int, name string, result lang.Type, args ...*lang.Node) *lang.Node {
	p := lang.Overloads(name)[0]
	if i := p.GenericIndex(); i >= 0 {
		spelling := name
		if p.Operator != "" {
			spelling = p.Operator
		}
		if p = lang.Lookup(name, args[i].Type); p == nil {
			c.fail(at, "%s does not work on %s", spelling, args[i].Type)
		}
	}
	n := c.build(at, lang.Node{Form: lang.Apply, Primitive: p, Type: result}, args...)
	if p.Reach == lang.OfMemory {
		c.varying[n] = true
	}
	return n
}
