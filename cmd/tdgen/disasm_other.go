package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/mctool"
	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/internal/asmfile"
	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/extract/mcset"
)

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
	if slices.ContainsFunc(d.choice.attrs, choosesByteOrder) {
		attrs = slices.DeleteFunc(attrs, choosesByteOrder)
	}
	machines := map[string]*mc.Machine{}
	machineAfter := func(symbol string) (m *mc.Machine, err error) {
		region, _ := set.RegionAt(symbol)
		if region.Data {
			return nil, nil
		}
		if machines[region.Attrs] == nil {
			machines[region.Attrs], err = newMachine(set, cmp.Or(d.choice.cpu, cpu), slices.Concat(attrs, d.choice.attrs, strings.Fields(region.Attrs)))
		}
		return machines[region.Attrs], err
	}
	m, err := machineAfter("")
	if err != nil {
		return err
	}
	if err := set.Suits(object.File, m); err != nil {
		return fileError{fmt.Errorf("%s: %w", name, err)}
	}
	undecoded, err := object.List(d.stdout, name, machineAfter)
	if undecoded > 0 {
		fmt.Fprintf(d.stderr, "tdgen: %s: could not decode %s; -mcpu or -mattr may add the missing features\n", name, spell.Count(undecoded, "word"))
	}
	return err
}
