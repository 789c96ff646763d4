package check

import (
	"strings"

	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/sem/syntax"
)

// maxLanes is the largest wave_size.
const maxLanes = 64

func (c *checker) block(b *syntax.Block) flow {
	defer c.openScope()()
	whole := flow{node: c.build(0, lang.Node{Form: lang.Block})}
	current, last := whole.node, flow{}
	for _, s := range b.Statements {
		at := s.Pos.Offset
		if last.mayReturn && len(last.open) == 0 {
			if c.skipped { // it is reached for other types
				break
			}
			c.fail(at, "this is never reached")
		}
		if last.mayReturn {
			current = c.continuation(at, current, last)
		}
		last = c.statement(s)
		current.Args = append(current.Args, last.node)
		c.depths[whole.node] = max(c.depths[whole.node], c.depths[last.node]+1)
		whole.mayReturn = whole.mayReturn || last.mayReturn
	}
	if whole.open = last.open; !last.mayReturn {
		whole.open = []*lang.Node{current}
	}
	return whole
}

func (c *checker) statement(s *syntax.Statement) flow {
	switch at := s.Pos.Offset; {
	case s.If != nil:
		return c.ifStatement(s.If)
	case s.For != nil:
		return flow{node: c.forStatement(at, s.For)}
	case s.Return != nil:
		return c.returnStatement(at, s.Return)
	case s.Var != nil:
		t := c.typeOf(s.Var.Type)
		if s.Var.Value == nil {
			return flow{node: c.local(at, s.Var.Name, t, nil)}
		}
		return flow{node: c.local(at, s.Var.Name, t, c.as(c.expr(s.Var.Value), t))}
	case s.Simple.Operator != "":
		return flow{node: c.assignment(at, s.Simple)}
	default:
		n := c.expr(s.Simple.Target).node
		if n == nil || n.Form != lang.Call && (n.Form != lang.Apply || n.Primitive.For != nil) {
			c.fail(at, "this value is not used")
		}
		return flow{node: n}
	}
}

func (c *checker) ifStatement(s *syntax.If) flow {
	at, otherwise := s.Condition.Pos.Offset, s.Else
	if otherwise == nil {
		otherwise = new(syntax.Block)
	}
	if s.ElseIf != nil {
		otherwise.Statements = []*syntax.Statement{{Pos: s.ElseIf.Condition.Pos, If: s.ElseIf}}
	}
	condition := c.as(c.expr(s.Condition), lang.Bool)
	if condition.Form == lang.Const {
		// The other branch may not suit these types.
		if c.skipped = true; condition.Value != 0 {
			return c.block(s.Then)
		}
		return c.block(otherwise)
	}
	yes, no := c.block(s.Then), c.block(otherwise)
	return flow{
		node:      c.build(at, lang.Node{Form: lang.If}, condition, yes.node, no.node),
		mayReturn: yes.mayReturn || no.mayReturn,
		open:      append(yes.open, no.open...),
	}
}

func (c *checker) forStatement(at int, s *syntax.For) *lang.Node {
	from, to := c.bound(s.From), c.bound(s.To)
	// Other bounds are known only for an instruction, and the machine limits those.
	count := int64(1)
	if to.Form == lang.Const {
		count = max(int64(to.Value)-int64(from.Value), 1)
	} else if to.Name == "wave_size" {
		count = maxLanes
	}
	c.spend(at, min(count, MaxCost+1))

	defer c.openScope()()
	c.requireFree(at, s.Name)
	counter := c.declare(at, s.Name, lang.U32)
	counter.readOnly = true
	c.loops, c.repeats = c.loops+1, c.repeats*count
	body := c.block(s.Body).node
	c.loops, c.repeats = c.loops-1, c.repeats/count
	return c.build(at, lang.Node{Form: lang.For, Name: counter.name}, from, to, body)
}

func (c *checker) bound(e *syntax.Expr) *lang.Node {
	n := c.integer(c.expr(e))
	if c.varying[n] {
		c.fail(e.Pos.Offset, "a loop's bounds must be constant")
	}
	return c.converted(e.Pos.Offset, n, lang.U32)
}

// local declares a variable, which starts as zero if initial is nil.
func (c *checker) local(at int, name string, t lang.Type, initial *lang.Node) *lang.Node {
	c.requireFree(at, name)
	v := c.declare(at, name, t)
	v.unused, v.varying = true, c.varying[initial]
	declaration := c.build(at, lang.Node{Form: lang.Declare, Name: v.name, Type: t})
	if initial == nil {
		return declaration
	}
	return c.build(at, lang.Node{Form: lang.Block}, declaration, c.assignNode(at, c.nodeOf(at, v), initial))
}

func (c *checker) assignNode(at int, target, v *lang.Node) *lang.Node {
	return c.build(at, lang.Node{Form: lang.Assign}, target, v)
}

func (c *checker) assignment(at int, s *syntax.Simple) *lang.Node {
	u := s.Target.Operand()
	if u == nil || u.Name == "" || u.Call != nil || len(u.Prefixes) > 0 || u.Memory != nil && len(u.Indexes) > 1 {
		c.fail(at, "this cannot be assigned")
	}
	v := c.expr(s.Value)
	if operator := strings.TrimSuffix(s.Operator, "="); operator != "" {
		v = c.binary(at, operator, c.unary(u), v)
	}
	if u.Memory != nil {
		m := c.memory(u)
		return c.apply(at, "store", lang.Type{}, m.space, m.address, c.as(v, m.typ))
	}
	variable := c.lookup(u.Name)
	switch _, isOperand := lang.RoleOf(u.Name); {
	case variable == nil && (isOperand || len(u.Indexes) > 0):
		c.unknown(at, u.Name)
	case variable == nil:
		initial := c.typed(v, lang.U32)
		return c.local(at, u.Name, initial.Type, initial)
	case variable.readOnly:
		c.fail(at, "%s cannot be assigned", u.Name)
	}
	n := c.assignPart(at, c.nodeOf(at, variable), u.Indexes, v)
	variable.varying = variable.varying || c.varying[n]
	return n
}

// assignPart assigns to the part of target that indexes pick.
func (c *checker) assignPart(at int, target *lang.Node, indexes []*syntax.Index, v value) *lang.Node {
	if len(indexes) > 0 && target.Type.Len != 0 {
		target, indexes = c.element(target, indexes[0]), indexes[1:]
	}
	switch len(indexes) {
	case 0:
		return c.assignNode(at, target, c.as(v, target.Type))
	case 1:
		return c.assignNode(at, target, c.withBits(target, indexes[0], v))
	}
	c.fail(indexes[1].Pos.Offset, "this cannot be assigned")
	return nil
}

// flatten dissolves the blocks that lie directly in blocks, and drops each empty else.
// The locals of a body have names of their own, so a longer life does not harm them.
func flatten(n *lang.Node) {
	switch n.Form {
	case lang.Block:
		n.Args = appendStatements(nil, n)
	case lang.If:
		for _, branch := range n.Args[1:] {
			flatten(branch)
		}
		if len(n.Args) == 3 && len(n.Args[2].Args) == 0 {
			n.Args = n.Args[:2]
		}
	case lang.For:
		flatten(n.Args[2])
	}
}

func appendStatements(list []*lang.Node, block *lang.Node) []*lang.Node {
	for _, s := range block.Args {
		if s.Form == lang.Block {
			list = appendStatements(list, s)
		} else {
			flatten(s)
			list = append(list, s)
		}
	}
	return list
}
