package main

import (
	"flag"
	"io"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/diff"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
)

func init() {
	register(&command{
		name:    "diff",
		summary: "list what changed between two sets of definitions",
		usage:   "diff [flags] OLD.td NEW.td",
		about: `
Diff counts, then lists, the processors, builtins, intrinsics and instructions
that were added, removed, renamed, re-encoded or otherwise changed: in their
operands, flags or meaning, for example. Then come the selection patterns, and
the defs of any other class, field by field. Each file is read as -i would read
it. Differences are no failure: the exit status is 0.`,
		example: "tdgen diff -mcpu gfx942 {llvm-22,llvm-24}/llvm/lib/Target/AMDGPU/AMDGPU.td",
		setup: func(flags *flag.FlagSet) func(*env, []string) error {
			c := comparison{input: sourceFlags(flags), choice: targetFlags(flags), asJSON: jsonFlag(flags), verbose: verboseFlag(flags)}
			flags.Lookup("mcpu").Usage = "compare only what `CPU` has"
			flags.Lookup("v").Usage = "list every def and class that differs, however many"
			return c.run
		},
	})
}

type comparison struct {
	input           *load.Request
	choice          *targetChoice
	asJSON, verbose *bool
}

func (c comparison) run(e *env, args []string) error {
	if len(args) != 2 {
		return usagef("diff takes two files")
	}
	var inputs [2]*load.Input
	for n, file := range args {
		var err error
		c.input.Files = []string{file}
		if inputs[n], err = e.load(*c.input); err != nil {
			return err
		}
	}
	report, err := c.compareOtherTargets(e, inputs)
	if report == nil && err == nil {
		report, err = c.compareGPUs(e, inputs)
	}
	if err != nil {
		return err
	}
	if report.AddRecords(inputs[0], inputs[1], *c.verbose); *c.asJSON {
		return e.printJSON(report)
	}
	_, err = io.WriteString(e.stdout, report.Text(*c.verbose))
	return err
}

func (c comparison) compareGPUs(e *env, inputs [2]*load.Input) (*diff.Report, error) {
	if len(c.choice.attrs) > 0 {
		return nil, usagef("-mattr is for other targets: an AMD GPU is compared in all its modes")
	}
	var versions [2]diff.Version
	for n, in := range inputs {
		// A record that the model skips is still compared, as a def.
		m, err := model.Build(model.Options{Files: model.NewFileSet(in.Files), Facts: load.Facts()}, in.Records...)
		if err != nil {
			return nil, err
		}
		versions[n] = diff.Version{Input: in, Model: m}
	}
	return diff.Compare(e.ctx, versions[0], versions[1], c.choice.cpu)
}
