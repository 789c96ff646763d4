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
	"fmt"
	"go/token"

	"github.com/tdgen/tdgen/internal/emit/amdgpu"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/tdparse"
)

// Options says what to generate.
type Options struct {
	Package string   // the package's name; "amdgpu" if empty
	CPUs    []string // the processors to generate encodings for; all if empty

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

	// Skipped has a warning for each record that was left out in whole or in part.
	Skipped []*tdparse.Diagnostic

	// Empty says that the package has no builtin, intrinsic, instruction or semantics.
	Empty bool
}

// Generate generates one package from sets of records, such as those of LLVM's
// AMDGPU target and of clang's builtins, which it joins by name.
func Generate(ctx context.Context, opts Options, records ...*tdparse.Records) (*Package, error) {
	opts.Package = cmp.Or(opts.Package, "amdgpu")
	if !token.IsIdentifier(opts.Package) || opts.Package == "_" {
		return nil, fmt.Errorf("%q cannot name a Go package", opts.Package)
	}
	m, err := model.Build(model.Options{CPUs: opts.CPUs, Files: model.NewFileSet(opts.Files)}, records...)
	if err != nil {
		return nil, err
	}
	behaviour, err := m.Behaviour(ctx)
	if err != nil {
		return nil, err
	}
	pkg := &Package{
		Skipped: m.SkippedIn(nil),
		Empty:   len(m.Builtins)+len(m.Intrinsics)+len(m.Instructions)+len(behaviour.Semantics) == 0,
	}
	pkg.Files, err = amdgpu.Files(amdgpu.Options{Package: opts.Package, FileName: opts.FileName}, m, behaviour)
	if err != nil {
		return nil, err
	}
	return pkg, nil
}
