// Package undefined follows which bits of registers, LDS and scratch are undefined, because nothing has written them.
//
// Such bits may be copied, masked and computed with. A result's bit is undefined if it
// would differ for other values of them. It is for the caller to say where that matters.
package undefined

import (
	"github.com/tdgen/tdgen/gen/internal/machine"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/isa"
)

// A Source is where undefined bits come from.
type Source uint8

// The sources.
const (
	Register Source = iota + 1
	LDS
	Scratch
	PastBuffer // a scalar load's bytes
)

// An Origin is the instruction that first read some undefined bits.
type Origin struct {
	PC       uint64
	Where    uint32 // a register's micro.Ref, or an offset
	Source   Source
	Computed bool // they have since been more than moved about

	FollowsDefined bool // in memory, they came soon after defined bytes, as padding does
	Swapped        bool // they are the rest of a word, of which a compare-and-swap changes a part
}

// A detail is what is known of a register beyond which lanes are undefined.
type detail struct {
	origin Origin
	partly uint64 // of those lanes, the ones whose undefined bits are in bits, and are not all
	bits   *micro.Register
}

// A shadow is one register's state. For a scalar register, lanes has the bits.
type shadow struct {
	lanes *uint64
	*detail
}

func (s shadow) at(lane int) uint32 {
	switch {
	case *s.lanes>>lane&1 == 0:
		return 0
	case s.partly>>lane&1 == 0:
		return ^uint32(0)
	}
	return s.bits[lane]
}

func (s shadow) set(lane int, bits uint32) {
	bit := uint64(1) << lane
	*s.lanes, s.partly = *s.lanes&^bit, s.partly&^bit
	if bits == 0 {
		return
	}
	if *s.lanes |= bit; bits != ^uint32(0) {
		if s.bits == nil {
			s.bits = new(micro.Register)
		}
		s.partly, s.bits[lane] = s.partly|bit, bits
	}
}

// setWhole makes some lanes defined, except for those that are undefined in every bit.
func (s shadow) setWhole(lanes, undefined uint64) {
	*s.lanes, s.partly = *s.lanes&^lanes|undefined&lanes, s.partly&^lanes
}

const temporarySlots = micro.MaxVectorTemporaries + micro.MaxScalarTemporaries

// Registers follows the registers of a workgroup's waves.
type Registers struct {
	group *machine.Workgroup
	start []uint64   // each wave's Undefined at first
	waves [][]detail // by slot; nil until a wave first turns careful
	used  []bool     // the wave's details are not as new

	temporaries    [temporarySlots]uint64
	ofTemporaries  [temporarySlots]detail
	anyTemporaries bool

	none       uint64 // the shadow of a constant, and of a register that does not exist
	detailless detail

	wave *machine.State
	pc   uint64
}

// New returns the registers of a workgroup that has a Checker.
func New(g *machine.Workgroup) *Registers {
	return &Registers{group: g, waves: make([][]detail, len(g.Waves)), used: make([]bool, len(g.Waves))}
}

// Reset makes all registers undefined, except for some, and those that the hardware sets.
func (r *Registers) Reset(defined []isa.Operand) {
	if r.start == nil {
		r.start = make([]uint64, len(r.group.Waves[0].Undefined))
		undefine := func(bank micro.Bank, first, count int) {
			for i := range count {
				r.start[micro.Slot(micro.At(bank, first+i))] = 1<<32 - 1
			}
		}
		undefine(micro.SGPRs, 0, micro.SGPRCount)
		undefine(micro.Specials, isa.VCCLo, 2)
		undefine(micro.Specials, isa.M0, 1)
		undefine(micro.Specials, micro.SCC, 2)
		undefine(micro.Specials, micro.TTMP0, micro.TTMPs)
		undefine(micro.Specials, micro.NeverDefined.Index(), 1)
		for slot := micro.ScalarSlots; slot < len(r.start); slot++ {
			r.start[slot] = 1<<r.group.Waves[0].Lanes - 1
		}
	}
	for i := range r.group.Waves {
		slots := r.group.Waves[i].Undefined
		copy(slots, r.start)
		for j := range defined {
			define(slots, &defined[j])
		}
		for slot := 0; r.used[i] && slot < len(slots); slot++ {
			r.waves[i][slot].origin, r.waves[i][slot].partly = Origin{}, 0
		}
		r.used[i] = false
	}
}

func define(slots []uint64, o *isa.Operand) {
	first := micro.At(micro.Specials, o.Index)
	switch o.File {
	case isa.VGPR:
		first = micro.At(micro.Src0VGPRs, o.Index)
	case isa.AGPR:
		first = micro.At(micro.AGPRs, o.Index)
	case isa.SGPR:
		first = micro.At(micro.SGPRs, o.Index)
	case isa.TTMP:
		first = micro.At(micro.Specials, micro.TTMP0+o.Index)
	}
	for i := range o.Dwords {
		if slot := int(micro.Slot(first.Plus(i))); slot < len(slots) {
			slots[slot] = 0
		}
	}
}

// Begin starts to follow a wave, whose temporaries are all defined.
func (r *Registers) Begin(w *machine.State) {
	if r.wave, r.used[w.Index()] = w, true; r.waves[w.Index()] == nil {
		r.waves[w.Index()] = make([]detail, len(w.Undefined))
	}
	if r.anyTemporaries {
		clear(r.temporaries[:])
		r.anyTemporaries = false
	}
}

func (r *Registers) shadowOf(ref micro.Ref) shadow {
	switch bank := ref.Bank(); {
	case bank == micro.VectorTemporaries:
		return shadow{&r.temporaries[ref.Index()], &r.ofTemporaries[ref.Index()]}
	case bank == micro.ScalarTemporaries:
		i := micro.MaxVectorTemporaries + ref.Index()
		return shadow{&r.temporaries[i], &r.ofTemporaries[i]}
	case bank.IsVGPR():
		ref = ref.Plus(r.wave.Moved[bank])
	}
	if slot := int(micro.Slot(ref)); !ref.IsConstant() && slot < len(r.wave.Undefined) {
		return shadow{&r.wave.Undefined[slot], &r.waves[r.wave.Index()][slot]}
	}
	r.none = 0
	return shadow{&r.none, &r.detailless}
}

// Bits returns the undefined bits of a register in a lane.
func (r *Registers) Bits(ref micro.Ref, lane int) uint32 {
	s := r.shadowOf(ref)
	if ref.Bank().IsVector() {
		return s.at(lane)
	}
	return uint32(*s.lanes)
}

// Lanes returns the lanes in which a register has undefined bits. For a scalar one that is all or none.
func (r *Registers) Lanes(ref micro.Ref) uint64 {
	lanes := *r.shadowOf(ref).lanes
	if lanes != 0 && !ref.Bank().IsVector() {
		return ^uint64(0)
	}
	return lanes
}

// Mask returns the undefined bits of a bool.
func (r *Registers) Mask(ref micro.Ref) uint64 {
	bits := *r.shadowOf(ref).lanes
	if r.wave.Lanes == 64 {
		bits |= *r.shadowOf(ref.Plus(1)).lanes << 32
	}
	return bits
}

// Set sets the undefined bits of a register in a lane.
func (r *Registers) Set(ref micro.Ref, lane int, bits uint32, from Origin) {
	s := r.shadowOf(ref)
	if ref.Bank().IsVector() {
		s.set(lane, bits)
	} else {
		*s.lanes = uint64(bits)
	}
	if bits != 0 {
		r.blame(ref, s, from)
	}
}

// SetLanes makes a register defined in some lanes, except for those that are undefined in every bit.
func (r *Registers) SetLanes(ref micro.Ref, lanes, undefined uint64, from Origin) {
	if !ref.Bank().IsVector() {
		r.Set(ref, 0, -uint32(undefined&1), from)
		return
	}
	s := r.shadowOf(ref)
	if ref.IsTemporary() {
		*s.lanes = 0
	}
	if s.setWhole(lanes, undefined); lanes&undefined != 0 {
		r.blame(ref, s, from)
	}
}

func (r *Registers) setMask(ref micro.Ref, bits uint64, from Origin) {
	for i := range r.wave.Lanes / 32 {
		r.Set(ref.Plus(i), 0, uint32(bits>>(32*i)), from)
	}
}

func (r *Registers) blame(ref micro.Ref, s shadow, from Origin) {
	s.origin, r.anyTemporaries = from, r.anyTemporaries || ref.IsTemporary()
}

// OriginOf returns where a register's undefined bits come from, for an instruction that reads it.
func (r *Registers) OriginOf(ref micro.Ref, pc uint64) Origin {
	if o := r.shadowOf(ref).origin; o.Source != 0 {
		return o
	}
	if ref.Bank().IsVGPR() {
		ref = ref.Plus(r.wave.Moved[ref.Bank()])
	}
	return Origin{PC: pc, Where: uint32(ref), Source: Register}
}

// Name returns the register that an Origin names.
func (o Origin) Name() string {
	ref := micro.Ref(o.Where)
	switch bank, index := ref.Bank(), ref.Index(); {
	case bank.IsVGPR():
		return isa.Reg(isa.VGPR, index, 1).String()
	case bank == micro.AGPRs:
		return isa.Reg(isa.AGPR, index, 1).String()
	case bank == micro.SGPRs:
		return isa.Reg(isa.SGPR, index, 1).String()
	case index >= micro.SCC:
		return "scc"
	case index >= micro.TTMP0:
		return isa.Reg(isa.TTMP, index-micro.TTMP0, 1).String()
	default:
		return isa.Reg(isa.Special, index, 1).String()
	}
}
