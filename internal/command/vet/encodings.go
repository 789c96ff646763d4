package vet

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/model"
)

// checkAmbiguity reports different instructions that match the same bits in
// one mode of a processor. A namespace that overrides another does so on purpose.
func (v *vetter) checkAmbiguity() {
	type slot struct {
		namespace    string
		format       isa.Format
		size, opcode int
		secondOp     isa.Op
	}
	slots := map[slot][]*model.Entry{}
	for _, inst := range v.Instructions {
		for _, e := range inst.Entries {
			if e.AssembleOnly {
				continue
			}
			s := slot{strings.TrimSuffix(e.Namespace, "_FAKE16"), e.Layout.Format, e.Layout.Size, e.Opcode(), e.SecondOp}
			for _, earlier := range slots[s] {
				if v.reportClash(earlier, e) {
					break
				}
			}
			slots[s] = append(slots[s], e)
		}
	}
}

func (v *vetter) reportClash(a, b *model.Entry) bool {
	differ := func(word int) bool { return (a.Bits[word]^b.Bits[word])&a.Layout.Mask[word]&b.Layout.Mask[word] != 0 }
	if a.Op == b.Op || differ(0) || differ(1) {
		return false
	}
	on := model.Names(v.processors, func(p *model.Processor) bool {
		return slices.ContainsFunc(p.Modes, func(m *model.Mode) bool { return m.HasEntry(a) && m.HasEntry(b) })
	})
	if len(on) == 0 {
		return false
	}
	// The likelier mistake is the one in the user's file, or else the later one.
	if p, q := model.Position(a.Real), model.Position(b.Real); !v.files.Has(q.File) || p.File == q.File && p.Line > q.Line {
		a, b = b, a
	}
	v.report(AmbiguousEncoding, about(b.Real, a.Real, cmp.Or(b.Pseudo, b.Real), cmp.Or(a.Pseudo, a.Real)),
		"%s and %s cannot be told apart on %s: both are %s opcode %#x", b.Mnemonic, a.Mnemonic, abridge(on), a.Layout.Format, a.Opcode())
	return true
}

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
