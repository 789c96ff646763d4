package machine

import (
	"slices"
	"sync"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/machine/translate"
	"github.com/tdgen/tdgen/gen/internal/machine/vector"
	"github.com/tdgen/tdgen/gen/isa"
)

// A Translation is an instruction that any Executor of its processor can execute.
type Translation struct {
	ops       []micro.Op
	constants micro.Constants

	// OnlyExecAndMode says that it writes no special register, and reads only these.
	OnlyExecAndMode bool
}

// How many translations all Executors share, and of how many targets. An
// instruction keeps its target alive, which takes megabytes.
const (
	mostShared        = 1 << 16
	mostSharedTargets = 8
)

// A simulator's waves run the same code, and translating takes far longer than executing.
var shared = struct {
	sync.RWMutex
	translations map[sharedKey]*Translation
	targets      map[*isa.Target]bool
}{translations: map[sharedKey]*Translation{}, targets: map[*isa.Target]bool{}}

type sharedKey struct {
	processor translate.Processor
	inst      isa.Inst
	semantics [2]*translate.Semantics
}

func (e *Executor) translateShared(inst isa.Inst) (*Translation, error) {
	key, halves := sharedKey{processor: e.translator.Processor, inst: inst}, [2]isa.Inst{inst, inst}
	if x, y, isDual := inst.Dual(); isDual {
		halves = [2]isa.Inst{x, y}
	}
	for i := range halves {
		m, err := e.translator.SemanticsOf(halves[i].Op())
		if err != nil || m == nil {
			return e.translate(inst)
		}
		key.semantics[i] = m
	}
	shared.RLock()
	t := shared.translations[key]
	shared.RUnlock()
	if t != nil {
		return t, nil
	}
	t, err := e.translate(inst)
	if err == nil {
		shared.Lock()
		defer shared.Unlock()
		if len(shared.translations) >= mostShared || len(shared.targets) >= mostSharedTargets && !shared.targets[inst.Target()] {
			clear(shared.translations)
			clear(shared.targets)
		}
		shared.translations[key], shared.targets[inst.Target()] = t, true
	}
	return t, err
}

func (e *Executor) translate(inst isa.Inst) (*Translation, error) {
	t := new(Translation)
	e.translator.Constants = &t.constants
	ops, result, err := e.translator.Inst(nil, inst, 0)
	if t.finish(ops); err == nil && result.SetsMode && !readsRegisters(inst) {
		err = e.try(t)
	}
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
func (e *Executor) try(t *Translation) error {
	saved := e.Specials
	err := e.Execute(t)
	e.Specials = saved
	e.SetModeRegister(saved[micro.Mode])
	return err
}
