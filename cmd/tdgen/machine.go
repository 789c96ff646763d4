package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/mctool"
	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/internal/asmfile"
	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/emit/output"
	"github.com/tdgen/tdgen/internal/extract/mcset"
	"github.com/tdgen/tdgen/internal/load"
)

// This file has asm and disasm for the targets other than AMDGPU.

// otherTarget returns the target that some definitions describe, or nil if it is AMDGPU.
func (e *env) otherTarget(req load.Request, choice targetChoice) (*mcset.Set, error) {
	// Where the flags leave no doubt, AMDGPU's commands need not wait for the answer.
	named := slices.DeleteFunc(append([]string{req.Root}, req.Files...), func(path string) bool { return path == "" })
	isAMDGPU := func(path string) bool { return filepath.Base(path) == "AMDGPU.td" }
	if len(named) == 0 || strings.HasPrefix(choice.cpu, "gfx") || slices.ContainsFunc(named, isAMDGPU) {
		return nil, nil
	}
	req.Instructions = true
	return cached(e, req, "machine", func(e *env, in *load.Input) (*mcset.Set, error) {
		set, err := machineSet(in, nil)
		if set != nil {
			e.reportGaps(set)
			set.Skipped, set.Inexact, set.Collisions = nil, nil, nil
		}
		return set, err
	})
}

// reportGaps says in a line what generate would list.
func (e *env) reportGaps(set *mcset.Set) {
	inexact := len(set.Inexact)
	if inexact > 0 && set.Inexact[0].Code == mcset.ByteOrderCode {
		fmt.Fprintln(e.stderr, "tdgen:", set.Inexact[0].Message)
		inexact--
	}
	var gaps []string
	if len(set.Skipped) > 0 {
		gaps = append(gaps, "skipped "+spell.Count(len(set.Skipped), "instruction"))
	}
	if inexact > 0 {
		gaps = append(gaps, "knows "+spell.Count(inexact, "record")+" only in part")
	}
	if len(gaps) > 0 {
		fmt.Fprintf(e.stderr, "tdgen: %s: %s; generate -v says why\n", set.Tables.Name, strings.Join(gaps, ", and "))
	}
}

// newMachine chooses a processor. Without one, it takes "generic" if that is all that the name could mean.
func newMachine(set *mcset.Set, cpu string, attrs []string) (*mc.Machine, error) {
	var generic []string
	for _, p := range set.Tables.Processors {
		if strings.HasPrefix(p.Name, "generic") || len(set.Tables.Processors) == 1 {
			generic = append(generic, p.Name)
		}
	}
	if cpu == "" && len(generic) != 1 {
		return nil, usagef("-mcpu is required; `tdgen list processors` with the same -i names those of %s", set.Tables.Name)
	} else if cpu == "" {
		cpu = generic[0]
	}
	return mc.NewMachine(&set.Tables, cpu, strings.Join(attrs, ","))
}

func (e *env) newMachinePrinter(set *mcset.Set, file string, showEncoding bool) *instPrinter {
	p := e.newInstPrinter(file, showEncoding)
	p.comment = set.Comment()
	return p
}

func (p *instPrinter) printInst(in mc.Inst) {
	var code [16]byte
	p.printLine(in.Append(append(p.line[:0], '\t')), in.Encode(code[:0]))
}

func (e *env) assembleOther(set *mcset.Set, choice targetChoice, args []string, showEncoding bool, out string) error {
	m, err := newMachine(set, choice.cpu, choice.attrs)
	if err != nil {
		return err
	}
	name, text, err := e.readOnlyInput(args)
	if err != nil {
		return err
	}
	if asmfile.IsBinary(text) {
		return fmt.Errorf("%s is not assembly: it is a binary file", name)
	}
	var code []byte
	p, asText := e.newMachinePrinter(set, name, showEncoding), out == "" || showEncoding && out != "-"
	for _, it := range mctool.Assemble(m, set.Comment(), text) {
		switch code = it.Inst.Encode(code); {
		case it.Err != nil:
			p.report(it.Err)
		case !asText:
		case it.Inst.Len() > 0:
			p.printInst(it.Inst)
		case it.IsLabel():
			fmt.Fprintln(p.out, it.Text)
		default:
			fmt.Fprintf(p.out, "\t%s\n", it.Text)
		}
	}
	switch err := p.finish(); {
	case err != nil || out == "":
		return err
	case out == "-":
		return writeBytes(code)(e.stdout)
	}
	return e.write(output.File{Path: out, Write: writeBytes(code)})
}

func (d *disassembler) disassembleOther(set *mcset.Set, name string, data []byte) error {
	if d.labels {
		return usagef("-labels is only for AMDGPU")
	}
	if !d.raw && mctool.IsELF(data) {
		return d.listOtherObject(set, name, data)
	}
	m, err := newMachine(set, d.choice.cpu, d.choice.attrs)
	if err != nil {
		return err
	}
	p := d.newMachinePrinter(set, name, *d.showEncoding)
	switch {
	case d.raw:
		for len(data) > 0 {
			in, err := m.Decode(data)
			size := in.Len()
			if err == nil {
				p.printInst(in)
			} else {
				size = m.Skip(data)
				fmt.Fprintf(p.out, "\t.byte\t%s\n", bytes.ReplaceAll(fmt.Appendf(nil, "% #x", data[:size]), []byte(" "), []byte(", ")))
			}
			data = data[size:]
		}
	case asmfile.IsBinary(data):
		return fileError{fmt.Errorf("%s: it is binary, but not an ELF file; read raw machine code with -raw", name)}
	default:
		skip := func(code []byte, err error) int {
			if errors.Is(err, mc.ErrTruncated) {
				return len(code)
			}
			return m.Skip(code)
		}
		for in, fault := range asmfile.DecodeWith(asmfile.Codec[mc.Inst]{Decode: m.Decode, Skip: skip, BigEndian: m.Has("big-endian")}, data) {
			if fault != nil {
				p.report(fault)
			} else {
				p.printInst(in)
			}
		}
	}
	return p.finish()
}

func (d *disassembler) listOtherObject(set *mcset.Set, name string, data []byte) error {
	object, err := mctool.ReadObject(data)
	if err != nil {
		return fileError{fmt.Errorf("%s: %w", name, err)}
	}
	cpu, attrs, err := set.ForObject(object.File, data)
	if err != nil {
		return fileError{fmt.Errorf("%s: %w", name, err)}
	}
	if strings.Contains(d.choice.attrList(), "-endian") {
		attrs = slices.DeleteFunc(attrs, func(attr string) bool { return strings.HasSuffix(attr, "-endian") })
	}
	m, err := newMachine(set, cmp.Or(d.choice.cpu, cpu), append(attrs, d.choice.attrs...))
	if err != nil {
		return err
	}
	undecoded, err := object.List(d.stdout, name, m)
	if undecoded > 0 {
		fmt.Fprintf(d.stderr, "tdgen: %s: could not decode %s; -mcpu or -mattr may add the missing features\n", name, spell.Count(undecoded, "word"))
	}
	return err
}
