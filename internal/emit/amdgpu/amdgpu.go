// Package amdgpu writes the Go package for builtins, intrinsics and AMD GPU
// instructions.
package amdgpu

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"sync"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/emit/output"
	"github.com/tdgen/tdgen/internal/extract/model"
)

// Options says how the source is packaged.
type Options struct {
	Package  string
	FileName string // if set, the one file that holds everything
}

// Files returns the source of a model's package, by base name.
func Files(opts Options, m *model.Model, behaviour *model.Behaviour) (map[string][]byte, error) {
	g := &generator{Model: m, behaviour: behaviour}
	return render(opts, g.parts())
}

// A generator emits the declarations for one model.
type generator struct {
	*model.Model
	behaviour *model.Behaviour
}

// A part is one kind of table, with the code that reads it.
type part struct {
	name string
	emit func(*jen.File)
}

func (g *generator) parts() []part {
	parts := []part{
		{"processors", g.emitProcessors},
		{"builtins", g.emitBuiltins},
		{"intrinsics", g.emitIntrinsics},
		{"instructions", g.emitInstructions},
		{"encodings", g.emitEncodings},
		{"layouts", g.emitLayouts},
		{"semantics", func(f *jen.File) { emitSemantics(f, g.behaviour.Semantics) }},
	}
	if set := g.behaviour.Patterns; set != nil {
		parts = append(parts, part{"lowering", func(f *jen.File) { emitLowering(f, set) }})
	}
	return parts
}

func render(opts Options, parts []part) (map[string][]byte, error) {
	groups := map[string][]part{}
	for _, p := range parts {
		name := cmp.Or(opts.FileName, p.name+"_gen.go")
		groups[name] = append(groups[name], p)
	}
	var (
		files   = map[string][]byte{}
		errs    []error
		mu      sync.Mutex
		writers sync.WaitGroup
	)
	for name, group := range groups {
		writers.Go(func() {
			f := newFile(opts.Package, group[0].name == parts[0].name)
			for _, p := range group {
				p.emit(f)
			}
			var text bytes.Buffer
			err := f.Render(&text)
			mu.Lock()
			defer mu.Unlock()
			if files[name] = text.Bytes(); err != nil {
				errs = append(errs, fmt.Errorf("generating %s: %.300w", name, err))
			}
		})
	}
	writers.Wait()
	return files, errors.Join(errs...)
}

const (
	runtimePath = "github.com/tdgen/tdgen/gen/"
	catalogPath = runtimePath + "catalog"
	isaPath     = runtimePath + "isa"
)

func newFile(pkg string, documentsPackage bool) *jen.File {
	f := jen.NewFile(pkg)
	f.HeaderComment(output.Header)
	for _, name := range []string{"catalog", "isa", "lower", "wave"} {
		f.ImportName(runtimePath+name, name)
	}
	// A command's package comment is its manual, which is not ours to write.
	if documentsPackage && pkg != "main" {
		f.PackageComment("// Package " + pkg + " describes AMD GPU builtins, intrinsics and instructions.")
		f.PackageComment("//")
		f.PackageComment("// [Builtins], [Intrinsics] and [Instructions] list them, and each links to the")
		f.PackageComment("// next and back. [NewTarget] gives a processor's parser, encoder and decoder.")
	}
	return f
}
