// Package translate turns an instruction and its semantics into micro-operations.
//
// It runs the statements once, on symbols in place of numbers. Loops are
// unrolled, functions are entered, and whatever the instruction and the processor
// fix is computed on the spot. What remains is recorded: once if all lanes share
// it, and otherwise for each lane. Both arms of an undecided if are recorded,
// each under the lanes that take it.
package translate

import (
	"errors"
	"fmt"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// ErrNoSemantics is wrapped by the error for an instruction that cannot be executed.
var ErrNoSemantics = errors.New("no semantics")

// ErrRegister is wrapped by the error for an instruction that names a register which its wave lacks.
var ErrRegister = errors.New("no such register")

// ErrAccess is wrapped by the error for an access to memory that is not there.
var ErrAccess = errors.New("invalid memory access")

// An Instruction is what translation needs of an [isa.Inst]. An operation can
// also be run on operands that no encoding has.
type Instruction struct {
	Op       isa.Op
	Mnemonic string
	Format   isa.Format
	Flags    isa.Flags
	Len      int
	Operands []isa.Operand
	Fields   []Field
}

// A Field is a modifier and its value.
type Field struct {
	Name  isa.Field
	Value int64
}

func (in *Instruction) set(inst isa.Inst) {
	*in = Instruction{inst.Op(), inst.Mnemonic(), inst.Format(), inst.Flags(), inst.Len(), in.Operands[:0], in.Fields[:0]}
	for o := range inst.Operands() {
		in.Operands = append(in.Operands, o)
	}
	for name, value := range inst.Fields() {
		in.Fields = append(in.Fields, Field{name, value})
	}
}

func (in *Instruction) operand(role isa.Role) *isa.Operand {
	for i := range in.Operands {
		if in.Operands[i].Role == role {
			return &in.Operands[i]
		}
	}
	return nil
}

func (in *Instruction) field(name isa.Field) (value int64, present bool) {
	for _, f := range in.Fields {
		if f.Name == name {
			return f.Value, true
		}
	}
	return 0, false
}

func (in *Instruction) setting(name isa.Field) int {
	value, _ := in.field(name)
	return int(value)
}

// A Processor is what translation needs of an [isa.Target].
type Processor interface {
	Generation() int
	WaveSize() int
	HasFeature(name string) bool
}

// A Translator translates instructions for one processor. It is not safe for concurrent use.
type Translator struct {
	Processor Processor
	// SemanticsOf returns an operation's semantics, or nil if it has none.
	SemanticsOf func(isa.Op) (*Semantics, error)
	Constants   *micro.Constants

	VGPRs, AGPRs, SGPRs int // how many a wave has
	// RegistersOnly refuses what needs more than VGPRs, SGPRs, EXEC, VCC, M0, SCC and MODE.
	RegistersOnly bool

	// Unused is the scalar registers that the instruction need not write, because nothing will read them.
	Unused Scalars

	halves [2]Instruction
	run    run
}

// A Result describes a translated instruction.
type Result struct {
	// Target is where the last operation, a Jump, leads, if HasTarget. The caller may give it a Distance.
	Target    uint64
	HasTarget bool
	Indirect  bool // it jumps to an address that is not known
	SetsMode  bool
	Calls     bool // its jump keeps the address to come back to
	Continues bool // the next instruction may be executed after it

	// Reach is the VGPRs that it uses through each view, as [first, end).
	Reach [micro.VGPRViews][2]uint16

	Reads, Writes Scalars
	Escapes       bool // it may end the wave, or jump to an address that is not known
}

// Inst appends to ops the operations of an instruction at an address.
func (tr *Translator) Inst(ops []micro.Op, inst isa.Inst, address uint64) ([]micro.Op, Result, error) {
	if x, y, isDual := inst.Dual(); isDual {
		tr.halves[0].set(x)
		tr.halves[1].set(y)
		return tr.Instructions(ops, tr.halves[:], address)
	}
	tr.halves[0].set(inst)
	return tr.Instructions(ops, tr.halves[:1], address)
}

// A refusal is thrown from deep inside a translation.
type refusal struct{ error }

func refuse(format string, args ...any) { panic(refusal{fmt.Errorf(format, args...)}) }

// Instructions is Inst for one instruction, or for the halves of a pair, which
// both read their sources before either writes.
func (tr *Translator) Instructions(ops []micro.Op, parts []Instruction, address uint64) (all []micro.Op, result Result, err error) {
	t := &tr.run
	t.reset(tr, address+uint64(parts[0].Len))
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case refusal:
			all, result, err = ops, Result{}, thrown.error
			if !errors.Is(err, ErrRegister) {
				err = t.noSemantics(err)
			}
		default:
			panic(thrown)
		}
	}()
	for i := range parts {
		t.inst = &parts[i]
		if t.semantics, err = tr.SemanticsOf(t.inst.Op); err != nil {
			return ops, Result{}, t.noSemantics(err)
		}
		if t.semantics == nil {
			return ops, Result{}, fmt.Errorf("%w for %s", ErrNoSemantics, t.inst.Mnemonic)
		}
		t.instruction()
	}
	t.commit()
	t.dropDeadSteps()
	t.writeInPlace()
	t.noteScalarsRead()
	return t.assemble(ops), t.result, nil
}

func (t *run) noSemantics(why error) error {
	return fmt.Errorf("%w for this %s: %w", ErrNoSemantics, t.inst.Mnemonic, why)
}

// A run is the state of one translation. Its slices are reused by the next.
type run struct {
	*Translator
	inst      *Instruction
	semantics *Semantics
	lanes     int
	next      uint64 // the address of the next instruction
	result    Result
	work      int // nodes visited

	steps       []step
	temporaries []temporary
	writes      []write
	wordPool    []word
	valuePool   []value

	variables []variable
	shared    int // how many of them are operands and state, which functions see too
	frame     int // the first that belongs to the function being run
	depth     int // of calls

	active  value // the lanes that the instruction works on
	path    value // the condition for reaching the statement being run
	care    value // the lanes in which values matter
	shuffle shuffle

	matrices []matrixValue // what the results of matrix and matrix_layout stand for

	jump            value // the new pc, if the statements set it
	needsLeave      bool  // the machine must look at the wave after this instruction
	alwaysStops     bool
	looksBeyondExec bool
	keepsNext       bool // a register gets the address of the next instruction
}

func (t *run) reset(tr *Translator, next uint64) {
	*t = run{
		Translator: tr, lanes: tr.Processor.WaveSize(), next: next,
		steps: t.steps[:0], temporaries: t.temporaries[:0], writes: t.writes[:0],
		wordPool: t.wordPool[:0], valuePool: t.valuePool[:0], variables: t.variables[:0],
	}
}

// instruction records the work and the writes of t.inst.
func (t *run) instruction() {
	m := t.semantics
	t.path, t.active = t.truth(true), t.truth(true)
	t.care = t.truth(true)
	if m.Scope != lang.Scalar && !m.IgnoresExec {
		t.active = t.execMask()
	}
	t.checkFits()
	t.prepareDPP()
	if !m.crossesLanes && !t.shuffle.used {
		t.care = t.active
	}
	t.looksBeyondExec = t.looksBeyondExec || !t.care.equal(t.execMask())
	t.declareState()
	first := len(t.variables)
	for _, declared := range m.Operands {
		t.variables = append(t.variables, variable{name: declared.Name, value: t.readOperand(declared)})
	}
	t.shared, t.frame = len(t.variables), len(t.variables)
	switch operands := t.variables[first:]; {
	case m.Native != nil:
		t.callNative(operands)
	case m.Scope == lang.Packed:
		t.runOnHalves(first)
	default:
		t.statement(m.Body)
	}
	for i, declared := range m.Operands {
		if v := t.variables[first+i]; v.assigned {
			t.writeOperand(declared, v.value)
		}
	}
	t.writeState()
}

// runOnHalves runs the statements on each element of the operands, which are the variables from first.
func (t *run) runOnHalves(first int) {
	whole := t.newValues(t.shared - first)
	for i := range whole {
		whole[i] = t.variables[first+i].value
	}
	for half := range 2 {
		for i := range whole {
			t.variables[first+i].value = whole[i].elements[half]
		}
		t.statement(t.semantics.Body)
		for i := range whole {
			whole[i] = t.withElement(whole[i], half, t.variables[first+i].value)
		}
	}
	for i := range whole {
		t.variables[first+i].value = whole[i]
	}
}
