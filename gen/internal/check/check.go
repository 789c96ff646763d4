// Package check finds what would go wrong on hardware while a kernel runs: races,
// undefined values that matter, and stores to what is read-only. It also tells a
// [finding.Monitor] which instructions ran.
package check

import (
	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/internal/finding"
	"github.com/tdgen/tdgen/gen/internal/machine"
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
	regions []Region
}

// NewRun returns checks of some kinds. A wave's scratch is not among the regions.
func NewRun(kinds finding.Kind, regions []Region) *Run { return &Run{kinds, regions} }

// A Group checks the workgroups that run in one engine.Workgroup, one after another.
type Group struct {
	*Run
	group   *machine.Workgroup
	report  finding.Reporter
	monitor finding.Monitor
	number  int
}

// Watch checks a workgroup from its next Start on. If newMonitor is not nil, it is
// given a reporter that adds the workgroup, the running wave and its callers to a finding.
func (r *Run) Watch(g *engine.Workgroup, report finding.Reporter, newMonitor func(finding.Reporter) finding.Monitor) *Group {
	c := &Group{Run: r, group: machine.Behind(g), report: report}
	if newMonitor != nil {
		c.monitor = newMonitor(c.reportForMonitor)
	}
	c.group.Monitor = c.monitor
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

// Start says that the workgroup has been reset, to run as the one with a number in the grid.
// The registers that defined names have values in every wave. LDS, scratch and the other registers have none.
func (c *Group) Start(number int, defined []isa.Operand) {
	c.number = number
	if c.monitor != nil {
		c.monitor.Start(len(c.group.Waves))
	}
}
