package race

import (
	"math/bits"
	"sync"
	"sync/atomic"
)

// A Buffer remembers the accesses to some global memory.
//
// Most buffers are only read. So until the first store, loads are merely listed, for
// as long as the lists take no more room than remembering each byte would.
type Buffer struct {
	memory
	mostListed int // bytes, for each View

	isTracking atomic.Bool // loads are no longer listed
	catchUp    sync.Once
	mu         sync.Mutex
	views      []*View
}

// NewBuffer returns a buffer that nothing has accessed. load gives its bytes.
func NewBuffer(address, size uint64, load func(address uint64, into []byte)) *Buffer {
	return &Buffer{memory: newMemory(address, size, load), mostListed: int(min(size+1<<18, 1<<25))}
}

// A View is how one goroutine records accesses to a Buffer.
type View struct {
	*Buffer
	listMu  sync.Mutex
	loads   [][]listed // in pieces, so that growing copies nothing
	offsets []uint32   // the last piece
	bytes   int
}

type listed struct {
	access
	address uint64
	size    int
	offsets []uint32 // if not nil, it read size bytes at each of these from address
}

const listedBytes = 72

// NewView returns another view.
func (b *Buffer) NewView() *View {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.views = append(b.views, &View{Buffer: b})
	return b.views[len(b.views)-1]
}

// track makes the buffer remember each byte, starting with what has been listed.
func (b *Buffer) track() {
	b.catchUp.Do(func() {
		b.isTracking.Store(true)
		b.mu.Lock()
		defer b.mu.Unlock()
		for _, v := range b.views {
			v.listMu.Lock()
			for _, piece := range v.loads {
				for _, l := range piece {
					if l.offsets == nil {
						b.recall(l.access, l.address, l.size)
					}
					for _, offset := range l.offsets {
						b.recall(l.access, l.address+uint64(offset), l.size)
					}
				}
			}
			v.loads, v.offsets = nil, nil
			v.listMu.Unlock()
		}
	})
}

// Record checks an access and remembers it.
func (v *View) Record(a *Access) {
	if a.Kind != Load {
		v.track()
	} else if v.List(a, 0, nil) {
		return
	}
	v.record(a)
}

// List reports whether it has merely listed a load. With offsets, the load is of a's Size at some lanes' offsets from its Address.
func (v *View) List(a *Access, lanes uint64, offsets *[64]uint32) bool {
	if v.isTracking.Load() {
		return false
	}
	if v.bytes > v.mostListed {
		v.track()
	}
	v.listMu.Lock()
	defer v.listMu.Unlock()
	if v.isTracking.Load() {
		return false
	}
	l := listed{access: a.Wave.access(a.PC, Load), address: a.Address, size: a.Size}
	if offsets != nil {
		if cap(v.offsets)-len(v.offsets) < len(offsets) {
			v.offsets = make([]uint32, 0, min(len(offsets)+v.bytes/16, 1<<14))
		}
		first := len(v.offsets)
		for ; lanes != 0; lanes &= lanes - 1 {
			v.offsets = append(v.offsets, offsets[bits.TrailingZeros64(lanes)&63])
		}
		l.offsets = v.offsets[first:]
	}
	if n := len(v.loads); n == 0 || len(v.loads[n-1]) == cap(v.loads[n-1]) {
		v.loads = append(v.loads, make([]listed, 0, 4<<min(n, 7)))
	}
	last := &v.loads[len(v.loads)-1]
	*last, v.bytes = append(*last, l), v.bytes+listedBytes+4*len(l.offsets)
	return true
}
