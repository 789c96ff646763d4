package functions

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/sem/lang"
)

// floatFunctions names the function of package alu for each primitive on floats.
var floatFunctions = map[lang.Op]string{
	lang.OpAdd: "Add", lang.OpSub: "Sub", lang.OpMul: "Mul", lang.OpFMA: "FMA", lang.OpMin: "Min", lang.OpMax: "Max",
	lang.OpNeg: "Neg", lang.OpAbs: "Abs", lang.OpEq: "Equal", lang.OpLt: "Less", lang.OpLe: "LessEqual", lang.OpUnordered: "Unordered",
	lang.OpSqrt: "Sqrt", lang.OpExp2: "Exp2", lang.OpLog2: "Log2", lang.OpRcp: "Rcp", lang.OpRsq: "Rsq",
	lang.OpSin: "Sin", lang.OpCos: "Cos", lang.OpTanh: "Tanh", lang.OpTwoOverPi: "TwoOverPi",
	lang.OpFloor: "Floor", lang.OpCeil: "Ceil", lang.OpTrunc: "Trunc", lang.OpRoundEven: "RoundEven", lang.OpLdexp: "Ldexp",
	lang.OpFlush: "Flush", lang.OpClassNumber: "Class", lang.OpClampUnit: "Clamp", lang.OpOmod: "Omod", lang.OpAddNearest: "AddNearest",
	lang.OpFMAUnflushed: "ScaledFMA", lang.OpFMAScaledUp: "ScaledFMA", lang.OpFMAScaledDown: "ScaledFMA",
	lang.OpConvert: "Convert", lang.OpConvertTowardZero: "ConvertTowardZero", lang.OpConvertIeee: "ConvertIEEE",
	lang.OpConvertScaled: "ConvertScaled", lang.OpConvertStochastic: "ConvertStochastic",
}

// operators has the Go operator for each primitive on integers that has one.
var operators = map[lang.Op]token.Token{
	lang.OpAdd: token.ADD, lang.OpSub: token.SUB, lang.OpMul: token.MUL, lang.OpDiv: token.QUO, lang.OpRem: token.REM,
	lang.OpAnd: token.AND, lang.OpOr: token.OR, lang.OpXor: token.XOR, lang.OpShl: token.SHL, lang.OpShr: token.SHR,
	lang.OpNeg: token.SUB, lang.OpNot: token.XOR, lang.OpEq: token.EQL, lang.OpLt: token.LSS, lang.OpLe: token.LEQ,
}

// otherPrimitives is the rest of those that writer.primitive knows.
var otherPrimitives = []lang.Op{
	lang.OpAbs, lang.OpMulHigh, lang.OpSaturatingAdd, lang.OpSaturatingSub, lang.OpSaturate, lang.OpBit, lang.OpReverse, lang.OpCountOnes,
	lang.OpLeadingZeros, lang.OpTrailingZeros, lang.OpPermuteBytes, lang.OpConcat, lang.OpSelect, lang.OpReinterpret, lang.OpResize,
}

func isTranslated(p *lang.Primitive) bool {
	return floatFunctions[p.Op] != "" || operators[p.Op] != token.ILLEGAL || slices.Contains(otherPrimitives, p.Op)
}

func takesMode(p *lang.Primitive) bool { return p.UsesMode && p.Op != lang.OpUnordered }

func alu(name string) *jen.Statement { return jen.Qual(ALUPath, name) }

func (w *writer) primitive(n *lang.Node) expr {
	op := n.Primitive.Op
	switch v, _ := w.valueOf(n); {
	case op == lang.OpFeature:
		return called(jen.Id(w.nameOf(v)).Dot("HasFeature"), primary(jen.Lit(n.Args[0].Name)))
	case op == lang.OpPresent:
		return unary(token.NOT, primary(jen.Id(w.nameOf(v)).Dot(modifierFields[op])))
	case v.Kind == Modifiers:
		return primary(jen.Id(w.nameOf(v)).Dot(modifierFields[op]))
	case v.Kind == Field || v.Kind == LaneBit:
		return w.value(v)
	case op == lang.OpSelect:
		return w.choice(n)
	case op == lang.OpReinterpret:
		return fromPattern(w.pattern(n.Args[0]), n.Type)
	case op == lang.OpResize:
		return w.resize(n.Args[0], n.Type)
	case n.Args[0].Type == lang.Bool:
		return w.logic(n)
	case n.Args[0].Type.IsFloat() || n.Type.IsFloat():
		return w.float(n)
	case operators[op] != token.ILLEGAL:
		return w.operator(n)
	}
	return w.integer(n)
}

// arguments returns those of a generic function, of which one must tell its type.
func (w *writer) arguments(n *lang.Node) []expr {
	args := w.expressions(n.Args)
	for i, param := range n.Primitive.Params {
		if param.Shape == lang.Generic && !args[i].untyped {
			return args
		}
	}
	if i := n.Primitive.GenericIndex(); i >= 0 {
		args[i] = withType(args[i], n.Args[i].Type)
	}
	return args
}

// choice writes c ? x : y. Both sides are computed, unless perhaps only the condition keeps an index in range.
func (w *writer) choice(n *lang.Node) expr {
	for inner := range n.All() {
		if inner.Form == lang.Element && !w.isInRange(inner) {
			return primary(jen.Func().Params().Add(goType(n.Type)).Block(w.returning(n)...).Call())
		}
	}
	return called(alu("If"), w.arguments(n)...)
}

func (w *writer) isInRange(element *lang.Node) bool {
	index := element.Args[1]
	end := w.ends[index.Name]
	return index.Form == lang.Const || index.Form == lang.Variable && end != nil && end.Form == lang.Const && end.Value <= uint64(element.Args[0].Type.Len)
}

func (w *writer) resize(x *lang.Node, to lang.Type) expr {
	from := x.Type
	if from == lang.Bool {
		bit := called(alu("Bit").Types(goType(to)), w.expression(x))
		if to == lang.Int(1) {
			return unary(token.SUB, bit)
		}
		return bit
	}
	converted := resized(w.expression(x), from, to)
	if from.Bits < to.Bits && (from.Kind == lang.Unsigned || to.Kind == lang.Signed) {
		return converted
	}
	return wrapped(converted, to)
}

var (
	logicalOperators = map[lang.Op]token.Token{lang.OpAnd: token.LAND, lang.OpOr: token.LOR, lang.OpXor: token.NEQ, lang.OpEq: token.EQL}
	opposites        = map[token.Token]token.Token{token.EQL: token.NEQ, token.LSS: token.GEQ, token.LEQ: token.GTR}
	mirrors          = map[token.Token]token.Token{token.LSS: token.GTR, token.LEQ: token.GEQ, token.GTR: token.LSS, token.GEQ: token.LEQ}
)

func (w *writer) logic(n *lang.Node) expr {
	op, x := n.Primitive.Op, n.Args[0]
	switch {
	case op != lang.OpNot:
		operand := func(n *lang.Node) expr { // comparisons do not chain
			e := w.expression(n)
			if logicalOperators[op].Precedence() == e.precedence && (op == lang.OpXor || op == lang.OpEq) {
				e.precedence = token.LowestPrec
			}
			return e
		}
		return binary(operand(x), logicalOperators[op], operand(n.Args[1]))
	case applies(x, lang.OpAnd) || applies(x, lang.OpOr):
		not := func(n *lang.Node) expr { return w.expression(reduced(apply(lang.OpNot, lang.Bool, n))) }
		return binary(not(x.Args[0]), map[lang.Op]token.Token{lang.OpAnd: token.LOR, lang.OpOr: token.LAND}[x.Primitive.Op], not(x.Args[1]))
	case applies(x, lang.OpBit):
		return binary(w.bit(x), token.EQL, small(0))
	case x.Form == lang.Apply && opposites[operators[x.Primitive.Op]] != token.ILLEGAL && x.Args[0].Type.IsInteger():
		return w.comparison(x, opposites[operators[x.Primitive.Op]])
	}
	return unary(token.NOT, w.expression(x))
}

// comparison puts a constant second, where the checker may have turned x > 0 into 0 < x.
func (w *writer) comparison(n *lang.Node, operator token.Token) expr {
	args := w.expressions(n.Args)
	if mirror, ok := mirrors[operator]; ok && args[0].untyped {
		return binary(args[1], mirror, args[0])
	}
	return binary(args[0], operator, args[1])
}

func (w *writer) bit(n *lang.Node) expr {
	x := withType(w.pattern(n.Args[0]), lang.Uint(int(n.Args[0].Type.Bits)))
	if !isConstant(n.Args[1], 0) {
		x = binary(x, token.SHR, w.pattern(n.Args[1]))
	}
	return binary(x, token.AND, small(1))
}

func (w *writer) operator(n *lang.Node) expr {
	op, t, last := n.Primitive.Op, n.Type, n.Args[len(n.Args)-1]
	operator, x := operators[op], w.expression(n.Args[0])
	switch {
	case t == lang.Bool:
		return w.comparison(n, operator)
	case len(n.Args) == 1:
		return wrapped(unary(operator, x), t)
	case op == lang.OpShl:
		return wrapped(binary(withType(x, t), operator, w.pattern(last)), t)
	case op == lang.OpShr:
		return binary(withType(x, t), operator, w.pattern(last))
	case op == lang.OpDiv && (last.Form != lang.Const || last.Value == 0):
		return wrapped(called(alu("Div"), w.arguments(n)...), t)
	case op == lang.OpRem && (last.Form != lang.Const || last.Value == 0):
		return called(alu("Rem"), w.arguments(n)...)
	case op == lang.OpAnd && applies(last, lang.OpNot) && !isOdd(t):
		return binary(x, token.AND_NOT, w.expression(last.Args[0]))
	case op == lang.OpAnd || op == lang.OpOr || op == lang.OpXor || op == lang.OpRem:
		return binary(x, operator, w.expression(last))
	}
	return wrapped(binary(x, operator, w.expression(last)), t)
}

// integer writes the primitives on integers that are functions.
func (w *writer) integer(n *lang.Node) expr {
	x, t := n.Args[0], n.Args[0].Type
	unsigned, spare := lang.Uint(int(t.Bits)), int(container(t).Bits-t.Bits)
	ofBits := func(name string) expr {
		return called(jen.Qual("math/bits", fmt.Sprint(name, container(t).Bits)), w.pattern(x))
	}
	switch args := w.arguments(n); n.Primitive.Op {
	case lang.OpMin, lang.OpMax:
		return called(jen.Id(n.Primitive.Name), args...)
	case lang.OpAbs:
		return wrapped(called(alu("Magnitude"), args...), t)
	case lang.OpSaturatingAdd:
		return limited(called(alu("SaturatingAdd"), args...), t)
	case lang.OpSaturatingSub:
		return limited(called(alu("SaturatingSub"), args...), t)
	case lang.OpSaturate:
		return limited(called(alu("Saturate").Types(goType(n.Type)), args...), n.Type)
	case lang.OpMulHigh:
		if spare > 0 {
			args[0] = binary(withType(args[0], t), token.SHL, small(spare))
		}
		return called(alu("MulHigh"), args...)
	case lang.OpBit:
		return binary(w.bit(n), token.NEQ, small(0))
	case lang.OpReverse:
		if spare > 0 {
			return fromPattern(binary(ofBits("Reverse"), token.SHR, small(spare)), t)
		}
		return fromPattern(ofBits("Reverse"), t)
	case lang.OpCountOnes:
		return called(jen.Uint32(), ofBits("OnesCount"))
	case lang.OpLeadingZeros:
		if spare > 0 {
			return called(jen.Uint32(), binary(ofBits("LeadingZeros"), token.SUB, small(spare)))
		}
		return called(jen.Uint32(), ofBits("LeadingZeros"))
	case lang.OpTrailingZeros:
		if spare > 0 {
			return called(jen.Uint32(), called(jen.Id("min"), ofBits("TrailingZeros"), small(int(t.Bits))))
		}
		return called(jen.Uint32(), ofBits("TrailingZeros"))
	case lang.OpConcat:
		widened := func(n *lang.Node, to lang.Type) *lang.Node { return reduced(apply(lang.OpResize, to, n)) }
		high := reduced(apply(lang.OpShl, n.Type, widened(x, n.Type), constant(lang.U32, uint64(t.Bits))))
		return w.expression(reduced(apply(lang.OpOr, n.Type, high, widened(widened(n.Args[1], unsigned), n.Type))))
	default:
		return called(alu("PermuteBytes"), args...)
	}
}

func (w *writer) float(n *lang.Node) expr {
	op, from, to := n.Primitive.Op, n.Args[0].Type, n.Type
	function, args := alu(floatFunctions[op]), w.arguments(n)
	switch {
	case op == lang.OpConvert && to.IsInteger():
		return limited(called(alu("ToInteger").Types(goType(to)), args[0], w.value(theMode)), to)
	case op == lang.OpConvert && from.IsInteger():
		function = alu("ToFloat").Types(goType(to))
	case n.Primitive.Result.Shape == lang.Named:
		function.Types(goType(to))
	case floatFunctions[op] == "ScaledFMA":
		steps := map[lang.Op]int{lang.OpFMAScaledUp: 1, lang.OpFMAScaledDown: -1}[op]
		args = append(args, small(steps*2*int(to.Bits)))
	}
	if takesMode(n.Primitive) {
		args = append(args, w.value(theMode))
	}
	return called(function, args...)
}
