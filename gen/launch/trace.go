package launch

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/element"
	"github.com/tdgen/tdgen/internal/base/spell"
)

// A Trace prints each instruction, and under it the registers and memory that it changed.
// A float is printed as one if the instruction computes floats, or the buffer holds them.
type Trace struct {
	To io.Writer

	// These narrow the trace. One that is nil leaves nothing out.
	Workgroups [][3]int
	Waves      []int
	Lanes      []int
	Code       func(Location) bool
}

// A tracer is for one goroutine.
type tracer struct {
	Trace
	dispatch *Dispatch
	texts    map[uint64]string // of the instructions so far, by PC; "" for those that are left out
	err      error

	isOn   bool // for the instruction that is executing
	text   []byte
	loaded element.Type // what its loads read
	before registers
}

func (d *Dispatch) newTracer() (*tracer, error) {
	t := &tracer{Trace: *d.config.Trace, dispatch: d, texts: map[uint64]string{}}
	if t.To == nil {
		return nil, errors.New("a trace needs somewhere to go")
	}
	isOutside := func(limit int) func(int) bool { return func(n int) bool { return n < 0 || n >= limit } }
	for _, id := range t.Workgroups {
		if isOutside(d.grid[0])(id[0]) || isOutside(d.grid[1])(id[1]) || isOutside(d.grid[2])(id[2]) {
			return nil, fmt.Errorf("cannot trace workgroup %s: the grid is %s, and they count from 0", triple(id), triple(d.grid))
		}
	}
	lanes := d.kernel.target.WaveSize()
	switch {
	case slices.ContainsFunc(t.Waves, isOutside(d.waves)):
		return nil, fmt.Errorf("cannot trace that wave: a workgroup has waves 0 to %d", d.waves-1)
	case slices.ContainsFunc(t.Lanes, isOutside(lanes)):
		return nil, fmt.Errorf("cannot trace that lane: a wave has lanes 0 to %d", lanes-1)
	}
	for lane := 0; d.config.Trace.Lanes == nil && lane < lanes; lane++ {
		t.Lanes = append(t.Lanes, lane)
	}
	return t, nil
}

// error returns the first in writing.
func (t *tracer) error() error {
	if t == nil {
		return nil
	}
	return t.err
}

// observer returns the caller's observer of a workgroup, with the tracer's added.
func (d *Dispatch) observer(id [3]int) engine.Observer {
	var o engine.Observer
	if d.config.Observe != nil {
		o = d.config.Observe(id)
	}
	t := d.tracer
	if t == nil || t.Workgroups != nil && !slices.Contains(t.Workgroups, id) {
		return o
	}
	return engine.Observer{
		Before: func(w *engine.Wave, pc uint64, inst isa.Inst) {
			if o.Before != nil {
				o.Before(w, pc, inst)
			}
			t.begin(id, w, pc, inst)
		},
		After: func(w *engine.Wave, pc uint64, inst isa.Inst) {
			if t.isOn {
				t.write(t.before.appendChanges(t.text[:0], w, inst, t.Lanes, t.loaded))
			}
			if o.After != nil {
				o.After(w, pc, inst)
			}
		},
		Access: func(w *engine.Wave, a engine.Access) {
			if t.isOn {
				t.access(a)
			}
			if o.Access != nil {
				o.Access(w, a)
			}
		},
	}
}

func (t *tracer) write(text []byte) {
	if t.text = text; t.err == nil {
		_, t.err = t.To.Write(text)
	}
}

func (t *tracer) begin(id [3]int, w *engine.Wave, pc uint64, inst isa.Inst) {
	if t.isOn = t.Waves == nil || slices.Contains(t.Waves, w.Index()); !t.isOn {
		return
	}
	text, known := t.texts[pc]
	if !known {
		if at := t.dispatch.kernel.Locate(pc); t.Code == nil || t.Code(at) {
			text = fmt.Sprintf("%v: %s", at, spell.Printable(inst.String()))
		}
		t.texts[pc] = text
	}
	if t.isOn, t.loaded = text != "", ""; t.isOn {
		t.write(fmt.Appendf(t.text[:0], "%s wave %d %s\n", triple(id), w.Index(), text))
		t.before.remember(w)
	}
}

func (t *tracer) access(a engine.Access) {
	var held element.Type
	if a.Space == engine.Global {
		held = t.dispatch.elementAt(a.Address)
	}
	if !held.IsFloat() || len(a.Data)%held.Size() != 0 {
		held = ""
	}
	if a.Loads {
		t.loaded = held
	}
	if !a.Stores || a.Lane != engine.NoLane && !slices.Contains(t.Lanes, a.Lane) {
		return
	}
	b := fmt.Appendf(t.text[:0], "\t%v[%#x] = ", a.Space, a.Address)
	if held == "" {
		b = fmt.Appendf(b, "bytes:%x", a.Data)
	} else {
		b = append(b, held...)
		for i, separator := 0, byte(':'); i < len(a.Data); i, separator = i+held.Size(), ',' {
			b = held.Append(append(b, separator), element.Bits(a.Data[i:][:held.Size()]))
		}
	}
	if a.Lane != engine.NoLane {
		b = fmt.Append(b, " from lane ", a.Lane)
	}
	t.write(append(b, '\n'))
}
