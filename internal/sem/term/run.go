package term

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A Value is the elements of an array, or one term. It is never changed.
type Value []*Term

// Zero returns the value of a type that has no bit set.
func (b *Builder) Zero(t lang.Type) Value {
	return slices.Repeat(Value{b.Const(int(t.Bits), 0)}, max(int(t.Len), 1))
}

// Run executes statements, as they come from the checker, on terms. The operands
// must all be given, and get their last values. The statements may look at
// other lanes, MODE and the processor, but at nothing else of a wave.
func (b *Builder) Run(def *lang.Definition, operands map[string]Value) (err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case refusal:
			err = thrown.error
		default:
			panic(thrown)
		}
	}()
	r := run{Builder: b, def: def, operands: operands, locals: map[string]Value{}}
	r.statement(def.Body)
	return nil
}

// An UnsupportedError has the text of an unsupported statement that was reached.
type UnsupportedError struct{ Why string }

func (e *UnsupportedError) Error() string { return e.Why }

// A refusal is thrown from deep inside a run.
type refusal struct{ error }

func refuse(format string, args ...any) { panic(refusal{fmt.Errorf(format, args...)}) }

const maxStatements = 1 << 16

type run struct {
	*Builder
	def              *lang.Definition
	operands, locals map[string]Value
	executed         int
}

func (r *run) statement(n *lang.Node) {
	if r.executed++; r.executed > maxStatements {
		refuse("it executes more than %d statements", maxStatements)
	}
	switch n.Form {
	case lang.Block:
		for _, inner := range n.Args {
			r.statement(inner)
		}
	case lang.Declare:
		r.locals[n.Name] = r.Zero(n.Type)
	case lang.Assign:
		r.assign(n.Args[0], r.expression(n.Args[1]))
	case lang.If:
		r.branch(r.expression(n.Args[0])[0], n.Args[1], n.Args[2:])
	case lang.For:
		for i, end := r.fixed(n.Args[0]), r.fixed(n.Args[1]); i < end; i++ {
			r.locals[n.Name] = Value{r.Const(32, i)}
			r.statement(n.Args[2])
		}
	default:
		r.expression(n)
	}
}

func (r *run) fixed(n *lang.Node) uint64 {
	bits, ok := r.expression(n)[0].Constant()
	if !ok {
		refuse("a loop's bound or an array's index is not constant")
	}
	return bits
}

func (r *run) index(array Value, n *lang.Node) uint64 {
	i := r.fixed(n)
	if i >= uint64(len(array)) {
		refuse("an array of %d has no element %d", len(array), i)
	}
	return i
}

func (r *run) assign(target *lang.Node, v Value) {
	switch {
	case target.Form == lang.Element:
		array := slices.Clone(r.expression(target.Args[0]))
		array[r.index(array, target.Args[1])] = v[0]
		r.assign(target.Args[0], array)
	case r.locals[target.Name] != nil:
		r.locals[target.Name] = v
	case r.operands[target.Name] != nil:
		r.operands[target.Name] = v
	default:
		refuse("it assigns %s, which only an instruction can", target.Name)
	}
}

// branch runs both arms of an undecided if, and gives each variable the value from the arm that a lane takes.
func (r *run) branch(condition *Term, yes *lang.Node, otherwise []*lang.Node) {
	no := &lang.Node{Form: lang.Block, Args: otherwise}
	if holds, known := condition.Constant(); known {
		r.statement([...]*lang.Node{no, yes}[holds])
		return
	}
	taken := *r
	taken.operands, taken.locals = maps.Clone(r.operands), maps.Clone(r.locals)
	taken.statement(yes)
	r.executed = taken.executed
	r.statement(no)
	for _, pair := range [...][2]map[string]Value{{taken.operands, r.operands}, {taken.locals, r.locals}} {
		for _, name := range slices.Sorted(maps.Keys(pair[1])) {
			if ifTaken := pair[0][name]; ifTaken != nil && !slices.Equal(ifTaken, pair[1][name]) {
				pair[1][name] = r.choose(condition, ifTaken, pair[1][name])
			}
		}
	}
}

func (r *run) choose(condition *Term, yes, no Value) Value {
	chosen := make(Value, len(yes))
	for i := range chosen {
		chosen[i] = r.Select(condition, yes[i], no[i])
	}
	return chosen
}

func (r *run) expression(n *lang.Node) Value {
	switch n.Form {
	case lang.Const:
		return Value{r.Const(int(n.Type.Bits), n.Value)}
	case lang.Variable:
		return r.variable(n.Name)
	case lang.Element:
		array := r.expression(n.Args[0])
		return Value{array[r.index(array, n.Args[1])]}
	case lang.Call:
		return r.call(n)
	}
	return r.primitive(n)
}

func (r *run) variable(name string) Value {
	if v := r.locals[name]; v != nil {
		return v
	}
	switch name {
	case "lane":
		return Value{r.Lane()}
	case "active":
		return Value{r.Active}
	case "exec":
		return Value{r.Resize(r.Ballot(r.Active), 64)}
	case "mode":
		r.UsedMode = true
		return Value{r.Const(32, uint64(r.Mode))}
	case "wave_size":
		return Value{r.Const(32, uint64(r.Lanes))}
	case "generation":
		return Value{r.Const(32, uint64(r.Generation))}
	}
	if r.operands[name] == nil {
		refuse("it reads %s, which only an instruction can", name)
	}
	return r.operands[name]
}

func (r *run) call(n *lang.Node) Value {
	f := r.def.Functions[slices.IndexFunc(r.def.Functions, func(f *lang.Function) bool { return f.Name == n.Name })]
	locals := map[string]Value{}
	for i, name := range f.Params {
		locals[name] = r.expression(n.Args[i])
	}
	if f.Result.Kind != lang.None {
		locals[lang.ResultName] = r.Zero(f.Result)
	}
	caller := r.locals
	r.locals = locals
	r.statement(f.Body)
	r.locals = caller
	return locals[lang.ResultName]
}

func (r *run) primitive(n *lang.Node) Value {
	p := n.Primitive
	switch p.Op {
	case lang.OpFeature:
		return Value{r.Bool(r.HasFeature(n.Args[0].Name))}
	case lang.OpUnsupported:
		panic(refusal{&UnsupportedError{n.Args[0].Name}})
	case lang.OpReinterpret:
		return r.Regroup(r.expression(n.Args[0]), int(n.Type.Bits))
	case lang.OpBallot, lang.OpOwnBit, lang.OpFromLane:
	default:
		if p.Reach != lang.Pure {
			panic(refusal{errors.New("it calls " + p.Name + ", which only an instruction can")})
		}
	}
	args := make([]*Term, len(n.Args))
	for i, arg := range n.Args {
		args[i] = r.expression(arg)[0]
		if holds, known := args[0].Constant(); known && p.Op == lang.OpSelect {
			return r.expression(n.Args[2-holds])
		}
	}
	switch p.Op {
	case lang.OpBallot:
		return Value{r.Resize(r.Ballot(args[0]), 64)}
	case lang.OpOwnBit:
		return Value{r.OwnBit(args[0])}
	case lang.OpFromLane:
		return Value{r.FromLane(args[0], args[1])}
	}
	var of lang.Type
	if i := p.GenericIndex(); i >= 0 {
		of = n.Args[i].Type
	}
	return Value{r.Apply(p.Op, of, n.Type, args...)}
}
