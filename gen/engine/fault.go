package engine

import (
	"errors"
	"fmt"

	"github.com/tdgen/tdgen/gen/internal/machine"
	"github.com/tdgen/tdgen/gen/internal/machine/translate"
	"github.com/tdgen/tdgen/gen/isa"
)

// The kinds of [Fault], for errors.Is. A fault may also wrap an error from
// [isa.Target.Decode], or from a [Memory] of your own.
var (
	ErrNoSemantics = translate.ErrNoSemantics // the instruction cannot be executed
	ErrRegister    = translate.ErrRegister    // it names a register beyond those in [Options]
	ErrOutsideCode = machine.ErrOutsideCode   // the PC has left the program
	ErrAccess      = translate.ErrAccess      // an address is outside its buffer, LDS or scratch
	ErrScratch     = machine.ErrScratch       // an ErrAccess beyond scratch, as when a stack overflows
	ErrTrap        = errors.New("trap")       // see [TrapError]
	ErrDeadlock    = machine.ErrDeadlock      // all waves that have not ended wait at barriers
	ErrSteps       = machine.ErrSteps         // a wave has executed more instructions than it may
)

// NoLane is the lane of a [Fault] or an [Access] that belongs to the whole wave.
const NoLane = machine.NoLane

// A Fault is why a wave cannot go on. Its PC stays at the instruction, which has
// had no effect. Only if Run or Turn meets an address outside [Buffers] or LDS may
// the lanes before it have made their accesses.
type Fault struct {
	Err  error
	PC   uint64
	Inst isa.Inst // the zero Inst if nothing decodes at PC
	Wave int      // in its workgroup
	Lane int
}

func (f *Fault) Error() string {
	where := fmt.Sprintf("%#x", f.PC)
	if f.Inst.Len() != 0 {
		where = fmt.Sprintf("%s at %s", f.Inst, where)
	}
	where += fmt.Sprintf(", wave %d", f.Wave)
	if f.Lane != NoLane {
		where += fmt.Sprintf(", lane %d", f.Lane)
	}
	return where + ": " + f.Err.Error()
}

// Unwrap returns the reason.
func (f *Fault) Unwrap() error { return f.Err }

// A TrapError is the reason for the [Fault] of an s_trap. It wraps [ErrTrap].
type TrapError struct{ ID uint32 }

func (e *TrapError) Error() string { return fmt.Sprint(ErrTrap, " ", e.ID) }

// Unwrap returns ErrTrap.
func (e *TrapError) Unwrap() error { return ErrTrap }

// faultOf returns the Fault for a wave's error, or nil.
func faultOf(w *machine.State, err error) error {
	if err == nil {
		return nil
	}
	if id, ok := errors.AsType[machine.Trap](err); ok {
		err = &TrapError{uint32(id)}
	}
	inst, _ := w.Program().Inst(w.Blamed.PC)
	return &Fault{Err: err, PC: w.Blamed.PC, Inst: inst, Wave: w.Index(), Lane: w.Blamed.Lane}
}
