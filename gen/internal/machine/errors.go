package machine

import (
	"errors"
	"fmt"

	"github.com/tdgen/tdgen/gen/internal/machine/translate"
)

// The reasons why a wave cannot go on, besides those of translation and of Memory.
var (
	ErrOutsideCode = errors.New("no instruction at this address")
	ErrScratch     = fmt.Errorf("%w", translate.ErrAccess)
	ErrDeadlock    = errors.New("deadlock")
	ErrSteps       = errors.New("too many steps")
)

// A Trap is the error of s_trap: its ID.
type Trap uint32

func (t Trap) Error() string { return fmt.Sprint("trap ", uint32(t)) }

// NoLane is the lane of what a whole wave does.
const NoLane = -1

// inLane blames a lane for an error.
func (w *State) inLane(lane int, err error) error {
	w.Blamed.Lane = lane
	return err
}

// at blames the whole wave, at an address, for an error.
func (w *State) at(pc uint64, err error) error {
	w.Blamed.PC = pc
	return w.inLane(NoLane, err)
}
