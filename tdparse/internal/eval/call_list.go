package eval

import "github.com/tdgen/tdgen/tdparse/internal/ir"

func (c call) listOperator() ir.Ref {
	switch c.op {
	case ir.OpListConcat, ir.OpListRemove:
		return c.joinLists()
	case ir.OpListSplat:
		v := c.typed(0, nil)
		t := c.ListType(c.TypeOf(v))
		c.yields(t)
		return c.result(t, v, c.ofKind(1, "an int", ir.KindInt))
	case ir.OpInterleave:
		c.yields(c.StringType)
		list := c.list(0)
		if kind := c.TypeOf(list).Elem.Kind; kind > ir.KindString {
			c.reject(0, list, "a list of strings or numbers")
		}
		return c.result(c.StringType, list, c.ofKind(1, "a string", ir.KindString))
	case ir.OpRange:
		return c.numbers()
	case ir.OpFoldl:
		return c.fold()
	case ir.OpForeach, ir.OpFilter, ir.OpSort:
		return c.comprehension()
	}
	list := c.list(0)
	elem := c.TypeOf(list).Elem
	if elems, known := c.OperandsOf(list, ir.OpList); known {
		if len(elems) == 0 || elems[0] == ir.Unset {
			c.reject(0, list, "a list whose first element has a type")
		}
		elem = c.TypeOf(elems[0])
	}
	if c.op == ir.OpHead || c.op == ir.OpFlatten && elem.Kind == ir.KindList {
		return c.result(elem, list)
	}
	return c.result(c.ListType(elem), list)
}

func (c call) list(i int) ir.Ref { return c.ofKind(i, "a list", ir.KindList) }

// joinLists widens the type that it wants with each operand.
func (c call) joinLists() ir.Ref {
	t, mark := c.want, c.push()
	for i := range c.x.Args {
		if t == nil {
			c.push(c.list(i))
			t = c.TypeOf(c.stack[mark])
			continue
		}
		v := c.like(i, t)
		if t = c.Common(t, c.TypeOf(v)); t.Kind != ir.KindList {
			c.reject(i, v, "a list")
		}
		c.push(v)
	}
	return c.reduce(t, mark)
}

// numbers evaluates !range.
func (c call) numbers() ir.Ref {
	ints := c.ListType(c.IntType)
	if len(c.x.Args) == 1 {
		end := c.ofKind(0, "an int or a list", ir.KindInt, ir.KindList)
		if c.TypeOf(end) != c.IntType {
			end = c.apply(ir.OpSize, c.IntType, end, ir.None, ir.None)
		}
		return c.result(ints, c.Int(0), end, c.Int(1))
	}
	operands := []ir.Ref{ir.None, ir.None, c.Int(1)}
	for i := range c.x.Args {
		operands[i] = c.ofKind(i, "an int", ir.KindInt)
	}
	return c.result(ints, operands...)
}

func (c call) fold() ir.Ref {
	first, list := c.typed(0, nil), c.list(1)
	t, total, elem := c.TypeOf(first), c.boundName(c.x, 2), c.boundName(c.x, 3)
	if total == elem {
		failAt(start(c.x.Args[3]), "the two variables of !foldl have one name")
	}
	body := c.body(c.x, 2, nil, [2]ir.Ref{c.Var(total, t), c.Var(elem, c.TypeOf(list).Elem)})
	if c.TypeOf(body) != t {
		failAt(c.x.Last, "!foldl starts with %s, so it cannot go on with %s", c.describe(first), c.describe(body))
	}
	c.at = c.x.First
	return c.foldl(t, [5]ir.Ref{first, list, total, elem, body})
}

func (c call) comprehension() ir.Ref {
	name, over := c.boundName(c.x, 0), c.any(1)
	t := c.TypeOf(over)
	if c.op == ir.OpForeach && t == c.DagType {
		c.yields(t)
		return c.result(t, name, over, c.body(c.x, 0, nil, [2]ir.Ref{c.Var(name, t)}))
	}
	var want *ir.Type
	switch {
	case !t.Is(ir.KindList):
		c.reject(1, over, "a list")
	case c.want == nil:
	case c.want.Kind != ir.KindList:
		c.yields(t)
	case c.op == ir.OpForeach:
		want = c.want.Elem
	case c.op == ir.OpFilter:
		want = c.IntType
	}
	body := c.body(c.x, 0, want, [2]ir.Ref{c.Var(name, t.Elem)})
	if c.op == ir.OpForeach {
		if body == ir.Unset {
			c.reject(2, body, "a value with a type")
		}
		t = c.ListType(c.TypeOf(body))
	}
	return c.result(t, name, over, body)
}
