// Package symbolic executes instructions on terms in place of numbers, for
// tdgen's own checks. It translates them as package engine does, so a check
// sees the same modifiers and halves as a kernel.
//
// Its types are internal to tdgen, so other modules cannot use it. It is here
// because only packages under gen may import the engine's parts.
package symbolic

import (
	"fmt"
	"sync"

	"github.com/tdgen/tdgen/gen/internal/machine"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/machine/translate"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/sem/term"
)

// A Machine translates a target's instructions. It is safe for concurrent use.
type Machine struct {
	target       *isa.Target
	definitionOf func(isa.Op) (*lang.Definition, error)
	translations sync.Map // by isa.Inst
}

type translation struct {
	ops       []micro.Op
	constants micro.Constants
	err       error
	features  []string // that it depends on
}

// A witness is a target that notes which of its features are asked for.
type witness struct {
	*isa.Target
	features *[]string
}

func (w witness) HasFeature(name string) bool {
	*w.features = append(*w.features, name)
	return w.Target.HasFeature(name)
}

// NewMachine returns a machine for a target. definitionOf gives nil for an operation without semantics.
func NewMachine(target *isa.Target, definitionOf func(isa.Op) (*lang.Definition, error)) *Machine {
	return &Machine{target: target, definitionOf: definitionOf}
}

// Processor returns what terms need to know of the target.
func (m *Machine) Processor() term.Processor {
	return term.Processor{Processor: machine.FloatsOf(m.target), Lanes: m.target.WaveSize(), HasFeature: m.target.HasFeature}
}

func (m *Machine) translate(inst isa.Inst) *translation {
	if known, ok := m.translations.Load(inst); ok {
		return known.(*translation)
	}
	t := new(translation)
	translator := translate.Translator{
		Processor: witness{m.target, &t.features}, Constants: &t.constants, VGPRs: machine.ExecutorVGPRs, SGPRs: micro.SGPRCount, RegistersOnly: true,
		SemanticsOf: func(op isa.Op) (*translate.Semantics, error) {
			def, err := m.definitionOf(op)
			if def == nil {
				return nil, err
			}
			return translate.NewSemantics(def, nil), nil
		},
	}
	t.ops, _, t.err = translator.Inst(nil, inst, 0)
	t.constants.Seal()
	m.translations.Store(inst, t)
	return t
}

// A Register is a word of a wave, or SCC, which has one bit.
type Register struct {
	File  isa.File
	Index int
}

// A Wave holds a term in each register. It starts with the builder's active lanes and MODE.
type Wave struct {
	*term.Builder
	machine *Machine
	initial func(Register) *term.Term
	words   map[micro.Ref]*term.Term
	frame   micro.Frame // for its constants
}

// NewWave returns a wave. initial is asked once for each register that is read before it is set.
func (m *Machine) NewWave(b *term.Builder, initial func(Register) *term.Term) *Wave {
	w := &Wave{Builder: b, machine: m, initial: initial, words: map[micro.Ref]*term.Term{}}
	w.store(pairAt(micro.At(micro.Specials, isa.ExecLo)), b.Resize(b.Ballot(b.Active), 64))
	w.words[micro.At(micro.Specials, micro.Mode)] = b.Const(32, uint64(b.Mode))
	return w
}

var scc = micro.At(micro.Specials, micro.SCC)

func pairAt(r micro.Ref) micro.Pair { return micro.Pair{Lo: r, Hi: r.Plus(1)} }

func refOf(r Register) micro.Ref {
	switch {
	case r.File == isa.VGPR:
		return micro.At(micro.Src0VGPRs, r.Index)
	case r.File == isa.SGPR:
		return micro.At(micro.SGPRs, r.Index)
	case r.Index == isa.SCC:
		return scc
	}
	return micro.At(micro.Specials, r.Index)
}

// plain returns a register of the VGPRs in their first view.
func plain(r micro.Ref) micro.Ref {
	if r.Bank().IsVGPR() {
		return r - micro.Ref(r.Bank()) + micro.Ref(micro.Src0VGPRs)
	}
	return r
}

// Read returns what a register holds.
func (w *Wave) Read(r Register) *term.Term {
	if refOf(r) == scc {
		return w.mask(scc)
	}
	return w.word(refOf(r))
}

// Set gives a register a value in all lanes.
func (w *Wave) Set(r Register, t *term.Term) {
	if refOf(r) == scc {
		w.setUniformBool(pairAt(scc), t)
		return
	}
	w.words[refOf(r)] = t
}

func (w *Wave) word(r micro.Ref) *term.Term {
	r = plain(r)
	if t := w.words[r]; t != nil {
		return t
	}
	first := micro.At(r.Bank(), 0)
	register := Register{isa.Special, int((r - first) / (first.Plus(1) - first))}
	switch {
	case r.Bank() == micro.ScalarConstants:
		return w.Const(32, uint64(*w.frame.Word(r)))
	case r.Bank() == micro.VectorConstants:
		return w.laneConstant(w.frame.Vector(r))
	case r.Bank() == micro.ScalarTemporaries || r.Bank() == micro.VectorTemporaries:
		return w.Const(32, 0) // only an arm that is not taken reads one before it is set
	case r.Bank() == micro.SGPRs:
		register.File = isa.SGPR
	case r.Bank().IsVector():
		register.File = isa.VGPR
	case r == scc || r == scc.Plus(1):
		register.Index = isa.SCC
	}
	w.Set(register, w.initial(register))
	return w.words[r]
}

func (w *Wave) laneConstant(lanes *micro.Register) *term.Term {
	t, numbered := w.Const(32, uint64(lanes[0])), true
	for lane, v := range lanes[:w.Lanes] {
		numbered = numbered && v == uint32(lane)
	}
	if numbered {
		return w.Lane()
	}
	for lane, v := range lanes[:w.Lanes] {
		if v != lanes[0] {
			t = w.Select(w.Eq(w.Lane(), w.Const(32, uint64(lane))), w.Const(32, uint64(v)), t)
		}
	}
	return t
}

func (w *Wave) load(p micro.Pair, bits int) *term.Term {
	if bits > 32 {
		return w.Resize(w.Concat(w.word(p.Hi), w.word(p.Lo)), bits)
	}
	return w.Resize(w.word(p.Lo), bits)
}

func (w *Wave) mask(r micro.Ref) *term.Term { return w.OwnBit(w.load(pairAt(r), w.Lanes)) }

func (w *Wave) store(p micro.Pair, t *term.Term) {
	if t.Bits() > 32 {
		w.words[plain(p.Hi)] = w.Extract(w.Resize(t, 64), 32, 32)
	}
	w.words[plain(p.Lo)] = w.Resize(t, 32)
}

func (w *Wave) setUniformBool(p micro.Pair, holds *term.Term) {
	word := w.Select(holds, w.Const(32, 1<<32-1), w.Const(32, 0))
	w.words[p.Hi], w.words[p.Lo] = word, word
}

// Execute executes one instruction. It asks the builder for each feature that
// matters to it, so that the builder's owner can tell which processors are alike.
func (w *Wave) Execute(inst isa.Inst) error {
	t := w.machine.translate(inst)
	for _, name := range t.features {
		w.HasFeature(name)
	}
	if t.err != nil {
		return t.err
	}
	w.frame.UseConstants(&t.constants)
	for i := range t.ops {
		switch op := &t.ops[i]; op.Form {
		case micro.Skip: // it saves work, and changes no result
		case micro.Once:
			if result := w.compute(op); op.Result == lang.Bool {
				w.setUniformBool(op.Dst, result)
			} else {
				w.store(op.Dst, result)
			}
		case micro.Lanes:
			if result := w.compute(op); op.Result == lang.Bool {
				w.store(pairAt(op.Dst.Lo), w.Ballot(w.And(result, w.mask(op.Mask))))
			} else {
				w.storeInLanes(op, result)
			}
		case micro.Broadcast:
			w.storeInLanes(op, w.word(op.Args[0].Lo))
		case micro.Shuffle:
			w.storeInLanes(op, w.FromLane(w.word(op.Args[0].Lo), w.word(op.Args[1].Lo)))
		case micro.ReadLane:
			w.store(op.Dst, w.FromLane(w.word(op.Args[0].Lo), w.word(op.Args[1].Lo)))
		default:
			return fmt.Errorf("%s does more than compute registers from registers", inst.Mnemonic())
		}
	}
	return nil
}

func (w *Wave) compute(op *micro.Op) *term.Term {
	var args []*term.Term
	for i, t := range op.Params {
		switch {
		case t == lang.Bool:
			args = append(args, w.mask(op.Args[i].Lo))
		case t.Bits > 0:
			args = append(args, w.load(op.Args[i], int(t.Bits)))
		}
	}
	var generic lang.Type
	if i := op.Op.Overloads()[0].GenericIndex(); i >= 0 {
		generic = op.Params[i]
	}
	return w.Apply(op.Op, generic, op.Result, args...)
}

// storeInLanes leaves alone the lanes of a register that are outside the operation's mask.
func (w *Wave) storeInLanes(op *micro.Op, t *term.Term) {
	if written := w.mask(op.Mask); op.Dst.Lo.Bank() != micro.VectorTemporaries && !written.Is(1) {
		bits := (t.Bits() + 31) / 32 * 32
		t = w.Select(written, w.Resize(t, bits), w.load(op.Dst, bits))
	}
	w.store(op.Dst, t)
}
