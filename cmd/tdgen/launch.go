//go:build !bootstrap

package main

import (
	"bufio"
	"cmp"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/launchio"
	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/gen/launch/array"
	"github.com/tdgen/tdgen/internal/load"
)

func init() {
	register(&command{
		name:    "launch",
		summary: "run a kernel on a grid of workgroups, and check it",
		usage:   "launch [-i FILE.td] [-mcpu CPU] [-kernel NAME] -grid X[,Y[,Z]] -block X[,Y[,Z]] [-checks all|none|KIND,...] [-want N=FILE] [-rtol X] [-atol X] [-json] [-trace] FILE [ARG...]",
		about: `Runs a kernel from a code object, a bundle, a HIP library, or assembly with an
.amdhsa_kernel block. For compiled kernels, give -llvm 22.1.3, or LLVM's
AMDGPU.td with -i.
There is one ARG for each explicit argument:

  i32:-7, u64:0x10, f32:1.5, bytes:HEX   that value (also 8, 16 and 64 bits, and bf16)
  u32[3,1,4], f32[0*64]                  a buffer, which is printed afterwards
  in:FILE, inout:FILE                    a buffer from a .npy file, or of raw bytes
  out:FILE:BYTES, out:FILE:f32:4x16      a buffer of zeros, which is written to a file
  local:BYTES                            a pointer to that much LDS
  {i8:2,f32[0,0],i32:5}                  a struct of any arguments
  [f32[1,2],in:x.npy]                    a buffer of any arguments, such as pointers

It reports missing waits, hazards, races, undefined values and stores to what is
read-only. After a finding, a fault or a failed -want, no file is written.`,
		example: "tdgen launch -grid 1 -block 128 examples/compact/compact.s 'i32[3,-1*40,4,0*90,5]' u32:133 'i32[0*3]' 'u32[0]'",
		setup: func(flags *flag.FlagSet) func(*env, []string) error {
			l := &launcher{req: inputFlags(flags), choice: targetFlags(flags), json: jsonFlag(flags)}
			l.sources = assemblyFlags(flags, l.req)
			l.declareFlags(flags)
			l.declareTraceFlags(flags)
			return l.run
		},
	})
}

type launcher struct {
	*env
	req       *load.Request
	choice    *targetChoice
	sources   *assemblySources
	json      *bool
	kernel    string
	config    launch.Config
	wantTexts []string
	tolerance array.Tolerance
	stats     bool

	traces    bool
	trace     launch.Trace
	code      []func(launch.Location) bool
	codeFound bool

	name      string // of the kernel's file
	arguments []*launchio.Argument
	wants     []*launchio.Want
}

func (l *launcher) declareFlags(flags *flag.FlagSet) {
	flags.StringVar(&l.kernel, "kernel", "", "run the kernel called `NAME`, mangled or not, if there are several")
	sizeFlag(flags, &l.config.Grid, "grid", "the number of workgroups, `X[,Y[,Z]]`")
	sizeFlag(flags, &l.config.Global, "global", "in place of -grid, the number of work-items, `X[,Y[,Z]]`, which may leave partial workgroups")
	sizeFlag(flags, &l.config.Block, "block", "the work-items in a workgroup, `X[,Y[,Z]]`")
	flags.IntVar(&l.config.LDS, "lds", 0, "give each workgroup `BYTES` of dynamic LDS")
	flags.IntVar(&l.config.Stack, "stack", 0, "give each work-item `BYTES` of stack; the default is 16384 if the kernel asks for one")
	stepsFlag(flags, &l.config.Steps, launch.DefaultSteps)
	flags.Func("checks", "make only a `LIST` of checks: wait, hazard, race, undefined, readonly, all or none", func(text string) error {
		var checks launch.Checks
		err := checks.UnmarshalText([]byte(text))
		l.config.Skip = launch.AllChecks &^ checks
		return err
	})
	listFlag(flags, &l.wantTexts, "want", "compare a buffer with a file or a list: `N=FILE`, counting arguments from 1 (repeatable)")
	flags.Float64Var(&l.tolerance.Relative, "rtol", 0, "let a number differ by `X` times the wanted one")
	flags.Float64Var(&l.tolerance.Absolute, "atol", 0, "let a number differ from the wanted one by `X` more")
	flags.BoolVar(&l.stats, "stats", false, "print the instruction mix, lane use and bytes moved")
}

// declareTraceFlags declares -trace, and those that narrow it and so imply it.
func (l *launcher) declareTraceFlags(flags *flag.FlagSet) {
	flags.BoolVar(&l.traces, "trace", false, "print each instruction with what it changed")
	narrowingFlag(flags, &l.trace.Workgroups, launchio.ParseWorkgroup, "trace-workgroup", "trace only the workgroup `X[,Y[,Z]]`")
	narrowingFlag(flags, &l.trace.Waves, strconv.Atoi, "trace-wave", "trace only wave `N` of a workgroup")
	narrowingFlag(flags, &l.trace.Lanes, strconv.Atoi, "trace-lane", "trace only lane `N` of a wave")
	narrowingFlag(flags, &l.code, launchio.ParseCode, "trace-code", "trace only a `RANGE`: addresses as 0x100-0x140, lines as 12-20 or FILE:12-20, or a function")
}

func narrowingFlag[T any](flags *flag.FlagSet, list *[]T, parse func(string) (T, error), name, usage string) {
	flags.Func(name, usage+" (repeatable)", func(text string) error {
		item, err := parse(text)
		*list = append(*list, item)
		return err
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

func (l *launcher) parse(args []string) (err error) {
	switch {
	case len(args) == 0:
		return usagef("expected a file with a kernel")
	case l.config.Grid.X == 0 && l.config.Global.X == 0 || l.config.Block.X == 0:
		return usagef("-grid and -block are required, or -global and -block")
	case l.config.Grid.X != 0 && l.config.Global.X != 0:
		return usagef("give -grid or -global, and not both")
	case l.wantTexts == nil && l.tolerance != array.Tolerance{}:
		return usagef("-rtol and -atol need -want")
	}
	if l.arguments, err = launchio.ParseArguments(args[1:]); err != nil {
		return usageError(err.Error())
	}
	for _, text := range l.wantTexts {
		want, err := launchio.ParseWant(text, l.arguments)
		if err != nil {
			return usagef("-want %.60s: %v", text, err)
		}
		l.wants = append(l.wants, want)
	}
	l.config.Steps = cmp.Or(l.config.Steps, launch.NoLimit)
	return nil
}

func (l *launcher) run(e *env, args []string) error {
	l.env = e
	if err := l.parse(args); err != nil {
		return err
	}
	if err := l.readFiles(); err != nil {
		return err
	}
	kernel, err := l.open(args[0])
	if err != nil {
		return err
	}
	outputs, err := l.prepareFiles(kernel)
	if err != nil {
		return err
	}
	text, stats := l.stdout, launchio.NewStats()
	if *l.json { // standard output has only the JSON
		text = l.stderr
	}
	if l.stats {
		l.config.Observe, l.config.Workers = stats.Observer, 1
	}
	if err := l.report(l.execute(kernel, text)); err != nil {
		return err
	}
	if err := l.write(outputs...); err != nil {
		return err
	}
	if err := launchio.PrintLists(text, l.arguments); err != nil || !l.stats {
		return err
	}
	return stats.Print(text)
}

func (l *launcher) open(path string) (kernel *launch.Kernel, err error) {
	var file []byte
	if l.name, file, err = l.readInput(path); err != nil {
		return nil, err
	}
	operations, err := l.operations(*l.req)
	if err != nil {
		return nil, err
	}
	sources := codeobject.Sources(l.sourcesOf(l.name, l.sources))
	kernel, err = launch.OpenWith(sources, file, l.kernel, l.choice.cpu, func(cpu, attrs string) (*isa.Target, error) {
		return l.loadTarget(*l.req, targetChoice{cpu, slices.Concat(strings.Fields(attrs), l.choice.attrs)})
	}, operations)
	if err != nil {
		return nil, l.report(err)
	}
	return kernel, nil
}

// execute runs the kernel, and then the destructors of its variables.
func (l *launcher) execute(kernel *launch.Kernel, text io.Writer) error {
	line := &progress{w: l.stderr, screen: screenOf(l.stderr)}
	defer line.stop()
	config, buffered := l.config, bufio.NewWriter(text)
	config.Stdout, config.Stderr = kernelOutput{escaper{text}, buffered, line}, kernelOutput{l.stderr, buffered, line}
	if l.code != nil {
		l.trace.Code = l.isTraced
	}
	if l.traces || l.trace.Workgroups != nil || l.trace.Waves != nil || l.trace.Lanes != nil || l.code != nil {
		l.trace.To, config.Trace = buffered, &l.trace
	}
	if isTerminal(l.stderr) && (config.Trace == nil || !isTerminal(text)) {
		config.Progress = showWorkgroups(line)
	}
	ctx, stop := signal.NotifyContext(l.ctx, os.Interrupt)
	defer stop()
	err := kernel.Run(ctx, config, launchio.Args(l.arguments)...)
	if err == nil {
		err = kernel.Unload(ctx, config)
	}
	if err = cmp.Or(err, buffered.Flush()); err == nil && l.code != nil && !l.codeFound {
		line.println("tdgen: nothing that ran is in the range of -trace-code; lines of compiled code need -g")
	}
	return err
}

func (l *launcher) isTraced(at launch.Location) bool {
	found := slices.ContainsFunc(l.code, func(contains func(launch.Location) bool) bool { return contains(at) })
	l.codeFound = l.codeFound || found
	return found
}

func showWorkgroups(line *progress) func(ended, total int) {
	start := time.Now()
	return func(ended, total int) {
		line.mu.Lock()
		defer line.mu.Unlock()
		if elapsed := time.Since(start).Seconds(); elapsed > 0.5 {
			line.width, _ = fmt.Fprintf(line.screen, "\rtdgen: running... %d of %d workgroups, %.1fs", ended, total, elapsed)
		}
	}
}

// A kernelOutput takes what a kernel prints, after the trace so far and clear of the progress line.
type kernelOutput struct {
	to    io.Writer
	trace *bufio.Writer
	line  *progress
}

func (o kernelOutput) Write(text []byte) (int, error) {
	o.line.mu.Lock()
	defer o.line.mu.Unlock()
	o.line.erase()
	_ = o.trace.Flush() // the error stays for the last one
	return o.to.Write(text)
}
