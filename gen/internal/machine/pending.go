package machine

import (
	"errors"
	"slices"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A Request is one access of a Pending instruction. Package engine documents both.
type Request struct {
	Space         lang.Space
	Address       uint64
	Data          []byte
	Lane          int
	Loads, Stores bool
}

// A Pending is an instruction whose accesses are known, but not yet made.
type Pending struct {
	*Site
	Requests []Request

	wave              *State
	operands          snapshot
	executed          uint64 // by the wave before it
	resets            uint64 // of the workgroup
	issued, completed bool
}

// Peek returns the instruction at the PC if it can access memory, and otherwise nil. It changes nothing.
func (w *State) Peek() (*Pending, error) {
	s, err := w.group.Program.site(exact, w.PC)
	if err != nil {
		return nil, w.at(w.PC, err)
	}
	if !s.accessesMemory {
		return nil, nil
	}
	p := &Pending{Site: s, wave: w, executed: w.Executed, resets: w.group.resets}
	p.operands.take(w, s)
	var plan planner
	err = w.runThrough(&plan, s)
	p.operands.restore(w)
	w.PC, w.Blamed.PC, p.Requests = s.Address, s.Address, plan.requests
	if err != nil {
		return nil, err
	}
	return p, nil
}

// A planner is a port that only lists what it is asked for. Its loads give zeros.
type planner struct {
	requests []Request
	room     []byte
}

func (p *planner) add(at place, data []byte, loads, stores bool) {
	if cap(p.room)-len(p.room) < len(data) {
		p.room = make([]byte, 0, 64*len(data))
	}
	if loads {
		clear(data)
	}
	p.room = append(p.room, data...)
	p.requests = append(p.requests, Request{at.named, at.address, slices.Clip(p.room[len(p.room)-len(data):]), at.lane, loads, stores})
}

func (p *planner) move(at place, data []byte, stores bool) error {
	p.add(at, data, !stores, stores)
	return nil
}

func (p *planner) update(at place, data []byte, _ func([]byte)) error {
	p.add(at, data, true, true)
	return nil
}

// Wave returns the wave whose instruction it is.
func (p *Pending) Wave() *State { return p.wave }

// Check returns an error if the instruction can no longer be issued or completed.
func (p *Pending) Check() error {
	switch w := p.wave; {
	case p.completed:
		return errors.New("the instruction has been completed")
	case p.resets != w.group.resets:
		return errors.New("the instruction's workgroup has been reset")
	case !p.issued && (w.PC != p.Address || w.Executed != p.executed):
		return errors.New("the wave has gone on without the instruction")
	}
	return nil
}

// Issue moves the wave past the instruction, unless it is past it already.
func (p *Pending) Issue() {
	if w := p.wave; !p.issued {
		p.issued = true
		w.observeStep(p.Site, false)
		w.leave(p.Site, p.next())
	}
}

// Complete executes the instruction on the operands that it had, and on the data of
// requests like its own. It writes only the results to the wave's registers.
func (p *Pending) Complete(requests []Request) error {
	w, g := p.wave, p.wave.group
	pc, now := w.PC, &g.before
	copy(now.sgprs[:], w.SGPRs)
	now.specials, now.vectors = w.Specials, append(now.vectors[:0], p.operands.vectors...)
	for i := range now.vectors {
		now.vectors[i].value = *now.vectors[i].register
	}
	p.operands.restore(w)
	lanes, served := w.Mask(micro.Exec), &server{journal: journal{group: g}, requests: requests}
	err := w.runThrough(served, p.Site)
	if err == nil && served.next != len(requests) {
		err = w.inLane(NoLane, errOtherRequests)
	}
	if err == nil {
		p.keepResults(now, lanes)
	} else {
		_ = served.retry(g) // it has changed only LDS, which cannot refuse
	}
	now.restore(w)
	if w.PC, w.Blamed.PC = pc, p.Address; err != nil {
		return err
	}
	p.Issue()
	p.completed = true
	w.reportHeld()
	w.observeStep(p.Site, true)
	return nil
}

// keepResults copies what the instruction has written to a snapshot.
func (p *Pending) keepResults(into *snapshot, lanes uint64) {
	w := p.wave
	for i := range into.vectors {
		for v, lane := &into.vectors[i], 0; v.isWritten && lane < w.Lanes; lane++ {
			if lanes>>lane&1 != 0 || v.register[lane] != p.operands.vectors[i].value[lane] {
				v.value[lane] = v.register[lane]
			}
		}
	}
	for i := p.first; i < p.end; i++ {
		p.unit.ops[i].Writes(w.Lanes, func(r micro.Ref) {
			switch r.Bank() {
			case micro.SGPRs:
				into.sgprs[r.Index()] = *w.Word(r)
			case micro.Specials:
				into.specials[r.Index()] = *w.Word(r)
			}
		})
	}
}

var errOtherRequests = errors.New("the instruction's requests are not those that Peek gave")

// A server is a port that goes through requests in order. It loads from their data, and stores to it.
type server struct {
	journal  // for LDS
	requests []Request
	next     int
}

func (s *server) take(at place, size int) (*Request, error) {
	if s.next == len(s.requests) || s.requests[s.next].Address != at.address || len(s.requests[s.next].Data) != size {
		return nil, errOtherRequests
	}
	s.next++
	return &s.requests[s.next-1], nil
}

func (s *server) move(at place, data []byte, stores bool) error {
	r, err := s.take(at, len(data))
	switch {
	case err != nil:
		return err
	case at.space == lang.LDS:
		err = s.journal.move(at, data, stores)
	case !stores:
		copy(data, r.Data)
	}
	copy(r.Data, data)
	return err
}

func (s *server) update(at place, data []byte, f func([]byte)) error {
	r, err := s.take(at, len(data))
	if err != nil {
		return err
	}
	if at.space == lang.LDS {
		err = s.journal.update(at, data, f)
	} else {
		copy(data, r.Data)
		for _, earlier := range s.requests[:s.next-1] { // a lane sees what those before it did
			if earlier.Stores && earlier.Space == r.Space && earlier.Address == r.Address {
				copy(data, earlier.Data)
			}
		}
		f(data)
	}
	copy(r.Data, data)
	return err
}
