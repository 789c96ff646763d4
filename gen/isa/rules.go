package isa

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/internal/dpp"
)

// The rules here limit which operands go together. An encoding can hold what
// they forbid, so Decode accepts it, but the hardware does not run it properly.

func (a *attempt) checkRules() {
	switch a.layout.Format {
	case FormatVOP1, FormatVOP2, FormatVOPC, FormatVOP3, FormatVOP3P:
		a.checkConstantBus()
		a.checkVectorSources()
		a.checkDPP()
		a.checkSelections()
		a.checkMatrix()
	case FormatVOPD:
		a.checkConstantBus()
		a.checkBanks()
	case FormatSOPK:
		a.checkWaitRegister()
	case FormatMIMG:
		a.checkImage()
		a.checkMemory()
	default:
		a.checkMemory()
	}
}

func (a *attempt) isOp(prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(string(a.in.form.Op), prefix) })
}

// operand returns the first operand with a role, and its slot, which is nil if there is none.
func (a *attempt) operand(half int, role Role) (o Operand, s *slot) {
	if s = a.layout.byRole[half][role]; s != nil {
		a.in.resolve(s, &o)
	}
	return o, s
}

func (o *Operand) isScalar() bool {
	return o.File == SGPR || o.File == TTMP || o.File == Special && o.Index != LDSDirect
}

func (o *Operand) isSpecial(index int) bool { return o.File == Special && o.Index == index }

func (o *Operand) overlaps(p *Operand) bool {
	return o.File == p.File && o.Index < p.Index+p.Dwords && p.Index < o.Index+o.Dwords
}

// checkConstantBus limits how many different scalar registers and literals a vector instruction reads.
func (a *attempt) checkConstantBus() {
	limit := 2
	if a.chip().Gen < 10 || !a.chip().GFX1250 && a.isOp("v_lshlrev_b64", "v_lshrrev_b64", "v_ashrrev_i64") {
		limit = 1
	}
	if lane, _ := a.operand(0, Src1); a.isOp("v_writelane") && lane.isSpecial(M0) && limit == 1 {
		return
	}
	used := make([]Operand, 0, 8)
	switch flags := a.in.form.Flags; {
	case flags&ReadsVCC != 0:
		used = append(used, Reg(Special, VCCLo, 2))
	case flags&ReadsM0 != 0:
		used = append(used, Reg(Special, M0, 1))
	}
	for _, s := range a.layout.operands {
		var o Operand
		if s.Role < Src0 || s.Role > Src2 || s.coding == codedFixed || !a.in.resolve(s, &o) {
			continue
		}
		value := Reg(o.File, o.Index, o.Dwords)
		switch {
		case o.Literal:
			value.Dwords = (o.Type.width() + 31) / 32 // the literal is read once at each width
		case o.File == Special && specials[o.Index].sourceOnly:
			value.Dwords = 1
		}
		if (o.Literal || o.isScalar() && !o.isSpecial(Null)) && !slices.Contains(used, value) {
			if used = append(used, value); len(used) > limit {
				a.blame(s, "too many scalar registers and literals: the constant bus carries %d", limit)
			}
		}
	}
}

func (a *attempt) checkVectorSources() {
	sdwa := a.in.form.Flags&SDWA != 0
	for role := Src0; role <= Src2; role++ {
		switch o, s := a.operand(0, role); {
		case s == nil:
		case o.isSpecial(LDSDirect) && (role != Src0 || sdwa || a.isReversed()):
			a.blame(s, "lds_direct can only be src0, and not of a reversed or SDWA instruction")
		case sdwa && a.isOp("v_movrels") && o.File != VGPR, a.isOp("v_accvgpr_write") && o.isScalar() && !a.chip().GFX90A:
			a.blame(s, "%s cannot be a scalar here", s.Name)
		}
	}
	if sel := a.layout.field(FieldDstSel); sel != nil && a.isOp("v_mac_") && sel.value(&a.in.bits) != sel.params.Default {
		a.blame(sel, "%s writes whole registers", a.in.form.Mnemonic)
	}
}

func (a *attempt) isReversed() bool {
	return a.isOp("v_subrev", "v_subbrev", "v_lshlrev", "v_lshrrev", "v_ashrrev", "v_pk_lshlrev", "v_pk_lshrrev", "v_pk_ashrrev")
}

func (a *attempt) checkDPP() {
	if a.in.form.Flags&(DPP16|DPP8) == 0 {
		return
	}
	if o, s := a.operand(0, Src1); s != nil && o.File != VGPR && !a.chip().Has("dpp-src1-sgpr") {
		a.blame(s, "with DPP, src1 must be a VGPR on %s", a.layout.target.name)
	}
	if o, s := a.operand(0, Src0); o.Dwords == 2 && !a.chip().Has("dpp-64bit") {
		a.blame(s, "%s has no 64-bit DPP", a.layout.target.name)
	}
	wide := a.chip().GFX1250 && slices.Contains([]Op{"v_mul_lo_u32", "v_mul_hi_u32", "v_mul_hi_i32", "v_mad_u32"}, a.in.form.Op) ||
		slices.ContainsFunc(a.layout.operands, func(s *slot) bool { return s.regs != nil && s.regs.class.VGPRs > 0 && s.regs.dwords == 2 })
	control := a.layout.field(FieldDPPCtrl)
	if wide && control != nil && a.chip().Has("dpp-64bit") && !dpp.Broadcasts(int(control.value(&a.in.bits))) {
		name, _, _ := strings.Cut(control.describe(dpp.RowShare), ":")
		a.blame(control, "64-bit DPP has only %s", name)
	}
}

// checkSelections covers the instructions that have op_sel, but cannot use all of it.
func (a *attempt) checkSelections() {
	opSel, opSelHi := a.layout.field(FieldOpSel), a.layout.field(FieldOpSelHi)
	if opSel == nil {
		return
	}
	low, high := opSel.value(&a.in.bits), a.in.setting(FieldOpSelHi)
	switch chip := a.chip(); {
	case a.isOp("v_dot") && chip.GFX940 && (low != 0 || opSelHi != nil && high != opSelHi.params.Default),
		a.isOp("v_dot") && chip.Gen >= 11 && a.layout.Format == FormatVOP3 && low&3 != 0:
		a.blame(opSel, "%s cannot select these halves on %s", a.in.form.Mnemonic, a.layout.target.name)
	case a.isOp("v_pk_add_f32", "v_pk_mul_f32", "v_pk_fma_f32") && chip.Gen == 12:
		for i := range Role(3) {
			if o, s := a.operand(0, Src0+i); o.isScalar() && (low|high)>>i&1 != 0 {
				a.blame(s, "a scalar %s has no high half: clear its op_sel and op_sel_hi", s.Name)
			}
		}
	}
}

func (a *attempt) checkMatrix() {
	if f := a.in.form; f.family != nil {
		for i, want := range a.in.wantedWidths() {
			if _, s := a.operand(0, Src0+Role(i)); f.widths[i] != want {
				a.blame(s, "its format needs %d registers here", want)
			}
		}
		return
	}
	if !a.isOp("v_mfma") {
		return
	}
	dst, _ := a.operand(0, Dst)
	switch sum, s := a.operand(0, Src2); {
	case sum.File == Constant && a.chip().Has("mfma-inline-literal-bug"):
		a.blame(s, "src2 cannot be a constant on %s", a.layout.target.name)
	case dst.Dwords > 4 && dst.overlaps(&sum) && dst.Index != sum.Index:
		a.blame(s, "src2 must be the destination, or not overlap it")
	}
}

// checkBanks keeps the halves of a VOPD pair from using one bank of VGPRs at once.
func (a *attempt) checkBanks() {
	x, _ := a.operand(0, Dst)
	y, s := a.operand(1, Dst)
	switch {
	case s == nil:
		return
	case s.coding == codedDualDst && s.code(&a.in.bits) != uint(a.codes[s.index]):
		a.blame(s, "one destination must be even and the other odd")
	case x.overlaps(&y):
		a.blame(s, "the destinations must differ")
	}
	switch f := a.in.form; {
	case a.chip().Gen >= 12 && f.Op == "v_mov_b32" && f.SecondOp == f.Op:
		return // the second move reads through the port of src2
	case s.coding != codedDualDst && (f.Op == "v_dot2c_f32_bf16" || f.SecondOp == "v_dot2c_f32_bf16"):
		return // LLVM takes any banks for these in the long encoding
	}
	for role := Src0; role <= Src2; role++ {
		banks := 4
		if role == Src2 && s.coding == codedDualDst {
			banks = 2
		}
		x, _ := a.operand(0, role)
		y, second := a.operand(1, role)
		same := x.Index == y.Index && x.Dwords == y.Dwords
		if x.File == VGPR && y.File == VGPR && bankSet(&x, banks)&bankSet(&y, banks) != 0 && (!same || a.chip().Gen < 12) {
			a.blame(second, "the two src%d operands must be in different VGPR banks", role-Src0)
		}
	}
}

func bankSet(o *Operand, banks int) (set uint) {
	for i := range o.Dwords {
		set |= 1 << ((o.Index + i) % banks)
	}
	return set
}

func (a *attempt) checkWaitRegister() {
	if o, s := a.operand(0, Src0); a.chip().Gen >= 11 && a.isOp("s_waitcnt_") && s != nil && !o.isSpecial(Null) {
		a.blame(s, "the register must be null on %s", a.layout.target.name)
	}
}
