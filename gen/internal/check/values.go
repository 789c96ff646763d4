package check

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/gen/internal/check/undefined"
	"github.com/tdgen/tdgen/gen/internal/finding"
	"github.com/tdgen/tdgen/gen/internal/machine"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// reportUndefined reports that a register's undefined bits matter at a PC.
func (c *Group) reportUndefined(pc uint64, lane int, register micro.Ref, what func() string) {
	origin := c.registers.OriginOf(register, pc)
	c.report(finding.Undefined, pc, origin.PC, func() finding.Details {
		cause := fmt.Sprintf("%s, which nothing has written", origin.Name())
		switch origin.Source {
		case undefined.LDS:
			cause = fmt.Sprintf("LDS at offset %d, where nothing has stored a value", origin.Where)
		case undefined.Scratch:
			cause = fmt.Sprintf("scratch at offset %d, where nothing has stored a value", origin.Where)
		case undefined.PastBuffer:
			cause = "bytes past the end of a buffer"
		}
		d := finding.Details{At: c.site(pc, lane), Message: what() + " depends on " + cause}
		if origin.PC != pc {
			d.Other, d.Note = c.site(origin.PC, machine.NoLane), "the undefined value is read here"
			d.Other.Callers = nil
		}
		return d
	})
}

func text(s string) func() string { return func() string { return s } }

// wordOfMask returns the register that has the lowest of some lanes of a bool.
func wordOfMask(mask micro.Ref, lanes uint64) micro.Ref {
	return mask.Plus(bits.TrailingZeros64(lanes) / 32)
}

func (c *Group) follow(w *machine.State, op *micro.Op) {
	r, pc := c.registers, w.Site(int(op.Site)).Address
	if op.Form == micro.Jump {
		if doubt := r.Mask(op.Mask); doubt != 0 && w.Mask(op.Mask)&^doubt == 0 {
			c.reportUndefined(pc, machine.NoLane, wordOfMask(op.Mask, doubt), text("this branch"))
		}
		for _, word := range [...]micro.Ref{op.Args[0].Lo, op.Args[0].Hi} {
			if r.Lanes(word) != 0 && w.Branches(op) {
				c.reportUndefined(pc, machine.NoLane, word, text("where this jumps to"))
			}
		}
		return
	}
	r.Follow(op, pc)
	c.checkExec(w, pc)
}

// checkExec reports undefined bits in EXEC, which is how lanes branch. They are then taken as they are.
func (c *Group) checkExec(w *machine.State, pc uint64) {
	if doubt := c.registers.Mask(micro.Exec); doubt != 0 {
		c.reportUndefined(pc, bits.TrailingZeros64(doubt), wordOfMask(micro.Exec, doubt), text("which lanes are active"))
		for i := range w.Lanes / 32 {
			c.registers.Set(micro.Exec.Plus(i), 0, 0, undefined.Origin{})
		}
	}
}

// checkOperands reports an undefined address, and undefined data on its way to a buffer.
func (c *Group) checkOperands() {
	a, r := &c.current, c.registers
	pc, lanes := a.site.Address, a.Global|a.LDS|a.Scratch
	if a.HasMask() {
		if doubt := r.Mask(a.Mask); doubt != 0 {
			c.reportUndefined(pc, a.blamed(bits.TrailingZeros64(doubt)), wordOfMask(a.Mask, doubt), text("this address"))
		}
	}
	for _, word := range [...]micro.Ref{a.Args[0].Lo, a.Args[0].Hi, a.Args[1].Lo, a.Args[1].Hi} {
		if doubt := r.Lanes(word) & lanes; doubt != 0 {
			c.reportUndefined(pc, a.blamed(bits.TrailingZeros64(doubt)), word, text("this address"))
			break
		}
	}
	if !a.stores {
		return
	}
	for i, word := range a.inputs() {
		for lane := range micro.LanesOf(r.Lanes(word) & a.Global) {
			region := c.regionOf(a.Addresses[lane])
			if region == nil || region.Unwatched || a.Form != micro.Atomic && (c.storedBits(i, lane) == 0 || c.storesPadding(word, lane)) {
				continue
			}
			c.reportUndefined(pc, a.blamed(lane), word, func() string {
				return fmt.Sprintf("what this stores at offset %d of %s", a.Addresses[lane]-region.Address, region.Name)
			})
			return
		}
	}
}

// inputs returns the registers that a store stores, or that an atomic computes with.
func (a *access) inputs() []micro.Ref {
	inputs := a.registers[:0]
	if a.Form != micro.Atomic {
		for i := range a.Words() {
			inputs = append(inputs, a.Args[2].Lo.Plus(i))
		}
		a.registers = inputs
		return inputs
	}
	own := slices.Clone(a.Out)
	own = append(own, a.Out[0].Plus(a.wave.Lanes/64))
	add := func(r micro.Ref) {
		if !slices.Contains(own, r) {
			inputs = append(inputs, r)
		}
	}
	for i := range a.function {
		a.function[i].Reads(a.wave.Lanes, add)
		a.function[i].Writes(a.wave.Lanes, func(r micro.Ref) { own = append(own, r) })
	}
	for _, r := range a.In {
		add(r)
	}
	return inputs
}

// bytesIn returns how many bytes of an access are in one of its words.
func (a *access) bytesIn(word int) int { return min(int(a.Size)-4*word, 4) }

// storedBits returns the undefined bits that a lane stores from one of its words.
func (c *Group) storedBits(word, lane int) uint32 {
	return c.registers.Bits(c.current.Args[2].Lo.Plus(word), lane) & (1<<(8*c.current.bytesIn(word)) - 1)
}

// moveUndefinedBits follows an access that has been made, of which some last bytes were past their buffer.
func (c *Group) moveUndefinedBits(missing int) {
	a, r := &c.current, c.registers
	if !a.wave.Careful {
		if missing == 0 && c.moveDefinedBits() {
			return
		}
		a.wave.TurnCareful()
	}
	switch {
	case a.Form == micro.Atomic:
		c.followAtomic()
	case a.stores:
		for lane := range micro.LanesOf(a.LDS | a.Scratch) {
			for word := range a.Words() {
				c.storeBits(lane, word, c.storedBits(word, lane))
			}
		}
		c.storeOrigins()
	default:
		r.Define(a.Op)
		c.loadAllBits()
		for i := int(a.Size) - missing; i < int(a.Size); i++ {
			register := a.Dst.Lo.Plus(i / 4)
			r.Set(register, 0, r.Bits(register, 0)|0xff<<(i%4*8), undefined.Origin{PC: a.site.Address, Source: undefined.PastBuffer})
		}
		c.checkExec(a.wave, a.site.Address)
	}
}

// moveDefinedBits is moveUndefinedBits for a wave whose operands are defined. It reports false if it loaded something that is not.
func (c *Group) moveDefinedBits() bool {
	a := &c.current
	for i := range a.runs {
		switch r := &a.runs[i]; {
		case r.region != nil:
		case !a.loads:
			c.ldsBits.Define(int(r.Offset), r.Size)
		case !c.ldsBits.AreDefined(int(r.Offset), r.Size):
			return false
		}
	}
	for lane := range micro.LanesOf(a.Scratch) {
		for word := range a.Words() {
			if !a.loads {
				c.storeBits(lane, word, 0)
			} else if c.loadBits(lane, word) != 0 {
				return false
			}
		}
	}
	return true
}

// inPieces calls f for the one or two places that have a word of a lane's access, with the position of each in the word.
func (c *Group) inPieces(lane, word int, f func(m *undefined.Bytes, offset, size, shift int)) {
	a := &c.current
	offset, size := int(uint32(a.Addresses[lane]))+4*word, a.bytesIn(word)
	if a.LDS>>lane&1 != 0 {
		f(&c.ldsBits, offset, size, 0)
		return
	}
	// The lanes' words take turns, so the bits grow with the deepest stack.
	m, row, column := &c.scratch[a.wave.Index()], 4*a.wave.Lanes, 4*int(a.Addresses[lane]>>32)
	first := min(size, 4-offset%4)
	if f(m, offset/4*row+column+offset%4, first, 0); first < size {
		f(m, (offset/4+1)*row+column, size-first, 8*first)
	}
}

func (c *Group) loadBits(lane, word int) (bits uint32) {
	c.inPieces(lane, word, func(m *undefined.Bytes, offset, size, shift int) { bits |= m.Load(offset, size) << shift })
	return bits
}

func (c *Group) storeBits(lane, word int, bits uint32) {
	c.inPieces(lane, word, func(m *undefined.Bytes, offset, size, shift int) { m.Store(offset, size, bits>>shift) })
}

// memoryOf returns the LDS or scratch that a lane accesses.
func (c *Group) memoryOf(lane int) (*undefined.Bytes, undefined.Source) {
	if a := &c.current; a.LDS>>lane&1 == 0 {
		return &c.scratch[a.wave.Index()], undefined.Scratch
	}
	return &c.ldsBits, undefined.LDS
}

func (c *Group) storeOrigins() {
	a := &c.current
	for word := range a.Words() {
		register, last := a.Args[2].Lo.Plus(word), ^uint32(0)
		for lane := range micro.LanesOf(c.registers.Lanes(register) & (a.LDS | a.Scratch)) {
			if offset := uint32(a.Addresses[lane]) + uint32(4*word); offset != last && c.storedBits(word, lane) != 0 {
				m, _ := c.memoryOf(lane)
				m.Blame(offset, c.registers.OriginOf(register, a.site.Address))
				last = offset
			}
		}
	}
}

// originOfLoad returns where the undefined bits in a word of a lane's load come from.
func (c *Group) originOfLoad(lane, word int, loaded uint32) undefined.Origin {
	a := &c.current
	m, source := c.memoryOf(lane)
	offset := uint32(a.Addresses[lane]) + uint32(4*word+bits.TrailingZeros32(loaded)/8)
	origin, wasStored := m.Blamed(offset)
	if !wasStored {
		origin = undefined.Origin{PC: a.site.Address, Where: offset, Source: source}
	}
	origin.FollowsDefined = origin.FollowsDefined || c.followsDefined(lane, word)
	return origin
}

// loadAllBits gives the access's results the undefined bits of LDS and scratch.
func (c *Group) loadAllBits() {
	a := &c.current
	for word := range a.Words() {
		var origin undefined.Origin
		for lane := range micro.LanesOf(a.LDS | a.Scratch) {
			loaded := c.loadBits(lane, word)
			if loaded == 0 {
				continue
			}
			if origin.Source == 0 {
				origin = c.originOfLoad(lane, word, loaded)
				origin.Swapped = origin.Swapped || a.compares()
			}
			c.registers.Set(a.Dst.Lo.Plus(word), lane, loaded, origin)
		}
	}
}

// compares reports whether the access is a compare-and-swap.
func (a *access) compares() bool {
	return a.Form == micro.Atomic && slices.ContainsFunc(a.function, func(op micro.Op) bool { return op.Op == lang.OpEq })
}

// followAtomic makes a word undefined if anything that went into it was.
func (c *Group) followAtomic() {
	a, r := &c.current, c.registers
	var doubt uint64
	for _, input := range a.inputs() {
		lanes := r.Lanes(input)
		// To change a byte, a compare-and-swap passes the word's other bytes through.
		for lane := range micro.LanesOf(lanes & a.LDS) {
			if a.compares() && a.Words() == 1 && r.Bits(input, lane)&^c.loadBits(lane, 0) == 0 {
				lanes &^= 1 << lane
			}
		}
		doubt |= lanes
	}
	r.Define(a.Op)
	for i := range a.function {
		r.Define(&a.function[i])
	}
	c.loadAllBits()
	usesOld := slices.ContainsFunc(a.function, func(op micro.Op) bool { return op.Form == micro.Lanes && op.Op != lang.OpReinterpret })
	for lane := range micro.LanesOf(a.LDS | a.Scratch) {
		for word := range a.Words() {
			if doubt>>lane&1 != 0 {
				c.storeBits(lane, word, ^uint32(0))
			} else if !usesOld {
				c.storeBits(lane, word, 0)
			}
		}
	}
}
