package functions

import (
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// with returns a copy of n that has other arguments.
func with(n *lang.Node, args ...*lang.Node) *lang.Node {
	changed := *n
	changed.Args = args
	return &changed
}

func constant(t lang.Type, bits uint64) *lang.Node {
	return &lang.Node{Form: lang.Const, Type: t, Value: bits & t.Mask()}
}

func isConstant(n *lang.Node, bits uint64) bool { return n.Form == lang.Const && n.Value == bits }

func variable(name string, t lang.Type) *lang.Node {
	return &lang.Node{Form: lang.Variable, Name: name, Type: t}
}

// variableOf returns the variable that an assignment's target is, or is an element of.
func variableOf(target *lang.Node) *lang.Node {
	if target.Form == lang.Element {
		return target.Args[0]
	}
	return target
}

func apply(op lang.Op, result lang.Type, args ...*lang.Node) *lang.Node {
	return &lang.Node{Form: lang.Apply, Primitive: op.On(args[0].Type), Type: result, Args: args}
}

func applies(n *lang.Node, op lang.Op) bool { return n.Form == lang.Apply && n.Primitive.Op == op }

func assignment(target, value *lang.Node) *lang.Node {
	return &lang.Node{Form: lang.Assign, Args: []*lang.Node{target, value}}
}

// returnOf returns a return statement. Here, assigning a function's result leaves the function.
func returnOf(value *lang.Node) *lang.Node {
	return assignment(variable(lang.ResultName, value.Type), value)
}

// bareReturn leaves a function that has no result.
var bareReturn = returnOf(&lang.Node{Form: lang.Const})

func isReturn(n *lang.Node) bool { return n.Form == lang.Assign && n.Args[0].Name == lang.ResultName }

// terminates reports whether control never gets past a statement.
func terminates(n *lang.Node) bool {
	switch n.Form {
	case lang.Block:
		return len(n.Args) > 0 && terminates(n.Args[len(n.Args)-1])
	case lang.If:
		return len(n.Args) == 3 && terminates(n.Args[1]) && terminates(n.Args[2])
	}
	return isReturn(n)
}

// mentions reports whether a variable occurs in n, outside the functions that it calls.
func mentions(n *lang.Node, name string) bool {
	for inner := range n.All() {
		if inner.Form == lang.Variable && inner.Name == name {
			return true
		}
	}
	return false
}

func same(x, y *lang.Node) bool { return x.Form == y.Form && x.String() == y.String() }

// evaluate returns the bits of an expression, if they follow from those of some variables.
func evaluate(n *lang.Node, known map[string]uint64) (bits uint64, ok bool) {
	switch {
	case n.Form == lang.Const:
		return n.Value, true
	case n.Form == lang.Variable:
		bits, ok = known[n.Name]
		return bits, ok
	case n.Form != lang.Apply || n.Primitive.For == nil || n.Primitive.UsesMode || n.Type.Len != 0:
		return 0, false
	}
	var args [3]uint64
	for i, arg := range n.Args {
		if args[i], ok = evaluate(arg, known); !ok {
			return 0, false
		}
	}
	generic := n.Args[max(n.Primitive.GenericIndex(), 0)].Type
	return n.Primitive.For(generic, n.Type)(nil, args[0], args[1], args[2]) & n.Type.Mask(), true
}
