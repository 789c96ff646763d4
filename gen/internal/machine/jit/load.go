package jit

import (
	"unsafe"

	"github.com/tdgen/tdgen/gen/internal/machine/jit/x86"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// scattered is the stride of lanes that have none.
const scattered = -1

// load has a way each for lanes that are side by side, that read one place, and that are scattered.
func (c *compiler) load(op *micro.Op) {
	a, groups := c.newAccess(op), make([]int, op.Words())
	for i := range groups {
		groups[i] = c.newGroup()
	}
	a.locate()
	done, onePlace := c.NewLabel(), c.NewLabel()
	anywhere := c.later(func() {
		a.checkEachLane(groups)
		a.fetch(groups, scattered, a.gather)
		c.Jump(done)
	})
	c.lane(spare, a.low, 1)
	c.Do(x86.Cmp, x86.W32, spare, firstLow)
	c.JumpIf(x86.Zero, onePlace)
	if len(groups) == 3 {
		c.Jump(anywhere)
	} else {
		a.unlessSteps(int(op.Size), anywhere)
		a.fetch(groups, int(op.Size), a.loadSideBySide)
		c.Jump(done)
	}

	c.Place(onePlace)
	a.unlessSteps(0, anywhere)
	a.fetch(groups, 0, a.loadOnePlace)

	c.Place(done)
	for i, g := range groups {
		c.assign(op.Dst.Lo.Plus(i), op.Mask, g)
	}
	c.reenter(c.at + 1)
}

// fetch loads the groups in one of the ways. Code that logs first makes sure, in the same way, that LDS is defined.
func (a *access) fetch(groups []int, stride int, way func(groups []int)) {
	inLDS := a.op.Space == lang.LDS
	if a.logs && inLDS {
		a.Do(x86.Mov, x86.W64, memory, inFrame(unsafe.Offsetof(aFrame.DefinedLDS)))
		way(groups)
		a.collect(a.matching, func(k x86.Operand, chunk int) {
			all := a.register(groups[0], chunk)
			for _, g := range groups[1:] {
				a.binary(x86.VAnd, all, all, a.register(g, chunk))
			}
			a.binary(x86.VCompare.With(x86.Equal), k, all, a.filled(1<<32-1))
		})
		a.Mask(x86.KTest, a.matching, x86.None, a.lanes)
		a.JumpIf(x86.NotBelow, a.unusual)
		a.Do(x86.Mov, x86.W64, memory, inFrame(unsafe.Offsetof(aFrame.LoggedLDS)))
	}
	switch way(groups); {
	case !a.logs:
	case inLDS || stride == scattered:
		a.logGather()
	default:
		a.logLoad(a.op, a.lanes, stride, a.unusual)
	}
}

func (a *access) loadOnePlace(groups []int) {
	for i, g := range groups {
		for chunk := range a.chunks {
			a.copy(a.register(g, chunk), firstLane().Plus(4*i).Broadcast())
		}
	}
}

// loadSideBySide deals out the words of neighbouring lanes to one, two or four registers.
func (a *access) loadSideBySide(groups []int) {
	words := len(groups)
	for chunk := range a.chunks {
		from := firstLane().Plus(chunk * words * chunkBytes)
		for line := 0; line < words && a.op.Space != lang.LDS; line++ {
			a.Prefetch(from.Plus((a.chunks*words + line) * chunkBytes)) // the next wave most likely wants that
		}
		for i, g := range groups {
			d := a.register(g, chunk)
			if words == 1 {
				a.copy(d, from)
				continue
			}
			which := a.table(func(lane int) int { return lane*words + i })
			a.copy(d, which)
			a.binary(x86.VPick, d, from, from.Plus(chunkBytes))
			if words == 4 { // that has reached only the first eight lanes
				a.copy(t2, which)
				a.binary(x86.VPick, t2, from.Plus(2*chunkBytes), from.Plus(3*chunkBytes))
				a.Mask(x86.KLoad16, k5, x86.None, a.pool.pair(0xff00, 0))
				a.unary(x86.VLoad.Under(k5), d, t2)
			}
		}
	}
}

// checkEachLane makes sure that all lanes fit in the window. It leaves in t0 what turns their low words into offsets from memory.
func (a *access) checkEachLane(groups []int) {
	// A lane's offset is its low word plus this.
	a.Do(x86.Sub, x86.W64, offset, firstLow)
	if a.op.Space != lang.LDS {
		// There the sum must not wrap, so whatever is positive in it goes to the window instead.
		a.Set(spare, 0)
		a.Do(x86.MovIf(x86.Greater), x86.W64, spare, offset)
		a.Do(x86.Sub, x86.W64, offset, spare)
		a.Do(x86.Sub, x86.W64, room, spare)
		a.Do(x86.Add, x86.W64, memory, spare)
	}
	a.DoConstant(x86.Cmp, x86.W64, room, 1<<31-1)
	a.JumpIf(x86.Above, a.unusual)
	a.unary(x86.VFillGeneral, t0, offset)
	last := a.register(groups[0], 0) // which is free until it is loaded
	a.unary(x86.VFillGeneral, last, room)
	a.unlessAll(func(compare x86.Vector, k x86.Operand, chunk int) {
		a.binary(x86.VAdd, t2, t0, a.source(a.low, chunk))
		a.binary(compare, k, t2, last)
	}, x86.LessOrEqual, a.unusual)
}

// gather picks a chunk's words from two vectors if they lie that near its first, as in a tile. The host's own gather is slow.
func (a *access) gather(groups []int) {
	const near = 2 * chunkBytes
	offsets, start := t2, x86.AX
	for chunk := range a.chunks {
		far, done := a.NewLabel(), a.NewLabel()
		a.binary(x86.VAdd, offsets, t0, a.source(a.low, chunk))
		a.Do(x86.Lea, x86.W64, spare, x86.At(room, int(a.op.Size)-near)) // the last start that fits
		a.Do(x86.Test, x86.W64, spare, spare)
		a.JumpIf(x86.Negative, far)
		a.Vector(x86.VExtract.With(0), offsets, x86.None, start)
		a.Do(x86.Cmp, x86.W64, start, spare)
		a.Do(x86.MovIf(x86.Above), x86.W64, start, spare)
		a.unary(x86.VFillGeneral, t1, start)
		a.binary(x86.VSub, t1, offsets, t1)
		a.ShiftLanes(x86.RotateRight, t1, t1, 2) // so that what is not a whole number of words is large
		a.ShiftMask(k6, a.lanes, chunk*chunkLanes)
		a.binary(x86.VCompare.With(x86.GreaterThan).Under(k6), k5, t1, a.filled(uint32(near/4-len(groups))))
		a.Mask(x86.KTestOr, k5, x86.None, k5)
		a.JumpIf(x86.NotZero, far)
		for i, g := range groups {
			d, from := a.register(g, chunk), x86.At(memory, 0).Indexed(start, 1)
			a.binary(x86.VAdd, d, t1, a.filled(uint32(i)))
			a.binary(x86.VPick, d, from, from.Plus(chunkBytes))
		}
		a.Jump(done)

		a.Place(far)
		for i, g := range groups {
			d := a.register(g, chunk)
			a.binary(x86.VXor, d, d, d) // so that it need not wait for the old value
			a.ShiftMask(k5, a.lanes, chunk*chunkLanes)
			a.unary(x86.VGather.Under(k5), d, x86.At(memory, 4*i).Indexed(offsets, 1))
		}
		a.Place(done)
	}
}
