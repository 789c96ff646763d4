package lang

import "github.com/tdgen/tdgen/gen/isa"

var roles = map[string]isa.Role{
	"d": isa.Dst, "flag": isa.SDst, "a": isa.Src0, "b": isa.Src1, "c": isa.Src2, "imm": isa.Imm,
	"data": isa.Data, "data1": isa.Data1, "addr": isa.Addr, "saddr": isa.SAddr, "soffset": isa.SOffset,
	"resource": isa.Resource, "other": isa.Other,
	"d1": isa.Dst1, "scale0": isa.Scale0, "scale1": isa.Scale1, "index": isa.Index, "lds_addr": isa.LDSAddr,
}

// RoleOf returns the role of the operand that a name stands for.
func RoleOf(name string) (isa.Role, bool) {
	role, ok := roles[name]
	return role, ok
}

// A State is a name that all statements can read.
type State struct {
	Type     Type
	Writable bool
	Implies  isa.Flags // what LLVM calls reading it, where it has a word
	Sets     isa.Flags // and writing it
}

// States holds the named state.
var States = map[string]State{
	// The masks are as wide as the wave: in wave32 the high half reads as zero and is not written.
	"exec": {U64, true, isa.ReadsExec, isa.WritesExec},
	"vcc":  {U64, true, isa.ReadsVCC, isa.WritesVCC},

	"scc":          {Bool, true, isa.ReadsSCC, isa.WritesSCC},
	"m0":           {U32, true, isa.ReadsM0, isa.WritesM0},
	"mode":         {U32, true, isa.ReadsMode, isa.WritesMode},
	"flat_scratch": {U64, true, isa.ReadsFlatScratch, 0},
	"pc":           {Type: U64, Writable: true}, // the address of the next instruction

	"lane":       {Type: U32},
	"active":     {Type: Bool, Implies: isa.ReadsExec},
	"wave_size":  {Type: U32},
	"generation": {Type: U32},
	"clamp":      {Type: Bool},
}

// A Space is an address space.
type Space uint8

// The spaces.
const (
	Global  Space = iota + 1
	Flat          // Global, but for the apertures that lead to LDS and Scratch
	LDS           // the workgroup's
	Scratch       // the lane's own
)

var spaceNames = [...]string{Global: "global", Flat: "flat", LDS: "lds", Scratch: "scratch"}

// SpaceOf returns the space that a name stands for.
func SpaceOf(name string) (Space, bool) {
	for space := Global; space <= Scratch; space++ {
		if spaceNames[space] == name {
			return space, true
		}
	}
	return 0, false
}

func (s Space) String() string { return spaceNames[s] }

// AddressType returns the type of the space's addresses.
func (s Space) AddressType() Type {
	if s == Global || s == Flat {
		return U64
	}
	return U32
}

// OldName is the local by which an atomic's function reads what memory holds.
const OldName = "old"
