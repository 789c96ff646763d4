package main

import (
	"errors"
	"fmt"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/diff"
	"github.com/tdgen/tdgen/internal/extract/mcset"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
)

// diffMachines compares two inputs if one is a target other than AMDGPU. Otherwise it returns nil.
func (e *env) diffMachines(inputs [2]*load.Input, choice targetChoice, verbose bool) (*diff.Report, error) {
	var sets [2]*mcset.Set
	for n, in := range inputs {
		set, err := machineSet(in, model.NewFileSet(in.Files))
		if none, ok := errors.AsType[*mcset.NoEncodingsError](err); ok && choice.cpu == "" {
			set = none.Set()
		} else if err != nil {
			return nil, err
		}
		sets[n] = set
	}
	if sets == [2]*mcset.Set{} {
		return nil, nil
	}
	if choice.cpu == "" && len(choice.attrs) > 0 {
		return nil, usagef("-mattr needs -mcpu")
	}
	var models [2]*model.Model
	for n, in := range inputs {
		var err error
		if models[n], err = model.Build(model.Options{Files: model.NewFileSet(in.Files)}, in.Records...); err != nil {
			return nil, err
		}
		if models[n].Target != nil {
			return nil, fmt.Errorf("AMDGPU cannot be compared with %s", sets[1-n].Tables.Name)
		}
		if sets[n] != nil {
			e.reportSkipped(sets[n].Skipped, verbose)
		}
	}
	report, err := diff.Compare(e.ctx, models[0], models[1], "")
	if err != nil {
		return nil, err
	}
	return report, report.AddMachines(sets[0], sets[1], choice.cpu, choice.attrList())
}

// machineSet returns the instructions from some files of a target other than AMDGPU, or nil.
func machineSet(in *load.Input, files model.FileSet) (*mcset.Set, error) {
	recs, err := mcset.Find(in.Records)
	if recs == nil {
		return nil, err
	}
	return mcset.Extract(recs, files.Holds)
}
