package launch

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/internal/check"
	"github.com/tdgen/tdgen/gen/internal/finding"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/launch/internal/host"
)

// A Workgroup is room for one of a dispatch's workgroups at a time. All that is the same
// for each of them is worked out once, so starting one is little more than copying.
// It is not safe for concurrent use.
type Workgroup struct {
	*engine.Workgroup // Start replaces it when the size changes, as for a partial workgroup

	dispatch *Dispatch
	memory   engine.Memory
	scratch  []scratch // for each wave
	services services
	report   finding.Reporter
	emit     func(host.Message)

	layouts []*layout
	layout  *layout

	number   int // of the workgroup that is in it, counting along X first
	id       [3]int
	executed uint64 // by its waves so far
}

type scratch struct {
	address uint64
	data    []byte // nil in a caller's memory
}

// A layout is the waves of a workgroup of one size.
type layout struct {
	size    [3]int
	group   *engine.Workgroup
	starts  []waveStart
	varying []varyingInput
	checks  *check.Group
}

// newOwnWorkgroup returns one whose memory has the dispatch's buffers themselves.
func (d *Dispatch) newOwnWorkgroup(report finding.Reporter) (g *Workgroup, err error) {
	memory := new(engine.Buffers)
	for _, r := range d.regions {
		if r.ownSize > 0 {
			r.data = make([]byte, r.ownSize)
		}
		memory.Map(r.name, r.data)
	}
	g = &Workgroup{dispatch: d, memory: memory, scratch: make([]scratch, d.waves), report: report}
	for i := range g.scratch {
		// Each wave's scratch is a buffer of its own, so that a stack that overflows faults.
		data := make([]byte, d.scratch*d.kernel.target.WaveSize())
		g.scratch[i] = scratch{memory.Map(fmt.Sprintf("the scratch of wave %d", i), data), data}
	}
	if g.services, err = d.newServices(memory, d.waves); err != nil {
		return nil, err
	}
	return g, g.services.addWaves(d.waves)
}

// footprint returns roughly how many bytes a Workgroup takes.
func (d *Dispatch) footprint() int {
	const perWorkgroup, perRegister = 32 << 10, 64 * 4
	vgprs, agprs := vectorRegisters(&d.kernel.source.Descriptor, d.kernel.target)
	return perWorkgroup + d.lds + d.waves*((vgprs+agprs)*perRegister+d.scratch*d.kernel.target.WaveSize())
}

func (g *Workgroup) useLayout(size [3]int) (err error) {
	d := g.dispatch
	i := slices.IndexFunc(g.layouts, func(l *layout) bool { return l.size == size })
	if i < 0 {
		l := &layout{size: size, starts: make([]waveStart, d.kernel.wavesOf(size))}
		if l.group, err = d.kernel.program.NewWorkgroup(g.memory, len(l.starts), d.lds); err != nil {
			return err
		}
		for wave := range l.starts {
			l.starts[wave] = d.startOf(size, wave, g.scratch[wave].address)
			l.starts[wave].ttmpWords = wordsOf(l.group, wave, isa.TTMP)
		}
		l.varying = d.kernel.varyingInputs(l.group)
		if l.checks, err = d.watch(l.group, g.report); err != nil {
			return err
		}
		i, g.layouts = len(g.layouts), append(g.layouts, l)
	}
	g.layout, g.Workgroup = g.layouts[i], g.layouts[i].group
	return nil
}

// Start sets the waves up as those of one of the grid's workgroups, which count from 0 along X first.
func (g *Workgroup) Start(number int) error {
	d, k := g.dispatch, g.dispatch.kernel
	if number < 0 || number >= d.workgroups {
		return fmt.Errorf("the grid has workgroups 0 to %d, and not %d", d.workgroups-1, number)
	}
	g.number, g.id, g.executed = number, position(number, d.grid), 0
	if size := d.sizeOf(g.id); g.layout == nil || g.layout.size != size {
		if err := g.useLayout(size); err != nil {
			return err
		}
	}
	g.Reset()
	for i := range g.layout.starts {
		from, w, s := &g.layout.starts[i], g.Wave(i), &g.scratch[i]
		copy(w.SGPRs(), from.sgprs)
		copy(w.VGPRs(), from.vgprs)
		w.SetExec(from.exec)
		w.SetMode(k.mode)
		w.SetScratch(s.address, uint32(d.scratch))
		clear(s.data[:min(int(k.source.Descriptor.ScratchSize)*w.Lanes(), len(s.data))])
		copy(from.ttmpWords, from.ttmps)
	}
	for _, in := range g.layout.varying {
		value := in.value(g.id)
		for _, word := range in.words {
			*word = value
		}
	}
	if d.config.Observe != nil || d.tracer != nil {
		g.Observe(d.observer(g.id))
	}
	if g.layout.checks != nil {
		g.layout.checks.Start(number, k.defined)
	}
	return nil
}

// ID returns the coordinates of the workgroup that was last started.
func (g *Workgroup) ID() [3]int { return g.id }

// advance runs the waves for a while, and returns how many instructions they executed.
func (g *Workgroup) advance() (ended bool, executed uint64, err error) {
	if ended, err = g.Turn(g.dispatch.config.stepLimit()); err != nil {
		// What was printed may explain the fault, but the last record may be half written.
		_, _ = g.services.serve(g.emit), g.services.drain(g.emit)
		return false, 0, g.Explain(err)
	}
	if err = g.services.serve(g.emit); ended {
		err = cmp.Or(err, g.services.drain(g.emit))
	}
	if err != nil {
		return false, 0, fmt.Errorf("%s, workgroup %s: %w", g.dispatch.kernel.name, triple(g.id), err)
	}
	before := g.executed
	g.executed = 0
	for i := 0; !ended && i < g.Waves(); i++ {
		g.executed += g.Wave(i).Executed()
	}
	return ended, max(g.executed, before) - before, nil
}
