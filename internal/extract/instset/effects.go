package instset

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
)

// What an instruction reads and writes beyond its record's own lists. The rules
// here hold for whole families, and defs/InstructionFacts.td has the single cases.

// correctOperands comes before the operands are given slots.
func (d *draft) correctOperands() {
	for _, c := range d.corrected {
		for _, o := range d.operands {
			o.output = o.output || o.name == c.result
			if role := c.roles[o.name]; role != 0 {
				o.role = role
			}
		}
	}
}

// slot returns the first slot with a role, or nil.
func (d *draft) slot(role isa.Role) *isa.OperandSpec {
	if i := slices.IndexFunc(d.slots, func(s isa.OperandSpec) bool { return s.Role == role }); i >= 0 {
		return &d.slots[i]
	}
	return nil
}

// classOf returns the zero class for a slot that is no register.
func (d *draft) classOf(s *isa.OperandSpec) isa.RegClass {
	if s == nil || s.Class == 0 {
		return isa.RegClass{}
	}
	return d.Tables.RegClasses[s.Class-1]
}

// imply adds an implicit operand that is the same register as another, unless one has its role already.
func (d *draft) imply(role, sameAs isa.Role, when string) {
	same := d.slot(sameAs)
	if same == nil || d.slot(role) != nil {
		return
	}
	s := isa.OperandSpec{
		Name: strings.ToLower(role.String()), Kind: same.Kind, Role: role, Bits: same.Bits, Const: same.Const,
		Class: same.Class, Type: same.Type, Read: role != isa.Dst, Written: role == isa.Dst, When: when,
	}
	if d.classOf(same).Half {
		s.OpSel = same.OpSel
	}
	d.slots = append(d.slots, s)
}

// completeEffects comes after the record's operands have their slots.
func (d *draft) completeEffects() {
	d.assignTypes()
	for _, c := range d.corrected {
		for _, pair := range c.implied {
			d.imply(pair[0], pair[1], "")
		}
	}
	d.implyOldValue()
	d.settleLaneMasks()
	d.settleMemoryFlags()
	if d.hasField(isa.FieldOMod) { // which applies only in some modes
		d.inst.Flags |= isa.ReadsMode
	}
	for _, c := range d.corrected {
		d.inst.Flags = d.inst.Flags&^c.clear | c.set
		d.markRelative(c.relative)
		if c.branchStack {
			stack := d.classIndex(isa.RegClass{Name: "branch stack", Dwords: 1, SGPRs: true})
			d.slots = append(d.slots, isa.OperandSpec{
				Name: "stack", Kind: "reg", Role: isa.Other, Class: stack, Type: isa.I32, Read: true, Written: true, Relative: true,
			})
		}
	}
	d.inst.Traits = d.traitsOf()
}

func (d *draft) markRelative(roles []isa.Role) {
	for i := range d.slots {
		s := &d.slots[i]
		if slices.Contains(roles, s.Role) || s.Role == isa.Old && slices.Contains(roles, isa.Dst) {
			s.Relative = true
		}
	}
}

// implyOldValue makes the destination an input too, where a part of it survives.
func (d *draft) implyOldValue() {
	dst := d.slot(isa.Dst)
	if dst == nil {
		return
	}
	if d.layout.Format == isa.FormatMIMG && d.inst.Flags&isa.Atomic != 0 {
		dst.When = "return" // one record serves with and without glc
		return
	}
	isHalf := d.classOf(dst).Half
	if d.keepsHalf(dst) {
		d.inst.Flags |= isa.KeepsHalf
	}
	switch {
	case d.inst.Flags&isa.KeepsHalf != 0 && !isHalf, d.inst.Flags&(isa.DPP16|isa.DPP8) != 0, d.pseudoTiesResult():
		d.imply(isa.Old, isa.Dst, "")
	case d.hasField(isa.FieldDstUnused):
		d.imply(isa.Old, isa.Dst, "preserve")
	case d.hasField("tfe") || d.hasField("lwe"):
		d.imply(isa.Old, isa.Dst, "fault")
	}
}

func (d *draft) hasField(f isa.Field) bool {
	return slices.ContainsFunc(d.slots, func(s isa.OperandSpec) bool { return s.Role == 0 && s.Name == string(f) })
}

// keepsHalf reports whether a result has 16 bits and leaves the rest of its VGPR alone.
// Before gfx10 the rest is cleared, except by loads and by the instructions that have op_sel.
func (d *draft) keepsHalf(dst *isa.OperandSpec) bool {
	class := d.classOf(dst)
	is16Bits := dst.Type == isa.I16 || dst.Type == isa.F16 || dst.Type == isa.BF16
	if !is16Bits || class.VGPRs == 0 || d.inst.Flags&isa.SDWA != 0 {
		return false
	}
	return d.generation >= 10 || d.hasField(isa.FieldOpSel) || d.inst.Flags&isa.MayLoad != 0
}

// pseudoTiesResult reports whether the pseudo ties its result to an input that the real leaves out, or does not tie.
func (d *draft) pseudoTiesResult() bool {
	other := tiedName(text(d.Pseudo, "Constraints"), d.operands[0].name)
	return inputRoles[other] == isa.Old && !slices.ContainsFunc(d.slots, func(s isa.OperandSpec) bool { return s.Name == other })
}

// settleLaneMasks drops vcc from the flags of an encoding that names its lane mask.
// LLVM's SDWA and DPP records copy the flags of the short form.
func (d *draft) settleLaneMasks() {
	var fixed, named isa.Flags
	for i := range d.slots {
		s, effect := &d.slots[i], isa.ReadsVCC
		if s.Written {
			effect = isa.WritesVCC
		}
		switch {
		case d.classOf(s).Name != laneMask.Name:
		case s.Kind == "fixed":
			fixed |= effect
		default:
			named |= effect
		}
	}
	if d.inst.Flags&isa.WritesExec != 0 { // from gfx10, v_cmpx writes nothing else
		named |= isa.WritesVCC
	}
	d.inst.Flags &^= named &^ fixed
}

func (d *draft) settleMemoryFlags() {
	if t := d.transfers[d.inst.Op]; t != nil {
		d.inst.Flags &^= isa.Atomic | isa.AtomicReturn
		if t.Atomic != "" {
			d.inst.Flags |= isa.Atomic
		}
		if t.Atomic != "" && d.slot(isa.Dst) != nil {
			d.inst.Flags |= isa.AtomicReturn
		}
		if t.Element != 0 && t.Element != isa.I32 && t.Element != isa.I64 { // a float atomic may flush denormals
			d.inst.Flags |= isa.ReadsMode
		}
	}
	// gfx8 and gfx9 share encodings, but LLVM has a second pseudo without M0 for gfx9.
	// The run time adds M0 where the processor needs it.
	if d.layout.Format == isa.FormatDS && d.recs.Def(d.Pseudo.Name()+"_gfx9") != nil {
		d.inst.Flags &^= isa.ReadsM0
	}
}
