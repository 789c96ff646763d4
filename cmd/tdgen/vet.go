package main

import (
	"cmp"
	"flag"
	"fmt"
	"sync"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/vet"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/tdparse"
)

func init() {
	register(&command{
		name:    "vet",
		summary: "report mistakes that TableGen accepts",
		usage:   "vet [-i FILE.td]... [-since OLD] [flags]",
		about: `
Vet reports a let that sets a field twice; a builtin, intrinsic, instruction and
semantics that disagree; malformed selection patterns; instructions that a
processor cannot tell apart; and operands that an encoding drops. It exits with
1 if there is a finding.`,
		example: "tdgen vet -llvm ~/llvm-project -since origin/main",
		setup: func(flags *flag.FlagSet) func(*env, []string) error {
			v := vetting{input: inputFlags(flags), since: sinceFlag(flags), asJSON: jsonFlag(flags), verbose: verboseFlag(flags)}
			flags.Lookup("v").Usage = "list every skipped record, and every finding that is like another"
			return v.run
		},
	})
}

type vetting struct {
	input           *load.Request
	since           *string
	asJSON, verbose *bool
}

func (v vetting) run(e *env, args []string) error {
	v.input.Files = append(v.input.Files, args...)
	report, warnings, err := v.check(e, e.load)
	switch {
	case err != nil && *v.asJSON:
		return cmp.Or(e.printJSON(vet.FromFailure(err, warnings)), err)
	case err != nil:
		// A repeated let may be what led to the error.
		for _, f := range vet.FromFailure(err, warnings) {
			if f.Check != vet.Error {
				fmt.Fprintln(e.stderr, f)
			}
		}
		return err
	case *v.since != "":
		old, _, err := v.check(e, func(req load.Request) (*load.Input, error) { return e.loadSince(req, *v.since) })
		if err != nil {
			return err
		}
		report = report.Since(old)
	}
	e.reportSkipped(report.Skipped, *v.verbose)
	if *v.verbose || *v.since != "" {
		return e.printFindings(report.Findings, *v.asJSON)
	}
	return e.printFindings(report.Abridged(), *v.asJSON)
}

func (v vetting) check(e *env, read func(load.Request) (*load.Input, error)) (report *vet.Report, warnings []*tdparse.Diagnostic, err error) {
	var mu sync.Mutex
	req := *v.input
	req.Options.Report = func(d *tdparse.Diagnostic) {
		mu.Lock()
		defer mu.Unlock()
		warnings = append(warnings, d)
	}
	in, err := read(req)
	if err == nil {
		report, err = vet.Run(e.ctx, in, warnings)
	}
	return report, warnings, err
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
