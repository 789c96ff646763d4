package classes

import (
	"fmt"
	"go/token"
	"strconv"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/emit/gosrc"
	model "github.com/tdgen/tdgen/internal/extract/classes"
)

func (g *generator) emitEnum(f *jen.File, e *model.Enum) {
	n := g.enums[e]
	about := fmt.Sprintf("%s is the GenericEnum %s, which has an entry for each def of the class %s.", n.typ, e.Name, e.Class)
	declareAs(f, e.Doc, about, jen.Type().Id(n.typ).Int64())

	var constants, cases []jen.Code
	var distinct []gosrc.Literal
	seen := map[int64]bool{}
	for _, entry := range e.Entries {
		name := *g.entries[entry]
		constants = append(constants, documented(g.unlessRepeated(entry.Doc), renamed(name, n.typ, entry.Name), jen.Id(name).Id(n.typ).Op("=").Id(strconv.FormatInt(entry.Value, 10))))
		if !seen[entry.Value] {
			seen[entry.Value] = true
			cases = append(cases, jen.Case(jen.Id(name)).Block(jen.Return(jen.Lit(entry.Name))))
			distinct = append(distinct, gosrc.Identifier(name))
		}
	}
	if len(constants) > 0 {
		declare(f, jen.Const().Defs(constants...), "The entries of [%s].", n.typ)
	}
	declare(f, jen.Func().Params(jen.Id("v").Id(n.typ)).Id("String").Params().String().Block(
		jen.Switch(jen.Id("v")).Block(cases...),
		jen.Return(numbered(n.typ, "v")),
	), "String returns the name of the first entry that has the value.")
	declare(f, jen.Func().Id(n.all).Params().Add(iterator(jen.Id(n.typ))).Block(
		jen.Return(jen.Qual("slices", "Values").Call(jen.Index().Id(n.typ).Add(gosrc.ListOf(distinct, false).Code))),
	), "%s yields each value of [%s] once.", n.all, n.typ)
}

func (g *generator) emitTable(f *jen.File, t *model.Table) {
	n := g.tables[t]
	rows := g.private(gosrc.Capitalised(t.Name) + "_rows")
	about := fmt.Sprintf("%s is a row of the GenericTable %s, which is made from the defs of the class %s. It is shared, so do not change it.", n.typ, t.Name, t.Class)
	declareAs(f, t.Doc, about, jen.Type().Id(n.typ).StructFunc(func(s *jen.Group) { g.structFields(s, t.Columns) }))

	pointer := jen.Op("*").Id(n.typ)
	declare(f, jen.Func().Id(n.all).Params().Add(iterator(pointer)).Block(
		g.linkCall(),
		jen.Return(jen.Func().Params(jen.Id("yield").Func().Params(pointer).Bool()).Block(
			jen.For(jen.Id("i").Op(":=").Range().Id(rows)).Block(
				jen.If(jen.Op("!").Id("yield").Call(jen.Op("&").Id(rows).Index(jen.Id("i")))).Block(jen.Return()),
			),
		)),
	), "%s yields each [%s], in the order that LLVM gives them.", n.all, n.typ)

	orders := make([]string, len(t.Indexes))
	for i, index := range t.Indexes {
		orders[i] = g.private(*g.indexes[index] + "_order")
		g.emitLookup(f, t, index, rows, orders[i])
	}
	f.Line().Var().Id(rows).Op("=").Index(jen.Op("...")).Id(n.typ).Add(gosrc.ListOf(g.rowLiterals(t, rows), true).Code)
	for i, index := range t.Indexes {
		positions := make([]gosrc.Literal, len(index.Order))
		for j, row := range index.Order {
			positions[j] = gosrc.Identifier(strconv.Itoa(row))
		}
		f.Line().Var().Id(orders[i]).Op("=").Index(jen.Op("...")).Int32().Add(gosrc.ListOf(positions, false).Code)
	}
}

func (g *generator) rowLiterals(t *model.Table, variable string) []gosrc.Literal {
	rows := make([]gosrc.Literal, len(t.Rows))
	for i, row := range t.Rows {
		var fields []gosrc.Literal
		for j, v := range row.Values {
			if name := g.fields[t.Columns[j]].field; !isZero(v) {
				fields = append(fields, gosrc.Keyed(name, g.literal(v, place{owner: variable, field: name})))
			}
		}
		rows[i] = gosrc.Braces(fields)
	}
	return rows
}

func (g *generator) emitLookup(f *jen.File, t *model.Table, index *model.Index, rows, order string) {
	name, row := *g.indexes[index], g.tables[t].typ
	locals := gosrc.NewScope("row", "cmp")
	var parameters, comparisons []jen.Code
	note := ""
	for _, at := range index.Key {
		column := t.Columns[at]
		parameter := locals.Claim(parameterName(g.fields[column].field))
		compare := jen.Qual("cmp", "Compare")
		switch column.Type.Kind {
		case model.String:
			compare, note = g.use(compareText), " It ignores the case of ASCII letters in a string."
		case model.Bit:
			compare = g.use(compareBits)
		}
		parameters = append(parameters, jen.Id(parameter).Add(g.goType(column.Type, false)))
		comparisons = append(comparisons, compare.Call(jen.Id(parameter), jen.Id("row").Dot(g.fields[column].field)))
	}
	comparison := comparisons[0]
	if len(comparisons) > 1 {
		comparison = jen.Qual("cmp", "Or").Call(comparisons...)
	}
	pointer, key := jen.Op("*").Id(row), "key"
	if index.Primary {
		key = "primary key"
	}
	search, results, about := findFirst, jen.Params(pointer, jen.Bool()), "%s returns the first [%s] that has a %s.%s"
	if index.Range {
		search, results, about = findAll, jen.Index().Add(pointer), "%s returns every [%s] that has a %s.%s"
	}
	declareAs(f, index.Doc, fmt.Sprintf(about, name, row, key, note), jen.Func().Id(name).Params(parameters...).Add(results).Block(
		g.linkCall(),
		jen.Return(g.use(search).Call(jen.Id(rows).Index(jen.Op(":")), jen.Id(order).Index(jen.Op(":")),
			jen.Func().Params(jen.Id("row").Add(pointer)).Int().Block(jen.Return(comparison)))),
	))
}

// parameterName lowers the first word of a field's name: CPUName gives cpuName.
func parameterName(field string) string {
	end := strings.IndexFunc(field, func(r rune) bool { return !unicode.IsUpper(r) })
	switch {
	case end < 0:
		end = len(field)
	case end > 1 && unicode.IsLower(rune(field[end])):
		end--
	}
	name := strings.ToLower(field[:end]) + field[end:]
	if token.IsKeyword(name) || name == "int" { // the body uses no other predeclared name
		return name + "Key"
	}
	return name
}
