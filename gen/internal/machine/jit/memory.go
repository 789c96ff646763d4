package jit

import (
	"unsafe"

	"github.com/tdgen/tdgen/gen/internal/machine/jit/x86"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// What the general registers hold during an access.
var (
	firstLow = x86.AX // the low word of lane 0's own part of its address
	address  = x86.SI // lane 0's, if it is global
	offset   = x86.DX // of that in its window
	memory   = x86.BX // the window's first byte
	room     = x86.CX // the last offset at which the access fits
)

func (c *compiler) accessEmitter(op *micro.Op) func(*micro.Op) {
	isGlobal := op.Space == lang.Global || op.Space == lang.Flat // an address in an aperture is in no window
	switch {
	case op.Size%4 != 0 || !isGlobal && op.Space != lang.LDS:
	case c.logs && (op.Unlogged || op.Form == micro.Store):
	case op.Form == micro.LoadOnce && isGlobal:
		return c.loadOnce
	case op.Form == micro.Load && op.Words() <= min(4, c.groupCount()):
		return c.load
	case op.Form == micro.Store && op.Size == 4:
		return c.storeSideBySide
	}
	return nil
}

// findWindow finds the window of address, or takes LDS and offset. It jumps to a label unless the access fits there.
func (c *compiler) findWindow(op *micro.Op, outside x86.Label) {
	window := inFrame(unsafe.Offsetof(aFrame.LDS))
	if c.logs {
		window = inFrame(unsafe.Offsetof(aFrame.LoggedLDS))
	}
	if op.Space != lang.LDS {
		windows := inFrame(unsafe.Offsetof(aFrame.Global))
		if c.logs {
			windows = inFrame(unsafe.Offsetof(aFrame.LoggedGlobal))
		}
		c.Do(x86.Mov, x86.W64, room, address)
		c.Shift(x86.Right, room, 32)
		c.Do(x86.Cmp, x86.W64, room, windows.Plus(8)) // the slice's length
		c.JumpIf(x86.NotBelow, outside)
		c.Shift(x86.Left, room, 4)
		c.Do(x86.Add, x86.W64, room, windows)
		c.Do(x86.Mov, x86.W32, offset, address)
		window = x86.At(room, 0)
	}
	c.Do(x86.Mov, x86.W64, memory, window)
	c.Do(x86.Mov, x86.W64, room, window.Plus(int(unsafe.Offsetof(aFrame.LDS.Size))))
	c.DoConstant(x86.Sub, x86.W64, room, op.Size)
	c.Do(x86.Cmp, x86.W64, offset, room)
	c.JumpIf(x86.Greater, outside)
}

func (c *compiler) loadOnce(op *micro.Op) {
	outside := c.later(c.leave)
	c.loadScalar(address, lang.U64, op.Args[0])
	c.loadScalar(x86.AX, lang.U64, op.Args[1])
	c.Do(x86.Add, x86.W64, address, x86.AX)
	c.findWindow(op, outside)
	c.logLoad(op, x86.None, 0, outside)
	for i := 0; i < op.Words(); i += 2 {
		isWide := i+1 < op.Words()
		c.Do(x86.Mov, x86.Width(lang.Bit(isWide)), x86.AX, x86.At(memory, 4*i).Indexed(offset, 1))
		c.storeScalar(micro.Pair{Lo: op.Dst.Lo.Plus(i), Hi: op.Dst.Lo.Plus(i + 1)}, isWide)
	}
	c.reenter(c.at + 1)
}

// An access is a Load or a Store that is being compiled. Lane 0 must take part, and all lanes must lead into its window.
type access struct {
	*compiler
	op        *micro.Op
	low, high micro.Ref
	lanes     x86.Operand // the mask
	matching  x86.Operand // a mask register to work in
	unusual   x86.Label
}

func (c *compiler) newAccess(op *micro.Op) *access {
	a := &access{compiler: c, op: op, low: op.Args[0].Lo, high: op.Args[0].Hi, lanes: c.mask(op.Mask)}
	a.matching = maskRegister(c.scratchMask())
	c.need(op, a.low)
	c.need(op, a.high)
	return a
}

// lane puts one of the first four lanes of a register in a general one.
func (c *compiler) lane(into x86.Operand, r micro.Ref, lane int) {
	switch from := c.source(r, 0); {
	case from.IsRegister():
		c.Vector(x86.VExtract.With(byte(lane)), from, x86.None, into)
	case from.IsBroadcast():
		c.Do(x86.Mov, x86.W32, into, from)
	default:
		c.Do(x86.Mov, x86.W32, into, from.Plus(4*lane))
	}
}

// locate finds lane 0's window, and puts its own part of the address in t0 and t1.
func (a *access) locate() {
	a.unusual = a.later(a.leave)
	if !a.isEveryLane(a.op.Mask) {
		a.maskIn(x86.AX, a.lanes)
		a.DoConstant(x86.And, x86.W32, x86.AX, 1)
		a.JumpIf(x86.Zero, a.unusual)
	}
	a.lane(firstLow, a.low, 0)
	a.unary(x86.VFill, a.t0, a.source(a.low, 0))
	if a.op.Space == lang.LDS {
		a.loadScalar(offset, lang.U32, a.op.Args[1])
		a.Do(x86.Add, x86.W32, offset, firstLow)
	} else {
		// Below 2 GB, the low words of neighbouring lanes do not wrap.
		a.Do(x86.Test, x86.W32, firstLow, firstLow)
		a.JumpIf(x86.Negative, a.unusual)
		a.loadScalar(address, lang.U64, a.op.Args[1])
		a.Do(x86.Add, x86.W64, address, firstLow)
		a.lane(offset, a.high, 0)
		a.Shift(x86.Left, offset, 32)
		a.Do(x86.Add, x86.W64, address, offset)
		a.unary(x86.VFill, a.t1, a.source(a.high, 0))
	}
	a.findWindow(a.op, a.unusual)
}

func (a *access) highMayDiffer() bool {
	_, isKnown := a.known(a.high)
	return a.op.Space != lang.LDS && !isKnown
}

// unlessAll jumps to a label unless every lane has lane 0's high word, and a low word that passes a test.
func (a *access) unlessAll(test func(v x86.Vector, k x86.Operand, chunk int), predicate byte, to x86.Label) {
	a.jumpIfSome(a.lanes, a.matching, false, func(k x86.Operand, chunk int) {
		compare := x86.VCompare.With(predicate)
		if a.highMayDiffer() {
			a.binary(x86.VCompare.With(x86.Equal), a.k5, a.t1, a.source(a.high, chunk))
			compare = compare.Under(a.k5)
		}
		test(compare, k, chunk)
	}, to)
}

// unlessSteps jumps to a label unless each lane's address is so many bytes after the one before, and all fit.
func (a *access) unlessSteps(stride int, to x86.Label) {
	if stride != 0 {
		a.Do(x86.Lea, x86.W64, spare, x86.At(offset, stride*(a.compiler.lanes-1)))
		a.Do(x86.Cmp, x86.W64, spare, room)
		a.JumpIf(x86.Greater, to)
	}
	expected := func(chunk int) x86.Operand {
		if stride == 0 {
			return a.t0
		}
		a.binary(x86.VAdd, a.loaded, a.t0, a.table(func(lane int) int { return lane * stride }).Plus(chunk*a.chunkBytes))
		return a.loaded
	}
	if !a.isEveryLane(a.op.Mask) {
		a.unlessAll(func(compare x86.Vector, k x86.Operand, chunk int) {
			a.binary(compare, k, expected(chunk), a.source(a.low, chunk))
		}, x86.Equal, to)
		return
	}
	a.binary(x86.VXor, a.t2, expected(0), a.source(a.low, 0))
	for chunk := range a.chunks {
		if chunk > 0 {
			a.binary(x86.VLogic.With(x86.OrDifference), a.t2, expected(chunk), a.source(a.low, chunk))
		}
		if a.highMayDiffer() {
			a.binary(x86.VLogic.With(x86.OrDifference), a.t2, a.t1, a.source(a.high, chunk))
		}
	}
	a.binary(x86.VTest, a.k5, a.t2, a.t2)
	a.jumpIfAny(a.k5, to)
}

func firstLane() x86.Operand { return x86.At(memory, 0).Indexed(offset, 1) }

func (c *compiler) storeSideBySide(op *micro.Op) {
	a, data := c.newAccess(op), op.Args[2].Lo
	c.need(op, data)
	a.locate()
	a.unlessSteps(4, a.unusual)
	for chunk := range c.chunks {
		store := x86.VStore
		switch {
		case c.isEveryLane(op.Mask):
		case op.Space == lang.LDS: // which nothing else is storing to
			c.mergeChunk(a.lanes, chunk, firstLane(), c.source(data, chunk))
			continue
		default:
			store = store.Under(c.chunkOf(a.lanes, chunk, c.k7))
		}
		c.Vector(store, c.inRegister(c.source(data, chunk), c.loaded), x86.None, firstLane().Plus(chunk*c.chunkBytes))
	}
	c.reenter(c.at + 1)
}
