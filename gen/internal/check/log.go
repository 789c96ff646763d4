package check

import (
	"math/bits"

	"github.com/tdgen/tdgen/gen/internal/check/race"
	"github.com/tdgen/tdgen/gen/internal/machine"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
)

// take goes through a wave's log. No load in it synchronises, so only the monitor cares about their order.
func (c *Group) take(w *machine.State) {
	log, told := w.Log, 0
	tell := func(end int) {
		if c.monitor != nil && end > told {
			c.monitor.Ran(w.Index(), log.Path[told:end])
		}
		told = end
	}
	for i := range log.GathersLen {
		g := &log.Gathers[i]
		g.PC, g.Loads = w.Site(g.Site).Address, true
		if g.Base == 0 && c.monitor != nil {
			tell(g.PathLen)
			c.monitor.AccessedLDS(w.Index(), &g.LDSAccess)
		}
		if c.racers != nil {
			c.recordGather(w, g)
		}
	}
	if tell(log.PathLen); c.racers != nil && log.LoadsLen > 0 {
		c.recordLoads(w)
	}
}

// replay makes a logged load the current access.
func (c *Group) replay(w *machine.State, site, size int, isScalar bool) *access {
	a := &c.current
	a.site, a.laneBytes, a.isScalar = w.Site(site), size, isScalar
	a.racing.Wave, a.racing.PC, a.racing.Size = c.advance(w), a.site.Address, size
	return a
}

func (c *Group) recordGather(w *machine.State, g *micro.LoggedGather) {
	region := c.regionOf(g.Base)
	if region != nil && region.accesses == nil {
		return
	}
	a := c.replay(w, g.Site, g.Size, false)
	a.racing.Address = g.Base
	if region == nil && c.ldsAccesses.List(&a.racing, g.Lanes, &g.Offsets) || region != nil && c.viewOf(region).List(&a.racing, g.Lanes, &g.Offsets) {
		return
	}
	race.EachRun(g.Lanes, &g.Offsets, g.Size, func(r race.Run) {
		r.Offset += g.Base
		a.spare = run{r, region}
		c.record(&a.spare, race.Load, nil)
	})
}

// recordLoads joins the loads by which an instruction goes along an array, and records them as one.
func (c *Group) recordLoads(w *machine.State) {
	var open [8]struct {
		first      *micro.LoggedLoad
		start, end uint64
	}
	record := func(load *micro.LoggedLoad, start, end uint64) {
		a := c.replay(w, int(load.Site), int(load.Size), load.Lanes == 0)
		a.spare = run{race.Run{Offset: start, Size: int(end - start), Lane: bits.TrailingZeros64(load.Lanes), IsOnePlace: load.Stride == 0}, c.regions[start>>32]}
		if first := load.Address + uint64(a.spare.Lane)*uint64(load.Stride); load.Stride != 0 && (start != first || end > load.Address+uint64(w.Lanes)*uint64(load.Stride)) {
			a.isScalar = true // no longer is it known which lane read what
		}
		c.record(&a.spare, race.Load, nil)
	}
	for i := range w.Log.LoadsLen {
		load := &w.Log.Loads[i]
		if c.regions[load.Address>>32].accesses == nil {
			continue
		}
		lanes := load.Lanes
		if load.Stride == 0 {
			lanes = 1
		}
		for o := &open[load.Site%uint32(len(open))]; lanes != 0; {
			first := bits.TrailingZeros64(lanes)
			count := bits.TrailingZeros64(^(lanes >> first))
			lanes &^= 1<<(first+count) - 1
			start := load.Address + uint64(first)*uint64(load.Size)
			end := start + uint64(count)*uint64(load.Size)
			if o.first != nil && o.first.Site == load.Site && start <= o.end && o.start <= end {
				o.start, o.end = min(o.start, start), max(o.end, end)
				continue
			}
			if o.first != nil {
				record(o.first, o.start, o.end)
			}
			o.first, o.start, o.end = load, start, end
		}
	}
	for _, o := range open {
		if o.first != nil {
			record(o.first, o.start, o.end)
		}
	}
}
