package main

import (
	"errors"
	"fmt"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/diff"
	"github.com/tdgen/tdgen/internal/extract/mcset"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
)

// compareOtherTargets compares two inputs if one is a target other than AMDGPU. Otherwise it returns nil.
func (c comparison) compareOtherTargets(e *env, inputs [2]*load.Input) (*diff.Report, error) {
	var sets [2]*mcset.Set
	for n, in := range inputs {
		set, err := otherTargetSet(in, model.NewFileSet(in.Files))
		if none, ok := errors.AsType[*mcset.NoEncodingsError](err); ok && c.choice.cpu == "" {
			set = none.Set()
		} else if err != nil {
			return nil, err
		}
		sets[n] = set
	}
	if sets == [2]*mcset.Set{} {
		return nil, nil
	}
	if c.choice.cpu == "" && len(c.choice.attrs) > 0 {
		return nil, usagef("-mattr needs -mcpu")
	}
	var versions [2]diff.Version
	for n, in := range inputs {
		m, err := model.Build(model.Options{Files: model.NewFileSet(in.Files)}, in.Records...)
		if err != nil {
			return nil, err
		}
		if m.Target != nil {
			return nil, fmt.Errorf("AMDGPU cannot be compared with %s", sets[1-n].Tables.Name)
		}
		versions[n] = diff.Version{Input: in, Model: m, OtherTarget: sets[n]}
	}
	report, err := diff.Compare(e.ctx, versions[0], versions[1], "")
	if err != nil {
		return nil, err
	}
	return report, report.AddOtherTargets(versions[0], versions[1], c.choice.cpu, c.choice.attrList())
}

// otherTargetSet returns the instructions from some files of a target other than AMDGPU, or nil.
func otherTargetSet(in *load.Input, files model.FileSet) (*mcset.Set, error) {
	recs, err := mcset.Find(in.Records)
	if recs == nil {
		return nil, err
	}
	return mcset.Extract(recs, files.Holds)
}
