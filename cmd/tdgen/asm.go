package main

import (
	"bufio"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/internal/asmfile"
	"github.com/tdgen/tdgen/internal/emit/output"
)

func init() {
	register(&command{
		name:    "asm",
		summary: "assemble instructions",
		usage:   "asm -mcpu CPU [-mattr LIST] [-i FILE.td] [-show-encoding] [-o OUT] [FILE]",
		about: `Reads assembly from FILE or standard input, and prints each instruction as
llvm-mc does. Labels and directives are printed as they are, and the bytes of
a branch have its label resolved. A bad line is reported with its position,
and the rest is still assembled. With -o, it writes raw machine code instead.`,
		example: "echo 'v_exclusive_scan_sum_u32 v2, v0, v1 clamp' | tdgen asm -mcpu gfx1310 -show-encoding",
		setup: func(flags *flag.FlagSet) func(*env, []string) error {
			req, choice, showEncoding := inputFlags(flags), targetFlags(flags), encodingFlag(flags)
			out := flags.String("o", "", "write the executable sections as raw machine code to `OUT`, or - for standard output")
			return func(e *env, args []string) error {
				if err := output.Protect(slices.Concat(args, req.Files), *out); err != nil {
					return err
				}
				if other, err := e.otherTarget(*req, *choice); err != nil {
					return err
				} else if other != nil {
					return e.assembleOther(other, *choice, args, *showEncoding, *out)
				}
				name, text, err := e.readAssembly(args, choice)
				if err != nil {
					return err
				}
				target, err := e.loadTarget(*req, *choice)
				if err != nil {
					return err
				}
				file, p := asmfile.Assemble(text, target, asmfile.Options{}), e.newInstPrinter(name, *showEncoding)
				p.printFile(file, *out == "" || *showEncoding && *out != "-")
				if err := p.finish(); err != nil || *out == "" {
					return err
				}
				return e.writeCode(name, file, *out)
			}
		},
	})
}

// readAssembly reads a command's one file, and completes a choice with what the file says.
func (e *env) readAssembly(args []string, choice *targetChoice) (name string, text []byte, err error) {
	if choice.cpu == "" && len(args) == 0 {
		return "", nil, errNoCPU // before waiting for standard input
	}
	if name, text, err = e.readOnlyInput(args); err != nil {
		return "", nil, err
	}
	if asmfile.IsBinary(text) {
		_, err := codeobject.ReadAll(text, "")
		if err == nil || errors.Is(err, codeobject.ErrFormat) {
			err = errors.New("it is a binary file")
		}
		return "", nil, fmt.Errorf("%s is not assembly: %w", name, err)
	}
	return name, text, choice.completeFrom(text)
}

// completeFrom takes the processor and the wave size from assembly, unless flags gave them.
func (c *targetChoice) completeFrom(assembly []byte) error {
	processor, waveSize := asmfile.Declared(assembly)
	if *c = c.forCode(processor, waveSize); c.cpu == "" {
		return errNoCPU
	}
	return nil
}

// forCode returns the choice for some code. The flags come first.
func (c targetChoice) forCode(processor string, waveSize int) targetChoice {
	c.cpu = cmp.Or(c.cpu, processor)
	// Wherever there is a choice, the default is 32.
	if waveSize == 64 && !strings.Contains(c.attrList(), "wavefrontsize") {
		c.attrs = append(slices.Clone(c.attrs), "+wavefrontsize64")
	}
	return c
}

func (e *env) writeCode(name string, file *asmfile.File, path string) error {
	for _, r := range file.Relocations {
		if r.Section.Executable {
			fmt.Fprintf(e.stderr, "%s:%d: warning: the address of %s is left as zeros, since only a loader knows it\n", name, r.Line, r.Symbol.Name)
		}
	}
	if path == "-" {
		return writeBytes(file.Code())(e.stdout)
	}
	return output.Write([]output.File{{Path: path, Write: writeBytes(file.Code())}})
}

func writeBytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

func encodingFlag(flags *flag.FlagSet) *bool {
	return flags.Bool("show-encoding", false, "print the bytes of each instruction")
}

// An instPrinter prints the instructions of one file as llvm-mc does, and its errors.
type instPrinter struct {
	e            *env
	out          *bufio.Writer
	file         string
	showEncoding bool
	comment      string // what starts one
	failed       bool
	line         []byte
}

func (e *env) newInstPrinter(file string, showEncoding bool) *instPrinter {
	return &instPrinter{e: e, out: bufio.NewWriter(e.stdout), file: file, showEncoding: showEncoding, comment: ";"}
}

// printFile reports a file's faults, and if asked prints the rest.
func (p *instPrinter) printFile(file *asmfile.File, asText bool) {
	for i := range file.Items {
		it := &file.Items[i]
		switch _, isLabel := it.Label(); {
		case it.Err != nil:
			p.report(it.Err)
		case !asText:
		case it.IsInstruction:
			p.printLine(it.AppendInstruction(append(p.line[:0], '\t')), it.Code())
		case isLabel:
			fmt.Fprintln(p.out, it.Text)
		default:
			fmt.Fprintf(p.out, "\t%s\n", it.Text)
			for _, line := range it.Block {
				fmt.Fprintln(p.out, line.Text)
			}
		}
	}
}

func (p *instPrinter) report(fault *asmfile.Error) {
	p.failed = p.failed || !fault.Warning
	p.out.Flush() // keeps the order on a terminal; finish reports any error
	fmt.Fprintln(p.e.stderr, fault.Format(p.file))
}

func (p *instPrinter) printLine(b, code []byte) {
	if p.showEncoding {
		const width = 40 // where llvm-mc's comments start
		for len(b) < width {
			b = append(b, ' ')
		}
		b = append(append(append(b, ' '), p.comment...), " encoding: ["...)
		for _, c := range code {
			const digits = "0123456789abcdef"
			b = append(b, '0', 'x', digits[c>>4], digits[c&15], ',')
		}
		b[len(b)-1] = ']'
	}
	p.line = append(b, '\n')
	_, _ = p.out.Write(p.line) // the error stays for finish
}

func (p *instPrinter) finish() error {
	if err := p.out.Flush(); err != nil || !p.failed {
		return err
	}
	return errReported
}
