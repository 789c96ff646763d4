package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/launch/internal/host"
)

// Run runs the kernel on every workgroup of a grid, and returns when all have
// ended, one has a [*Fault], or ctx is done. If the checks find anything, the
// error holds [Findings]. After an error the buffers hold whatever had been written.
//
// There is one Arg for each explicit argument. They are checked against the
// kernel's metadata, or without any are packed at their natural alignment.
func (k *Kernel) Run(ctx context.Context, config Config, args ...Arg) error {
	d, err := k.newDispatch(config, args)
	if err != nil {
		return err
	}
	d.startChecks()
	return d.run(ctx)
}

const (
	// A worker whose workgroups execute this many instructions, and none of them ends,
	// takes in as many again. They may be spinning until one that has not started does something.
	patience = 1 << 20

	maxResidents     = 256      // for each worker
	maxResidentBytes = 32 << 20 // for each worker, though it always has one Workgroup
	maxTotalBytes    = 1 << 30  // of the workers' first Workgroups
)

// A schedule hands out a dispatch's workgroups in order.
type schedule struct {
	*Dispatch
	workers     []*worker
	next, ended atomic.Int64
	output      output

	mu          sync.Mutex
	err         error
	firstFailed atomic.Int64 // the workgroup that err is from, or the number of workgroups
	laterFault  *Fault       // one that an earlier workgroup may be waiting for
}

func (d *Dispatch) run(ctx context.Context) error {
	s := &schedule{Dispatch: d, output: output{config: &d.config}}
	s.firstFailed.Store(int64(d.workgroups))
	if d.config.Progress != nil {
		defer s.reportProgress()()
	}
	workers := min(cmp.Or(d.config.Workers, runtime.GOMAXPROCS(0)), d.workgroups, maxTotalBytes/d.footprint())
	if d.tracer != nil || workers < 1 {
		workers = 1
	}
	var tallies []tally
	for range workers {
		w := &worker{schedule: s, tally: tally{}}
		s.workers, tallies = append(s.workers, w), append(tallies, w.tally)
	}
	var others sync.WaitGroup
	for _, w := range s.workers[1:] {
		others.Go(func() { w.work(ctx) })
	}
	s.workers[0].work(ctx)
	others.Wait()
	s.output.release(int(s.firstFailed.Load()))

	if fault, ok := errors.AsType[*Fault](s.err); ok && errors.Is(fault, engine.ErrSteps) && s.laterFault != nil {
		fault.Err = fmt.Errorf("%w, and it may be waiting for workgroup %s, which stopped at %v: %s",
			fault.Err, triple(s.laterFault.Workgroup), s.laterFault.Location, s.laterFault.Err.Error())
	}
	err := cmp.Or(s.err, s.output.err, d.tracer.error())
	switch findings := d.findings(tallies); {
	case findings == nil || s.firstFailed.Load() < 0:
		return err
	case err == nil:
		return findings
	default:
		return errors.Join(findings, err)
	}
}

func (s *schedule) reportProgress() (stop func()) {
	done := make(chan struct{})
	go func() {
		for tick := time.Tick(time.Second / 10); ; {
			select {
			case <-tick:
				s.config.Progress(int(s.ended.Load()), s.workgroups)
			case <-done:
				return
			}
		}
	}()
	return func() { done <- struct{}{} }
}

// fail keeps the error of the earliest workgroup, so that a run reports the same one each time.
func (s *schedule) fail(workgroup int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if int64(workgroup) >= s.firstFailed.Load() {
		return
	}
	if fault, ok := errors.AsType[*Fault](s.err); ok && !errors.Is(fault, engine.ErrSteps) {
		s.laterFault = fault
	}
	s.err = err
	s.firstFailed.Store(int64(workgroup))
}

// A worker runs workgroups on one goroutine: usually one at a time.
type worker struct {
	*schedule
	residents []*Workgroup // oldest first
	free      []*Workgroup
	stalled   uint64 // instructions since a workgroup ended
	tally     tally

	oldest atomic.Int64 // no earlier workgroup will run here
}

func (w *worker) work(ctx context.Context) {
	defer w.oldest.Store(math.MaxInt64)
	limit, prints := w.config.stepLimit(), w.callsAddress != 0 || w.recordsAddress != 0
	for turn := 0; len(w.residents) > 0 || w.admit(); turn++ {
		if err := ctx.Err(); err != nil {
			w.fail(-1, err)
			return
		}
		// The oldest has every other turn, so that its limit of steps is not far off.
		if w.advance(turn % 2 * (turn / 2 % len(w.residents))); prints {
			w.print()
		}
		if w.stalled < min(patience, cmp.Or(limit/16, patience)) {
			continue
		}
		if limit == 0 && w.firstFailed.Load() < int64(w.workgroups) { // these may wait for it for ever
			return
		}
		w.stalled = 0
		wanted := min(2*len(w.residents), maxResidents, maxResidentBytes/w.footprint())
		for len(w.residents) < wanted && w.admit() {
		}
	}
}

// print releases the output of the workgroups that nothing can come before.
func (w *worker) print() {
	if w.output.isEmpty.Load() {
		return
	}
	last := w.firstFailed.Load()
	for _, other := range w.workers {
		last = min(last, other.oldest.Load())
	}
	w.output.release(int(last))
}

// admit starts the next workgroup, if there is one.
func (w *worker) admit() bool {
	number := w.next.Add(1) - 1
	if number >= w.firstFailed.Load() {
		return false
	}
	if len(w.free) == 0 {
		g, err := w.newOwnWorkgroup(w.tally.add)
		if err != nil {
			w.fail(-1, err)
			return false
		}
		g.emit = func(m host.Message) { w.output.hold(g.number, m) }
		w.free = append(w.free, g)
	}
	g := w.free[len(w.free)-1]
	if err := g.Start(int(number)); err != nil {
		w.fail(-1, err)
		return false
	}
	w.free, w.residents = w.free[:len(w.free)-1], append(w.residents, g)
	w.oldest.Store(int64(w.residents[0].number))
	return true
}

func (w *worker) advance(resident int) {
	g := w.residents[resident]
	ended, executed, err := g.advance()
	w.stalled += executed
	switch {
	case err != nil:
		w.fail(g.number, err)
	case ended && w.config.Progress != nil:
		w.ended.Add(1)
	case !ended && int64(g.number) < w.firstFailed.Load():
		return
	}
	w.residents, w.free, w.stalled = slices.Delete(w.residents, resident, resident+1), append(w.free, g), 0
	if len(w.residents) > 0 {
		w.oldest.Store(int64(w.residents[0].number))
	}
}
