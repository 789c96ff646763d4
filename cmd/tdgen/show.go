package main

import (
	"flag"
	"io"

	"github.com/tdgen/tdgen/internal/command/show"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
)

func init() {
	register(&command{
		name:    "show",
		summary: "describe an instruction, intrinsic, builtin, processor, feature, class or def",
		usage:   "show [flags] NAME|OPCODE",
		about: `
Show prints one card: the chain from builtin to intrinsic to instruction, the
processors that have it, the bits of each encoding, the semantics, and where
each part is defined. It also takes a processor, a feature, any class, multiclass
or def, and an opcode. It uses colour on a terminal, unless NO_COLOR is set.`,
		example: `
tdgen show v_exclusive_scan_sum_i32
tdgen show -mcpu gfx1310 0x242
tdgen show -i $LLVM/llvm/lib/Target/AMDGPU/AMDGPU.td -mcpu gfx942 llvm.amdgcn.ds.swizzle`,
		setup: func(flags *flag.FlagSet) func(*env, []string) error {
			input, asJSON := inputFlags(flags), jsonFlag(flags)
			cpu := flags.String("mcpu", "", "show only what holds on `CPU`")
			return func(e *env, args []string) error {
				if len(args) != 1 {
					return usagef("show takes one name")
				}
				index, err := e.index(*input)
				if err != nil {
					return err
				}
				card, err := index.Find(args[0], *cpu)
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

// index returns what show and list know of some definitions.
func (e *env) index(req load.Request) (*show.Index, error) {
	return cached(e, req, "show index", newIndex)
}

func newIndex(e *env, in *load.Input) (*show.Index, error) {
	m, err := model.Build(model.Options{}, in.Records...)
	if err != nil {
		return nil, err
	}
	behaviour, err := m.Behaviour(e.ctx)
	if err != nil {
		return nil, err
	}
	return show.NewIndex(in.Records, m, behaviour)
}
