package translate

import (
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A variable is a local, an operand or a piece of state, as the statements have left it so far.
type variable struct {
	name     string
	value    value
	assigned bool
}

// find returns the position of a variable, or -1.
func (t *run) find(name string) int {
	for i := len(t.variables) - 1; i >= 0; i-- {
		if (i >= t.frame || i < t.shared) && t.variables[i].name == name {
			return i
		}
	}
	return -1
}

func (t *run) declare(name string, v value) {
	t.variables = append(t.variables, variable{name: name, value: v})
}

func (t *run) statement(n *lang.Node) {
	if t.work++; t.work > maxWork {
		refuse("its semantics are too long")
	}
	switch n.Form {
	case lang.Block:
		outer := len(t.variables)
		for _, inner := range n.Args {
			t.statement(inner)
		}
		t.variables = t.variables[:outer]
	case lang.Declare:
		t.declare(n.Name, t.constant(n.Type, 0))
	case lang.Assign:
		t.assign(n.Args[0], t.expression(n.Args[1]))
	case lang.If:
		t.branch(t.expression(n.Args[0]), func(holds bool) {
			if holds {
				t.statement(n.Args[1])
			} else if len(n.Args) > 2 {
				t.statement(n.Args[2])
			}
		})
	case lang.For:
		first, end := t.fixed(n.Args[0], "a loop's bound"), t.fixed(n.Args[1], "a loop's bound")
		for i := first; i < end; i++ {
			t.declare(n.Name, t.constant(lang.U32, i))
			t.statement(n.Args[2])
			t.variables = t.variables[:len(t.variables)-1]
		}
	default:
		t.expression(n)
	}
}

// fixed returns the value of an expression that must be known by now.
func (t *run) fixed(n *lang.Node, what string) uint64 {
	bits, ok := t.expression(n).known()
	if !ok {
		refuse("%s is not constant", what)
	}
	return bits
}

func (t *run) index(array value, n *lang.Node) int {
	i := t.fixed(n, "an array's index")
	if i >= uint64(array.Len) {
		refuse("%s has no element %d", array.Type, i)
	}
	return int(i)
}

func (t *run) assign(target *lang.Node, v value) {
	if target.Form == lang.Element {
		array := t.expression(target.Args[0])
		t.assign(target.Args[0], t.withElement(array, t.index(array, target.Args[1]), v))
		return
	}
	i := t.find(target.Name)
	if i < 0 {
		refuse("%s cannot be assigned", target.Name)
	}
	t.variables[i].value, t.variables[i].assigned = v, true
}

// branch runs arm(true) where a condition holds and arm(false) where it does not.
// Afterwards each variable has, in each lane, what that lane's arm gave it.
func (t *run) branch(condition value, arm func(holds bool)) {
	if holds, known := condition.known(); known {
		arm(holds != 0)
		return
	}
	saved := t.newValues(len(t.variables))
	for i := range saved {
		saved[i] = t.variables[i].value
	}
	t.under(condition, func() { arm(true) })
	for i := range saved {
		saved[i], t.variables[i].value = t.variables[i].value, saved[i]
	}
	t.under(t.not(condition), func() { arm(false) })
	for i := range saved {
		t.variables[i].value = t.choose(condition, saved[i], t.variables[i].value)
	}
}

// under records steps that matter only where a condition holds, and that are skipped if it holds nowhere.
func (t *run) under(condition value, body func()) {
	path, care := t.path, t.care
	tested, inverted := t.negated(condition)
	if !inverted {
		tested = condition
	}
	skip := step{Detail: detailOf(detailKey{form: micro.Skip, inverted: inverted}), in: [3][]word{tested.words}, mask: t.truth(true).words}
	if condition.varies() {
		skip.mask = care.words
	}
	t.covered(skip, func() {
		t.path = t.binary(lang.OpAnd, path, condition)
		if condition.varies() && !t.semantics.crossesLanes && !t.shuffle.used {
			t.care = t.binary(lang.OpAnd, condition, care)
		}
		body()
	})
	t.path, t.care = path, care
}

// covered records a Skip or an Atomic, and the steps that it covers.
func (t *run) covered(head step, body func()) {
	first := len(t.steps)
	t.add(head, 0, 0)
	body()
	t.add(step{}, 0, 0)
	for i := first; i < len(t.steps); i++ {
		t.steps[i].closed = true
	}
}

// reached returns the lanes that are active and reach the statement being run.
func (t *run) reached() value {
	if !t.semantics.crossesLanes && !t.shuffle.used {
		return t.care
	}
	return t.binary(lang.OpAnd, t.path, t.active)
}

func (t *run) expression(n *lang.Node) value {
	t.work++
	switch n.Form {
	case lang.Const:
		return t.constant(n.Type, n.Value)
	case lang.Variable:
		if n.Name == "flat_scratch" {
			t.needsMachine(n.Name)
		}
		if i := t.find(n.Name); i >= 0 {
			return t.variables[i].value
		}
		return t.fixedState(n.Name)
	case lang.Element:
		array := t.expression(n.Args[0])
		return array.elements[t.index(array, n.Args[1])]
	case lang.Call:
		return t.call(n)
	case lang.Apply:
		return t.primitive(n)
	}
	refuse("its code has %s in the place of a value", n)
	return value{}
}

func (t *run) arguments(nodes []*lang.Node) []value {
	args := t.newValues(len(nodes))
	for i, n := range nodes {
		args[i] = t.expression(n)
	}
	return args
}

func (t *run) primitive(n *lang.Node) value {
	op := n.Primitive.Op
	if n.Primitive.For == nil {
		return t.machinePrimitive(n)
	}
	args := t.newValues(len(n.Args))
	for i := range args {
		args[i] = t.expression(n.Args[i])
		// What a known condition rules out is not looked at, so it may hold what this instruction lacks.
		if holds, known := args[0].known(); i == 0 && known && args[0].Type == lang.Bool {
			switch {
			case op == lang.OpSelect:
				return t.expression(n.Args[2-holds])
			case op == lang.OpAnd && holds == 0, op == lang.OpOr && holds == 1:
				return args[0]
			}
		}
	}
	return t.apply(op, n.Type, args...)
}

func (t *run) call(n *lang.Node) (result value) {
	f := t.semantics.functions[n.Name]
	if f == nil || len(f.Params) != len(n.Args) || t.depth >= maxDepth {
		refuse("its code cannot call %s", n.Name)
	}
	args, caller := t.arguments(n.Args), t.frame
	t.frame = len(t.variables)
	t.depth++
	if f.Result.Kind != lang.None {
		t.declare(lang.ResultName, t.constant(f.Result, 0))
	}
	for i, name := range f.Params {
		t.declare(name, args[i])
	}
	t.statement(f.Body)
	if f.Result.Kind != lang.None {
		result = t.variables[t.frame].value
	}
	t.variables, t.frame = t.variables[:t.frame], caller
	t.depth--
	return result
}
