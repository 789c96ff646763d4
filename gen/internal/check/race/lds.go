package race

import (
	"math/bits"
	"slices"
)

// LDS remembers the accesses to one workgroup's LDS after another's.
//
// Between two barriers, a part of LDS is usually only stored to or only loaded from.
// So a load is merely listed, unless a store since the last barrier was near it.
type LDS struct {
	memory
	size, partBits int

	stored [4]struct { // by phase; a wave is never further from another
		phase uint32
		parts uint64
	}
	loads []listedInLDS
	// measured is how many of the loads have their parts, and loaded is the union of those.
	measured int
	loaded   uint64
}

type listedInLDS struct {
	access
	lanes, parts uint64
	size         int
	offsets      [64]uint32
}

// mostListedInLDS bounds the list, for kernels that go on for long without a barrier.
const mostListedInLDS = 2048

// NewLDS returns LDS of a size.
func NewLDS(size int) *LDS {
	return &LDS{memory: newMemory(0, uint64(size), nil), size: size, partBits: bits.Len(uint(max(size-1, 0) / 64))}
}

// Reset forgets all accesses.
func (m *LDS) Reset() {
	clear(m.stored[:])
	m.forgetLoads()
	for i := range (m.size + pageBytes - 1) / pageBytes {
		if b := m.books[i/bookPages].Load(); b != nil && b[i%bookPages].Load() != nil {
			for j := range pageLines {
				l := &b[i%bookPages].Load().lines[j]
				*l = line{accesses: l.accesses[:0]}
			}
		}
	}
}

func (m *LDS) forgetLoads() { m.loads, m.measured, m.loaded = m.loads[:0], 0, 0 }

// Passed says that every wave which has not ended has passed so many barriers.
func (m *LDS) Passed(barriers uint32) {
	all := m.loads
	m.forgetLoads()
	for i := range all {
		if all[i].phase >= barriers && all[i].lanes != 0 {
			m.loads = append(m.loads, all[i])
		}
	}
}

// partsOf returns which 64ths of LDS some bytes are in.
func (m *LDS) partsOf(first, last uint32) uint64 {
	return 2<<(last>>m.partBits) - 1<<(first>>m.partBits)
}

func (m *LDS) partsOfLanes(lanes uint64, offsets *[64]uint32, size int) uint64 {
	first, last := ^uint32(0), uint32(0)
	for ; lanes != 0; lanes &= lanes - 1 {
		offset := offsets[bits.TrailingZeros64(lanes)&63]
		first, last = min(first, offset), max(last, offset)
	}
	return m.partsOf(first, last+uint32(size)-1)
}

// List reports whether it has merely listed a load, of a's Size at each of some lanes' offsets. If not, they are to be recorded.
func (m *LDS) List(a *Access, lanes uint64, offsets *[64]uint32) bool {
	var stored uint64
	for _, s := range m.stored {
		if s.phase >= a.Wave.passed {
			stored |= s.parts
		}
	}
	if len(m.loads) == mostListedInLDS || stored != 0 && stored&m.partsOfLanes(lanes, offsets, a.Size) != 0 {
		return false
	}
	m.loads = slices.Grow(m.loads, 1)[:len(m.loads)+1]
	l := &m.loads[len(m.loads)-1]
	l.offsets = *offsets
	l.access, l.lanes, l.size = a.Wave.access(a.PC, Load), lanes, a.Size
	return true
}

// Record checks an access and remembers it.
func (m *LDS) Record(a *Access) {
	if a.Kind != Load && a.Kind != Watch {
		parts, s := m.partsOf(uint32(a.Address), uint32(a.Address)+uint32(a.Size)-1), &m.stored[int(a.Wave.signalled)%len(m.stored)]
		if s.phase != a.Wave.signalled {
			s.phase, s.parts = a.Wave.signalled, 0
		}
		s.parts |= parts
		m.recallLoads(parts)
	}
	m.record(a)
}

// recallLoads remembers the listed loads in some parts.
func (m *LDS) recallLoads(parts uint64) {
	for ; m.measured < len(m.loads); m.measured++ {
		l := &m.loads[m.measured]
		l.parts = m.partsOfLanes(l.lanes, &l.offsets, l.size)
		m.loaded |= l.parts
	}
	if m.loaded&parts == 0 {
		return
	}
	m.loaded = 0
	for i := range m.loads {
		l := &m.loads[i]
		if l.parts&parts != 0 {
			EachRun(l.lanes, &l.offsets, l.size, func(r Run) { m.recall(l.access, r.Offset, r.Size) })
			l.parts, l.lanes = 0, 0
		}
		m.loaded |= l.parts
	}
	for len(m.loads) > 0 && m.loads[len(m.loads)-1].lanes == 0 {
		m.loads = m.loads[:len(m.loads)-1]
	}
	m.measured = len(m.loads)
}
