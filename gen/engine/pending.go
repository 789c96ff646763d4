package engine

import (
	"github.com/tdgen/tdgen/gen/internal/machine"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A Pending is a memory instruction whose accesses are known, but not yet made. It lets
// a timing simulator serve them from caches of its own, whenever it likes:
//
//	p, err := wave.Peek() // nil for other instructions, which Step executes
//	...                   // fill in the Data of the requests that load
//	err = p.Complete()
//	...                   // store the Data of the requests that store
//
// The workgroup's [Memory] is not called. LDS stays the workgroup's own, so its requests need no serving.
type Pending struct {
	PC   uint64
	Inst isa.Inst
	// Policy is the instruction's [isa.FieldCachePolicy], with bits such as glc and slc as LLVM numbers them.
	Policy int64
	// Requests are in the order in which they take effect. There are none if no lane is active.
	Requests []Request

	machine *machine.Pending
}

// A Request is what one lane, or a scalar instruction, wants of memory. An atomic both loads and stores.
type Request struct {
	Space   Space
	Address uint64 // in [Memory], for scratch too; in LDS, the offset
	// Data has the size of the access. If the request loads, put there what memory holds
	// before the instruction. If it stores, Complete leaves there what memory is to get.
	// A store from registers has that from the start.
	Data          []byte
	Lane          int
	Loads, Stores bool
}

// Peek returns the wave's next instruction if it is one that accesses memory, and otherwise
// nil. It changes nothing. The error is the [*Fault] of an address that is not
// aligned or is outside LDS or scratch, or says that the wave has ended or is waiting.
func (w *Wave) Peek() (*Pending, error) {
	if w.machine.Status != machine.Ready {
		return nil, errNotReady
	}
	m, err := w.machine.Peek()
	if m == nil {
		return nil, faultOf(w.machine, err)
	}
	p := &Pending{PC: m.Address, Inst: m.Inst, Policy: m.CachePolicy(), Requests: make([]Request, len(m.Requests)), machine: m}
	for i, r := range m.Requests {
		p.Requests[i] = Request{Space(r.Space), r.Address, r.Data, r.Lane, r.Loads, r.Stores}
	}
	return p, nil
}

// Issue lets the wave go on to its next instruction while this one is outstanding, as
// hardware does. The registers that it loads keep their old values until Complete, so
// it is for the simulator to hold the wave at an s_waitcnt. It fails if the wave has gone on without it.
func (p *Pending) Issue() error {
	err := p.machine.Check()
	if err == nil {
		p.machine.Issue()
	}
	return err
}

// Complete finishes the instruction, with the operands that it had at Peek and the Data of
// its requests, and issues it if need be. Lanes of an atomic that share an address see each
// other's results, so the last one's Data is what memory gets. If it fails, the wave and LDS are unchanged.
func (p *Pending) Complete() error {
	if err := p.machine.Check(); err != nil {
		return err
	}
	requests := p.machine.Requests[:0]
	for _, r := range p.Requests {
		requests = append(requests, machine.Request{Space: lang.Space(r.Space), Address: r.Address, Data: r.Data, Stores: r.Stores})
	}
	return faultOf(p.machine.Wave(), p.machine.Complete(requests))
}
