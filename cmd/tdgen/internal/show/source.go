package show

import (
	"context"
	"slices"
	"sync"

	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/internal/extract/mcset"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/extract/semantics"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/tdparse"
)

// A Source is what cards are made from.
type Source struct {
	sets     []*tdparse.Records
	model    *model.Model
	meanings map[string][]*semantics.Operation // by operation
	other    *mcset.Set                        // nil unless the target is not AMDGPU
	attrs    string
	patterns *isel.Set // nil if there are no instructions
	giving   map[string][]*isel.Pattern

	processors func() []*model.Processor
}

// NewSource reads the meaning of some records, whose model is m. other holds the instructions
// of a target other than AMDGPU, if there is one, and attrs switches features of its processors.
func NewSource(ctx context.Context, sets []*tdparse.Records, m *model.Model, other *mcset.Set, attrs string) (*Source, error) {
	behaviour, err := m.Behaviour(ctx, load.SharedBuiltin)
	if err != nil {
		return nil, err
	}
	src := &Source{sets: sets, model: m, meanings: semanticsByOp(behaviour), other: other, attrs: attrs, processors: sync.OnceValue(m.Processors)}
	if at := slices.IndexFunc(sets, func(recs *tdparse.Records) bool { return recs.Class("Instruction") != nil }); m.Target != nil {
		src.readPatterns(m.Target)
	} else if at >= 0 {
		src.readPatterns(sets[at])
	}
	return src, nil
}

// Instruction returns the card of the instruction that a record is a part of, or nil.
// It costs far less than an Index.
func (src *Source) Instruction(record string) *Instruction {
	x := new(Index)
	if x.add(src, func(name string) bool { return name == record }) != nil || len(x.Instructions) == 0 {
		return nil
	}
	return new(view{Index: x}.instruction(x.Instructions[0], func(Encoding) bool { return true }))
}
