// Package check finds what would go wrong on hardware while a kernel runs: races,
// undefined values that matter, and stores to what is read-only. It also tells a
// [finding.Monitor] which instructions ran.
package check

import (
	"sync"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/internal/check/race"
	"github.com/tdgen/tdgen/gen/internal/check/undefined"
	"github.com/tdgen/tdgen/gen/internal/finding"
	"github.com/tdgen/tdgen/gen/internal/machine"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/isa"
)

// A Region is global memory that all workgroups share. It starts at a multiple of 4 GB.
type Region struct {
	Name          string // such as "argument 2"
	Address, Size uint64
	ReadOnly      []Span // loads from a region that is all read-only cost nothing
	// Unwatched says that the host takes part in what is done there, so nothing in it is a race.
	Unwatched bool
}

// A Span is a part of a region.
type Span struct {
	Name         string // such as "the code"; if it is "", the region's
	Offset, Size uint64
}

// A Run is the checks of one dispatch. It is safe for concurrent use.
type Run struct {
	kinds   finding.Kind
	regions []*region // by the high half of an address
	order   race.Order
	prepare sync.Once

	// An atomic is recorded after it is made. Until then, no other workgroup may act on what it has done.
	synchronizing sync.Mutex
}

type region struct {
	Region
	accesses *race.Buffer // nil if nothing there can race
}

// NewRun returns checks of some kinds. A wave's scratch is not among the regions.
func NewRun(kinds finding.Kind, regions []Region) *Run {
	r := &Run{kinds: kinds}
	for _, given := range regions {
		added := &region{Region: given}
		for window := given.Address >> 32; window <= (given.Address+max(given.Size, 1)-1)>>32; window++ {
			r.regions = append(r.regions, make([]*region, max(int(window)+1-len(r.regions), 0))...)
			r.regions[window] = added
		}
	}
	return r
}

func (r *Run) regionOf(address uint64) *region {
	if address>>32 < uint64(len(r.regions)) {
		return r.regions[address>>32]
	}
	return nil
}

// watchForRaces prepares the regions that can be written. Any workgroup's memory has them.
func (r *Run) watchForRaces(memory machine.Memory) {
	load := func(address uint64, into []byte) { _ = memory.Load(address, into) } // the store that follows will fault
	for _, region := range r.regions {
		if region == nil || region.accesses != nil || region.Unwatched {
			continue
		}
		var readOnly uint64
		for _, span := range region.ReadOnly {
			readOnly = max(readOnly, span.Size)
		}
		if readOnly < region.Size {
			region.accesses = race.NewBuffer(region.Address, region.Size, load)
		}
	}
}

// A Group checks the workgroups that run in one engine.Workgroup, one after another.
type Group struct {
	*Run
	group   *machine.Workgroup
	report  finding.Reporter
	monitor finding.Monitor
	number  int

	racers      *race.Group // nil unless races are looked for
	ldsAccesses *race.LDS
	views       []*race.View // as regions has them
	passedByAll uint32       // barriers

	registers *undefined.Registers
	ldsBits   undefined.Bytes
	scratch   []undefined.Bytes // of each wave

	current access
}

// Watch checks a workgroup from its next Start on. If newMonitor is not nil, it is
// given a reporter that adds the workgroup, the running wave and its callers to a finding.
func (r *Run) Watch(g *engine.Workgroup, report finding.Reporter, newMonitor func(finding.Reporter) finding.Monitor) *Group {
	c := &Group{Run: r, group: machine.Behind(g), report: report, scratch: make([]undefined.Bytes, g.Waves())}
	if newMonitor != nil {
		c.monitor = newMonitor(c.reportForMonitor)
	}
	if r.kinds&finding.Race != 0 {
		r.prepare.Do(func() { r.watchForRaces(c.group.Memory) })
		c.ldsAccesses, c.current.racing.Found = race.NewLDS(len(g.LDS())), c.reportRace
		c.views = make([]*race.View, len(r.regions))
	}
	c.ldsBits.Define(0, len(g.LDS()))
	c.group.Check((*checker)(c), func(address uint64) bool { return r.regionOf(address) != nil }, c.ldsBits.Defined())
	c.registers = undefined.New(c.group)
	return c
}

func (c *Group) reportForMonitor(kind finding.Kind, pc, other uint64, details func() finding.Details) {
	c.report(kind, pc, other, func() finding.Details {
		d, w := details(), c.group.Running()
		d.At.Workgroup, d.Other.Workgroup = c.number, c.number
		if d.At.Wave < 0 {
			d.At.Wave = w.Index()
		}
		if d.At.Wave == w.Index() {
			d.At.Callers = w.Callers()
		}
		return d
	})
}

// site returns the running wave's place at a PC.
func (c *Group) site(pc uint64, lane int) finding.Site {
	w := c.group.Running()
	return finding.Site{PC: pc, Workgroup: c.number, Wave: w.Index(), Lane: lane, Callers: w.Callers()}
}

// Start says that the workgroup has been reset, to run as the one with a number in the grid.
// The registers that defined names have values in every wave. LDS, scratch and the other registers have none.
func (c *Group) Start(number int, defined []isa.Operand) {
	c.number = number
	if c.monitor != nil {
		c.monitor.Start(len(c.group.Waves))
	}
	if c.kinds&finding.Race != 0 {
		c.racers = c.order.NewGroup(number, len(c.group.Waves))
		c.ldsAccesses.Reset()
		c.passedByAll = 0
	}
	if c.kinds&finding.Undefined != 0 {
		c.registers.Reset(defined)
		c.ldsBits.Reset()
		for i := range c.scratch {
			c.scratch[i].Reset()
		}
	}
}

// A checker is a Group as the machine calls it.
type checker Group

func (c *checker) Take(w *machine.State) { (*Group)(c).take(w) }

func (c *checker) TurnCareful(w *machine.State) { c.registers.Begin(w) }

func (c *checker) Follow(w *machine.State, op *micro.Op) {
	if c.kinds&finding.Undefined != 0 {
		(*Group)(c).follow(w, op)
	}
}

func (c *checker) Access(w *machine.State, ops []micro.Op, at int) error {
	return (*Group)(c).access(w, ops, at)
}

func (c *checker) MeetAt(w *machine.State, barrier int32, signals bool) {
	if c.racers == nil {
		return
	}
	if racer, place := (*Group)(c).advance(w), ^uint64(barrier); signals {
		racer.Release(place)
	} else {
		racer.Acquire(place)
	}
}
