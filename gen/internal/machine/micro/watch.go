package micro

import "github.com/tdgen/tdgen/gen/internal/finding"

// A Log is what a checked wave has done that the checkers have not yet seen.
// Compiled code appends to it, and knows its layout.
type Log struct {
	PathLen, LoadsLen, GathersLen int

	Path    [256]*finding.Block
	Loads   [256]LoggedLoad
	Gathers [32]LoggedGather
}

// A LoggedGather is any other load: one from LDS, whose Base is zero, or from Base plus each lane's offset in global memory.
// Compiled code sets only the Lanes, Offsets and Size of the access.
type LoggedGather struct {
	finding.LDSAccess
	Base    uint64
	Site    int
	PathLen int // of the log, at the time
}

// A LoggedLoad is a load from global memory in which lane i read Size bytes at Address + i×Stride.
type LoggedLoad struct {
	Address, Lanes uint64 // a scalar load has no lanes
	Site           uint32 // in its unit
	Size, Stride   uint16
}

// A Stretch is instructions that run one after another under one EXEC. If they read
// nothing undefined, all that they write is defined, and they can run at full speed.
// Registers are given by their [Slot].
type Stretch struct {
	ReadsInExec, ReadsWhole   []int32
	WritesInExec, WritesWhole []int32
}

// Slot returns a register's place in [Frame.Undefined]. It is not a temporary or a constant.
func Slot(r Ref) int32 {
	switch index := int32(r.Index()); r.Bank() {
	case SGPRs:
		return index
	case Specials:
		return SGPRCount + index
	case AGPRs:
		return ScalarSlots + 2*index + 1
	default:
		return ScalarSlots + 2*index
	}
}

// NeverDefined is a word that is no register, and stays undefined. A stretch that reads it is always followed.
const NeverDefined = Ref(Specials) + (TTMP0-1)*4<<8

// ScalarSlots is how many slots come before those of vector registers.
const ScalarSlots = SGPRCount + SpecialWords

// Enter reports whether a stretch reads only what is defined, and then marks what it writes as defined.
func (f *Frame) Enter(s *Stretch) bool {
	var undefined uint64
	exec := f.Mask(Exec)
	for _, slot := range s.ReadsInExec {
		undefined |= f.Undefined[slot] & exec
	}
	for _, slot := range s.ReadsWhole {
		undefined |= f.Undefined[slot]
	}
	if undefined != 0 {
		return false
	}
	for _, slot := range s.WritesInExec {
		f.Undefined[slot] &^= exec
	}
	for _, slot := range s.WritesWhole {
		f.Undefined[slot] = 0
	}
	return true
}
