package launch

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/element"
)

// registers is a copy of a wave's, from which a trace tells what an instruction changed.
type registers struct {
	vgprs, agprs [][64]uint32
	sgprs        []uint32
	specials     []uint64
	mode         uint32
}

type special struct {
	name     string
	register isa.Operand
}

var specials = func() []special {
	all := []special{
		{"exec", isa.Reg(isa.Special, isa.ExecLo, 2)}, {"vcc", isa.Reg(isa.Special, isa.VCCLo, 2)}, {"scc", isa.Reg(isa.Special, isa.SCC, 1)},
		{"m0", isa.Reg(isa.Special, isa.M0, 1)}, {"flat_scratch", isa.Reg(isa.Special, isa.FlatScratchLo, 2)},
	}
	for i := range 16 {
		all = append(all, special{fmt.Sprint("ttmp", i), isa.Reg(isa.TTMP, i, 1)})
	}
	return all
}()

func (r *registers) remember(w *engine.Wave) {
	r.vgprs, r.agprs = append(r.vgprs[:0], w.VGPRs()...), append(r.agprs[:0], w.AGPRs()...)
	r.sgprs, r.specials, r.mode = append(r.sgprs[:0], w.SGPRs()...), r.specials[:0], w.Mode()
	for _, s := range specials {
		value, _ := w.Read(s.register, 0) // every wave has them
		r.specials = append(r.specials, value)
	}
}

var floatTypes = map[isa.Type]element.Type{
	isa.F16: "f16", isa.V2F16: "f16", isa.V2F16Splat: "f16", isa.BF16: "bf16", isa.V2BF16: "bf16", isa.F32: "f32", isa.F64: "f64",
}

// floatsIn returns the kind of float that an instruction leaves in a register, or "", and the register at which that float starts.
func floatsIn(inst isa.Inst, file isa.File, index int, loaded element.Type) (t element.Type, first int) {
	for o := range inst.Operands() {
		if !o.Written || o.File != file || index < o.Index || index >= o.Index+o.Dwords {
			continue
		}
		if t = loaded; t == "" {
			t = floatTypes[o.Type]
		}
		if t != "f64" {
			return t, index
		} else if o.Dwords%2 == 0 {
			return t, index - (index-o.Index)%2
		}
	}
	return "", index
}

// appendChanges prints each register that differs from the copy, in some lanes.
func (r *registers) appendChanges(b []byte, w *engine.Wave, inst isa.Inst, lanes []int, loaded element.Type) []byte {
	for _, file := range []struct {
		isa.File
		before, after [][64]uint32
	}{{isa.VGPR, r.vgprs, w.VGPRs()}, {isa.AGPR, r.agprs, w.AGPRs()}} {
		for i := 0; i < len(file.after); i++ {
			changedIn := func(mask uint32) bool {
				return slices.ContainsFunc(lanes, func(lane int) bool { return (file.before[i][lane]^file.after[i][lane])&mask != 0 })
			}
			if file.before[i] == file.after[i] || !changedIn(1<<32-1) {
				continue
			}
			t, first := floatsIn(inst, file.File, i, loaded)
			name, low := isa.Reg(file.File, first, max(t.Size()/4, 1)).String(), &file.after[first]
			switch t.Size() {
			case 8:
				i = first + 1
				b = appendLanes(b, name, t, lanes, func(lane int) uint64 { return uint64(file.after[i][lane])<<32 | uint64(low[lane]) })
			case 2:
				for half, suffix := range []string{".l", ".h"} {
					if changedIn(0xffff << (16 * half)) {
						b = appendLanes(b, name+suffix, t, lanes, func(lane int) uint64 { return uint64(uint16(low[lane] >> (16 * half))) })
					}
				}
			default:
				b = appendLanes(b, name, t, lanes, func(lane int) uint64 { return uint64(low[lane]) })
			}
		}
	}
	for i, now := range w.SGPRs() {
		if now == r.sgprs[i] {
			continue
		}
		if t, _ := floatsIn(inst, isa.SGPR, i, loaded); t == "f32" {
			b = append(t.Append(fmt.Appendf(b, "\ts%d = f32:", i), uint64(now)), '\n')
		} else {
			b = fmt.Appendf(b, "\ts%d = %#x\n", i, now)
		}
	}
	for i, s := range specials {
		if now, _ := w.Read(s.register, 0); now != r.specials[i] {
			b = fmt.Appendf(b, "\t%s = %#x\n", s.name, now)
		}
	}
	if w.Mode() != r.mode {
		b = fmt.Appendf(b, "\tmode = %#x\n", w.Mode())
	}
	return b
}

// appendLanes prints a register as a list of arguments is written, so 0x7*3 is three sevens.
func appendLanes(b []byte, name string, t element.Type, lanes []int, bitsIn func(lane int) uint64) []byte {
	b = fmt.Appendf(b, "\t%s = %s[", name, t)
	for len(lanes) > 0 {
		n, bits := 1, bitsIn(lanes[0])
		for n < len(lanes) && bitsIn(lanes[n]) == bits {
			n++
		}
		if t == "" {
			b = fmt.Appendf(b, "%#x", bits)
		} else {
			b = t.Append(b, bits)
		}
		if n > 1 {
			b = fmt.Append(b, "*", n)
		}
		if lanes = lanes[n:]; len(lanes) > 0 {
			b = append(b, ',')
		}
	}
	return append(b, "]\n"...)
}
