package amdgpu

import (
	"reflect"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/internal/emit/gosrc"
)

func (g *generator) emitIntrinsics(f *jen.File) {
	w, types := g.newWriter(), gosrc.NewPool("tdIR")
	shareTypes[catalog.IRType](w, types)
	values := shareLists[[]catalog.IRValue](w, "tdValues", 3)
	properties := shareLists[catalog.Attributes](w, "tdProperties", 3)
	l := listing{
		Naming: intrinsicNaming,
		names:  g.intrinsicIDs,
		about:  "an LLVM intrinsic function",
		links:  []jen.Code{jen.Id("builtins").Index().Id("BuiltinID")},
	}
	for _, i := range g.Intrinsics {
		var builtins []string
		for _, b := range i.Builtins {
			builtins = append(builtins, g.builtinIDs[b.Name])
		}
		l.rows = append(l.rows, listed{
			name:  i.Name,
			doc:   g.intrinsicDoc(i),
			value: gosrc.Literal{Code: jen.Qual(catalogPath, "Intrinsic").Add(gosrc.Lines(w.Fields(reflect.ValueOf(i.Intrinsic))))},
			links: linkField("Builtin", builtins),
		})
	}
	l.emit(f, func() {
		f.Add(gosrc.Commentf("Builtins returns the builtins that become a call of the intrinsic."))
		f.Add(linkMethod("Intrinsic", "Builtin"))
		if g.functionsOnly {
			return
		}

		f.Add(gosrc.Commentf("Instructions returns the instructions of those Ops that this package has."))
		f.Func().Params(jen.Id("i").Op("*").Id("Intrinsic")).Id("Instructions").Params().Index().Op("*").Id("Instruction").Block(
			jen.Var().Id("instructions").Index().Op("*").Id("Instruction"),
			jen.For(jen.List(jen.Id("_"), jen.Id("op")).Op(":=").Range().Id("i").Dot("Ops")).Block(
				jen.If(jen.Id("inst").Op(":=").Id("InstructionOf").Call(jen.Id("op")), jen.Id("inst").Op("!=").Nil()).Block(
					jen.Id("instructions").Op("=").Append(jen.Id("instructions"), jen.Id("inst")),
				),
			),
			jen.Return(jen.Id("instructions")),
		)
	})
	types.Emit(f, jen.Var, "The types in the signatures.")
	values.Emit(f, jen.Var, "The longer lists of parameters, which intrinsics share.")
	properties.Emit(f, jen.Var, "The lists of properties, which intrinsics share.")
}
