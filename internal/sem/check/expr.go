package check

import (
	"go/constant"
	"go/token"
	"slices"
	"sync"

	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/sem/syntax"
)

func (c *checker) expr(e *syntax.Expr) value {
	links := e.Rest
	v := c.chain(c.unary(e.First), &links, 1)
	if e.Yes == nil {
		return v
	}
	condition := c.as(v, lang.Bool)
	switch {
	case condition.Form != lang.Const:
		return c.primitive(v.at, "select", lang.Type{}, v, c.expr(e.Yes), c.expr(e.No))
	case condition.Value != 0:
		c.skipped = true
		return c.expr(e.Yes)
	}
	c.skipped = true
	return c.expr(e.No)
}

// chain applies to x the operators that bind at least as tightly as lowest.
func (c *checker) chain(x value, links *[]*syntax.Link, lowest int) value {
	for len(*links) > 0 && syntax.Precedence((*links)[0].Operator) >= lowest {
		link := (*links)[0]
		*links = (*links)[1:]
		y := c.chain(c.unary(link.Operand), links, syntax.Precedence(link.Operator)+1)
		x = c.binary(link.Pos.Offset, link.Operator, x, y)
	}
	return x
}

// binaryPrimitives gives the name of each binary operator's primitive.
var binaryPrimitives = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for _, p := range lang.Primitives() {
		if p.Operator != "" && len(p.Params) == 2 {
			names[p.Operator] = p.Name
		}
	}
	return names
})

func (c *checker) binary(at int, operator string, x, y value) (result value) {
	switch {
	case x.number != nil && y.number != nil:
		return c.fold(at, operator, x, y)
	case x.space != 0 && y.space != 0 && (operator == "==" || operator == "!="):
		return c.truth(x.at, (x.space == y.space) == (operator == "=="))
	case operator == ">" || operator == ">=":
		result = c.binary(at, "<"+operator[1:], y, x)
	case operator == "!=":
		result = c.primitive(at, "not", lang.Type{}, c.binary(at, "==", x, y))
	case operator == "&&" || operator == "||":
		result.node = c.logical(at, operator, c.as(x, lang.Bool), c.as(y, lang.Bool))
	case binaryPrimitives()[operator] == "":
		c.fail(at, "there is no operator %s", operator)
	default:
		result = c.primitive(at, binaryPrimitives()[operator], lang.Type{}, x, y)
	}
	result.at = x.at
	return result
}

func (c *checker) logical(at int, operator string, x, y *lang.Node) *lang.Node {
	switch decisive := lang.Bit(operator == "||"); {
	case x.Form != lang.Const:
		return c.apply(at, binaryPrimitives()[operator[:1]], lang.Bool, x, y)
	case x.Value == decisive:
		return x
	}
	return y
}

func (c *checker) unary(u *syntax.Unary) value {
	at, indexes := u.Pos.Offset, u.Indexes
	var v value
	if u.Memory != nil {
		m := c.memory(u)
		v, indexes = value{node: c.apply(at, "load", m.typ, m.space, m.address)}, indexes[1:]
	} else {
		v = c.primary(u)
	}
	v.at = at
	for _, index := range indexes {
		v = value{at: at, node: c.index(c.typed(v, lang.U32), index)}
	}
	for _, prefix := range slices.Backward(u.Prefixes) {
		v = c.prefix(at, prefix, v)
	}
	return v
}

func (c *checker) prefix(at int, operator string, v value) value {
	switch {
	case operator == "!":
		n := c.as(v, lang.Bool)
		if n.Form == lang.Const {
			return c.truth(at, n.Value == 0)
		}
		return value{at: at, node: c.apply(at, "not", lang.Bool, n)}
	case operator == "~" && v.number != nil && !v.isFloat:
		return c.number(at, constant.UnaryOp(token.XOR, v.number, 0))
	case operator == "~":
		return c.primitive(at, "not", lang.Type{}, v)
	case v.number != nil && (!v.isFloat || constant.Sign(v.number) != 0): // a number has no -0.0
		return c.number(at, constant.UnaryOp(token.SUB, v.number, 0))
	}
	return c.primitive(at, "neg", lang.Type{}, v)
}

func (c *checker) primary(u *syntax.Unary) value {
	switch at := u.Pos.Offset; {
	case u.Number != "":
		return c.literal(at, u.Number)
	case u.Text != "":
		return value{text: u.Text}
	case u.Group != nil:
		return c.expr(u.Group)
	case u.Array != nil:
		return value{typ: c.typeNamed(u.Array)}
	case u.Call != nil:
		return c.call(at, u.Name, u.Call.Args)
	default:
		return c.named(at, u.Name)
	}
}

func (c *checker) named(at int, name string) value {
	if v := c.lookup(name); v != nil {
		v.unused = false
		return value{node: c.nodeOf(at, v)}
	}
	if alias, ok := c.aliases[name]; ok {
		if alias.number != nil {
			return c.number(at, alias.number)
		}
		return alias
	}
	if t, ok := lang.ParseType(name); ok {
		return value{typ: t}
	}
	if space, ok := lang.SpaceOf(name); ok {
		return value{space: space}
	}
	switch name {
	case "true", "false":
		return c.truth(at, name == "true")
	case "inf", "nan":
		return c.special(at, name)
	}
	c.unknown(at, name)
	return value{}
}

// A memory is the parts of space.type[address].
type memory struct {
	space, address *lang.Node
	typ            lang.Type
}

func (c *checker) memory(u *syntax.Unary) memory {
	at := u.Pos.Offset
	space, t := c.named(at, u.Name).space, c.typeNamed(u.Memory)
	switch {
	case space == 0:
		c.fail(at, "%s is not a space: they are global, flat, lds and scratch", u.Name)
	case len(u.Indexes) == 0 || u.Indexes[0].Low != nil:
		c.fail(at, "memory needs an address, as in %s.%s[address]", u.Name, t)
	case t.Size()%8 != 0:
		c.fail(u.Memory.Pos.Offset, "memory holds whole bytes, which %s is not", t)
	}
	return memory{c.textNode(at, space.String()), c.as(c.expr(u.Indexes[0].High), space.AddressType()), t}
}

func (c *checker) textNode(at int, text string) *lang.Node {
	return c.build(at, lang.Node{Form: lang.Text, Name: text})
}
