package model

import (
	"cmp"
	"context"
	"errors"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/lower"
	"github.com/tdgen/tdgen/internal/extract/semantics"
	"github.com/tdgen/tdgen/tdparse"
)

// Behaviour is what a model's instructions do, and which calls become them.
type Behaviour struct {
	Semantics []*semantics.Operation // of its instructions, and those in the chosen files
	Own       []*semantics.Operation // those of them that differ from the built-in ones; they are checked
	Patterns  *lower.Tables          // for the caller to fill in, as it takes far longer than the rest
}

// Behaviour is ReadBehaviour, and fails for semantics that are [Homeless].
func (m *Model) Behaviour(ctx context.Context, loadBuiltin func() (*tdparse.Records, error)) (*Behaviour, error) {
	b, err := m.ReadBehaviour(ctx, loadBuiltin)
	if err != nil || len(b.Own) == 0 {
		return b, err
	}
	return b, RefuseHomeless(loadBuiltin, m.Target)
}

// ReadBehaviour reads the model's semantics. They attach by operation,
// so a target that declares none, as LLVM's, gets those that loadBuiltin returns.
func (m *Model) ReadBehaviour(ctx context.Context, loadBuiltin func() (*tdparse.Records, error)) (*Behaviour, error) {
	b := new(Behaviour)
	if m.Target == nil {
		return b, nil
	}
	recs, err := loadBuiltin()
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	builtin, err := semantics.Read(recs)
	if err != nil {
		return nil, err
	}
	set := builtin
	own := m.Target.Class("Semantics") != nil
	if own {
		recs = m.Target
		if set, err = semantics.Read(recs); err != nil {
			return nil, err
		}
	}
	for _, op := range set.Operations {
		if named := own && m.files.Holds(op.Record); !named && m.Instruction(isa.Op(op.Op)) == nil {
			continue
		}
		b.Semantics = append(b.Semantics, op)
		if released := builtin.Find(op.Op); released == nil || released.ID != op.ID {
			b.Own = append(b.Own, op)
		}
	}
	if err := set.Check(b.Own); err != nil {
		return nil, err
	}
	return b, nil
}

// Misfits returns an error for each of some operations that disagrees with its
// instruction's records about its operands, or about what it reads and writes.
func (m *Model) Misfits(ops []*semantics.Operation) []error {
	rows := map[isa.Op][]*isa.Instruction{}
	for i := range m.Set.Tables.Instructions {
		row := &m.Set.Tables.Instructions[i]
		rows[row.Op] = append(rows[row.Op], row)
	}
	var errs []error
	for _, op := range ops {
		if own := rows[isa.Op(op.Op)]; own != nil {
			if err := op.Fits(&m.Set.Tables, own); err != nil {
				errs = append(errs, err)
			}
		}
	}
	return errs
}

// RequireFit returns the misfits among the model's own semantics, as one error.
func (m *Model) RequireFit(b *Behaviour) error { return errors.Join(m.Misfits(b.Own)...) }
