package eval

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/tdparse/internal/ir"
	"github.com/tdgen/tdgen/tdparse/internal/syntax"
)

// A call is a bang operator whose operands are being checked.
type call struct {
	*Evaluator
	x    *syntax.Call
	op   ir.Op
	want *ir.Type
}

const many = math.MaxInt

func (e *Evaluator) call(x *syntax.Call, want *ir.Type) ir.Ref {
	op, ok := e.operators[x.Op]
	if !ok {
		failAt(x.First, "unknown operator '!%s'%s", x.Op, spell.Hint(x.Op, maps.Keys(e.operators)))
	}
	c := call{e, x, op, want}
	c.checkArity()
	t := c.typeArgument()
	switch op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpDiv, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpShl, ir.OpSra, ir.OpSrl:
		return c.uniform(e.IntType, e.IntType)
	case ir.OpStrConcat:
		return c.uniform(e.StringType, e.StringType)
	case ir.OpMatch:
		return c.uniform(e.BitType, e.StringType)
	case ir.OpCon:
		return c.uniform(e.DagType, e.DagType)
	case ir.OpEq, ir.OpNe, ir.OpLe, ir.OpLt, ir.OpGe, ir.OpGt:
		return c.comparison()
	case ir.OpIf:
		return c.choice()
	case ir.OpCond:
		return c.cond()
	case ir.OpSwitch:
		return c.switchCases()
	case ir.OpCast:
		return c.result(t, c.any(0))
	case ir.OpIsA:
		return c.result(e.IntType, c.any(0), e.TypeArg(t))
	case ir.OpExists:
		return c.result(e.IntType, c.ofKind(0, "a string", ir.KindString), e.TypeArg(t))
	case ir.OpInstances:
		pattern := e.String(".*")
		if len(x.Args) > 0 {
			pattern = c.ofKind(0, "a string", ir.KindString)
		}
		return c.result(e.ListType(t), pattern, e.TypeArg(t))
	case ir.OpNot, ir.OpLog2, ir.OpInitialized:
		return c.result(e.IntType, c.any(0))
	case ir.OpRepr, ir.OpToLower, ir.OpToUpper, ir.OpGetDagOpName:
		return c.result(e.StringType, c.any(0))
	case ir.OpSize, ir.OpEmpty:
		return c.result(e.IntType, c.ofKind(0, "a list, string or dag", ir.KindList, ir.KindString, ir.KindDag))
	case ir.OpSubst:
		target, replacement, v := c.any(0), e.value(x.Args[1], want), c.typed(2, want)
		return c.result(e.TypeOf(v), target, replacement, v)
	case ir.OpSubstr:
		c.yields(e.StringType)
		return c.result(e.StringType, c.exactly(0, e.StringType), c.exactly(1, e.IntType), c.optionalInt(2, math.MaxInt64))
	case ir.OpFind:
		c.yields(e.IntType)
		return c.result(e.IntType, c.exactly(0, e.StringType), c.exactly(1, e.StringType), c.optionalInt(2, 0))
	case ir.OpDagOf, ir.OpGetDagOp, ir.OpSetDagOp, ir.OpSetDagOpName, ir.OpGetDagArg, ir.OpGetDagName, ir.OpSetDagArg, ir.OpSetDagName:
		return c.dagOperator(t)
	}
	return c.listOperator()
}

func arity(op ir.Op) (least, most int) {
	switch op {
	case ir.OpAdd, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpStrConcat, ir.OpListConcat, ir.OpCon:
		return 2, many
	case ir.OpCond, ir.OpSwitch:
		return 0, many
	case ir.OpInstances:
		return 0, 1
	case ir.OpRange:
		return 1, 3
	case ir.OpSubstr, ir.OpFind:
		return 2, 3
	case ir.OpFoldl:
		return 5, 5
	}
	switch {
	case op.Binds() || op >= ir.OpIf:
		return 3, 3
	case op >= ir.OpAdd:
		return 2, 2
	}
	return 1, 1
}

func (c call) checkArity() {
	least, most := arity(c.op)
	if n := len(c.x.Args); n < least || n > most {
		count := fmt.Sprint(least)
		if most == many {
			count += " or more"
		} else if most > least {
			count += fmt.Sprint(" to ", most)
		}
		failAt(c.x.First, "the number of operands of %s must be %s, not %d", c.op, count, n)
	}
}

func (c call) typeArgument() *ir.Type {
	needed := c.op == ir.OpCast || c.op == ir.OpIsA || c.op == ir.OpExists || c.op == ir.OpInstances || c.op == ir.OpGetDagArg
	switch t := c.x.Type; {
	case t == nil && needed:
		failAt(c.x.First, "%s needs a type, as in %s<int>(...)", c.op, c.op)
	case t == nil:
	case !needed && c.op != ir.OpGetDagOp:
		failAt(t.First, "%s takes no type", c.op)
	case t.Name == "code":
		failAt(t.First, "an operator cannot take the type code: use string")
	default:
		return c.typeOf(t)
	}
	return nil
}

// result applies the operator to the operands.
func (c call) result(t *ir.Type, operands ...ir.Ref) ir.Ref {
	var a [3]ir.Ref
	copy(a[:], operands)
	c.at = c.x.First
	return c.apply(c.op, t, a[0], a[1], a[2])
}

// yields checks the operator's own type against the one that is wanted.
func (c call) yields(t *ir.Type) {
	if c.want != nil && !c.Convertible(t, c.want) {
		failAt(c.x.First, "expected %s, but %s gives %s", c.TypeName(c.want), c.op, c.TypeName(t))
	}
}

func (c call) reject(i int, v ir.Ref, what string) {
	failAt(start(c.x.Args[i]), "operand %d of %s must be %s, not %s", i+1, c.op, what, c.describe(v))
}

// These evaluate operand i, each with its own demands.

func (c call) any(i int) ir.Ref { return c.value(c.x.Args[i], nil) }

func (c call) typed(i int, want *ir.Type) ir.Ref {
	v := c.value(c.x.Args[i], want)
	if v == ir.Unset {
		c.reject(i, v, "a value with a type")
	}
	return v
}

func (c call) ofKind(i int, what string, kinds ...ir.TypeKind) ir.Ref {
	v := c.any(i)
	if !slices.ContainsFunc(kinds, c.TypeOf(v).Is) {
		c.reject(i, v, what)
	}
	return v
}

// exactly lets Unset pass.
func (c call) exactly(i int, t *ir.Type) ir.Ref {
	v := c.any(i)
	if v != ir.Unset && c.TypeOf(v) != t {
		c.reject(i, v, c.TypeName(t))
	}
	return v
}

func (c call) optionalInt(i int, otherwise int64) ir.Ref {
	if i == len(c.x.Args) {
		return c.Int(otherwise)
	}
	return c.exactly(i, c.IntType)
}

// like needs only that the operand's type and t have one in common.
func (c call) like(i int, t *ir.Type) ir.Ref {
	v := c.typed(i, t)
	if c.Common(t, c.TypeOf(v)) == nil {
		c.reject(i, v, c.TypeName(t))
	}
	return v
}

// uniform evaluates an operator whose operands are all of one type.
func (c call) uniform(result, operand *ir.Type) ir.Ref {
	c.yields(result)
	mark := c.push()
	c.all(len(c.x.Args), func(i int) { c.push(c.like(i, operand)) })
	return c.reduce(result, mark)
}

// reduce applies a binary operator to the operands on the stack, from the right.
func (c call) reduce(t *ir.Type, mark int) ir.Ref {
	if c.at = c.x.First; len(c.stack)-mark > 2 {
		if whole := c.joinKnown(c.op, c.stack[mark:]); whole != ir.None {
			c.pop(mark)
			return whole
		}
	}
	total := c.stack[len(c.stack)-1]
	for i := len(c.stack) - 2; i >= mark; i-- {
		total = c.result(t, c.stack[i], total)
	}
	c.pop(mark)
	return total
}

// joinKnown joins many known strings or lists at once, where doing so by pairs is quadratic.
func (e *Evaluator) joinKnown(op ir.Op, parts []ir.Ref) ir.Ref {
	switch {
	case op == ir.OpStrConcat:
		return e.concatText(parts...)
	case op == ir.OpListConcat && e.Op(parts[0]) == ir.OpList:
		return e.concat(e.TypeOf(parts[0]).Elem, parts...)
	}
	return ir.None
}

func (c call) comparison() ir.Ref {
	c.yields(c.BitType)
	var left ir.Ref
	if c.op == ir.OpEq || c.op == ir.OpNe {
		left = c.ofKind(0, "a number, string or record", ir.KindInt, ir.KindBit, ir.KindBits, ir.KindString, ir.KindRecord)
	} else {
		left = c.numberOrString(0)
	}
	if c.TypeOf(left).Kind == ir.KindRecord { // any two records compare, so finding their common classes is wasted work
		right := c.typed(1, c.TypeOf(left))
		if c.TypeOf(right).Kind != ir.KindRecord {
			c.reject(1, right, "a record")
		}
		return c.result(c.BitType, left, right)
	}
	return c.result(c.BitType, left, c.like(1, c.TypeOf(left)))
}

func (c call) numberOrString(i int) ir.Ref {
	return c.ofKind(i, "a number or string", ir.KindInt, ir.KindBit, ir.KindBits, ir.KindString)
}

func (c call) choice() ir.Ref {
	test := c.any(0)
	arms := []ir.Ref{c.value(c.x.Args[1], c.want), c.value(c.x.Args[2], c.want)}
	return c.result(c.armType(arms), test, arms[0], arms[1])
}

func (c call) armType(values []ir.Ref) *ir.Type {
	t := c.commonType(values, c.x.Last, "the values of this choice")
	if t == nil {
		failAt(c.x.Last, "%s needs a value that is not '?', to give it a type", c.op)
	}
	return t
}

func (c call) cond() ir.Ref {
	var tests, values []ir.Ref
	for i := 0; i < len(c.x.Args); i += 2 {
		tests = append(tests, c.any(i))
		values = append(values, c.value(c.x.Args[i+1], c.want))
	}
	return c.arms(c.armType(values), tests, values)
}

func (c call) arms(t *ir.Type, tests, values []ir.Ref) ir.Ref {
	mark := c.push()
	for i, test := range tests {
		c.push(test, values[i])
	}
	c.at = c.x.First
	return c.Evaluator.cond(c.op, t, c.pop(mark))
}

// switchCases makes a !switch a series of comparisons, and then one that always holds.
func (c call) switchCases() ir.Ref {
	last := len(c.x.Args) - 1
	keys, values := []ir.Ref{c.any(0)}, []ir.Ref(nil)
	for i := 1; i < last; i += 2 {
		keys = append(keys, c.any(i))
		values = append(values, c.value(c.x.Args[i+1], c.want))
	}
	otherwise := c.any(last)
	if c.want != nil {
		otherwise = cmp.Or(c.convert(otherwise, c.want), otherwise)
	}
	if last == 1 {
		failAt(c.x.Last, "!switch needs at least one case before its default")
	}
	values = append(values, otherwise)
	t := c.armType(values)
	c.commonType(keys, c.x.Last, "the key and cases of this !switch")
	var tests []ir.Ref
	for _, key := range keys[1:] {
		tests = append(tests, c.apply(ir.OpEq, c.BitType, keys[0], key, ir.None))
	}
	return c.arms(t, append(tests, c.Int(1)), values)
}

func (c call) dagOperator(t *ir.Type) ir.Ref {
	switch c.op {
	case ir.OpGetDagOp:
		if t = cmp.Or(t, c.AnyRecordType); t.Kind != ir.KindRecord {
			failAt(c.x.Type.First, "the type of !getdagop must be a class")
		}
		return c.result(t, c.any(0))
	case ir.OpSetDagOp:
		c.yields(c.DagType)
		return c.result(c.DagType, c.like(0, c.DagType), c.like(1, c.AnyRecordType))
	case ir.OpSetDagOpName:
		c.yields(c.DagType)
		return c.result(c.DagType, c.like(0, c.DagType), c.like(1, c.StringType))
	case ir.OpGetDagArg:
		c.yields(t)
		return c.result(t, c.like(0, c.DagType), c.numberOrString(1))
	case ir.OpGetDagName:
		c.yields(c.StringType)
		return c.result(c.StringType, c.like(0, c.DagType), c.like(1, c.IntType))
	case ir.OpSetDagArg:
		return c.result(c.DagType, c.any(0), c.ofKind(1, "an index or a name", ir.KindInt, ir.KindString), c.any(2))
	case ir.OpSetDagName:
		return c.result(c.DagType, c.any(0), c.ofKind(1, "an index or a name", ir.KindInt, ir.KindString), c.exactly(2, c.StringType))
	}
	operator, args, names := c.any(0), c.any(1), c.exactly(2, c.ListType(c.StringType))
	if !c.TypeOf(args).Is(ir.KindList) && (args != ir.Unset || names == ir.Unset) {
		c.reject(1, args, "a list")
	}
	return c.result(c.DagType, operator, args, names)
}
