package verify

import (
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/symbolic"
	"github.com/tdgen/tdgen/internal/extract/meaning"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/sem/term"
)

// A program is the result side as machine code. Each value gets registers of its
// own, so a variable can be put wherever it is needed before the program starts.
type program struct {
	wave     *symbolic.Wave
	code     []isa.Inst
	compared []isa.Op // the pattern's own instructions, without the moves between them
	presets  []preset
	outputs  []isa.Operand // where the result ends up
	used     map[isa.File]int
	placed   map[placement]isa.Operand
}

// A preset is what a register holds at the start.
type preset struct {
	register symbolic.Register
	value    *term.Term
}

// held is a value on the result side, as the halves of its registers.
type held []half

// A half is 16 bits of a term.
type half struct {
	whole  *term.Term
	offset int
	in     symbolic.Register // that holds whole, or zero if none does
}

type placement struct {
	file        isa.File
	first, last half
	halves      int
}

var (
	sccRegister = symbolic.Register{File: isa.Special, Index: isa.SCC}
	specials    = map[string]int{"SCC": isa.SCC, "VCC": isa.VCCLo, "VCC_LO": isa.VCCLo, "M0": isa.M0, "EXEC": isa.ExecLo}
)

// start makes the wave. All its lanes are active, unless the source could tell.
func (p *problem) start(expected value) {
	if !term.CrossesLanes(expected.Terms...) {
		p.Active = p.Bool(true)
	}
	p.used, p.placed = map[isa.File]int{}, map[placement]isa.Operand{}
	p.wave = p.chip.machine.NewWave(p.Builder, func(r symbolic.Register) *term.Term {
		bits := 32
		if r == sccRegister {
			bits = 1
		}
		p.presets = append(p.presets, preset{r, p.junk(bits)})
		if r.File != isa.VGPR {
			p.makeUniform(p.presets[len(p.presets)-1].value)
		}
		return p.presets[len(p.presets)-1].value
	})
	for _, r := range p.registers {
		switch index, ok := specials[r.name]; {
		case !ok || index == isa.ExecLo:
			p.fail(&skip{about: r.name, reason: "it depends on the state of the wave"})
		case index == isa.SCC:
			p.preset(sccRegister, p.Resize(r.Terms[0], 1))
		default:
			for i, word := range slices.Collect(slices.Chunk(p.widened(p.hold(r.value), 2), 2)) {
				p.preset(symbolic.Register{File: isa.Special, Index: index + i}, p.join(word))
			}
		}
	}
}

func (p *problem) preset(r symbolic.Register, t *term.Term) {
	p.presets = append(p.presets, preset{r, t})
	if p.wave.Set(r, t); r.File != isa.VGPR {
		p.makeUniform(t)
	}
}

func halvesOf(t *term.Term, in symbolic.Register) (h held) {
	for offset := 0; offset < t.Bits(); offset += 16 {
		h = append(h, half{t, offset, in})
	}
	return h
}

// hold returns a value as registers would have it. A bool is a lane mask.
func (p *problem) hold(v value) (h held) {
	terms := v.Terms
	switch {
	case v.Type == lang.Uint(1):
		terms = term.Value{p.Ballot(terms[0])}
	case v.immediate && v.Type.IsInteger():
		terms = term.Value{p.Apply(lang.OpResize, lang.Int(int(v.Type.Bits)), lang.I64, terms[0])}
	case v.Type.Bits%16 != 0:
		terms = p.Regroup(append(slices.Clone(terms), p.junk(16)), 16)[:(v.Type.Size()+15)/16]
	}
	for _, t := range terms {
		h = append(h, halvesOf(t, symbolic.Register{})...)
	}
	if v.zeroExtended && len(h)%2 == 1 {
		h = append(h, half{whole: p.Const(16, 0)})
	}
	return h
}

// widened returns at least so many halves. What it adds is whatever lay in the register.
func (p *problem) widened(h held, halves int) held {
	h = slices.Clip(h)
	for len(h) < halves {
		if last := len(h) - 1; last%2 == 0 && h[last].in.File != 0 && h[last].offset == 0 {
			h = append(h, half{h[last].whole, 16, h[last].in})
		} else {
			h = append(h, half{whole: p.junk(16)})
		}
	}
	return h
}

// join returns up to four halves as one term.
func (p *problem) join(h held) *term.Term {
	first, isOnePiece := h[0], true
	for i, next := range h {
		isOnePiece = isOnePiece && next.whole == first.whole && next.offset == first.offset+16*i
	}
	if isOnePiece {
		return p.Extract(first.whole, first.offset, 16*len(h))
	}
	return p.Concat(p.join(h[len(h)/2:]), p.join(h[:len(h)/2]))
}

// read returns the elements of a type from the start of some halves.
func (p *problem) read(h held, typ lang.Type) (elements term.Value) {
	if typ == lang.Uint(1) {
		return term.Value{p.OwnBit(p.join(p.widened(h, p.Lanes/16)[:p.Lanes/16]))}
	}
	halves := (typ.Size() + 15) / 16
	size := 1
	if typ.Bits%16 == 0 {
		size = int(typ.Bits) / 16
	}
	for element := range slices.Chunk(p.widened(h, halves)[:halves], size) {
		elements = append(elements, p.join(element))
	}
	return p.Regroup(elements, int(typ.Bits))[:max(int(typ.Len), 1)]
}

// finish returns the result as a type, and gathers it in registers that can be printed.
func (p *problem) finish(h held, typ lang.Type) meaning.Value {
	halves := (typ.Size() + 15) / 16
	if typ == lang.Uint(1) {
		halves = p.Lanes / 16
	}
	h = p.widened(h, halves)[:halves]
	file := isa.VGPR
	if slices.ContainsFunc(h, func(h half) bool { return h.in.File != 0 }) && !slices.ContainsFunc(h, func(h half) bool { return h.in.File == isa.VGPR }) {
		file = isa.SGPR
	}
	switch in := h[0].in; {
	case in == sccRegister:
		p.outputs = append(p.outputs, isa.Reg(isa.Special, isa.SCC, 1))
	case halves == 1 && file == isa.VGPR:
		p.outputs = append(p.outputs, p.placeHalf(h[0]))
	default:
		p.outputs = append(p.outputs, p.place(h, file, (halves+1)/2))
	}
	return meaning.Value{Type: typ, Terms: p.read(h, typ)}
}

// The registers that a program may use. The first 128 VGPRs are those whose halves any encoding can name.
var available = map[isa.File]int{isa.VGPR: 128, isa.SGPR: 96}

func alignment(file isa.File, dwords int) int {
	if file == isa.SGPR && dwords > 2 {
		return 4
	}
	return min(dwords, 2)
}

func (p *problem) allocate(file isa.File, dwords int) isa.Operand {
	step := alignment(file, dwords)
	first := (p.used[file] + step - 1) / step * step
	if first+dwords > available[file] {
		p.fail(&skip{reason: "its result needs too many registers"})
		first = 0
	}
	p.used[file] = first + dwords
	return isa.Reg(file, first, dwords)
}

func wordOf(o isa.Operand, i int) symbolic.Register {
	return symbolic.Register{File: o.File, Index: o.Index + i}
}

// contents returns what an operand's registers hold now.
func (p *problem) contents(o isa.Operand) (h held) {
	if wordOf(o, 0) == sccRegister {
		word := p.Select(p.wave.Read(sccRegister), p.Const(32, 1<<32-1), p.Const(32, 0))
		return slices.Repeat(halvesOf(word, sccRegister), 2)
	}
	for i := range o.Dwords {
		h = append(h, halvesOf(p.wave.Read(wordOf(o, i)), wordOf(o, i))...)
	}
	if o.Half {
		return h[lang.Bit(o.OpSel):][:1]
	}
	return h
}

// isThere reports whether a half is in a register that still holds it.
func (p *problem) isThere(h half) bool {
	return h.in.File != 0 && h.in != sccRegister && p.wave.Read(h.in) == h.whole
}

// place returns registers of a file that hold a value.
func (p *problem) place(h held, file isa.File, dwords int) isa.Operand {
	key := placement{file, h[0], h[min(len(h), 2*dwords)-1], 2 * dwords}
	if o, ok := p.placed[key]; ok && dwords == 1 {
		return o
	}
	h = p.widened(h, 2*dwords)[:2*dwords]
	o := isa.Reg(file, h[0].in.Index, dwords)
	if h[0].in.File != file || o.Index%alignment(file, dwords) != 0 || slices.ContainsFunc(h, func(h half) bool { return !p.isThere(h) }) ||
		!slices.Equal(h, p.contents(o)) {
		o = p.copyOf(h, file)
	}
	p.placed[key] = o
	return o
}

// placeHalf returns a half of a VGPR that holds a value.
func (p *problem) placeHalf(h half) isa.Operand {
	o := isa.Reg(isa.VGPR, h.in.Index, 1)
	if h.in.File == isa.VGPR && p.isThere(h) {
		o.OpSel = h.offset != 0
	} else {
		o = p.place(held{h}, isa.VGPR, 1)
	}
	o.Half = true
	return o
}

// copyOf returns new registers that hold an even number of halves.
func (p *problem) copyOf(h held, file isa.File) isa.Operand {
	return p.copyTo(p.allocate(file, len(h)/2), h)
}

func (p *problem) copyTo(o isa.Operand, h held) isa.Operand {
	for i := range o.Dwords {
		p.fill(wordOf(o, i), h[2*i], h[2*i+1])
	}
	return o
}

// fill moves two halves to a new register. What no move can bring there is preset.
func (p *problem) fill(to symbolic.Register, low, high half) {
	register := func(r symbolic.Register) isa.Operand { return isa.Reg(r.File, r.Index, 1) }
	move := func(op isa.Op, operands ...isa.Operand) (isa.Inst, bool) {
		inst, err := p.chip.target.Build(op, operands, nil)
		return inst, err == nil
	}
	var inst isa.Inst
	var ok bool
	switch isWord := low.offset == 0 && high == (half{low.whole, 16, low.in}); {
	case isWord && low.in == sccRegister && p.contents(register(sccRegister))[0] == low:
		inst, ok = move("s_cselect_b32", register(to), isa.Const(1<<32-1), isa.Const(0))
	case isWord && p.isThere(low) && to.File == isa.VGPR:
		inst, ok = move("v_mov_b32", register(to), register(low.in))
	case isWord && p.isThere(low):
		inst, ok = move("s_mov_b32", register(to), register(low.in))
	}
	if ok {
		p.fail(p.execute(inst))
		return
	}
	var moves []isa.Inst
	start := held{low, high}
	for i, h := range start {
		if to.File != isa.VGPR || h.in.File != isa.VGPR || !p.isThere(h) {
			continue
		}
		dst := register(to)
		dst.Half, dst.OpSel = true, i == 1
		if inst, ok := move("v_mov_b16", dst, p.placeHalf(h)); ok {
			moves, start[i] = append(moves, inst), half{whole: p.Const(16, 0)}
		}
	}
	p.preset(to, p.join(start))
	for _, inst := range moves {
		p.fail(p.execute(inst))
	}
}
