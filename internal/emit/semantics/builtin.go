package semantics

import (
	"maps"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/emit/gosrc"
	"github.com/tdgen/tdgen/internal/emit/output"
	"github.com/tdgen/tdgen/internal/extract/semantics"
)

// Builtin returns the source of the package of the built-in operations, by base
// name. It has a file for each file of records.
func Builtin(set *semantics.Set) (map[string][]byte, error) {
	if err := set.Check(set.Operations); err != nil {
		return nil, err
	}
	families := map[string][]*semantics.Operation{}
	for _, op := range set.Operations {
		families[fileOf(op)] = append(families[fileOf(op)], op)
	}
	table := NewTable("the")
	table.namesFiles = true
	var variables []gosrc.Literal
	var parts []output.Part
	for _, file := range slices.Sorted(maps.Keys(families)) {
		family := strings.TrimPrefix(strings.TrimSuffix(file, ".td"), "Semantics")
		variable, rows := "of"+gosrc.Capitalised(family), table.Rows(families[file])
		variables = append(variables, gosrc.Identifier(variable))
		parts = append(parts, output.Part{Name: strings.ToLower(family), Emit: func(f *jen.File) { f.Var().Id(variable).Op("=").Add(rows) }})
	}
	return output.Package{
		Name: "semantics",
		Doc: gosrc.Wrap("Package semantics holds the meaning of each operation that tdgen can execute, for package engine.\n\n" +
			"They attach by operation, so they serve the tables of any AMDGPU package that tdgen generates."),
		Imports: []string{EnginePath, WavePath, ALUPath},
		Parts: append([]output.Part{
			{Name: "semantics", Emit: func(f *jen.File) { emitLists(f, variables) }},
			{Name: "shared", Emit: table.EmitShared},
		}, parts...),
	}.Render()
}

func emitLists(f *jen.File, families []gosrc.Literal) {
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

	EmitLazyList(f, "sorted",
		jen.Id("families").Op(":=").Index().Index().Add(operation()).Add(gosrc.Lines(families)),
		jen.Id("list").Op(":=").Qual("slices", "Concat").Call(jen.Id("families").Op("...")),
		jen.Qual("slices", "SortFunc").Call(jen.Id("list"), jen.Id("byName")),
	)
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
