package main

import (
	"bufio"
	"flag"
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/support/asmfile"
)

func init() {
	register(&command{
		name:    "asm",
		summary: "assemble instructions",
		usage:   "asm -mcpu CPU [-mattr LIST] [-i FILE.td] [-show-encoding] [FILE]",
		about: `Reads assembly from FILE or standard input, and prints each instruction as
llvm-mc does. Labels and directives are printed as they are. A bad line is
reported with its position, and the rest is still assembled.`,
		example: "echo 'v_exclusive_scan_sum_u32 v2, v0, v1 clamp' | tdgen asm -mcpu gfx1310 -show-encoding",
		setup: func(flags *flag.FlagSet) func(*env, []string) error {
			req, choice, showEncoding := inputFlags(flags), targetFlags(flags), encodingFlag(flags)
			return func(e *env, args []string) error {
				if choice.cpu == "" {
					return errNoCPU // before waiting for standard input
				}
				name, data, err := e.readOnlyInput(args)
				if err != nil {
					return err
				}
				target, err := e.loadTarget(*req, *choice)
				if err != nil {
					return err
				}
				p := e.newInstPrinter(name, *showEncoding)
				p.assemble(target, data)
				return p.finish()
			}
		},
	})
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
	failed       bool
	line, code   []byte
}

func (e *env) newInstPrinter(file string, showEncoding bool) *instPrinter {
	return &instPrinter{e: e, out: bufio.NewWriter(e.stdout), file: file, showEncoding: showEncoding}
}

func (p *instPrinter) assemble(target *isa.Target, data []byte) {
	for s, err := range asmfile.Statements(data) {
		switch {
		case err != nil:
			p.print(isa.Inst{}, err)
		case s.IsInstruction:
			p.print(s.Parse(target))
		case strings.HasSuffix(s.Text, ":"):
			fmt.Fprintln(p.out, s.Text)
		default:
			fmt.Fprintf(p.out, "\t%s\n", s.Text)
		}
	}
}

func (p *instPrinter) print(in isa.Inst, fault *asmfile.Error) {
	if fault != nil {
		p.failed = true
		p.out.Flush() // keeps the order on a terminal; finish reports any error
		fmt.Fprintln(p.e.stderr, fault.Format(p.file))
		return
	}
	b := in.Append(append(p.line[:0], '\t'))
	if p.showEncoding {
		const width = 40 // where llvm-mc's comments start
		for len(b) < width {
			b = append(b, ' ')
		}
		p.code, _ = in.Target().Encode(p.code[:0], in) // its own target can always encode it
		b = append(b, " ; encoding: ["...)
		for _, c := range p.code {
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
