package classes

import "github.com/dave/jennifer/jen"

// A helper is a declaration that does not come from the records. Its value is the name that it would like.
type helper string

const (
	dagType      helper = "Dag"
	dagArgType   helper = "DagArg"
	defType      helper = "Def"
	otherDefType helper = "OtherDef"
	optionalType helper = "Optional"
	link         helper = "_link"
	linked       helper = "_linked"
	findFirst    helper = "_findFirst"
	findAll      helper = "_findAll"
	compareText  helper = "_compareText"
	compareBits  helper = "_compareBits"
)

var helpers = []helper{dagType, dagArgType, defType, otherDefType, optionalType, link, linked, findFirst, findAll, compareText, compareBits}

// use returns the name of a helper, and sees that it is declared.
func (g *generator) use(h helper) *jen.Statement {
	g.needs[h] = true
	return jen.Id(g.helpers[h])
}

func (g *generator) emitHelpers(f *jen.File) {
	emitters := map[helper]func(f *jen.File, name string){
		dagType: g.emitDag, optionalType: emitOptional, findFirst: emitFindFirst, findAll: emitFindAll,
		compareText: emitCompareText, compareBits: emitCompareBits,
	}
	for _, h := range helpers {
		if g.needs[h] {
			emitters[h](f, g.helpers[h])
		}
	}
}

func (g *generator) emitDag(f *jen.File, dag string) {
	arg, def, other := g.helpers[dagArgType], g.helpers[defType], g.helpers[otherDefType]
	declare(f, jen.Type().Id(dag).Struct(
		jen.Id("Operator").Id(def).Comment("nil if it is unset"),
		jen.Id("Name").String().Comment("of the operator, without the $"),
		jen.Id("Args").Index().Id(arg),
	), "%s is a TableGen dag, such as (add $a, 1).", dag)
	declare(f, jen.Type().Id(arg).Struct(
		documented("", "Value is nil if it is unset. Otherwise it is a ["+def+"], a *["+dag+"], a []any, a string, "+
			"an int64, a bool, or the unsigned type for its bits.", jen.Id("Value").Any()),
		jen.Id("Name").String().Comment("without the $"),
	), "%s is an argument of a [%s].", arg, dag)
	declare(f, jen.Type().Id(def).Interface(jen.Id("DefName").Params().String()),
		"%s is a def in a dag: a pointer to one of this package's structs, or an [%s].", def, other)
	declare(f, jen.Type().Id(other).String(), "%s is the name of a def that has none of this package's classes.", other)
	declare(f, jen.Func().Params(jen.Id("d").Id(other)).Id("DefName").Params().String().Values(jen.Return(jen.String().Call(jen.Id("d")))),
		"DefName returns the name of the def in TableGen.")

	declare(f, jen.Func().Params(jen.Id("d").Op("*").Id(dag)).Id("String").Params().String().Block(
		jen.If(jen.Id("d").Op("==").Nil()).Block(jen.Return(jen.Lit("?"))),
		jen.Id("text").Op(":=").Lit("(").Op("+").Id(arg).Values(jen.Id("d").Dot("Operator"), jen.Id("d").Dot("Name")).Dot("String").Call(),
		jen.For(jen.List(jen.Id("i"), jen.Id("arg")).Op(":=").Range().Id("d").Dot("Args")).Block(
			jen.If(jen.Id("i").Op(">").Lit(0)).Block(jen.Id("text").Op("+=").Lit(",")),
			jen.Id("text").Op("+=").Lit(" ").Op("+").Id("arg").Dot("String").Call(),
		),
		jen.Return(jen.Id("text").Op("+").Lit(")")),
	), "String returns the dag much as TableGen writes it.")
	assign := func(value jen.Code) jen.Code { return jen.Id("text").Op("=").Add(value) }
	declare(f, jen.Func().Params(jen.Id("a").Id(arg)).Id("String").Params().String().Block(
		jen.Var().Id("text").String(),
		jen.Switch(jen.Id("v").Op(":=").Id("a").Dot("Value").Assert(jen.Type())).Block(
			jen.Case(jen.Nil()).Block(assign(jen.Lit("?"))),
			jen.Case(jen.Id(def)).Block(assign(jen.Id("v").Dot("DefName").Call())),
			jen.Case(jen.String()).Block(assign(jen.Qual("strconv", "Quote").Call(jen.Id("v")))),
			jen.Default().Block(assign(jen.Qual("fmt", "Sprint").Call(jen.Id("v")))),
		),
		jen.If(jen.Id("a").Dot("Name").Op("!=").Lit("")).Block(jen.Id("text").Op("+=").Lit(":$").Op("+").Id("a").Dot("Name")),
		jen.Return(jen.Id("text")),
	), "String returns the argument much as TableGen writes it.")
}

func emitOptional(f *jen.File, name string) {
	declare(f, jen.Type().Id(name).Types(jen.Id("T").Any()).Struct(jen.Id("Value").Id("T"), jen.Id("Set").Bool()),
		"%s is an element of a list in which some are unset.", name)
}

// searchFunction starts a generic function whose first statement finds the first row of a key.
func searchFunction(name string, results, found jen.Code, rest ...jen.Code) jen.Code {
	search := jen.List(jen.Id("i"), found).Op(":=").Qual("sort", "Find").Call(
		jen.Len(jen.Id("order")),
		jen.Func().Params(jen.Id("i").Int()).Int().Values(jen.Return(jen.Id("compare").Call(rowAt()))))
	return jen.Func().Id(name).Types(jen.Id("Row").Any()).Params(
		jen.Id("rows").Index().Id("Row"), jen.Id("order").Index().Int32(), jen.Id("compare").Func().Params(jen.Op("*").Id("Row")).Int(),
	).Add(results).Block(append([]jen.Code{search}, rest...)...)
}

func rowAt() jen.Code { return jen.Op("&").Id("rows").Index(jen.Id("order").Index(jen.Id("i"))) }

func emitFindFirst(f *jen.File, name string) {
	declare(f, searchFunction(name, jen.Params(jen.Op("*").Id("Row"), jen.Bool()), jen.Id("found"),
		jen.If(jen.Op("!").Id("found")).Block(jen.Return(jen.Nil(), jen.False())),
		jen.Return(rowAt(), jen.True()),
	), "%s searches rows in an order for the first that compares equal with a key.", name)
}

func emitFindAll(f *jen.File, name string) {
	matches := jen.Id("i").Op("<").Len(jen.Id("order")).Op("&&").Id("compare").Call(rowAt()).Op("==").Lit(0)
	declare(f, searchFunction(name, jen.Params(jen.Id("all").Index().Op("*").Id("Row")), jen.Id("_"),
		jen.For(jen.Empty(), matches, jen.Id("i").Op("++")).Block(jen.Id("all").Op("=").Append(jen.Id("all"), rowAt())),
		jen.Return(jen.Id("all")),
	), "%s searches rows in an order for all that compare equal with a key.", name)
}

func emitCompareText(f *jen.File, name string) {
	upperAt := func(text string) jen.Code { return jen.Id("upper").Call(jen.Id(text).Index(jen.Id("i"))) }
	declare(f, jen.Func().Id(name).Params(jen.List(jen.Id("a"), jen.Id("b")).String()).Int().Block(
		jen.Id("upper").Op(":=").Func().Params(jen.Id("c").Byte()).Byte().Block(
			jen.If(jen.LitRune('a').Op("<=").Id("c").Op("&&").Id("c").Op("<=").LitRune('z')).Block(
				jen.Return(jen.Id("c").Op("-").LitRune('a').Op("+").LitRune('A'))),
			jen.Return(jen.Id("c")),
		),
		jen.For(jen.Id("i").Op(":=").Range().Min(jen.Len(jen.Id("a")), jen.Len(jen.Id("b")))).Block(
			jen.If(jen.Id("order").Op(":=").Qual("cmp", "Compare").Call(upperAt("a"), upperAt("b")), jen.Id("order").Op("!=").Lit(0)).Block(
				jen.Return(jen.Id("order"))),
		),
		jen.Return(jen.Qual("cmp", "Compare").Call(jen.Len(jen.Id("a")), jen.Len(jen.Id("b")))),
	), "%s compares strings as if their ASCII letters were capitals.", name)
}

func emitCompareBits(f *jen.File, name string) {
	declare(f, jen.Func().Id(name).Params(jen.List(jen.Id("a"), jen.Id("b")).Bool()).Int().Block(
		jen.Switch().Block(
			jen.Case(jen.Id("a").Op("==").Id("b")).Block(jen.Return(jen.Lit(0))),
			jen.Case(jen.Id("a")).Block(jen.Return(jen.Lit(1))),
		),
		jen.Return(jen.Lit(-1)),
	), "%s puts false before true.", name)
}
