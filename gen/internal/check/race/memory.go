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
	// settled has the bytes of each line that are crowded and not written. A load of those needs no lock.
	settled [pageLines]atomic.Uint64

	mu     sync.Mutex
	lines  [pageLines]line
	values *[pageBytes]byte // that were last stored. Memory gets them later, so two stores at once would each find a change
	first  [pageLines]access
}

type book [bookPages]atomic.Pointer[page]

// A memory remembers the accesses to a buffer or to LDS. It takes room only for the pages that are touched.
type memory struct {
	address uint64
	books   []atomic.Pointer[book]
	load    func(address uint64, into []byte) // nil for LDS, which has no value until it is stored, and one goroutine
}

func newMemory(address, size uint64, load func(address uint64, into []byte)) memory {
	return memory{address, make([]atomic.Pointer[book], size/pageBytes/bookPages+1), load}
}

func orNew[T any](p *atomic.Pointer[T]) *T {
	if p.Load() == nil {
		p.CompareAndSwap(nil, new(T))
	}
	return p.Load()
}

// An Access is a wave's current access to neighbouring bytes, all of which exist. A store is recorded before it is made, and all else afterwards.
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

// eachLine calls f for the bytes in each line of a range, with its page locked. For a load, it leaves out those that are settled.
func (m *memory) eachLine(address uint64, size int, isLoad bool, f func(p *page, l *line, offset, bytes uint64)) {
	offset := address - m.address
	for end := offset + uint64(size); offset < end; {
		p, isLocked := orNew(&orNew(&m.books[offset/pageBytes/bookPages])[offset/pageBytes%bookPages]), false
		for pageEnd := min(end, offset|(pageBytes-1)+1); offset < pageEnd; {
			size, index := min(pageEnd-offset, lineBytes-offset%lineBytes), offset/lineBytes%pageLines
			if bytes := ^uint64(0) >> (lineBytes - size) << (offset % lineBytes); !isLoad || bytes&^p.settled[index].Load() != 0 {
				if !isLocked && m.load != nil {
					p.mu.Lock()
					isLocked = true
				}
				l := &p.lines[index]
				if l.accesses == nil {
					l.accesses = p.first[index : index : index+1]
				}
				if f(p, l, offset, bytes); p.settled[index].Load() != l.crowded&^l.written {
					p.settled[index].Store(l.crowded &^ l.written)
				}
			}
			offset += size
		}
		if isLocked {
			p.mu.Unlock()
		}
	}
}

func (m *memory) record(a *Access) {
	m.eachLine(a.Address, a.Size, a.Kind == Load, func(p *page, l *line, offset, bytes uint64) { m.recordInLine(a, p, l, offset, bytes) })
}

// recall remembers a load that was put off, because it could race with nothing before it.
func (m *memory) recall(load access, address uint64, size int) {
	m.eachLine(address, size, true, func(_ *page, l *line, _, bytes uint64) {
		load.bytes = bytes
		l.share(load)
	})
}

func (m *memory) recordInLine(a *Access, p *page, l *line, offset, bytes uint64) {
	w, start := a.Wave, m.address+offset&^(lineBytes-1)
	now := w.access(a.PC, a.Kind)
	now.bytes = bytes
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
func (m *memory) changes(p *page, offset uint64, data []byte, bytes uint64) (changed uint64) {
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
