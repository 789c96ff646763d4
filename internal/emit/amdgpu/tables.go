package amdgpu

import (
	"reflect"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/emit/gosrc"
)

// tableParts says which part holds a field of isa.Tables, if not "processors".
var tableParts = map[string]string{
	"Instructions": "encodings", "Aliases": "encodings", "Absent": "encodings", "Transfers": "encodings", "Schedules": "encodings",
	"Groups": "encodings", "Events": "encodings", "Hazards": "encodings",
	"Layouts": "layouts", "Operands": "layouts", "RegClasses": "layouts",
}

func (g *generator) emitProcessors(f *jen.File) {
	f.Add(gosrc.Commentf("NewTarget returns the parser, encoder and decoder of a processor. "+
		"attrs is a comma-separated list of features to switch on or off, such as %q.", "+wavefrontsize64,-real-true16"))
	f.Func().Id("NewTarget").Params(jen.List(jen.Id("cpu"), jen.Id("attrs")).String()).Params(jen.Op("*").Qual(isaPath, "Target"), jen.Error()).Block(
		jen.Return(jen.Qual(isaPath, "NewTarget").Call(jen.Op("&").Id("tdTables"), jen.Id("cpu"), jen.Id("attrs"))),
	)

	f.Add(gosrc.Commentf("Tables returns the processors, features and bit layouts as data. Do not modify it."))
	f.Func().Id("Tables").Params().Op("*").Qual(isaPath, "Tables").Block(jen.Return(jen.Op("&").Id("tdTables")))

	if processors := g.Set.Tables.Processors; len(processors) > 0 {
		f.Add(gosrc.Commentf("The processors that [NewTarget] takes."))
		f.Const().DefsFunc(func(group *jen.Group) {
			for _, p := range processors {
				group.Id(processorNaming.Identifier(p.Name)).Op("=").Lit(p.Name)
			}
		})
	}

	var fields []gosrc.Literal
	for field, value := range reflect.ValueOf(g.Set.Tables).Fields() {
		if !value.IsZero() {
			fields = append(fields, gosrc.Keyed(field.Name, gosrc.Identifier("tdTable"+field.Name)))
		}
	}
	f.Line()
	f.Var().Id("tdTables").Op("=").Qual(isaPath, "Tables").Add(gosrc.Lines(fields))
	g.emitTables(f, "")
}

func (g *generator) emitEncodings(f *jen.File) { g.emitTables(f, "encodings") }

func (g *generator) emitLayouts(f *jen.File) { g.emitTables(f, "layouts") }

// emitTables declares one part's fields of isa.Tables, a row to a line.
func (g *generator) emitTables(f *jen.File, part string) {
	w := g.newWriter()
	for field, table := range reflect.ValueOf(g.Set.Tables).Fields() {
		if tableParts[field.Name] != part || table.IsZero() {
			continue
		}
		f.Line()
		if table.Kind() != reflect.Slice {
			f.Var().Id("tdTable" + field.Name).Add(gosrc.TypeOf(field.Type)).Op("=").Add(w.Value(table, true).Code)
			continue
		}
		f.Var().Id("tdTable" + field.Name).Op("=").Add(gosrc.TypeOf(field.Type)).Add(gosrc.Lines(g.positions.rows(w, field.Name, table)))
		if n := g.positions.byTable[field.Name]; n != nil {
			n.emit(f, "The positions in tdTable"+field.Name+", named after the rows' contents.")
		}
	}
	if part == "encodings" {
		g.positions.families.emit(f, "The families of instructions.")
	}
}
