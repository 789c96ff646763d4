package main

import (
	"errors"
	"flag"
	"io"
	"path/filepath"
	"strings"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/internal/asmfile"
	"github.com/tdgen/tdgen/internal/emit/output"
	"github.com/tdgen/tdgen/internal/load"
)

func init() {
	register(&command{
		name:    "asm",
		summary: "assemble instructions, objects or loadable code objects",
		usage:   "asm -mcpu CPU [-mattr LIST] [-i FILE.td] [-I DIR] [-defsym NAME=N] [-show-encoding] [-o OUT] [FILE]",
		about: `Reads assembly from FILE or standard input, and prints each instruction as
llvm-mc does, with macros expanded. Labels and directives are printed as they
are, and the bytes of a branch have its label resolved. A bad line is reported
with its position, and the rest is still assembled.

With -o, it writes a file instead. OUT.o is a relocatable object, OUT.hsaco or
OUT.co is a code object for ROCm to load, and any other is raw machine code.`,
		example: "echo 'v_exclusive_scan_sum_u32 v2, v0, v1 clamp' | tdgen asm -mcpu gfx1310 -show-encoding",
		setup: func(flags *flag.FlagSet) func(*env, []string) error {
			c := &asmCommand{req: inputFlags(flags), choice: targetFlags(flags), showEncoding: encodingFlag(flags)}
			c.sources = assemblyFlags(flags, c.req)
			flags.StringVar(&c.out, "o", "", "write `OUT`: a .o, .hsaco or .co file, or else raw machine code (- is standard output)")
			return c.run
		},
	})
}

type asmCommand struct {
	req          *load.Request
	choice       *targetChoice
	sources      *assemblySources
	showEncoding *bool
	out          string
}

var objectWriters = map[string]func(*codeobject.Module) ([]byte, error){
	".o": codeobject.WriteRelocatable, ".hsaco": codeobject.WriteLoadable, ".co": codeobject.WriteLoadable,
}

// objectWriter returns nil for raw machine code.
func (c *asmCommand) objectWriter() func(*codeobject.Module) ([]byte, error) {
	return objectWriters[strings.ToLower(filepath.Ext(c.out))]
}

func (c *asmCommand) prints() bool { return c.out == "" || *c.showEncoding && c.out != standardStream }

func (c *asmCommand) run(e *env, args []string) error {
	if other, err := e.otherTarget(*c.req, *c.choice); err != nil {
		return err
	} else if other != nil {
		return c.assembleOther(e, other, args)
	}
	in, err := e.openAssembly(args, c.choice, c.sources)
	if err != nil {
		return err
	}
	target, err := e.loadTarget(*c.req, *c.choice)
	if err != nil {
		return err
	}
	file := asmfile.Assemble(in.text, target, asmfile.Options{Sources: in.sources, Object: c.objectWriter() != nil, Listing: c.prints(), Brief: !c.prints()})
	p := e.newInstPrinter(in.name, *c.showEncoding)
	p.builtin = c.req.Builtin()
	p.printFile(file, c.prints())
	var data []byte
	if !p.failed && c.out != "" {
		data, err = c.contents(file, p)
	}
	if err := errors.Join(err, p.finish()); err != nil {
		return err
	}
	return c.write(e, data)
}

// contents returns what the output holds. It reports faults that have a place, and returns any other.
func (c *asmCommand) contents(file *asmfile.File, p *instPrinter) ([]byte, error) {
	if write := c.objectWriter(); write != nil {
		data, err := write(file.Module())
		faults := assemblyFaults(err)
		if faults == nil {
			return data, err
		}
		p.reportAll(faults)
		return nil, nil
	}
	code, faults := file.Code()
	p.reportAll(faults)
	return code, nil
}

func (c *asmCommand) write(e *env, data []byte) error {
	switch c.out {
	case "":
		return nil
	case standardStream:
		return writeBytes(data)(e.stdout)
	}
	return e.write(output.File{Path: c.out, Write: writeBytes(data)})
}

func writeBytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}
