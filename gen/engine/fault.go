package engine

import (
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
	ErrAccess      = machine.ErrAccess        // an address is outside its buffer, LDS or scratch
	ErrTrap        = machine.ErrTrap
	ErrDeadlock    = machine.ErrDeadlock // all waves that have not ended wait at barriers
	ErrSteps       = machine.ErrSteps    // a wave has executed more instructions than it may
)

// NoLane is the lane of a [Fault] or an [Access] that belongs to the whole wave.
const NoLane = machine.NoLane

// A Fault is why a wave cannot go on. The instruction may have done part of its work.
type Fault struct {
	Err  error
	PC   uint64
	Inst isa.Inst // the zero Inst if nothing decodes at PC
	Wave int      // in its workgroup
	Lane int
}

func (f *Fault) Error() string { return (*machine.Fault)(f).Error() }

// Unwrap returns the reason.
func (f *Fault) Unwrap() error { return f.Err }

func faultOf(f *machine.Fault) error {
	if f == nil {
		return nil
	}
	return (*Fault)(f)
}
