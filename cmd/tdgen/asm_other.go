package main

import (
	"fmt"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/mctool"
	"github.com/tdgen/tdgen/internal/asmfile"
	"github.com/tdgen/tdgen/internal/emit/output"
	"github.com/tdgen/tdgen/internal/extract/mcset"
)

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
