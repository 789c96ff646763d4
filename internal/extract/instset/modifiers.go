package instset

import (
	"cmp"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
)

// The bits of an operand such as src0_modifiers.
const (
	modNeg     = 0
	modAbs     = 1 // or neg_hi
	modOpSel   = 2
	modOpSelHi = 3 // or, on src0, op_sel of the result
	modSext    = 4 // before LLVM 21 it shares the bit of neg
)

const modsSuffix = "_modifiers"

// addSourceMods gives a register the bits of its modifiers.
func (d *draft) addSourceMods(s *isa.OperandSpec, o *operand) {
	packed := d.layout.Format == isa.FormatVOP3P
	if s.Role == isa.Dst && !packed {
		s.OpSel = d.fields["src0"+modsSuffix].at(modOpSelHi)
	}
	mods := d.operand(o.name + modsSuffix)
	if mods == nil || mods.category != sourceMods {
		return
	}
	bits := mods.bits
	s.OpSel = bits.at(modOpSel)
	if packed {
		s.OpSelHi = bits.at(modOpSelHi)
	}
	switch {
	case mods.placed && mods.print == "printOperandAndFPInputMods":
		s.Neg, s.Abs, s.Signs = bits.at(modNeg), bits.at(modAbs), true
		s.Literal = s.Literal || s.Inline && mods.literal
	case mods.placed && d.inst.Flags&isa.SDWA != 0:
		s.Sext = cmp.Or(bits.at(modSext), bits.at(modNeg))
	case mods.placed:
		s.Sext = bits.at(modSext)
	case packed:
		s.Neg, s.NegHi = bits.at(modNeg), bits.at(modAbs)
	}
}

// numberSpec describes an immediate or a modifier.
func (d *draft) numberSpec(o *operand) isa.OperandSpec {
	s := isa.OperandSpec{Name: cmp.Or(o.field, o.name), Kind: o.kind, Second: d.inSecondHalf(o), Bits: o.bits, Default: o.initial}
	if o.category == immediate {
		s.Role, s.Read = d.roleOf(o), true
	}
	switch {
	case s.Kind == "array":
		d.gatherArray(&s)
	case s.Kind == "dpp8-fi":
		d.fixDPP8Selector(&s)
	case s.Kind == "interp-attr":
		s.Bits = d.attributeBits()
	case s.Kind == "cpol" && d.inst.Flags&isa.AtomicReturn != 0 && d.layout.Format != isa.FormatMIMG && !o.bits.has(0):
		s.Const = 1
	case s.Name == "a16" && o.bits == nil && flag(d.Real.Value("BaseOpcode").Record(), "A16"):
		s.Const = 1
	case s.Name == "clamp" && d.generation < 8 && d.is("IntClamp"):
		s.Kind = "int-clamp"
	case s.Kind == "imm" && o.bits.has(31):
		s.Kind, s.Type = "literal", isa.I32
	case s.Name == "blgp" && d.inst.Namespace == "GFX940" && strings.HasPrefix(d.inst.Mnemonic, "v_mfma_f64"):
		s.Name, s.Kind, s.Count = "neg", "array", 3
	}
	return s
}

var arrayBits = map[string]uint8{"neg_lo": modNeg, "neg_hi": modAbs, "op_sel": modOpSel, "op_sel_hi": modOpSelHi}

// gatherArray collects one bit from the modifiers of each source.
func (d *draft) gatherArray(s *isa.OperandSpec) {
	var bits ranges
	add := func(source string, bit uint8) {
		if at, ok := d.fields[source+modsSuffix].find(bit); ok && d.operand(source+modsSuffix) != nil {
			bits = bits.with(at, uint8(s.Count))
		}
		s.Count++
	}
	sources := []string{"src0", "src1", "src2"}
	// These use op_sel for fi and bound_ctrl.
	permlane := strings.HasPrefix(d.inst.Mnemonic, "v_permlane16") || strings.HasPrefix(d.inst.Mnemonic, "v_permlanex16")
	switch {
	case permlane:
		sources = sources[:2]
	case d.operand("src2") != nil || d.is("IsWMMA") || d.is("IsSWMMAC"):
	case d.operand("src1") != nil:
		sources = sources[:2]
	default:
		sources = sources[:1]
	}
	for _, source := range sources {
		add(source, arrayBits[s.Name])
	}
	hasResult := d.operand("vdst") != nil || d.operand("sdst") != nil
	switch {
	case s.Name == "op_sel" && !permlane && hasResult && d.is("VOP3_OPSEL"):
		add("src0", modOpSelHi)
	case s.Name == "op_sel_hi" && d.operand("op_sel_hi") == nil: // the scales of an MFMA
		s.Kind = "array-always"
	case s.Name == "op_sel_hi" && d.is("IsPacked"):
		s.Default = 1<<s.Count - 1
	}
	s.Bits = bits
}

// fixDPP8Selector fixes what the two source codes that select DPP8 have in
// common. The record leaves them all to fi, and so would match any source.
func (d *draft) fixDPP8Selector(s *isa.OperandSpec) {
	const common, varying = 0b11101000, 2
	all := ranges(s.Bits)
	s.Bits = nil
	for from := range uint8(9) {
		switch at, ok := all.find(from); {
		case ok && from < varying:
			s.Bits = ranges(s.Bits).with(at, from)
		case ok:
			d.fix(int(at), common>>from&1 != 0)
		}
	}
}

// attributeBits joins an interpolation's attribute and channel, which are written as one.
func (d *draft) attributeBits() ranges {
	bits := append(ranges(nil), d.fields["attrchan"]...)
	for _, r := range d.fields["attr"] {
		r.From += 2
		bits = append(bits, r)
	}
	return bits
}
