package jit

import (
	"math"

	"github.com/tdgen/tdgen/gen/internal/machine/jit/x86"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// The bits of some f32s.
const (
	signBit        = 1 << 31
	smallestNormal = 1 << 23
	infinity       = 0xff << 23
	quietNaN       = infinity | 1<<22
)

var (
	floatTests = map[lang.Op]byte{lang.OpEq: x86.Equal, lang.OpLt: x86.FloatLess, lang.OpLe: x86.FloatLessOrEqual, lang.OpUnordered: x86.Unordered}
	roundings  = map[lang.Op]byte{lang.OpRoundEven: 0, lang.OpFloor: 1, lang.OpCeil: 2, lang.OpTrunc: 3}
)

// floatKernel is for the primitives on f32s. The host's NaNs are not a GPU's, so each is suspect.
func (c *compiler) floatKernel(op *micro.Op) kernel {
	arithmetic := func(compute func(d, a, b, c x86.Operand)) kernel {
		return kernel{
			compute: func(d, a, b, c number) { compute(d.lo, a.lo, b.lo, c.lo) },
			suspect: func(k, x, y x86.Operand) { c.binary(x86.VCompareFloat.With(x86.Unordered), k, x, y) },
		}
	}
	fused := func(v x86.Vector) kernel {
		return arithmetic(func(d, a, b, addend x86.Operand) {
			c.copy(d, addend)
			c.commuting(v, d, a, b)
		})
	}
	if predicate, ok := floatTests[op.Op]; ok {
		return kernel{compute: func(d, a, b, _ number) { c.binary(x86.VCompareFloat.With(predicate), d.lo, a.lo, b.lo) }}
	}
	if rounding, ok := roundings[op.Op]; ok {
		return arithmetic(func(d, a, _, _ x86.Operand) { c.unary(x86.VRound.With(rounding), d, a) })
	}
	switch op.Op {
	case lang.OpAdd:
		return arithmetic(func(d, a, b, _ x86.Operand) { c.commuting(x86.VAddFloat, d, a, b) })
	case lang.OpSub:
		return arithmetic(func(d, a, b, _ x86.Operand) { c.binary(x86.VSubFloat, d, a, b) })
	case lang.OpMul:
		return arithmetic(func(d, a, b, _ x86.Operand) { c.commuting(x86.VMulFloat, d, a, b) })
	case lang.OpSqrt:
		return arithmetic(func(d, a, _, _ x86.Operand) { c.unary(x86.VSqrt, d, a) })
	case lang.OpRcp:
		return arithmetic(func(d, a, _, _ x86.Operand) { c.binary(x86.VDivFloat, d, c.filled(math.Float32bits(1)), a) })
	case lang.OpFMA:
		return fused(x86.VFMA)
	case lang.OpNegatedFMA:
		return fused(x86.VFMANeg)
	case lang.OpMin:
		return arithmetic(func(d, a, b, _ x86.Operand) { c.extreme(x86.VMinSigned, x86.VMaxSigned, d, a, b) })
	case lang.OpMax:
		return arithmetic(func(d, a, b, _ x86.Operand) { c.extreme(x86.VMaxSigned, x86.VMinSigned, d, a, b) })
	case lang.OpFlush:
		return kernel{compute: func(d, a, _, _ number) {
			c.copy(d.lo, a.lo)
			c.binary(x86.VTestNone, c.k5, d.lo, c.filled(infinity))
			c.binary(x86.VAnd.Under(c.k5), d.lo, d.lo, c.filled(signBit))
		}}
	case lang.OpClassNumber:
		return kernel{compute: func(d, a, _, _ number) { c.classNumber(d.lo, a.lo) }}
	case lang.OpConvert:
		return c.conversion(op.Params[0], op.Result)
	}
	return kernel{}
}

// extreme compares floats as signed integers, which are in the same order unless both
// are negative. It gives a NaN for a NaN or a denormal, which alone depend on MODE.
func (c *compiler) extreme(usually, ifBothNegative x86.Vector, d, a, b x86.Operand) {
	a = c.inRegister(a, c.t1)
	c.binary(usually, d, a, b)
	c.binary(x86.VAnd, c.t0, a, b)
	c.binary(x86.VTest, c.k5, c.t0, c.filled(signBit))
	c.binary(ifBothNegative.Under(c.k5), d, a, b)

	c.binary(x86.VTestNone, c.k5, d, c.filled(infinity))
	c.binary(x86.VTest.Under(c.k5), c.k5, d, c.filled(signBit-1))
	c.unary(x86.VFill.Under(c.k5), d, c.filled(quietNaN))
	c.binary(x86.VCompareFloat.With(x86.Unordered), c.k5, a, b)
	c.unary(x86.VFill.Under(c.k5), d, c.filled(quietNaN))
}

func (c *compiler) classNumber(d, a x86.Operand) {
	const signalling, quiet, positiveZero, sumOfOpposites = 0, 1, 6, 11
	from := func(magnitude, class uint32) {
		c.binary(x86.VCompare.With(x86.AtLeast), c.k5, c.t0, c.filled(magnitude))
		c.unary(x86.VFill.Under(c.k5), d, c.filled(class))
	}
	c.binary(x86.VAnd, c.t0, a, c.filled(signBit-1))
	c.copy(d, c.filled(positiveZero))
	from(1, positiveZero+1)
	from(smallestNormal, positiveZero+2)
	from(infinity, positiveZero+3)
	c.binary(x86.VCompare.With(x86.NotEqual), c.k5, c.t0, a)
	c.binary(x86.VSub.Under(c.k5), d, c.filled(sumOfOpposites), d)
	from(infinity+1, signalling)
	from(quietNaN, quiet)
}

func (c *compiler) conversion(from, to lang.Type) kernel {
	switch {
	case !c.isWide && (from == lang.U32 || to == lang.U32):
	case from == lang.U32 || from == lang.I32:
		return kernel{compute: func(d, a, _, _ number) { c.unary(bySign(from, x86.VFloatOfSigned, x86.VFloatOf), d.lo, a.lo) }}
	case to == lang.U32:
		return kernel{compute: func(d, a, _, _ number) {
			c.binary(x86.VMaxFloat, d.lo, a.lo, c.filled(0)) // of a NaN too
			c.unary(x86.VTruncate, d.lo, d.lo)
		}}
	case to == lang.I32:
		return kernel{
			compute: func(d, a, _, _ number) { c.unary(x86.VTruncateSigned, d.lo, a.lo) },
			suspect: func(k, x, y x86.Operand) {
				c.binary(x86.VMinSigned, c.t0, x, y)
				c.binary(x86.VCompare.With(x86.Equal), k, c.t0, c.filled(signBit))
			},
		}
	}
	return kernel{}
}
