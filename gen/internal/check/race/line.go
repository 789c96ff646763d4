package race

// A Kind is what an access does.
type Kind uint8

// The kinds.
const (
	Load     Kind = iota
	Store         // that changes the bytes
	Rewrite       // a store of what is there already
	Count         // an atomic that does arithmetic, and changes the bytes
	Signal        // a store that may be an atomic one
	Exchange      // any other atomic that changes the bytes, as locks are made of
	Watch         // an atomic load, or an atomic that changes nothing
)

// conflicts has, for each kind, a bit for the kinds of earlier access that it must come after.
// Compilers start a loop of compare-and-swap with a plain load, and most atomic stores look
// plain, so an Exchange and a Watch conflict with nothing.
var conflicts = [...]uint8{
	Load:   1<<Store | 1<<Count | 1<<Signal,
	Store:  1<<Load | 1<<Store | 1<<Rewrite | 1<<Count | 1<<Signal,
	Count:  1<<Load | 1<<Store | 1<<Rewrite,
	Signal: 1<<Load | 1<<Store | 1<<Rewrite,
	Watch:  0,
}

// An access is one that a later one may conflict with.
type access struct {
	by           *Wave
	bytes        uint64 // a bit for each of its line's
	pc           uint32 // the low word
	clock, phase uint32 // its wave's clock, and how often that had signalled the barrier
	kind         Kind
}

const lineBytes = 64

// A line remembers, for each of some bytes, the last store and enough of the accesses since to find a race with any.
type line struct {
	accesses []access

	written uint64 // the bytes that anything has stored
	crowded uint64 // that two workgroups have loaded since, so that more loads add nothing
	agreed  uint64 // that too many waves have rewritten to remember them
	known   uint64 // whose last value the page has
}

// A Conflict is the earlier access of a race.
type Conflict struct {
	Wave    *Wave
	PC      uint32 // the low word
	Kind    Kind
	Address uint64 // of the first byte that both touch
}

// check calls found for each remembered access that an access of a kind races with.
func (l *line) check(w *Wave, kind Kind, bytes uint64, found func(a *access, bytes uint64)) {
	for i := range l.accesses {
		a := &l.accesses[i]
		both := a.bytes & bytes
		if both == 0 || conflicts[kind]>>a.kind&1 == 0 || w.follows(a) {
			continue
		}
		if kind == Load && a.kind == Store {
			both &^= l.agreed | l.rewrittenBefore(w)
		}
		if both != 0 {
			found(a, both)
		}
	}
}

// rewrittenBefore returns the bytes whose value a wave would find whether or not it came after their store.
func (l *line) rewrittenBefore(w *Wave) (bytes uint64) {
	for i := range l.accesses {
		if a := &l.accesses[i]; a.kind == Rewrite && w.follows(a) {
			bytes |= a.bytes
		}
	}
	return bytes
}

// acquire takes the stores to some bytes as atomic ones, which released what came before them to a place.
func (l *line) acquire(w *Wave, bytes, place uint64) {
	for i := range l.accesses {
		if a := &l.accesses[i]; a.bytes&bytes != 0 && a.kind != Load && !w.follows(a) {
			a.by.releaseUpTo(a.clock, a.phase, classOf(place))
		}
	}
}

// replace remembers an access that makes all before it to its bytes needless.
func (l *line) replace(now access) {
	for i := range l.accesses {
		l.accesses[i].bytes &^= now.bytes
	}
	l.crowded, l.agreed = l.crowded&^now.bytes, l.agreed&^now.bytes
	l.add(now)
}

// share remembers an access of a kind that many waves may make at once. Two that are in no order are
// enough, since whatever comes later races with one of them. They should be of two workgroups if any are.
func (l *line) share(now access) {
	var first *Group
	var once, twice, mixed, foreign uint64
	if now.kind == Load {
		now.bytes &^= l.crowded
	}
	for i := range l.accesses {
		a := &l.accesses[i]
		switch both := a.bytes & now.bytes; {
		case both == 0 || a.kind != now.kind:
		case now.by.followsAfter(now.phase, a):
			a.bytes &^= both
		default:
			if first == nil {
				first = a.by.Group
			} else if a.by.Group != first {
				mixed |= once & both
			}
			if a.by.Group != now.by.Group {
				foreign |= both
			}
			once, twice = once|both, twice|once&both
		}
	}
	needless := mixed | twice&^foreign
	switch now.bytes &^= needless; now.kind {
	case Load:
		l.crowded |= foreign
	case Rewrite:
		l.agreed |= needless
	}
	l.add(now)
}

func (l *line) add(now access) {
	free := -1
	for i := range l.accesses {
		switch a := &l.accesses[i]; {
		case a.bytes == 0:
			free = i
		case a.by == now.by && a.pc == now.pc && a.phase == now.phase && a.kind == now.kind:
			a.bytes |= now.bytes // with the earlier clock, which can only hide a race
			return
		}
	}
	switch {
	case now.bytes == 0:
	case free >= 0:
		l.accesses[free] = now
	default:
		l.accesses = append(l.accesses, now)
	}
}
