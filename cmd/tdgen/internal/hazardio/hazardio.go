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
	"github.com/tdgen/tdgen/internal/diagnostic"
)

// An Input is what is being checked.
type Input struct {
	Name   string
	Object *codeobject.Object // nil for bare code
}

func (in Input) locate(address uint64) codeobject.Location {
	if in.Object == nil {
		return codeobject.Location{Address: address}
	}
	l, _ := in.Object.Locate(address)
	return l
}

// Say returns a message about an address, as a compiler would print it. The instruction may be "".
func (in Input) Say(severity, message string, address uint64, instruction string) string {
	text, at := diagnostic.Text{File: in.Name}, in.locate(address)
	text.Say(severity, message, at, instruction, "")
	text.SayCallers(at.InlinedAt)
	return text.String() + "\n"
}

type place struct {
	File        string `json:"file"`
	Line        int    `json:"line,omitempty"`
	Column      int    `json:"column,omitempty"`
	Function    string `json:"function,omitempty"`
	Address     uint64 `json:"address"` // as a listing has it
	Instruction string `json:"instruction,omitempty"`
}

func (in Input) place(address uint64, instruction string) place {
	l := in.locate(address)
	return place{cmp.Or(l.File, in.Name), l.Line, l.Column, l.Function, l.Address, instruction}
}

type record struct {
	Kind hazard.Kind `json:"kind"`
	place
	Message  string   `json:"message"`
	Input    string   `json:"input"`
	Producer place    `json:"producer"`
	Consumer place    `json:"consumer"`
	Repair   []string `json:"repair"`
	Before   place    `json:"before"`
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
	if !p.asJSON {
		text := in.Say("error", fmt.Sprintf("%s [%s]", f.Message, f.Kind), f.Consumer.Address, f.Consumer.Inst.String()) +
			in.Say("note", f.Note, f.Producer.Address, f.Producer.Inst.String())
		if f.Before != f.Consumer.Address {
			text += in.Say("note", "the barrier is here", f.Before, "")
		}
		_, err := p.out.WriteString(text)
		return err
	}
	consumer, producer := in.place(f.Consumer.Address, f.Consumer.Inst.String()), in.place(f.Producer.Address, f.Producer.Inst.String())
	r := record{Kind: f.Kind, place: consumer, Message: f.Message, Input: in.Name, Producer: producer, Consumer: consumer, Repair: []string{}, Before: in.place(f.Before, ""), Source: f.Source, Doubtful: f.Doubtful}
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
