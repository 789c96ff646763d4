package main

import (
	"errors"
	"flag"
	"fmt"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/hazardio"
	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/hazard"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/asmfile"
	"github.com/tdgen/tdgen/internal/base/mapped"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/tdparse"
)

func init() {
	register(&command{
		name:    "hazards",
		summary: "find missing waits and wait states, without running the code",
		usage:   "hazards [-mcpu CPU] [-mattr LIST] [-i FILE.td] [-defsym NAME=N] [-raw] [-json] FILE...",
		about: `Follows every path through each FILE, or standard input for -, and reports each
instruction that can come too early: the one that it depends on, and the wait or
s_nop that repairs it. It exits with 1 if there is any.

A file is assembly, or whatever disasm reads. In an offload bundle, a HIP library
or an archive, every code object is checked, unless -mcpu chooses among them.`,
		example: "tdgen hazards -llvm 22.1.3 kernel.s",
		setup: func(flags *flag.FlagSet) func(*env, []string) error {
			h := &hazardCheck{req: inputFlags(flags), choice: targetFlags(flags), asJSON: jsonFlag(flags)}
			h.sources = assemblyFlags(flags, h.req)
			flags.BoolVar(&h.raw, "raw", false, "read each file as raw machine code")
			return h.run
		},
	})
}

type hazardCheck struct {
	*env
	req     *load.Request
	choice  *targetChoice
	sources *assemblySources
	asJSON  *bool
	raw     bool

	printer   *hazardio.Printer
	target    func(targetChoice) (*isa.Target, error)
	undecoded int  // functions that have a word which is no instruction
	failed    bool // some code could not be checked
}

// mostUndecoded is how many words that are no instruction get a message each.
const mostUndecoded = 5

func (h *hazardCheck) run(e *env, paths []string) error {
	if h.raw && h.choice.cpu == "" {
		return errNoCPU
	}
	if len(paths) == 0 {
		return usagef("name a file, or - for standard input")
	}
	h.env, h.printer, h.target = e, hazardio.NewPrinter(e.stdout, *h.asJSON), e.targetsOf(*h.req)
	for _, path := range paths {
		err := h.checkFile(path)
		if flushed := h.printer.Flush(); flushed != nil {
			return flushed
		}
		if local, isLocal := errors.AsType[fileError](err); isLocal {
			fmt.Fprintln(e.stderr, "tdgen: error:", local)
		} else if err != nil && !errors.Is(err, errReported) {
			return err
		}
		h.failed = h.failed || err != nil
	}
	if h.undecoded > mostUndecoded {
		fmt.Fprintf(e.stderr, "tdgen: %d more functions could not be checked to their end\n", h.undecoded-mostUndecoded)
	}
	if h.undecoded > 0 && h.req.Builtin() {
		fmt.Fprintln(e.stderr, "tdgen: the built-in definitions have few instructions: give -llvm 22.1.3, or LLVM's AMDGPU.td with -i")
	}
	if err := h.printer.Close(); err != nil || !h.failed && h.undecoded+h.printer.Count == 0 {
		return err
	}
	return errReported
}

func (h *hazardCheck) checkFile(path string) error {
	// A library may be far larger than any one of its code objects.
	if !h.raw && !load.IsStdin(path) {
		if file, err := mapped.Open(path); err == nil {
			defer file.Close()
			if err := h.checkObjects(path, file, file.Release); !errors.Is(err, codeobject.ErrFormat) {
				return err
			}
		}
	}
	name, data, err := h.readInput(path)
	switch {
	case err != nil:
		return fileError{err}
	case h.raw:
		return h.checkCode(name, data, *h.choice)
	}
	switch err := h.checkObjects(name, data, func() {}); {
	case !errors.Is(err, codeobject.ErrFormat):
		return err
	case asmfile.IsBinary(data):
		return fileError{fmt.Errorf("%s: it is binary, but %w; read raw machine code with -raw", name, err)}
	}
	return h.checkText(name, data)
}

// checkObjects returns codeobject.ErrFormat, as no fileError, for a file that holds none.
func (h *hazardCheck) checkObjects(file string, data []byte, release func()) error {
	for o, err := range codeobject.All(data, h.choice.cpu) {
		switch {
		case errors.Is(err, codeobject.ErrFormat):
			return err
		case err != nil:
			return fileError{fmt.Errorf("%s: %w", file, err)}
		}
		name := file
		if o.Name != "" {
			name = fmt.Sprintf("%s(%s)", file, o.Name)
		}
		err := h.checkObject(name, o, *h.choice)
		if local, isLocal := errors.AsType[fileError](err); isLocal {
			fmt.Fprintln(h.stderr, "tdgen: error:", local)
			h.failed = true
		} else if err != nil {
			return err
		}
		release()
	}
	return nil
}

func (h *hazardCheck) checkObject(name string, o *codeobject.Object, choice targetChoice) error {
	if choice.cpu == "" && o.Processor == "" {
		return fileError{fmt.Errorf("%s: its header has an unknown processor: name one with -mcpu", name)}
	}
	targetFor := func(waveSize int) (*isa.Target, error) { return h.target(choice.forCode(o.Processor, waveSize)) }
	in := hazardio.Input{Name: name, Object: o}
	for f, err := range hazard.CheckObject(o, targetFor) {
		switch _, inDefinitions := errors.AsType[*tdparse.Diagnostic](err); {
		case err == nil:
			if err := h.printer.Print(in, f); err != nil {
				return err
			}
		case inDefinitions:
			return err
		case h.reportUndecoded(in, err) != nil:
			return fileError{fmt.Errorf("%s: %w", name, err)}
		}
	}
	return nil
}

// checkText takes assembly, or else a list of bytes.
func (h *hazardCheck) checkText(name string, text []byte) error {
	sources := h.sourcesOf(name, h.sources)
	choice := h.choice.forCode(sources.Declared(text, h.choice.cpu))
	if choice.cpu == "" {
		return usagef("%s does not name its processor, so -mcpu is required", name)
	}
	target, err := h.target(choice)
	if err != nil {
		return err
	}
	o, err := codeobject.Sources(sources).Assemble(target, text)
	if err == nil {
		return h.checkObject(name, o, choice)
	}
	p := h.newInstPrinter(name, false)
	var code []byte
	for in, fault := range asmfile.Decode(target, text) {
		if fault != nil && code == nil {
			break
		} else if fault != nil {
			p.report(fault)
		} else {
			code, _ = target.Encode(code, in) // its own target can always encode it
		}
	}
	if code != nil {
		if err := p.finish(); err != nil { // with bytes missing, branches would go to the wrong places
			return err
		}
		return h.checkCode(name, code, choice)
	}
	if faults := assemblyFaults(err); faults != nil {
		return h.failWith(name, faults, h.req)
	}
	return fileError{fmt.Errorf("%s: %w", name, err)}
}

func (h *hazardCheck) checkCode(name string, code []byte, choice targetChoice) error {
	target, err := h.target(choice)
	if err != nil {
		return err
	}
	in := hazardio.Input{Name: name}
	findings, err := hazard.Check(target, code, 0)
	for _, f := range findings {
		if err := h.printer.Print(in, f); err != nil {
			return err
		}
	}
	return h.reportUndecoded(in, err)
}

// reportUndecoded returns any other error.
func (h *hazardCheck) reportUndecoded(in hazardio.Input, err error) error {
	fault, ok := errors.AsType[*hazard.DecodeError](err)
	if !ok {
		return err
	}
	if h.undecoded++; h.undecoded <= mostUndecoded {
		fmt.Fprint(h.stderr, in.Say("error", fmt.Sprintf("%v, so what follows is not checked", fault.Err), fault.Address, ""))
	}
	return nil
}
