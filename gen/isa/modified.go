package isa

// Some operands and flags are not the same for all instructions of one
// encoding. The modifiers, or the processor, settle them.

// The values of OperandSpec.When.
const (
	whenPreserving = "preserve"
	whenReturning  = "return"
	whenFaulting   = "fault"
)

// presence returns the test that an OperandSpec.When names, or nil.
func presence(when string) func(Inst) bool {
	switch when {
	case whenPreserving:
		return Inst.preservesUnselected
	case whenReturning:
		return Inst.asksForOldValue
	case whenFaulting:
		return Inst.reportsFaults
	}
	return nil
}

// preservesUnselected reports whether SDWA writes a part of its destination and keeps the rest.
func (in Inst) preservesUnselected() bool {
	const wholeDword, unusedPreserve = 6, 2
	return in.setting(FieldDstSel) != wholeDword && in.setting(FieldDstUnused) == unusedPreserve
}

// asksForOldValue reports whether an atomic has glc, or from gfx12 TH_ATOMIC_RETURN.
func (in Inst) asksForOldValue() bool { return in.setting(FieldCachePolicy)&1 != 0 }

// reportsFaults reports whether a load may write only a status, and no data.
func (in Inst) reportsFaults() bool { return in.setting("tfe")|in.setting("lwe") != 0 }

func (in *Inst) settleFlags() Flags {
	flags := in.form.Flags
	switch l := in.form.layout; {
	case l.Format != FormatDS:
		if !in.asksForOldValue() {
			flags &^= AtomicReturn
		}
	case flags&(MayLoad|MayStore) != 0 && (l.target.chip.Gen < 9 || in.setting("gds") != 0):
		flags |= ReadsM0 // which bounds GDS, and before gfx9 LDS too
	}
	return flags
}

// typeWith returns the type of the slot's value, given its op_sel_hi.
func (s *slot) typeWith(opSelHi bool) Type {
	if s.Mixed && !opSelHi {
		return F32
	}
	return s.holds
}
