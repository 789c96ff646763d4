package functions

import (
	"fmt"
	"go/token"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/base/float"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// An expr is a Go expression.
type expr struct {
	jen.Code
	precedence int
	untyped    bool // it is a constant that takes its type from its context
}

func primary(code jen.Code) expr { return expr{Code: code, precedence: token.HighestPrec} }

// within returns the expression, in brackets if it binds less tightly than its place needs.
func (e expr) within(precedence int) *jen.Statement {
	if e.precedence < precedence {
		return jen.Parens(e)
	}
	return jen.Add(e)
}

func unary(operator token.Token, x expr) expr {
	return expr{Code: jen.Op(operator.String()).Add(x.within(token.HighestPrec)), precedence: token.UnaryPrec}
}

func binary(x expr, operator token.Token, y expr) expr {
	p := operator.Precedence()
	return expr{Code: x.within(p).Op(operator.String()).Add(y.within(p + 1)), precedence: p}
}

func called(function *jen.Statement, args ...expr) expr {
	list := make([]jen.Code, len(args))
	for i, arg := range args {
		list[i] = arg
	}
	return primary(function.Call(list...))
}

func number(text string) expr {
	e := expr{Code: jen.Id(text), precedence: token.HighestPrec, untyped: true}
	if text[0] == '-' {
		e.precedence = token.UnaryPrec
	}
	return e
}

func small(n int) expr { return number(strconv.Itoa(n)) }

// container returns the smallest of Go's integers that holds one of the language's.
// A value in it is always extended, by its sign if it has one.
func container(t lang.Type) lang.Type {
	bits := uint8(8)
	for bits < t.Bits {
		bits *= 2
	}
	return lang.Type{Kind: t.Kind, Bits: bits}
}

// isOdd reports whether Go has no integer of an integer's size.
func isOdd(t lang.Type) bool { return container(t).Bits != t.Bits }

func goType(t lang.Type) *jen.Statement {
	switch {
	case t.Len != 0:
		return jen.Index(jen.Lit(int(t.Len))).Add(goType(t.Element()))
	case t.Kind == lang.Boolean:
		return jen.Bool()
	case t.Kind == lang.Unsigned:
		return jen.Id(fmt.Sprintf("uint%d", container(t).Bits))
	case t.Kind == lang.Signed:
		return jen.Id(fmt.Sprintf("int%d", container(t).Bits))
	case isNativeFloat(t):
		return jen.Id(fmt.Sprintf("float%d", t.Bits))
	}
	return jen.Qual(ALUPath, strings.ToUpper(strings.ReplaceAll(t.String(), "_", "")))
}

func isNativeFloat(t lang.Type) bool {
	return t.IsFloat() && (t.Format == float.F32 || t.Format == float.F64)
}

func literal(t lang.Type, bits uint64) expr {
	switch value := t.Extend(bits); {
	case t == lang.Bool:
		return primary(jen.Lit(bits != 0))
	case t.Kind == lang.Signed && -1<<16 < value && value < 1<<16, t.Kind == lang.Unsigned && bits < 0xff:
		return small(int(value))
	case t.Kind == lang.Signed:
		return number(fmt.Sprintf("%#x", value))
	case t.Kind == lang.Unsigned:
		return number(fmt.Sprintf("%#x", bits))
	}
	value := t.Format.Value(bits)
	if !isNativeFloat(t) || math.IsNaN(value) || math.IsInf(value, 0) || value == 0 && bits != 0 {
		pattern := fromPattern(number(fmt.Sprintf("%#x", bits)), t)
		return primary(jen.Add(pattern).Commentf("/* %g */", value))
	}
	return number(strconv.FormatFloat(value, 'g', -1, int(t.Bits)))
}

// resized converts between the containers of two integers.
func resized(x expr, from, to lang.Type) expr {
	if container(from) == container(to) {
		return x
	}
	return called(goType(to), x)
}

// wrapped drops the bits that lie above an integer's in its container.
func wrapped(x expr, t lang.Type) expr {
	switch {
	case !isOdd(t):
		return x
	case t.Kind == lang.Signed:
		return called(jen.Qual(ALUPath, "SignExtend"), x, small(int(t.Bits)))
	}
	return binary(x, token.AND, literal(t, t.Mask()))
}

// limited saturates a container's value to an integer's range.
func limited(x expr, t lang.Type) expr {
	if !isOdd(t) {
		return x
	}
	smallest, largest := t.Limits()
	if t.Kind == lang.Signed {
		x = called(jen.Id("max"), x, literal(t, smallest))
	}
	return called(jen.Id("min"), x, literal(t, largest))
}

// pattern returns the unsigned integer with the bits of a number.
func (w *writer) pattern(n *lang.Node) expr {
	t := lang.Uint(int(n.Type.Bits))
	switch {
	case n.Form == lang.Const:
		return w.expression(constant(t, n.Value))
	case n.Type == t:
		return w.expression(n)
	case isNativeFloat(n.Type):
		return called(jen.Qual("math", fmt.Sprintf("Float%dbits", t.Bits)), w.expression(n))
	}
	return wrapped(called(goType(t), w.expression(n)), t)
}

// fromPattern returns the number of a type that has the bits of an unsigned integer.
func fromPattern(x expr, t lang.Type) expr {
	switch {
	case t.Kind == lang.Unsigned:
		return x
	case t.Kind == lang.Signed:
		return wrapped(called(goType(t), x), t)
	case isNativeFloat(t):
		return called(jen.Qual("math", fmt.Sprintf("Float%dfrombits", t.Bits)), x)
	}
	return called(goType(t), x)
}

func withType(x expr, t lang.Type) expr {
	if x.untyped {
		return called(goType(t), x)
	}
	return x
}

// typed is expression, for a place that would not give a constant its type.
func (w *writer) typed(n *lang.Node) expr { return withType(w.expression(n), n.Type) }

func (w *writer) expression(n *lang.Node) expr {
	switch n.Form {
	case lang.Const:
		return literal(n.Type, n.Value)
	case lang.Element:
		return primary(w.expression(n.Args[0]).within(token.HighestPrec).Index(w.expression(n.Args[1])))
	case lang.Call:
		return w.call(n)
	case lang.Apply:
		return w.primitive(n)
	}
	v, isValue := w.valueOf(n)
	switch {
	case !isValue:
		return primary(jen.Id(w.local(n.Name)))
	case v.Kind == Processor:
		return called(jen.Uint32(), called(jen.Id(w.nameOf(v)).Dot("Generation")))
	case v.Kind == Mode:
		return called(jen.Id(w.nameOf(v)).Dot("Register"))
	}
	return w.value(v)
}

func (w *writer) value(v Value) expr {
	switch name := jen.Id(w.nameOf(v)); {
	case v.Kind == Operand && w.packed:
		return primary(name.Index(jen.Id(w.local(halfName))))
	case slices.Contains(w.pointers, v):
		return unary(token.MUL, primary(name))
	default:
		return primary(name)
	}
}

func (w *writer) call(n *lang.Node) expr {
	h := w.helpers[n.Name]
	args := w.expressions(n.Args)
	for _, v := range h.used {
		switch {
		case !slices.Contains(h.written, v):
			args = append(args, w.value(v))
		case slices.Contains(w.pointers, v):
			args = append(args, primary(jen.Id(w.nameOf(v))))
		default:
			args = append(args, unary(token.AND, w.value(v)))
		}
	}
	return called(jen.Id(h.goName), args...)
}

func (w *writer) expressions(nodes []*lang.Node) []expr {
	list := make([]expr, len(nodes))
	for i, n := range nodes {
		list[i] = w.expression(n)
	}
	return list
}
