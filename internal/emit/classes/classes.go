// Package classes writes the Go package for TableGen classes, enums and tables.
// What it writes imports only the standard library.
package classes

import (
	"bytes"
	"cmp"
	"fmt"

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
}

// Files returns the source of a set's package, by base name.
func Files(opts Options, set *model.Set) (map[string][]byte, error) {
	g := &generator{Set: set, names: newNames(set), graph: newGraph(set), literals: map[literalKey]gosrc.Literal{}, needs: map[helper]bool{}}
	files := map[string]*jen.File{}
	file := func(name string) *jen.File {
		name = cmp.Or(opts.FileName, name+"_gen.go")
		if files[name] == nil {
			files[name] = jen.NewFile(opts.Package)
			files[name].HeaderComment(output.Header)
		}
		return files[name]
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

	sources := map[string][]byte{}
	for name, f := range files {
		var text bytes.Buffer
		if err := f.Render(&text); err != nil {
			return nil, fmt.Errorf("generating %s: %.300w", name, err)
		}
		sources[name] = text.Bytes()
	}
	return sources, nil
}

// documented puts a comment above code: the author's, line for line, and then ours, wrapped.
func documented(author, ours string, code jen.Code) *jen.Statement {
	text := gosrc.Wrap(ours)
	switch {
	case author != "" && ours != "":
		text = author + "\n\n" + text
	case author != "":
		text = author
	case ours == "":
		return jen.Add(code)
	}
	return gosrc.Comment(text).Line().Add(code)
}

// declare adds a declaration after a blank line, with a comment of ours.
func declare(f *jen.File, code jen.Code, format string, args ...any) {
	f.Line().Add(documented("", fmt.Sprintf(format, args...), code))
}

// iterator is the type iter.Seq[elem].
func iterator(elem jen.Code) *jen.Statement { return jen.Qual("iter", "Seq").Types(elem) }
