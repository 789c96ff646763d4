package machine

import (
	"fmt"
	"slices"
	"sync"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/machine/translate"
	"github.com/tdgen/tdgen/gen/internal/machine/vector"
	"github.com/tdgen/tdgen/gen/isa"
)

// How many translations a Lone keeps, and how many all of them share.
const (
	mostRemembered = 1 << 14
	mostShared     = 1 << 16
)

// A Lone is a wave that is handed its instructions one by one, and has nothing
// but its registers. The VGPRs and SGPRs are its user's.
type Lone struct {
	temporaries micro.Temporaries
	Wave

	translator translate.Translator
	known      map[isa.Inst]*remembered
	previous   *remembered
}

// A Translation is an instruction that any Lone of its processor can execute.
type Translation struct {
	ops       []micro.Op
	constants micro.Constants

	// OnlyExecAndMode says that it writes no special register, and reads only these.
	OnlyExecAndMode bool
}

type remembered struct {
	inst isa.Inst
	*Translation
	successor *remembered // what followed it last time, which in a loop saves the search
}

// A simulator's waves run the same code, and translating takes far longer than executing.
var shared = struct {
	sync.RWMutex
	translations map[sharedKey]*Translation
}{translations: map[sharedKey]*Translation{}}

type sharedKey struct {
	processor translate.Processor
	inst      isa.Inst
	meanings  [2]*translate.Meaning
}

// NewLone returns a wave for a processor's instructions. Waves that are given the same Meanings share their translations.
func NewLone(p translate.Processor, meaning func(isa.Op) (*translate.Meaning, error), vgprs []micro.Register, sgprs *[micro.SGPRCount]uint32) *Lone {
	l := &Lone{known: map[isa.Inst]*remembered{}, previous: new(remembered)}
	l.translator = translate.Translator{Processor: p, Meaning: meaning, VGPRs: len(vgprs), RegistersOnly: true}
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
	return next.Translation
}

// Translate returns an instruction's translation, which it remembers.
func (l *Lone) Translate(inst isa.Inst) (*Translation, error) {
	r := l.known[inst]
	if r == nil {
		t, err := l.translateShared(inst)
		if err != nil {
			return nil, err
		}
		if len(l.known) >= mostRemembered {
			clear(l.known)
			l.previous = new(remembered)
		}
		r = &remembered{inst: inst, Translation: t}
		l.known[inst] = r
	}
	l.previous.successor, l.previous = r, r
	return r.Translation, nil
}

func (l *Lone) translateShared(inst isa.Inst) (*Translation, error) {
	key, halves := sharedKey{processor: l.translator.Processor, inst: inst}, [2]isa.Inst{inst, inst}
	if x, y, isDual := inst.Dual(); isDual {
		halves = [2]isa.Inst{x, y}
	}
	for i := range halves {
		m, err := l.translator.Meaning(halves[i].Op())
		if err != nil || m == nil || m.Native != nil && m.Native.OfOneWave {
			return l.translate(inst)
		}
		key.meanings[i] = m
	}
	shared.RLock()
	t := shared.translations[key]
	shared.RUnlock()
	if t != nil {
		return t, nil
	}
	t, err := l.translate(inst)
	if err == nil {
		shared.Lock()
		defer shared.Unlock()
		if len(shared.translations) >= mostShared {
			clear(shared.translations)
		}
		shared.translations[key] = t
	}
	return t, err
}

func (l *Lone) translate(inst isa.Inst) (*Translation, error) {
	t := new(Translation)
	l.translator.Constants = &t.constants
	ops, result, err := l.translator.Inst(nil, inst, 0)
	if t.finish(ops); err == nil && result.SetsMode && !readsRegisters(inst) {
		err = l.try(t)
	}
	return t, err
}

// TranslateUnencoded translates an operation on operands that no encoding need have.
func (l *Lone) TranslateUnencoded(in translate.Instruction) (*Translation, error) {
	t := new(Translation)
	l.translator.Constants = &t.constants
	ops, _, err := l.translator.Instructions(nil, []translate.Instruction{in}, 0)
	t.finish(ops)
	return t, err
}

func (t *Translation) finish(ops []micro.Op) {
	t.ops, t.OnlyExecAndMode = ops, !slices.ContainsFunc(ops, usesSpecials)
	t.constants.Seal()
	vector.Bind(ops)
}

func usesSpecials(op micro.Op) bool {
	exec := micro.At(micro.Specials, isa.ExecLo)
	for _, read := range [...]micro.Ref{op.Mask, op.Args[0].Lo, op.Args[0].Hi, op.Args[1].Lo, op.Args[1].Hi, op.Args[2].Lo, op.Args[2].Hi} {
		if read.Bank() == micro.Specials && read != exec && read != exec.Plus(1) {
			return true
		}
	}
	return op.Form == micro.Effect || op.Dst.Lo.Bank() == micro.Specials || op.Dst.Hi.Bank() == micro.Specials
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
	if len(t.ops) == 0 {
		return nil
	}
	mode := l.Specials[micro.Mode]
	l.UseConstants(&t.constants)
	at, done := vector.Run(&l.Frame, t.ops, 0, len(t.ops))
	if at == len(t.ops) {
		return nil
	}
	at, fault := l.perform(t.ops, at, done)
	if fault == nil {
		fault = l.runOps(t.ops, at, len(t.ops))
	}
	if fault != nil {
		return fault.Err
	}
	if set := l.Specials[micro.Mode] &^ mode; set != 0 && l.traits.movesVGPRs(set) {
		l.SetModeRegister(mode)
		return fmt.Errorf("%w: the MODE bits %#x change how vector instructions find their registers", translate.ErrNoSemantics, set)
	}
	return nil
}
