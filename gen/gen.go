// Package gen turns TableGen records into the source of a Go package that
// describes builtins, intrinsics and instructions, and that encodes, decodes
// and executes the instructions.
//
// The output is formatted, and the same records always give the same bytes.
// It imports the run-time packages below this one, and does no work at init.
package gen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/token"
	"slices"

	"github.com/tdgen/tdgen/internal/emit/amdgpu"
	"github.com/tdgen/tdgen/internal/extract/classes"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/lowering"
	"github.com/tdgen/tdgen/tdparse"
)

// Options says what to generate.
type Options struct {
	Package string   // the package's name; if empty, "amdgpu", or "defs" for classes and tables
	CPUs    []string // the processors, or their target IDs, to generate encodings for; all if empty

	// Classes, if set, asks for the defs of these classes as plain Go data, in place of
	// builtins, intrinsics and instructions. A name may also be that of a GenericEnum or GenericTable.
	Classes []string

	// Files keeps the records that have a location in one of these files, and
	// what they need. Spell them as [tdparse.Records.Files] does. Nil keeps all.
	Files []string

	// FileName, if set, names one file that holds the whole package.
	// Otherwise there is a file for each kind of table.
	FileName string
}

// A Package is generated source.
type Package struct {
	Files map[string][]byte // by base name

	// Skipped has a warning for each of LLVM's records that was left out in whole or in part.
	// For a record of any other file that is an error.
	Skipped []*tdparse.Diagnostic

	// Collisions has a warning for each two of LLVM's records whose bits only its C++
	// tells apart. Any other two that want one opcode, spelling or builtin are an error.
	Collisions []*tdparse.Diagnostic

	// Inexact has a warning for each record of a target other than AMDGPU that is
	// in the package, although LLVM gives it part of its meaning in C++.
	Inexact []*tdparse.Diagnostic

	// Empty says that the package has no builtin, intrinsic, instruction or
	// semantics, and no processor or pattern from the chosen files.
	Empty bool
}

// Generate generates one package from sets of records, such as those of LLVM's
// AMDGPU target and of clang's builtins, which it joins by name.
func Generate(ctx context.Context, opts Options, records ...*tdparse.Records) (*Package, error) {
	switch {
	case len(records) == 0 || slices.Contains(records, nil):
		return nil, errors.New("there are no records to generate from")
	case opts.Package != "" && (!token.IsIdentifier(opts.Package) || opts.Package == "_"):
		return nil, fmt.Errorf("%q cannot name a Go package", opts.Package)
	case len(opts.Classes) > 0:
		return generateClasses(opts.named("defs"), opts.Classes, records)
	}
	if pkg, err := generateOtherTarget(opts, records); pkg != nil || err != nil {
		return pkg, err
	}
	files := model.NewFileSet(opts.Files)
	m, err := model.Build(model.Options{CPUs: opts.CPUs, Files: files, Facts: load.Facts()}, records...)
	if err != nil {
		return nil, err
	}
	behaviour, err := m.Behaviour(ctx, load.SharedBuiltin)
	if err != nil {
		return nil, err
	}
	if m.Target != nil && (files.Covers(m.Target) || slices.ContainsFunc(m.Target.DerivedFrom("Lowering"), files.Holds)) {
		whole := m
		if !files.Covers(m.Target) { // the files' rules build on those of their context
			if whole, err = model.Build(model.Options{CPUs: opts.CPUs, Facts: load.Facts()}, records...); err != nil {
				return nil, err
			}
		}
		if behaviour.Patterns, err = lowering.Tables(ctx, whole); err != nil {
			return nil, err
		}
	}
	pkg := &Package{Skipped: m.SkippedIn(nil), Empty: isEmpty(m, behaviour, files)}
	if pkg.Empty && classes.HasTables(files.Holds, records...) {
		return generateClasses(opts.named("defs"), nil, records)
	}
	if pkg.Collisions, err = m.Collisions(files); err != nil {
		return nil, err
	}
	if err := model.Refuse(slices.Concat(pkg.Skipped, pkg.Collisions)); err != nil {
		return nil, err
	}
	pkg.Files, err = amdgpu.Files(amdgpu.Options{Package: cmp.Or(opts.Package, "amdgpu"), FileName: opts.FileName}, m, behaviour)
	if err != nil {
		return nil, err
	}
	return pkg, nil
}

// named gives the package a name, unless it has one.
func (o Options) named(name string) Options {
	o.Package = cmp.Or(o.Package, name)
	return o
}

func isEmpty(m *model.Model, behaviour *model.Behaviour, files model.FileSet) bool {
	ownProcessor := slices.ContainsFunc(m.Set.Processors, func(p instset.Processor) bool { return files.Holds(p.Record) })
	return len(m.Builtins)+len(m.Intrinsics)+len(m.Instructions)+len(behaviour.Semantics) == 0 && behaviour.Patterns == nil && !ownProcessor
}
