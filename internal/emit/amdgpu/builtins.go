package amdgpu

import (
	"fmt"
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
			fields = append(fields, gosrc.Keyed("Doc", docs.Variable(b.Doc, "", func() jen.Code { return paragraphs(b.Doc) })))
		}
		row := listed{name: b.Name, doc: builtinDoc(g.builtinIDs[b.Name], b), value: gosrc.Literal{Code: jen.Qual(catalogPath, "Builtin").Add(gosrc.Lines(fields))}}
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

func builtinDoc(id string, b *model.Builtin) string {
	doc := declarationDoc(id, b.String(), b.Features)
	if b.Doc != "" {
		doc += "\n\n" + b.Doc
	}
	return doc
}

func declarationDoc(id, declaration string, features catalog.Features) string {
	doc := id + " is:\n\n  " + declaration
	if features != "" {
		doc += "\n\n" + gosrc.Wrap(fmt.Sprintf("It needs target feature %s.", features))
	}
	return doc
}

// paragraphs writes a string with each of its lines on one of the source's.
func paragraphs(text string) jen.Code {
	sum := jen.Null()
	// A sum is a tree as deep as it is long, and Go's parser limits depth.
	const maxTerms = 200
	for i, line := range strings.SplitAfterN(text, "\n", maxTerms) {
		if i > 0 {
			sum.Op("+").Line()
		}
		sum.Lit(line)
	}
	return sum
}
