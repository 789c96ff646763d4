package check

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"

	"github.com/tdgen/tdgen/gen/internal/check/race"
	"github.com/tdgen/tdgen/gen/internal/finding"
	"github.com/tdgen/tdgen/gen/internal/machine"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// advance starts a wave's next access.
func (c *Group) advance(w *machine.State) *race.Wave {
	racer := &c.racers.Waves[w.Index()]
	racer.Advance(w.Signalled, w.Passed)
	return racer
}

func (c *Group) memoryOf(r *run) *race.Memory {
	if r.region == nil {
		return c.ldsAccesses
	}
	return r.region.accesses
}

// record records a run of the current access.
func (c *Group) record(r *run, kind race.Kind, data []byte) {
	if m, a := c.memoryOf(r), &c.current; m != nil {
		a.racing.PC, a.racing.Kind, a.racing.Address, a.racing.Size, a.racing.Data = a.site.Address, kind, r.address, r.size, data
		a.recording = r
		m.Record(&a.racing)
	}
}

func (c *Group) recordLoad(r *run) {
	if a := &c.current; a.site.Synchronizes {
		c.record(r, race.Watch, nil)
		a.racing.Wave.Acquire(race.Place(r.address))
	} else {
		c.record(r, race.Load, nil)
	}
}

// recordLoads records the loads in a wave's log.
func (c *Group) recordLoads(w *machine.State) {
	a := &c.current
	for i := range w.Log.Loads[:w.Log.LoadsLen] {
		load := &w.Log.Loads[i]
		region := c.regions[load.Address>>32]
		if region.accesses == nil {
			continue
		}
		a.site, a.racing.Wave = w.Site(int(load.Site)), c.advance(w)
		a.laneBytes, a.isScalar = int(load.Size), load.Lanes == 0
		lanes, r := load.Lanes, &a.logged
		if load.Stride == 0 {
			lanes = 1
		}
		for lanes != 0 {
			first := bits.TrailingZeros64(lanes)
			count := bits.TrailingZeros64(^(lanes >> first))
			lanes &^= 1<<(first+count) - 1
			*r = run{region: region, address: load.Address + uint64(first)*uint64(load.Size), size: count * int(load.Size), lane: first, lanes: count}
			c.recordLoad(r)
		}
	}
}

// recordBefore records what must be known before another workgroup can see the access's effect.
func (c *Group) recordBefore() {
	a := &c.current
	a.racing.Wave = c.advance(a.wave)
	if a.Form == micro.Atomic {
		for lane := range micro.LanesOf(a.Global | a.LDS) {
			a.racing.Wave.Release(race.Place(a.Addresses[lane]))
		}
		return
	}
	kind := race.Store
	if a.site.Synchronizes {
		kind = race.Signal
	}
	for i := 0; a.stores && i < len(a.runs); i++ {
		if r := &a.runs[i]; c.memoryOf(r) != nil {
			c.record(r, kind, a.stored(r))
		}
	}
}

// stored returns the bytes that a run stores.
func (a *access) stored(r *run) []byte {
	first, lanes, size := r.lane, r.lanes, int(a.Size)
	if r.isOnePlace {
		first, lanes = first+lanes-1, 1
	}
	a.data = slices.Grow(a.data[:0], lanes*size+3)[:lanes*size+3]
	for i := range a.Words() {
		data, from := a.data[4*i:], a.Args[2].Lo.Plus(i)
		words := a.wave.Words(from, first+lanes)[first:]
		for lane, word := range words {
			binary.LittleEndian.PutUint32(data[lane*size:], word)
		}
	}
	return a.data[:lanes*size]
}

func (c *Group) recordAfter() {
	a := &c.current
	if a.Form != micro.Atomic {
		for i := range a.runs {
			c.recordLoad(&a.runs[i])
		}
		return
	}
	changing, acquires := race.Exchange, a.site.WritesRegisters
	if slices.ContainsFunc(a.function, isArithmetic) {
		changing = race.Count
	}
	for _, whole := range a.runs {
		for i := range whole.lanes {
			r, kind := &a.logged, race.Watch
			*r = run{region: whole.region, address: a.Addresses[whole.lane+i], size: int(a.Size), lane: whole.lane + i, lanes: 1}
			for word, updated := range a.In {
				if a.word(updated, r.lane) != a.word(a.Dst.Lo.Plus(word), r.lane) {
					kind = changing
				}
			}
			if acquires {
				a.racing.Wave.Acquire(race.Place(r.address))
			}
			if c.record(r, kind, nil); acquires {
				a.racing.Wave.Acquire(race.Place(r.address)) // with what a store that it found has released
			}
		}
	}
}

// isArithmetic tells a part of a sum or a minimum from one of a swap, a compare-and-swap or a change of bits.
func isArithmetic(op micro.Op) bool {
	switch op.Op {
	case lang.OpAdd, lang.OpSub, lang.OpSaturatingSub, lang.OpAddNearest, lang.OpMin, lang.OpMax, lang.OpLt, lang.OpLe:
		return true
	}
	return false
}

var verbs = [...]string{race.Load: "loads", race.Store: "stores", race.Rewrite: "stores", race.Signal: "stores", race.Count: "atomically changes"}

func (c *Group) reportRace(other race.Conflict) {
	a := &c.current
	pc := a.site.Address
	otherPC := pc + uint64(int32(other.PC-uint32(pc)))
	// Whichever ran first, it is one race.
	c.report(finding.Race, max(pc, otherPC), min(pc, otherPC), func() finding.Details {
		r := a.recording
		where, who, between := fmt.Sprintf("LDS at offset %d", other.Address), fmt.Sprint("wave ", other.Wave.Index), "no barrier or atomic"
		if r.region != nil {
			where = fmt.Sprintf("offset %d of %s", other.Address-r.region.Address, r.region.Name)
		}
		if other.Wave.Group != c.racers {
			who, between = "another workgroup", "no atomic"
		}
		return finding.Details{
			At:      c.site(pc, a.laneAt(r, other.Address)),
			Message: fmt.Sprintf("this %s %s, which %s %s with %s in between", verbs[a.racing.Kind], where, who, verbs[other.Kind], between),
			Other:   finding.Site{PC: otherPC, Workgroup: other.Wave.Group.Number, Wave: other.Wave.Index, Lane: machine.NoLane},
			Note:    "the other access is here",
		}
	})
}
