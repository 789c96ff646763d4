package race

import (
	"encoding/binary"
	"math/bits"
	"sync"
	"sync/atomic"
)

const (
	pageLines = 16
	pageBytes = pageLines * lineBytes
	bookPages = 512
)

type page struct {
	mu     sync.Mutex
	lines  [pageLines]line
	values *[pageBytes]byte // that were last stored. Memory gets them later, so two stores at once would each find a change
	first  [pageLines]access
}

type book [bookPages]atomic.Pointer[page]

// A Memory remembers the accesses to a buffer or to LDS. It takes room only for the pages that are touched.
type Memory struct {
	address uint64
	books   []atomic.Pointer[book]
	load    func(address uint64, into []byte) // nil for LDS
}

// NewMemory returns the Memory of a buffer, which is safe for concurrent use. load gives its bytes.
func NewMemory(address, size uint64, load func(address uint64, into []byte)) *Memory {
	return &Memory{address, make([]atomic.Pointer[book], size/pageBytes/bookPages+1), load}
}

// NewLDS returns the Memory of a workgroup's LDS, whose bytes have no value until they are stored.
func NewLDS(size int) *Memory { return NewMemory(0, uint64(size), nil) }

// Forget makes the LDS as new.
func (m *Memory) Forget(size int) {
	for offset := uint64(0); offset < uint64(size); offset += pageBytes {
		if b := m.books[offset/pageBytes/bookPages].Load(); b != nil {
			if p := b[offset/pageBytes%bookPages].Load(); p != nil {
				for i := range p.lines {
					l := &p.lines[i]
					l.accesses, l.written, l.crowded, l.agreed, l.known = l.accesses[:0], 0, 0, 0, 0
				}
			}
		}
	}
}

func orNew[T any](p *atomic.Pointer[T]) *T {
	if p.Load() == nil {
		p.CompareAndSwap(nil, new(T))
	}
	return p.Load()
}

// An Access is a wave's current access to neighbouring bytes, all of which exist.
type Access struct {
	Wave    *Wave
	PC      uint64
	Kind    Kind // not Rewrite, which a Store may turn out to be
	Address uint64
	Size    int
	Data    []byte // of a Store or a Signal
	Found   func(Conflict)
}

// Place returns the place through which an access at an address synchronises.
func Place(address uint64) uint64 { return address / 4 }

// Record checks an access and remembers it. A store is recorded before it is made, and all else afterwards.
func (m *Memory) Record(a *Access) {
	offset := a.Address - m.address
	for end := offset + uint64(a.Size); offset < end; {
		p := orNew(&orNew(&m.books[offset/pageBytes/bookPages])[offset/pageBytes%bookPages])
		if m.load != nil {
			p.mu.Lock()
		}
		for pageEnd := min(end, offset|(pageBytes-1)+1); offset < pageEnd; {
			size := min(pageEnd-offset, lineBytes-offset%lineBytes)
			l, bytes := &p.lines[offset/lineBytes%pageLines], ^uint64(0)>>(lineBytes-size)<<(offset%lineBytes)
			if a.Kind != Load || bytes&(l.written|^l.crowded) != 0 {
				m.recordInLine(a, p, offset, bytes)
			}
			offset += size
		}
		if m.load != nil {
			p.mu.Unlock()
		}
	}
}

func (m *Memory) recordInLine(a *Access, p *page, offset, bytes uint64) {
	index, w, start := offset/lineBytes%pageLines, a.Wave, m.address+offset&^(lineBytes-1)
	l := &p.lines[index]
	if l.accesses == nil {
		l.accesses = p.first[index : index : index+1]
	}
	now := access{by: w, bytes: bytes, pc: uint32(a.PC), clock: w.clock, phase: w.signalled, kind: a.Kind}
	changed := bytes
	if a.Data != nil {
		changed = m.changes(p, offset, a.Data[m.address+offset-a.Address:][:bits.OnesCount64(bytes)], bytes)
	}
	if a.Kind != Load || bytes&l.written != 0 {
		l.check(w, a.Kind, changed, func(other *access, both uint64) {
			a.Found(Conflict{other.by, other.pc, other.kind, start + uint64(bits.TrailingZeros64(both))})
		})
	}
	switch a.Kind {
	case Load:
		l.share(now)
		return
	case Watch:
		l.acquire(w, bytes, Place(a.Address))
		return
	case Exchange:
		l.acquire(w, bytes, Place(a.Address))
		l.known &^= bytes
	case Count:
		l.share(now)
		l.known &^= bytes
	case Signal:
		l.replace(now)
	case Store:
		if now.bytes = changed; changed != 0 {
			l.replace(now)
		}
		if now.bytes, now.kind = bytes&^changed, Rewrite; now.bytes != 0 {
			l.share(now)
		}
	}
	l.written |= bytes
}

// changes notes a store's data, and returns those of its bytes that are in a word which it changes.
func (m *Memory) changes(p *page, offset uint64, data []byte, bytes uint64) (changed uint64) {
	if p.values == nil {
		p.values = new([pageBytes]byte)
	}
	l, values := &p.lines[offset/lineBytes%pageLines], (*[lineBytes]byte)(p.values[offset%pageBytes&^(lineBytes-1):])
	first, unknown := offset%lineBytes, bytes&^l.known
	l.known |= bytes
	switch {
	case unknown == bytes && m.load == nil:
		copy(values[first:], data)
		return bytes
	case m.load == nil:
		changed = unknown
	case unknown == bytes:
		m.load(m.address+offset, values[first:][:len(data)])
	default:
		for ; unknown != 0; unknown &= unknown - 1 {
			i := uint64(bits.TrailingZeros64(unknown))
			m.load(m.address+offset-first+i, values[i:i+1])
		}
	}
	old := *values
	copy(values[first:], data)
	for i := first &^ 3; i < first+uint64(len(data)); i += 4 {
		if binary.LittleEndian.Uint32(old[i:]) != binary.LittleEndian.Uint32(values[i:]) {
			changed |= 0xf << i
		}
	}
	return changed & bytes
}
