package machine

import (
	"encoding/binary"
	"math/bits"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// The accesses here have no vector code, but reach into the frame's windows as
// that does. Whatever is unusual or may fault, they leave to those in memory.go.

// bytesFrom returns the host's bytes from an offset in a window to its end.
func bytesFrom(window micro.Window, offset uint64) []byte {
	return unsafe.Slice((*byte)(window.Data), window.Size)[min(offset, window.Size):]
}

func (w *State) globalBytes(address uint64) []byte {
	if index := address >> 32; index < uint64(len(w.Global)) {
		return bytesFrom(w.Global[index], uint64(uint32(address)))
	}
	return nil
}

// transferPrivately performs a Load or a Store for as long as the lanes lead to scratch
// or LDS, which no other goroutine can reach. It returns the lanes that are left.
func (w *State) transferPrivately(op *micro.Op, lanes uint64) uint64 {
	size, stores := uint64(op.Size), op.Form == micro.Store
	if op.Space == lang.Global || size > 2 && size%4 != 0 {
		return lanes
	}
	row := uint64(4 * w.Lanes) // a word of each lane's scratch
	scratch, lds := w.globalBytes(w.scratchAddress(0, 0)), bytesFrom(w.LDS, 0)
	scratchSize := uint64(len(scratch)) / row * 4
	if w.scratchBytes != 0 {
		scratchSize = min(scratchSize, uint64(w.scratchBytes))
	}
	data := op.Dst.Lo
	if stores {
		data = op.Args[2].Lo
	}
	registers := unsafe.Slice(w.Vector(data), (size+3)/4)
	low, high, base := w.Vector(op.Args[0].Lo), w.Vector(op.Args[0].Hi), w.Scalar(op.Args[1])
	alignment := min(size, 4) - 1

	for ; lanes != 0; lanes &= lanes - 1 {
		lane := bits.TrailingZeros64(lanes) & 63
		at := place{space: op.Space, address: uint64(low[lane] + uint32(base)), owner: lane}
		if op.Space == lang.Flat {
			at = w.resolve(lang.Flat, micro.Join(low[lane], high[lane])+base, lane)
		}
		memory, offset, stride := lds, at.address, uint64(4)
		switch {
		case at.space == lang.Scratch && offset&alignment == 0 && offset+size <= scratchSize:
			memory, offset, stride = scratch, offset/4*row+uint64(at.owner)*4+offset%4, row
		case at.space != lang.LDS || offset+size > uint64(len(lds)):
			return lanes
		}
		for i := range registers {
			switch word, bytes := &registers[i][lane], memory[offset+uint64(i)*stride:]; {
			case size >= 4 && stores:
				binary.LittleEndian.PutUint32(bytes, *word)
			case size >= 4:
				*word = binary.LittleEndian.Uint32(bytes)
			case size == 2 && stores:
				binary.LittleEndian.PutUint16(bytes, uint16(*word))
			case size == 2:
				*word = uint32(binary.LittleEndian.Uint16(bytes))
			case stores:
				bytes[0] = byte(*word)
			default:
				*word = uint32(bytes[0])
			}
		}
	}
	return 0
}

// A cell is the aligned word, of 4 or 8 bytes, that a lane's atomic changes.
type cell struct {
	pointer        unsafe.Pointer
	wide, isGlobal bool
}

func (w *State) cellAt(at place, size int) (c cell, ok bool) {
	var bytes []byte
	switch at.space {
	case lang.Global:
		bytes = w.globalBytes(at.address)
	case lang.LDS:
		bytes = bytesFrom(w.LDS, at.address)
	}
	c = cell{unsafe.Pointer(unsafe.SliceData(bytes)), size == 8, at.space == lang.Global}
	isAligned := (uint64(uintptr(c.pointer))|at.address)&uint64(size-1) == 0
	return c, len(bytes) >= size && isAligned && !cpu.IsBigEndian
}

func (c cell) load() uint64 {
	if c.wide {
		return atomic.LoadUint64((*uint64)(c.pointer))
	}
	return uint64(atomic.LoadUint32((*uint32)(c.pointer)))
}

// swap stores updated if the cell holds old. Only global memory needs the host's lock.
func (c cell) swap(old, updated uint64) bool {
	switch {
	case c.load() != old:
		return false
	case c.isGlobal && c.wide:
		return atomic.CompareAndSwapUint64((*uint64)(c.pointer), old, updated)
	case c.isGlobal:
		return atomic.CompareAndSwapUint32((*uint32)(c.pointer), uint32(old), uint32(updated))
	case c.wide:
		*(*uint64)(c.pointer) = updated
	default:
		*(*uint32)(c.pointer) = uint32(updated)
	}
	return true
}

// atomicInAllLanes performs an Atomic, unless some lane has no cell. It computes the
// function for all lanes at once, and again for each lane whose cell has changed since.
func (w *State) atomicInAllLanes(op *micro.Op, function []micro.Op) (ok bool) {
	var cells [64]cell
	lanes := w.Mask(op.Mask)
	for lane := range micro.LanesOf(lanes) {
		if cells[lane], ok = w.cellAt(w.placeOf(op, lane), int(op.Size)); !ok {
			return false
		}
	}
	// A narrow value's high word is its low one, so the high word is written first.
	oldLow, oldHigh := w.Vector(op.Dst.Lo), w.Vector(op.Dst.Hi)
	newLow, newHigh := w.Vector(op.In[0]), w.Vector(op.In[len(op.In)-1])
	var old, updated [64]uint64
	load := func(lane int) {
		old[lane] = cells[lane].load()
		oldHigh[lane], oldLow[lane] = uint32(old[lane]>>32), uint32(old[lane])
	}

	for lane := range micro.LanesOf(lanes) {
		load(lane)
	}
	w.SetMask(op.Out[0], lanes)
	fuel := w.Fuel
	_ = w.runOps(function, 0, len(function)) // it only computes, so it cannot fault
	w.Fuel = fuel
	for lane := range micro.LanesOf(lanes) {
		updated[lane] = micro.Join(newLow[lane], newHigh[lane])
	}

	for lane := range micro.LanesOf(lanes) {
		for !cells[lane].swap(old[lane], updated[lane]) {
			load(lane)
			w.SetMask(op.Out[0], 1<<lane)
			w.computeInOneLane(function)
			updated[lane] = micro.Join(newLow[lane], newHigh[lane])
		}
	}
	return true
}
