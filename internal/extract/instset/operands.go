package instset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
)

// An operand is an entry of a record's OutOperandList or InOperandList.
type operand struct {
	*operandType
	name   string
	output bool
	role   isa.Role // if a correction gives it one
	bits   ranges
	placed bool // it has a slot, or is part of another's
}

var operandLists = [...]string{"OutOperandList", "InOperandList"}

func (d *draft) readOperands() error {
	for i, list := range operandLists {
		_, args := d.Real.Value(list).Dag()
		for _, arg := range args {
			def := arg.Value.Record()
			if def == nil {
				return fmt.Errorf("operand $%s is not a def", arg.Name)
			}
			t := d.typeOf(def)
			if t.err != nil {
				return t.err
			}
			d.operands = append(d.operands, &operand{operandType: t, name: arg.Name, output: i == 0, bits: d.fields[arg.Name]})
		}
	}
	return nil
}

func (d *draft) operand(name string) *operand {
	for _, o := range d.operands {
		if o.name == name {
			return o
		}
	}
	return nil
}

// tiedTo returns the operand that Constraints makes the same register as o, or nil.
func (d *draft) tiedTo(o *operand) *operand {
	if name := tiedName(text(d.Real, "Constraints"), o.name); name != "" {
		return d.operand(name)
	}
	return nil
}

// tiedName returns the other side of a constraint such as "$vdst = $old", or "".
func tiedName(constraints, name string) string {
	for tie := range strings.SplitSeq(constraints, ",") {
		a, b, _ := strings.Cut(tie, "=")
		switch a, b = strings.Trim(a, " $"), strings.Trim(b, " $"); name {
		case a:
			return b
		case b:
			return a
		}
	}
	return ""
}

// inSecondHalf reports whether an operand belongs to the second half of a VOPD pair.
func (d *draft) inSecondHalf(o *operand) bool {
	if d.layout.Format != isa.FormatVOPD {
		return false
	}
	_, second, _ := strings.Cut(text(d.Real, "AsmString"), "::")
	return strings.HasSuffix(o.name, "Y") || !strings.HasSuffix(o.name, "X") && strings.Contains(second, "$"+o.name)
}

var inputRoles = map[string]isa.Role{
	"src0": isa.Src0, "vsrc": isa.Src0, "sdst": isa.Src0, "imm": isa.Src0,
	"src1": isa.Src1, "vsrc1": isa.Src1, "src2": isa.Src2, "vsrc2": isa.Src2,
	"old": isa.Old, "vdst_in": isa.Old, "sdst_in": isa.Old, "vdata_in": isa.Old, "srcTiedDef": isa.Old,
	"vdata": isa.Data, "sdata": isa.Data, "data0": isa.Data, "data1": isa.Data1,
	"addr": isa.Addr, "addr_in": isa.Addr, "saddr": isa.SAddr, "sbase": isa.SAddr, "soffset": isa.SOffset,
	"srsrc": isa.Resource, "rsrc": isa.Resource, "ssamp": isa.Sampler, "samp": isa.Sampler,
	"scale_src0": isa.Scale0, "scale_src1": isa.Scale1, "idx": isa.Index,
}

func (d *draft) roleOf(o *operand) isa.Role {
	name := strings.TrimRight(o.name, "XY")
	switch role := inputRoles[name]; {
	case o.role != 0:
		return o.role
	case o.output && o.class.Name == laneMask.Name:
		return isa.SDst
	case o.output && (o == d.operands[0] || name == "vdst"):
		return isa.Dst
	case o.output && o == d.operands[1]:
		return isa.Dst1
	case o.output:
		return isa.Other
	case o.category == immediate && role != 0 && (d.operand("attr") != nil || d.layout.Format == isa.FormatSMEM && role == isa.Data):
		return role // the attribute or the offset is Imm
	case role == isa.Src0 && o.bits == nil && d.operand("vsrc") != nil:
		return isa.Src2 // an interpolation's sum
	case o.category == immediate && name != "imm":
		return isa.Imm
	case o.kind == "exp-src", name == "vdata_in" && d.inst.Flags&isa.Atomic != 0:
		return isa.Data
	case strings.HasPrefix(name, "vaddr"):
		return isa.Addr
	case name == "sbase" && o.class.Dwords == 4:
		return isa.Resource
	case o.category == literal || role == isa.Src1:
		return d.positionalRole(o, role)
	case role != 0:
		return role
	}
	return isa.Other
}

// positionalRole numbers the sources around a literal that is one of them.
func (d *draft) positionalRole(o *operand, named isa.Role) isa.Role {
	role, sawLiteral := isa.Src0, o.category == literal
	for _, before := range d.operands[:slices.Index(d.operands, o)] {
		if !before.output && before.category <= literal && d.inSecondHalf(before) == d.inSecondHalf(o) {
			role++
			sawLiteral = sawLiteral || before.category == literal
		}
	}
	if !sawLiteral {
		return named
	}
	return min(role, isa.Src2)
}

// The bits of a source code beyond the register's number.
const (
	vectorBit = 8
	accBit    = 9
)

// registerSpec describes a register operand, or a literal.
func (d *draft) registerSpec(o *operand) (isa.OperandSpec, error) {
	s := isa.OperandSpec{
		Name: o.name, Kind: o.kind, Role: d.roleOf(o), Second: d.inSecondHalf(o), Bits: o.bits,
		Type: o.constant, Inline: o.inline, Literal: o.literal, Read: !o.output, Written: o.output,
	}
	if s.Type == isa.V2F16Splat && d.generation < 11 {
		s.Type = isa.V2F16
	}
	if o.category == literal {
		s.Bits = d.fields["imm"] // both halves of a VOPD pair share it
		return s, nil
	}
	if tied := d.tiedTo(o); o.bits == nil {
		if tied == nil || tied.bits == nil || tied.category != register {
			return s, droppedError(o.name)
		}
		same, err := d.registerSpec(tied)
		s.Kind, s.Bits, s.Const, s.Class = same.Kind, same.Bits, same.Const, same.Class
		if tied.class.Half {
			s.OpSel = same.OpSel
		}
		return s, err
	}
	s.Class = d.classIndex(o.class)
	if c := &o.class; c.VGPRs+c.AGPRs > 0 && !o.bits.has(vectorBit) {
		s.Const, s.Inline, s.Literal = 1<<vectorBit, false, false
		if s.Kind == "sdwa-src" {
			s.Kind = "reg"
		}
	}
	d.selectAccumulators(&s, o)
	d.addSourceMods(&s, o)
	return s, nil
}

// selectAccumulators covers the operands that can be AGPRs, but have no bit to say so.
func (d *draft) selectAccumulators(s *isa.OperandSpec, o *operand) {
	switch {
	case o.class.AGPRs == 0 || o.bits.has(accBit):
	case o.class.VGPRs == 0:
		s.Const |= 1 << accBit
	case d.layout.Format != isa.FormatVOP3P: // a memory instruction has one bit for all its data
		for _, other := range d.operands {
			if at, ok := other.bits.find(accBit); ok && other.category == register {
				s.Bits = slices.Clone(o.bits).with(at, accBit)
			}
		}
	}
}

// addImplicitOperands adds what the text leaves out.
func (d *draft) addImplicitOperands() error {
	for _, o := range d.operands {
		switch {
		case o.placed || o.category == sourceMods:
		case o.category == register && (o.bits != nil || d.tiedTo(o) != nil):
			s, err := d.registerSpec(o)
			if err != nil {
				return err
			}
			d.slots = append(d.slots, s)
		case o.category != register && o.bits != nil:
			d.slots = append(d.slots, isa.OperandSpec{Name: o.name, Kind: "int", Bits: o.bits})
		}
	}
	for i, op := range [...]isa.Op{d.inst.Op, d.inst.SecondOp} {
		if d.layout.Format == isa.FormatVOPD && op == "v_cndmask_b32" && !d.is("VOPD3") {
			mask := d.vccSpec(isa.Src2)
			mask.Second = i == 1
			d.slots = append(d.slots, mask)
		}
	}
	return nil
}

// vccSpec describes a lane mask that can only be vcc.
func (d *draft) vccSpec(role isa.Role) isa.OperandSpec {
	return isa.OperandSpec{
		Name: "vcc", Kind: "fixed", Role: role, Const: isa.VCCLo, Class: d.classIndex(laneMask),
		Read: role != isa.SDst, Written: role == isa.SDst,
	}
}
