package launch

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// A worker whose workgroups execute this many instructions, and none of them ends,
	// takes in as many again. They may be spinning until one that has not started does something.
	patience = 1 << 20

	maxResidents     = 256      // for each worker
	maxResidentBytes = 32 << 20 // for each worker, though it always has one slot
	maxTotalBytes    = 1 << 30  // of the workers' first slots
)

// A schedule hands out a dispatch's workgroups in order.
type schedule struct {
	*dispatch
	next, ended atomic.Int64

	mu          sync.Mutex
	err         error
	firstFailed atomic.Int64 // the workgroup that err is from, or the number of workgroups
}

func (d *dispatch) run(ctx context.Context) error {
	s := &schedule{dispatch: d}
	s.firstFailed.Store(int64(d.workgroups))
	if d.config.Progress != nil {
		defer s.reportProgress()()
	}
	var others sync.WaitGroup
	workers := min(cmp.Or(d.config.Workers, runtime.GOMAXPROCS(0)), d.workgroups, maxTotalBytes/d.footprint())
	for range workers - 1 {
		others.Go(func() { (&worker{schedule: s}).work(ctx) })
	}
	(&worker{schedule: s}).work(ctx)
	others.Wait()
	return s.err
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
	if int64(workgroup) < s.firstFailed.Load() {
		s.err = err
		s.firstFailed.Store(int64(workgroup))
	}
}

// A worker runs workgroups on one goroutine: usually one at a time, in one slot.
type worker struct {
	*schedule
	residents []*slot // oldest first
	free      []*slot
	stalled   uint64 // instructions since a workgroup ended
}

func (w *worker) work(ctx context.Context) {
	for turn := 0; len(w.residents) > 0 || w.admit(); turn++ {
		if err := ctx.Err(); err != nil {
			w.fail(-1, err)
			return
		}
		// The oldest has every other turn, so that its limit of steps is not far off.
		w.advance(turn % 2 * (turn / 2 % len(w.residents)))
		if w.stalled < min(patience, cmp.Or(w.config.Steps/16, patience)) {
			continue
		}
		if w.firstFailed.Load() < int64(w.workgroups) { // these may be waiting for it
			return
		}
		w.stalled = 0
		wanted := min(2*len(w.residents), maxResidents, maxResidentBytes/w.footprint())
		for len(w.residents) < wanted && w.admit() {
		}
	}
}

// admit starts the next workgroup, if there is one.
func (w *worker) admit() bool {
	number := w.next.Add(1) - 1
	if number >= w.firstFailed.Load() {
		return false
	}
	if len(w.free) == 0 {
		s, err := w.newSlot()
		if err != nil {
			w.fail(-1, err)
			return false
		}
		w.free = append(w.free, s)
	}
	s := w.free[len(w.free)-1]
	w.free, w.residents = w.free[:len(w.free)-1], append(w.residents, s)
	s.start(int(number))
	return true
}

func (w *worker) advance(resident int) {
	s := w.residents[resident]
	ended, executed, err := s.turn()
	w.stalled += executed
	switch {
	case err != nil:
		w.fail(s.number, err)
	case ended && w.config.Progress != nil:
		w.ended.Add(1)
	case !ended && int64(s.number) < w.firstFailed.Load():
		return
	}
	w.residents, w.free, w.stalled = slices.Delete(w.residents, resident, resident+1), append(w.free, s), 0
}
