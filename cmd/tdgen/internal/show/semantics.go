package show

import (
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/extract/semantics"
)

func semanticsByOp(behaviour *model.Behaviour) map[string][]*semantics.Operation {
	byOp := map[string][]*semantics.Operation{}
	for _, op := range behaviour.Semantics {
		byOp[op.Op] = append(byOp[op.Op], op)
	}
	return byOp
}

// semanticsCards describes the meanings of one operation, each with the processors that its guard lets in.
func semanticsCards(meanings []*semantics.Operation, processors []*model.Processor) []*Semantics {
	var cards []*Semantics
	for _, op := range meanings {
		cards = append(cards, &Semantics{
			Formula: op.Statements, Processors: model.Names(processors, nil), Source: op.Source,
			Assumed: append([]string{}, op.Assumed...), BitExact: !op.Inexact(), Location: Location(op.Record),
		})
	}
	return cards
}

func (inst *Instruction) setSemantics(all []*Semantics) {
	inst.Semantics, inst.Variants = nil, nil
	if len(all) > 0 {
		inst.Semantics, inst.Variants = all[0], all[1:]
	}
}

func (inst *Instruction) allSemantics() []*Semantics {
	if inst.Semantics == nil {
		return nil
	}
	return append([]*Semantics{inst.Semantics}, inst.Variants...)
}
