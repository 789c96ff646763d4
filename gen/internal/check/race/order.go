// Package race finds accesses by two waves that conflict, with nothing to order them.
//
// One access comes before another if one wave made both, if a barrier of their workgroup
// lies between them, or if the first was released and the second's wave has acquired that.
// Releases are told apart only by a hash of their address, and not by their time. So
// memory does not grow with the number of atomics, and a race may hide behind an
// atomic that has nothing to do with it, but no ordered pair is reported.
package race

import "sync/atomic"

// A channel is a set of the 64 classes of places through which waves synchronise.
type channel uint64

func classOf(place uint64) int { return int(place * 0x9e3779b97f4a7c15 >> 58) }

// An Order is what the workgroups of a dispatch have released.
type Order struct {
	// carried has, for each class, the channels that its releasers had acquired.
	carried [64]atomic.Uint64
}

// A Group is one workgroup. It lasts as long as one of its accesses is remembered.
type Group struct {
	Number int
	Waves  []Wave

	order    *Order
	released release // the accesses before a barrier

	// What one wave acquires, the others have after the next barrier.
	acquired, acquiring channel
	acquiringUntil      uint32
}

// A release says that accesses before some time have been released to some channels.
type release struct {
	before   atomic.Uint32
	channels atomic.Uint64
}

func (r *release) add(before uint32, class int) {
	for old := r.before.Load(); old < before && !r.before.CompareAndSwap(old, before); old = r.before.Load() {
	}
	addTo(&r.channels, 1<<class)
}

func addTo(set *atomic.Uint64, more uint64) {
	if more&^set.Load() != 0 {
		set.Or(more)
	}
}

func (r *release) covers(time uint32, acquired channel) bool {
	return channel(r.channels.Load())&acquired != 0 && time < r.before.Load()
}

// A Wave is one wave of a Group.
type Wave struct {
	Group *Group
	Index int

	clock             uint32 // counts its accesses
	signalled, passed uint32 // the workgroup's barrier
	released          release
	acquired          atomic.Uint64
	tallied           channel // of those, what only AcquireInTally gave
}

// NewGroup returns a workgroup that has done nothing.
func (o *Order) NewGroup(number, waves int) *Group {
	g := &Group{Number: number, Waves: make([]Wave, waves), order: o}
	for i := range g.Waves {
		g.Waves[i].Group, g.Waves[i].Index = g, i
	}
	return g
}

// Advance starts another access. It says how often the wave has signalled the workgroup's barrier, and passed it.
func (w *Wave) Advance(signalled, passed uint32) {
	w.clock++
	w.signalled, w.passed = signalled, passed
	if g := w.Group; g.acquired|g.acquiring != 0 {
		if passed > g.acquiringUntil {
			g.acquired, g.acquiring = g.acquired|g.acquiring, 0
		}
		addTo(&w.acquired, uint64(g.acquired))
	}
}

// access returns the wave's current access.
func (w *Wave) access(pc uint64, kind Kind) access {
	return access{by: w, pc: uint32(pc), clock: w.clock, phase: w.signalled, kind: kind}
}

// Release makes all that came before the current access known to the waves that Acquire a place.
func (w *Wave) Release(place uint64) { w.releaseUpTo(w.clock, w.passed, classOf(place)) }

func (w *Wave) releaseUpTo(clock, passed uint32, class int) {
	w.released.add(clock+1, class)
	w.Group.released.add(passed, class)
	addTo(&w.Group.order.carried[class], w.acquired.Load())
}

// Acquire puts the wave's next accesses after those that were released to a place.
func (w *Wave) Acquire(place uint64) { w.tallied &^= w.acquire(place) }

// AcquireInTally is Acquire for an atomic that counts in many places at once, as for a histogram.
// What that returns does not say that the workgroup's other waves have finished counting.
func (w *Wave) AcquireInTally(place uint64) {
	had := channel(w.acquired.Load())
	w.tallied |= w.acquire(place) &^ had
}

func (w *Wave) acquire(place uint64) channel {
	g, class := w.Group, classOf(place)
	channels := 1<<class | g.order.carried[class].Load()
	addTo(&w.acquired, channels)
	if g.acquiring == 0 {
		g.acquiringUntil = w.signalled
	}
	g.acquiring |= channel(channels) &^ g.acquired
	return channel(channels)
}

// follows reports whether the wave's current access comes after another.
func (w *Wave) follows(a *access) bool { return w.followsAfter(w.passed, a) }

// followsAfter is follows for an access that the wave made when it had passed so many barriers.
func (w *Wave) followsAfter(passed uint32, a *access) bool {
	if a.by == w || a.by.Group == w.Group && a.phase < passed {
		return true
	}
	acquired := channel(w.acquired.Load())
	if a.kind == Count && a.by.Group == w.Group {
		acquired &^= w.tallied
	}
	return acquired != 0 && (a.by.released.covers(a.clock, acquired) || a.by.Group.released.covers(a.phase, acquired))
}
