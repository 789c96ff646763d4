package wave

import (
	"errors"
	"fmt"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
)

// A Register is a vector register: one word for each lane. A wave of 32 lanes
// uses the first half.
type Register = [64]uint32

// A Wave is [engine.Registers], which may be read and set between instructions,
// with an [engine.Executor] of its own. Make one with [New]. It is not safe for concurrent use.
type Wave struct {
	engine.Registers

	target     *isa.Target
	operations []engine.Operation
	executor   *engine.Executor
	owner      *Wave // a copy of the wave makes another executor, so that the two can run at once
}

// ErrNoSemantics is wrapped by the error for an instruction that cannot be
// executed. That includes all that need more than a Wave has, such as memory.
var ErrNoSemantics = engine.ErrNoSemantics

var errZero = errors.New("a zero Wave cannot execute")

// New returns a wave that executes a target's instructions, as [engine.Executor.Reset]
// leaves it. Of two operations with one Op, the later counts. The caller must not change them afterwards.
func New(target *isa.Target, operations []engine.Operation) *Wave {
	w := &Wave{target: target, operations: operations}
	if w.start() {
		w.executor.Reset(&w.Registers)
	}
	return w
}

// start gives the wave its executor, unless it is the zero Wave.
func (w *Wave) start() bool {
	if w.target != nil {
		w.executor, w.owner = engine.NewExecutor(w.target, w.operations), w
	}
	return w.target != nil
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
	if w.owner != w && !w.start() {
		return errZero
	}
	return w.executor.Check(&w.Registers, inst)
}

// Execute executes one instruction, as [engine.Executor.Execute] does.
func (w *Wave) Execute(inst isa.Inst) error {
	if w.owner != w && !w.start() {
		return errZero
	}
	return w.executor.Execute(&w.Registers, inst)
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
