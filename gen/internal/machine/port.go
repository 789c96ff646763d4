package machine

import "github.com/tdgen/tdgen/internal/sem/lang"

// A port is what the lanes' accesses go to, one by one. A place is in LDS or global memory.
type port interface {
	move(at place, data []byte, stores bool) error
	// update loads data, has f change it, and stores it, as one step.
	update(at place, data []byte, f func(data []byte)) error
}

func (g *Workgroup) move(at place, data []byte, stores bool) error {
	switch {
	case at.space == lang.LDS && stores:
		copy(g.LDS[at.address:], data)
	case at.space == lang.LDS:
		copy(data, g.LDS[at.address:])
	case stores:
		return g.Memory.Store(at.address, data)
	default:
		return g.Memory.Load(at.address, data)
	}
	return nil
}

func (g *Workgroup) update(at place, data []byte, f func(data []byte)) error {
	for {
		if err := g.move(at, data, false); err != nil {
			return err
		}
		old := numberIn(data)
		if f(data); at.space == lang.LDS { // no other goroutine can reach it
			return g.move(at, data, true)
		}
		if swapped, err := g.Memory.CompareAndSwap(at.address, len(data), old, numberIn(data)); swapped || err != nil {
			return err
		}
	}
}

func (g *Workgroup) currentPort() port {
	if g.port != nil {
		return g.port
	}
	return g
}
