package isa

import "errors"

// From gfx11 a 16-bit operand may be either half of a VGPR. LLVM has two sets
// of records for such instructions, and the feature real-true16 chooses one.
// The fake16 set does not see the bits that name a high half, and the true16 set
// is incomplete. The hardware has one reading, so a target decodes with the other
// set whatever its own cannot say.

// A VOP3 instruction has a bit that chooses the half of each of halfRoles, from this one up.
const firstHalfBit = 11

var halfRoles = [...]Role{Src0, Src1, Src2, Dst}

// unseenHalves returns the bits that may choose a half, of which the form knows nothing.
func (f *form) unseenHalves() (unseen uint64) {
	l := f.layout
	if l.Format != FormatVOP3 || !l.target.chip.Has("true16") {
		return 0
	}
	for i, role := range halfRoles {
		s := l.byRole[0][role]
		if s != nil && s.regs != nil && s.regs.class.VGPRs > 0 && (f.Flags&Fake16 != 0 || s.Type.width() == 16) {
			unseen |= 1 << (firstHalfBit + i)
		}
	}
	for i := 0; unseen != 0 && i < len(l.slots); i++ {
		var seen words
		l.slots[i].bits.set(&seen, ^uint64(0))
		unseen &^= seen[0] | 1<<l.slots[i].OpSel
	}
	return unseen &^ l.Mask[0]
}

// newOtherHalves returns the target as it decodes with the other set of records, or nil if there is one set.
// The instructions that it gives belong to t.
func (t *Target) newOtherHalves() *Target {
	chip := t.chip.OtherHalves()
	if chip == nil {
		return nil
	}
	other := &Target{tables: t.tables, name: t.name, chip: chip}
	other.evaluatePredicates()
	forms, err := t.compileForms(func(inst *Instruction) bool { return other.has(inst) && !t.has(inst) })
	if err != nil {
		return nil
	}
	other.decoder = newDecoder(forms)
	return other
}

// decodeRest is Decode for bytes that match none of the target's own forms.
func (t *Target) decodeRest(code []byte, w words) (Inst, error) {
	if t.otherHalves == nil {
		return Inst{}, ErrUnknown // t is the other set
	}
	if other := t.otherHalves(); other != nil {
		if in, err := other.Decode(code); !errors.Is(err, ErrUnknown) {
			return in, err
		}
	}
	return Inst{}, t.whyUndecodable(w, len(code))
}
