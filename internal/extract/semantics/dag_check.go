package semantics

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/tdparse"
)

// maxNodes bounds an expression, since TableGen can double a dag at each step.
const maxNodes = 256

// A domain is the set of types that an operator works on.
type domain struct {
	name     string
	contains func(Type) bool
}

var (
	anything = domain{"any type", func(Type) bool { return true }}
	integers = domain{"integers", Type.Integer}
	floats   = domain{"floats", Type.Float}
	// The run time rounds through a double, which is exact only for narrower types.
	narrowFloats = domain{"floats of up to 32 bits", func(t Type) bool { return t.Float() && t != F64 }}
	arithmetic   = domain{"integers, and floats of up to 32 bits", func(t Type) bool { return t != Bool && t != F64 }}
	numbers      = domain{"integers and floats", func(t Type) bool { return t != Bool }}
	logical      = domain{"integers and Bool", func(t Type) bool { return !t.Float() }}
	words        = domain{"U32", func(t Type) bool { return t == U32 }}
)

// A role says how an operand's type relates to the type T of its operator.
type role uint8

const (
	same      role = iota // T
	count                 // any integer
	condition             // Bool
)

type signature struct {
	domain   domain
	operands []role
	compares bool // the result is Bool and not T
}

var (
	one, two, three = []role{same}, []role{same, same}, []role{same, same, same}

	signatures = map[Operator]signature{
		Add: {arithmetic, two, false}, Sub: {arithmetic, two, false}, Mul: {arithmetic, two, false},
		Min: {numbers, two, false}, Max: {numbers, two, false},
		AddSat: {integers, two, false}, SubSat: {integers, two, false},
		And: {logical, two, false}, Or: {logical, two, false}, Xor: {logical, two, false}, Not: {logical, one, false},
		Shl: {integers, []role{same, count}, false}, Shr: {integers, []role{same, count}, false},
		Reverse: {integers, one, false}, Permute: {words, three, false},
		Eq: {numbers, two, true}, Ne: {numbers, two, true}, Lt: {numbers, two, true},
		Le: {numbers, two, true}, Gt: {numbers, two, true}, Ge: {numbers, two, true},
		Unordered: {floats, two, true},
		Select:    {anything, []role{condition, same, same}, false},
		Fma:       {narrowFloats, three, false},
		Sqrt:      {narrowFloats, one, false}, Exp2: {narrowFloats, one, false}, Log2: {narrowFloats, one, false},
	}
)

func typeOf(rec *tdparse.Record) (Type, error) {
	if rec == nil {
		return "", errors.New("a type is missing")
	}
	t := Type(strings.ToLower(rec.Name()))
	if t.Bits() == 0 || !rec.IsA("LaneType") {
		return "", fmt.Errorf("%s is not one of tdgen's types, which are a closed set", rec.Name())
	}
	return t, nil
}

func operatorOf(rec *tdparse.Record) (Operator, error) {
	if rec == nil {
		return "", errors.New("an operator is missing")
	}
	op := Operator(rec.Name())
	if _, ok := signatures[op]; !ok || !rec.IsA("LaneOperator") {
		return "", fmt.Errorf("%s is not one of tdgen's operators, which are a closed set", rec.Name())
	}
	return op, nil
}

// A reader turns one dag into an Expr in which only variables and conversions
// have types.
type reader struct {
	variables map[string]Type
	nodes     int
}

func (r *reader) read(arg tdparse.DagArg) (*Expr, error) {
	if r.nodes++; r.nodes > maxNodes {
		return nil, fmt.Errorf("the expression has more than %d parts", maxNodes)
	}
	if name := strings.TrimPrefix(arg.Name, "$"); name != "" {
		t, ok := r.variables[name]
		switch {
		case arg.Value.Kind() != tdparse.Unset:
			return nil, fmt.Errorf("write $%s alone, without %s", name, arg.Value)
		case !ok:
			return nil, fmt.Errorf("there is no $%s here, only $%s", name, strings.Join(slices.Sorted(maps.Keys(r.variables)), ", $"))
		}
		return &Expr{Operator: Variable, Type: t, Name: name}, nil
	}
	if n, ok := arg.Value.Int(); ok {
		return &Expr{Operator: Literal, Value: n}, nil
	}
	if arg.Value.Kind() != tdparse.Dag {
		return nil, fmt.Errorf("%s is not a source, an integer or an operation", arg.Value)
	}
	head, args := arg.Value.Dag()
	e := &Expr{Operator: Convert}
	var err error
	if rec := head.Record(); rec != nil && rec.IsA("LaneType") {
		e.Type, err = typeOf(rec)
	} else {
		e.Operator, err = operatorOf(rec)
	}
	if err != nil {
		return nil, err
	}
	for _, arg := range args {
		operand, err := r.read(arg)
		if err != nil {
			return nil, err
		}
		e.Args = append(e.Args, operand)
	}
	return e, nil
}

// compile reads a dag and checks that it has the wanted type.
func compile(dag tdparse.Value, variables map[string]Type, want Type) (*Expr, error) {
	r := reader{variables: variables}
	e, err := r.read(tdparse.DagArg{Value: dag})
	if err != nil {
		return nil, err
	}
	return checkDag(e, want)
}

// natural returns the type that e has whatever surrounds it, or "" if it takes
// its type from its context, as a literal does.
func natural(e *Expr) Type {
	switch {
	case e.Type != "" || e.Operator == Literal:
		return e.Type
	case signatures[e.Operator].compares:
		return Bool
	}
	return operandType(e)
}

func operandType(e *Expr) Type {
	roles := signatures[e.Operator].operands
	for i, arg := range e.Args[:min(len(e.Args), len(roles))] {
		if roles[i] != same {
			continue
		}
		if t := natural(arg); t != "" {
			return t
		}
	}
	return ""
}

// checkDag types e, and returns it without the conversions that change nothing.
func checkDag(e *Expr, want Type) (*Expr, error) {
	if t := natural(e); t != "" && t != want {
		return nil, fmt.Errorf("%s is %s, but %s is needed", e, t, want)
	}
	switch e.Operator {
	case Variable:
		return e, nil
	case Literal:
		e.Type = want
		if !want.Integer() || !fits(e.Value, want) {
			return nil, fmt.Errorf("%d is not a value of type %s", e.Value, want)
		}
		return e, nil
	case Convert:
		return checkConversion(e)
	}
	return checkOperator(e, want)
}

func fits(n int64, t Type) bool {
	if t.Signed() {
		return n>>(t.Bits()-1) == 0 || n>>(t.Bits()-1) == -1
	}
	return t == U64 || n>>t.Bits() == 0
}

func checkConversion(e *Expr) (*Expr, error) {
	if len(e.Args) != 1 {
		return nil, fmt.Errorf("a conversion takes 1 operand, but %s has %d", e, len(e.Args))
	}
	from := natural(e.Args[0])
	if from == "" {
		from = e.Type
	}
	arg, err := checkDag(e.Args[0], from)
	switch {
	case err != nil || from == e.Type:
		return arg, err
	case arg.Operator == Literal:
		return checkDag(&Expr{Operator: Literal, Value: arg.Value}, e.Type)
	case e.Type == Bool || from.Float() != e.Type.Float():
		return nil, fmt.Errorf("there is no conversion from %s to %s", from, e.Type)
	}
	e.Args[0] = arg
	return e, nil
}

func checkOperator(e *Expr, want Type) (*Expr, error) {
	sig := signatures[e.Operator]
	if len(e.Args) != len(sig.operands) {
		return nil, fmt.Errorf("%s takes %d operands, but %s has %d", e.Operator, len(sig.operands), e, len(e.Args))
	}
	t := want
	if sig.compares {
		t = operandType(e)
	}
	if t == "" {
		return nil, fmt.Errorf("nothing gives the operands of %s a type", e)
	}
	if !sig.domain.contains(t) {
		return nil, fmt.Errorf("%s works on %s, not on %s", e.Operator, sig.domain.name, t)
	}
	for i, arg := range e.Args {
		argType := t
		switch sig.operands[i] {
		case condition:
			argType = Bool
		case count:
			if argType = natural(arg); !argType.Integer() {
				argType = U32
			}
		}
		checked, err := checkDag(arg, argType)
		if err != nil {
			return nil, err
		}
		e.Args[i] = checked
	}
	// Go would evaluate such an expression exactly and refuse one that wraps.
	if !slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Operator != Literal }) {
		return nil, fmt.Errorf("%s is a constant: write its value", e)
	}
	e.Type = want
	return e, nil
}
