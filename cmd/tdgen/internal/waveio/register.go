package waveio

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
)

// A Register is a register, a pair or a half, as a user names it.
type Register struct {
	name        string // as it was written
	file        string // "v", "a", "s", "ttmp", or a special register's name
	index       int
	shift, bits int // no bits for a lane mask, which is as wide as the wave
}

var (
	numbered = regexp.MustCompile(`^([vas]|ttmp)(?:(\d{1,4})(\.[lh])?|\[(\d{1,4}):(\d{1,4})\])$`)
	specials = map[string]Register{
		"exec": {file: "exec"}, "exec_lo": {file: "exec", bits: 32}, "exec_hi": {file: "exec", shift: 32, bits: 32},
		"vcc": {file: "vcc"}, "vcc_lo": {file: "vcc", bits: 32}, "vcc_hi": {file: "vcc", shift: 32, bits: 32},
		"m0": {file: "m0", bits: 32}, "mode": {file: "mode", bits: 32}, "scc": {file: "scc", bits: 1},
	}

	// files has the first register of each, and how many there are.
	files = map[string]isa.Operand{
		"v": isa.Reg(isa.VGPR, 0, 256), "a": isa.Reg(isa.AGPR, 0, 256), "s": isa.Reg(isa.SGPR, 0, 106), "ttmp": isa.Reg(isa.TTMP, 0, 16),
		"exec": isa.Reg(isa.Special, isa.ExecLo, 2), "vcc": isa.Reg(isa.Special, isa.VCCLo, 2),
		"m0": isa.Reg(isa.Special, isa.M0, 1), "scc": isa.Reg(isa.Special, isa.SCC, 1),
	}
)

// ParseRegisters reads names that commas separate. A tuple that is wider than a
// pair stands for each of its registers.
func ParseRegisters(list string) (registers []Register, err error) {
	for name := range strings.SplitSeq(list, ",") {
		r, err := parseTuple(strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		if r.bits <= 64 {
			registers = append(registers, r)
			continue
		}
		for i := r.index; i < r.index+r.bits/32; i++ {
			registers = append(registers, Register{name: r.file + strconv.Itoa(i), file: r.file, index: i, bits: 32})
		}
	}
	return registers, nil
}

// parseTuple reads a name such as "v0", "v0.h", "s[0:1]" or "exec".
func parseTuple(name string) (Register, error) {
	if r, ok := specials[strings.ToLower(name)]; ok {
		r.name = name
		return r, nil
	}
	m := numbered.FindStringSubmatch(strings.ToLower(name))
	if m == nil {
		return Register{}, fmt.Errorf("%q is not a register such as v0, v0.l, v[0:1], s0, exec, vcc, m0, scc or mode", name)
	}
	first, _ := strconv.Atoi(m[2] + m[4])
	last, _ := strconv.Atoi(m[2] + m[5])
	r := Register{name: name, file: m[1], index: first, bits: 32 * (last - first + 1)}
	if m[3] != "" {
		r.shift, r.bits = 16*strings.Index("lh", m[3][1:]), 16
	}
	switch count := files[r.file].Dwords; {
	case last >= count:
		return r, fmt.Errorf("there is no %s: the last is %s%d", name, r.file, count-1)
	case last < first:
		return r, fmt.Errorf("%s ends before it starts", name)
	}
	return r, nil
}

func (r Register) width(w *engine.Wave) int { return cmp.Or(r.bits, w.Lanes()) }

func (r Register) isVector() bool { return r.file == "v" || r.file == "a" }

func (r Register) isNumbered() bool { return specials[r.file] == Register{} }

// values returns how many values the register holds.
func (r Register) values(w *engine.Wave) int {
	if r.isVector() {
		return w.Lanes()
	}
	return 1
}

// holder returns the whole of what holds the register. Every wave of a Program has it.
func (r Register) holder() isa.Operand {
	if r.isNumbered() {
		return isa.Reg(files[r.file].File, r.index, 1+r.bits/64)
	}
	return files[r.file]
}

func (r Register) whole(w *engine.Wave, lane int) uint64 {
	if r.file == "mode" {
		return uint64(w.Mode())
	}
	v, _ := w.Read(r.holder(), lane)
	return v
}

func (r Register) get(w *engine.Wave, lane int) uint64 {
	return r.whole(w, lane) >> r.shift & (1<<r.width(w) - 1)
}

func (r Register) set(w *engine.Wave, lane int, v uint64) error {
	if r.file == "mode" {
		w.SetMode(uint32(v))
		return nil
	}
	mask := uint64(1<<r.width(w)-1) << r.shift
	return w.Write(r.holder(), lane, r.whole(w, lane)&^mask|v<<r.shift&mask)
}

// Written returns the registers that a program writes, in order of number.
func Written(program []isa.Inst) []Register {
	written := map[string]Register{}
	add := func(name string) {
		if r, err := parseTuple(name); err == nil { // null is not one
			written[name] = r
		}
	}
	for _, inst := range program {
		namesExec := false
		for o := range inst.Operands() {
			namesExec = namesExec || o.Written && o.File == isa.Special && (o.Index == isa.ExecLo || o.Index == isa.ExecHi)
			switch {
			case !o.Written:
			case o.File == isa.Special:
				add(strings.TrimPrefix(isa.Reg(o.File, o.Index, o.Dwords).String(), "src_"))
			default:
				for i := range o.Dwords {
					add(isa.Reg(o.File, o.Index+i, 1).String())
				}
			}
		}
		if inst.Flags()&isa.WritesExec != 0 && !namesExec {
			add("exec")
		}
		if inst.Flags()&isa.WritesSCC != 0 {
			add("scc")
		}
	}
	return slices.SortedFunc(maps.Values(written), func(a, b Register) int {
		return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.index, b.index), cmp.Compare(a.name, b.name))
	})
}
