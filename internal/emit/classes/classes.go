// Package classes writes the Go package for TableGen classes, enums and tables.
// What it writes imports only the standard library.
package classes

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/emit/gosrc"
	"github.com/tdgen/tdgen/internal/emit/output"
	model "github.com/tdgen/tdgen/internal/extract/classes"
)

// Options says how the source is packaged.
type Options struct {
	Package  string
	FileName string // if set, the one file that holds everything
}

// A generator emits the declarations for one set.
type generator struct {
	*model.Set
	*names
	*graph

	literals map[literalKey]gosrc.Literal // of the values that several places hold
	shared   []jen.Code                   // the declarations of those that have a name
	needs    map[helper]bool
	written  map[string]bool // the long comments
}

// Files returns the source of a set's package, by base name.
func Files(opts Options, set *model.Set) (map[string][]byte, error) {
	g := &generator{
		Set: set, names: newNames(set), graph: newGraph(set),
		literals: map[literalKey]gosrc.Literal{}, needs: map[helper]bool{}, written: map[string]bool{},
	}
	// The parts share state, so they are built in turn and only formatted side by side.
	pkg, parts := output.Package{Kind: output.Classes, Name: opts.Package, FileName: opts.FileName}, map[string]*jen.File{}
	file := func(name string) *jen.File {
		if parts[name] == nil {
			part := jen.NewFile(opts.Package)
			parts[name], pkg.Parts = part, append(pkg.Parts, output.Part{Name: name, Emit: func(f *jen.File) { f.Add(part.Group) }})
		}
		return parts[name]
	}
	for _, c := range set.Classes {
		g.emitClass(file("classes"), c)
	}
	for _, e := range set.Enums {
		g.emitEnum(file("tables"), e)
	}
	for _, t := range set.Tables {
		g.emitTable(file("tables"), t)
	}
	if len(set.Classes) > 0 {
		g.emitDefs(file("defs"))
	}
	// These come last, since the rest decides which of them are needed.
	if len(g.shared) > 0 {
		g.emitShared(file("defs"))
	}
	if len(g.needs) > 0 {
		g.emitHelpers(file("support"))
	}
	return pkg.Render()
}

// comment returns the author's text, line for line, and then ours, wrapped.
func comment(author, ours string) *jen.Statement {
	return gosrc.Comment(strings.Trim(author+"\n\n"+gosrc.Wrap(ours), "\n"))
}

// documented puts a comment, if there is one, above a field or a constant.
func documented(author, ours string, code jen.Code) jen.Code {
	if author == "" && ours == "" {
		return code
	}
	return comment(author, ours).Line().Add(code)
}

// declareAs adds a declaration with its comment. They are added apart, so that
// both start a line: only then does one run of gofmt settle the comment's layout.
func declareAs(f *jen.File, author, ours string, code jen.Code) {
	f.Line()
	f.Add(comment(author, ours))
	f.Add(code)
}

// declare is declareAs for what has no author.
func declare(f *jen.File, code jen.Code, format string, args ...any) {
	declareAs(f, "", fmt.Sprintf(format, args...), code)
}

// iterator is the type iter.Seq[elem].
func iterator(elem jen.Code) *jen.Statement { return jen.Qual("iter", "Seq").Types(elem) }
