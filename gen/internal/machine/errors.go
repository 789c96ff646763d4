package machine

import (
	"errors"
	"fmt"

	"github.com/tdgen/tdgen/gen/isa"
)

// The reasons for a Fault, besides those of translation and of Memory.
var (
	ErrOutsideCode = errors.New("no instruction at this address")
	ErrAccess      = errors.New("invalid memory access")
	ErrTrap        = errors.New("trap")
	ErrDeadlock    = errors.New("deadlock")
	ErrSteps       = errors.New("too many steps")
)

// NoLane is the lane of what a whole wave does.
const NoLane = -1

// A Fault is why a wave cannot go on.
type Fault struct {
	Err  error
	PC   uint64
	Inst isa.Inst
	Wave int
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

// inLane returns a fault whose place is still to be filled in.
func inLane(lane int, err error) *Fault { return &Fault{Err: err, Lane: lane} }
