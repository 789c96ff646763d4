package jit

import (
	"unsafe"

	"github.com/tdgen/tdgen/gen/internal/machine/jit/x86"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

var (
	aLog    micro.Log
	aLoad   micro.LoggedLoad
	aGather micro.LoggedGather
)

// extendLog makes room in one of the log's lists, or jumps to a label if it is full. It leaves the log in spare, and the list's old length in CX.
func (c *compiler) extendLog(length uintptr, capacity int, full x86.Label) {
	c.Do(x86.Mov, x86.W64, spare, inFrame(unsafe.Offsetof(aFrame.Log)))
	c.Do(x86.Mov, x86.W64, x86.CX, x86.At(spare, int(length)))
	c.DoConstant(x86.Cmp, x86.W64, x86.CX, int32(capacity))
	c.JumpIf(x86.NotBelow, full)
	c.Do(x86.Lea, x86.W64, x86.AX, x86.At(x86.CX, 1))
	c.Do(x86.Store, x86.W64, x86.AX, x86.At(spare, int(length)))
}

// note needs no write barrier, because the operation keeps its block alive.
func (c *compiler) note(op *micro.Op) {
	c.extendLog(unsafe.Offsetof(aLog.PathLen), len(aLog.Path), c.later(c.leave))
	c.Set(x86.AX, uint64(uintptr(unsafe.Pointer(op.Block))))
	c.Do(x86.Store, x86.W64, x86.AX, x86.At(spare, int(unsafe.Offsetof(aLog.Path))).Indexed(x86.CX, 8))
	c.reenter(c.at + 1)
}

// logLoad logs a load from address, if the code logs. A scalar one has no lanes.
func (c *compiler) logLoad(op *micro.Op, lanes x86.Operand, stride int, full x86.Label) {
	if !c.logs {
		return
	}
	c.extendLog(unsafe.Offsetof(aLog.LoadsLen), len(aLog.Loads), full)
	const words = unsafe.Sizeof(aLoad) / 8
	c.Do(x86.Lea, x86.W64, x86.CX, x86.At(x86.CX, 0).Indexed(x86.CX, uint8(words-1)))
	entry := x86.At(spare, int(unsafe.Offsetof(aLog.Loads))).Indexed(x86.CX, 8)
	c.Do(x86.Store, x86.W64, address, entry.Plus(int(unsafe.Offsetof(aLoad.Address))))
	if field := entry.Plus(int(unsafe.Offsetof(aLoad.Lanes))); lanes == x86.None {
		c.DoConstant(x86.Store, x86.W64, field, 0)
	} else {
		c.maskIn(x86.AX, lanes)
		c.Do(x86.Store, x86.W64, x86.AX, field)
	}
	c.DoConstant(x86.Store, x86.W32, entry.Plus(int(unsafe.Offsetof(aLoad.Site))), int32(op.Site))
	c.DoConstant(x86.Store, x86.W32, entry.Plus(int(unsafe.Offsetof(aLoad.Size))), op.Size|int32(stride)<<16)
}

func (a *access) logGather() {
	a.extendLog(unsafe.Offsetof(aLog.GathersLen), len(aLog.Gathers), a.unusual)
	a.Set(x86.AX, uint64(unsafe.Sizeof(aGather)))
	a.Do(x86.Mul, x86.W64, x86.CX, x86.AX)
	field := func(offset uintptr) x86.Operand {
		return x86.At(spare, int(unsafe.Offsetof(aLog.Gathers)+offset)).Indexed(x86.CX, 1)
	}
	a.maskIn(x86.AX, a.lanes)
	a.Do(x86.Store, x86.W64, x86.AX, field(unsafe.Offsetof(aGather.Lanes)))
	a.DoConstant(x86.Store, x86.W64, field(unsafe.Offsetof(aGather.Size)), a.op.Size)
	a.DoConstant(x86.Store, x86.W64, field(unsafe.Offsetof(aGather.Site)), int32(a.op.Site))
	a.Do(x86.Mov, x86.W64, x86.AX, x86.At(spare, int(unsafe.Offsetof(aLog.PathLen))))
	a.Do(x86.Store, x86.W64, x86.AX, field(unsafe.Offsetof(aGather.PathLen)))
	// Offsets count from the start of the window, so they add the low word of the scalar part.
	if a.op.Space == lang.LDS {
		a.Set(address, 0)
	}
	a.Shift(x86.Right, address, 32)
	a.Shift(x86.Left, address, 32)
	a.Do(x86.Store, x86.W64, address, field(unsafe.Offsetof(aGather.Base)))
	for chunk := range a.chunks {
		a.commuting(x86.VAdd, a.t2, a.source(a.low, chunk), a.source(a.op.Args[1].Lo, chunk))
		a.Vector(x86.VStore, a.t2, x86.None, field(unsafe.Offsetof(aGather.Offsets)).Plus(chunk*a.chunkBytes))
	}
}

// guard is [micro.Frame.Enter].
func (c *compiler) guard(op *micro.Op) {
	s, undefined, exec, slots := op.Stretch, x86.AX, x86.CX, x86.DX
	each := func(g x86.General, reg x86.Operand, list []int32) {
		for _, slot := range list {
			c.Do(g, x86.W64, reg, x86.At(slots, 8*int(slot)))
		}
	}
	c.Do(x86.Mov, x86.W64, slots, inFrame(unsafe.Offsetof(aFrame.Undefined)))
	c.Do(x86.Mov, c.maskWidth(), exec, c.home(micro.Exec))
	c.Set(undefined, 0)
	each(x86.Or, undefined, s.ReadsInExec)
	c.Do(x86.And, x86.W64, undefined, exec)
	each(x86.Or, undefined, s.ReadsWhole)
	c.JumpIf(x86.NotZero, c.later(c.leave))
	c.Not(exec)
	each(x86.AndInto, exec, s.WritesInExec)
	each(x86.Store, undefined, s.WritesWhole)
	c.reenter(c.at + 1)
}
