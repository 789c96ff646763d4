package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/show"
	"github.com/tdgen/tdgen/internal/extract/mcset"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
)

func init() {
	register(&command{
		name:    "show",
		summary: "describe an instruction, intrinsic, builtin, processor, feature, class or def",
		usage:   "show [flags] NAME|DEF.FIELD|OPCODE",
		about: `
Show prints one card: the chain from builtin to intrinsic to instruction, the
processors that have it, the bits of each encoding, the semantics, the patterns
that select it, and where each part is defined. It also takes a processor, a
feature, an opcode, and any class, multiclass or def. Each field comes with the
let or class that set it. It uses colour on a terminal, unless NO_COLOR is set.`,
		example: `
tdgen show v_exclusive_scan_sum_i32
tdgen show -mcpu gfx1310 0x242
tdgen show -llvm 22.1.3 V_ADD_F32_e32.isCommutable
tdgen show -llvm 22.1.3 -mcpu gfx942 llvm.amdgcn.ds.swizzle`,
		setup: func(flags *flag.FlagSet) func(*env, []string) error {
			input, asJSON := inputFlags(flags), jsonFlag(flags)
			cpu, attrs := flags.String("mcpu", "", "show only what holds on `CPU`"), otherAttrFlag(flags)
			return func(e *env, args []string) error {
				if len(args) != 1 {
					return usagef("show takes one name")
				}
				index, err := e.index(*input, *attrs)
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
func (e *env) index(req load.Request, attrs []string) (*show.Index, error) {
	list := strings.Join(attrs, ",")
	return cached(e, req, "show index "+list, func(e *env, in *load.Input) (*show.Index, error) { return newIndex(e, in, list) })
}

func otherAttrFlag(flags *flag.FlagSet) *[]string {
	attrs := new([]string)
	commaFlag(flags, attrs, "mattr", "switch a `LIST` of features on or off, on a target other than AMDGPU")
	return attrs
}

func newIndex(e *env, in *load.Input, attrs string) (*show.Index, error) {
	other, err := otherTargetSet(in, nil)
	if _, none := errors.AsType[*mcset.NoEncodingsError](err); none {
		fmt.Fprintln(e.stderr, "tdgen:", err)
	} else if err != nil {
		return nil, err
	}
	if other == nil && attrs != "" {
		return nil, usagef("-mattr only applies here to the instructions of targets other than AMDGPU")
	}
	m, err := model.Build(model.Options{Facts: load.Facts()}, in.Records...)
	if err != nil {
		return nil, err
	}
	src, err := show.NewSource(e.ctx, in.Records, m, other, attrs)
	if err != nil {
		return nil, err
	}
	return show.NewIndex(src)
}
