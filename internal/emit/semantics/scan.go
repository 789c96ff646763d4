package semantics

import (
	"fmt"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/emit/gosrc"
	"github.com/tdgen/tdgen/internal/extract/semantics"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

const scanPrefix = "v_exclusive_scan_"

var typedScanNaming = gosrc.Naming{Kind: "ExclusiveScan", Prefix: scanPrefix, Separator: '_'}

func goType(t lang.Type) string {
	if t.Kind == lang.Signed {
		return "int" + strconv.Itoa(int(t.Bits))
	}
	return "uint" + strconv.Itoa(int(t.Bits))
}

// step returns one step of a scan's fold, of a and b.
func step(p *lang.Primitive) *jen.Statement {
	a, b := jen.Id("a"), jen.Id("b")
	switch p.Op {
	case lang.OpMin:
		return jen.Min(a, b)
	case lang.OpMax:
		return jen.Max(a, b)
	case lang.OpSaturatingAdd:
		return jen.Qual(aluPath, "SaturatingAdd").Call(a, b)
	case lang.OpSaturatingSub:
		return jen.Qual(aluPath, "SaturatingSub").Call(a, b)
	}
	return a.Op(p.Operator).Add(b)
}

// scanBody calls wave.Scan with the step that clamp chooses.
func scanBody(scan *semantics.Scan, identity jen.Code, combine func(*lang.Primitive) jen.Code) []jen.Code {
	call := func(e *lang.Primitive) jen.Code {
		return jen.Qual(WavePath, "Scan").Call(jen.Id("dst"), jen.Id("src"), jen.Id("masks"), jen.Id("exec"), identity, combine(e))
	}
	if scan.Clamped == nil {
		return []jen.Code{call(scan.Step)}
	}
	return []jen.Code{jen.If(jen.Id("clamp")).Block(call(scan.Clamped), jen.Return()), call(scan.Step)}
}

func scanParams(element string) []jen.Code {
	return []jen.Code{jen.Id("dst"), jen.Id("src").Index().Id(element), jen.Id("masks").Index().Uint32(), jen.Id("exec").Uint64()}
}

// EmitTypedScan writes the exported function for a scan, on slices of its own type.
func EmitTypedScan(f *jen.File, op *semantics.Operation) {
	scan := op.Scan
	name, t := typedScanNaming.Identifier(op.Op), goType(scan.Type)
	params, clamp := scanParams(t), ""
	if scan.Clamped != nil {
		params, clamp = append(params, jen.Id("clamp").Bool()), " With clamp the step is "+semantics.StepText(scan.Clamped, "a", "b")+"."
	}
	f.Line().Add(gosrc.Commentf("%s is %s, on up to 64 lanes. Each lane i that exec selects gets the fold by %s, from %s, "+
		"of src over the lanes below i in its own 32-lane half that masks[i] selects.%s See [wave.Scan].\n\n%s",
		name, op.Op, semantics.StepText(scan.Step, "a", "b"), scan.IdentityText(), clamp, op.Provenance()))
	f.Func().Id(name).Params(params...).Block(scanBody(scan, jen.Id(scan.IdentityText()), func(e *lang.Primitive) jen.Code {
		return jen.Func().Params(jen.Id("a"), jen.Id("b").Id(t)).Id(t).Block(jen.Return(step(e)))
	})...)
}

// emitLaneScan writes the function that the engine calls, on lanes that are zero-extended to 32 bits.
func emitLaneScan(f *jen.File, name string, op *semantics.Operation) {
	scan := op.Scan
	t := goType(scan.Type)
	clamp := jen.Id("clamp")
	if scan.Clamped == nil {
		clamp = jen.Id("_")
	}
	identity := jen.Id(fmt.Sprintf("%#x", scan.Identity))
	f.Line().Func().Id(name).Params(append(scanParams("uint32"), clamp.Bool())...).Block(scanBody(scan, identity, func(e *lang.Primitive) jen.Code {
		if scan.Type == lang.U32 {
			return jen.Func().Params(jen.Id("a"), jen.Id("b").Uint32()).Uint32().Block(jen.Return(step(e)))
		}
		result := step(e)
		if scan.Type == lang.Int(16) {
			result = jen.Uint16().Call(result)
		}
		return jen.Func().Params(jen.Id("x"), jen.Id("y").Uint32()).Uint32().Block(
			jen.List(jen.Id("a"), jen.Id("b")).Op(":=").List(jen.Id(t).Call(jen.Id("x")), jen.Id(t).Call(jen.Id("y"))),
			jen.Return(jen.Uint32().Call(result)),
		)
	})...)
}
