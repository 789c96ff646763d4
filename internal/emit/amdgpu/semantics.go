package amdgpu

import (
	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/emit/gosrc"
	"github.com/tdgen/tdgen/internal/emit/semantics"
	"github.com/tdgen/tdgen/internal/extract/model"
)

const builtinSemanticsPath = "github.com/tdgen/tdgen/generated/semantics"

// emitSemantics writes the typed scans, and the operations that differ from the built-in ones.
func emitSemantics(f *jen.File, behaviour *model.Behaviour, own semantics.Listing) {
	engineOperation := func() *jen.Statement { return jen.Qual(semantics.EnginePath, "Operation") }
	wave := func(name string) *jen.Statement { return jen.Qual(semantics.WavePath, name) }
	all := func() *jen.Statement { return jen.Id("tdOperations").Call() }

	f.Add(gosrc.Commentf("Operations returns the semantics of each operation that has some, in the order of their names: " +
		"tdgen's own, and those that this package's definitions add or change."))
	f.Func().Id("Operations").Params().Index().Add(engineOperation()).Block(jen.Return(jen.Qual("slices", "Clone").Call(all())))

	f.Add(gosrc.Commentf("NewWave returns a wave that executes the target's instructions."))
	f.Func().Id("NewWave").Params(jen.Id("target").Op("*").Qual(isaPath, "Target")).Op("*").Add(wave("Wave")).Block(
		jen.Return(wave("New").Call(jen.Id("target"), all())),
	)

	for _, op := range behaviour.Semantics {
		if op.Scan != nil {
			semantics.EmitTypedScan(f, op)
		}
	}

	semantics.EmitLazyList(f, "tdOperations", jen.Id("list").Op(":=").Qual(builtinSemanticsPath, "With").Call(own.Emit(f)))
}
