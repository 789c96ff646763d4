package machine

import (
	"math/bits"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

func (w *State) effect(op *micro.Op) error {
	argument := func(i int) uint32 { return *w.Word(op.Args[i].Lo) }
	var result uint64
	switch op.Effect {
	case micro.Refuse:
		return w.inLane(NoLane, op.Err)
	case micro.FailInLanes:
		if lanes := w.Mask(op.Mask); lanes != 0 {
			return w.inLane(bits.TrailingZeros64(lanes), op.Err)
		}
		return nil
	case micro.Trap:
		return w.inLane(NoLane, Trap(argument(0)))
	case micro.ModeChanged:
		w.SetModeRegister(w.Specials[micro.Mode])
		return nil
	case micro.ReadRelative, micro.WriteRelative:
		w.relative(op)
		return nil
	case micro.ToLane:
		w.toLane(op)
		return nil

	case micro.Clock:
		result = w.Executed
	case micro.HardwareRegister:
		result = uint64(w.Hardware[argument(0)%64])
	case micro.SetHardwareRegister:
		w.Hardware[argument(0)%64] = argument(1)
	case micro.EndProgram:
		w.end()
	case micro.Yield:
		w.yields = true

	case micro.BarrierSignal:
		result = -lang.Bit(w.signal(int32(argument(0))))
	case micro.BarrierWait:
		w.wait(int32(argument(0)))
	case micro.BarrierJoin:
		w.join(int32(argument(0)))
	case micro.BarrierLeave:
		result = -lang.Bit(w.leaveBarrier())
	case micro.SetBarrierMembers:
		w.setMembers(int32(argument(0)), int(argument(1)))
	case micro.BarrierMembers:
		result = uint64(w.group.barrierOrNone(int32(argument(0))).members)
	case micro.BarrierSignals:
		result = uint64(w.group.barrierOrNone(int32(argument(0))).signals)
	}
	w.SetScalar(op.Dst, result)
	return nil
}

func (w *State) toLane(op *micro.Op) {
	dst, src, to := w.Vector(op.Dst.Lo), w.Vector(op.Args[0].Lo), w.Vector(op.Args[1].Lo)
	*dst = micro.Register{}
	for lane := range micro.LanesOf(w.Mask(op.Mask)) {
		dst[to[lane]%uint32(w.Lanes)] = src[lane]
	}
}

// RelativeTo returns the number of the first register of a relative access, and how many its file has.
func (w *State) RelativeTo(op *micro.Op) (first, count uint64) {
	first = uint64(op.Register.Index) + uint64(*w.Word(op.Args[0].Lo))
	if op.Register.File != isa.VGPR {
		return first, uint64(len(w.SGPRs))
	}
	if w.indexing {
		first += uint64(w.displacements(isa.FormatVOP1)[op.Args[1].Lo.Bank()])
	}
	return first, uint64(len(w.VGPRs))
}

// relative reads or writes the registers some way after an operand's. Beyond
// the last register, a read gives register 0 and a write is dropped.
func (w *State) relative(op *micro.Op) {
	first, count := w.RelativeTo(op)
	isVector, writes := op.Register.File == isa.VGPR, op.Effect == micro.WriteRelative
	for i := range int(op.Size / 4) {
		n := first + uint64(i)
		switch inRange := n < count; {
		case writes && !inRange:
		case writes && isVector:
			from := w.Vector(op.Args[2].Lo.Plus(i))
			for lane := range micro.LanesOf(w.Mask(op.Mask)) {
				w.VGPRs[n][lane] = from[lane]
			}
		case writes:
			w.SGPRs[n] = *w.Word(op.Args[2].Lo.Plus(i))
		case isVector:
			*w.Vector(op.Dst.Lo.Plus(i)) = w.VGPRs[n*lang.Bit(inRange)]
		default:
			*w.Word(op.Dst.Lo.Plus(i)) = w.SGPRs[n*lang.Bit(inRange)]
		}
	}
}
