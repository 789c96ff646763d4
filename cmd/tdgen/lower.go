package main

import (
	"flag"
	"fmt"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/lower"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
)

func init() {
	register(&command{
		name:    "lower",
		summary: "print the instructions that a call becomes",
		usage:   "lower -mcpu CPU [-mattr LIST] [-i FILE.td] [-uniform] CALL",
		about: `Prints assembly for a call of an intrinsic or a builtin, which tdgen asm and
tdgen run accept. An argument is a name, a constant, poison or another call.
The names get registers from v0, in order of appearance, and the result is
left from v0.`,
		example: "tdgen lower -mcpu gfx1200 'llvm.maximumnum.f32(llvm.maximumnum.f32(fneg(a), b), c)'",
		setup: func(flags *flag.FlagSet) func(*env, []string) error {
			req, choice := inputFlags(flags), targetFlags(flags)
			var opts lower.Options
			flags.BoolVar(&opts.Uniform, "uniform", false, "every lane has the same arguments, from s0")
			return func(e *env, args []string) error {
				if len(args) != 1 {
					return usagef("lower takes one call, in quotes")
				}
				return e.lower(*req, *choice, args[0], opts)
			}
		},
	})
}

func (e *env) lower(req load.Request, choice targetChoice, call string, opts lower.Options) error {
	if choice.cpu == "" {
		return errNoCPU
	}
	in, err := e.load(req)
	if err != nil {
		return err
	}
	m, err := model.Build(model.Options{CPUs: []string{choice.cpu}, Attrs: choice.attrList(), Facts: load.Facts()}, in.Records...)
	if err != nil {
		return err
	}
	e.reportSkipped(m.SkippedIn(model.NewFileSet(in.Files)), false)
	target, err := isa.NewTarget(&m.Set.Tables, choice.cpu, choice.attrList())
	if err != nil {
		return err
	}
	declared := m.Target
	if declared.Class("Lowering") == nil {
		if declared, err = load.Builtin(e.ctx); err != nil {
			return err
		}
	}
	set, err := m.Lowerings(declared)
	if err != nil {
		return err
	}
	code, err := set.Tables().Lower(target, call, opts)
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(e.stdout, code)
	return err
}
