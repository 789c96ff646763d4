// Package hazardio prints the findings of tdgen hazards, one at a time.
package hazardio

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/hazard"
	"github.com/tdgen/tdgen/internal/base/spell"
)

// A Place is an address, and where its code came from.
type Place struct {
	File        string `json:"file"`
	Line        int    `json:"line,omitempty"`
	Column      int    `json:"column,omitempty"`
	Function    string `json:"function,omitempty"`
	Address     uint64 `json:"address"` // as a listing has it
	Instruction string `json:"instruction,omitempty"`

	symbol    string
	offset    uint64
	inlinedAt []codeobject.Frame
}

// An Input is what is being checked.
type Input struct {
	Name   string
	Object *codeobject.Object // nil for bare code
}

// Locate returns the place of an address.
func (in Input) Locate(address uint64) Place {
	p, o := Place{File: in.Name, Address: address}, in.Object
	if o == nil {
		return p
	}
	frames := o.Source(address)
	p.File, p.Line, p.Column, p.Function = cmp.Or(frames[0].File, in.Name), frames[0].Line, frames[0].Column, frames[0].Function
	for _, f := range frames[1:] {
		f.File = cmp.Or(f.File, in.Name)
		p.inlinedAt = append(p.inlinedAt, f)
	}
	if s, ok := o.SymbolAt(address); ok {
		p.symbol, p.offset = s.Name, address-s.Address
	}
	for _, s := range o.Sections {
		if !o.Linked && s.Executable && address-s.Address < s.Size {
			p.Address = address - s.Address
		}
	}
	return p
}

func (in Input) site(s hazard.Site) Place {
	p := in.Locate(s.Address)
	p.Instruction = s.Inst.String()
	return p
}

func position(file string, line, column int) string {
	text := spell.Printable(file)
	for _, n := range []int{line, column} {
		if n == 0 {
			break
		}
		text += fmt.Sprint(":", n)
	}
	return text
}

// Say returns a message about the place, as a compiler would print it.
func (p Place) Say(severity, message string) string {
	text := fmt.Sprintf("%s: %s: %s\n\t", position(p.File, p.Line, p.Column), severity, message)
	if p.Instruction != "" {
		text += p.Instruction + " "
	}
	text += fmt.Sprintf("at %#x", p.Address)
	if p.symbol != "" {
		text += fmt.Sprintf(" <%s+%#x>", spell.Printable(p.symbol), p.offset)
	}
	if p.Function != "" && p.Function != p.symbol {
		text += " in " + spell.Printable(p.Function)
	}
	for _, f := range p.inlinedAt {
		text += fmt.Sprintf("\n%s: note: called from %s", position(f.File, f.Line, f.Column), spell.Printable(cmp.Or(f.Function, "here")))
	}
	return text + "\n"
}

type record struct {
	Kind hazard.Kind `json:"kind"`
	Place
	Message  string   `json:"message"`
	Input    string   `json:"input"`
	Producer Place    `json:"producer"`
	Consumer Place    `json:"consumer"`
	Repair   []string `json:"repair"`
	Before   Place    `json:"before"`
	Source   string   `json:"source"`
	Doubtful bool     `json:"doubtful"`
}

// A Printer writes findings as text, or as one JSON array.
type Printer struct {
	out    *bufio.Writer
	asJSON bool
	Count  int
}

// NewPrinter returns a printer that has to be closed.
func NewPrinter(out io.Writer, asJSON bool) *Printer {
	return &Printer{out: bufio.NewWriter(out), asJSON: asJSON}
}

// Print writes a finding.
func (p *Printer) Print(in Input, f hazard.Finding) error {
	p.Count++
	consumer, producer := in.site(f.Consumer), in.site(f.Producer)
	if !p.asJSON {
		text := consumer.Say("error", fmt.Sprintf("%s [%s]", f.Message, f.Kind)) + producer.Say("note", f.Note)
		if f.Before != f.Consumer.Address {
			text += in.Locate(f.Before).Say("note", "the barrier is here")
		}
		_, err := p.out.WriteString(text)
		return err
	}
	r := record{Kind: f.Kind, Place: consumer, Message: f.Message, Input: in.Name, Producer: producer, Consumer: consumer, Repair: []string{}, Before: in.Locate(f.Before), Source: f.Source, Doubtful: f.Doubtful}
	for _, inst := range f.Repair {
		r.Repair = append(r.Repair, inst.String())
	}
	text := bytes.NewBufferString(",\n  ")
	if p.Count == 1 {
		text = bytes.NewBufferString("[\n  ")
	}
	encoder := json.NewEncoder(text)
	encoder.SetIndent("  ", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(r); err != nil {
		return err
	}
	_, err := p.out.Write(bytes.TrimSpace(text.Bytes()))
	return err
}

// Flush writes what has been printed, so that an error comes after it.
func (p *Printer) Flush() error { return p.out.Flush() }

// Close ends the output.
func (p *Printer) Close() error {
	switch {
	case p.asJSON && p.Count == 0:
		fmt.Fprintln(p.out, "[]")
	case p.asJSON:
		fmt.Fprintln(p.out, "\n]")
	}
	return p.Flush()
}
