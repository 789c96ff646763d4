package show

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// Location returns "file:line" for a record.
func Location(r *tdparse.Record) string { return place(record.Position(r)) }

func place(at tdparse.Pos) string { return at.File + ":" + strconv.Itoa(at.Line) }

// addFunctions adds the builtins and intrinsics, after all the instructions.
func (x *Index) addFunctions(src *Source) {
	m, processors := src.model, src.processors()
	for _, b := range m.Builtins {
		f := function(b.Record, b.Name, b.String(), b.Attributes, b.Features, processors)
		f.Doc = b.Doc
		x.Builtins = append(x.Builtins, Entry{Names: []string{b.Name}, Card: x.Cards.addJSON(f)})
	}
	for _, i := range m.Intrinsics {
		f := function(i.Record, i.Name, i.String(), i.Properties, i.Features, processors)
		x.Intrinsics = append(x.Intrinsics, Entry{Names: []string{i.Name, i.Record.Name()}, Card: x.Cards.addJSON(f)})
	}
	x.linkChains(m)
}

// addModel adds AMD GPU processors and instructions.
func (x *Index) addModel(src *Source, wanted func(record string) bool) {
	m, processors := src.model, src.processors()
	for _, p := range processors {
		x.Processors = append(x.Processors, processor(m, p))
	}
	if len(m.Instructions) == 0 {
		return
	}
	patterns := newPatternLister(src, x)
	for _, inst := range m.Instructions {
		if !slices.ContainsFunc(inst.Records, func(r *tdparse.Record) bool { return wanted(r.Name()) }) &&
			!slices.ContainsFunc(inst.Entries, func(e *model.Entry) bool { return wanted(e.Record) }) {
			continue
		}
		card := instruction(inst, processors)
		card.setSemantics(semanticsCards(src.meanings[card.Op], processors))
		names := []string{strings.ToUpper(inst.Mnemonic)}
		for _, r := range inst.Records {
			names = append(names, r.Name())
		}
		for _, entry := range inst.Entries {
			names = append(names, entry.Mnemonic+entry.Suffix)
		}
		x.addInstruction(card, patterns, names...)
	}
}

// linkChains records which builtins, intrinsics and instructions belong together.
func (x *Index) linkChains(m *model.Model) {
	builtinsAt, intrinsicsAt, instructionsAt := positions(m.Builtins), positions(m.Intrinsics), positions(m.Instructions)
	for at, b := range m.Builtins {
		chain := Chain{Builtins: []int{at}}
		if i := b.Intrinsic; i != nil {
			chain.Intrinsics, chain.Instructions = intrinsicsAt(i), instructionsAt(i.Instructions...)
		}
		x.Builtins[at].Chain = chain
	}
	for at, i := range m.Intrinsics {
		x.Intrinsics[at].Chain = Chain{builtinsAt(i.Builtins...), []int{at}, instructionsAt(i.Instructions...)}
	}
	for at, inst := range m.Instructions {
		chain := &x.Instructions[at].Chain
		chain.Intrinsics = intrinsicsAt(inst.Intrinsics...)
		for _, i := range inst.Intrinsics {
			chain.Builtins = append(chain.Builtins, builtinsAt(i.Builtins...)...)
		}
	}
}

// positions returns a function that says where items are in a list.
func positions[T comparable](list []T) func(...T) []int {
	index := map[T]int{}
	for at, item := range list {
		index[item] = at
	}
	return func(items ...T) (found []int) {
		for _, item := range items {
			if at, ok := index[item]; ok {
				found = append(found, at)
			}
		}
		return found
	}
}

func function(r *tdparse.Record, name, signature string, attributes catalog.Attributes, features catalog.Features, processors []*model.Processor) Function {
	f := Function{
		Name: name, Signature: signature, Attributes: []string{}, Features: string(features), Location: Location(r),
		Processors: model.Names(processors, func(p *model.Processor) bool { return p.Meets(features) }),
	}
	for _, a := range attributes {
		f.Attributes = append(f.Attributes, a.String())
	}
	return f
}

func instruction(inst *model.Instruction, processors []*model.Processor) Instruction {
	card := Instruction{Op: string(inst.Op), Mnemonics: inst.Mnemonics(), Convergent: inst.Convergent, Location: Location(inst.Records[0])}
	for _, entry := range inst.Entries {
		card.Encodings = append(card.Encodings, Encoding{
			Records: []string{entry.Record}, Mnemonic: entry.Mnemonic, Syntax: syntax(entry), Format: string(entry.Layout.Format),
			Opcode: entry.Opcode(), Size: entry.Layout.Size, Fields: entry.BitFields(), Location: Location(entry.Real),
			Processors: model.Names(processors, func(p *model.Processor) bool { return p.HasEntry(entry) }),
		})
	}
	return card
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

func processor(m *model.Model, p *model.Processor) Processor {
	card := Processor{Name: p.Name, Generation: p.Modes[0].Gen, Features: m.FeaturesOf(p), Location: Location(p.Record)}
	for _, mode := range p.Modes {
		if !slices.Contains(card.WaveSizes, mode.WaveSize) {
			card.WaveSizes = append(card.WaveSizes, mode.WaveSize)
		}
	}
	return card
}
