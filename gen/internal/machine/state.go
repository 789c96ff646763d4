package machine

import (
	"unsafe"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/isa"
)

// A Status says whether a wave can execute.
type Status uint8

// The statuses.
const (
	Ready   Status = iota
	Waiting        // at a barrier
	Ended
)

// Where a wave's apertures start. Each has 4 GB.
const (
	sharedAperture  = 1 << 48
	privateAperture = 2 << 48
	// On processors where a flat address in scratch names its lane, it starts from this.
	flatScratchBase = 1 << 58

	aperturesRegister = 15 // the hardware register from which gfx9 reads the first two
)

// State is all that one wave holds.
type State struct {
	micro.Frame
	VGPRs, AGPRs []micro.Register
	SGPRs        []uint32

	PC       uint64
	Status   Status
	Executed uint64

	// Blamed is where the last error arose.
	Blamed struct {
		PC   uint64
		Lane int
	}

	// Signalled and Passed count the times that the workgroup's barrier has had the wave's signal, and that the wave has waited for it since.
	Signalled, Passed uint32
	// Careful says that the Checker must follow each operation.
	Careful bool
	// Moved is what MODE adds to the VGPR numbers of the instruction that is running.
	Moved [micro.VGPRViews]int

	// Before gfx9 flat_scratch counts from scratchBase. With scratchBytes of zero, a lane's scratch has no end.
	scratchBase  uint64
	scratchBytes uint32

	group    *Workgroup
	index    int
	traits   *traits
	indexing bool   // MODE moves some VGPR numbers, so instructions are executed one by one
	mode     uint32 // that the frame is set for, if hasMode
	hasMode  bool
	yields   bool   // it asked to end its turn
	last     uint64 // the address of the barrier that it waits at
	barriers waveBarriers
	calls    callStack
	unit     *unit  // whose constants the frame has
	resume   *Site  // a guess at the site of the PC
	missing  int    // the bytes that the last scalar load did not find
	turnEnds uint64 // when it has executed so many
	undo     journal

	Specials [micro.SpecialWords]uint32
	Hardware [64]uint32
}

// attach points the frame at the wave's registers.
func (w *State) attach(temporaries *micro.Temporaries) {
	w.UseVGPRs(unsafe.SliceData(w.VGPRs))
	w.UseTemporaries(temporaries)
	w.Banks[micro.AGPRs] = unsafe.Pointer(unsafe.SliceData(w.AGPRs))
	w.Banks[micro.SGPRs], w.Banks[micro.Specials] = unsafe.Pointer(unsafe.SliceData(w.SGPRs)), unsafe.Pointer(&w.Specials)
}

func (w *State) reset(pc uint64) {
	clear(w.VGPRs)
	clear(w.AGPRs)
	clear(w.SGPRs)
	clear(w.Specials[isa.FlatScratchLo : isa.ExecHi+1]) // the numbers around these are those of SGPRs and constants
	clear(w.Specials[micro.TTMP0:micro.Mode])
	clear(w.Hardware[:])
	w.PC, w.Status, w.Executed, w.barriers = pc, Ready, 0, waveBarriers{}
	w.scratchBase, w.scratchBytes, w.calls = 0, 0, callStack{frames: w.calls.frames[:0]}
	w.Signalled, w.Passed, w.undo.changes = 0, 0, nil
	w.SetSpecial64(isa.ExecLo, 1<<w.Lanes-1)
	w.SetSpecial64(micro.SharedBase, sharedAperture)
	w.SetSpecial64(micro.SharedLimit, sharedAperture+1<<32-1)
	w.SetSpecial64(micro.PrivateBase, privateAperture)
	w.SetSpecial64(micro.PrivateLimit, privateAperture+1<<32-1)
	w.SetSpecial64(isa.FlatScratchBaseLo, flatScratchBase)
	w.Hardware[aperturesRegister] = sharedAperture>>48<<16 | privateAperture>>48
	w.SetModeRegister(w.traits.floats.DefaultMode())
}

// Special64 returns two special registers, from a word of their bank.
func (w *State) Special64(first int) uint64 {
	return micro.Join(w.Specials[first], w.Specials[first+1])
}

// SetSpecial64 sets two special registers.
func (w *State) SetSpecial64(first int, v uint64) {
	w.Specials[first], w.Specials[first+1] = uint32(v), uint32(v>>32)
}

// SetModeRegister sets MODE, and all that follows from it.
func (w *State) SetModeRegister(mode uint32) {
	w.Specials[micro.Mode] = mode
	if w.hasMode && mode == w.mode {
		return
	}
	w.SetMode(w.traits.floats, mode)
	w.indexing, w.mode, w.hasMode = w.traits.movesVGPRs(mode), mode, true
}

// SetScratch gives the wave the scratch memory at an address, with so many bytes for each lane.
func (w *State) SetScratch(address uint64, bytesPerLane uint32) {
	w.scratchBase, w.scratchBytes = address, bytesPerLane
	if w.traits.scratchIsOffset {
		address = 0
	}
	w.SetSpecial64(isa.FlatScratchLo, address)
}

// Index returns the wave's position in its workgroup.
func (w *State) Index() int { return w.index }

// Program returns the code that the wave runs.
func (w *State) Program() *Program { return w.group.Program }
