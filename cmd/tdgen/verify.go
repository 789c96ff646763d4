package main

import (
	"errors"
	"flag"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/verdicts"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/verify"
	"github.com/tdgen/tdgen/tdparse"
)

func init() {
	register(&command{
		name:    "verify",
		summary: "check that selection patterns give the right instructions",
		usage:   "verify [-mcpu A,B] [-prove] [-since OLD] [-json] [-i FILE.td]... [MNEMONIC...]",
		about: `
Verify evaluates both sides of each selection pattern on edge cases and random
values, and reports an input on which they differ, with the tdgen run line that
shows it. It also checks isCommutable and tdgen's own lowerings. Mnemonics narrow
it to the patterns that give them. It exits with 1 if something is wrong.

With -prove, z3 must be on PATH. What it decides is proved, and the rest tested.`,
		example: "tdgen verify -llvm 22.1.3 -mcpu gfx942 v_mad_u64_u32",
		setup: func(flags *flag.FlagSet) func(*env, []string) error {
			v := &verifier{req: inputFlags(flags), since: sinceFlag(flags), json: jsonFlag(flags)}
			commaFlag(flags, &v.opts.CPUs, "mcpu", "check on a `LIST` of processors (default: all)")
			commaFlag(flags, &v.attrs, "mattr", "check only with a `LIST` of features switched on or off, as in +wavefrontsize64")
			flags.BoolVar(&v.prove, "prove", false, "have z3 look at every input")
			flags.DurationVar(&v.opts.TimeLimit, "timeout", 5*time.Second, "give z3 this `TIME` for each pattern")
			flags.BoolVar(&v.verbose, "v", false, "list every verdict")
			return v.run
		},
	})
}

type verifier struct {
	req            *load.Request
	since          *string
	json           *bool
	attrs          []string
	prove, verbose bool
	opts           verify.Options
}

func (v *verifier) run(e *env, args []string) (err error) {
	var mnemonics []string
	for _, arg := range args {
		if strings.HasSuffix(strings.ToLower(arg), ".td") {
			v.req.Files = append(v.req.Files, arg)
		} else {
			mnemonics = append(mnemonics, arg)
		}
	}
	if v.opts.Attrs = strings.Join(v.attrs, ","); v.opts.Attrs != "" && v.opts.CPUs == nil {
		return usagef("-mattr needs -mcpu")
	}
	if v.opts.TimeLimit <= 0 {
		return usagef("-timeout must be more than 0")
	}
	if v.prove {
		if v.opts.Z3, err = exec.LookPath("z3"); err != nil {
			return errors.New("-prove needs the solver z3, which is not on PATH; install it, or leave out -prove to test the patterns")
		}
	}
	v.req.Instructions = true
	in, err := e.load(*v.req)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(in.Records, instset.Defines)
	if at < 0 {
		return errNoInstructions
	}
	var old *load.Input
	if *v.since != "" {
		if old, err = e.loadSince(*v.req, *v.since); err != nil {
			return err
		}
	}
	results, err := v.check(e, in, in.Records[at], old, mnemonics)
	if err != nil {
		return err
	}
	return v.print(e, results)
}

func (v *verifier) check(e *env, in *load.Input, recs *tdparse.Records, old *load.Input, mnemonics []string) ([]verify.Result, error) {
	progress := startProgress(e.stderr, "verifying")
	defer progress.stop()
	checker, err := verify.New(e.ctx, recs, v.opts)
	if err != nil {
		return nil, err
	}
	defer checker.Close()
	if err := model.RefuseFlawed(recs, checker.Instructions()); err != nil {
		return nil, err
	}
	keep := checker.In(in.Files)
	if mnemonics != nil {
		giving, err := checker.Giving(mnemonics)
		if err != nil {
			return nil, err
		}
		inFiles := keep
		keep = func(r *tdparse.Record) bool { return giving(r) && inFiles(r) }
	}
	if old != nil {
		if at := slices.IndexFunc(old.Records, instset.Defines); at >= 0 {
			return checker.RunSince(e.ctx, old.Records[at], keep)
		}
	}
	return checker.Run(e.ctx, keep)
}

func (v *verifier) print(e *env, results []verify.Result) error {
	report := verdicts.Report{Results: results, Definitions: definitionFlags(v.req)}
	if *v.json {
		if err := e.printJSON(report.Entries()); err != nil {
			return err
		}
	} else {
		if v.verbose {
			report.WriteOthers(e.stdout)
		}
		report.WriteFindings(e.stdout)
		report.WriteCounts(e.stdout)
	}
	if slices.ContainsFunc(results, func(r verify.Result) bool { return r.Verdict == verify.Wrong }) {
		return errReported
	}
	return nil
}

// definitionFlags returns the flags that make a request.
func definitionFlags(req *load.Request) (flags []string) {
	add := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				flags = append(flags, name, value)
			}
		}
	}
	add("-llvm", req.LLVM)
	add("-root", req.Root)
	add("-I", req.Options.IncludeDirs...)
	add("-D", req.Options.Defines...)
	add("-i", req.Files...)
	return flags
}
