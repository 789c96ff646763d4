package jit

import (
	"github.com/tdgen/tdgen/gen/internal/machine/jit/x86"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// loadScalar puts a value in a general register, extended to 64 bits as its type says. It may use spare.
func (c *compiler) loadScalar(into x86.Operand, t lang.Type, p micro.Pair) {
	isWide := t.Bits > 32
	low, isLowKnown := c.known(p.Lo)
	high, isHighKnown := c.known(p.Hi)
	isPair := p.Hi == p.Lo.Plus(1)
	switch {
	case isLowKnown && !isWide:
		c.Set(into, bySign(t, uint64(int32(low)), uint64(low)))
	case isLowKnown && isHighKnown:
		c.Set(into, micro.Join(low, high))
	case c.heldMask(p.Lo) >= 0 && c.isMask(t, p):
		c.Mask(x86.KToGeneral, into, x86.None, maskRegister(c.heldMask(p.Lo)))
	case t == lang.I32:
		c.Do(x86.SignExtend, x86.W64, into, c.home(p.Lo))
	case !isWide, isHighKnown && high == 0:
		c.Do(x86.Mov, x86.W32, into, c.home(p.Lo))
	case isPair && !c.split[p.Lo] && !c.split[p.Hi]:
		c.Do(x86.Mov, x86.W64, into, c.home(p.Lo))
	default:
		c.Do(x86.Mov, x86.W32, into, c.home(p.Hi))
		c.Do(x86.Mov, x86.W32, spare, c.home(p.Lo))
		c.Shift(x86.Left, into, 32)
		c.Do(x86.Or, x86.W64, into, spare)
	}
}

// storeScalar stores AX in one or two words.
func (c *compiler) storeScalar(p micro.Pair, isWide bool) {
	c.overwrite(p.Lo)
	if isWide {
		c.overwrite(p.Hi)
	}
	if isWide && p.Hi == p.Lo.Plus(1) {
		c.Do(x86.Store, x86.W64, x86.AX, c.home(p.Lo))
		return
	}
	c.Do(x86.Store, x86.W32, x86.AX, c.home(p.Lo))
	if c.split[p.Lo] = true; isWide {
		c.Shift(x86.Right, x86.AX, 32)
		c.Do(x86.Store, x86.W32, x86.AX, c.home(p.Hi))
		c.split[p.Hi] = true
	}
}

func (c *compiler) scalarEmitter(op *micro.Op) func(*micro.Op) {
	for _, t := range append(op.Params[:len(op.Arguments()):len(op.Arguments())], op.Result) {
		if t != lang.Bool && (!t.IsInteger() || t.Bits != 32 && t.Bits != 64) {
			return nil
		}
	}
	compute := c.scalarKernel(op)
	if compute == nil {
		return nil
	}
	return func(op *micro.Op) {
		if c.computeOnMasks(op) {
			return
		}
		for i, arg := range op.Arguments() {
			c.loadScalar([...]x86.Operand{x86.AX, x86.CX, x86.DX}[i], op.Params[i], arg)
		}
		compute()
		c.storeScalar(op.Dst, op.Result == lang.Bool || op.Result.Bits > 32)
		if c.isWide && op.Dst.Lo == micro.Exec && c.isMask(op.Result, op.Dst) {
			c.Mask([...]x86.Mask{x86.KFrom32, x86.KFrom64}[c.maskWidth()], maskRegister(0), x86.None, x86.AX)
			c.masks[0] = c.atBlock.masks[0]
		}
	}
}

var (
	scalarInstructions = map[lang.Op]x86.General{
		lang.OpAdd: x86.Add, lang.OpSub: x86.Sub, lang.OpMul: x86.Mul, lang.OpAnd: x86.And, lang.OpOr: x86.Or, lang.OpXor: x86.Xor,
	}
	// scalarTests has the conditions for unsigned and for signed numbers.
	scalarTests = map[lang.Op][2]x86.Condition{
		lang.OpEq: {x86.Zero, x86.Zero}, lang.OpNe: {x86.NotZero, x86.NotZero},
		lang.OpLt: {x86.Below, x86.Less}, lang.OpLe: {x86.NotAbove, x86.AtMost},
	}
)

// scalarKernel returns what computes a primitive of AX, CX and DX into AX. A bool is zero or all ones.
func (c *compiler) scalarKernel(op *micro.Op) func() {
	t, a, b, third := op.Params[0], x86.AX, x86.CX, x86.DX
	do := func(g x86.General, reg, rm x86.Operand) { c.Do(g, x86.W64, reg, rm) }
	if g, ok := scalarInstructions[op.Op]; ok {
		return func() { do(g, a, b) }
	}
	if both, ok := scalarTests[op.Op]; ok {
		return func() {
			do(x86.Cmp, a, b)
			c.Set(a, 0)
			c.Set(third, ^uint64(0))
			do(x86.MovIf(bySign(t, both[1], both[0])), a, third)
		}
	}
	shift := func(direction x86.Shift) {
		if count, isKnown := c.known(op.Args[1].Lo); isKnown && count < 64 {
			c.Shift(direction, a, byte(count))
			return
		}
		// The host takes a count modulo 64.
		if c.Set(third, 0); direction == x86.RightSigned {
			do(x86.Mov, third, a)
			c.Shift(direction, third, 63)
		}
		c.ShiftByCX(direction, a)
		c.DoConstant(x86.Cmp, x86.W64, b, 64)
		do(x86.MovIf(x86.NotBelow), a, third)
	}
	replaceIf := func(condition x86.Condition) func() {
		return func() {
			do(x86.Cmp, a, b)
			do(x86.MovIf(condition), a, b)
		}
	}
	switch {
	case op.Op == lang.OpReinterpret:
		return func() {}
	case op.Op == lang.OpAndNot:
		return func() {
			c.Not(b)
			do(x86.And, a, b)
		}
	case op.Op == lang.OpShl:
		return func() { shift(x86.Left) }
	case op.Op == lang.OpShr:
		return func() { shift(bySign(t, x86.RightSigned, x86.Right)) }
	case op.Op == lang.OpBit && t.Kind == lang.Unsigned:
		return func() {
			shift(x86.Right)
			c.DoConstant(x86.And, x86.W32, a, 1)
			c.Negate(a)
		}
	case op.Op == lang.OpMin:
		return replaceIf(bySign(t, x86.Greater, x86.Above))
	case op.Op == lang.OpMax:
		return replaceIf(bySign(t, x86.Less, x86.Below))
	case op.Op == lang.OpSaturatingSub && t.Kind == lang.Unsigned:
		return func() {
			replaceIf(x86.Below)()
			do(x86.Sub, a, b)
		}
	case op.Op == lang.OpMulHigh && t.Bits == 32:
		return func() {
			do(x86.Mul, a, b)
			c.Shift(x86.Right, a, 32)
		}
	case op.Op == lang.OpSelect:
		return func() {
			do(x86.Test, a, a)
			do(x86.Mov, a, third)
			do(x86.MovIf(x86.NotZero), a, b)
		}
	case op.Op == lang.OpCountOnes:
		return func() { c.Do(x86.Popcnt, x86.Width(t.Bits/64), a, a) }
	case op.Op == lang.OpTrailingZeros:
		return func() { c.Do(x86.Tzcnt, x86.Width(t.Bits/64), a, a) }
	}
	return nil
}

func (c *compiler) readLane(op *micro.Op) {
	if g := c.groupOf(op.Args[0].Lo); g >= 0 {
		c.store(g)
	}
	c.loadScalar(x86.AX, lang.U32, op.Args[1])
	c.DoConstant(x86.And, x86.W32, x86.AX, int32(c.lanes-1))
	c.Do(x86.Mov, x86.W32, x86.AX, c.home(op.Args[0].Lo).Indexed(x86.AX, 4))
	c.storeScalar(op.Dst, false)
}
