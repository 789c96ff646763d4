package functions

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/sem/check"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A simplifier rewrites one operation's tree into what is worth reading as Go.
// In its result a Call names a helper by its ID, and functions return as Go's do.
type simplifier struct {
	*Set
	operands
	def      *lang.Definition
	called   map[string]*helper // by the names of the operation's functions
	unrolled int                // the rounds of loops that a flow has followed
	refusal  error              // the first reason why the operation can have no function
}

func newSimplifier(s *Set, def *lang.Definition) *simplifier {
	t := &simplifier{Set: s, operands: operands{}, def: def, called: map[string]*helper{}}
	for _, o := range def.Operands {
		t.operands[o.Name] = o
	}
	return t
}

func (t *simplifier) refuse(format string, args ...any) {
	if t.refusal == nil {
		t.refusal = fmt.Errorf(format, args...)
	}
}

// body simplifies the statements of an operation or a function.
func (t *simplifier) body(n *lang.Node) *lang.Node {
	n = t.block(n)
	for unread := unreadLocals(n); len(unread) > 0; unread = unreadLocals(n) {
		n = t.without(n, unread)
	}
	return n
}

func (t *simplifier) block(n *lang.Node) *lang.Node {
	var list []*lang.Node
	for _, s := range n.Args {
		if list = append(list, t.statement(s)...); terminates(with(n, list...)) {
			break
		}
	}
	return with(n, list...)
}

func (t *simplifier) statement(n *lang.Node) []*lang.Node {
	switch {
	case n.Form == lang.Declare && n.Name == check.ReturnedName:
		return nil
	case n.Form == lang.Declare:
		return []*lang.Node{n}
	case n.Form == lang.Assign && n.Args[0].Name == check.ReturnedName:
		return []*lang.Node{bareReturn}
	case n.Form == lang.Assign:
		target, value := t.expression(n.Args[0]), t.effect(n.Args[1])
		if same(target, value) {
			return nil
		}
		return []*lang.Node{assignment(target, value)}
	case n.Form == lang.If:
		return t.branch(n)
	case n.Form == lang.For:
		return []*lang.Node{with(n, t.expression(n.Args[0]), t.expression(n.Args[1]), t.block(n.Args[2]))}
	}
	return t.ifItWrites(t.effect(n))
}

// ifItWrites returns an expression as a statement, if it has an effect.
func (t *simplifier) ifItWrites(n *lang.Node) []*lang.Node {
	if n.Form == lang.Call && len(t.helpers[n.Name].written) > 0 {
		return []*lang.Node{n}
	}
	return nil
}

func (t *simplifier) branch(n *lang.Node) []*lang.Node {
	condition := t.expression(n.Args[0])
	switch {
	case isConstant(condition, 1):
		return t.block(n.Args[1]).Args
	case isConstant(condition, 0) && len(n.Args) == 2:
		return nil
	case isConstant(condition, 0):
		return t.block(n.Args[2]).Args
	}
	yes, no := t.block(n.Args[1]), &lang.Node{Form: lang.Block}
	if len(n.Args) == 3 {
		no = t.block(n.Args[2])
	}
	return ifStatement(condition, yes, no)
}

// ifStatement returns an if that has no empty branch.
func ifStatement(condition, yes, no *lang.Node) []*lang.Node {
	switch n := (&lang.Node{Form: lang.If}); {
	case len(yes.Args) == 0 && len(no.Args) == 0:
		return nil
	case len(no.Args) == 0:
		return []*lang.Node{with(n, condition, yes)}
	case len(yes.Args) == 0:
		return []*lang.Node{with(n, reduced(apply(lang.OpNot, lang.Bool, condition)), no)}
	default:
		return []*lang.Node{with(n, condition, yes, no)}
	}
}

// expression simplifies what must have no effect, since Go leaves open the order of a call and its neighbours.
func (t *simplifier) expression(n *lang.Node) *lang.Node {
	n = t.effect(n)
	if t.ifItWrites(n) != nil {
		t.refuse("calls %s, which assigns an operand or state, inside an expression", t.helpers[n.Name].name)
	}
	return n
}

func (t *simplifier) expressions(list []*lang.Node) []*lang.Node {
	simplified := make([]*lang.Node, len(list))
	for i, n := range list {
		simplified[i] = t.expression(n)
	}
	return simplified
}

// effect simplifies an expression that may be a call with an effect.
func (t *simplifier) effect(n *lang.Node) *lang.Node {
	switch {
	case n.Form == lang.Variable && n.Name == check.ReturnedName:
		return constant(lang.Bool, 0) // or the function would have been left
	case n.Form == lang.Element:
		n = with(n, t.expressions(n.Args)...)
		if index := n.Args[1]; index.Form == lang.Const && index.Value >= uint64(n.Args[0].Type.Len) {
			t.refuse("takes element %d of %s", index.Value, n.Args[0].Type)
		}
	case n.Form == lang.Call:
		return t.call(n)
	case n.Form == lang.Apply:
		return t.primitive(n)
	}
	return n
}

func (t *simplifier) primitive(n *lang.Node) *lang.Node {
	switch op := n.Primitive.Op; {
	case op == lang.OpDPP:
		return t.expression(n.Args[0])
	case op == lang.OpPresent && !t.operands[n.Args[0].Name].Optional:
		return constant(lang.Bool, 1)
	case op == lang.OpOwnBit && n.Args[0].Form == lang.Variable && n.Args[0].Name == "vcc":
		return with(n)
	case op == lang.OpFeature, op == lang.OpField, modifierFields[op] != "":
		return n
	case n.Primitive.Reach == lang.OfMemory:
		t.refuse("accesses memory")
		return constant(n.Type, 0)
	case !isTranslated(n.Primitive):
		t.refuse("calls %s", n.Primitive.Name)
		return constant(n.Type, 0)
	}
	// What a constant condition rules out is not looked at, as in the engine.
	args := []*lang.Node{t.expression(n.Args[0])}
	if n.Primitive.Op == lang.OpSelect && args[0].Form == lang.Const {
		return t.expression(n.Args[2-args[0].Value])
	}
	n = with(n, append(args, t.expressions(n.Args[1:])...)...)
	if applies(n, lang.OpReinterpret) && (n.Type.Len != 0 || args[0].Type.Len != 0) {
		return t.repacked(args[0], n.Type)
	}
	return reduced(n)
}

// reduced folds a primitive whose arguments have been simplified.
func reduced(n *lang.Node) *lang.Node {
	if !slices.ContainsFunc(n.Args, func(arg *lang.Node) bool { return arg.Form != lang.Const }) {
		if bits, ok := evaluate(n, nil); ok {
			return constant(n.Type, bits)
		}
	}
	op, x, y := n.Primitive.Op, n.Args[0], n.Args[len(n.Args)-1]
	if n.Primitive.Commutes && x.Form == lang.Const {
		x, y = y, x
	}
	isShift := op == lang.OpShl || op == lang.OpShr
	switch {
	case op == lang.OpSelect && same(n.Args[1], y):
		return y
	case (op == lang.OpResize || op == lang.OpReinterpret) && x.Type == n.Type:
		return x
	case op == lang.OpNot && applies(x, lang.OpNot):
		return x.Args[0]
	case x.Type.Kind == lang.Float || y.Form != lang.Const:
	case y.Value == 0 && (isShift || op == lang.OpAdd || op == lang.OpSub || op == lang.OpOr || op == lang.OpXor),
		y.Value == 1 && op == lang.OpMul, y.Value == n.Type.Mask() && op == lang.OpAnd:
		return x
	case y.Value == 0 && (op == lang.OpAnd || op == lang.OpMul), y.Value == n.Type.Mask() && op == lang.OpOr:
		return y
	case y.Value < uint64(x.Type.Bits): // go vet objects to any longer shift
	case op == lang.OpShr && x.Type.Kind == lang.Signed:
		return with(n, x, constant(lang.U32, uint64(x.Type.Bits)-1))
	case isShift || op == lang.OpBit:
		return constant(n.Type, 0)
	}
	return n
}

// unreadLocals returns the locals that are only assigned, which Go does not allow.
func unreadLocals(body *lang.Node) map[string]bool {
	unread, reads := map[string]bool{}, map[string]int{}
	for n := range body.All() {
		switch n.Form {
		case lang.Declare:
			unread[n.Name] = true
		case lang.Variable:
			reads[n.Name]++
		case lang.Assign:
			reads[variableOf(n.Args[0]).Name]--
		}
	}
	for name, count := range reads {
		if count > 0 {
			delete(unread, name)
		}
	}
	return unread
}

// without returns a block that neither declares nor assigns some locals.
func (t *simplifier) without(block *lang.Node, locals map[string]bool) *lang.Node {
	var list []*lang.Node
	for _, n := range block.Args {
		switch {
		case n.Form == lang.Declare && locals[n.Name]:
		case n.Form == lang.Assign && locals[variableOf(n.Args[0]).Name]:
			list = append(list, t.ifItWrites(n.Args[1])...)
		case n.Form == lang.If && len(n.Args) == 2:
			list = append(list, ifStatement(n.Args[0], t.without(n.Args[1], locals), with(block))...)
		case n.Form == lang.If:
			list = append(list, ifStatement(n.Args[0], t.without(n.Args[1], locals), t.without(n.Args[2], locals))...)
		case n.Form == lang.For:
			list = append(list, with(n, n.Args[0], n.Args[1], t.without(n.Args[2], locals)))
		default:
			list = append(list, n)
		}
	}
	return with(block, list...)
}
