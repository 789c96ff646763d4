package semantics

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/emit/gosrc"
	"github.com/tdgen/tdgen/internal/extract/semantics"
)

const scanPrefix = "v_exclusive_scan_"

var typedScanNaming = gosrc.Naming{Kind: "ExclusiveScan", Prefix: scanPrefix, Separator: '_'}

func goType(t semantics.Type) string {
	if t.Signed() {
		return "int" + strconv.Itoa(t.Bits())
	}
	return "uint" + strconv.Itoa(t.Bits())
}

var infixes = map[semantics.Operator]string{
	semantics.Add: "+", semantics.Sub: "-", semantics.Mul: "*", semantics.And: "&", semantics.Or: "|", semantics.Xor: "^",
	semantics.Shl: "<<", semantics.Shr: ">>",
}

func literal(t semantics.Type, value int64) *jen.Statement {
	return jen.Id((&semantics.Expr{Operator: semantics.Literal, Type: t, Value: value}).String())
}

// step returns one step of a scan's fold, of a and b.
func step(e *semantics.Expr) *jen.Statement {
	a, b := jen.Id("a"), jen.Id("b")
	switch e.Operator {
	case semantics.Min:
		return jen.Min(a, b)
	case semantics.Max:
		return jen.Max(a, b)
	case semantics.AddSat, semantics.SubSat:
		smallest, largest := e.Type.Limits()
		return jen.Qual(WavePath, string(e.Operator)).Call(a, b, literal(e.Type, smallest), literal(e.Type, largest))
	case semantics.Shl, semantics.Shr:
		b = jen.Parens(b.Op("&").Lit(e.Type.Bits() - 1))
	}
	return a.Op(infixes[e.Operator]).Add(b)
}

// scanBody calls wave.Scan with the step that clamp chooses.
func scanBody(scan *semantics.Dag, identity jen.Code, combine func(*semantics.Expr) jen.Code) []jen.Code {
	call := func(e *semantics.Expr) jen.Code {
		return jen.Qual(WavePath, "Scan").Call(jen.Id("dst"), jen.Id("src"), jen.Id("masks"), jen.Id("exec"), identity, combine(e))
	}
	if scan.Clamped == nil {
		return []jen.Code{call(scan.Value)}
	}
	return []jen.Code{jen.If(jen.Id("clamp")).Block(call(scan.Clamped), jen.Return()), call(scan.Value)}
}

func scanParams(element string) []jen.Code {
	return []jen.Code{jen.Id("dst"), jen.Id("src").Index().Id(element), jen.Id("masks").Index().Uint32(), jen.Id("exec").Uint64()}
}

// EmitTypedScan writes the exported function for a scan, on slices of its own type.
func EmitTypedScan(f *jen.File, op *semantics.Operation) {
	scan := op.Scan
	name, t := typedScanNaming.Identifier(op.Op), goType(scan.Result)
	params, clamp := scanParams(t), ""
	if scan.Clamped != nil {
		params, clamp = append(params, jen.Id("clamp").Bool()), " With clamp the step is "+scan.Clamped.String()+"."
	}
	f.Line().Add(gosrc.Commentf("%s is %s, on up to 64 lanes. Each lane i that exec selects gets the fold by %s, from %s, "+
		"of src over the lanes below i in its own 32-lane half that masks[i] selects.%s See [wave.Scan].\n\n%s",
		name, op.Op, scan.Value, scan.Identity, clamp, op.Provenance()))
	f.Func().Id(name).Params(params...).Block(scanBody(scan, literal(scan.Result, scan.Identity.Value), func(e *semantics.Expr) jen.Code {
		return jen.Func().Params(jen.Id("a"), jen.Id("b").Id(t)).Id(t).Block(jen.Return(step(e)))
	})...)
}

// emitLaneScan writes the function that the engine calls, on lanes that are zero-extended to 32 bits.
func emitLaneScan(f *jen.File, name string, op *semantics.Operation) {
	scan := op.Scan
	t, size := goType(scan.Result), scan.Result.Bits()
	clamp := jen.Id("clamp")
	if scan.Clamped == nil {
		clamp = jen.Id("_")
	}
	identity := literal(semantics.U32, scan.Identity.Value&(1<<size-1))
	f.Line().Func().Id(name).Params(append(scanParams("uint32"), clamp.Bool())...).Block(scanBody(scan, identity, func(e *semantics.Expr) jen.Code {
		if scan.Result == semantics.U32 {
			return jen.Func().Params(jen.Id("a"), jen.Id("b").Uint32()).Uint32().Block(jen.Return(step(e)))
		}
		result := step(e)
		if scan.Result == semantics.I16 {
			result = jen.Uint16().Call(result)
		}
		return jen.Func().Params(jen.Id("x"), jen.Id("y").Uint32()).Uint32().Block(
			jen.List(jen.Id("a"), jen.Id("b")).Op(":=").List(jen.Id(t).Call(jen.Id("x")), jen.Id(t).Call(jen.Id("y"))),
			jen.Return(jen.Uint32().Call(result)),
		)
	})...)
}
