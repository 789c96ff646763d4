package machine

// The numbers of barriers. Other negative ones are for traps and clusters, of
// which there are none, so they do nothing.
const (
	workgroupBarrier = -1
	noBarrier        = 0
	namedBarriers    = 16
)

// A barrier completes when it has had a signal for each member.
type barrier struct{ members, signals int }

// waveBarriers is a wave's part in the workgroup's barrier and in one named barrier.
type waveBarriers struct {
	joined    int32
	waitsFor  int32
	signalled bool // the workgroup's barrier counts a signal from this wave

	// A barrier has completed since the wave last waited for it.
	workgroupDone, namedDone bool
}

func (b *waveBarriers) done(id int32) *bool {
	if id == workgroupBarrier {
		return &b.workgroupDone
	}
	return &b.namedDone
}

func (g *Workgroup) barrier(id int32) *barrier {
	switch {
	case id == workgroupBarrier:
		return &g.barriers[0]
	case 0 < id && id <= namedBarriers:
		return &g.barriers[id]
	}
	return nil
}

func (g *Workgroup) barrierOrNone(id int32) barrier {
	if b := g.barrier(id); b != nil {
		return *b
	}
	return barrier{}
}

// signal reports whether the wave is the first to signal.
func (w *State) signal(id int32) (first bool) {
	b := w.group.barrier(id)
	if b == nil {
		return false
	}
	b.signals++
	first = b.signals == 1
	if id == workgroupBarrier {
		w.barriers.signalled, w.Signalled = true, w.group.completions+1
	}
	w.group.completeIfDue(id)
	return first
}

func (g *Workgroup) completeIfDue(id int32) {
	b := g.barrier(id)
	if b.signals < max(b.members, 1) {
		return
	}
	if b.signals = 0; id == workgroupBarrier {
		g.completions++
	}
	for i := range g.Waves {
		w := &g.Waves[i]
		switch {
		case id == workgroupBarrier:
			w.barriers.signalled = false
		case id != w.barriers.joined:
			continue
		}
		if w.Status == Waiting && w.barriers.waitsFor == id {
			w.pass(id)
		} else {
			*w.barriers.done(id) = true
		}
	}
}

func (w *State) pass(id int32) {
	if w.Status = Ready; id == workgroupBarrier {
		w.Passed = w.group.completions
	}
}

func (w *State) wait(id int32) {
	if id > 0 {
		id = w.barriers.joined
	}
	switch done := w.barriers.done(id); {
	case w.group.barrier(id) == nil:
	case *done:
		*done = false
		w.pass(id)
	default:
		w.Status, w.barriers.waitsFor = Waiting, id
	}
}

// meet signals the workgroup's barrier and waits for it.
func (w *State) meet() {
	g := w.group
	if b := &g.barriers[0]; b.signals+1 < b.members && !w.barriers.workgroupDone { // all but the last come this way
		b.signals++
		w.Status, w.Signalled, w.barriers.signalled, w.barriers.waitsFor = Waiting, g.completions+1, true, workgroupBarrier
		return
	}
	w.signal(workgroupBarrier)
	w.wait(workgroupBarrier)
}

func (w *State) join(id int32) {
	if noBarrier <= id && id <= namedBarriers {
		w.barriers.joined, w.barriers.namedDone = id, false
	}
}

// leaveBarrier reports whether the wave was the last member of its named barrier.
func (w *State) leaveBarrier() (last bool) {
	id := w.barriers.joined
	b := w.group.barrier(id)
	if b == nil {
		return false
	}
	w.join(noBarrier)
	b.members = max(b.members-1, 0)
	w.group.completeIfDue(id)
	return b.members == 0
}

func (w *State) setMembers(id int32, members int) {
	if b := w.group.barrier(id); b != nil && id != workgroupBarrier {
		b.members = members
	}
}

// end ends the wave, which the workgroup's barrier then no longer waits for.
func (w *State) end() {
	w.Status = Ended
	if g := w.group; g != nil {
		g.barriers[0].members--
		if w.barriers.signalled {
			g.barriers[0].signals--
		}
		g.completeIfDue(workgroupBarrier)
	}
}
