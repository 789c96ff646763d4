package amdgpu

import (
	"math"
	"reflect"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/internal/emit/gosrc"
)

func (g *generator) emitInstructions(f *jen.File) {
	emitInstructionAPI(f)
	w := g.newWriter()
	operands := shareLists[[]catalog.Operand](w, "tdOperands", 1)
	predicates := shareLists[[]string](w, "tdIf", 1)
	gosrc.WriteAs(w, func(v catalog.Variant) (gosrc.Literal, bool) { return variantRow(w, v), true })
	var constants []jen.Code
	var rows []gosrc.Literal
	for _, inst := range g.Instructions {
		name := opNaming.Identifier(string(inst.Op))
		constants = append(constants, jen.Line().Add(gosrc.Comment(g.opDoc(name, inst))).Line().Id(name).Qual(isaPath, "Op").Op("=").Lit(string(inst.Op)))
		var intrinsics []string
		for _, i := range inst.Intrinsics {
			intrinsics = append(intrinsics, g.intrinsicIDs[i.Name])
		}
		value := gosrc.Literal{Code: jen.Qual(catalogPath, "Instruction").Add(gosrc.Lines(w.Fields(reflect.ValueOf(inst.Instruction))))}
		rows = append(rows, gosrc.Literal{Code: gosrc.Lines(append([]gosrc.Literal{gosrc.Keyed("Instruction", value)}, linkField("Intrinsic", intrinsics)...))})
	}
	if len(constants) > 0 {
		f.Add(gosrc.Commentf(opsDoc))
		f.Const().Defs(constants...)
	}
	f.Line()
	f.Var().Id("tdInstructions").Op("=").Index().Id("Instruction").Add(gosrc.Lines(rows))
	operands.Emit(f, jen.Var, "The operand lists, which variants share.")
	predicates.Emit(f, jen.Var, "The lists of predicates, which variants and encodings share.")
}

// variantRow writes a variant on one line, and then each encoding on its own.
func variantRow(w *gosrc.LiteralWriter, v catalog.Variant) gosrc.Literal {
	var encodings []gosrc.Literal
	for _, e := range v.Encodings {
		encodings = append(encodings, w.Value(reflect.ValueOf(e), false))
	}
	v.Encodings = nil
	fields := w.Fields(reflect.ValueOf(v))
	if len(encodings) > 0 {
		fields = append(fields, gosrc.Keyed("Encodings", gosrc.Literal{Code: jen.Index().Qual(catalogPath, "Encoding").Add(gosrc.Lines(encodings))}))
	}
	return gosrc.Literal{Code: jen.Values(gosrc.Codes(fields)...), Width: math.MaxInt16} // too wide to share a line
}

func emitInstructionAPI(f *jen.File) {
	pointer := func() *jen.Statement { return jen.Op("*").Id("Instruction") }

	f.Add(gosrc.Commentf("Instruction is an operation, with all its variants and encodings."))
	f.Type().Id("Instruction").Struct(jen.Qual(catalogPath, "Instruction"), jen.Line().Id("intrinsics").Index().Id("IntrinsicID"))

	f.Add(gosrc.Commentf("Intrinsics returns the intrinsics that the instruction is selected for."))
	f.Add(linkMethod("Instruction", "Intrinsic"))

	f.Add(gosrc.Commentf("Instructions yields the instructions in the order of their operations."))
	f.Add(iterator("Instructions", "Instruction", "tdInstructions", 0))

	f.Add(gosrc.Commentf("InstructionOf returns the instruction of an operation, or nil if this package lacks it."))
	f.Func().Id("InstructionOf").Params(jen.Id("op").Qual(isaPath, "Op")).Add(pointer()).Block(
		jen.Id("name").Op(":=").String().Call(jen.Id("op")),
		search(jen.Id("tdInstructions"), "Instruction", jen.String().Call(jen.Id("row").Dot("Op")), jen.Id("name")),
		jen.If(jen.Op("!").Id("found")).Block(jen.Return(jen.Nil())),
		jen.Return(jen.Op("&").Id("tdInstructions").Index(jen.Id("at"))),
	)

	f.Add(gosrc.Commentf("LookupInstruction returns the instruction that has a mnemonic on any processor."))
	f.Func().Id("LookupInstruction").Params(jen.Id("mnemonic").String()).Params(pointer(), jen.Bool()).Block(
		jen.If(jen.Id("inst").Op(":=").Id("InstructionOf").Call(jen.Qual(isaPath, "Op").Call(jen.Id("mnemonic"))), jen.Id("inst").Op("!=").Nil()).Block(
			jen.Return(jen.Id("inst"), jen.True()),
		),
		jen.For(jen.Id("inst").Op(":=").Range().Id("Instructions").Call()).Block(
			jen.If(jen.Qual("slices", "Contains").Call(jen.Id("inst").Dot("Mnemonics").Call(), jen.Id("mnemonic"))).Block(
				jen.Return(jen.Id("inst"), jen.True()),
			),
		),
		jen.Return(jen.Nil(), jen.False()),
	)
}
