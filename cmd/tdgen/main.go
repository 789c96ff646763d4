// Tdgen reads LLVM TableGen files and generates typed Go for clang builtins,
// LLVM intrinsics and AMD GPU instructions. It needs no LLVM install.
//
// To generate a package, name a file and a place for the output:
//
//	//go:generate go tool tdgen -llvm 22.1.3 -mcpu gfx942 -o .
//
// Subcommands assemble, disassemble, run, lower, show, vet and compare the
// same definitions. Run "tdgen help" for the list.
//
// The exit status is 0 on success, 1 for bad input, findings or stale output,
// and 2 for a wrong command line.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/emit/output"
	"github.com/tdgen/tdgen/tdparse"
)

// An env is what a command reads and writes.
type env struct {
	ctx            context.Context
	stdin          io.Reader
	stdout, stderr io.Writer
	loads          loads
	inputs         []output.Input // what it must not write over
}

// A command is a subcommand, or one of the two modes that have no name on the
// command line: generate and records.
type command struct {
	name    string
	summary string // one line, for the list of commands
	usage   string // what follows "tdgen"
	about   string // wrapped by hand
	example string

	// setup declares the flags, and returns what to run once they are parsed.
	setup func(flags *flag.FlagSet) func(e *env, args []string) error
}

var commands = map[string]*command{}

// register adds a command. Each file registers its own, so that a build tag can
// leave out those that import generated code.
func register(c *command) { commands[c.name] = c }

// errReported fails a command that has already printed why.
var errReported = errors.New("reported")

// A usageError is a wrong command line.
type usageError string

func (e usageError) Error() string { return string(e) }

func usagef(format string, args ...any) error { return usageError(fmt.Sprintf(format, args...)) }

func main() {
	os.Exit(run(&env{ctx: context.Background(), stdin: os.Stdin, stdout: os.Stdout, stderr: escaper{os.Stderr}}, os.Args[1:]))
}

func run(e *env, args []string) (exit int) {
	if len(args) == 0 {
		printOverview(e.stderr)
		return 2
	}
	if len(args) > 2 && args[0] == "completion" && args[1] == "--" {
		e.complete(args[2:])
		return 0
	}
	c, args, err := choose(args)
	if err == nil {
		err = c.run(e, args)
	}
	var usage usageError
	var located *tdparse.Diagnostic
	switch {
	case err == nil:
		return 0
	case errors.As(err, &usage):
		topic := ""
		if c != nil {
			topic = " " + c.name
		}
		fmt.Fprintf(e.stderr, "tdgen: %v\nRun 'tdgen help%s' for usage.\n", err, topic)
		return 2
	case errors.Is(err, errReported):
	case errors.As(err, &located):
		fmt.Fprintln(e.stderr, strings.TrimSuffix(err.Error(), "\n"))
	default:
		fmt.Fprintln(e.stderr, "tdgen: error:", err)
	}
	return 1
}

// choose returns the command that a command line asks for, and its arguments.
func choose(args []string) (*command, []string, error) {
	if c := commands[args[0]]; c != nil {
		return c, args[1:], nil
	}
	switch {
	case hasFlag(args[:1], "h", "help"):
		return commands["help"], args[1:], nil
	case hasFlag(args[:1], "version"):
		return commands["version"], args[1:], nil
	case hasFlag(args, "print-records", "dump-json", "null-backend"):
		return commands["records"], args, nil
	case !strings.ContainsAny(args[0], "-./\\"):
		return nil, nil, unknownCommand(args[0])
	}
	return commands["generate"], args, nil
}

func unknownCommand(name string) error {
	return usagef("unknown command %q%s", name, spell.Hint(name, slices.Values(commandNames())))
}

func (c *command) run(e *env, args []string) error {
	flags, action := c.flags()
	args, err := parseFlags(flags, args)
	if errors.Is(err, flag.ErrHelp) {
		c.printHelp(e.stdout)
		return nil
	}
	if err != nil {
		return usageError(err.Error())
	}
	return action(e, args)
}

func (c *command) flags() (*flag.FlagSet, func(*env, []string) error) {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return flags, c.setup(flags)
}
