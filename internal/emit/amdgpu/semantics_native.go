package amdgpu

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/extract/semantics"
)

// A kernel first tries Go's own float arithmetic, which is several times faster
// than the run time's, and right in the default MODE unless there is a NaN.

// nativeType reports whether Go's floats can compute e, and the type of its
// sources. Either e compares sources, or any NaN makes its result a NaN. A BF16
// is the high half of a float32, which serves where nothing is rounded.
func nativeType(e *semantics.Expr) (t semantics.Type, ok bool) {
	foreign := e.Contains(func(n *semantics.Expr) bool {
		switch n.Operator {
		case semantics.Variable:
			differs := t != "" && n.Type != t
			t = n.Type
			return differs || !t.Float() || t == semantics.F16
		case semantics.Add, semantics.Sub, semantics.Mul:
			return e.Type != semantics.F32
		case semantics.Min, semantics.Max:
			return e.Type == semantics.Bool
		case semantics.Eq, semantics.Ne, semantics.Lt, semantics.Le, semantics.Gt, semantics.Ge,
			semantics.And, semantics.Or, semantics.Xor, semantics.Not:
			return false
		}
		return true
	})
	return t, !foreign && e.Operator != semantics.Variable
}

// nativeExpression writes e, given the bits of each source as a Go float has them.
func nativeExpression(e *semantics.Expr, source func(n int) jen.Code) *jen.Statement {
	write := func(e *semantics.Expr) *jen.Statement { return nativeExpression(e, source) }
	switch {
	case e.Operator == semantics.Variable:
		return jen.Qual("math", nativeName(e.Type)+"frombits").Call(source(position(e)))
	case e.Args[0].Type == semantics.Bool:
		return logicalOperation(e, write)
	case builtinCalls[e.Operator] != "":
		return jen.Id(builtinCalls[e.Operator]).Call(write(e.Args[0]), write(e.Args[1]))
	}
	code := operand(e.Args[0], write).Op(infix[e.Operator]).Add(operand(e.Args[1], write))
	if e.Operator == semantics.Mul {
		return jen.Float32().Call(code) // or Go may fuse it with an addition
	}
	return code
}

func position(variable *semantics.Expr) int { return int(variable.Name[0] - 'a') }

func nativeName(t semantics.Type) string { return "Float" + strconv.Itoa(max(t.Bits(), 32)) }

// native returns a statement for before the loop, and one for its start that
// finishes a lane if it can. Both are empty where Go's floats do not serve.
func (k kernelWriter) native() (before, attempt jen.Code) {
	if e := k.value; e.Operator == semantics.Sqrt && e.Type == semantics.BF16 && e.Args[0].Operator == semantics.Variable &&
		k.Kind != semantics.Packed && k.Flag == nil {
		return jen.Null(), k.nativeRoot(e.Args[0])
	}
	t, ok := nativeType(k.value)
	if !ok || k.Flag != nil || t == semantics.BF16 && k.Kind != semantics.Packed {
		return jen.Null(), jen.Null()
	}
	before = jen.Id("native").Op(":=").Add(frame(waveName(t))).Dot("Native").Call()
	word := func(n int) *jen.Statement { return jen.Id(sourceName(n)).Index(jen.Id("i")) }
	isNumber := func(name string) jen.Code { return jen.Op("&&").Id(name).Op("==").Id(name) }
	bits := func(name string) *jen.Statement { return jen.Qual("math", nativeName(t)+"bits").Call(jen.Id(name)) }
	if k.Kind == semantics.Packed {
		low := nativeExpression(k.value, func(n int) jen.Code { return word(n).Op("<<").Lit(16) })
		high := nativeExpression(k.value, func(n int) jen.Code { return word(n).Op("&^").Id("0xffff") })
		return before, jen.If(
			jen.List(jen.Id("low"), jen.Id("high")).Op(":=").List(low, high),
			jen.Id("native").Add(isNumber("low"), isNumber("high")),
		).Block(jen.Id("dst").Index(jen.Id("i")).Op("=").Add(bits("high")).Op("|").Add(bits("low")).Op(">>").Lit(16), jen.Continue())
	}
	value := nativeExpression(k.value, func(n int) jen.Code {
		if t == semantics.F64 {
			return k.read(n)
		}
		return word(n)
	})
	if k.Result == semantics.Bool {
		return before, jen.If(jen.Id("native")).Block(setLaneBit(value), jen.Continue())
	}
	return before, jen.If(jen.Id("r").Op(":=").Add(value), jen.Id("native").Add(isNumber("r"))).
		Block(k.store(bits("r"), "uint"+strconv.Itoa(t.Bits())), jen.Continue())
}

// nativeRoot is the attempt for the square root of a BF16, which no MODE affects.
func (k kernelWriter) nativeRoot(source *semantics.Expr) jen.Code {
	x := jen.Qual("math", "Float32frombits").Call(jen.Id(sourceName(position(source))).Index(jen.Id("i")).Op("<<").Lit(16))
	root := jen.Float32().Call(jen.Qual("math", "Sqrt").Call(jen.Float64().Call(jen.Id("f"))))
	rounded := jen.Parens(jen.Id("r").Op("+").Id("0x7fff").Op("+").Id("r").Op(">>").Lit(16).Op("&").Lit(1)).Op(">>").Lit(16)
	return jen.If(jen.Id("f").Op(":=").Add(x), jen.Id("f").Op(">=").Lit(0)).Block(
		jen.Id("r").Op(":=").Qual("math", "Float32bits").Call(root), k.store(rounded, "uint32"), jen.Continue())
}
