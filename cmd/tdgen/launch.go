//go:build !bootstrap

package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/launchio"
	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/internal/asmfile"
	"github.com/tdgen/tdgen/internal/emit/output"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/tdparse"
)

func init() {
	register(&command{
		name:    "launch",
		summary: "run a kernel on a grid of workgroups",
		usage:   "launch [-i FILE.td] [-mcpu CPU] [-kernel NAME] -grid X[,Y[,Z]] -block X[,Y[,Z]] [-lds BYTES] [-steps N] [-trace] [-stats] FILE [ARG...]",
		about: `Runs a kernel from a code object, a bundle, a HIP library, or assembly with an
.amdhsa_kernel block. For compiled kernels, give -llvm 22.1.3, or LLVM's
AMDGPU.td with -i.
There is one ARG for each explicit argument:

  i32:-7, u64:0x10, f32:1.5, bytes:HEX   that value (also 8, 16 and 64 bits, and bf16)
  u32[3,1,4], f32[0*64]                  a buffer, which is printed afterwards
  in:FILE, out:FILE:BYTES, inout:FILE    a buffer of raw bytes
  local:BYTES                            a pointer to that much LDS

Files are written only if the kernel ends without a fault.`,
		example: "tdgen launch -grid 1 -block 128 examples/compact/compact.s 'i32[3,-1*40,4,0*90,5]' u32:133 'i32[0*3]' 'u32[0]'",
		setup: func(flags *flag.FlagSet) func(*env, []string) error {
			l := &launcher{req: inputFlags(flags), choice: targetFlags(flags)}
			flags.StringVar(&l.kernel, "kernel", "", "run the kernel called `NAME`, if there are several")
			sizeFlag(flags, &l.config.Grid, "grid", "the number of workgroups, `X[,Y[,Z]]`")
			sizeFlag(flags, &l.config.Block, "block", "the work-items in a workgroup, `X[,Y[,Z]]`")
			flags.IntVar(&l.config.LDS, "lds", 0, "give each workgroup `BYTES` of dynamic LDS")
			flags.IntVar(&l.config.Stack, "stack", 0, "give each work-item `BYTES` of stack; the default is 16384 if the kernel asks for one")
			stepsFlag(flags, &l.config.Steps, 100_000_000)
			flags.BoolVar(&l.trace, "trace", false, "print each instruction with what it changed")
			flags.BoolVar(&l.stats, "stats", false, "print the instruction mix, lane use and bytes moved")
			return l.run
		},
	})
}

func sizeFlag(flags *flag.FlagSet, size *launch.Size, name, usage string) {
	flags.Func(name, usage, func(text string) (err error) {
		*size, err = launchio.ParseSize(text)
		return err
	})
}

func stepsFlag(flags *flag.FlagSet, steps *uint64, usual uint64) {
	flags.Uint64Var(steps, "steps", usual, fmt.Sprintf("let a wave execute `N` instructions, and not %d; 0 is no limit", usual))
}

type launcher struct {
	*env
	req          *load.Request
	choice       *targetChoice
	kernel       string
	config       launch.Config
	trace, stats bool
}

func (l *launcher) run(e *env, args []string) error {
	l.env = e
	switch {
	case len(args) == 0:
		return usagef("expected a file with a kernel")
	case l.config.Grid.X == 0 || l.config.Block.X == 0:
		return usagef("-grid and -block are required")
	}
	arguments, err := launchio.ParseArguments(args[1:])
	if err != nil {
		return usageError(err.Error())
	}
	outputs, err := l.bindFiles(args[0], arguments)
	if err != nil {
		return err
	}
	name, file, err := l.readInput(args[0])
	if err != nil {
		return err
	}
	kernel, err := l.open(name, file)
	if err != nil {
		return err
	}
	stats := launchio.NewStats()
	if err := l.execute(kernel, arguments, stats); err != nil {
		return l.explain(name, err)
	}
	if err := output.Write(outputs); err != nil {
		return err
	}
	if err := launchio.PrintBuffers(l.stdout, arguments); err != nil || !l.stats {
		return err
	}
	return stats.Print(l.stdout)
}

// bindFiles reads the inputs, and finds before a long run what would keep an output from being written.
func (l *launcher) bindFiles(kernelPath string, arguments []*launchio.Argument) (outputs []output.File, err error) {
	kept := append([]string{kernelPath}, l.req.Files...)
	var written []string
	for _, a := range arguments {
		if a.Input != "" {
			if _, a.Data, err = l.readInput(a.Input); err != nil {
				return nil, err
			}
		}
		if a.Output == "" {
			kept = append(kept, a.Input)
			continue
		}
		path, err := filepath.Abs(a.Output)
		if err != nil {
			return nil, err
		}
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return nil, fmt.Errorf("cannot write %s: %w", a.Output, err)
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return nil, fmt.Errorf("cannot write %s: it is a directory", a.Output)
		} else if (err != nil && slices.Contains(written, path)) || output.Protect(written, path) != nil {
			return nil, usagef("two arguments would write %s", a.Output)
		}
		written, outputs = append(written, path), append(outputs, output.File{Path: a.Output, Write: writeBytes(a.Data)})
	}
	return outputs, output.Protect(kept, written...)
}

func (l *launcher) open(name string, file []byte) (*launch.Kernel, error) {
	operations, err := l.operations(*l.req)
	if err != nil {
		return nil, err
	}
	kernel, err := launch.Open(file, l.kernel, l.choice.cpu, func(cpu, attrs string) (*isa.Target, error) {
		waveSize := 32
		if strings.Contains(attrs, "+wavefrontsize64") {
			waveSize = 64
		}
		choice := l.choice.forCode(cpu, waveSize)
		if strings.Contains(attrs, "+real-true16") {
			choice.attrs = append([]string{"+real-true16"}, choice.attrs...) // first, so that -mattr can undo it
		}
		return l.loadTarget(*l.req, choice)
	}, operations)
	return kernel, l.explain(name, err)
}

// explain names the file in an error, and shows the lines of faults in assembly.
func (l *launcher) explain(name string, err error) error {
	if _, inDefinitions := errors.AsType[*tdparse.Diagnostic](err); err == nil || inDefinitions {
		return err
	}
	var faults []*asmfile.Error
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, each := range joined.Unwrap() {
			if fault, ok := errors.AsType[*asmfile.Error](each); ok {
				faults = append(faults, fault)
			}
		}
	}
	switch {
	case faults != nil:
		return l.reportFaults(name, faults, l.req)
	case errors.Is(err, context.Canceled):
		return errors.New("interrupted; no file was changed")
	case errors.Is(err, engine.ErrSteps):
		err = fmt.Errorf("%w; raise the limit with -steps", err)
	case errors.Is(err, engine.ErrAccess) && strings.Contains(err.Error(), "scratch"):
		err = fmt.Errorf("%w; if the kernel recurses, give it more with -stack", err)
	case errors.Is(err, isa.ErrUnknown) && l.req.Builtin():
		err = fmt.Errorf("%w; %s", err, builtinAdvice)
	}
	return fmt.Errorf("%s: %w", name, err)
}

func (l *launcher) execute(kernel *launch.Kernel, arguments []*launchio.Argument, stats *launchio.Stats) error {
	config, tracer := l.config, launchio.NewTracer(l.stdout, kernel)
	switch {
	case l.trace && l.stats:
		config.Observe = func(id [3]int) engine.Observer { return launchio.Together(tracer.Observer(id), stats.Observer(id)) }
	case l.trace:
		config.Observe = tracer.Observer
	case l.stats:
		config.Observe = stats.Observer
	}
	if config.Observe != nil {
		config.Workers = 1
	}
	line, start := &progress{w: l.stderr, screen: l.stderr}, time.Now()
	defer line.stop()
	config.Warn = func(message string) { line.println("tdgen: warning: " + message) }
	if isTerminal(l.stderr) && (!l.trace || !isTerminal(l.stdout)) {
		config.Progress = func(ended, total int) {
			line.mu.Lock()
			defer line.mu.Unlock()
			if elapsed := time.Since(start).Seconds(); elapsed > 0.5 {
				line.width, _ = fmt.Fprintf(l.stderr, "\rtdgen: running... %d of %d workgroups, %.1fs", ended, total, elapsed)
			}
		}
	}
	var args []launch.Arg
	for _, a := range arguments {
		args = append(args, a.Arg())
	}
	ctx, stop := signal.NotifyContext(l.ctx, os.Interrupt)
	defer stop()
	err := kernel.Run(ctx, config, args...)
	if flushErr := tracer.Flush(); err == nil {
		return flushErr
	}
	return err
}
