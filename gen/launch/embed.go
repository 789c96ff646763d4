package launch

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"github.com/tdgen/tdgen/gen/engine"
)

// An embedding is what a dispatch over its caller's memory has besides.
type embedding struct {
	memory engine.Memory

	mu       sync.Mutex
	services services // which all workgroups share
	output   output
}

// The most waves that a caller may keep at once, if they make host calls.
const maxEmbeddedWaves = 1 << 16

// Dispatch sets up a run in the caller's memory, for a simulator that steps the waves itself.
// It stores the code object, the arguments and each [Buffer] there, at the addresses
// that [Kernel.Run] uses. Those are multiples of 4 GiB, so the memory must take any
// address, as an [engine.Sparse] does. [Pointer] passes what is there already.
//
// The schedule is the caller's, so Config's Steps, Workers and Progress do not apply, and no checks are made.
func (k *Kernel) Dispatch(memory engine.Memory, config Config, args ...Arg) (*Dispatch, error) {
	if memory == nil {
		return nil, errors.New("a dispatch needs memory")
	}
	d, err := k.newDispatch(config, args)
	if err != nil {
		return nil, err
	}
	for _, r := range d.regions {
		if len(r.data) > 0 {
			if err := memory.Store(r.address, r.data); err != nil {
				return nil, fmt.Errorf("storing %s at %#x: %w", r.name, r.address, err)
			}
		}
	}
	d.embedded = &embedding{memory: memory, output: output{config: &d.config}}
	if d.embedded.services, err = d.newServices(memory, maxEmbeddedWaves); err != nil {
		return nil, err
	}
	return d, nil
}

// Workgroups returns how many the grid has.
func (d *Dispatch) Workgroups() int { return d.workgroups }

// NewWorkgroup returns room for one workgroup at a time, with scratch of its own.
// A simulator needs one for each workgroup that is resident at once.
func (d *Dispatch) NewWorkgroup() (*Workgroup, error) {
	e := d.embedded
	e.mu.Lock()
	defer e.mu.Unlock()
	base := d.addresses.Map("", nil)
	if base == 0 {
		return nil, errors.New("there is no address left for another workgroup's scratch; use Start to run the next in an old one")
	}
	g := &Workgroup{dispatch: d, memory: e.memory, scratch: make([]scratch, d.waves)}
	for i := range g.scratch {
		g.scratch[i].address = base + uint64(i*roundUp(d.scratch*d.kernel.target.WaveSize(), 1024))
	}
	if err := cmp.Or(e.services.addWaves(d.waves), g.useLayout(d.block)); err != nil {
		return nil, err
	}
	return g, nil
}

// Serve answers the waves that wait for the host, as HIP's printf does. They sleep in
// a loop until it is called, so call it now and then while the waves are stepped.
func (d *Dispatch) Serve() error {
	e := d.embedded
	e.mu.Lock()
	defer e.mu.Unlock()
	return cmp.Or(e.services.serve(e.output.write), e.output.err)
}

// Finish copies each [Buffer] and the code object's variables back from memory,
// and prints what OpenCL's printf has left there. Call it when every workgroup has ended.
func (d *Dispatch) Finish() error {
	e := d.embedded
	for _, r := range d.regions {
		if len(r.data) > 0 && !r.isReadOnly {
			if err := e.memory.Load(r.address, r.data); err != nil {
				return fmt.Errorf("loading %s at %#x: %w", r.name, r.address, err)
			}
		}
	}
	return cmp.Or(e.services.drain(e.output.write), e.output.err, d.tracer.error())
}
