package verify

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/symbolic"
	"github.com/tdgen/tdgen/internal/extract/meaning"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/sem/term"
)

// counterexample describes the wrong input that the terms' lanes hold, once the engine has confirmed it.
func (p *problem) counterexample() (*Counterexample, error) {
	if !slices.Contains(term.Inputs(p.wrong, p.met), p.Active) && !p.Active.Is(1) {
		fill(p.Active.Values(), 1)
	}
	lane := p.newSearch(0).shrink()
	if active := p.Active.Values(); active[0] == 0 && !term.CrossesLanes(p.wrong) {
		active[0] = 1 // two masks differ in the inactive lanes, but a wave has an active one too
	}
	c := &Counterexample{Attrs: p.chip.attrs, Setting: p.chip.describe(p.Mode)}
	for _, name := range slices.Sorted(maps.Keys(p.bound)) {
		v := p.settle(p.bound[name])
		if _, isChoice := p.choices.value(name); !isChoice || !v.Terms[0].Is(0) {
			c.Inputs = append(c.Inputs, Binding{name, p.inEachLane(v.Value)})
		}
	}
	if exec := p.evaluate(p.Ballot(p.Active))[0]; exec != 1<<p.Lanes-1 {
		c.Inputs = append(c.Inputs, Binding{"exec", hex(exec)})
	}
	add := func(setting string) { c.Setting = strings.TrimPrefix(c.Setting+", "+setting, ", ") }
	if slices.ContainsFunc(term.Inputs(p.wrong), func(t *term.Term) bool { return t != p.Active && p.inputs[t].name == "" && t.Values()[lane] != 0 }) {
		add("junk in a register")
	}
	if term.CrossesLanes(p.wrong) {
		add(fmt.Sprintf("in lane %d", lane))
	}
	c.Means, c.Gives = p.format(p.settle(value{Value: p.expected}).Value, lane), p.format(p.actual, lane)
	return c, p.replay(c)
}

// evaluate returns a term in each lane of the wave, with the first of the results that LLVM allows.
func (p *problem) evaluate(t *term.Term) []uint64 {
	t = p.underFirstChoice(t)
	p.Compile(t).Run(p.Lanes)
	return t.Values()[:p.Lanes]
}

func (p *problem) inEachLane(v meaning.Value) string {
	lanes := make([]string, p.Lanes)
	for lane := range lanes {
		lanes[lane] = p.format(v, lane)
	}
	if len(slices.Compact(slices.Clone(lanes))) == 1 {
		return lanes[0]
	}
	return "[" + strings.Join(lanes, " ") + "]"
}

func (p *problem) format(v meaning.Value, lane int) string {
	elements := make([]string, len(v.Terms))
	for i, t := range v.Terms {
		bits := p.evaluate(t)[lane]
		if elements[i] = hex(bits); v.Type.Element().HasArithmetic() && t.Bits() == int(v.Type.Bits) {
			elements[i] += " (" + formatFloat(v.Type.Element(), bits) + ")"
		}
	}
	if len(elements) == 1 {
		return elements[0]
	}
	return "<" + strings.Join(elements, ", ") + ">"
}

func hex(bits uint64) string {
	if bits < 10 {
		return strconv.FormatUint(bits, 10)
	}
	return fmt.Sprintf("%#x", bits)
}

func formatFloat(t lang.Type, bits uint64) string {
	switch x := t.Format.Value(bits); {
	case math.IsNaN(x) && bits&quietBit(t) == 0:
		return "signalling NaN"
	case math.IsNaN(x):
		return "NaN"
	default:
		text := strings.TrimPrefix(strconv.FormatFloat(x, 'g', -1, max(int(t.Bits), 32)), "+")
		if !strings.ContainsAny(text, ".eI") {
			text += ".0"
		}
		return strings.ToLower(text)
	}
}

// unconfirmed is the reason for a disagreement between the terms and the engine, which would be tdgen's own mistake.
const unconfirmed = "its sides differ, but the engine does not confirm that"

func unconfirmedf(format string, args ...any) error {
	return &skip{about: fmt.Sprintf(format, args...), reason: unconfirmed}
}

// replay adds the program to a counterexample, and runs it from its text as tdgen run would.
func (p *problem) replay(c *Counterexample) error {
	var operations []engine.Operation
	var code []isa.Inst
	for _, inst := range p.code {
		parsed, err := p.chip.target.Parse(inst.String())
		if err != nil {
			return unconfirmedf("%s: %v", inst, err)
		}
		operation, err := p.chip.operation(inst.Op()).Engine()
		if err != nil {
			return err
		}
		code, operations, c.Assembly = append(code, parsed), append(operations, operation), append(c.Assembly, inst.String())
	}
	executor, registers := engine.NewExecutor(p.chip.target, operations), new(engine.Registers)
	executor.Reset(registers)
	p.setRegisters(c, registers)
	for _, inst := range code {
		if err := executor.Execute(registers, inst); err != nil {
			return unconfirmedf("%v", err)
		}
	}
	for _, o := range p.outputs {
		c.Print = append(c.Print, isa.Operand{File: o.File, Index: o.Index, Dwords: o.Dwords, Half: o.Half, OpSel: o.OpSel}.String())
		if wordOf(o, 0) == sccRegister {
			c.Print[len(c.Print)-1] = "scc"
		}
		for i := range o.Dwords {
			if r := wordOf(o, i); !slices.Equal(p.evaluate(p.wave.Read(r)), lanesOf(registers, r, p.Lanes)) {
				return unconfirmedf("%s in %s", nameOfRegister(r), strings.Join(c.Assembly, "; "))
			}
		}
	}
	return nil
}

func (p *problem) setRegisters(c *Counterexample, registers *engine.Registers) {
	if p.Mode != registers.Mode {
		registers.Mode, c.Set = p.Mode, append(c.Set, Binding{"mode", hex(uint64(p.Mode))})
	}
	if exec := p.evaluate(p.Ballot(p.Active))[0]; exec != registers.Exec {
		registers.Exec, c.Set = exec, append(c.Set, Binding{"exec", hex(exec)})
	}
	for _, preset := range p.presets {
		lanes, r := p.evaluate(preset.value), preset.register
		if r.File != isa.VGPR || len(slices.Compact(slices.Clone(lanes))) == 1 {
			lanes = lanes[:1]
		}
		texts := make([]string, len(lanes))
		for lane, v := range lanes {
			texts[lane] = hex(v)
		}
		if text := strings.Join(texts, ","); text != "0" {
			c.Set = append(c.Set, Binding{nameOfRegister(r), text})
		}
		switch v := lanes[0]; {
		case r.File == isa.VGPR:
			for lane := range p.Lanes {
				registers.V[r.Index][lane] = uint32(lanes[lane%len(lanes)])
			}
		case r.File == isa.SGPR:
			registers.S[r.Index] = uint32(v)
		case r.Index == isa.SCC:
			registers.SCC = v != 0
		case r.Index == isa.M0:
			registers.M0 = uint32(v)
		case r.Index == isa.VCCLo || r.Index == isa.VCCHi:
			registers.VCC |= v << (32 * (r.Index - isa.VCCLo))
		}
	}
}

func nameOfRegister(r symbolic.Register) string {
	if r == sccRegister {
		return "scc"
	}
	return isa.Reg(r.File, r.Index, 1).String()
}

// lanesOf returns a register of the result, which is a VGPR, an SGPR or SCC.
func lanesOf(registers *engine.Registers, r symbolic.Register, count int) []uint64 {
	lanes := make([]uint64, count)
	for lane := range lanes {
		switch r.File {
		case isa.VGPR:
			lanes[lane] = uint64(registers.V[r.Index][lane])
		case isa.SGPR:
			lanes[lane] = uint64(registers.S[r.Index])
		default:
			lanes[lane] = lang.Bit(registers.SCC)
		}
	}
	return lanes
}
