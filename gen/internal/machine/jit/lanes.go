package jit

import (
	"github.com/tdgen/tdgen/gen/internal/machine/jit/x86"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A number is a chunk of a value. One of up to 32 bits has only lo, and a bool has a mask register there.
type number struct{ lo, hi x86.Operand }

// A kernel computes a chunk of a primitive into d, which is none of the sources. It may use t0, t1, t2 and k5.
type kernel struct {
	compute func(d, a, b, c number)
	// suspect, if set, finds the lanes of two chunks of the result that the handler must compute.
	suspect func(k, x, y x86.Operand)
}

func (c *compiler) lanesEmitter(op *micro.Op) func(*micro.Op) {
	var k kernel
	switch t := op.Params[0]; {
	case t == lang.F32 || op.Result == lang.F32:
		k = c.floatKernel(op)
	case t == lang.Bool:
		k.compute = c.conditionalKernel(op)
	case t.IsInteger() && t.Bits == 32:
		k.compute = c.wordKernel(op)
	case t.IsInteger() && t.Bits == 64:
		k.compute = c.wideKernel(op)
	}
	if k.compute == nil {
		return nil
	}
	return func(op *micro.Op) { c.inLanes(op, k) }
}

func (c *compiler) broadcast(op *micro.Op) {
	c.prepareResult(op)
	g := c.newGroup()
	for chunk := range c.chunks {
		c.copy(c.register(g, chunk), c.source(op.Args[0].Lo, chunk))
	}
	c.assign(op.Dst.Lo, op.Mask, g)
}

func (c *compiler) inLanes(op *micro.Op, k kernel) {
	for _, arg := range op.Arguments() {
		c.need(op, arg.Lo)
		c.need(op, arg.Hi)
	}
	var condition x86.Operand
	if op.Params[0] == lang.Bool {
		condition = c.mask(op.Args[0].Lo)
	}
	compute := func(d number, chunk int) {
		var in [3]number
		for i, arg := range op.Arguments() {
			if op.Params[i] == lang.Bool {
				in[i].lo = c.chunkOf(condition, chunk, k7)
			} else {
				in[i] = number{c.source(arg.Lo, chunk), c.source(arg.Hi, chunk)}
			}
		}
		k.compute(d, in[0], in[1], in[2])
	}
	if op.Result == lang.Bool {
		c.test(op, compute)
		return
	}
	c.prepareResult(op)
	lo := c.newGroup()
	hi := lo
	if op.Result.Bits > 32 {
		hi = c.newGroup()
	}
	for chunk := range c.chunks {
		compute(number{c.register(lo, chunk), c.register(hi, chunk)}, chunk)
	}
	if k.suspect != nil {
		c.leaveIfSuspect(op, lo, k.suspect)
	}
	if c.assign(op.Dst.Lo, op.Mask, lo); hi != lo {
		c.assign(op.Dst.Hi, op.Mask, hi)
	}
}

// test is the rest of inLanes for a primitive that gives a bool.
func (c *compiler) test(op *micro.Op, compute func(d number, chunk int)) {
	var lanes x86.Operand
	if !c.isEveryLane(op.Mask) {
		lanes = c.mask(op.Mask)
	}
	slot := c.scratchMask()
	result := maskRegister(slot)
	c.collect(result, func(k x86.Operand, chunk int) { compute(number{lo: k}, chunk) })
	if lanes != x86.None {
		c.Mask(x86.KAnd, result, result, lanes)
	}
	c.assignMask(op.Dst.Lo, slot)
}

// leaveIfSuspect looks quickly at all lanes of a result. Only if some are suspect does it ask whether they count.
func (c *compiler) leaveIfSuspect(op *micro.Op, g int, suspect func(k, x, y x86.Operand)) {
	sound, second := c.NewLabel(), k6
	suspect(k6, c.register(g, 0), c.register(g, 1))
	if c.chunks > 2 {
		second = k7
		suspect(k7, c.register(g, 2), c.register(g, 3))
	}
	c.Mask(x86.KTestOr, k6, x86.None, second)
	c.JumpIf(x86.NotZero, c.later(func() {
		c.collect(k5, func(k x86.Operand, chunk int) { suspect(k, c.register(g, chunk), c.register(g, chunk)) })
		c.loadMask(k6, op.Mask)
		c.Mask(x86.KTest, k5, x86.None, k6)
		c.JumpIf(x86.Zero, sound)
		c.leave()
	}))
	c.Place(sound)
}

func (c *compiler) copy(d, a x86.Operand) {
	if a.IsBroadcast() {
		c.Vector(x86.VFill, d, x86.None, a)
	} else {
		c.Vector(x86.VLoad, d, x86.None, a)
	}
}

func (c *compiler) inRegister(a, scratch x86.Operand) x86.Operand {
	if a.IsRegister() {
		return a
	}
	c.copy(scratch, a)
	return scratch
}

func (c *compiler) unary(v x86.Vector, d, a x86.Operand) { c.Vector(v, d, x86.None, a) }

func (c *compiler) binary(v x86.Vector, d, a, b x86.Operand) {
	c.Vector(v, d, c.inRegister(a, loaded), b)
}

// commuting is binary for an instruction whose sources may change places.
func (c *compiler) commuting(v x86.Vector, d, a, b x86.Operand) {
	if b.IsRegister() {
		a, b = b, a
	}
	c.binary(v, d, a, b)
}
