package show

import (
	"slices"
	"sync"

	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/tdparse"
)

// An Index answers for every name and processor without the records. It is
// plain data, so that it can be cached.
type Index struct {
	Processors []Processor
	Features   []Feature

	Builtins, Intrinsics, Instructions []Entry

	Cards   Heap // each Function and Instruction, in JSON
	Rows    Heap // a []Spelling for each instruction, in JSON
	Records RecordTable
}

// An Entry leads to the card of a builtin, an intrinsic or an instruction.
type Entry struct {
	Names   []string
	Opcodes []int
	Card    int // in Cards
	Chain   Chain
}

// A Chain is the builtins, intrinsics and instructions that belong together, by their places in the Index.
type Chain struct {
	Builtins, Intrinsics, Instructions []int
}

// NewIndex indexes some records and their model. Each of more may add
// instructions that the model does not know, with [Index.AddInstruction].
func NewIndex(sets []*tdparse.Records, m *model.Model, behaviour *model.Behaviour, more ...func(*Index) error) (*Index, error) {
	x := new(Index)
	var records sync.WaitGroup
	records.Go(func() { x.Records = newRecordTable(sets) })
	defer records.Wait()

	if m.Target == nil {
		x.addProcessors(sets)
	}
	x.addModel(m, behaviour)
	for _, add := range more {
		if err := add(x); err != nil {
			return nil, err
		}
	}
	x.addFeatures(sets)
	x.Cards.flush()
	x.Rows.flush()
	return x, nil
}

// AddInstruction adds an instruction whose card has an Encoding for each record,
// with the processors that have it. Its mnemonics and records are names for it,
// as are any others that are given. The card's own Processors are worked out.
func (x *Index) AddInstruction(card Instruction, names ...string) {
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
