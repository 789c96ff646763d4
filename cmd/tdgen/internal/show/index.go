package show

import (
	"slices"
	"sync"
)

// An Index answers for every name and processor without the records. It is
// plain data, so that it can be cached.
type Index struct {
	Processors []Processor
	Features   []Feature

	Builtins, Intrinsics, Instructions []Entry

	Cards    Heap // each Function and Instruction, in JSON
	Rows     Heap // a []Spelling for each instruction, in JSON
	Patterns Heap // a []storedPattern for each instruction, in JSON
	Guards   Heap // the lists of processors that those refer to, in JSON
	Records  RecordTable
}

// An Entry leads to the card of a builtin, an intrinsic or an instruction.
type Entry struct {
	Names    []string
	Opcodes  []int
	Card     int // in Cards
	Patterns int // in Patterns, for an instruction
	Chain    Chain
}

// A Chain is the builtins, intrinsics and instructions that belong together, by their places in the Index.
type Chain struct {
	Builtins, Intrinsics, Instructions []int
}

// NewIndex indexes all that a Source has.
func NewIndex(src *Source) (*Index, error) {
	x := new(Index)
	var records sync.WaitGroup
	records.Go(func() { x.Records = newRecordTable(src.sets) })
	defer records.Wait()

	if err := x.add(src, func(string) bool { return true }); err != nil {
		return nil, err
	}
	x.addFunctions(src)
	x.addFeatures(src.sets)
	x.Cards.flush()
	return x, nil
}

// add adds the processors, and the instructions that have a wanted record.
func (x *Index) add(src *Source, wanted func(record string) bool) error {
	if src.model.Target == nil {
		x.addProcessors(src.sets)
	}
	x.addModel(src, wanted)
	if src.other != nil {
		if err := x.addOtherTarget(src, wanted); err != nil {
			return err
		}
	}
	for _, h := range []*Heap{&x.Cards, &x.Rows, &x.Patterns, &x.Guards} {
		h.flush()
	}
	return nil
}

// addInstruction adds an instruction whose card has an Encoding for each record,
// with the processors that have it. Its mnemonics and records are names for it,
// as are any others that are given. The card's own Processors are worked out.
func (x *Index) addInstruction(card Instruction, patterns *patternLister, names ...string) {
	entry := Entry{Names: slices.Concat(card.Mnemonics, names), Chain: Chain{Instructions: []int{len(x.Instructions)}}}
	has := map[string]bool{}
	for _, e := range card.Encodings {
		entry.Names, entry.Opcodes = append(entry.Names, e.Records...), append(entry.Opcodes, e.Opcode)
		for _, name := range e.Processors {
			has[name] = true
		}
	}
	for i := range x.Processors {
		if p := &x.Processors[i]; has[p.Name] {
			p.Instructions++
		}
	}
	slices.Sort(entry.Names)
	slices.Sort(entry.Opcodes)
	entry.Names, entry.Opcodes, entry.Card = slices.Compact(entry.Names), slices.Compact(entry.Opcodes), x.Cards.addJSON(card)
	entry.Patterns = x.Patterns.addJSON(patterns.list(entry.Names))
	x.Instructions = append(x.Instructions, entry)
	x.Rows.addJSON(x.spellings(card))
}

func (x *Index) processorNames() []string {
	names := make([]string, len(x.Processors))
	for i, p := range x.Processors {
		names[i] = p.Name
	}
	return names
}

func (x *Index) processor(name string) *Processor {
	for _, p := range x.Processors {
		if p.Name == name {
			p.Features = orEmpty(p.Features)
			return &p
		}
	}
	return nil
}

// orEmpty makes JSON say [] and not null.
func orEmpty(list []string) []string { return append([]string{}, list...) }
