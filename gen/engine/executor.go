package engine

import (
	"errors"
	"fmt"

	"github.com/tdgen/tdgen/gen/internal/machine"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/machine/translate"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// Registers is what an [Executor] works on.
type Registers struct {
	V         [256][64]uint32 // a wave of 32 lanes uses the first half of each
	S         [106]uint32
	Exec, VCC uint64 // a bit for each lane
	M0        uint32
	SCC       bool
	Mode      uint32 // the MODE register, which controls floating point
	Ended     bool   // set by s_endpgm, and by the s_setpc_b64 that ends a function
}

// An Executor executes single instructions on registers that its caller owns.
// An instruction that needs more than [Registers], such as memory or a PC, gets
// an error that wraps [ErrNoSemantics]. It is not safe for concurrent use.
type Executor struct {
	machine   *machine.Executor
	target    *isa.Target
	registers *Registers // that the machine points into
}

// NewExecutor returns an executor of a target's instructions. Of two operations
// with one Op, the later counts. The caller must not change them afterwards.
func NewExecutor(target *isa.Target, operations []Operation) *Executor {
	semanticsOf := semanticsAmong(operations)
	return &Executor{target: target, machine: machine.NewExecutor(target, translate.Remember(func(op isa.Op) (*translate.Semantics, error) {
		s, err := semanticsOf(op)
		if op == returns && s != nil && s.Native == nil {
			return endsProgram.semantics()
		}
		return s, err
	}))}
}

// returns is the jump that compiled functions end with. Registers have no PC, so it ends the program.
const returns isa.Op = "s_setpc_b64"

var endsProgram = Operation{Code: []string{"1 scalar (a:u64) (do (end_program))"}}

// Reset gives r the state in which a compute kernel starts. Every lane is active,
// and Mode rounds to nearest even, keeps denormals and, where the processor has
// them, sets IEEE and DX10_CLAMP. All else is zero.
func (e *Executor) Reset(r *Registers) {
	*r = Registers{Exec: 1<<e.target.WaveSize() - 1, Mode: machine.FloatsOf(e.target).DefaultMode()}
}

// Check returns the error that Execute would, and changes no register. The
// executor then remembers the instruction.
func (e *Executor) Check(r *Registers, inst isa.Inst) error {
	_, err := e.translate(r, &inst)
	return err
}

func (e *Executor) translate(r *Registers, inst *isa.Inst) (*machine.Translation, error) {
	switch t := inst.Target(); {
	case t == nil:
		return nil, errors.New("a zero Inst cannot execute")
	case t != e.target && (t.Name() != e.target.Name() || t.WaveSize() != e.target.WaveSize()):
		return nil, fmt.Errorf("%s is for %s with %d lanes, but the wave is for %s with %d",
			inst.Mnemonic(), t.Name(), t.WaveSize(), e.target.Name(), e.target.WaveSize())
	}
	e.use(r)
	return e.machine.Translate(*inst)
}

func (e *Executor) use(r *Registers) {
	if e.registers != r {
		e.registers = r
		e.machine.Use(&r.V, &r.S)
	}
}

// Execute executes one instruction. If it returns an error, no register has changed.
//
// An executor remembers up to 16,384 instructions, and executes those without allocating.
func (e *Executor) Execute(r *Registers, inst isa.Inst) (err error) {
	m := e.machine
	t := m.Expected(&inst)
	if t == nil {
		if t, err = e.translate(r, &inst); err != nil {
			return err
		}
	}
	e.use(r)
	m.SetSpecial64(isa.ExecLo, r.Exec)
	if r.Mode != m.Specials[micro.Mode] {
		m.SetModeRegister(r.Mode)
	}
	if t.OnlyExecAndMode {
		return m.Execute(t)
	}
	m.SetSpecial64(isa.VCCLo, r.VCC)
	m.SetSpecial64(micro.SCC, -lang.Bit(r.SCC))
	m.Specials[isa.M0], m.Status = r.M0, machine.Ready
	if err := m.Execute(t); err != nil {
		return err
	}
	r.Exec, r.VCC, r.SCC = m.Special64(isa.ExecLo), m.Special64(isa.VCCLo), m.Specials[micro.SCC] != 0
	r.M0, r.Mode, r.Ended = m.Specials[isa.M0], m.Specials[micro.Mode], r.Ended || m.Status == machine.Ended
	return nil
}
