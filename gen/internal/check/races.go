package check

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/gen/internal/check/race"
	"github.com/tdgen/tdgen/gen/internal/finding"
	"github.com/tdgen/tdgen/gen/internal/machine"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// advance starts a wave's next access.
func (c *Group) advance(w *machine.State) *race.Wave {
	if w.Passed > c.passedByAll {
		least := w.Passed
		for i := range c.group.Waves {
			if other := &c.group.Waves[i]; other.Status != machine.Ended {
				least = min(least, other.Passed)
			}
		}
		if least > c.passedByAll {
			c.passedByAll = least
			c.ldsAccesses.Passed(least)
		}
	}
	racer := &c.racers.Waves[w.Index()]
	racer.Advance(w.Signalled, w.Passed)
	return racer
}

func (c *Group) viewOf(r *region) *race.View {
	view := &c.views[r.Address>>32]
	if *view == nil {
		*view = r.accesses.NewView()
	}
	return *view
}

func (r *run) canRace() bool { return r.region == nil || r.region.accesses != nil }

func (a *access) synchronizesIn(r *run) bool {
	if r.region == nil {
		return a.site.SynchronizesInLDS
	}
	return a.site.Synchronizes
}

// record records a run of the current access.
func (c *Group) record(r *run, kind race.Kind, data []byte) {
	a := &c.current
	a.racing.PC, a.racing.Kind, a.racing.Address, a.racing.Size, a.racing.Data = a.site.Address, kind, r.Offset, r.Size, data
	switch a.recording = r; {
	case r.region == nil:
		c.ldsAccesses.Record(&a.racing)
	case r.canRace():
		c.viewOf(r.region).Record(&a.racing)
	}
}

// recordLoad records the current access, which is a load.
func (c *Group) recordLoad() {
	a := &c.current
	a.racing.PC, a.racing.Size = a.site.Address, a.laneBytes
	isListed := a.LDS != 0 && !a.site.SynchronizesInLDS && c.ldsAccesses.List(&a.racing, a.LDS, &a.inLDS.Offsets)
	for i := range a.runs {
		switch r := &a.runs[i]; {
		case a.synchronizesIn(r):
			c.record(r, race.Watch, nil)
			a.racing.Wave.Acquire(race.Place(r.Offset))
		case r.region != nil || !isListed:
			c.record(r, race.Load, nil)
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
	for i := 0; a.stores && i < len(a.runs); i++ {
		switch r := &a.runs[i]; {
		case !r.canRace():
		case a.synchronizesIn(r):
			c.record(r, race.Signal, a.stored(r))
		default:
			c.record(r, race.Store, a.stored(r))
		}
	}
}

// stored returns the bytes that a run stores.
func (a *access) stored(r *run) []byte {
	first, lanes, size := r.Lane, r.Lanes, int(a.Size)
	if r.IsOnePlace {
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
		c.recordLoad()
		return
	}
	changing := race.Exchange
	if slices.ContainsFunc(a.function, isArithmetic) {
		changing = race.Count
	}
	for _, whole := range a.runs {
		for i := range whole.Lanes {
			r, kind := &a.spare, race.Watch
			*r = run{race.Run{Offset: a.Addresses[whole.Lane+i], Size: int(a.Size), Lane: whole.Lane + i, Lanes: 1}, whole.region}
			for word, updated := range a.In {
				if a.word(updated, r.Lane) != a.word(a.Dst.Lo.Plus(word), r.Lane) {
					kind = changing
				}
			}
			c.record(r, kind, nil)
		}
	}
	// What an atomic returns orders the accesses after it, and not its own.
	if !a.site.WritesRegisters {
		return
	}
	acquire := (*race.Wave).Acquire
	if _, isScattered := a.stride(a.LDS); isScattered && changing == race.Count {
		acquire = (*race.Wave).AcquireInTally
	}
	for lane := range micro.LanesOf(a.Global | a.LDS) {
		acquire(a.racing.Wave, race.Place(a.Addresses[lane]))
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
