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
	if len(groups) == 3 || len(groups) == 2 && !c.isWide {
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
		a.jumpIfSome(a.lanes, a.matching, false, func(k x86.Operand, chunk int) {
			all := a.register(groups[0], chunk)
			for _, g := range groups[1:] {
				a.binary(x86.VAnd, all, all, a.register(g, chunk))
			}
			a.binary(x86.VCompare.With(x86.Equal), k, all, a.filled(1<<32-1))
		}, a.unusual)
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
		from := firstLane().Plus(chunk * words * a.chunkBytes)
		for line := 0; line < words && a.op.Space != lang.LDS && chunk*a.chunkBytes%64 == 0; line++ {
			a.Prefetch(from.Plus((a.chunks*words + line) * a.chunkBytes)) // the next wave most likely wants that
		}
		for i, g := range groups {
			d := a.register(g, chunk)
			if words == 1 {
				a.copy(d, from)
				continue
			}
			which := a.table(func(lane int) int { return lane*words + i })
			a.copy(d, which)
			a.binary(x86.VPick, d, from, from.Plus(a.chunkBytes))
			if words == 4 { // that has reached only the first eight lanes
				a.copy(a.t2, which)
				a.binary(x86.VPick, a.t2, from.Plus(2*a.chunkBytes), from.Plus(3*a.chunkBytes))
				a.Mask(x86.KLoad16, a.k5, x86.None, a.pool.pair(0xff00, 0))
				a.unary(x86.VLoad.Under(a.k5), d, a.t2)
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
	a.unary(x86.VFillGeneral, a.t0, offset)
	last := a.register(groups[0], 0) // which is free until it is loaded
	a.unary(x86.VFillGeneral, last, room)
	a.unlessAll(func(compare x86.Vector, k x86.Operand, chunk int) {
		a.binary(x86.VAdd, a.t2, a.t0, a.source(a.low, chunk))
		a.binary(compare, k, a.t2, last)
	}, x86.LessOrEqual, a.unusual)
}

// gather picks a chunk's words from one or two vectors if they lie that near its first, as in a tile. The host's own gather is slow.
func (a *access) gather(groups []int) {
	near := a.chunkBytes
	if a.isWide {
		near *= 2
	}
	offsets, start := a.t2, x86.AX
	for chunk := range a.chunks {
		far, done := a.NewLabel(), a.NewLabel()
		a.binary(x86.VAdd, offsets, a.t0, a.source(a.low, chunk))
		a.Do(x86.Lea, x86.W64, spare, x86.At(room, int(a.op.Size)-near)) // the last start that fits
		a.Do(x86.Test, x86.W64, spare, spare)
		a.JumpIf(x86.Negative, far)
		a.Vector(x86.VExtract.With(0), offsets, x86.None, start)
		a.Do(x86.Cmp, x86.W64, start, spare)
		a.Do(x86.MovIf(x86.Above), x86.W64, start, spare)
		a.unary(x86.VFillGeneral, a.t1, start)
		a.binary(x86.VSub, a.t1, offsets, a.t1)
		a.ShiftLanes(x86.RotateRight, a.t1, a.t1, 2) // so that what is not a whole number of words is large
		a.copyChunk(a.lanes, chunk, a.k6)
		a.binary(x86.VCompare.With(x86.GreaterThan).Under(a.k6), a.k5, a.t1, a.filled(uint32(near/4-len(groups))))
		a.jumpIfAny(a.k5, far)
		for i, g := range groups {
			d, from := a.register(g, chunk), x86.At(memory, 0).Indexed(start, 1)
			if a.binary(x86.VAdd, d, a.t1, a.filled(uint32(i))); a.isWide {
				a.binary(x86.VPick, d, from, from.Plus(a.chunkBytes))
			} else {
				a.binary(x86.VPermute, d, d, from)
			}
		}
		a.Jump(done)

		a.Place(far)
		for i, g := range groups {
			d := a.register(g, chunk)
			a.binary(x86.VXor, d, d, d) // so that it need not wait for the old value
			a.copyChunk(a.lanes, chunk, a.k5)
			a.unary(x86.VGather.Under(a.k5), d, x86.At(memory, 4*i).Indexed(offsets, 1))
		}
		a.Place(done)
	}
}
