package isa

// An Operand is a register or a constant, with its modifiers.
type Operand struct {
	Role   Role
	File   File
	Type   Type
	Half   bool // a true16 half of a VGPR; OpSel says which
	Index  int  // the first register
	Dwords int  // how many registers

	// Value is a constant's bits at the operand's Type, without Neg or Abs:
	// -1 is 0xffff as an I16, and 1.0 is 0x3c00 as an F16 or a V2F16. A 32-bit
	// literal is the high half of an F64 and the low half of an I64.
	// A source of v_fma_mix keeps all 32 bits of a literal, for OpSel to choose from.
	// An Imm that is signed is sign-extended to 64 bits.
	Value   uint64
	Literal bool // the constant follows the instruction and is not inline

	Neg, Abs, Sext bool // of a packed operand, Neg is neg_lo
	OpSel          bool // selects the high 16 bits; of a packed operand, for the low result
	OpSelHi        bool // selects the high half for the high result
	NegHi          bool

	Read, Written bool
	Implicit      bool // does not appear in the instruction's text
	Relative      bool // M0, or a part of it, is added to Index
}

// The indexes of [Special] registers. They are the same on every processor,
// though encodings are not. A pair such as vcc is its low half with Dwords 2.
const (
	FlatScratchLo     = 102
	FlatScratchHi     = 103
	XnackMaskLo       = 104
	XnackMaskHi       = 105
	VCCLo             = 106
	VCCHi             = 107
	TBALo             = 108
	TBAHi             = 109
	TMALo             = 110
	TMAHi             = 111
	M0                = 124
	Null              = 125
	ExecLo            = 126
	ExecHi            = 127
	FlatScratchBaseLo = 230
	FlatScratchBaseHi = 231
	SharedBase        = 235
	SharedLimit       = 236
	PrivateBase       = 237
	PrivateLimit      = 238
	PopsExitingWaveID = 239
	VCCZ              = 251
	ExecZ             = 252
	SCC               = 253
	LDSDirect         = 254
	Mode              = 255 // never an operand, but in a [RegisterSet]
)

// Reg returns the operand for dwords registers of a file, starting at index.
func Reg(file File, index, dwords int) Operand {
	return Operand{File: file, Index: index, Dwords: dwords}
}

// Const returns the operand for a constant, given as [Operand.Value] has it.
// A negative integer may also be sign-extended to 64 bits.
func Const(value uint64) Operand { return Operand{File: Constant, Value: value} }

// String returns the operand much as assembly has it, with constants in hexadecimal.
func (o Operand) String() string {
	return string(appendSigned(nil, &o, func(b []byte) []byte {
		if o.File == Constant {
			return appendHex(b, o.Value)
		}
		return appendRegister(b, &o)
	}))
}
