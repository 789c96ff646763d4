package machine

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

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
	address uint64
	owner   int // the lane whose scratch it is
	lane    int // that makes the access; only for a port
	space   lang.Space
	named   lang.Space // Scratch for what is global only because scratch lies there; only for a port
}

// resolve returns where a lane's address leads.
func (w *State) resolve(space lang.Space, address uint64, lane int) place {
	high, offset := uint32(address>>32), uint64(uint32(address))
	const scratchSelector = 58 - 32 // the bits of high from here up say that it is scratch
	switch {
	case space == lang.Global:
	case space != lang.Flat:
		return place{space: space, address: offset, owner: lane}
	case high == w.Specials[micro.SharedBase+1]:
		return place{space: lang.LDS, address: offset}
	case w.traits.scratchNamesLane && high>>scratchSelector == w.Specials[isa.FlatScratchBaseHi]>>scratchSelector:
		address -= w.Special64(isa.FlatScratchBaseLo)
		laneAt := 52 - w.Lanes/64
		return place{space: lang.Scratch, address: uint64(uint32(address)), owner: int(address>>laneAt) % w.Lanes}
	case high == w.Specials[micro.PrivateBase+1]:
		return place{space: lang.Scratch, address: offset, owner: lane}
	}
	return place{space: lang.Global, address: address}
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

// inMemory returns a place as a port takes it, for an access by a lane.
func (w *State) inMemory(at place, lane int) place {
	if at.lane, at.named = lane, w.asScratch(at).space; at.space == lang.Scratch {
		at.space, at.address = lang.Global, w.scratchAddress(at.address, at.owner)
	}
	return at
}

// move loads or stores the bytes at a place for a lane.
func (w *State) move(at place, lane int, data []byte, stores bool) error {
	err := w.checkBounds(at, len(data))
	for n := len(data); err == nil && len(data) > 0; data, at.address = data[n:], at.address+uint64(n) {
		if at.space == lang.Scratch {
			n = min(len(data), int(4-at.address%4))
		}
		err = w.group.currentPort().move(w.inMemory(at, lane), data[:n], stores)
	}
	return err
}

func (w *State) report(at place, lane int, data []byte, loads, stores bool) {
	g := w.group
	if g.Observer.Access == nil {
		return
	}
	at = w.asScratch(at)
	if a := (Access{at.space, at.address, data, lane, loads, stores}); g.port == nil {
		g.Observer.Access(w.index, a)
	} else {
		a.Data = slices.Clone(data)
		g.held = append(g.held, a)
	}
}

// asScratch turns a global place in the wave's own scratch, which is how buffer
// instructions reach it, into the offset that an observer is told.
func (w *State) asScratch(at place) place {
	row, offset := uint64(4*w.Lanes), at.address-w.scratchBase
	if at.space != lang.Global || offset >= uint64(w.scratchBytes)*uint64(w.Lanes) {
		return at
	}
	return place{space: lang.Scratch, address: offset/row*4 + offset%4, owner: int(offset % row / 4)}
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
		if err := w.move(at, lane, words[:op.Size], stores); err != nil {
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
	if err := w.move(at, NoLane, words[:op.Size], stores); err != nil && (stores || !errors.Is(err, translate.ErrAccess) || !w.loadWhatExists(at, words[:op.Size])) {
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
	w.missing = len(data) - n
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
	return w.move(at, NoLane, data, false) == nil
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
		if err := w.update(at, owner, data, func(data []byte) {
			for i := range op.In {
				w.Vector(op.Dst.Lo.Plus(i))[lane] = binary.LittleEndian.Uint32(data[4*i:])
			}
			w.computeInOneLane(function)
			for i, ref := range op.In {
				binary.LittleEndian.PutUint32(data[4*i:], w.Vector(ref)[lane])
			}
		}); err != nil {
			return w.inLane(owner, err)
		}
		w.report(at, owner, data, true, true)
	}
	return nil
}

// update is move for an atomic. Scratch is the lane's own, and its words are apart.
func (w *State) update(at place, lane int, data []byte, f func(data []byte)) error {
	err := w.checkBounds(at, len(data))
	switch {
	case err != nil:
	case at.space != lang.Scratch || len(data) == 4:
		err = w.group.currentPort().update(w.inMemory(at, lane), data, f)
	default:
		if err = w.move(at, lane, data, false); err == nil {
			f(data)
			err = w.move(at, lane, data, true)
		}
	}
	return err
}

// computeInOneLane runs an atomic's function. For a single lane the portable code is the quicker.
func (w *State) computeInOneLane(ops []micro.Op) {
	for at := 0; at < len(ops); {
		at, _ = w.perform(ops, at, 0)
	}
}
