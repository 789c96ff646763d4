package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"

	"github.com/tdgen/tdgen/gen/lower"
	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/lowering"
)

func init() {
	register(&command{
		name:    "lower",
		summary: "print the instructions that a call becomes",
		usage:   "lower -mcpu CPU [-mattr LIST] [-i FILE.td] [-uniform] CALL",
		about: `Prints assembly for a call of an intrinsic or a builtin, which tdgen asm and
tdgen run accept. An argument is a name, a constant, poison or another call.
The names get registers from v0, in order of appearance, and the result is
left from v0. It selects from the patterns of the definitions, and passes over
one that tdgen verify finds wrong.`,
		example: "tdgen lower -llvm 22.1.3 -mcpu gfx942 'llvm.fma.f32(fneg(a), b, 1.0)'",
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
	// The instruction that a call needs may be one that was skipped, or that lost a collision.
	collisions, err := m.Collisions(nil)
	if err = cmp.Or(err, model.Refuse(append(m.SkippedIn(nil), collisions...))); err != nil {
		return err
	}
	selector, err := lowering.NewSelector(e.ctx, m, choice.cpu, choice.attrList())
	if err != nil {
		return err
	}
	code, err := selector.Lower(e.ctx, call, opts)
	if errors.Is(err, lower.ErrNoPattern) && req.Builtin() {
		return fmt.Errorf("%w\nThe built-in definitions have few patterns; for LLVM's, give -llvm 22.1.3", err)
	} else if err != nil {
		return err
	}
	for _, fault := range code.PassedOver {
		fmt.Fprintln(e.stderr, fault)
	}
	_, err = fmt.Fprint(e.stdout, spell.PrintableLines(code.String()))
	return err
}
