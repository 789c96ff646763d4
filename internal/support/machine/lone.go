package machine

import (
	"fmt"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/support/machine/micro"
	"github.com/tdgen/tdgen/internal/support/machine/translate"
	"github.com/tdgen/tdgen/internal/support/machine/vector"
)

// mostRemembered is how many instructions a Lone keeps the translations of.
const mostRemembered = 1 << 14

// A Lone is a wave that is handed its instructions one by one, and has nothing
// but its registers. The VGPRs and SGPRs are its user's.
type Lone struct {
	temporaries micro.Temporaries
	Wave

	translator translate.Translator
	constants  micro.Constants
	ops        []micro.Op
	known      map[isa.Inst]*Translation
	previous   *Translation
}

// A Translation is an instruction that a Lone can execute, until that translates another.
type Translation struct {
	inst       isa.Inst
	first, end int
	successor  *Translation // what followed it last time, which in a loop saves the search
}

// NewLone returns a wave for a processor's instructions.
func NewLone(p translate.Processor, meaning func(isa.Op) (*translate.Meaning, error), vgprs []micro.Register, sgprs *[micro.SGPRCount]uint32) *Lone {
	l := &Lone{known: map[isa.Inst]*Translation{}, previous: new(Translation)}
	l.translator = translate.Translator{Processor: p, Meaning: meaning, Constants: &l.constants, VGPRs: len(vgprs), RegistersOnly: true}
	traits := traitsOf(p)
	l.traits, l.VGPRs, l.SGPRs = &traits, vgprs, sgprs[:]
	l.SetLanes(p.WaveSize())
	l.attach(&l.temporaries)
	l.SetSpecial64(isa.ExecLo, 1<<l.Lanes-1)
	l.SetModeRegister(traits.floats.DefaultMode())
	return l
}

// Expected returns an instruction's translation if it is the one that came next last time, and otherwise nil.
func (l *Lone) Expected(inst *isa.Inst) *Translation {
	next := l.previous.successor
	if next == nil || next.inst != *inst {
		return nil
	}
	l.previous = next
	return next
}

// Translate returns an instruction's translation, which it remembers.
func (l *Lone) Translate(inst isa.Inst) (*Translation, error) {
	t := l.known[inst]
	if t == nil {
		l.makeRoom()
		ops, result, err := l.translator.Inst(l.ops, inst, 0)
		if err != nil {
			return nil, err
		}
		t = l.keep(ops)
		if result.SetsMode && !readsRegisters(inst) {
			if err := l.try(t); err != nil {
				return nil, err
			}
		}
		t.inst, l.known[inst] = inst, t
	}
	l.previous.successor, l.previous = t, t
	return t, nil
}

// TranslateUnencoded is Translate for an operation on operands that no encoding need have.
func (l *Lone) TranslateUnencoded(in translate.Instruction) (*Translation, error) {
	l.makeRoom()
	ops, _, err := l.translator.Instructions(l.ops, []translate.Instruction{in}, 0)
	if err != nil {
		return nil, err
	}
	return l.keep(ops), nil
}

func (l *Lone) makeRoom() {
	if len(l.known) >= mostRemembered || l.constants.Full() {
		clear(l.known)
		l.ops, l.constants, l.previous = l.ops[:0], micro.Constants{}, new(Translation)
	}
}

func (l *Lone) keep(ops []micro.Op) *Translation {
	t := &Translation{first: len(l.ops), end: len(ops)}
	l.ops = ops
	vector.Bind(ops[t.first:])
	l.UseConstants(&l.constants)
	return t
}

func readsRegisters(inst isa.Inst) bool {
	for o := range inst.Operands() {
		if o.File != isa.Constant && !o.Implicit {
			return true
		}
	}
	return false
}

// try executes a translation that changes only special registers, and undoes it.
func (l *Lone) try(t *Translation) error {
	saved := l.Specials
	err := l.Execute(t)
	l.Specials = saved
	l.SetModeRegister(saved[micro.Mode])
	return err
}

// Execute executes a translation. It refuses one that would make MODE move VGPR numbers.
func (l *Lone) Execute(t *Translation) error {
	mode := l.Specials[micro.Mode]
	if fault := l.runOps(l.ops, t.first, t.end); fault != nil {
		return fault.Err
	}
	if set := l.Specials[micro.Mode] &^ mode; set != 0 && l.traits.movesVGPRs(set) {
		l.SetModeRegister(mode)
		return fmt.Errorf("%w: the MODE bits %#x change how vector instructions find their registers", translate.ErrNoSemantics, set)
	}
	return nil
}
