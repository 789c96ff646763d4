package jit

import (
	"github.com/tdgen/tdgen/gen/internal/machine/jit/x86"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

func bySign[T any](t lang.Type, signed, unsigned T) T {
	if t.Kind == lang.Signed {
		return signed
	}
	return unsigned
}

// oneInstruction has the primitives on words that the host has, for unsigned and for signed ones.
var oneInstruction = map[lang.Op][2]x86.Vector{
	lang.OpAdd: {x86.VAdd, x86.VAdd},
	lang.OpSub: {x86.VSub, x86.VSub},
	lang.OpMul: {x86.VMul, x86.VMul},
	lang.OpAnd: {x86.VAnd, x86.VAnd},
	lang.OpOr:  {x86.VOr, x86.VOr},
	lang.OpXor: {x86.VXor, x86.VXor},
	lang.OpShl: {x86.VShiftLeft, x86.VShiftLeft},
	lang.OpShr: {x86.VShiftRight, x86.VShiftRightSigned},
	lang.OpMin: {x86.VMin, x86.VMinSigned},
	lang.OpMax: {x86.VMax, x86.VMaxSigned},
	lang.OpEq:  {x86.VCompare.With(x86.Equal), x86.VCompare.With(x86.Equal)},
	lang.OpNe:  {x86.VCompare.With(x86.NotEqual), x86.VCompare.With(x86.NotEqual)},
	lang.OpLt:  {x86.VCompare.With(x86.LessThan), x86.VCompareSigned.With(x86.LessThan)},
	lang.OpLe:  {x86.VCompare.With(x86.LessOrEqual), x86.VCompareSigned.With(x86.LessOrEqual)},
}

func (c *compiler) wordKernel(op *micro.Op) func(d, a, b, c number) {
	t := op.Params[0]
	count, isKnown := c.known(op.Args[1].Lo)
	if isKnown && count < 32 && (op.Op == lang.OpShl || op.Op == lang.OpShr || op.Op == lang.OpShiftAdd) {
		direction := x86.Left
		if op.Op == lang.OpShr {
			direction = bySign(t, x86.RightSigned, x86.Right)
		}
		return func(d, a, _, addend number) {
			if c.ShiftLanes(direction, d.lo, a.lo, byte(count)); op.Op == lang.OpShiftAdd {
				c.binary(x86.VAdd, d.lo, d.lo, addend.lo)
			}
		}
	}
	if both, ok := oneInstruction[op.Op]; ok {
		v, emit := bySign(t, both[1], both[0]), c.binary
		if op.Op.On(t).Commutes {
			emit = c.commuting
		}
		return func(d, a, b, _ number) { emit(v, d.lo, a.lo, b.lo) }
	}
	switch {
	case op.Op == lang.OpReinterpret:
		return func(d, a, _, _ number) { c.copy(d.lo, a.lo) }
	case op.Op == lang.OpAndNot:
		return func(d, a, b, _ number) { c.binary(x86.VNotAnd, d.lo, b.lo, a.lo) }
	case op.Op == lang.OpAbs && t.Kind == lang.Signed:
		return func(d, a, _, _ number) { c.unary(x86.VAbs, d.lo, a.lo) }
	case op.Op == lang.OpBit:
		return func(d, a, n, _ number) {
			c.binary(x86.VShiftRight, c.t0, a.lo, n.lo)
			c.binary(x86.VTest, d.lo, c.t0, c.filled(1))
		}
	case op.Op == lang.OpShiftAdd:
		return func(d, a, n, addend number) {
			c.binary(x86.VAnd, c.t0, n.lo, c.filled(31))
			c.binary(x86.VShiftLeft, d.lo, a.lo, c.t0)
			c.binary(x86.VAdd, d.lo, d.lo, addend.lo)
		}
	case op.Op == lang.OpMulHigh, op.Op == lang.OpMulWide:
		return func(d, a, b, _ number) { c.product(t, d, a.lo, b.lo) }
	}
	return nil
}

// product computes the high word of a product, and the low one if d has room for it.
func (c *compiler) product(t lang.Type, d number, a, b x86.Operand) {
	const oddToEven, evenToOdd, oddLanes = 0b11_11_01_01, 0b10_10_00_00, 0b10101010
	multiply, even, odd := bySign(t, x86.VMulEvenSigned, x86.VMulEven), c.t0, c.t2
	a, b = c.inRegister(a, c.t0), c.inRegister(b, c.t1)
	c.unary(x86.VShuffle.With(oddToEven), d.hi, a)
	c.unary(x86.VShuffle.With(oddToEven), odd, b)
	c.binary(multiply, odd, odd, d.hi)
	c.binary(multiply, even, a, b)
	for word, into := range [...]x86.Operand{d.lo, d.hi} {
		switch {
		case word == 0 && d.lo == d.hi:
		case word == 0 && !c.isWide:
			c.unary(x86.VShuffle.With(evenToOdd), into, odd)
			c.binary(x86.VBlendByConstant.With(oddLanes), into, even, into)
		case !c.isWide:
			c.unary(x86.VShuffle.With(oddToEven), into, even)
			c.binary(x86.VBlendByConstant.With(oddLanes), into, into, odd)
		default:
			c.copy(into, c.table(func(lane int) int { return lane%2*c.chunkLanes + lane&^1 + word }))
			c.binary(x86.VPick, into, even, odd)
		}
	}
}

// conditionalKernel is for the primitives whose first argument is a bool.
func (c *compiler) conditionalKernel(op *micro.Op) func(d, a, b, c number) {
	switch op.Op {
	case lang.OpSelect:
		return func(d, condition, yes, no number) { c.binary(x86.VBlend.Under(condition.lo), d.lo, no.lo, yes.lo) }
	case lang.OpAddBit:
		return func(d, carry, a, _ number) { c.increment(d.lo, a.lo, carry.lo) }
	}
	return nil
}

// wideKernel is for integers of 64 bits.
func (c *compiler) wideKernel(op *micro.Op) func(d, a, b, c number) {
	t, below := op.Params[0], x86.VCompare.With(x86.LessThan)
	sum := func(d, a, b number) { // only a may be d
		c.commuting(x86.VAdd, d.lo, a.lo, b.lo)
		c.commuting(x86.VAdd, d.hi, a.hi, b.hi)
		c.binary(below, c.k5, d.lo, b.lo)
		c.increment(d.hi, d.hi, c.k5)
	}
	count, isKnown := c.known(op.Args[1].Lo)
	isShort, by, rest := isKnown && count < 32, byte(count), byte(32-count)
	shiftLeft := func(d, a, _, _ number) {
		low := c.inRegister(a.lo, c.t1)
		c.ShiftLanes(x86.Right, c.t0, low, rest)
		c.ShiftLanes(x86.Left, d.lo, low, by)
		c.ShiftLanes(x86.Left, d.hi, a.hi, by)
		c.binary(x86.VOr, d.hi, d.hi, c.t0)
	}
	switch {
	case op.Op == lang.OpAdd:
		return func(d, a, b, _ number) { sum(d, a, b) }
	case op.Op == lang.OpSub:
		return func(d, a, b, _ number) {
			c.binary(x86.VSub, d.lo, a.lo, b.lo)
			c.binary(x86.VSub, d.hi, a.hi, b.hi)
			c.binary(below, c.k5, a.lo, b.lo)
			c.binary(x86.VSub.Under(c.k5), d.hi, d.hi, c.filled(1))
		}
	case op.Op == lang.OpShl && isShort:
		return shiftLeft
	case op.Op == lang.OpShiftAdd && isShort:
		return func(d, a, n, addend number) {
			shiftLeft(d, a, n, n)
			sum(d, d, addend)
		}
	case op.Op == lang.OpShr && isShort:
		return func(d, a, _, _ number) {
			c.ShiftLanes(x86.Left, c.t0, a.hi, rest)
			c.ShiftLanes(x86.Right, d.lo, a.lo, by)
			c.ShiftLanes(bySign(t, x86.RightSigned, x86.Right), d.hi, a.hi, by)
			c.binary(x86.VOr, d.lo, d.lo, c.t0)
		}
	case op.Op == lang.OpEq, op.Op == lang.OpLt, op.Op == lang.OpLe:
		return func(d, a, b, _ number) {
			c.commuting(x86.VCompare.With(x86.Equal), c.k5, a.hi, b.hi)
			c.binary(oneInstruction[op.Op][0].Under(c.k5), d.lo, a.lo, b.lo)
			if op.Op != lang.OpEq {
				c.binary(bySign(t, x86.VCompareSigned, x86.VCompare).With(x86.LessThan), c.k5, a.hi, b.hi)
				c.either(d.lo, c.k5)
			}
		}
	}
	return nil
}
