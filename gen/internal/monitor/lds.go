package monitor

import (
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/gen/internal/depend"
	"github.com/tdgen/tdgen/gen/internal/finding"
)

// A footprint is the bytes of LDS that one execution of an instruction reached.
type footprint struct {
	pc    uint64
	parts []finding.LDSAccess

	// Few footprints are ever compared, so these are made on demand.
	measured bool
	lo, hi   uint32
	bytes    []uint64 // a bit for each, from lo
}

func (f *footprint) measure() {
	f.measured, f.lo, f.hi = true, ^uint32(0), 0
	for i := range f.parts {
		lo, hi := extent(&f.parts[i])
		f.lo, f.hi = min(f.lo, lo), max(f.hi, hi)
	}
	f.bytes = f.bytes[:0]
}

func (f *footprint) draw() {
	words := int(f.hi-f.lo)/64 + 1
	f.bytes = slices.Grow(f.bytes, words)[:words]
	clear(f.bytes)
	for i := range f.parts {
		a := &f.parts[i]
		for lanes := a.Lanes; lanes != 0; lanes &= lanes - 1 {
			first := a.Offsets[bits.TrailingZeros64(lanes)] - f.lo
			for b := first; b < first+uint32(a.Size); b++ {
				f.bytes[b/64] |= 1 << (b % 64)
			}
		}
	}
}

func extent(a *finding.LDSAccess) (lo, hi uint32) {
	lo = ^uint32(0)
	for lanes := a.Lanes; lanes != 0; lanes &= lanes - 1 {
		first := a.Offsets[bits.TrailingZeros64(lanes)]
		lo, hi = min(lo, first), max(hi, first+uint32(a.Size))
	}
	return lo, hi
}

// meets returns a byte that an access, which lies from lo up to hi, shares with the footprint, and its lane.
func (f *footprint) meets(a *finding.LDSAccess, lo, hi uint32) (offset uint32, lane int, ok bool) {
	if !f.measured {
		f.measure()
	}
	if lo >= f.hi || f.lo >= hi {
		return 0, 0, false
	}
	if len(f.bytes) == 0 {
		f.draw()
	}
	for lanes := a.Lanes; lanes != 0; lanes &= lanes - 1 {
		lane = bits.TrailingZeros64(lanes)
		for b := max(a.Offsets[lane], f.lo); b < min(a.Offsets[lane]+uint32(a.Size), f.hi); b++ {
			if f.bytes[(b-f.lo)/64]>>((b-f.lo)%64)&1 != 0 {
				return b, lane, true
			}
		}
	}
	return 0, 0, false
}

// A late transfer is one that a wave had outstanding at a barrier.
type late struct {
	depend.Transfer
	footprint
	barrier uint64 // its address
}

// An ldsWave is what a wave has in flight to or from LDS.
type ldsWave struct {
	// started has the footprints of its transfers, oldest first. Those that have finished are dropped from time to time.
	started  []footprint
	barriers int
	// lates holds for the last two barriers, since another wave may not have reached the last.
	lates [2][]late
}

func (w *ldsWave) reset() {
	w.started, w.barriers, w.lates = w.started[:0], 0, [2][]late{w.lates[0][:0], w.lates[1][:0]}
}

// footprintOf returns what a transfer reached.
func (w *ldsWave) footprintOf(t depend.Transfer) *footprint {
	for i, back := len(w.started)-1, t.Back; i >= 0; i-- {
		if f := &w.started[i]; f.pc == t.Address {
			if back--; back < 0 {
				return f
			}
		}
	}
	return nil
}

func (m *monitor) AccessedLDS(index int, a *finding.LDSAccess) {
	w := &m.waves[index]
	e := w.last
	if e == nil {
		return
	}
	if !e.inLDS && e.endsFlat {
		e = m.edge(w.from, edgeKey{e.block, true})
		if w.last, w.at = e, e.to; e.keepsAccess {
			w.begin(e)
		}
	}
	if len(e.transfers) > 0 || m.overdue > 0 {
		m.compare(index, a)
	}
	if e.keepsAccess {
		f := &w.started[len(w.started)-1]
		f.parts, f.measured = append(f.parts, *a), false
	}
}

// begin adds a footprint for the transfer that an edge ends in. It stays empty if no lane is active.
func (w *ldsWave) begin(e *edge) {
	const slack = 8
	if len(w.started) >= slack+2*e.to.Transferring() {
		w.dropFinished(e.to)
	}
	n := len(w.started)
	w.started = slices.Grow(w.started, 1)[:n+1]
	f := &w.started[n]
	f.pc, f.parts, f.measured = e.pc, f.parts[:0], false
}

func (w *ldsWave) dropFinished(at *node) {
	kept := 0
	for i := range w.started {
		later := 0
		for j := i + 1; j < len(w.started); j++ {
			if w.started[j].pc == w.started[i].pc {
				later++
			}
		}
		if later < at.TransferringAt(w.started[i].pc) {
			w.started[kept], w.started[i] = w.started[i], w.started[kept]
			kept++
		}
	}
	w.started = w.started[:kept]
}

// compare reports the transfers that an access comes too early for: the wave's own, and those that others left at the last barrier.
func (m *monitor) compare(index int, a *finding.LDSAccess) {
	w := &m.waves[index]
	lo, hi := extent(a)
	check := func(t depend.Transfer, f *footprint, owner int, before uint64) bool {
		offset, lane, meets := f.meets(a, lo, hi)
		if meets {
			m.report(finding.Wait, a.PC, t.Address, func() finding.Details {
				d := detailsOf(m.walker.MissingWait(t, a.PC, before, offset, !a.Loads), index, owner)
				d.At.Lane = lane
				return d
			})
		}
		return meets
	}
	for _, t := range slices.Backward(w.last.transfers) {
		if f := w.footprintOf(t); f != nil && t.Address != a.PC && check(t, f, index, a.PC) {
			break
		}
	}
	if m.overdue == 0 {
		return
	}
	if a.Loads && a.Stores && len(w.last.transfers) == 0 && w.from.Transferring() == 0 {
		// With nothing outstanding, an atomic may tell the others that the data has come.
		m.overdue -= len(w.lates[w.barriers%2])
		w.lates[w.barriers%2] = w.lates[w.barriers%2][:0]
	}
	for owner := range m.waves {
		other := &m.waves[owner]
		if ahead := other.barriers - w.barriers; owner == index || ahead < 0 || ahead > 1 {
			continue
		}
		lates := other.lates[w.barriers%2]
		for i := len(lates) - 1; i >= 0; i-- {
			l := &lates[i]
			// Atomics may come in any order.
			bothAtomic := a.Loads && a.Stores && l.parts[0].Loads && l.parts[0].Stores
			if (l.Writes && a.Loads || a.Stores) && !bothAtomic && check(l.Transfer, &l.footprint, owner, l.barrier) {
				break
			}
		}
	}
}

// arrive notes what a wave leaves outstanding at a barrier.
func (m *monitor) arrive(index int, e *edge) {
	w := &m.waves[index]
	w.barriers++
	lates := &w.lates[w.barriers%2]
	m.overdue -= len(*lates)
	*lates = (*lates)[:0]
	for _, t := range e.transfers {
		if f := w.footprintOf(t); f != nil && len(f.parts) > 0 {
			n := len(*lates)
			*lates = slices.Grow(*lates, 1)[:n+1]
			l := &(*lates)[n]
			l.Transfer, l.barrier = t, e.pc
			l.parts, l.measured = append(l.parts[:0], f.parts...), false
			m.overdue++
		}
	}
}
