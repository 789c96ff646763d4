package instset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/tdparse"
)

// members sums up a set of registers. The run time knows how tuples align, so
// only the files matter, and how far into the vector ones the set reaches.
type members struct {
	vgprs, agprs int
	sgprs, ttmps bool
	specials     []string
}

const maxReach = 256

func (m members) union(o members) members {
	specials := slices.Concat(m.specials, o.specials)
	slices.Sort(specials)
	return members{max(m.vgprs, o.vgprs), max(m.agprs, o.agprs), m.sgprs || o.sgprs, m.ttmps || o.ttmps, slices.Compact(specials)}
}

// numbered returns the set that reaches up to a register of the file that a name such as VGPR7 starts with.
func numbered(name string, last int) (members, bool) {
	reach := min(last+1, maxReach)
	switch {
	case strings.HasPrefix(name, "SGPR_NULL"):
	case strings.HasPrefix(name, "VGPR"):
		return members{vgprs: reach}, true
	case strings.HasPrefix(name, "AGPR"):
		return members{agprs: reach}, true
	case strings.HasPrefix(name, "SGPR"):
		return members{sgprs: true}, true
	case strings.HasPrefix(name, "TTMP"):
		return members{ttmps: true}, true
	}
	return members{}, false
}

func (x *extractor) membersOf(r *tdparse.Record) (m members, err error) {
	if m, ok := x.members[r]; ok {
		return m, nil
	}
	x.members[r] = members{} // ends a cycle
	switch {
	case r.Value("MemberList").Kind() == tdparse.Dag:
		m, err = x.evaluate(r.Value("MemberList"))
	case r.IsA("RegisterTuples"):
		m, err = x.evaluate(r.Value("SubRegs"))
	case r.IsA("RegClassByHwMode"):
		m, err = x.evaluate(r.Value("Objects"))
	default:
		var ok bool
		if m, ok = numbered(r.Name(), maxReach); !ok && text(r, "AsmName") != "" {
			m.specials = []string{text(r, "AsmName")}
		}
	}
	if err != nil {
		delete(x.members, r)
		return m, err
	}
	x.members[r] = m
	return m, nil
}

// evaluate sums up a set expression.
func (x *extractor) evaluate(v tdparse.Value) (members, error) {
	if r := v.Record(); r != nil {
		return x.membersOf(r)
	}
	op, args := operatorOf(v)
	sets := v.List()
	switch {
	case v.Kind() == tdparse.List:
	case op == "sequence" && len(args) >= 3:
		last, _ := args[2].Value.Int()
		m, _ := numbered(args[0].Value.Text(), int(last))
		return m, nil
	case op == "add" || op == "interleave":
		for _, arg := range args {
			sets = append(sets, arg.Value)
		}
	case len(args) == 2 && slices.Contains([]string{"trunc", "shl", "rotl", "rotr", "decimate"}, op):
		return x.evaluate(args[0].Value) // these build tuples and align them
	default:
		return members{}, fmt.Errorf("cannot evaluate the registers %s", v)
	}
	var all members
	for _, set := range sets {
		m, err := x.evaluate(set)
		if err != nil {
			return members{}, err
		}
		all = all.union(m)
	}
	return all, nil
}

// bitWidth returns the width of a class's registers.
func bitWidth(class *tdparse.Record) int {
	if size := number(class, "Size"); size > 0 {
		return size
	}
	if types := records(class, "RegTypes"); len(types) > 0 {
		return number(types[0], "Size")
	}
	if modes := records(class, "Objects"); len(modes) > 0 {
		return number(modes[0], "Size")
	}
	return 0
}

// laneMask is the class of an operand with a bit for each lane.
var laneMask = isa.RegClass{Name: "SReg_1", SGPRs: true, TTMPs: true}

func (x *extractor) regClassOf(class *tdparse.Record, unaligned bool) (isa.RegClass, error) {
	if strings.HasPrefix(class.Name()+"_", laneMask.Name+"_") {
		return laneMask, nil
	}
	m, err := x.membersOf(class)
	if m.sgprs && !strings.Contains(class.Name(), "XNULL") {
		m = m.union(members{specials: []string{"null"}}) // wide classes do not all list it
	}
	width := bitWidth(class)
	if err == nil && (width < 16 || width > 1024) {
		err = fmt.Errorf("register class %s has a width of %d bits", class.Name(), width)
	}
	c := isa.RegClass{
		Name: class.Name(), Dwords: (width + 31) / 32, Half: width == 16 && m.vgprs > 0, Unaligned: unaligned,
		VGPRs: m.vgprs, AGPRs: m.agprs, SGPRs: m.sgprs, TTMPs: m.ttmps, Specials: m.specials,
	}
	if unaligned {
		c.Name += " unaligned"
	}
	return c, err
}

// classIndex returns the OperandSpec.Class of a class.
func (x *extractor) classIndex(c isa.RegClass) int {
	return 1 + intern(&x.Tables.RegClasses, x.classes, c.Name, c)
}
