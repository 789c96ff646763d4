package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/littest"
	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/emit/output"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
)

func init() {
	register(&command{
		name:    "tests",
		summary: "write LLVM's tests for instructions, intrinsics or builtins",
		usage:   "tests -mcpu CPU -o DIR [flags] NAME...",
		about: `
Tests writes the files that a patch to LLVM needs, with their RUN lines. An
instruction gets assembler and disassembler tests that vary each operand and
modifier, and tests of what must be refused. An intrinsic gets IR, and a builtin
OpenCL, that calls it with divergent, uniform and constant arguments.

A NAME brings what is linked to it, and may be a shell pattern. A file in DIR
that someone has edited is never replaced.`,
		example: `
tdgen tests -mcpu gfx1310 -o out 'v_exclusive_scan_*'
tdgen tests -llvm 22.1.3 -mcpu gfx942 -o out llvm.amdgcn.perm`,
		setup: func(flags *flag.FlagSet) func(*env, []string) error {
			input, choice := inputFlags(flags), targetFlags(flags)
			dir := flags.String("o", "", "write the tests in `DIR`")
			return func(e *env, names []string) error {
				switch {
				case choice.cpu == "":
					return errNoCPU
				case *dir == "":
					return usagef("-o is required")
				case len(names) == 0:
					return usagef("tests takes the names of instructions, intrinsics or builtins")
				}
				suite, err := e.testSuite(*input, *choice)
				if err != nil {
					return err
				}
				tests, err := suite.Files(names)
				if err != nil {
					return err
				}
				return e.writeTests(*dir, tests)
			}
		},
	})
}

func (e *env) testSuite(req load.Request, choice targetChoice) (*littest.Suite, error) {
	in, err := e.load(req)
	if err != nil {
		return nil, err
	}
	m, err := model.Build(model.Options{Facts: load.Facts()}, in.Records...)
	switch {
	case err != nil:
		return nil, err
	case m.Target == nil:
		return nil, errNoInstructions
	}
	if err := model.RefuseFlawed(m.Target, m.Set); err != nil {
		return nil, err
	}
	return littest.New(m, choice.cpu, choice.attrList())
}

func (e *env) writeTests(dir string, tests []littest.File) error {
	var files []output.File
	for _, test := range tests {
		path := filepath.Join(dir, test.Name)
		switch old, err := os.ReadFile(path); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case !littest.Untouched(old):
			return fmt.Errorf("%s has been written or edited by someone: move it away, or choose another -o", path)
		}
		files = append(files, output.File{Path: path, IfChanged: true, Write: writeBytes(test.Text)})
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if err := e.write(files...); err != nil {
		return err
	}
	for _, f := range files {
		fmt.Fprintln(e.stdout, spell.Printable(f.Path))
	}
	return nil
}
