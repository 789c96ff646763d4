package isa

import "strings"

// A Space is the way in which an address leads to memory.
type Space string

// The spaces.
const (
	SpaceGlobal  Space = "global"
	SpaceFlat    Space = "flat" // global, scratch or LDS, as the address decides
	SpaceScratch Space = "scratch"
	SpaceBuffer  Space = "buffer" // global memory, through a descriptor
	SpaceImage   Space = "image"  // likewise, with tensors and ray tracing
	SpaceLDS     Space = "lds"
	SpaceGDS     Space = "gds"
)

// An AtomicFunction is what an atomic makes of the value in memory and its operand.
type AtomicFunction string

// The common functions. defs/MemoryOperations.td has a few more, for LDS.
const (
	AtomicSwap        AtomicFunction = "swap"
	AtomicCompareSwap AtomicFunction = "cmpswap"
	AtomicAdd         AtomicFunction = "add"
	AtomicSub         AtomicFunction = "sub"
	AtomicMin         AtomicFunction = "min"
	AtomicMax         AtomicFunction = "max"
	AtomicAnd         AtomicFunction = "and"
	AtomicOr          AtomicFunction = "or"
	AtomicXor         AtomicFunction = "xor"
	AtomicInc         AtomicFunction = "inc" // wraps to 0 after the operand
	AtomicDec         AtomicFunction = "dec" // wraps to the operand after 0
)

// An Access is what an instruction does to memory.
type Access struct {
	Space       Space
	Load, Store bool // an atomic does both
	Scalar      bool // one access for the wave, whatever EXEC is
	LDS         bool // the data goes to or comes from LDS, and not registers

	// Bytes is what each lane moves at each address. It is 0, for not known,
	// where a descriptor or other state decides, as for images and formatted buffers.
	Bytes int
	// Signed says that a narrow load extends the sign, or that an atomic compares signed integers.
	Signed bool

	Atomic  AtomicFunction // empty if it is no atomic
	Element Type           // what the function works on

	// Offset is the number of bytes that the instruction itself adds to the address.
	// A Pair, such as ds_read2_b32, has a second address at Offset1.
	Offset, Offset1 int64
	Pair            bool
}

func (t *Target) indexTransfers() map[Op]*Transfer {
	byOp := make(map[Op]*Transfer, len(t.tables.Transfers))
	for i := range t.tables.Transfers {
		byOp[t.tables.Transfers[i].Op] = &t.tables.Transfers[i]
	}
	return byOp
}

// Access returns the instruction's use of memory. ok is false if it has none.
func (in Inst) Access() (a Access, ok bool) {
	if in.form == nil || in.form.Flags&(MayLoad|MayStore) == 0 {
		return a, false
	}
	f := in.form
	a = Access{
		Space: in.space(), Load: f.Flags&MayLoad != 0, Store: f.Flags&MayStore != 0,
		Scalar: f.layout.Format == FormatSMEM, Offset: in.setting(FieldOffset),
	}
	if a.Space == "" {
		return Access{}, false
	}
	if a.Scalar && in.Target().chip.Gen < 8 {
		a.Offset *= 4
	}
	if t := in.Target().transfers()[f.Op]; t != nil {
		a.Bytes, a.Signed, a.Atomic, a.Element, a.LDS = t.Bytes, t.Signed, t.Atomic, t.Element, t.LDS
		if a.Pair = t.PairStride != 0; a.Pair {
			a.Offset, a.Offset1 = in.setting(FieldOffset0)*int64(t.PairStride), in.setting(FieldOffset1)*int64(t.PairStride)
		}
	}
	if a.LDS = a.LDS || in.setting("lds") != 0; a.LDS {
		// The flags count both ends of the copy.
		a.Store = strings.Contains(string(f.Op), "_store_")
		a.Load = !a.Store
	}
	return a, true
}

// space returns "" for an export, which stores to no memory.
func (in *Inst) space() Space {
	switch l := in.form.layout; l.Format {
	case FormatSMEM:
		switch {
		case l.byRole[0][Resource] != nil:
			return SpaceBuffer
		case in.form.Flags&ReadsFlatScratch != 0:
			return SpaceScratch
		}
		return SpaceGlobal
	case FormatGLOBAL:
		return SpaceGlobal
	case FormatFLAT:
		return SpaceFlat
	case FormatSCRATCH:
		return SpaceScratch
	case FormatMUBUF, FormatMTBUF:
		return SpaceBuffer
	case FormatMIMG:
		return SpaceImage
	case FormatDS, FormatLDSDIR:
		if in.setting("gds") != 0 {
			return SpaceGDS
		}
		return SpaceLDS
	}
	return ""
}
