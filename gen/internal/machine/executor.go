package machine

import (
	"fmt"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/machine/translate"
	"github.com/tdgen/tdgen/gen/internal/machine/vector"
	"github.com/tdgen/tdgen/gen/isa"
)

// mostRemembered is how many translations an Executor keeps.
const mostRemembered = 1 << 14

// An Executor is handed instructions one by one, and has nothing but registers.
// The VGPRs and SGPRs are its user's.
type Executor struct {
	temporaries micro.Temporaries
	State

	translator translate.Translator
	known      map[isa.Inst]*remembered
	previous   *remembered
}

type remembered struct {
	inst isa.Inst
	*Translation
	successor *remembered // what followed it last time, which in a loop saves the search
}

// ExecutorVGPRs is how many VGPRs an Executor works on.
const ExecutorVGPRs = 256

// NewExecutor returns an executor of a processor's instructions. Those that are given the same Semantics share their translations.
func NewExecutor(p translate.Processor, semanticsOf func(isa.Op) (*translate.Semantics, error)) *Executor {
	e := &Executor{known: map[isa.Inst]*remembered{}, previous: new(remembered)}
	e.translator = translate.Translator{Processor: p, SemanticsOf: semanticsOf, VGPRs: ExecutorVGPRs, SGPRs: micro.SGPRCount, RegistersOnly: true}
	traits := traitsOf(p)
	e.traits = &traits
	e.SetLanes(p.WaveSize())
	e.SetSpecial64(isa.ExecLo, 1<<e.Lanes-1)
	e.SetModeRegister(traits.floats.DefaultMode())
	return e
}

// Use sets the registers to work on.
func (e *Executor) Use(vgprs *[ExecutorVGPRs]micro.Register, sgprs *[micro.SGPRCount]uint32) {
	e.VGPRs, e.SGPRs = vgprs[:], sgprs[:]
	e.attach(&e.temporaries)
}

// Expected returns an instruction's translation if it is the one that came next last time, and otherwise nil.
func (e *Executor) Expected(inst *isa.Inst) *Translation {
	next := e.previous.successor
	if next == nil || next.inst != *inst {
		return nil
	}
	e.previous = next
	return next.Translation
}

// Translate returns an instruction's translation, which it remembers.
func (e *Executor) Translate(inst isa.Inst) (*Translation, error) {
	r := e.known[inst]
	if r == nil {
		t, err := e.translateShared(inst)
		if err != nil {
			return nil, err
		}
		if len(e.known) >= mostRemembered {
			clear(e.known)
			e.previous = new(remembered)
		}
		r = &remembered{inst: inst, Translation: t}
		e.known[inst] = r
	}
	e.previous.successor, e.previous = r, r
	return r.Translation, nil
}

// Execute executes a translation. It refuses one that would make MODE move VGPR numbers.
func (e *Executor) Execute(t *Translation) error {
	if len(t.ops) == 0 {
		return nil
	}
	mode := e.Specials[micro.Mode]
	e.UseConstants(&t.constants)
	at, done := vector.Run(&e.Frame, t.ops, 0, len(t.ops))
	if at == len(t.ops) {
		return nil
	}
	at, err := e.perform(t.ops, at, done)
	if err == nil {
		err = e.runOps(t.ops, at, len(t.ops))
	}
	if err != nil {
		return err
	}
	if set := e.Specials[micro.Mode] &^ mode; set != 0 && e.traits.movesVGPRs(set) {
		e.SetModeRegister(mode)
		return fmt.Errorf("%w: the MODE bits %#x change how vector instructions find their registers", translate.ErrNoSemantics, set)
	}
	return nil
}
