package instset

import (
	"cmp"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/tdparse"
)

// An operand's def has a type only if it takes constants. The others get theirs
// from the instruction's profile, from its transfer, or from their width.

var scalarTypes = map[string]isa.Type{
	"i16": isa.I16, "i32": isa.I32, "i64": isa.I64, "f16": isa.F16, "bf16": isa.BF16, "f32": isa.F32, "f64": isa.F64,
}

// pairOf gives the type of a register that is full of a 16-bit type.
var pairOf = map[isa.Type]isa.Type{isa.I16: isa.V2I16, isa.F16: isa.V2F16, isa.BF16: isa.V2BF16}

// typeNamed returns the type for a ValueType such as f32 or v8f16, or zero.
func typeNamed(name string) isa.Type {
	element := scalarTypes[strings.TrimLeft(name, "v0123456789")]
	if strings.HasPrefix(name, "v") {
		return cmp.Or(pairOf[element], element)
	}
	return element
}

// profileOf returns the types of the result and the sources. A VOPD pair and a
// few other reals have no profile, and take that of a pseudo of their operation.
func (d *draft) profileOf(op isa.Op) []tdparse.Value {
	profile := cmp.Or(d.Pseudo.Value("Pfl").Record(), d.Real.Value("Pfl").Record())
	if d.is("VALU") && (profile == nil || d.layout.Format == isa.FormatVOPD) {
		name := strings.ToUpper(string(op))
		pseudo := cmp.Or(d.recs.Def(name+"_e64"), d.recs.Def(name+"_pseudo_e64"), d.recs.Def(name))
		profile = pseudo.Value("Pfl").Record()
	}
	return profile.Value("ArgVT").List()
}

func (d *draft) assignTypes() {
	profile, secondProfile := d.profileOf(d.inst.Op), []tdparse.Value(nil)
	if d.inst.SecondOp != "" {
		secondProfile = d.profileOf(d.inst.SecondOp)
	}
	for i := range d.slots {
		switch s := &d.slots[i]; {
		case s.Type != 0 || d.classOf(s).Dwords == 0: // the run time knows how wide a lane mask is
		case s.Second:
			s.Type = d.registerType(s, secondProfile)
		default:
			s.Type = d.registerType(s, profile)
		}
	}
	for _, c := range d.corrected {
		for i := range d.slots {
			d.correctType(&d.slots[i], c)
		}
	}
}

func (d *draft) registerType(s *isa.OperandSpec, profile []tdparse.Value) isa.Type {
	at := len(profile)
	switch o := d.operand(s.Name); {
	case s.Role == isa.Dst || s.Role == isa.Dst1 || s.Role == isa.Old, o != nil && o.bits == nil: // the last is tied to a result
		at = 0
	case isa.Src0 <= s.Role && s.Role <= isa.Src2:
		at = 1 + int(s.Role-isa.Src0)
	}
	if at < len(profile) {
		if t := typeNamed(profile[at].Record().Name()); t != 0 {
			return t
		}
	}
	isData := s.Role == isa.Dst || s.Role == isa.Old || s.Role == isa.Data || s.Role == isa.Data1
	class, moved := d.classOf(s), d.transfers[d.inst.Op]
	switch {
	case isData && moved != nil && moved.Element != 0:
		return moved.Element
	case isData && moved != nil && moved.half, class.Half:
		return isa.I16
	case isData && moved != nil && moved.PairStride != 0 && moved.Bytes == 4, class.Dwords != 2:
		return isa.I32
	}
	return isa.I64
}

func (d *draft) correctType(s *isa.OperandSpec, c *correction) {
	takesConstants := s.Inline || s.Literal || s.Kind == "literal"
	role := s.Role
	if role == isa.Old {
		role = isa.Dst
	}
	switch t := c.types[role]; {
	case c.mixed && isa.Src0 <= role && role <= isa.Src2 && pairOf[s.Type] != 0:
		s.Type, s.Holds, s.Mixed = pairOf[s.Type], s.Type, true
	case t == 0 || t == s.Type || s.Type == isa.V2F16Splat:
	case takesConstants:
		s.Holds = t // the text must stay as LLVM has it
	default:
		s.Type = t
	}
}
