package check

import (
	"cmp"
	"fmt"
	"math/bits"

	"github.com/tdgen/tdgen/gen/internal/check/race"
	"github.com/tdgen/tdgen/gen/internal/finding"
	"github.com/tdgen/tdgen/gen/internal/machine"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
)

// An access is the memory operation that is being checked.
type access struct {
	*micro.Op
	machine.Places
	wave     *machine.State
	site     *machine.Site
	function []micro.Op // of an atomic

	loads, stores bool
	isScalar      bool
	laneBytes     int
	runs          []run

	racing    race.Access
	recording *run
	spare     run // room for one that is not among runs
	data      []byte
	registers []micro.Ref
	inLDS     finding.LDSAccess
}

// A run is a part of an access whose bytes exist. In global memory its Offset is an address.
type run struct {
	race.Run
	region *region // nil in LDS
}

// blamed returns a lane as a finding gives it.
func (a *access) blamed(lane int) int {
	if a.isScalar {
		return machine.NoLane
	}
	return lane
}

func (c *Group) access(w *machine.State, ops []micro.Op, at int) error {
	a, op := &c.current, &ops[at]
	a.Op, a.wave, a.site, a.function = op, w, w.Site(int(op.Site)), ops[at+1:at+max(int(op.Distance), 1)]
	a.loads, a.stores = op.Form != micro.Store && op.Form != micro.StoreOnce, op.Form != micro.Load && op.Form != micro.LoadOnce
	a.isScalar, a.laneBytes = !op.HasMask() || op.Scalar, int(op.Size)
	w.Locate(op, &a.Places)
	a.runs = a.runs[:0]
	c.findRuns(a.Global, false)
	c.findRuns(a.LDS, true)

	if w.Careful && c.kinds&finding.Undefined != 0 {
		c.checkOperands()
	}
	if a.stores && c.kinds&finding.ReadOnly != 0 {
		c.checkReadOnly()
	}
	if a.LDS != 0 {
		c.describeLDS()
	}
	if c.racers != nil {
		if a.Global != 0 && (op.Form == micro.Atomic || a.loads && a.site.Synchronizes) {
			c.synchronizing.Lock()
			defer c.synchronizing.Unlock()
		}
		c.recordBefore()
	}
	missing, err := w.Access(ops, at)
	if err != nil {
		return err
	}
	if c.racers != nil && a.loads {
		c.recordAfter()
	}
	if c.kinds&finding.Undefined != 0 {
		c.moveUndefinedBits(missing)
	}
	return nil
}

func (c *Group) findRuns(lanes uint64, inLDS bool) {
	a := &c.current
	race.EachRun(lanes, &a.Addresses, int(a.Size), func(found race.Run) {
		r, limit := run{Run: found}, uint64(len(c.group.LDS))
		if !inLDS {
			if r.region = c.regionOf(r.Offset); r.region == nil || r.region.Unwatched {
				return
			}
			limit = r.region.Address + r.region.Size
		}
		if r.Offset < limit {
			r.Size = int(min(uint64(r.Size), limit-r.Offset))
			a.runs = append(a.runs, r)
		}
	})
}

// laneAt returns the lane of a run that accesses an address.
func (a *access) laneAt(r *run, address uint64) int {
	if r.IsOnePlace {
		return a.blamed(r.Lane)
	}
	return a.blamed(r.Lane + int(address-r.Offset)/a.laneBytes)
}

// word returns a lane's word of a register, which may be a scalar one.
func (a *access) word(r micro.Ref, lane int) uint32 {
	if r.Bank().IsVector() {
		return a.wave.Vector(r)[lane]
	}
	return *a.wave.Word(r)
}

func (c *Group) checkReadOnly() {
	a := &c.current
	for i := range a.runs {
		r := &a.runs[i]
		if r.region == nil {
			continue
		}
		for _, span := range r.region.ReadOnly {
			start := r.region.Address + span.Offset
			if address := max(start, r.Offset); address < min(start+span.Size, r.Offset+uint64(r.Size)) {
				c.report(finding.ReadOnly, a.site.Address, 0, func() finding.Details {
					return finding.Details{
						At:      c.site(a.site.Address, a.laneAt(r, address)),
						Message: fmt.Sprintf("this stores at offset %d of %s, which is read-only", address-start, cmp.Or(span.Name, r.region.Name)),
					}
				})
				return
			}
		}
	}
}

// describeLDS sets inLDS, and tells the monitor.
func (c *Group) describeLDS() {
	a := &c.current
	m := &a.inLDS
	m.PC, m.Lanes, m.Size, m.Loads, m.Stores = a.site.Address, a.LDS, int(a.Size), a.loads, a.stores
	for lane := range bits.Len64(a.LDS) {
		m.Offsets[lane&63] = uint32(a.Addresses[lane&63])
	}
	if c.monitor != nil {
		c.monitor.AccessedLDS(a.wave.Index(), m)
	}
}
