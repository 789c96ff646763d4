package x86

// An encoding is the fields that VEX and EVEX have in common.
type encoding struct{ prefix, table, wide, opcode byte }

// The implied prefixes, and the opcode tables.
const (
	p66, pF3, pF2     = 1, 2, 3
	t0F, t0F38, t0F3A = 1, 2, 3
)

// A Vector is an instruction of AVX-512 on 16 words.
type Vector struct {
	encoding
	immediate    byte
	hasImmediate bool
	mask         uint8
	element      bool // its operand in memory is one word
	narrow       bool // it works on 128 bits
}

func vector(prefix, table, opcode byte) Vector {
	return Vector{encoding: encoding{prefix, table, 0, opcode}}
}

// The instructions of two sources.
var (
	VAdd              = vector(p66, t0F, 0xfe)
	VSub              = vector(p66, t0F, 0xfa)
	VMul              = vector(p66, t0F38, 0x40)
	VAnd              = vector(p66, t0F, 0xdb)
	VNotAnd           = vector(p66, t0F, 0xdf) // the first is inverted
	VOr               = vector(p66, t0F, 0xeb)
	VXor              = vector(p66, t0F, 0xef)
	VShiftLeft        = vector(p66, t0F38, 0x47)
	VShiftRight       = vector(p66, t0F38, 0x45)
	VShiftRightSigned = vector(p66, t0F38, 0x46)
	VMin              = vector(p66, t0F38, 0x3b)
	VMinSigned        = vector(p66, t0F38, 0x39)
	VMax              = vector(p66, t0F38, 0x3f)
	VMaxSigned        = vector(p66, t0F38, 0x3d)
	VMulEven          = Vector{encoding: encoding{p66, t0F, 1, 0xf4}} // to 64 bits; takes no broadcast
	VMulEvenSigned    = Vector{encoding: encoding{p66, t0F38, 1, 0x28}}
	VBlend            = vector(p66, t0F38, 0x64) // the second where the mask is set
	VLogic            = vector(p66, t0F3A, 0x25) // of the destination too, by a truth table
	VPermute          = vector(p66, t0F38, 0x36) // the first says which words of the second
	VPick             = vector(p66, t0F38, 0x76) // the destination says which of their 32 words

	VAddFloat = vector(0, t0F, 0x58)
	VMulFloat = vector(0, t0F, 0x59)
	VSubFloat = vector(0, t0F, 0x5c)
	VDivFloat = vector(0, t0F, 0x5e)
	VMaxFloat = vector(0, t0F, 0x5f)     // the second if either is a NaN
	VFMA      = vector(p66, t0F38, 0xb8) // adds the product to the destination
	VFMANeg   = vector(p66, t0F38, 0xbc)

	// These give a mask. The comparisons take a predicate.
	VCompare       = vector(p66, t0F3A, 0x1e)
	VCompareSigned = vector(p66, t0F3A, 0x1f)
	VCompareFloat  = vector(0, t0F, 0xc2)
	VTest          = vector(p66, t0F38, 0x27) // they have a bit in common
	VTestNone      = vector(pF3, t0F38, 0x27)
)

// The instructions of one source, which is the second.
var (
	VLoad           = vector(pF3, t0F, 0x6f)
	VAbs            = vector(p66, t0F38, 0x1e)
	VShuffle        = vector(p66, t0F, 0x70) // within each four words, by an immediate
	VSqrt           = vector(0, t0F, 0x51)
	VRound          = vector(p66, t0F3A, 0x08) // by an immediate
	VFloatOf        = vector(pF2, t0F, 0x7a)
	VFloatOfSigned  = vector(0, t0F, 0x5b)
	VTruncate       = vector(0, t0F, 0x78)   // all ones if it is out of range
	VTruncateSigned = vector(pF3, t0F, 0x5b) // the smallest integer if so
	VFill           = Vector{encoding: encoding{p66, t0F38, 0, 0x58}, element: true}
	VFillGeneral    = vector(p66, t0F38, 0x7c)
	VGather         = Vector{encoding: encoding{p66, t0F38, 0, 0x90}, element: true} // clears its mask

	// These write the operand in the place of the second source.
	VStore   = vector(pF3, t0F, 0x7f)
	VExtract = Vector{encoding: encoding{p66, t0F3A, 0, 0x16}, element: true, narrow: true} // one of the first four words
)

// The predicates of the comparisons. Those of floats do not signal.
const (
	Equal, LessThan, LessOrEqual, NotEqual, AtLeast, GreaterThan = 0, 1, 2, 4, 5, 6
	FloatLess, FloatLessOrEqual, Unordered                       = 0x11, 0x12, 3
)

// OrDifference is the truth table of d | a^b.
const OrDifference = 0xf6

// With returns the instruction with an immediate.
func (v Vector) With(immediate byte) Vector {
	v.immediate, v.hasImmediate = immediate, true
	return v
}

// Under returns the instruction for the lanes of a mask register. The others are kept, or zero in a mask.
func (v Vector) Under(mask Operand) Vector {
	v.mask = mask.number
	return v
}

// Vector appends an instruction. Only b may be in memory.
func (a *Assembler) Vector(v Vector, dst, first, b Operand) {
	if a.AVX2 != nil {
		a.inAVX2(v, dst, first, b)
		return
	}
	rxb, length, unit, broadcast := extensions(dst, b), byte(2), int32(64), byte(0)
	if b.kind == register {
		rxb |= b.number >> 4 << 1
	}
	if v.narrow {
		length = 0
	}
	if b.isBroadcast && !v.element {
		broadcast = 1
	}
	if b.isBroadcast || v.element {
		unit = 4
	}
	high := (first.number | b.index) >> 4
	a.bytes(0x62, ^(rxb<<1|dst.number>>4)<<4|v.table, v.wide<<7|^first.number&15<<3|1<<2|v.prefix, length<<5|broadcast<<4|^high&1<<3|v.mask, v.opcode)
	if a.operands(dst.number, b, unit); v.hasImmediate {
		a.bytes(v.immediate)
	}
}

// ShiftLanes shifts each word by a constant.
func (a *Assembler) ShiftLanes(s Shift, dst, src Operand, count byte) {
	if a.AVX2 != nil {
		src = a.inRegister(src)
	}
	if a.AVX2 != nil && s == RotateRight { // of a register
		a.ShiftLanes(Left, a.AVX2.Scratch, src, 32-count)
		a.ShiftLanes(Right, dst, src, count)
		a.vex(VOr, dst, dst, a.AVX2.Scratch)
		return
	}
	a.Vector(vector(p66, t0F, 0x72).With(count), R([...]int{RotateRight: 0, Left: 6, Right: 2, RightSigned: 4}[s]), dst, src)
}

// A Mask is an instruction on mask registers.
type Mask struct {
	encoding
	long byte
}

// The instructions.
var (
	KAnd    = Mask{encoding{0, t0F, 1, 0x41}, 1}
	KOr     = Mask{encoding{0, t0F, 1, 0x45}, 1}
	KXor    = Mask{encoding{0, t0F, 1, 0x47}, 1}
	KNotAnd = Mask{encoding{0, t0F, 1, 0x42}, 1} // the first is inverted
	KJoin16 = Mask{encoding{0, t0F, 0, 0x4b}, 1} // the first is the high part
	KJoin32 = Mask{encoding{0, t0F, 1, 0x4b}, 1}

	// These have no first source.
	KLoad16    = Mask{encoding{0, t0F, 0, 0x90}, 0}
	KLoad32    = Mask{encoding{p66, t0F, 1, 0x90}, 0}
	KLoad64    = Mask{encoding{0, t0F, 1, 0x90}, 0}
	KStore32   = Mask{encoding{p66, t0F, 1, 0x91}, 0}
	KStore64   = Mask{encoding{0, t0F, 1, 0x91}, 0}
	KFrom32    = Mask{encoding{pF2, t0F, 0, 0x92}, 0} // a general register
	KFrom64    = Mask{encoding{pF2, t0F, 1, 0x92}, 0}
	KToGeneral = Mask{encoding{pF2, t0F, 1, 0x93}, 0}
	KTestOr    = Mask{encoding{0, t0F, 1, 0x98}, 0} // Zero if both are empty, and Below if together they are full
	KTestOr32  = Mask{encoding{p66, t0F, 1, 0x98}, 0}
	KTest      = Mask{encoding{0, t0F, 1, 0x99}, 0} // Zero if they are disjoint, and Below if the second is within the first
)

// Mask appends an instruction.
func (a *Assembler) Mask(m Mask, dst, first, b Operand) {
	a.bytes(0xc4, ^extensions(dst, b)<<5|m.table, m.wide<<7|^first.number&15<<3|m.long<<2|m.prefix, m.opcode)
	a.operands(dst.number, b, 1)
}

// ShiftMask shifts a mask right.
func (a *Assembler) ShiftMask(dst, src Operand, count int) {
	a.Mask(Mask{encoding{p66, t0F3A, 1, 0x31}, 0}, dst, None, src)
	a.bytes(byte(count))
}
