package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"sync"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/command/codeobject"
	"github.com/tdgen/tdgen/internal/support/asmfile"
	"github.com/tdgen/tdgen/tdparse"
)

func init() {
	register(&command{
		name:    "disasm",
		summary: "disassemble bytes or ELF code objects",
		usage:   "disasm [-mcpu CPU] [-mattr LIST] [-i FILE.td] [-show-encoding] [FILE...]",
		about: `Reads each FILE, or standard input. An ELF code object is listed as llvm-objdump
does, for the processor in its header unless -mcpu names one. Anything else is
a list of bytes such as 0x01,0x71,..., with [...] around exactly one instruction.

The built-in definitions have few instructions. For real kernels, give LLVM's
AMDGPU.td with -i.`,
		example: "tdgen disasm -i $LLVM/llvm/lib/Target/AMDGPU/AMDGPU.td kernel.hsaco",
		setup: func(flags *flag.FlagSet) func(*env, []string) error {
			req, choice, showEncoding := inputFlags(flags), targetFlags(flags), encodingFlag(flags)
			return func(e *env, args []string) error {
				d := disassembler{
					env: e, choice: *choice, showEncoding: *showEncoding,
					builtin: len(req.Files) == 0 && req.Root == "",
					records: sync.OnceValues(func() (*tdparse.Records, error) { return e.loadInstructions(*req) }),
					targets: map[string]*isa.Target{},
				}
				if len(args) == 0 {
					args = []string{"-"}
				}
				return d.run(args)
			}
		},
	})
}

type disassembler struct {
	*env
	choice       targetChoice
	showEncoding bool
	builtin      bool
	records      func() (*tdparse.Records, error)
	targets      map[string]*isa.Target
}

// A fileError is a fault of one file, which does not keep the next from being read.
type fileError struct{ error }

func (d *disassembler) run(paths []string) (result error) {
	for _, path := range paths {
		var local fileError
		switch err := d.disassemble(path); {
		case errors.As(err, &local):
			fmt.Fprintln(d.stderr, "tdgen: error:", local)
			result = errReported
		case errors.Is(err, errReported):
			result = err
		case err != nil:
			return err
		}
	}
	return result
}

func (d *disassembler) disassemble(path string) error {
	name, data, err := d.readInput(path)
	switch {
	case err != nil:
		return fileError{err}
	case codeobject.IsELF(data):
		return d.listObject(name, data)
	case d.choice.cpu == "":
		return usagef("%s is not an ELF file, so -mcpu is required", name)
	}
	target, err := d.target(d.choice.cpu)
	if err != nil {
		return err
	}
	p := d.newInstPrinter(name, d.showEncoding)
	for in, err := range asmfile.Decode(target, data) {
		p.print(in, err)
	}
	return p.finish()
}

func (d *disassembler) listObject(name string, data []byte) error {
	object, err := codeobject.Read(data)
	if err != nil {
		return fileError{fmt.Errorf("%s: %w", name, err)}
	}
	cpu := cmp.Or(d.choice.cpu, object.Processor())
	if cpu == "" {
		return fileError{fmt.Errorf("%s: its header has the unknown processor %#x: name one with -mcpu", name, object.Machine)}
	}
	if _, err := d.records(); err != nil {
		return err
	}
	target, err := d.target(cpu)
	if err != nil {
		return fileError{fmt.Errorf("%s: %w", name, err)}
	}
	undecoded, err := object.List(d.stdout, name, target)
	if undecoded > 0 && d.builtin {
		fmt.Fprintf(d.stderr, "tdgen: %s: %d words are not among the built-in instructions: give LLVM's AMDGPU.td with -i\n", name, undecoded)
	}
	return err
}

func (d *disassembler) target(cpu string) (*isa.Target, error) {
	recs, err := d.records()
	if err == nil && d.targets[cpu] == nil {
		d.targets[cpu], err = d.newTarget(recs, targetChoice{cpu, d.choice.attrs})
	}
	return d.targets[cpu], err
}
