package semantics

import (
	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/emit/gosrc"
	"github.com/tdgen/tdgen/internal/emit/output"
	"github.com/tdgen/tdgen/internal/extract/semantics"
)

// Builtin returns the source of the package that gives the engine the built-in operations, by base name.
func Builtin(checked []*semantics.Operation) (map[string][]byte, error) {
	listing := Listing{Operations: checked, Prefix: "builtin"}
	return output.Package{
		Name: "semantics",
		Doc: gosrc.Wrap("Package semantics holds each operation that tdgen can execute, for package engine.\n\n" +
			"They attach by operation, so they serve the tables of any AMDGPU package that tdgen generates. " +
			"Package [" + OpsPath + "] has the pure ones as Go functions."),
		Imports: []string{EnginePath, WavePath, aluPath, isaPath},
		Parts:   []output.Part{{Name: "semantics", Emit: func(f *jen.File) { emitLists(f, listing) }}},
		Texts:   listing.Texts(),
	}.Render()
}

func emitLists(f *jen.File, listing Listing) {
	operation := func() *jen.Statement { return jen.Qual(EnginePath, "Operation") }

	f.Add(gosrc.Commentf("Operations returns the built-in operations, in the order of their names."))
	f.Func().Id("Operations").Params().Index().Add(operation()).Block(jen.Return(jen.Id("With").Call(jen.Nil())))

	f.Add(gosrc.Commentf("With returns the built-in operations and some others, in the order of their names. " +
		"Of those with one name, the last of the others wins."))
	f.Func().Id("With").Params(jen.Id("others").Index().Add(operation())).Index().Add(operation()).Block(
		jen.Id("all").Op(":=").Qual("slices", "Clone").Call(jen.Id("sorted").Call()),
		jen.For(jen.List(jen.Id("_"), jen.Id("o")).Op(":=").Range().Id("others")).Block(
			jen.If(
				jen.List(jen.Id("i"), jen.Id("found")).Op(":=").Qual("slices", "BinarySearchFunc").Call(jen.Id("all"), jen.Id("o"), jen.Id("byName")),
				jen.Id("found"),
			).Block(
				jen.Id("all").Index(jen.Id("i")).Op("=").Id("o"),
			).Else().Block(
				jen.Id("all").Op("=").Qual("slices", "Insert").Call(jen.Id("all"), jen.Id("i"), jen.Id("o")),
			),
		),
		jen.Return(jen.Id("all")),
	)
	f.Line().Func().Id("byName").Params(jen.Id("a"), jen.Id("b").Add(operation())).Int().Block(
		jen.Return(jen.Qual("cmp", "Compare").Call(jen.Id("a").Dot("Op"), jen.Id("b").Dot("Op"))),
	).Line()

	EmitLazyList(f, "sorted", jen.Id("list").Op(":=").Add(listing.Emit(f)))
}

// EmitLazyList writes a function that returns a list of operations. The first
// call runs the statements, which declare list. sync.OnceValue would be work
// at init, and would keep the tables in programs that never ask for them.
func EmitLazyList(f *jen.File, name string, statements ...jen.Code) {
	list, cache := func() *jen.Statement { return jen.Index().Qual(EnginePath, "Operation") }, name+"Cache"
	f.Line().Var().Id(cache).Struct(jen.Qual("sync", "Once"), jen.Id("list").Add(list()))
	build := append(statements, jen.Id(cache).Dot("list").Op("=").Id("list"))
	f.Line().Func().Id(name).Params().Add(list()).Block(
		jen.Id(cache).Dot("Do").Call(jen.Func().Params().Block(build...)),
		jen.Return(jen.Id(cache).Dot("list")),
	)
}
