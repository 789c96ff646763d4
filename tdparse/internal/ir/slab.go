package ir

import "unsafe"

// A slab hands out slices of a few large allocations, which are freed only with the Store.
type slab[T any] struct {
	free  []T
	taken int
}

// maxRun is the most bytes that a slab allocates ahead of need.
const maxRun = 8 << 20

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
	run := min(2*s.taken, maxRun/int(unsafe.Sizeof(s.free[0])))
	s.free = make([]T, max(run/n, 1)*n)
	s.taken += len(s.free)
	useHugePages(s.free)
}
