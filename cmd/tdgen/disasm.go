package main

import (
	"errors"
	"flag"
	"fmt"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/listing"
	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/asmfile"
	"github.com/tdgen/tdgen/internal/extract/mcset"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/tdparse"
)

func init() {
	register(&command{
		name:    "disasm",
		summary: "disassemble bytes, code objects, bundles or libraries",
		usage:   "disasm [-mcpu CPU] [-mattr LIST] [-i FILE.td] [-show-encoding] [-labels] [-raw] [FILE...]",
		about: `Reads each FILE, or standard input. A code object is listed as llvm-objdump does,
for the processor in its header unless -mcpu names one. In an offload bundle, a
HIP program or library, or an archive, -mcpu chooses among the code objects.
Text is a list of bytes such as 0x01,0x71,..., with [...] around exactly one
instruction, or of words such as 7E000301, or a listing by llvm-objdump.

The built-in definitions have few instructions. For real kernels, give LLVM's
AMDGPU.td with -i.`,
		example: "tdgen disasm -llvm 22.1.3 kernel.hsaco",
		setup: func(flags *flag.FlagSet) func(*env, []string) error {
			d := &disassembler{req: inputFlags(flags), choice: targetFlags(flags), showEncoding: encodingFlag(flags)}
			flags.BoolVar(&d.labels, "labels", false, "print assembly that gives the same bytes again, with branch targets as labels")
			flags.BoolVar(&d.raw, "raw", false, "read each file as raw machine code")
			return d.run
		},
	})
}

type disassembler struct {
	*env
	req          *load.Request
	choice       *targetChoice
	showEncoding *bool
	labels, raw  bool

	lister *listing.Lister
	target func(targetChoice) (*isa.Target, error)
	other  *mcset.Set // the target, if it is not AMDGPU
}

// A fileError is a fault of one file, which does not keep the next from being read.
type fileError struct{ error }

func (d *disassembler) run(e *env, paths []string) (result error) {
	style := listing.Objdump
	if d.labels {
		style = listing.Labelled
	} else if d.raw {
		style = listing.Source
	}
	d.env, d.lister, d.target = e, listing.New(e.stdout, style), e.targetsOf(*d.req)
	var err error
	if d.other, err = e.otherTarget(*d.req, *d.choice); err != nil {
		return err
	}
	if d.raw && d.choice.cpu == "" && d.other == nil {
		return errNoCPU
	}
	if len(paths) == 0 {
		paths = []string{"-"}
	}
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
	if err != nil {
		return fileError{err}
	}
	if d.other != nil {
		return d.disassembleOther(d.other, name, data)
	}
	defer d.reportUndecoded(name)
	if !d.raw {
		switch objects, err := codeobject.ReadAll(data, d.choice.cpu); {
		case err == nil:
			return d.listObjects(name, objects)
		case !errors.Is(err, codeobject.ErrFormat):
			return fileError{fmt.Errorf("%s: %w", name, err)}
		case asmfile.IsBinary(data):
			return fileError{fmt.Errorf("%s: it is binary, but %w; read raw machine code with -raw", name, err)}
		case d.choice.cpu == "":
			return usagef("%s is not an ELF file, so -mcpu is required", name)
		}
	}
	target, err := d.target(*d.choice)
	switch {
	case err != nil:
		return err
	case d.raw:
		return d.lister.Raw(data, target)
	}
	return d.listText(name, data, target)
}

func (d *disassembler) listText(name string, text []byte, target *isa.Target) error {
	p := d.newInstPrinter(name, *d.showEncoding)
	p.builtin = d.req.Builtin()
	var code []byte
	for in, fault := range asmfile.Decode(target, text) {
		if fault != nil {
			p.report(fault)
			continue
		}
		code, _ = target.Encode(code, in) // its own target can always encode it
		if !d.labels {
			p.printLine(in.Append(append(p.line[:0], '\t')), code)
			code = code[:0]
		}
	}
	// With bytes missing, labels would be in the wrong places.
	if err := p.finish(); err != nil || !d.labels {
		return err
	}
	return d.lister.Raw(code, target)
}

func (d *disassembler) listObjects(file string, objects []*codeobject.Object) error {
	for _, o := range objects {
		name, choice := file, *d.choice
		if o.Name != "" { // -mcpu has chosen it, and it may be for a generic processor
			name, choice.cpu = fmt.Sprintf("%s(%s)", file, o.Name), o.Processor
		}
		if choice.cpu == "" && o.Processor == "" {
			return fileError{fmt.Errorf("%s: its header has an unknown processor: name one with -mcpu", name)}
		}
		err := d.lister.Object(name, o, func(waveSize int) (*isa.Target, error) {
			target, err := d.target(choice.forCode(o.Processor, waveSize))
			if _, inDefinitions := errors.AsType[*tdparse.Diagnostic](err); err != nil && !inDefinitions {
				err = fileError{fmt.Errorf("%s: %w", name, err)}
			}
			return target, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *disassembler) reportUndecoded(name string) {
	if d.lister.Undecoded > 0 && d.req.Builtin() {
		fmt.Fprintf(d.stderr, "tdgen: %s: %d words are not among the built-in instructions: give -llvm 22.1.3, or LLVM's AMDGPU.td with -i\n", name, d.lister.Undecoded)
	}
	d.lister.Undecoded = 0
}
