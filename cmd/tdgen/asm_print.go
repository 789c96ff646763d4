package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/asmfile"
	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/load"
)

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

	builtin bool // the definitions lack most instructions, so only the first few of those are reported
	unknown int
}

const unknownsShown = 3

func (e *env) newInstPrinter(file string, showEncoding bool) *instPrinter {
	return &instPrinter{e: e, out: bufio.NewWriter(e.stdout), file: file, showEncoding: showEncoding, comment: ";"}
}

// failWith prints the faults of a file of assembly, one for each cause, and fails.
func (e *env) failWith(file string, faults []*asmfile.Error, req *load.Request) error {
	p := e.newInstPrinter(file, false)
	p.builtin = req.Builtin()
	p.reportAll(faults)
	return p.finish()
}

// assemblyFaults returns those that an error joins, or nil if it has anything else.
func assemblyFaults(err error) (faults []*asmfile.Error) {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return nil
	}
	for _, each := range joined.Unwrap() {
		fault, ok := errors.AsType[*asmfile.Error](each)
		if !ok {
			return nil
		}
		faults = append(faults, fault)
	}
	return faults
}

// printFile reports a file's faults, and if asked prints the rest.
func (p *instPrinter) printFile(file *asmfile.File, asText bool) {
	p.reportAll(file.Warnings)
	faults := file.Errors()
	for i := range file.Items {
		switch it := &file.Items[i]; {
		case len(faults) > 0 && it.Err == faults[0]:
			p.report(it.Err)
			faults = faults[1:]
		case !asText || it.Err != nil:
		case it.IsInstruction:
			p.printLine(append(append(p.line[:0], '\t'), printableAssembly(it.Text)...), it.Code())
		default:
			p.printStatement(it.Text, it.IsIndented())
		}
	}
}

func (p *instPrinter) printStatement(text string, indented bool) {
	if indented {
		_ = p.out.WriteByte('\t') // the error stays for finish
	}
	fmt.Fprintln(p.out, printableAssembly(text))
}

// printableAssembly writes what a terminal would obey as octal escapes, which in a string mean the same.
func printableAssembly(text string) string {
	if spell.PrintableLines(text) == text {
		return text
	}
	var b strings.Builder
	for _, c := range []byte(text) {
		if c == '\t' || ' ' <= c && c <= '~' {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, `\%03o`, c)
		}
	}
	return b.String()
}

func (p *instPrinter) reportAll(faults []*asmfile.Error) {
	for _, fault := range asmfile.Distinct(faults) {
		p.report(fault)
	}
}

func (p *instPrinter) report(fault *asmfile.Error) {
	p.failed = p.failed || !fault.Warning
	if p.builtin && errors.Is(fault, isa.ErrUnknown) {
		if p.unknown++; p.unknown > unknownsShown {
			return
		}
	}
	p.out.Flush() // keeps the order on a terminal; finish reports any error
	fmt.Fprintln(p.e.stderr, fault.Format(p.file))
}

func (p *instPrinter) printLine(b, code []byte) {
	if p.showEncoding && len(code) > 0 {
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

const adviceToUseLLVM = "the built-in definitions have only some instructions; for the rest, give -llvm 22.1.3 or name LLVM's AMDGPU.td with -i"

func (p *instPrinter) finish() error {
	err := p.out.Flush()
	if p.unknown > unknownsShown {
		fmt.Fprintf(p.e.stderr, "tdgen: and %d more: %s\n", p.unknown-unknownsShown, adviceToUseLLVM)
	} else if p.unknown > 0 {
		fmt.Fprintln(p.e.stderr, "tdgen:", adviceToUseLLVM)
	}
	if err != nil || !p.failed {
		return err
	}
	return errReported
}
