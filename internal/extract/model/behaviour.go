package model

import (
	"context"
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/patterns"
	"github.com/tdgen/tdgen/internal/extract/semantics"
	"github.com/tdgen/tdgen/internal/load"
)

// Behaviour is what a model's instructions do, and which calls become them.
type Behaviour struct {
	Semantics []*semantics.Operation
	Patterns  *patterns.Set // nil unless the chosen files hold some, or the whole target
}

// Behaviour reads the model's semantics and patterns. They attach by
// operation, so a target that declares none, as LLVM's, gets the built-in ones.
func (m *Model) Behaviour(ctx context.Context) (*Behaviour, error) {
	b := new(Behaviour)
	if m.Target == nil {
		return b, nil
	}
	recs := m.Target
	var err error
	if recs.Class("Semantics") == nil {
		if recs, err = load.Builtin(ctx); err != nil {
			return nil, err
		}
	}
	own := recs == m.Target
	if b.Semantics, err = semantics.Extract(recs); err != nil {
		return nil, err
	}
	b.Semantics = slices.DeleteFunc(b.Semantics, func(op *semantics.Operation) bool {
		named := own && m.files.Holds(op.Record)
		return !named && m.Instruction(isa.Op(op.Op)) == nil
	})
	if m.files.Covers(m.Target) || own && slices.ContainsFunc(recs.DerivedFrom("Lowering"), m.files.Holds) {
		b.Patterns, err = patterns.Extract(recs)
	}
	return b, err
}
