package finding

import "github.com/tdgen/tdgen/gen/isa"

// A Monitor is told which instructions the waves of one workgroup after another
// really execute. One goroutine calls it.
//
// Waves run at nearly full speed and only note the blocks that they enter, so a
// monitor sees no registers. To keep up, it should remember what a block does to a state.
type Monitor interface {
	// Start says that a new workgroup, of so many waves, is about to run.
	Start(waves int)
	// Ran gives the next blocks of a wave. All that a wave has executed is given
	// before another wave runs, so the calls are in the order of execution.
	Ran(wave int, path []*Block)
	// AccessedLDS gives an access by the last instruction of the wave's last block, which may make several.
	AccessedLDS(wave int, a *LDSAccess)
}

// A Block is instructions that execute one after another. Only the last may jump,
// wait at a barrier, end the wave or access LDS. Blocks may overlap, and never change.
type Block struct {
	ID    int // counts from 0 among the blocks of a program
	Insts []Inst
}

// An Inst is an instruction at its address.
type Inst struct {
	isa.Inst
	PC uint64
}

// An LDSAccess is what some lanes did with LDS. It is valid only during the call.
type LDSAccess struct {
	PC            uint64
	Lanes         uint64     // a bit for each
	Offsets       [64]uint32 // of each of those lanes' first byte
	Size          int        // the bytes for each lane
	Loads, Stores bool       // an atomic does both
}
