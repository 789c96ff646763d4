package amdgpu

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/extract/semantics"
)

// goType returns the Go type of a lane's value. A float is held as its bits.
func goType(t semantics.Type) string {
	switch {
	case t == semantics.Bool:
		return "bool"
	case t.Float():
		return "uint64"
	case t.Signed():
		return "int" + strconv.Itoa(t.Bits())
	}
	return "uint" + strconv.Itoa(t.Bits())
}

var (
	infix = map[semantics.Operator]string{
		semantics.Add: "+", semantics.Sub: "-", semantics.Mul: "*",
		semantics.And: "&", semantics.Or: "|", semantics.Xor: "^", semantics.Shl: "<<", semantics.Shr: ">>",
		semantics.Eq: "==", semantics.Ne: "!=", semantics.Lt: "<", semantics.Le: "<=", semantics.Gt: ">", semantics.Ge: ">=",
	}
	logicalInfix = map[semantics.Operator]string{semantics.And: "&&", semantics.Or: "||", semantics.Xor: "!="}
	builtinCalls = map[semantics.Operator]string{semantics.Min: "min", semantics.Max: "max"}
)

// typedExpression is expression for where nothing else gives a literal its type.
func typedExpression(e *semantics.Expr) *jen.Statement {
	if e.Operator == semantics.Literal {
		return jen.Id(goType(e.Type)).Call(expression(e))
	}
	return expression(e)
}

// operand writes e, by write, in parentheses if it has an infix operator.
func operand(e *semantics.Expr, write func(*semantics.Expr) *jen.Statement) *jen.Statement {
	if infix[e.Operator] != "" {
		return jen.Parens(write(e))
	}
	return write(e)
}

func expression(e *semantics.Expr) *jen.Statement {
	args := make([]jen.Code, len(e.Args))
	for i, arg := range e.Args {
		args[i] = expression(arg)
	}
	switch {
	case e.Operator == semantics.Variable || e.Operator == semantics.Literal:
		return jen.Id(e.String())
	case e.Operator == semantics.Select:
		return jen.Qual(wavePath, "Select").Call(args[0], typedExpression(e.Args[1]), args[2])
	case e.Args[0].Type.Float():
		return floatOperation(e, args)
	case e.Type == semantics.Bool && e.Args[0].Type == semantics.Bool:
		return logicalOperation(e, expression)
	}
	return integerOperation(e, args)
}

func logicalOperation(e *semantics.Expr, write func(*semantics.Expr) *jen.Statement) *jen.Statement {
	if e.Operator == semantics.Not {
		return jen.Op("!").Add(operand(e.Args[0], write))
	}
	return operand(e.Args[0], write).Op(logicalInfix[e.Operator]).Add(operand(e.Args[1], write))
}

func integerOperation(e *semantics.Expr, args []jen.Code) *jen.Statement {
	t, bits := goType(e.Type), strconv.Itoa(e.Type.Bits())
	switch e.Operator {
	case semantics.Convert:
		if e.Args[0].Type == semantics.Bool {
			return converted(jen.Qual(wavePath, "Bit").Call(args...), "uint64", t)
		}
		return jen.Id(t).Call(args...)
	case semantics.Min, semantics.Max:
		return jen.Id(builtinCalls[e.Operator]).Call(args...)
	case semantics.AddSat, semantics.SubSat:
		smallest, largest := e.Type.Limits()
		for _, limit := range []int64{smallest, largest} {
			args = append(args, expression(&semantics.Expr{Operator: semantics.Literal, Type: e.Type, Value: limit}))
		}
		return jen.Qual(wavePath, string(e.Operator)).Call(args...)
	case semantics.Permute:
		return jen.Qual(wavePath, "Permute").Call(args...)
	case semantics.Reverse:
		return converted(jen.Qual("math/bits", "Reverse"+bits).Call(converted(args[0], t, "uint"+bits)), "uint"+bits, t)
	case semantics.Not:
		return jen.Op("^").Add(operand(e.Args[0], expression))
	case semantics.Shl, semantics.Shr:
		mask := e.Type.Bits() - 1
		count := jen.Parens(operand(e.Args[1], expression).Op("&").Lit(mask))
		if e.Args[1].Operator == semantics.Literal {
			count = jen.Lit(int(e.Args[1].Value) & mask)
		}
		return operand(e.Args[0], typedExpression).Op(infix[e.Operator]).Add(count)
	}
	return operand(e.Args[0], expression).Op(infix[e.Operator]).Add(operand(e.Args[1], expression))
}

func floatOperation(e *semantics.Expr, args []jen.Code) *jen.Statement {
	float := frame(waveName(e.Args[0].Type))
	switch e.Operator {
	case semantics.Convert:
		return frame(waveName(e.Type)).Dot("Convert").Call(jen.Op("&").Add(float), args[0])
	case semantics.Ne:
		return jen.Op("!").Add(float).Dot("Eq").Call(args...)
	case semantics.Gt:
		return float.Dot("Lt").Call(args[1], args[0])
	case semantics.Ge:
		return float.Dot("Le").Call(args[1], args[0])
	}
	return float.Dot(string(e.Operator)).Call(args...)
}
