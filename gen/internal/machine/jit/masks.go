package jit

import (
	"slices"

	"github.com/tdgen/tdgen/gen/internal/machine/jit/x86"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

func maskRegister(i int) x86.Operand { return x86.R(1 + i) }

// maskWidth is that of a general register with a bit for each lane.
func (c *compiler) maskWidth() x86.Width { return x86.Width(c.lanes / 64) }

func (c *compiler) isEveryLane(mask micro.Ref) bool {
	return mask == micro.Exec && c.version == fullExec || mask.IsConstant() && ^*c.constants.Word(mask) == 0 && (c.lanes == 32 || ^*c.constants.Word(mask.Plus(1)) == 0)
}

func (c *compiler) heldMask(r micro.Ref) int {
	return slices.IndexFunc(c.masks[:], func(h holding) bool { return h.valid && h.ref == r })
}

// mask returns a mask register that holds a bool. The two that were asked for before it stay. With AVX2 a bool stays in memory.
func (c *compiler) mask(r micro.Ref) x86.Operand {
	if !c.isWide {
		return c.homeOfMask(r)
	}
	i := c.heldMask(r)
	if i < 0 {
		i = c.slotFor(r)
		c.loadMask(maskRegister(i), r)
		c.masks[i] = holding{ref: r, valid: true}
	}
	c.touch(&c.masks[i])
	return maskRegister(i)
}

func (c *compiler) slotFor(r micro.Ref) int {
	if r == micro.Exec {
		return 0
	}
	return 1 + leastUsed(c.masks[1:])
}

// heldExec is mask for EXEC, while a partial result is held.
func (c *compiler) heldExec() x86.Operand {
	if c.isWide {
		return maskRegister(0)
	}
	return c.home(micro.Exec)
}

func (c *compiler) homeOfMask(r micro.Ref) x86.Operand {
	if r.IsConstant() {
		return c.pool.pair(*c.constants.Word(r), *c.constants.Word(r.Plus(c.lanes / 64)))
	}
	return c.home(r)
}

// maskIn puts what mask returned in a general register.
func (c *compiler) maskIn(into, mask x86.Operand) {
	if c.isWide {
		c.Mask(x86.KToGeneral, into, x86.None, mask)
	} else {
		c.Do(x86.Mov, c.maskWidth(), into, mask)
	}
}

func (c *compiler) loadMask(k x86.Operand, r micro.Ref) {
	if from := c.homeOfMask(r); c.lanes == 32 {
		c.Mask(x86.KLoad32, k, x86.None, from)
	} else {
		c.Mask(x86.KLoad64, k, x86.None, from)
	}
}

// chunkOf returns a mask register that starts with a chunk's lanes of another.
func (c *compiler) chunkOf(mask x86.Operand, chunk int, scratch x86.Operand) x86.Operand {
	if chunk == 0 && c.isWide {
		return mask
	}
	return c.copyChunk(mask, chunk, scratch)
}

func (c *compiler) copyChunk(mask x86.Operand, chunk int, into x86.Operand) x86.Operand {
	if c.isWide {
		c.ShiftMask(into, mask, chunk*c.chunkLanes)
		return into
	}
	c.copy(into, mask.Plus(chunk*c.chunkLanes/32*4).Broadcast())
	c.binary(x86.VShiftLeft, into, into, c.table(func(lane int) int { return 31 - lane%32 }).Plus(chunk*c.chunkBytes))
	return into
}

// either adds the lanes of one chunk's mask to another's.
func (c *compiler) either(k, more x86.Operand) {
	if c.isWide {
		c.Mask(x86.KOr, k, k, more)
	} else {
		c.binary(x86.VOr, k, k, more)
	}
}

// jumpIfAny jumps if a chunk's mask has any lane.
func (c *compiler) jumpIfAny(k x86.Operand, to x86.Label) {
	if c.isWide {
		c.Mask(x86.KTestOr, k, x86.None, k)
	} else {
		c.unary(x86.VTestSigns, k, k)
	}
	c.JumpIf(x86.NotZero, to)
}

// jumpIfSome jumps if a test gives the wanted answer in some lane of a mask. The test may use k5. With AVX-512, it needs a register to work in.
func (c *compiler) jumpIfSome(lanes, work x86.Operand, wanted bool, test func(k x86.Operand, chunk int), to x86.Label) {
	if c.isWide {
		c.collect(work, test)
		c.Mask(x86.KTest, work, x86.None, lanes)
		c.JumpIf(map[bool]x86.Condition{true: x86.NotZero, false: x86.NotBelow}[wanted], to)
		return
	}
	c.binary(x86.VXor, c.k7, c.k7, c.k7)
	for chunk := range c.chunks {
		test(c.k6, chunk)
		c.binary(map[bool]x86.Vector{true: x86.VAnd, false: x86.VNotAnd}[wanted], c.k6, c.k6, c.chunkOf(lanes, chunk, c.k5))
		c.either(c.k7, c.k6)
	}
	c.jumpIfAny(c.k7, to)
}

// testNowhere returns the condition that says that a bool holds in no lane of a mask, or if inverted in all.
func (c *compiler) testNowhere(r micro.Ref, inverted bool, mask micro.Ref) x86.Condition {
	holds, lanes := c.mask(r), c.mask(mask)
	if c.isWide {
		c.Mask(x86.KTest, holds, x86.None, lanes)
		return map[bool]x86.Condition{true: x86.Below, false: x86.Zero}[inverted]
	}
	if c.maskIn(x86.AX, holds); inverted {
		c.Not(x86.AX)
	}
	c.Do(x86.And, c.maskWidth(), x86.AX, lanes)
	return x86.Zero
}

// testFull returns the conditions that say that every lane is active, and that not every one is.
func (c *compiler) testFull() (yes, no x86.Condition) {
	exec := c.mask(micro.Exec)
	if !c.isWide {
		c.DoConstant(x86.Cmp, c.maskWidth(), exec, -1)
		return x86.Zero, x86.NotZero
	}
	c.Mask([...]x86.Mask{x86.KTestOr32, x86.KTestOr}[c.maskWidth()], exec, x86.None, exec)
	return x86.Below, x86.NotBelow
}

// collect puts in a mask register what test gives for each chunk. The test may use k5.
func (c *compiler) collect(into x86.Operand, test func(k x86.Operand, chunk int)) {
	test(into, 0)
	test(c.k7, 1)
	c.Mask(x86.KJoin16, into, c.k7, into)
	if c.chunks > 2 {
		test(c.k6, 2)
		test(c.k7, 3)
		c.Mask(x86.KJoin16, c.k6, c.k7, c.k6)
		c.Mask(x86.KJoin32, into, c.k6, into)
	}
}

// scratchMask returns a mask register that holds nothing, and is not among the two that were last asked for.
func (c *compiler) scratchMask() (slot int) {
	slot = 1 + leastUsed(c.masks[1:])
	c.masks[slot] = holding{}
	return slot
}

// assignMask makes a mask register the new value of a bool.
func (c *compiler) assignMask(r micro.Ref, slot int) {
	k := maskRegister(slot)
	c.overwrite(r)
	if c.lanes == 32 {
		c.Mask(x86.KStore32, k, x86.None, c.home(r))
		c.split[r] = true
	} else {
		c.overwrite(r.Plus(1))
		c.Mask(x86.KStore64, k, x86.None, c.home(r))
	}
	if r == micro.Exec {
		slot = 0
		c.Mask(x86.KLoad64, maskRegister(slot), x86.None, k)
	}
	c.masks[slot] = holding{ref: r, valid: true}
	c.touch(&c.masks[slot])
}

// overwrite forgets what depends on a scalar word that is about to change. It may use k7.
func (c *compiler) overwrite(word micro.Ref) {
	delete(c.split, word)
	isIn := func(mask micro.Ref) bool { return word == mask || c.lanes == 64 && word == mask.Plus(1) }
	for g, h := range c.groups {
		if h.partial && isIn(micro.Exec) {
			c.release(g)
		}
	}
	for i, h := range c.masks {
		if h.valid && isIn(h.ref) {
			c.masks[i] = holding{}
		}
	}
}

// isMask reports whether a scalar could be a bool.
func (c *compiler) isMask(t lang.Type, p micro.Pair) bool {
	return t == lang.Uint(c.lanes) && p.Hi == p.Lo.Plus(c.lanes/64)
}

var maskInstructions = map[lang.Op]x86.Mask{
	lang.OpAnd: x86.KAnd, lang.OpOr: x86.KOr, lang.OpXor: x86.KXor, lang.OpAndNot: x86.KNotAnd, lang.OpReinterpret: x86.KOr,
}

// computeOnMasks compiles scalar logic of which a source is in a mask register. Divergent
// code waits for little else, and the way through a general register is long.
func (c *compiler) computeOnMasks(op *micro.Op) bool {
	instruction, isLogic := maskInstructions[op.Op]
	if !isLogic || !c.isMask(op.Result, op.Dst) {
		return false
	}
	args, isHeld := op.Arguments(), false
	for i, arg := range args {
		if isHeld = isHeld || c.heldMask(arg.Lo) >= 0; !c.isMask(op.Params[i], arg) {
			return false
		}
	}
	if !isHeld {
		return false
	}
	a, b := c.mask(args[0].Lo), c.mask(args[len(args)-1].Lo)
	slot := c.scratchMask()
	c.Mask(instruction, maskRegister(slot), b, a)
	c.assignMask(op.Dst.Lo, slot)
	return true
}

// testMask sets Zero if a bool holds in no lane.
func (c *compiler) testMask(r micro.Ref) {
	if c.heldMask(r) >= 0 {
		k := c.mask(r)
		c.Mask(x86.KTestOr, k, x86.None, k)
	} else {
		c.DoConstant(x86.Cmp, c.maskWidth(), c.homeOfMask(r), 0)
	}
}
