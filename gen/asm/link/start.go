package link

import (
	"encoding/binary"
	"slices"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/isa"
)

// addStart adds the code that gives the arguments and IDs to the registers that were handed out for them.
func (f *finisher) addStart(descriptor []byte) {
	// The IDs come first, since an argument may go where the hardware has put one.
	inputs := f.inputs(descriptor)
	f.moveWorkgroupIDs(inputs)
	f.moveWorkItemIDs(inputs)
	for _, a := range f.Arguments {
		op, offset := isa.Op("s_load_dword"), a.Offset
		if a.Size == 8 {
			op += "x2"
		}
		if f.Target.Generation() < 8 {
			offset /= 4
		}
		f.add(a.Site, op, "%v, s[0:1], %d", isa.Reg(isa.SGPR, a.Register, a.Size/4), offset)
	}
	if f.LDSSize > 0 && f.Target.Generation() < 9 {
		f.add(f.LDSSite, "s_mov_b32", "m0, -1") // which bounds LDS there
	}
}

// inputs returns where the hardware puts each ID.
func (f *finisher) inputs(descriptor []byte) map[codeobject.InputKind]isa.Operand {
	const rsrc2 = 52 // the word of a descriptor that decides it
	d := codeobject.Descriptor{Rsrc2: binary.LittleEndian.Uint32(descriptor[rsrc2:])}
	inputs := map[codeobject.InputKind]isa.Operand{}
	for _, in := range slices.Backward(d.Inputs(f.Target)) { // a later one is a copy that only some processors make
		inputs[in.Kind] = in.Register
	}
	return inputs
}

func (f *finisher) moveWorkgroupIDs(inputs map[codeobject.InputKind]isa.Operand) {
	for i, kind := range []codeobject.InputKind{codeobject.WorkgroupX, codeobject.WorkgroupY, codeobject.WorkgroupZ} {
		id := f.WorkgroupIDs[i]
		home := isa.Reg(isa.SGPR, id.Register, 1)
		switch from, isAlone := inputs[kind]; {
		case !id.Used || from == home:
		case isAlone:
			f.add(id.Site, "s_mov_b32", "%v, %v", home, from)
		case kind == codeobject.WorkgroupY:
			f.add(id.Site, "s_and_b32", "%v, %v, 0xffff", home, inputs[codeobject.WorkgroupYZ])
		default:
			f.add(id.Site, "s_lshr_b32", "%v, %v, 16", home, inputs[codeobject.WorkgroupYZ])
		}
	}
}

func (f *finisher) moveWorkItemIDs(inputs map[codeobject.InputKind]isa.Operand) {
	const bits, mask = 10, 1<<10 - 1
	_, isPacked := inputs[codeobject.WorkitemXYZ]
	for i, id := range slices.Backward(f.WorkItemIDs[:]) {
		switch {
		case !id.Used:
		case !isPacked && id.Register != i:
			f.add(id.Site, "v_mov_b32", "v%d, v%d", id.Register, i)
		case isPacked && dimensions(f.WorkItemIDs) > 1:
			if i > 0 {
				f.add(id.Site, "v_lshrrev_b32", "v%d, %d, v0", id.Register, i*bits)
			}
			f.add(id.Site, "v_and_b32", "v%d, %d, v%[1]d", id.Register, mask)
		}
	}
}
