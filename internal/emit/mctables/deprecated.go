package mctables

import (
	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/emit/gosrc"
)

// emitDeprecated declares what the first release generated for every target,
// although it was empty for all but AMDGPU, so that programs keep compiling.
func emitDeprecated(f *jen.File) {
	deprecate := func(name, does string) {
		f.Add(gosrc.Commentf("%s %s.\n\nDeprecated: it is only of use for AMD GPUs.", name, does))
	}
	target := func() *jen.Statement { return jen.Op("*").Qual(isaPath, "Target") }
	instruction := func() *jen.Statement { return jen.Op("*").Id("Instruction") }

	deprecate("NewTarget", "always fails")
	f.Func().Id("NewTarget").Params(jen.List(jen.Id("cpu"), jen.Id("attrs")).String()).Params(target(), jen.Error()).Block(
		jen.Return(jen.Nil(), jen.Qual("errors", "New").Call(jen.Lit("NewTarget is for AMD GPUs; other targets have NewMachine"))))

	deprecate("Tables", "returns empty tables")
	f.Func().Id("Tables").Params().Op("*").Qual(isaPath, "Tables").Block(jen.Return(jen.New(jen.Qual(isaPath, "Tables"))))

	deprecate("Instruction", "has no values here")
	f.Type().Id("Instruction").Struct(jen.Qual(catalogPath, "Instruction"))

	deprecate("Intrinsics", "returns nil")
	f.Func().Params(instruction()).Id("Intrinsics").Params().Index().Op("*").Id("Intrinsic").Block(jen.Return(jen.Nil()))

	deprecate("Instructions", "returns nil")
	f.Func().Params(jen.Op("*").Id("Intrinsic")).Id("Instructions").Params().Index().Add(instruction()).Block(jen.Return(jen.Nil()))

	deprecate("Instructions", "yields nothing")
	f.Func().Id("Instructions").Params().Qual("iter", "Seq").Index(instruction()).Block(
		jen.Return(jen.Func().Params(jen.Func().Params(instruction()).Bool()).Block()))

	deprecate("InstructionOf", "returns nil")
	f.Func().Id("InstructionOf").Params(jen.Qual(isaPath, "Op")).Add(instruction()).Block(jen.Return(jen.Nil()))

	deprecate("LookupInstruction", "finds nothing")
	f.Func().Id("LookupInstruction").Params(jen.String()).Params(instruction(), jen.Bool()).Block(jen.Return(jen.Nil(), jen.False()))

	deprecate("NewWave", "returns a wave that executes nothing")
	f.Func().Id("NewWave").Params(jen.Id("target").Add(target())).Op("*").Qual(wavePath, "Wave").Block(
		jen.Return(jen.Qual(wavePath, "New").Call(jen.Id("target"), jen.Nil())))

	deprecate("Semantics", "returns nil")
	f.Func().Id("Semantics").Params().Index().Qual(wavePath, "Operation").Block(jen.Return(jen.Nil()))
}
