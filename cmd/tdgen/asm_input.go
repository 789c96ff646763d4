package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/internal/asmfile"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/subtarget"
	"github.com/tdgen/tdgen/internal/subtarget/featureset"
)

// assemblySources is what flags add to assembly. -I serves both it and TableGen.
type assemblySources struct {
	req     *load.Request
	symbols map[string]int64
}

var symbolDefinition = regexp.MustCompile(`^([A-Za-z_.$][\w.$]*)=(.*)$`)

// assemblyFlags declares -defsym.
func assemblyFlags(flags *flag.FlagSet, req *load.Request) *assemblySources {
	s := &assemblySources{req, map[string]int64{}}
	flags.Func("defsym", "in assembly, define a symbol as `NAME=N` (repeatable)", func(text string) error {
		m := symbolDefinition.FindStringSubmatch(text)
		if m == nil || m[1] == "." {
			return errors.New("expected a name and an integer, as in TILE=16")
		}
		n, err := strconv.ParseInt(m[2], 0, 64)
		if u, tooLarge := strconv.ParseUint(m[2], 0, 64); err != nil && tooLarge != nil {
			return fmt.Errorf("%q is not an integer of 64 bits", m[2])
		} else if err != nil {
			n = int64(u)
		}
		s.symbols[m[1]] = n
		return nil
	})
	return s
}

// sourcesOf returns what a file of assembly may use. No output can then overwrite a file that it includes.
func (e *env) sourcesOf(path string, s *assemblySources) asmfile.Sources {
	return asmfile.Sources{Path: path, IncludeDirs: s.req.Options.IncludeDirs, Symbols: s.symbols, ReadFile: func(path string) ([]byte, error) {
		switch info, err := os.Stat(path); {
		case err != nil:
			return nil, err
		case !info.Mode().IsRegular() || load.IsStdin(path):
			return nil, fmt.Errorf("%s is not a regular file", path)
		}
		_, data, err := e.readInput(path)
		return data, err
	}}
}

// An assemblyInput is a file of assembly that has been read.
type assemblyInput struct {
	name    string
	text    []byte
	sources asmfile.Sources
}

// openAssembly reads a command's one file, and completes a choice with what the file says.
func (e *env) openAssembly(args []string, choice *targetChoice, s *assemblySources) (in assemblyInput, err error) {
	if choice.cpu == "" && len(args) == 0 {
		return in, errNoCPU // before waiting for standard input
	}
	if in.name, in.text, err = e.readOnlyInput(args); err != nil {
		return in, err
	}
	if asmfile.IsBinary(in.text) {
		_, err := codeobject.ReadAll(in.text, "")
		if err == nil || errors.Is(err, codeobject.ErrFormat) {
			err = errors.New("it is a binary file")
		}
		return in, fmt.Errorf("%s is not assembly: %w", in.name, err)
	}
	in.sources = e.sourcesOf(in.name, s)
	if *choice = choice.forCode(in.sources.Declared(in.text, choice.cpu)); choice.cpu == "" {
		return in, errNoCPU
	}
	return in, nil
}

// forCode returns the choice for some code. The flags come first.
func (c targetChoice) forCode(processor string, waveSize int) targetChoice {
	c.cpu = cmp.Or(c.cpu, processor)
	// Wherever there is a choice, the default is 32.
	if waveSize == 64 && !featureset.Switches(c.attrList(), subtarget.Wave32, subtarget.Wave64) {
		c.attrs = append(slices.Clone(c.attrs), "+wavefrontsize64")
	}
	return c
}
