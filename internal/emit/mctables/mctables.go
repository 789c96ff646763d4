// Package mctables writes the Go package for a target other than AMDGPU: its
// constants, and the tables that package mc reads.
package mctables

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/internal/emit/functions"
	"github.com/tdgen/tdgen/internal/emit/gosrc"
	"github.com/tdgen/tdgen/internal/emit/output"
	"github.com/tdgen/tdgen/internal/extract/mcset"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/internal/extract/semantics"
)

const (
	runtimePath = "github.com/tdgen/tdgen/gen/"
	mcPath      = runtimePath + "mc"
	catalogPath = runtimePath + "catalog"
	isaPath     = runtimePath + "isa"
)

var (
	featureNaming   = gosrc.Naming{Kind: "Feature", Separator: '-'}
	processorNaming = gosrc.Naming{Kind: "Processor", Separator: '-'}
)

// recordConstant keeps a record's name as it is, since that is how LLVM's users
// know it. One that Go cannot spell gets a hash, so that no two are the same.
func recordConstant(kind, name string) string {
	if id := kind + name; name != "" && gosrc.Capitalised(id) == id {
		return id
	}
	return gosrc.Naming{Kind: kind + "_", Prefix: "\x00"}.Identifier(name)
}

// Options says how the source is packaged.
type Options struct {
	Package  string
	FileName string // if set, the one file that holds everything
}

// Files returns the source of a target's package, by base name. ops are its instructions'
// semantics, and listings are the parts that list its builtins and intrinsics.
func Files(opts Options, set *mcset.Set, ops []*semantics.Operation, listings []output.Part) (map[string][]byte, error) {
	g, own := generator{Set: set}, functions.NewSet(functions.OwnPrefix)
	for _, op := range ops {
		// The function is all that such semantics are for.
		f, err := own.Add(gosrc.Exported(op.Op), op)
		if err != nil {
			return nil, record.Errorf(op.Record, "%s cannot become a Go function, because it %v", op.Op, err)
		}
		g.functions = append(g.functions, f)
	}
	parts := []output.Part{
		{Name: "machine", Emit: g.emitOtherTarget},
		{Name: "operations", Emit: g.emitOperations},
		{Name: "registers", Emit: g.emitRegisters},
		{Name: "encodings", Emit: g.emitEncodings},
		{Name: "operands", Emit: func(f *jen.File) { g.emitTables(f, "Types", "Undescribed", "Aliases", "Compressions") }},
	}
	doc := fmt.Sprintf("Package %s describes the instructions of %s.\n\n[NewMachine] gives a processor's decoder, parser and encoder. "+
		"[Intrinsics] and [Builtins] list the target's own, if its definitions have any.", opts.Package, set.Tables.Name)
	if len(set.Tables.Instructions) == 0 {
		parts = nil
		doc = fmt.Sprintf("Package %s describes the intrinsics and builtins of %s, which [Intrinsics] and [Builtins] list.", opts.Package, set.Tables.Name)
	}
	return own.Render(output.Package{
		Name: opts.Package, FileName: opts.FileName, Doc: gosrc.Wrap(doc),
		Parts:   slices.Concat(parts, listings),
		Imports: []string{mcPath, catalogPath, isaPath},
	}, g.functions)
}

type generator struct {
	*mcset.Set
	functions []*functions.Function
}

func (g generator) emitOtherTarget(f *jen.File) {
	f.Add(gosrc.Commentf("NewMachine returns the decoder, parser and encoder of a processor. " +
		`attrs is a comma-separated list of features to switch on or off, as in "+a,-b".`))
	f.Func().Id("NewMachine").Params(jen.List(jen.Id("cpu"), jen.Id("attrs")).String()).Params(jen.Op("*").Qual(mcPath, "Machine"), jen.Error()).Block(
		jen.Return(jen.Qual(mcPath, "NewMachine").Call(jen.Op("&").Id("tdMachine"), jen.Id("cpu"), jen.Id("attrs"))),
	)
	f.Add(gosrc.Commentf("MachineTables returns the processors, features, registers and encodings as data. Do not modify it."))
	f.Func().Id("MachineTables").Params().Op("*").Qual(mcPath, "Tables").Block(jen.Return(jen.Op("&").Id("tdMachine")))

	f.Add(gosrc.Commentf("The processors that [NewMachine] takes."))
	f.Const().DefsFunc(func(group *jen.Group) {
		for _, p := range g.Tables.Processors {
			group.Id(processorNaming.Identifier(p.Name)).Op("=").Lit(p.Name)
		}
	})
	f.Add(gosrc.Commentf("The features, for [NewMachine] and [mc.Machine.Has]."))
	f.Const().DefsFunc(func(group *jen.Group) {
		for _, feature := range g.Tables.Features {
			id := featureNaming.Identifier(feature.Name)
			group.Add(gosrc.Commentf("%s: %s", id, g.Descriptions[feature.Name]))
			group.Id(id).Op("=").Lit(feature.Name)
		}
	})

	fields := []gosrc.Literal{}
	for field, value := range reflect.ValueOf(g.Tables).Fields() {
		switch {
		case value.Kind() != reflect.Slice && !value.IsZero():
			fields = append(fields, gosrc.Keyed(field.Name, gosrc.NewLiteralWriter().Value(value, true)))
		case value.Kind() == reflect.Slice && value.Len() > 0:
			fields = append(fields, gosrc.Keyed(field.Name, gosrc.Identifier("tdMachine"+field.Name)))
		}
	}
	f.Line()
	f.Var().Id("tdMachine").Op("=").Qual(mcPath, "Tables").Add(gosrc.Lines(fields))
	g.emitTables(f, "Storage", "Lengths", "Features", "Processors")
}

// Each constant has a comment above it, which also keeps gofmt from realigning
// them all when one is added.
func (g generator) emitOperations(f *jen.File) {
	f.Add(gosrc.Commentf("The operations, named after their records."))
	f.Const().DefsFunc(func(group *jen.Group) {
		for _, in := range g.Tables.Instructions {
			id := recordConstant("Op", string(in.Op))
			doc := fmt.Sprintf("%s is %s", id, mcset.Readable(in.Syntax))
			if i := slices.IndexFunc(g.functions, func(f *functions.Function) bool { return f.Op.Op == string(in.Op) }); i >= 0 {
				doc += ", which [" + g.functions[i].Name + "] computes."
			}
			group.Add(gosrc.Comment(doc))
			group.Id(id).Qual(mcPath, "Op").Op("=").Lit(string(in.Op))
		}
	})
}

func (g generator) emitRegisters(f *jen.File) {
	f.Add(gosrc.Commentf("The registers, named after their records."))
	f.Const().DefsFunc(func(group *jen.Group) {
		for _, r := range g.Tables.Registers {
			id := recordConstant("Reg", string(r.Reg))
			group.Add(gosrc.Comment(fmt.Sprintf("%s is %s", id, strings.Join(r.Names, " or "))))
			group.Id(id).Qual(mcPath, "Reg").Op("=").Lit(string(r.Reg))
		}
	})
	g.emitTables(f, "Registers")
}

// emitEncodings declares once each list of fields that instructions share.
func (g generator) emitEncodings(f *jen.File) {
	w, pool := newWriter(), gosrc.NewPool("tdFields")
	gosrc.WriteAs(w, func(fields []mc.Field) (gosrc.Literal, bool) {
		// Many lists have the same names. The space at the end makes the pool add a hash to each.
		hint := ""
		for _, field := range fields {
			hint += field.Name + " "
		}
		return pool.Variable(fmt.Sprintf("%#v", fields), hint, func() jen.Code {
			rows := make([]gosrc.Literal, len(fields))
			for i := range fields {
				rows[i] = w.Value(reflect.ValueOf(fields[i]), false)
			}
			return gosrc.TypeOf(reflect.TypeOf(fields)).Add(gosrc.Lines(rows))
		}), true
	})
	g.emitTable(f, w, "Instructions")
	pool.Emit(f, jen.Var, "// The lists of fields that instructions share.")
}

func (g generator) emitTables(f *jen.File, names ...string) {
	for _, name := range names {
		g.emitTable(f, newWriter(), name)
	}
}

// emitTable declares a field of mc.Tables, a row to a line.
func (g generator) emitTable(f *jen.File, w *gosrc.LiteralWriter, name string) {
	table := reflect.ValueOf(g.Tables).FieldByName(name)
	if table.Len() == 0 {
		return
	}
	rows := make([]gosrc.Literal, table.Len())
	for i := range rows {
		rows[i] = w.Value(table.Index(i), false)
	}
	f.Line()
	f.Var().Id("tdMachine" + name).Op("=").Add(gosrc.TypeOf(table.Type())).Add(gosrc.Lines(rows))
}

func newWriter() *gosrc.LiteralWriter {
	w := gosrc.NewLiteralWriter()
	gosrc.WriteAs(w, func(op mc.Op) (gosrc.Literal, bool) { return gosrc.Identifier(recordConstant("Op", string(op))), true })
	gosrc.WriteAs(w, func(r mc.Reg) (gosrc.Literal, bool) { return gosrc.Identifier(recordConstant("Reg", string(r))), true })
	gosrc.WriteAs(w, func(k mc.Kind) (gosrc.Literal, bool) {
		return gosrc.Qualified(mcPath, "Kind"+gosrc.Capitalised(k.String())), true
	})
	return w
}
