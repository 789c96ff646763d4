package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/mctool"
	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/internal/asmfile"
	"github.com/tdgen/tdgen/internal/extract/mcset"
)

func (c *asmCommand) assembleOther(e *env, set *mcset.Set, args []string) error {
	switch {
	case c.objectWriter() != nil:
		return usagef("objects are written only for AMDGPU; for raw machine code, give -o another extension, such as .bin")
	case len(c.sources.symbols) > 0:
		return usagef("-defsym is only for AMDGPU")
	}
	m, err := newMachine(set, c.choice.cpu, c.choice.attrs)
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
	items, code := mctool.Assemble(m, set.Comment(), text, func(bits int, extensions []string) (*mc.Machine, error) {
		if (bits == 64) != m.Has("64bit") {
			return nil, fmt.Errorf("this is for RV%d, and -mcpu is not", bits)
		}
		// The architecture replaces the processor's extensions, as it does a mapping symbol's.
		region, _ := set.RegionAt(fmt.Sprintf("$xrv%d%s", bits, strings.Join(extensions, "_")))
		attrs := strings.Fields(region.Attrs)
		if slices.Contains(c.choice.attrs, "+exact-asm") {
			attrs = append(attrs, "+exact-asm")
		}
		return newMachine(set, fmt.Sprintf("generic-rv%d", bits), attrs)
	})
	p := e.newMachinePrinter(set, name, *c.showEncoding)
	for _, it := range items {
		switch {
		case it.Err != nil:
			p.report(it.Err)
		case !c.prints():
		case it.Inst.Len() > 0:
			p.printInst(it.Inst)
		default:
			p.printStatement(it.Text, !it.IsLabel())
		}
	}
	if err := p.finish(); err != nil {
		return err
	}
	return c.write(e, code)
}
