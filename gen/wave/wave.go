package wave

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/internal/machine"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/machine/translate"
	"github.com/tdgen/tdgen/gen/isa"
)

// A Register is a vector register: one word for each lane. A wave of 32 lanes
// uses the first half.
type Register [64]uint32

// A Wave is the registers of one wave, which may be read and set between
// instructions. Make one with [New]. It is not safe for concurrent use.
type Wave struct {
	V         [256]Register
	S         [106]uint32
	Exec, VCC uint64 // a bit for each lane
	M0        uint32
	SCC       bool
	Mode      uint32 // the MODE register, which controls floating point
	Ended     bool   // set by an instruction that ends the program

	target     *isa.Target
	operations []Operation
	generated  []engine.Operation // in place of operations
	runner     *runner
}

// A runner is the machine behind a Wave. It points into the wave, so a copy of that needs its own.
type runner struct {
	*machine.Lone
	owner *Wave
	frame Frame // for kernels

	floats     Floats
	floatsMode uint32
	inner      *kernelMachine
}

// ErrNoSemantics is wrapped by the error for an instruction that cannot be
// executed. That includes all that need more than a Wave has, such as memory.
var ErrNoSemantics = translate.ErrNoSemantics

// New returns a wave that executes a target's instructions. Of two operations
// with one Op, the later counts. Every lane is active, the registers are zero,
// and Mode is that of a compute kernel: round to nearest even, keep denormals
// and, where the processor has them, IEEE and DX10_CLAMP.
func New(target *isa.Target, operations []Operation) *Wave {
	w := &Wave{target: target, operations: operations, Exec: 1<<target.WaveSize() - 1, Mode: machine.FloatsOf(target).DefaultMode()}
	w.start()
	return w
}

// NewFrom is New(target, Adapt(operations)), without the cost of adapting them all.
func NewFrom(target *isa.Target, operations []engine.Operation) *Wave {
	w := New(target, nil)
	w.generated = operations
	return w
}

func (w *Wave) start() {
	r := &runner{owner: w}
	vgprs := unsafe.Slice((*micro.Register)(&w.V[0]), len(w.V))
	r.Lone = machine.NewLone(w.target, translate.Meanings(r.meaning), vgprs, &w.S)
	r.floats, r.floatsMode = floatsOf(&r.Env), r.Specials[micro.Mode]
	w.runner = r
}

// Lanes returns the number of lanes, 32 or 64.
func (w *Wave) Lanes() int {
	if w.target == nil {
		return 0
	}
	return w.target.WaveSize()
}

// Check returns the error that Execute would, and changes no register. The wave
// then remembers the instruction.
func (w *Wave) Check(inst isa.Inst) error {
	_, err := w.translate(&inst)
	return err
}

func (w *Wave) translate(inst *isa.Inst) (*machine.Translation, error) {
	switch t := inst.Target(); {
	case t == nil || w.target == nil:
		return nil, errors.New("a zero Inst or Wave cannot execute")
	case t != w.target && (t.Name() != w.target.Name() || t.WaveSize() != w.Lanes()):
		return nil, fmt.Errorf("%s is for %s with %d lanes, but the wave is for %s with %d",
			inst.Mnemonic(), t.Name(), t.WaveSize(), w.target.Name(), w.Lanes())
	case w.runner.owner != w:
		w.start()
	}
	return w.runner.Translate(*inst)
}

// Execute executes one instruction. If it returns an error, no register has changed.
//
// A wave remembers up to 16,384 instructions, and executes those without allocating.
func (w *Wave) Execute(inst isa.Inst) (err error) {
	var t *machine.Translation
	if w.runner != nil && w.runner.owner == w {
		t = w.runner.Expected(&inst)
	}
	if t == nil {
		if t, err = w.translate(&inst); err != nil {
			return err
		}
	}
	m := w.runner.Lone
	if t.OnlyExecAndMode && w.Mode == m.Specials[micro.Mode] {
		m.SetSpecial64(isa.ExecLo, w.Exec)
		return m.Execute(t)
	}
	w.copyTo(m)
	if err = m.Execute(t); err == nil {
		w.copyFrom(m)
	}
	return err
}

func (w *Wave) copyTo(m *machine.Lone) {
	m.SetSpecial64(isa.ExecLo, w.Exec)
	m.SetSpecial64(isa.VCCLo, w.VCC)
	m.SetSpecial64(micro.SCC, -Bit(w.SCC))
	m.Specials[isa.M0], m.Status = w.M0, machine.Ready
	if w.Mode != m.Specials[micro.Mode] {
		m.SetModeRegister(w.Mode)
	}
}

func (w *Wave) copyFrom(m *machine.Lone) {
	w.Exec, w.VCC, w.SCC = m.Special64(isa.ExecLo), m.Special64(isa.VCCLo), m.Specials[micro.SCC] != 0
	w.M0, w.Mode, w.Ended = m.Specials[isa.M0], m.Specials[micro.Mode], w.Ended || m.Status == machine.Ended
}

// Run executes a program until it ends or runs out. If Check refuses any of
// its instructions, none is executed.
func (w *Wave) Run(program []isa.Inst) error {
	for i, inst := range program {
		if err := w.Check(inst); err != nil {
			return fmt.Errorf("instruction %d: %w", i+1, err)
		}
	}
	w.Ended = false
	for _, inst := range program {
		if err := w.Execute(inst); err != nil || w.Ended {
			return err
		}
	}
	return nil
}
