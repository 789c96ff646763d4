package waveio

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/wave"
)

// A Register is a register, a pair or a half, as a user names it.
type Register struct {
	name        string // as it was written
	file        string // "v", "s", or a special register's name
	index       int
	shift, bits int // no bits for a lane mask, which is as wide as the wave
}

var (
	numbered = regexp.MustCompile(`^([vs])(?:(\d{1,4})(\.[lh])?|\[(\d{1,4}):(\d{1,4})\])$`)
	specials = map[string]Register{
		"exec": {file: "exec"}, "exec_lo": {file: "exec", bits: 32}, "exec_hi": {file: "exec", shift: 32, bits: 32},
		"vcc": {file: "vcc"}, "vcc_lo": {file: "vcc", bits: 32}, "vcc_hi": {file: "vcc", shift: 32, bits: 32},
		"m0": {file: "m0", bits: 32}, "mode": {file: "mode", bits: 32}, "scc": {file: "scc", bits: 1},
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
	switch count := wave.Select(r.file == "v", len(wave.Wave{}.V), len(wave.Wave{}.S)); {
	case last >= count:
		return r, fmt.Errorf("there is no %s: the last is %s%d", name, r.file, count-1)
	case last < first:
		return r, fmt.Errorf("%s ends before it starts", name)
	}
	return r, nil
}

func (r Register) width(w *wave.Wave) int { return cmp.Or(r.bits, w.Lanes()) }

// values returns how many values the register holds.
func (r Register) values(w *wave.Wave) int { return wave.Select(r.file == "v", w.Lanes(), 1) }

// update calls change on the whole of what holds the register, and stores what it returns.
func (r Register) update(w *wave.Wave, lane int, change func(uint64) uint64) {
	pair := func(low, high *uint32) {
		v := change(uint64(*high)<<32 | uint64(*low))
		*high = uint32(v >> 32)
		*low = uint32(v) // last, since it is also high unless there are two
	}
	switch last := r.index + r.bits/64; r.file {
	case "v":
		pair(&w.V[r.index][lane], &w.V[last][lane])
	case "s":
		pair(&w.S[r.index], &w.S[last])
	case "m0":
		pair(&w.M0, &w.M0)
	case "mode":
		pair(&w.Mode, &w.Mode)
	case "exec":
		w.Exec = change(w.Exec)
	case "vcc":
		w.VCC = change(w.VCC)
	default:
		w.SCC = change(wave.Bit(w.SCC)) != 0
	}
}

func (r Register) get(w *wave.Wave, lane int) (v uint64) {
	r.update(w, lane, func(whole uint64) uint64 {
		v = whole >> r.shift & (1<<r.width(w) - 1)
		return whole
	})
	return v
}

func (r Register) set(w *wave.Wave, lane int, v uint64) {
	mask := uint64(1<<r.width(w)-1) << r.shift
	r.update(w, lane, func(whole uint64) uint64 { return whole&^mask | v<<r.shift&mask })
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
		for o := range inst.Operands() {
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
		if inst.Flags()&isa.WritesSCC != 0 {
			add("scc")
		}
	}
	return slices.SortedFunc(maps.Values(written), func(a, b Register) int {
		return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.index, b.index), cmp.Compare(a.name, b.name))
	})
}
