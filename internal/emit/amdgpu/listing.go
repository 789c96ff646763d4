package amdgpu

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/emit/gosrc"
)

// A listing is the generated API for builtins or for intrinsics: a type, a
// constant for each, a table in the order of their names, and ways to read it.
type listing struct {
	gosrc.Naming
	names map[string]string // each row's constant
	about string            // completes "A Builtin is"
	links []jen.Code        // the type's unexported fields
	rows  []listed
}

type listed struct {
	name, doc string
	value     gosrc.Literal   // of the catalog's type
	links     []gosrc.Literal // keyed
}

func (l listing) emit(f *jen.File, methods func()) {
	id, table, noun := l.Kind+"ID", "td"+l.Kind+"s", strings.ToLower(l.Kind)
	pointer := func() *jen.Statement { return jen.Op("*").Id(l.Kind) }

	f.Add(gosrc.Commentf("%s is %s.", l.Kind, l.about))
	f.Type().Id(l.Kind).Struct(jen.Qual(catalogPath, l.Kind), jen.Id("ID").Id(id), jen.Line().Add(l.links...))
	methods()

	f.Add(gosrc.Commentf("%ss yields the %ss in the order of their names.", l.Kind, noun))
	f.Add(iterator(l.Kind+"s", l.Kind, table, 1))

	f.Add(gosrc.Commentf("Lookup%s returns the %s that has a name.", l.Kind, noun))
	f.Func().Id("Lookup"+l.Kind).Params(jen.Id("name").String()).Params(pointer(), jen.Bool()).Block(
		search(jen.Id(table).Index(jen.Lit(1), jen.Empty()), l.Kind, jen.Id("row").Dot("Name"), jen.Id("name")),
		jen.If(jen.Op("!").Id("found")).Block(jen.Return(jen.Nil(), jen.False())),
		jen.Return(jen.Op("&").Id(table).Index(jen.Id("at").Op("+").Lit(1)), jen.True()),
	)

	f.Add(gosrc.Commentf("%s names one of the %ss. The numbers change with the definitions: store names.", id, noun))
	f.Type().Id(id).Int()

	f.Add(gosrc.Commentf("%s returns the %s, or nil if there is none with this ID.", l.Kind, noun))
	f.Func().Params(jen.Id("id").Id(id)).Id(l.Kind).Params().Add(pointer()).Block(
		jen.If(jen.Id("id").Op("<").Lit(1).Op("||").Int().Call(jen.Id("id")).Op(">=").Len(jen.Id(table))).Block(jen.Return(jen.Nil())),
		jen.Return(jen.Op("&").Id(table).Index(jen.Id("id"))),
	)

	f.Add(gosrc.Commentf("String returns the %s's name.", noun))
	f.Func().Params(jen.Id("id").Id(id)).Id("String").Params().String().Block(
		jen.If(jen.Id("row").Op(":=").Id("id").Dot(l.Kind).Call(), jen.Id("row").Op("!=").Nil()).Block(jen.Return(jen.Id("row").Dot("Name"))),
		jen.Return(jen.Lit(id+"(").Op("+").Qual("strconv", "Itoa").Call(jen.Int().Call(jen.Id("id"))).Op("+").Lit(")")),
	)
	l.emitTable(f, table)
}

func (l listing) emitTable(f *jen.File, table string) {
	var constants []jen.Code
	rows := []gosrc.Literal{{Code: jen.Lit(0).Op(":").Values()}}
	for i, row := range l.rows {
		name := l.names[row.name]
		constant := gosrc.Comment(row.doc).Line().Id(name)
		if i == 0 {
			constant.Id(l.Kind + "ID").Op("=").Iota().Op("+").Lit(1)
		} else {
			constant = jen.Line().Add(constant)
		}
		constants = append(constants, constant)
		fields := append([]gosrc.Literal{gosrc.Keyed(l.Kind, row.value), gosrc.Keyed("ID", gosrc.Identifier(name))}, row.links...)
		rows = append(rows, gosrc.Keyed(name, gosrc.Literal{Code: gosrc.Lines(fields)}))
	}
	if len(constants) > 0 {
		f.Add(gosrc.Commentf("The %ss.", strings.ToLower(l.Kind)))
		f.Const().Defs(constants...)
	}
	f.Line()
	f.Var().Id(table).Op("=").Index(jen.Op("...")).Id(l.Kind).Add(gosrc.Lines(rows))
}

// iterator declares a function that yields a table's rows by pointer, from a position on.
func iterator(name, rowType, table string, first int) *jen.Statement {
	return jen.Func().Id(name).Params().Qual("iter", "Seq").Types(jen.Op("*").Id(rowType)).Block(
		jen.Return(jen.Func().Params(jen.Id("yield").Func().Params(jen.Op("*").Id(rowType)).Bool()).Block(
			jen.For(jen.Id("i").Op(":=").Lit(first), jen.Id("i").Op("<").Len(jen.Id(table)), jen.Id("i").Op("++")).Block(
				jen.If(jen.Op("!").Id("yield").Call(jen.Op("&").Id(table).Index(jen.Id("i")))).Block(jen.Return()),
			),
		)),
	)
}

// search declares at and found, for the row of a sorted table whose key is want.
func search(table jen.Code, rowType string, key, want jen.Code) *jen.Statement {
	return jen.List(jen.Id("at"), jen.Id("found")).Op(":=").Qual("slices", "BinarySearchFunc").Call(
		table, want,
		jen.Func().Params(jen.Id("row").Id(rowType), jen.Add(want).String()).Int().Block(
			jen.Return(jen.Qual("strings", "Compare").Call(key, want)),
		),
	)
}

// linkMethod declares a method that turns a field's IDs into what they name.
func linkMethod(receiver, kind string) *jen.Statement {
	field := strings.ToLower(kind) + "s"
	return jen.Func().Params(jen.Id("i").Op("*").Id(receiver)).Id(kind+"s").Params().Index().Op("*").Id(kind).Block(
		jen.Var().Id(field).Index().Op("*").Id(kind),
		jen.For(jen.List(jen.Id("_"), jen.Id("id")).Op(":=").Range().Id("i").Dot(field)).Block(
			jen.Id(field).Op("=").Append(jen.Id(field), jen.Id("id").Dot(kind).Call()),
		),
		jen.Return(jen.Id(field)),
	)
}

// linkField writes the field that linkMethod reads, unless it is empty.
func linkField(kind string, constants []string) []gosrc.Literal {
	if len(constants) == 0 {
		return nil
	}
	var ids []gosrc.Literal
	for _, name := range constants {
		ids = append(ids, gosrc.Identifier(name))
	}
	list := gosrc.ListOf(ids, true)
	list.Code = jen.Index().Id(kind + "ID").Add(list.Code)
	return []gosrc.Literal{gosrc.Keyed(strings.ToLower(kind)+"s", list)}
}
