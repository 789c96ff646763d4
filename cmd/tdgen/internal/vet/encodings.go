package vet

import (
	"cmp"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/model"
)

// checkDroppedOperands reports an operand that a programmer writes, and that
// no bit of the encoding holds.
func (v *vetter) checkDroppedOperands() {
	const format = "the encoding of %s drops $%s"
	for _, s := range v.Set.Skipped {
		if s.Dropped != "" {
			v.report(DroppedOperand, about(s.Record), format, s.Record.Name(), s.Dropped)
		}
	}
	// Generations share their syntax, so it may have a modifier that a whole format has lost.
	type modifier struct {
		namespace string
		format    isa.Format
		name      string
	}
	encoded := map[modifier]bool{}
	var dropping []*model.Entry
	for _, inst := range v.Instructions {
		for _, e := range inst.Entries {
			for _, o := range e.Operands() {
				if len(o.Bits) > 0 {
					encoded[modifier{e.Namespace, e.Layout.Format, o.Name}] = true
				}
			}
			if len(e.Dropped) > 0 && !e.DecodeOnly {
				dropping = append(dropping, e)
			}
		}
	}
	for _, e := range dropping {
		for _, name := range e.Dropped {
			// These two have fixed bits where they choose between records.
			if name != "cpol" && name != "a16" && encoded[modifier{e.Namespace, e.Layout.Format, name}] {
				v.report(DroppedOperand, about(e.Real, cmp.Or(e.Pseudo, e.Real)), format, e.Record, name)
			}
		}
	}
}
