package vet

import (
	"context"
	"errors"
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/extract/semantics"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/tdparse"
)

// checkSemantics compares the semantics in the files with their instructions.
func (v *vetter) checkSemantics(ctx context.Context) error {
	behaviour, err := v.Behaviour(ctx, load.SharedBuiltin)
	if err != nil {
		return err
	}
	var homeless []*semantics.Operation
	for _, op := range behaviour.Semantics {
		if inst := v.Instruction(isa.Op(op.Op)); inst != nil {
			v.checkFit(op, inst)
		} else if !op.Builtin {
			homeless = append(homeless, op)
		}
	}
	return v.reportHomeless(ctx, homeless)
}

// checkFit also covers built-in semantics whose instruction the user defines.
func (v *vetter) checkFit(op *semantics.Operation, inst *model.Instruction) {
	involved := append(about(op.Record), inst.Records...)
	if !slices.ContainsFunc(involved, v.files.Holds) || op.Builtin && model.InLLVMTarget(inst.Records[0]) {
		return
	}
	var rows []*isa.Instruction
	for _, e := range inst.Entries {
		rows = append(rows, e.Instruction)
	}
	if misfit, ok := errors.AsType[*tdparse.Diagnostic](op.Fits(&v.Set.Tables, rows)); ok {
		v.report(Semantics, involved, "%s", misfit.Message)
	}
}

// reportHomeless reports semantics that no instruction has. It spares those that
// replace built-in ones, whose instructions may be only in LLVM's files.
func (v *vetter) reportHomeless(ctx context.Context, ops []*semantics.Operation) error {
	if len(ops) == 0 {
		return nil
	}
	recs, err := load.Builtin(ctx)
	if err != nil {
		return err
	}
	builtin, err := semantics.Read(recs)
	if err != nil {
		return err
	}
	names := func(yield func(string) bool) {
		for _, inst := range v.Instructions {
			if !yield(string(inst.Op)) {
				return
			}
		}
	}
	for _, op := range ops {
		if builtin.Find(op.Op) == nil {
			v.report(MissingInstruction, about(op.Record), "there are semantics for %s, but no such instruction%s", op.Op, spell.Hint(op.Op, names))
		}
	}
	return nil
}
