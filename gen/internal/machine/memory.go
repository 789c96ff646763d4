package machine

import (
	"encoding/binary"
	"fmt"

	"github.com/tdgen/tdgen/gen/internal/finding"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/machine/translate"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// Memory is global memory. Package engine documents it.
type Memory interface {
	Load(address uint64, into []byte) error
	Store(address uint64, from []byte) error
	CompareAndSwap(address uint64, size int, old, updated uint64) (swapped bool, err error)
}

// A place is an address in a space other than Flat.
type place struct {
	space   lang.Space
	address uint64
	owner   int // the lane whose scratch it is
}

// resolve returns where a lane's address leads.
func (w *State) resolve(space lang.Space, address uint64, lane int) place {
	high, offset := uint32(address>>32), uint64(uint32(address))
	const scratchSelector = 58 - 32 // the bits of high from here up say that it is scratch
	switch {
	case space == lang.Global:
	case space != lang.Flat:
		return place{space, offset, lane}
	case high == w.Specials[micro.SharedBase+1]:
		return place{lang.LDS, offset, lane}
	case w.traits.scratchNamesLane && high>>scratchSelector == w.Specials[isa.FlatScratchBaseHi]>>scratchSelector:
		address -= w.Special64(isa.FlatScratchBaseLo)
		laneAt := 52 - w.Lanes/64
		return place{lang.Scratch, uint64(uint32(address)), int(address>>laneAt) % w.Lanes}
	case high == w.Specials[micro.PrivateBase+1]:
		return place{lang.Scratch, offset, lane}
	}
	return place{lang.Global, address, lane}
}

// scratchAddress returns where a byte of a lane's scratch is in global memory: the lanes' words take turns.
func (w *State) scratchAddress(offset uint64, lane int) uint64 {
	base := w.Special64(isa.FlatScratchLo)
	if w.traits.scratchIsOffset {
		base = w.scratchBase + base>>32<<8
	}
	return base + offset&^3*uint64(w.Lanes) + uint64(lane)*4 + offset&3
}

func (w *State) checkBounds(at place, size int) error {
	limit, kind := uint64(len(w.group.LDS)), translate.ErrAccess
	switch {
	case at.space == lang.Scratch && w.scratchBytes != 0:
		limit, kind = uint64(w.scratchBytes), ErrScratch
	case at.space != lang.LDS:
		return nil
	}
	if at.address+uint64(size) > limit {
		return fmt.Errorf("%w: %s at offset %d of %s, which has %d", kind, spell.Count(size, "byte"), at.address, at.space, limit)
	}
	return nil
}

// move loads or stores the bytes at a place.
func (w *State) move(at place, data []byte, stores bool) error {
	g := w.group
	if err := w.checkBounds(at, len(data)); err != nil {
		return err
	}
	switch {
	case at.space == lang.LDS && stores:
		copy(g.LDS[at.address:], data)
	case at.space == lang.LDS:
		copy(data, g.LDS[at.address:])
	case at.space == lang.Scratch:
		for offset := at.address; len(data) > 0; {
			n := min(len(data), int(4-offset%4))
			if err := w.move(place{space: lang.Global, address: w.scratchAddress(offset, at.owner)}, data[:n], stores); err != nil {
				return err
			}
			data, offset = data[n:], offset+uint64(n)
		}
	case stores:
		return g.Memory.Store(at.address, data)
	default:
		return g.Memory.Load(at.address, data)
	}
	return nil
}

func (w *State) report(at place, lane int, data []byte, loads, stores bool) {
	if m := w.group.Monitor; m != nil && at.space == lang.LDS {
		a := finding.LDSAccess{PC: w.last, Lanes: 1 << max(lane, 0), Size: len(data), Loads: loads, Stores: stores}
		a.Offsets[max(lane, 0)] = uint32(at.address)
		m.AccessedLDS(w.index, &a)
	}
	if observe := w.group.Observer.Access; observe != nil {
		at = w.asScratch(at)
		observe(w.index, Access{at.space, at.address, data, lane, loads, stores})
	}
}

// asScratch turns a global place in the wave's own scratch, which is how buffer
// instructions reach it, into the offset that an observer is told.
func (w *State) asScratch(at place) place {
	row, offset := uint64(4*w.Lanes), at.address-w.scratchBase
	if at.space != lang.Global || offset >= uint64(w.scratchBytes)*uint64(w.Lanes) {
		return at
	}
	return place{space: lang.Scratch, address: offset/row*4 + offset%4}
}

func (w *State) placeOf(op *micro.Op, lane int) place {
	own := micro.Join(w.Vector(op.Args[0].Lo)[lane], w.Vector(op.Args[0].Hi)[lane])
	return w.resolve(op.Space, own+w.Scalar(op.Args[1]), lane)
}

// wholeWords returns room for an access, rounded up to words with zeros.
func (g *Workgroup) wholeWords(size int32) []byte {
	words := g.bytes[:(size+3)&^3]
	clear(words[size:])
	return words
}

// transfer performs a Load or a Store.
func (w *State) transfer(op *micro.Op, done uint64) error {
	stores, words := op.Form == micro.Store, w.group.wholeWords(op.Size)
	for lane := range micro.LanesOf(w.transferPrivately(op, w.Mask(op.Mask)&^done)) {
		at := w.placeOf(op, lane)
		for i := 0; stores && i < len(words)/4; i++ {
			binary.LittleEndian.PutUint32(words[4*i:], w.Vector(op.Args[2].Lo.Plus(i))[lane])
		}
		if err := w.move(at, words[:op.Size], stores); err != nil {
			return w.inLane(lane, err)
		}
		for i := 0; !stores && i < len(words)/4; i++ {
			w.Vector(op.Dst.Lo.Plus(i))[lane] = binary.LittleEndian.Uint32(words[4*i:])
		}
		w.report(at, lane, words[:op.Size], !stores, stores)
	}
	return nil
}

// transferOnce performs a LoadOnce or a StoreOnce.
func (w *State) transferOnce(op *micro.Op) error {
	stores, words := op.Form == micro.StoreOnce, w.group.wholeWords(op.Size)
	at := w.resolve(op.Space, w.Scalar(op.Args[0])+w.Scalar(op.Args[1]), 0)
	for i := 0; stores && i < len(words)/4; i++ {
		binary.LittleEndian.PutUint32(words[4*i:], *w.Word(op.Args[2].Lo.Plus(i)))
	}
	if err := w.move(at, words[:op.Size], stores); err != nil && (stores || !w.loadWhatExists(at, words[:op.Size])) {
		return w.inLane(NoLane, err)
	}
	for i := 0; !stores && i < len(words)/4; i++ {
		*w.Word(op.Dst.Lo.Plus(i)) = binary.LittleEndian.Uint32(words[4*i:])
	}
	w.report(at, NoLane, words[:op.Size], !stores, stores)
	return nil
}

// loadWhatExists loads as many bytes as there are at a place, and zeros for the
// rest. Compilers widen scalar loads past the end of their data.
func (w *State) loadWhatExists(at place, data []byte) bool {
	n := len(data) - 1
	for ; n > 0 && !w.canLoad(at, data[:n]); n-- {
	}
	clear(data[n:])
	return n > 0
}

func (w *State) canLoad(at place, data []byte) bool {
	if windows := w.group.Windows; windows != nil && at.space == lang.Global {
		// Asking first saves making an error.
		high, offset := at.address>>32, uint64(uint32(at.address))
		if high >= uint64(len(*windows)) || offset+uint64(len(data)) > (*windows)[high].Size {
			return false
		}
	}
	return w.move(at, data, false) == nil
}

// atomic performs the Atomic at a position, lane by lane.
func (w *State) atomic(ops []micro.Op, first int) error {
	op := &ops[first]
	function := ops[first+1 : first+int(op.Distance)]
	if w.atomicInAllLanes(op, function) {
		return nil
	}
	data := w.group.bytes[:op.Size]
	for lane := range micro.LanesOf(w.Mask(op.Mask)) {
		at, owner := w.placeOf(op, lane), lane
		if op.Scalar {
			owner = NoLane
		}
		if at.address%uint64(op.Size) != 0 {
			return w.inLane(owner, fmt.Errorf("%w: an atomic of %d bytes at %#x is not aligned", translate.ErrAccess, op.Size, at.address))
		}
		w.SetMask(op.Out[0], 1<<lane)
		for swapped := false; !swapped; {
			if err := w.move(at, data, false); err != nil {
				return w.inLane(owner, err)
			}
			var old, updated uint64
			for i := range op.In {
				word := binary.LittleEndian.Uint32(data[4*i:])
				w.Vector(op.Dst.Lo.Plus(i))[lane] = word
				old |= uint64(word) << (32 * i)
			}
			w.computeInOneLane(function)
			for i, ref := range op.In {
				word := w.Vector(ref)[lane]
				binary.LittleEndian.PutUint32(data[4*i:], word)
				updated |= uint64(word) << (32 * i)
			}
			var err error
			if at.space == lang.Global {
				swapped, err = w.group.Memory.CompareAndSwap(at.address, len(data), old, updated)
			} else {
				swapped, err = true, w.move(at, data, true) // no other goroutine can reach it
			}
			if err != nil {
				return w.inLane(owner, err)
			}
		}
		w.report(at, owner, data, true, true)
	}
	return nil
}

// computeInOneLane runs an atomic's function. For a single lane the portable code is the quicker.
func (w *State) computeInOneLane(ops []micro.Op) {
	for at := 0; at < len(ops); {
		at, _ = w.perform(ops, at, 0)
	}
}
