package isa

// A Usage is the registers that an instruction may read and write, whether or
// not its text names them.
//
// A vector register is written only in the lanes that EXEC has active, and that
// alone does not make the write partial. An operand that is [Operand.Relative]
// counts as its whole file.
type Usage struct {
	Read, Written RegisterSet

	// Partial holds those of Written whose old value may survive: in the other
	// half, in an active lane, or because the write is conditional.
	Partial RegisterSet
}

// Overwritten returns the registers whose old value is gone afterwards.
func (u Usage) Overwritten() RegisterSet { return u.Written.Minus(u.Partial) }

// Registers returns all that the instruction reads and writes.
func (in Inst) Registers() (u Usage) {
	if in.form == nil {
		return u
	}
	l := in.form.layout
	var old RegisterSet
	for _, s := range l.operands {
		var o Operand
		if s.regs == nil || !in.owns(s) || !in.resolve(s, &o) {
			continue
		}
		if o.Read {
			u.Read.addOperand(&o, l.target)
		}
		if o.Written && (o.File != Special || !specials[o.Index].sourceOnly) {
			u.Written.addOperand(&o, l.target)
		}
		if o.Role == Old || o.Written && (o.Half || o.Relative) {
			old.addOperand(&o, l.target)
		}
		if o.Role == Dst1 && l.byRole[0][Old] != nil { // the swap leaves the same lanes of both alone
			old.addOperand(&o, l.target)
		}
	}
	u.Partial = old.Intersect(u.Written)
	in.addImplicit(&u)
	return u
}

func (s *RegisterSet) addOperand(o *Operand, t *Target) {
	const addressableVGPRs = 256
	switch {
	case o.File == Constant:
	case o.Relative && o.File == VGPR:
		s.Add(VGPR, 0, addressableVGPRs)
	case o.Relative:
		s.Add(SGPR, 0, t.scalars.sgprs)
		s.Add(o.File, o.Index, o.Dwords)
	case o.File != Special:
		s.Add(o.File, o.Index, o.Dwords)
	case o.Index == Null:
	case o.Index == VCCZ:
		s.Add(Special, VCCLo, t.maskDwords())
	case o.Index == ExecZ:
		s.Add(Special, ExecLo, t.maskDwords())
	case o.Index == LDSDirect:
		s.Add(Special, M0, 1)
	case specials[o.Index].sourceOnly:
		s.Add(Special, o.Index, 1)
	default:
		s.Add(Special, o.Index, o.Dwords)
	}
}

// maskDwords returns the width of a lane mask.
func (t *Target) maskDwords() int { return t.chip.WaveSize / 32 }

// addImplicit adds the registers that the flags stand for.
func (in *Inst) addImplicit(u *Usage) {
	l, flags := in.form.layout, in.Flags()
	mask, exec := l.target.maskDwords(), l.target.maskDwords()
	switch {
	case l.Format == FormatVOPD:
		flags &^= ReadsVCC // which is an operand, of one half or both
	case flags&WritesExec != 0 && flags&Branch != 0:
		exec = 2
		u.Partial.Add(Special, ExecLo, exec)
	case flags&WritesExec != 0 && l.Format == FormatSOP1:
		exec = l.dwords(Dst) // s_and_saveexec_b32 and _b64 exist in either wave size
	}
	if m, ok := in.Message(); ok && m.Name == "MSG_DEALLOC_VGPRS" {
		flags &^= ReadsM0 // it has no payload
	}
	if r, ok := in.HardwareRegister(); ok {
		flags &^= ReadsMode | WritesMode
		in.addHardwareRegister(u, r)
	}
	for _, r := range [...]struct {
		reads, writes Flags
		index, dwords int
		partial       bool
	}{
		{ReadsExec, WritesExec, ExecLo, exec, false},
		{ReadsVCC, WritesVCC, VCCLo, mask, false},
		{ReadsSCC, WritesSCC, SCC, 1, flags&ReadsSCC != 0 && l.byRole[0][Dst] == nil},
		{ReadsM0, WritesM0, M0, 1, true},
		{ReadsMode, WritesMode, Mode, 1, true},
		{ReadsFlatScratch, 0, FlatScratchLo, 2, false},
	} {
		if flags&r.reads != 0 {
			u.Read.Add(Special, r.index, r.dwords)
		}
		if flags&r.writes != 0 {
			u.Written.Add(Special, r.index, r.dwords)
		}
		if flags&r.writes != 0 && r.partial {
			u.Partial.Add(Special, r.index, r.dwords)
		}
	}
}

// addHardwareRegister covers the hardware registers that are another name for one in a RegisterSet.
func (in *Inst) addHardwareRegister(u *Usage, r HardwareRegister) {
	var same RegisterSet
	writes := in.form.Flags&WritesMode != 0
	switch r.Name {
	case "HW_REG_MODE", "HW_REG_WAVE_MODE":
		same.Add(Special, Mode, 1)
	case "HW_REG_FLAT_SCR_LO", "HW_REG_WAVE_SCRATCH_BASE_LO":
		same.Add(Special, FlatScratchLo, 1)
	case "HW_REG_FLAT_SCR_HI", "HW_REG_WAVE_SCRATCH_BASE_HI":
		same.Add(Special, FlatScratchHi, 1)
	case "HW_REG_STATUS", "HW_REG_WAVE_STATUS", "HW_REG_WAVE_STATE_PRIV":
		if !writes { // only a trap handler can write them
			same.Add(Special, SCC, 1)
			same.Add(Special, VCCLo, in.Target().maskDwords())
			same.Add(Special, ExecLo, in.Target().maskDwords())
		}
	}
	if !writes {
		u.Read = u.Read.Union(same)
		return
	}
	u.Written = u.Written.Union(same)
	if r.Size < 32 || r.Offset > 0 {
		u.Partial = u.Partial.Union(same)
	}
}
