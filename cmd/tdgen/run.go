//go:build !bootstrap

package main

import (
	"flag"
	"fmt"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/waveio"
	"github.com/tdgen/tdgen/internal/asmfile"
	"github.com/tdgen/tdgen/internal/load"
)

func init() {
	register(&command{
		name:    "run",
		summary: "execute assembly on one wave",
		usage:   "run -mcpu CPU [-mattr LIST] [-i FILE.td] [-set REG=V[,V...]]... [-print REG]... [-entry LABEL] [-steps N] [-json] [FILE]",
		about: `Executes the assembly in FILE or standard input, up to s_endpgm or a return, and
prints registers. It follows branches, and memory starts as zeros. It takes
llc's output as it is. If an instruction has no semantics, nothing runs. For
more instructions, give -llvm 22.1.3, or LLVM's AMDGPU.td with -i.

A register is v0, v0.l, v0.h, v[0:1], a0, s0, ttmp0, exec, vcc, m0, scc or mode.
A value is an integer, or a float such as 1.5, -inf or nan. Several values set
the lanes from 0, and one value fills every lane.`,
		example: "echo 'v_exclusive_scan_sum_u32 v2, v0, v1' | tdgen run -mcpu gfx1310 -set v0=1,2,3 -set v1=-1",
		setup: func(flags *flag.FlagSet) func(*env, []string) error {
			r := &runner{req: inputFlags(flags), choice: targetFlags(flags), json: jsonFlag(flags)}
			r.sources = assemblyFlags(flags, r.req)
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
			stepsFlag(flags, &r.steps, 10_000_000)
			return r.run
		},
	})
}

type runner struct {
	req      *load.Request
	choice   *targetChoice
	sources  *assemblySources
	json     *bool
	entry    string
	steps    uint64
	settings []waveio.Setting
	printed  []waveio.Register
}

func (r *runner) run(e *env, args []string) error {
	in, err := e.openAssembly(args, r.choice, r.sources)
	if err != nil {
		return err
	}
	operations, err := e.operations(*r.req)
	if err != nil {
		return err
	}
	target, err := e.loadTarget(*r.req, *r.choice)
	if err != nil {
		return err
	}
	program, err := waveio.Load(in.text, in.sources, r.entry, target, operations)
	if err != nil {
		return fmt.Errorf("%s: %w", in.name, err)
	}
	for _, setting := range r.settings {
		if err := setting.Apply(program.Wave); err != nil {
			return usagef("-set: %v", err)
		}
	}
	if faults := program.Faults(); faults != nil {
		return e.failWith(in.name, faults, r.req)
	}
	if fault := program.Run(r.steps); fault != nil {
		return e.failWith(in.name, []*asmfile.Error{fault}, r.req)
	}
	if line := program.NextLine(); line != 0 && r.entry == "" {
		fmt.Fprintf(e.stderr, "tdgen: the program ends before line %d; choose another function with -entry\n", line)
	}
	if r.printed == nil {
		r.printed = waveio.Written(program.Executed())
	}
	if *r.json {
		return waveio.WriteJSON(e.stdout, program.Wave, r.printed)
	}
	return waveio.WriteTable(e.stdout, program.Wave, r.printed)
}
