package main

import (
	"flag"
	"io"

	"github.com/tdgen/tdgen/internal/command/show"
	"github.com/tdgen/tdgen/internal/extract/model"
)

func init() {
	register(&command{
		name:    "show",
		summary: "describe an instruction, intrinsic, builtin, processor or record",
		usage:   "show [flags] NAME",
		about: `
Show prints one card: the chain from builtin to intrinsic to instruction, the
processors that have it, the bits of each encoding, the semantics, and where
each part is defined. It uses colour on a terminal, unless NO_COLOR is set.`,
		example: `
tdgen show v_exclusive_scan_sum_i32
tdgen show -i $LLVM/llvm/lib/Target/AMDGPU/AMDGPU.td -mcpu gfx942 llvm.amdgcn.ds.swizzle`,
		setup: func(flags *flag.FlagSet) func(*env, []string) error {
			input, asJSON := inputFlags(flags), jsonFlag(flags)
			cpu := flags.String("mcpu", "", "show only what holds on `CPU`")
			return func(e *env, args []string) error {
				if len(args) != 1 {
					return usagef("show takes one name")
				}
				in, err := e.load(*input)
				if err != nil {
					return err
				}
				shelf := show.Shelf{Records: in.Records}
				if shelf.Model, err = model.Build(model.Options{}, in.Records...); err != nil {
					return err
				}
				if shelf.Behaviour, err = shelf.Model.Behaviour(e.ctx); err != nil {
					return err
				}
				card, err := shelf.Find(args[0], *cpu)
				if err != nil {
					return err
				}
				if *asJSON {
					return e.printJSON(card)
				}
				_, err = io.WriteString(e.stdout, card.Text(wantsColour(e.stdout)))
				return err
			}
		},
	})
}
