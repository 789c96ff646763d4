package term

import "github.com/tdgen/tdgen/internal/sem/lang"

// Lane returns each lane's number.
func (b *Builder) Lane() *Term { return b.intern(shape{kind: laneNumber, to: lang.U32}) }

// Ballot returns the mask that has each lane's condition, active or not. It is as wide as the wave.
func (b *Builder) Ballot(condition *Term) *Term {
	return b.make(shape{kind: applied, op: lang.OpBallot, to: lang.Uint(b.Lanes), args: [3]*Term{condition}})
}

// OwnBit returns each lane's bit of a mask that all lanes share.
func (b *Builder) OwnBit(mask *Term) *Term {
	return b.make(shape{kind: applied, op: lang.OpOwnBit, to: lang.Uint(1), args: [3]*Term{b.Resize(mask, b.Lanes)}})
}

// LaneBit returns the condition whose ballot is the low bits of mask, or nil if it finds none.
func (b *Builder) LaneBit(mask *Term) *Term { return b.laneBit(mask, 0, b.Lanes, 0) }

// FromLane returns what x is in another lane, whose number is taken modulo the wave's size.
func (b *Builder) FromLane(x, lane *Term) *Term {
	return b.make(shape{kind: applied, op: lang.OpFromLane, to: lang.Uint(x.Bits()), args: [3]*Term{x, lane}})
}

func (b *Builder) makeAcrossLanes(s shape) *Term {
	switch x := s.args[0]; {
	case s.op == lang.OpBallot && x.kind == constant:
		return b.Const(b.Lanes, -x.value)
	case s.op == lang.OpFromLane && x.kind == constant:
		return x
	case s.op == lang.OpOwnBit:
		if bit := b.laneBit(x, 0, x.Bits(), 0); bit != nil {
			return bit
		}
	}
	return b.intern(s)
}

// laneBit returns the condition whose values in the lanes from first are so many
// bits of mask from an offset, or nil if it finds none.
func (b *Builder) laneBit(mask *Term, offset, count, first int) *Term {
	part := maskPart{mask, offset, count, first}
	bit, known := b.laneBits[part]
	if !known {
		bit = b.findLaneBit(mask, offset, count, first)
		b.laneBits[part] = bit
	}
	return bit
}

type maskPart struct {
	mask                 *Term
	offset, count, first int
}

func (b *Builder) findLaneBit(mask *Term, offset, count, first int) *Term {
	if offset+count > mask.Bits() {
		return nil
	}
	if mask.kind == constant {
		if part := b.Extract(mask, offset, count); part.Is(0) || part.Is(part.Mask()) {
			return b.Resize(part, 1)
		}
	}
	if mask.kind != applied {
		return nil
	}
	x, y := mask.args[0], mask.args[1]
	switch mask.op {
	case lang.OpBallot:
		if offset == first {
			return x
		}
	case lang.OpResize:
		return b.laneBit(x, offset, count, first) // which refuses the bits that an extension adds
	case lang.OpShr:
		if y.kind == constant && y.value < 64 {
			return b.laneBit(x, offset+int(y.value), count, first)
		}
	case lang.OpConcat:
		below := y.Bits() - offset
		switch {
		case below <= 0:
			return b.laneBit(x, -below, count, first)
		case count <= below:
			return b.laneBit(y, offset, count, first)
		}
		if low := b.laneBit(y, offset, below, first); low == b.laneBit(x, 0, count-below, first+below) {
			return low
		}
	case lang.OpAnd, lang.OpOr, lang.OpXor:
		if x, y = b.laneBit(x, offset, count, first), b.laneBit(y, offset, count, first); x != nil && y != nil {
			return b.integer(mask.op, x, y)
		}
	case lang.OpSelect:
		if yes, no := b.laneBit(y, offset, count, first), b.laneBit(mask.args[2], offset, count, first); yes != nil && no != nil {
			return b.Select(x, yes, no)
		}
	}
	return nil
}
