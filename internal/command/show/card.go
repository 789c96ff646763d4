// Package show gathers what the definitions say about one name into a card.
package show

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/tdparse"
)

// A Card holds a chain from builtins to instructions, a processor or a record.
type Card struct {
	Name         string        `json:"name"`
	Builtins     []Function    `json:"builtins,omitempty"`
	Intrinsics   []Function    `json:"intrinsics,omitempty"`
	Instructions []Instruction `json:"instructions,omitempty"`
	Processor    *Processor    `json:"processor,omitempty"`
	Record       *Record       `json:"record,omitempty"`
}

// A Function is a builtin or an intrinsic.
type Function struct {
	Name       string   `json:"name"`
	Signature  string   `json:"signature"`
	Attributes []string `json:"attributes"`
	Features   string   `json:"features,omitempty"`
	Processors []string `json:"processors"` // those that have the features
	Doc        string   `json:"doc,omitempty"`
	Location   string   `json:"location"`
}

// An Instruction is an operation with its encodings.
type Instruction struct {
	Op         string     `json:"op"`
	Mnemonics  []string   `json:"mnemonics"`
	Convergent bool       `json:"convergent"`
	Processors []string   `json:"processors"`
	Semantics  *Semantics `json:"semantics,omitempty"`
	Encodings  []Encoding `json:"encodings"`
	Location   string     `json:"location"`
}

// Semantics is what an instruction does, and how that is known.
type Semantics struct {
	Formula  string   `json:"formula"`
	Source   string   `json:"source,omitempty"`
	Assumed  []string `json:"assumed"`
	BitExact bool     `json:"bitExact"`
	Location string   `json:"location"`
}

// An Encoding stands for the records that have the same bit fields.
type Encoding struct {
	Records    []string         `json:"records"`
	Syntax     string           `json:"syntax"`
	Format     string           `json:"format"`
	Opcode     int              `json:"opcode"`
	Size       int              `json:"size"`
	Processors []string         `json:"processors"`
	Fields     []model.BitField `json:"fields"`
	Location   string           `json:"location"`
}

// A Processor is a value of -mcpu.
type Processor struct {
	Name         string   `json:"name"`
	Generation   int      `json:"generation"`
	WaveSizes    []int    `json:"waveSizes"` // the default one first
	Features     []string `json:"features"`
	Instructions int      `json:"instructions"`
	Location     string   `json:"location"`
}

// A Record is any other def or class.
type Record struct {
	Name     string        `json:"name"`
	Classes  []string      `json:"classes"`
	Fields   []RecordField `json:"fields"`
	Location string        `json:"location"`
}

// A RecordField is a field of a Record, with its value as TableGen prints it.
type RecordField struct {
	Type  string `json:"type"`
	Name  string `json:"name"`
	Value string `json:"value"`
}

func location(r *tdparse.Record) string {
	at := model.Position(r)
	return fmt.Sprintf("%s:%d", at.File, at.Line)
}

func (s *Shelf) function(r *tdparse.Record, name, signature string, attributes catalog.Attributes, features catalog.Features) Function {
	f := Function{
		Name: name, Signature: signature, Attributes: []string{}, Features: string(features), Location: location(r),
		Processors: model.Names(s.chosen, func(p *model.Processor) bool { return p.Meets(features) }),
	}
	for _, a := range attributes {
		f.Attributes = append(f.Attributes, a.String())
	}
	return f
}

func (s *Shelf) instruction(inst *model.Instruction) Instruction {
	card := Instruction{
		Op: string(inst.Op), Mnemonics: inst.Mnemonics(), Convergent: inst.Convergent, Location: location(inst.Records[0]),
		Processors: model.Names(s.chosen, func(p *model.Processor) bool { return p.HasInstruction(inst) }),
		Encodings:  s.encodings(inst),
	}
	for _, op := range s.Behaviour.Semantics {
		if op.Op == card.Op {
			card.Semantics = &Semantics{op.Formula(), op.Source, append([]string{}, op.Assumed...), !op.Inexact(), location(op.Record)}
		}
	}
	return card
}

func (s *Shelf) encodings(inst *model.Instruction) []Encoding {
	encodings := []Encoding{}
	var entries [][]*model.Entry
	groups := map[string]int{}
	for _, entry := range inst.Entries {
		if !slices.ContainsFunc(s.chosen, func(p *model.Processor) bool { return p.HasEntry(entry) }) {
			continue
		}
		e := Encoding{
			Syntax: syntax(entry), Format: string(entry.Layout.Format), Opcode: entry.Opcode(), Size: entry.Layout.Size,
			Fields: entry.BitFields(), Location: location(entry.Real),
		}
		key := fmt.Sprint(e.Syntax, e.Fields)
		if _, known := groups[key]; !known {
			groups[key] = len(encodings)
			encodings, entries = append(encodings, e), append(entries, nil)
		}
		at := groups[key]
		encodings[at].Records, entries[at] = append(encodings[at].Records, entry.Record), append(entries[at], entry)
	}
	for at := range encodings {
		encodings[at].Processors = model.Names(s.chosen, func(p *model.Processor) bool { return slices.ContainsFunc(entries[at], p.HasEntry) })
	}
	slices.SortStableFunc(encodings, func(a, b Encoding) int { return s.rank(a.Processors[0]) - s.rank(b.Processors[0]) })
	return encodings
}

func (s *Shelf) rank(processor string) int {
	return slices.IndexFunc(s.chosen, func(p *model.Processor) bool { return p.Name == processor })
}

var operandNumber = regexp.MustCompile(`\$\d+`)

// syntax spells an encoding's assembly with its operands' names. Modifiers are in brackets.
func syntax(entry *model.Entry) string {
	specs := entry.Operands()
	operands := operandNumber.ReplaceAllStringFunc(entry.Layout.Syntax, func(reference string) string {
		n, err := strconv.Atoi(reference[1:])
		switch {
		case err != nil || n >= len(specs):
			return reference
		case specs[n].Role == 0:
			return " [" + specs[n].Name + "]"
		}
		return specs[n].Name
	})
	return strings.Join(strings.Fields(entry.Mnemonic+entry.Suffix+" "+operands), " ")
}

func (s *Shelf) processor(p *model.Processor) *Processor {
	card := &Processor{Name: p.Name, Generation: p.Modes[0].Gen, Location: location(p.Record)}
	for _, mode := range p.Modes {
		if !slices.Contains(card.WaveSizes, mode.WaveSize) {
			card.WaveSizes = append(card.WaveSizes, mode.WaveSize)
		}
	}
	card.Features = s.Model.FeaturesOf(p)
	for _, inst := range s.Model.Instructions {
		if p.HasInstruction(inst) {
			card.Instructions++
		}
	}
	return card
}

func record(r *tdparse.Record) *Record {
	card := &Record{Name: r.Name(), Classes: []string{}, Fields: []RecordField{}, Location: location(r)}
	for _, class := range r.Superclasses() {
		card.Classes = append(card.Classes, class.Name())
	}
	for f := range r.Fields() {
		card.Fields = append(card.Fields, RecordField{f.Type, f.Name, f.Value.String()})
	}
	return card
}
