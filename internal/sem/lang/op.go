package lang

import "sync"

// An Op identifies a primitive, whatever the types that it is applied to.
// Each is named after its row in the table, which has its properties.
type Op uint8

// The primitives.
const (
	NoOp Op = iota

	// On integers, and many of them on floats or bools too.

	OpAdd
	OpSub
	OpMul
	OpDiv
	OpRem
	OpNeg
	OpAbs
	OpMulHigh
	OpSaturatingAdd
	OpSaturatingSub
	OpSaturate
	OpMin
	OpMax
	OpEq
	OpLt
	OpLe
	OpAnd
	OpOr
	OpXor
	OpNot
	OpShl
	OpShr
	OpBit
	OpReverse
	OpCountOnes
	OpLeadingZeros
	OpTrailingZeros
	OpPermuteBytes
	OpConcat
	OpSelect
	OpReinterpret
	OpResize

	// On floats.

	OpFMA
	OpUnordered
	OpSqrt
	OpExp2
	OpLog2
	OpRcp
	OpRsq
	OpSin
	OpCos
	OpTanh
	OpFloor
	OpCeil
	OpTrunc
	OpRoundEven
	OpLdexp
	OpFlush
	OpClassNumber
	OpFMAUnflushed
	OpFMAScaledUp
	OpFMAScaledDown
	OpTwoOverPi
	OpClampUnit
	OpOmod
	OpConvert
	OpConvertTowardZero
	OpConvertIeee
	OpConvertScaled
	OpConvertStochastic
	OpAddNearest

	// What translation makes out of two others.

	OpNe
	OpAndNot
	OpShiftAdd
	OpAddBit
	OpNegatedFMA
	OpMulWide

	// What the machine performs.

	OpFeature
	OpField
	OpPresent
	OpIsConstant
	OpIsLiteral
	OpIsVector
	OpDwords
	OpOpSel
	OpOpSelHi
	OpHasNeg
	OpHasNegHi
	OpHasAbs
	OpDPP
	OpFromLane
	OpToLane
	OpBallot
	OpOwnBit
	OpReadRelative
	OpWriteRelative
	OpLoad
	OpStore
	OpAtomic
	OpHWReg
	OpSetHWReg
	OpClock
	OpBarrierSignal
	OpBarrierWait
	OpBarrierJoin
	OpBarrierLeave
	OpSetBarrierMembers
	OpBarrierMembers
	OpBarrierSignals
	OpEndProgram
	OpYield
	OpTrap
	OpUnsupported
	OpInvalidAccess

	// Matrices.

	OpMatrixLayout
	OpMatrix
	OpSparseMatrix
	OpScaledMatrix
	OpMatrixProduct

	opCount
)

var byOp = sync.OnceValue(func() (table *[opCount][]*Primitive) {
	table = new([opCount][]*Primitive)
	for _, p := range Primitives() {
		table[p.Op] = append(table[p.Op], p)
	}
	return table
})

// Overloads returns the rows of the table for op. They have the same Name, Params and Reach.
func (op Op) Overloads() []*Primitive { return byOp()[op] }

// On returns the row whose T may be t, or nil.
func (op Op) On(t Type) *Primitive {
	for _, p := range op.Overloads() {
		if p.Over == 0 || p.Over.Has(t) {
			return p
		}
	}
	return nil
}

// String returns the name by which statements call the primitive.
func (op Op) String() string {
	if op == NoOp {
		return ""
	}
	return op.Overloads()[0].Name
}

// A Reach says what a primitive looks at or changes, beyond its arguments in one lane.
type Reach uint8

// The reaches.
const (
	Pure          Reach = iota // nothing, except perhaps MODE
	OfInstruction              // what the instruction and the processor fix
	OfLanes                    // other lanes
	OfMemory
	OfWave // its registers, barriers and progress
)
