package amdgpu

import (
	"reflect"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/internal/emit/gosrc"
	"github.com/tdgen/tdgen/internal/extract/model"
)

func (g *generator) emitBuiltins(f *jen.File) {
	w, types, docs := g.newWriter(), gosrc.NewPool("tdC"), gosrc.NewPool("tdDoc")
	shareTypes[catalog.CType](w, types)
	params := shareLists[[]catalog.BuiltinParam](w, "tdParams", 3)
	attributes := shareLists[catalog.Attributes](w, "tdAttributes", 2)
	l := listing{
		Naming: builtinNaming,
		names:  g.builtinIDs,
		about:  "a clang builtin function",
		links:  []jen.Code{jen.Id("intrinsic").Id("IntrinsicID")},
	}
	for _, b := range g.Builtins {
		undocumented := b.Builtin
		undocumented.Doc = ""
		fields := w.Fields(reflect.ValueOf(undocumented))
		if b.Doc != "" {
			fields = append(fields, gosrc.Keyed("Doc", docs.Variable(b.Doc, docHint(b), func() jen.Code { return gosrc.Paragraphs(b.Doc) })))
		}
		row := listed{name: b.Name, doc: g.builtinDoc(b), value: gosrc.Literal{Code: jen.Qual(catalogPath, "Builtin").Add(gosrc.Lines(fields))}}
		if b.Intrinsic != nil {
			row.links = []gosrc.Literal{gosrc.Keyed("intrinsic", gosrc.Identifier(g.intrinsicIDs[b.Intrinsic.Name]))}
		}
		l.rows = append(l.rows, row)
	}
	l.emit(f, func() {
		f.Add(gosrc.Commentf("Intrinsic returns the intrinsic that a call becomes, or nil if the definitions do not say."))
		f.Func().Params(jen.Id("b").Op("*").Id("Builtin")).Id("Intrinsic").Params().Op("*").Id("Intrinsic").Block(
			jen.Return(jen.Id("b").Dot("intrinsic").Dot("Intrinsic").Call()),
		)
	})
	types.Emit(f, jen.Var, "The types in the prototypes.")
	params.Emit(f, jen.Var, "The longer lists of parameters, which builtins share.")
	attributes.Emit(f, jen.Var, "The lists of attributes, which builtins share.")
	docs.Emit(f, jen.Const, "The documentation, which builtins share.")
}

// docHint names documentation after the first builtin that has it.
func docHint(b *model.Builtin) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.TrimPrefix(b.Name, builtinNaming.Prefix), "_", " ")), " ")
}
