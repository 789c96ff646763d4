package gen

import (
	"errors"
	"go/token"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/emit/amdgpu"
	"github.com/tdgen/tdgen/internal/emit/mctables"
	"github.com/tdgen/tdgen/internal/extract/classes"
	"github.com/tdgen/tdgen/internal/extract/mcset"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/extract/semantics"
	"github.com/tdgen/tdgen/tdparse"
)

// generateOtherTarget generates the package of a target other than AMDGPU. It
// returns nil and no error if the records are not of such a target.
func generateOtherTarget(opts Options, records []*tdparse.Records) (*Package, error) {
	recs, err := mcset.Find(records)
	if recs == nil {
		return nil, err
	}
	files := model.NewFileSet(opts.Files)
	set, err := mcset.Extract(recs, files.Holds)
	none, unencoded := errors.AsType[*mcset.NoEncodingsError](err)
	if unencoded && len(opts.CPUs) == 0 {
		set, err = none.Set(), nil // its intrinsics are still of use
	}
	if err != nil {
		return nil, err
	}
	if set.NoByteOrder != nil {
		return nil, set.NoByteOrder
	}
	if err := set.KeepProcessors(opts.CPUs); err != nil {
		return nil, err
	}
	m, err := model.Build(model.Options{Files: files}, records...)
	if err != nil {
		return nil, err
	}
	pkg := &Package{
		Skipped: slices.Concat(set.Skipped, m.SkippedIn(nil)), Inexact: set.Inexact,
		Empty: len(set.Tables.Instructions)+len(m.Builtins)+len(m.Intrinsics) == 0,
	}
	switch {
	case pkg.Empty && len(opts.CPUs) == 0 && classes.HasTables(files.Holds, records...):
		return nil, nil // the chosen files have those instead
	case pkg.Empty && unencoded:
		return nil, none
	}
	if pkg.Collisions, err = m.Collisions(files); err != nil {
		return nil, err
	}
	pkg.Collisions = append(pkg.Collisions, set.Collisions...)
	if err := model.Refuse(slices.Concat(pkg.Skipped, pkg.Collisions)); err != nil {
		return nil, err
	}
	name := strings.ToLower(set.Tables.Name)
	if !token.IsIdentifier(name) || name == "_" {
		name = "target"
	}
	var instructions []string
	for _, in := range set.Tables.Instructions {
		instructions = append(instructions, string(in.Op))
	}
	ops, err := semantics.ReadForeign(recs, instructions)
	if err != nil {
		return nil, err
	}
	pkg.Files, err = mctables.Files(mctables.Options{Package: opts.named(name).Package, FileName: opts.FileName}, set, ops, amdgpu.FunctionParts(m))
	if err != nil {
		return nil, err
	}
	return pkg, nil
}
