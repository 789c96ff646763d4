package main

import (
	"flag"
	"fmt"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/vet"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/tdparse"
)

func init() {
	register(&command{
		name:    "vet",
		summary: "report mistakes that TableGen accepts",
		usage:   "vet [-i FILE.td]... [flags]",
		about: `
Vet reports a let that sets a field twice; a builtin, intrinsic, instruction and
semantics that disagree; instructions that a processor cannot tell apart; and
operands that an encoding drops. It exits with 1 if there is a finding.`,
		example: "tdgen vet -i BuiltinsAMDGPU.td -i IntrinsicsAMDGPU.td -i VOP3Instructions.td",
		setup: func(flags *flag.FlagSet) func(*env, []string) error {
			input, asJSON := inputFlags(flags), jsonFlag(flags)
			verbose := verboseFlag(flags)
			return func(e *env, args []string) error {
				input.Files = append(input.Files, args...)
				var warnings []*tdparse.Diagnostic
				input.Options.Report = func(d *tdparse.Diagnostic) { warnings = append(warnings, d) }
				in, err := e.load(*input)
				if err != nil {
					// A repeated let may be what led to the error.
					for _, f := range vet.FromWarnings(warnings, nil) {
						fmt.Fprintln(e.stderr, f)
					}
					return err
				}
				m, err := model.Build(model.Options{Facts: load.Facts()}, in.Records...)
				if err != nil {
					return err
				}
				files := model.NewFileSet(in.Files)
				e.reportSkipped(m.SkippedIn(files), *verbose)
				findings, err := vet.Run(e.ctx, m, files, warnings)
				if err != nil {
					return err
				}
				return e.printFindings(findings, *asJSON)
			}
		},
	})
}

func (e *env) printFindings(findings []vet.Finding, asJSON bool) error {
	if asJSON {
		if err := e.printJSON(findings); err != nil {
			return err
		}
	} else {
		for _, f := range findings {
			fmt.Fprintln(e.stdout, f)
		}
	}
	if len(findings) > 0 {
		return errReported
	}
	return nil
}
