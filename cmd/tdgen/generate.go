package main

import (
	"cmp"
	"flag"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"

	"github.com/tdgen/tdgen/gen"
	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/emit/output"
	"github.com/tdgen/tdgen/internal/extract/classes"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
)

func init() {
	register(&command{
		name:    "generate",
		summary: "generate a Go package from .td files",
		usage:   "[generate] -i FILE.td [flags]",
		about: `
Generate writes Go for the builtins, intrinsics and instructions that the files
define, and for what those need. It finds the context of a file that is not
self-contained, and says which it used. With -class it writes a struct,
constants and a lookup for the defs of any class.

An -o that ends in .go is one file. Any other is a directory, where the files
that this command no longer needs are deleted. A file that lacks tdgen's header,
or that another kind of command wrote, is never overwritten or deleted.`,
		example: `
tdgen -i VOP3Instructions.td
tdgen -llvm 22.1.3 -mcpu gfx942 -o gfx942
tdgen -i ops.td -class Opcode -o .`,
		setup: func(flags *flag.FlagSet) func(*env, []string) error {
			g := generation{input: inputFlags(flags), verbose: verboseFlag(flags)}
			commaFlag(flags, &g.CPUs, "mcpu", "keep only the encodings of the processors in `LIST`")
			commaFlag(flags, &g.Classes, "class", "generate the defs of the classes in `LIST`, from any TableGen")
			flags.StringVar(&g.Package, "pkg", "", "call the package `NAME` (default: that of the directory, or amdgpu)")
			flags.StringVar(&g.out, "o", "", "write to `OUT`, not to standard output")
			flags.BoolVar(&g.check, "check", false, "write nothing; print a diff and fail if OUT is not up to date")
			flags.BoolVar(&g.strict, "strict", false, "write nothing and fail if any of LLVM's records is skipped or collides")
			return g.run
		},
	})
}

type generation struct {
	gen.Options
	input   *load.Request
	out     string
	check   bool
	strict  bool
	verbose *bool
}

func (g *generation) run(e *env, args []string) error {
	toStdout := g.out == "" || g.out == "-"
	switch {
	case len(args) > 0:
		return usagef("%s needs an action: -i %[1]s generates Go, and --print-records prints its records", args[0])
	case g.input.Builtin():
		return usagef("name the definitions with -i; -i AMDGPU.td is all the built-in ones")
	case len(g.Classes) > 0 && len(g.CPUs) > 0:
		return usagef("-class and -mcpu do not go together")
	case g.check && toStdout:
		return usagef("-check needs -o")
	case g.Package != "" && !isPackageName(g.Package):
		return usagef("-pkg %q cannot name a Go package", g.Package)
	}
	dir := g.out
	switch {
	case toStdout:
		g.FileName = "-"
	case filepath.Ext(g.out) == ".go":
		dir, g.FileName = filepath.Dir(g.out), filepath.Base(g.out)
		fallthrough
	default:
		g.Package = cmp.Or(g.Package, packageIn(dir))
	}

	pkg, err := g.generate(e)
	if err != nil {
		return err
	}
	if toStdout {
		_, err := e.stdout.Write(pkg.Files[g.FileName])
		return err
	}
	changes, err := output.Plan(dir, pkg.Files)
	switch {
	case err != nil:
		return err
	case !g.check:
		return e.apply(dir, changes)
	case len(changes) == 0:
		return nil
	}
	for _, c := range changes {
		fmt.Fprintf(e.stderr, "tdgen: %s is %s\n", c.Path, c.State())
		fmt.Fprint(e.stdout, c.Diff())
	}
	return errReported
}

// apply writes a package, and names the files that it no longer has.
func (e *env) apply(dir string, changes []output.Change) error {
	paths := make([]string, len(changes))
	for i, c := range changes {
		paths[i] = c.Path
	}
	if err := e.guard(paths...); err != nil {
		return err
	}
	if err := output.Apply(dir, changes); err != nil {
		return err
	}
	for _, c := range changes {
		if c.New == nil {
			fmt.Fprintf(e.stderr, "tdgen: deleted %s, which is no longer part of the package\n", c.Path)
		}
	}
	return nil
}

// generate returns the package, once it has said what is wrong with it.
func (g *generation) generate(e *env) (*gen.Package, error) {
	in, err := e.load(*g.input)
	if err != nil {
		return nil, err
	}
	g.Files = in.Files
	progress := startProgress(e.stderr, "generating")
	pkg, err := gen.Generate(e.ctx, g.Options, in.Records...)
	progress.stop()
	if err != nil {
		return nil, err
	}
	e.reportSkipped(pkg.Skipped, *g.verbose)
	e.reportWarnings(pkg.Inexact, *g.verbose, "kept "+spell.Count(len(pkg.Inexact), "record")+" that the definitions describe only in part")
	e.reportWarnings(pkg.Collisions, *g.verbose, "found "+spell.Count(len(pkg.Collisions), "collision"))
	switch warnings := len(pkg.Skipped) + len(pkg.Collisions); {
	case pkg.Empty:
		return nil, classes.NothingToGenerate(model.NewFileSet(in.Files).Holds, in.Records...)
	case g.strict && warnings > 0:
		return nil, fmt.Errorf("-strict refuses the %s above, so nothing was written", spell.Count(warnings, "warning"))
	}
	return pkg, nil
}

func isPackageName(name string) bool { return token.IsIdentifier(name) && name != "_" }

// packageIn returns the name that a package in dir should have, or "". It
// agrees with go generate, so that -check by hand gives the same answer.
func packageIn(dir string) string {
	here, _ := os.Stat(".")
	if there, err := os.Stat(dir); err == nil && os.SameFile(here, there) {
		if name := os.Getenv("GOPACKAGE"); name != "" && !strings.HasSuffix(name, "_test") {
			return name
		}
	}
	entries, _ := os.ReadDir(dir) // a directory that does not exist yet has no package
	for _, entry := range entries {
		name := entry.Name()
		if filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || !entry.Type().IsRegular() {
			continue
		}
		if match, _ := build.Default.MatchFile(dir, name); !match {
			continue
		}
		f, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.PackageClauseOnly|parser.ParseComments)
		if err == nil && !ast.IsGenerated(f) {
			return f.Name.Name
		}
	}
	if abs, err := filepath.Abs(dir); err == nil && isPackageName(filepath.Base(abs)) {
		return filepath.Base(abs)
	}
	return ""
}
