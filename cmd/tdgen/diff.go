package main

import (
	"flag"
	"io"

	"github.com/tdgen/tdgen/internal/command/diff"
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
that were added, removed, renamed, re-encoded or otherwise changed. Each file is
read as -i would read it. Differences are no failure: the exit status is 0.`,
		example: "tdgen diff -mcpu gfx942 {llvm-22,llvm-24}/llvm/lib/Target/AMDGPU/AMDGPU.td",
		setup: func(flags *flag.FlagSet) func(*env, []string) error {
			var input load.Request
			tablegenFlags(flags, &input.Options)
			asJSON, verbose := jsonFlag(flags), verboseFlag(flags)
			cpu := flags.String("mcpu", "", "compare only what `CPU` has")
			return func(e *env, args []string) error {
				if len(args) != 2 {
					return usagef("diff takes two files")
				}
				var models [2]*model.Model
				for n, file := range args {
					input.Files = []string{file}
					in, err := e.load(input)
					if err != nil {
						return err
					}
					if models[n], err = model.Build(model.Options{Files: model.NewFileSet(in.Files), Facts: load.Facts()}, in.Records...); err != nil {
						return err
					}
					e.reportSkipped(models[n].SkippedIn(nil), *verbose)
				}
				report, err := diff.Compare(models[0], models[1], *cpu)
				if err != nil {
					return err
				}
				if *asJSON {
					return e.printJSON(report)
				}
				_, err = io.WriteString(e.stdout, report.Text())
				return err
			}
		},
	})
}
