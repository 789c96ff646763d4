package isa

import (
	"math/bits"

	"github.com/tdgen/tdgen/gen/isa/internal/symbolic"
)

func (a *attempt) checkMemory() {
	for _, s := range a.layout.operands {
		if a.places[s.index] != nil && s.coding == codedSource && s.code(&a.in.bits) != uint(a.codes[s.index]) {
			a.blame(s, "the data must be all in VGPRs or all in AGPRs") // they share the bit that says which
		}
	}
	if data, s := a.operand(0, Data); a.isOp("ds_gws") && a.chip().GFX90A && data.Index%2 != 0 {
		a.blame(s, "the register must be even on %s", a.layout.target.name)
	}
	if tfe := a.layout.field("tfe"); tfe != nil && a.in.form.Flags&MayStore != 0 && a.layout.Format != FormatMIMG && tfe.value(&a.in.bits) != 0 {
		a.blame(tfe, "a store does not take tfe")
	}
	if gds := a.layout.field("gds"); gds != nil && gds.constant == 0 && gds.value(&a.in.bits) != 0 && !a.chip().Has("gds") {
		a.blame(gds, "%s has no gds", a.layout.target.name)
	}
}

func (a *attempt) checkImage() {
	f, l := a.in.form, a.layout
	if r128 := l.field("r128"); r128 != nil && a.isOp("tensor_") && r128.value(&a.in.bits) != 0 {
		a.blame(r128, "%s does not take r128", f.Mnemonic)
	}
	if f.family == nil {
		return
	}
	want, dmask := a.in.wantedWidths(), a.in.setting("dmask")
	// Eight registers have always served for an address of five to seven.
	roundedUp := l.Size == 8 && f.widths[1] == 8 && want[1] >= 5 && want[1] < 8
	switch {
	case a.in.setting("d16") != 0 && a.chip().Gen < 8:
		a.blame(l.field("d16"), "%s has no d16", l.target.name)
	case f.Image.MSAA && !symbolic.Dims[a.in.setting("dim")&7].MSAA:
		a.blame(l.field("dim"), "%s needs a multisampled dim", f.Mnemonic)
	case f.Image.Gather && bits.OnesCount64(uint64(dmask)) != 1:
		a.blame(l.field("dmask"), "a gather's dmask must have one bit set")
	case f.Flags&(MayLoad|MayStore) == MayLoad|MayStore && dmask != 1 && dmask != 3 && dmask != 15:
		a.blame(l.field("dmask"), "an atomic's dmask must be 0x1, 0x3 or 0xf")
	case f.widths[0] != want[0]:
		a.blame(nil, "dmask, d16 and tfe call for %d data registers, not %d", want[0], f.widths[0])
	case f.widths[1] != want[1] && !roundedUp:
		a.blame(l.byRole[0][Addr], "dim and a16 call for %d address registers, not %d", want[1], f.widths[1])
	}
}
