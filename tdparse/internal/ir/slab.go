package ir

import "unsafe"

// A slab hands out slices of a few large allocations, which are freed only with the Store.
type slab[T any] struct {
	free  []T
	taken int
	ready chan []T // not nil once a run has been asked for in advance
}

// maxRun is the most bytes that a slab allocates at once, unless it is asked for more.
const maxRun = 1 << 20

// take returns n zero elements.
func (s *slab[T]) take(n int) []T {
	if n > len(s.free) {
		s.refill(n)
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

func (s *slab[T]) refill(n int) {
	full := max(maxRun/int(unsafe.Sizeof(s.free[0])), 1)
	if s.taken < full || n > full {
		s.free = make([]T, max(min(s.taken, full), n))
		s.taken += len(s.free)
		return
	}
	select {
	case s.free = <-s.ready:
	default:
		if s.free = make([]T, full); s.ready != nil {
			return // it is late
		}
		s.ready = make(chan []T, 1)
	}
	// A big load would spend a sixth of its time on page faults, which another core can take.
	go func(ready chan<- []T) {
		run := make([]T, full)
		clear(run)
		ready <- run
	}(s.ready)
}
