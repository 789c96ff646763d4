// Package micro defines the micro-operations that instructions are translated
// to, and computes the pure ones in portable Go.
//
// An instruction is a few of them. "v_lshl_add_u32 v0, v1, 2, s4" is a shift
// into a temporary, a broadcast of s4 into another, and an addition into v0.
// They hold register numbers and no pointers into a wave, so all waves share them.
package micro

import (
	"github.com/tdgen/tdgen/gen/internal/finding"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A Form is a kind of micro-operation.
type Form uint8

// The forms. A bool is a lane mask in two neighbouring scalar words; one that
// all lanes share is zero or all ones.
const (
	Lanes     Form = iota + 1 // Dst = Func(Args) in the lanes of Mask, and a bool is zero in the others. One argument may be a scalar
	Once                      // Dst = Func(Args), on scalars
	Broadcast                 // Dst = the scalar Args[0], in the lanes of Mask
	Shuffle                   // Dst = Args[0] in the lane Args[1]. That is in the same block of Size lanes, and Dst is neither argument
	ReadLane                  // the scalar Dst = Args[0] in the lane that the scalar Args[1] names

	Skip // if Args[0] holds in no lane of Mask, go on Distance operations further, in the same instruction
	Jump // if Mask is not empty, go to the address Args[0]

	// The address is Args[0] plus the scalar Args[1]. The data is in the registers from Dst or from Args[2].
	Load
	Store
	LoadOnce
	StoreOnce
	// For each lane, Atomic loads Dst, runs the next Distance-1 operations under
	// the mask Detail.Out[0], and stores what they leave in Detail.In.
	Atomic

	Native // calls Detail.Native
	Effect // the machine performs Detail.Effect

	// Only the translation for checkers has these.

	Note  // appends Detail.Block to the Log
	Guard // enters Detail.Stretch
)

// An Op is a micro-operation. The vector code knows its layout.
type Op struct {
	Handler uintptr // the vector code that performs it
	*Detail

	Dst  Pair
	Args [3]Pair
	Mask Ref

	// Spare is all ones if Dst is a temporary, whose other lanes may be overwritten.
	Spare uint32
	// Distance is how many operations further a Skip or a Jump leads. A Jump
	// with neither Distance nor Repeats has to look its address up.
	Distance int32
	// Repeats is how many instructions a Jump goes back by, from
	// the one after it. Counting these counts all instructions, at no cost to the rest.
	Repeats int32
	Size    int32  // the bytes that a lane loads or stores
	Site    uint16 // which of its unit's instructions it is a part of

	Portable bool // its Handler only hands it back
	InExec   bool // its instruction looks at no lane outside EXEC
}

// A Pair is the words of a value of up to 64 bits. A narrower one has only Lo.
type Pair struct{ Lo, Hi Ref }

// A Detail is what an Op does. Ops that do the same share one.
type Detail struct {
	Form Form

	Op     lang.Op
	Params [3]lang.Type
	Result lang.Type
	Func   lang.Func

	Space    lang.Space
	Unlogged bool // a checker must see the load before the wave goes on
	Scalar   bool // an Atomic is the whole wave's, although lane 0 makes it
	// An Inverted Skip looks for lanes where Args[0] does not hold, and an Inverted Jump is taken if Mask is empty.
	Inverted bool

	// Native operations, atomics and effects each have a Detail of their own.
	In, Out  []Ref
	Native   func(*Frame, *Op)
	Effect   EffectKind
	Register isa.Operand // that a relative access counts from
	Err      error       // why a Refuse does
	Block    *finding.Block
	Stretch  *Stretch
}

// An EffectKind is something that only the machine can do. Its arguments are in Args.
type EffectKind uint8

// The effects. Most are the primitives of the same names.
const (
	Refuse      EffectKind = iota + 1
	FailInLanes            // with Err, unless Mask is empty
	ModeChanged
	ReadRelative
	WriteRelative
	ToLane
	Clock
	HardwareRegister
	SetHardwareRegister
	BarrierSignal
	BarrierWait
	BarrierJoin
	BarrierLeave
	SetBarrierMembers
	BarrierMembers
	BarrierSignals
	EndProgram
	Yield
	Trap
)
