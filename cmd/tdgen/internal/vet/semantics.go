package vet

import (
	"context"
	"errors"
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/extract/semantics"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/tdparse"
)

// checkSemantics compares the semantics in the files with their instructions.
func (v *vetter) checkSemantics(ctx context.Context) error {
	behaviour, err := v.ReadBehaviour(ctx, load.SharedBuiltin)
	if err != nil {
		return err
	}
	for _, op := range behaviour.Semantics {
		if inst := v.Instruction(isa.Op(op.Op)); inst != nil {
			v.checkFit(op, inst)
		}
	}
	if len(behaviour.Own) == 0 {
		return nil
	}
	homeless, err := model.FindHomeless(load.SharedBuiltin, v.Target)
	for _, h := range homeless {
		v.report(MissingInstruction, about(h.Record), "%s", h.Message)
	}
	return err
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
