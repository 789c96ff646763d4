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
				in[i].lo = c.chunkOf(condition, chunk, c.k7)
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
	if op.Result.Words() > c.groupCount() {
		c.chunkByChunk(op, compute)
		return
	}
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

// chunkByChunk is the rest of inLanes for a result of two words that the host's registers cannot hold. None is suspect.
func (c *compiler) chunkByChunk(op *micro.Op, compute func(d number, chunk int)) {
	c.release(0)
	d := number{x86.R(0), x86.R(1)}
	for chunk := range c.chunks {
		compute(d, chunk)
		for word, r := range [...]micro.Ref{op.Dst.Lo, op.Dst.Hi} {
			if from := x86.R(word); r.IsTemporary() || c.isEveryLane(op.Mask) {
				c.Vector(x86.VStore, from, x86.None, c.home(r).Plus(chunk*c.chunkBytes))
			} else {
				c.mergeChunk(c.mask(op.Mask), chunk, c.home(r), from)
			}
		}
	}
}

// test is the rest of inLanes for a primitive that gives a bool.
func (c *compiler) test(op *micro.Op, compute func(d number, chunk int)) {
	var lanes x86.Operand
	if !c.isEveryLane(op.Mask) {
		lanes = c.mask(op.Mask)
	}
	if !c.isWide {
		c.testInAVX2(op, lanes, compute)
		return
	}
	slot := c.scratchMask()
	result := maskRegister(slot)
	c.collect(result, func(k x86.Operand, chunk int) { compute(number{lo: k}, chunk) })
	if lanes != x86.None {
		c.Mask(x86.KAnd, result, result, lanes)
	}
	c.assignMask(op.Dst.Lo, slot)
}

func (c *compiler) testInAVX2(op *micro.Op, lanes x86.Operand, compute func(d number, chunk int)) {
	for chunk := range c.chunks {
		compute(number{lo: c.k6}, chunk)
		if chunk == 0 {
			c.Signs(x86.AX, c.k6)
			continue
		}
		c.Signs(x86.CX, c.k6)
		c.Shift(x86.Left, x86.CX, byte(chunk*c.chunkLanes))
		c.Do(x86.Or, x86.W64, x86.AX, x86.CX)
	}
	if lanes != x86.None {
		c.Do(x86.And, c.maskWidth(), x86.AX, lanes)
	}
	c.storeScalar(micro.Pair{Lo: op.Dst.Lo, Hi: op.Dst.Lo.Plus(1)}, c.lanes == 64)
}

// leaveIfSuspect looks quickly at all lanes of a result. Only if some are suspect does it ask whether they count.
func (c *compiler) leaveIfSuspect(op *micro.Op, g int, suspect func(k, x, y x86.Operand)) {
	sound, before := c.NewLabel(), c.held
	suspect(c.k6, c.register(g, 0), c.register(g, 1))
	for chunk := 2; chunk < c.chunks; chunk += 2 {
		suspect(c.k7, c.register(g, chunk), c.register(g, chunk+1))
		c.either(c.k6, c.k7)
	}
	c.jumpIfAny(c.k6, c.later(func() {
		lanes, counts := c.homeOfMask(op.Mask), c.NewLabel()
		if c.isWide {
			lanes = maskRegister(c.scratchMask())
			c.loadMask(lanes, op.Mask)
		}
		c.jumpIfSome(lanes, c.k5, true, func(k x86.Operand, chunk int) { suspect(k, c.register(g, chunk), c.register(g, chunk)) }, counts)
		c.become(&before)
		c.Jump(sound)
		c.Place(counts)
		c.leave()
	}))
	c.Place(sound)
}

// increment adds 1 in the lanes of a chunk's mask, which it may change.
func (c *compiler) increment(d, a, k x86.Operand) {
	if !c.isWide {
		c.ShiftLanes(x86.Right, k, k, 31)
		c.binary(x86.VAdd, d, k, a)
		return
	}
	if d != a {
		c.copy(d, a)
	}
	c.binary(x86.VAdd.Under(k), d, d, c.filled(1))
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
	c.Vector(v, d, c.inRegister(a, c.loaded), b)
}

// commuting is binary for an instruction whose sources may change places.
func (c *compiler) commuting(v x86.Vector, d, a, b x86.Operand) {
	if b.IsRegister() {
		a, b = b, a
	}
	c.binary(v, d, a, b)
}
