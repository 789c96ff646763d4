package amdgpu

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/emit/gosrc"
	"github.com/tdgen/tdgen/internal/extract/semantics"
)

const wavePath = runtimePath + "wave"

var (
	kernelNaming  = gosrc.Naming{Kind: "tdRun", Separator: '_'}
	clampedNaming = gosrc.Naming{Kind: "tdClamp", Separator: '_'}
	scanNaming    = gosrc.Naming{Kind: "ExclusiveScan", Prefix: "v_exclusive_scan_", Separator: '_'}
)

// emitSemantics writes NewWave, and the code of each operation. They must be sorted by Op.
func emitSemantics(f *jen.File, ops []*semantics.Operation) {
	f.Add(gosrc.Commentf("NewWave returns a wave that executes the target's instructions."))
	f.Func().Id("NewWave").Params(jen.Id("target").Op("*").Qual(isaPath, "Target")).Op("*").Qual(wavePath, "Wave").Block(
		jen.Return(jen.Qual(wavePath, "New").Call(jen.Id("target"), jen.Id("tdOperations").Index(jen.Op(":")))),
	)
	f.Add(gosrc.Commentf("Semantics returns the operations that a wave can execute, in the order of their names. " +
		"Pass [wave.New] a changed list to add or replace some."))
	f.Func().Id("Semantics").Params().Index().Qual(wavePath, "Operation").Block(
		jen.Return(jen.Qual("slices", "Clone").Call(jen.Id("tdOperations").Index(jen.Op(":")))),
	)
	var rows []gosrc.Literal
	for _, op := range ops {
		if op.Kind == semantics.Scan {
			emitScanFunction(f, op)
		}
		rows = append(rows, operationRow(op))
	}
	f.Line()
	f.Var().Id("tdOperations").Op("=").Index(jen.Op("...")).Qual(wavePath, "Operation").Add(gosrc.Lines(rows))
	for _, op := range ops {
		if op.Value != nil {
			f.Line().Add(gosrc.Commentf("%s computes %s: %s.", kernelNaming.Identifier(op.Op), op.Op, op.Value))
			f.Add(kernel(kernelNaming, op, op.Value))
		}
		if op.Clamped != nil {
			f.Line().Add(gosrc.Commentf("%s computes %s with clamp: %s.", clampedNaming.Identifier(op.Op), op.Op, op.Clamped))
			f.Add(kernel(clampedNaming, op, op.Clamped))
		}
	}
}

func operationRow(op *semantics.Operation) gosrc.Literal {
	text := func(s string) gosrc.Literal { return gosrc.Literal{Code: jen.Lit(s)} }
	typeName := func(t semantics.Type) gosrc.Literal { return gosrc.Qualified(wavePath, waveName(t)) }
	fields := []gosrc.Literal{
		gosrc.Keyed("Op", text(op.Op)), gosrc.Keyed("Kind", gosrc.Qualified(wavePath, string(op.Kind))),
		gosrc.Keyed("Formula", text(op.Formula())), gosrc.Keyed("Provenance", text(op.Provenance())),
	}
	if op.Value != nil {
		var sources []jen.Code
		for _, t := range op.Sources {
			sources = append(sources, typeName(t).Code)
		}
		fields = append(fields,
			gosrc.Keyed("Result", typeName(op.Result)),
			gosrc.Keyed("Sources", gosrc.Literal{Code: jen.Index().Qual(wavePath, "Type").Values(sources...)}),
			gosrc.Keyed("Kernel", gosrc.Identifier(kernelNaming.Identifier(op.Op))))
	}
	if op.Clamped != nil {
		fields = append(fields, gosrc.Keyed("Clamped", gosrc.Identifier(clampedNaming.Identifier(op.Op))))
	}
	if op.Flag != nil {
		fields = append(fields, gosrc.Keyed("Flag", gosrc.Identifier("true")))
	}
	if op.IgnoresClamp {
		fields = append(fields, gosrc.Keyed("IgnoresClamp", gosrc.Identifier("true")))
	}
	return gosrc.Literal{Code: gosrc.Lines(fields)}
}

// waveName names a type in package wave, both as a constant and in Floats.
func waveName(t semantics.Type) string {
	if t == semantics.Bool {
		return "Bool"
	}
	return strings.ToUpper(string(t))
}

// emitScanFunction writes a scan's typed function, which its kernels call too.
func emitScanFunction(f *jen.File, op *semantics.Operation) {
	name, t := scanNaming.Identifier(op.Op), goType(op.Result)
	scan := func(step *semantics.Expr) jen.Code {
		return jen.Qual(wavePath, "Scan").Call(jen.Id("dst"), jen.Id("src"), jen.Id("masks"), jen.Id("exec"), expression(op.Identity),
			jen.Func().Params(jen.Id("a"), jen.Id("b").Id(t)).Id(t).Block(jen.Return(expression(step))))
	}
	params := []jen.Code{jen.Id("dst"), jen.Id("src").Index().Id(t), jen.Id("masks").Index().Uint32(), jen.Id("exec").Uint64()}
	body, clamp := []jen.Code{scan(op.Value)}, ""
	if op.Clamped != nil {
		params = append(params, jen.Id("clamp").Bool())
		body = []jen.Code{jen.If(jen.Id("clamp")).Block(scan(op.Clamped), jen.Return()), body[0]}
		clamp = " With clamp the step is " + op.Clamped.String() + "."
	}
	f.Line().Add(gosrc.Commentf("%s is %s, on up to 64 lanes. Each lane i that exec selects gets the fold by %s, from %s, "+
		"of src over the lanes below i in its own 32-lane half that masks[i] selects.%s See [wave.Scan].\n\n%s",
		name, op.Op, op.Value, op.Identity, clamp, op.Provenance()))
	f.Func().Id(name).Params(params...).Block(body...)
}
