package machine

// A callStack is the calls that a wave has not returned from.
type callStack struct {
	frames []*Site
	deeper int // how many more there are than mostCalls
}

const mostCalls = 1 << 10

// jumped notes a jump that was taken.
func (c *callStack) jumped(from *Site, to uint64) {
	switch depth := len(c.frames); {
	case from.calls && depth == mostCalls:
		c.deeper++
	case from.calls:
		c.frames = append(c.frames, from)
	case depth == 0 || !from.mayReturn:
	case c.deeper > 0:
		c.deeper--
	case c.frames[depth-1].next() == to:
		c.frames = c.frames[:depth-1]
	}
}

// Callers returns the addresses of the calls that led to the PC, outermost first.
func (w *State) Callers() (addresses []uint64) {
	for _, call := range w.calls.frames {
		addresses = append(addresses, call.Address)
	}
	return addresses
}
