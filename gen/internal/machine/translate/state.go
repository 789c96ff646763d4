package translate

import (
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

func special(index int) word { return word{bank: micro.Specials, n: uint32(index)} }

// A stateRegister is a piece of writable state that lives among the special registers.
type stateRegister struct {
	name   string
	index  int
	isMask bool // it has as many words as the wave needs
}

var stateRegisters = [...]stateRegister{
	{"exec", isa.ExecLo, true}, {"vcc", isa.VCCLo, true}, {"scc", micro.SCC, true},
	{"m0", isa.M0, false}, {"mode", micro.Mode, false}, {"flat_scratch", isa.FlatScratchLo, false},
}

func (t *run) stateWords(r stateRegister) []word {
	if r.isMask {
		return t.consecutive(special(r.index), t.lanes/32)
	}
	return t.consecutive(special(r.index), lang.States[r.name].Type.Words())
}

func (t *run) execMask() value {
	return value{Type: lang.Bool, words: t.consecutive(special(isa.ExecLo), t.lanes/32), perLane: true}
}

// declareState starts the variables with the writable state that the statements mention.
func (t *run) declareState() {
	t.variables = t.variables[:0]
	for _, r := range stateRegisters {
		if !t.semantics.asks[question{name: r.name}] {
			continue
		}
		v := value{Type: lang.States[r.name].Type, words: t.stateWords(r)}
		if v.Type != lang.Bool {
			v = t.resize(v.Type, v.as(lang.Uint(32*len(v.words))))
		}
		t.declare(r.name, v)
	}
	if t.semantics.asks[question{name: "pc"}] {
		t.needsMachine("program counter")
		t.declare("pc", t.constant(lang.U64, t.next))
	}
}

// needsMachine refuses an instruction that needs more than registers, where there is no more.
func (t *run) needsMachine(part string) {
	if t.RegistersOnly {
		refuse("a wave has no %s", part)
	}
}

// fixedState returns the state that cannot be assigned.
func (t *run) fixedState(name string) value {
	switch name {
	case "lane":
		return t.laneConstant(func(lane int) int { return lane })
	case "active":
		if t.shuffle.used {
			return t.active
		}
		return t.execMask()
	case "wave_size":
		return t.u32(t.lanes)
	case "generation":
		return t.u32(t.Processor.Generation())
	case "clamp":
		return t.truth(t.inst.setting(isa.FieldClamp) != 0)
	}
	refuse("its code reads the unknown name %s", name)
	return value{}
}

func (t *run) writeState() {
	for _, r := range stateRegisters {
		if i := t.find(r.name); i >= 0 && t.variables[i].assigned {
			if r.index == isa.FlatScratchLo {
				t.needsMachine("flat_scratch")
			}
			t.writeScalars(r.name, t.stateWords(r), t.variables[i].value)
			t.result.SetsMode = t.result.SetsMode || r.index == micro.Mode
		}
	}
	if i := t.find("pc"); i >= 0 && t.variables[i].assigned {
		if t.jump = t.variables[i].value; t.jump.varies() {
			refuse("the lanes would give pc different values")
		}
	}
}

func (t *run) writeScalars(name string, registers []word, v value) {
	if v.varies() {
		refuse("the lanes would give %s different values", name)
	}
	words := t.pack(v)
	for i, register := range registers {
		from := literalWord(0)
		if i < len(words) {
			from = words[i]
		}
		t.writes = append(t.writes, write{to: register, from: from})
	}
}
