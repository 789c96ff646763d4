//go:build !bootstrap

package main

import (
	"flag"
	"fmt"

	"github.com/tdgen/tdgen/gen/wave"
	"github.com/tdgen/tdgen/internal/command/waveio"
	"github.com/tdgen/tdgen/internal/load"
)

func init() {
	register(&command{
		name:    "run",
		summary: "execute assembly on one wave",
		usage:   "run -mcpu CPU [-mattr LIST] [-i FILE.td] [-set REG=V[,V...]]... [-print REG]... [-entry LABEL] [-json] [FILE]",
		about: `Executes the assembly in FILE or standard input, up to s_endpgm or s_setpc_b64,
and prints registers. It takes llc's output as it is. If an instruction has no
semantics, nothing runs. Name LLVM's AMDGPU.td with -i for more instructions.

A register is v0, v0.l, v0.h, v[0:1], s0, s[0:1], exec, vcc, m0, scc or mode.
A value is an integer, or a float such as 1.5, -inf or nan. Several values set
the lanes from 0, and one value fills every lane.`,
		example: "echo 'v_exclusive_scan_sum_u32 v2, v0, v1' | tdgen run -mcpu gfx1310 -set v0=1,2,3 -set v1=-1",
		setup: func(flags *flag.FlagSet) func(*env, []string) error {
			r := &runner{req: inputFlags(flags), choice: targetFlags(flags), json: jsonFlag(flags)}
			flags.Func("set", "start with `REG=V[,V...]` (repeatable)", func(text string) error {
				setting, err := waveio.ParseSetting(text)
				r.settings = append(r.settings, setting)
				return err
			})
			flags.Func("print", "print `REG`, and not the registers that are written (repeatable)", func(text string) error {
				registers, err := waveio.ParseRegisters(text)
				r.printed = append(r.printed, registers...)
				return err
			})
			flags.StringVar(&r.entry, "entry", "", "start at `LABEL`, and not at the first instruction")
			return r.run
		},
	})
}

type runner struct {
	req      *load.Request
	choice   *targetChoice
	json     *bool
	entry    string
	settings []waveio.Setting
	printed  []waveio.Register
}

func (r *runner) run(e *env, args []string) error {
	if r.choice.cpu == "" {
		return errNoCPU
	}
	name, text, err := e.readOnlyInput(args)
	if err != nil {
		return err
	}
	target, err := e.loadTarget(*r.req, *r.choice)
	if err != nil {
		return err
	}
	all, err := e.operations(*r.req)
	if err != nil {
		return err
	}
	operations := wave.Adapt(all)
	w := wave.New(target, operations)
	for _, setting := range r.settings {
		if err := setting.Apply(w); err != nil {
			return usagef("-set: %v", err)
		}
	}
	program, err := waveio.ReadProgram(text, r.entry, target, operations)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	for _, fault := range program.Faults {
		fmt.Fprintln(e.stderr, fault.Format(name))
	}
	if len(program.Faults) > 0 {
		if len(r.req.Files) == 0 && r.req.Root == "" && program.HasUnknown {
			fmt.Fprintln(e.stderr, "tdgen: the built-in definitions have only some instructions; name LLVM's AMDGPU.td with -i for the rest")
		}
		return errReported
	}
	if program.NextLine != 0 && r.entry == "" {
		fmt.Fprintf(e.stderr, "tdgen: the program ends before line %d; choose another function with -entry\n", program.NextLine)
	}
	if err := w.Run(program.Instructions); err != nil {
		return err
	}
	if r.printed == nil {
		r.printed = waveio.Written(program.Instructions)
	}
	if *r.json {
		return waveio.WriteJSON(e.stdout, w, r.printed)
	}
	return waveio.WriteTable(e.stdout, w, r.printed)
}
