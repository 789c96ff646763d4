package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/tdgen/tdgen/gen/internal/machine"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A Workgroup is waves that share LDS and barriers. It is not safe for concurrent use.
type Workgroup struct {
	handle
	machine *machine.Workgroup
	entry   uint64
	waves   []Wave
}

type handle = machine.Handle

// The largest workgroup. Both are beyond what any processor has.
const (
	maxWaves    = 64
	maxLDSBytes = 1 << 24
)

// NewWorkgroup returns a workgroup of the program, as [Workgroup.Reset] leaves it.
func (p *Program) NewWorkgroup(memory Memory, waves, ldsBytes int) (*Workgroup, error) {
	switch {
	case memory == nil:
		return nil, errors.New("a workgroup needs memory")
	case waves < 1 || waves > maxWaves:
		return nil, fmt.Errorf("a workgroup has from 1 to %d waves, not %d", maxWaves, waves)
	case ldsBytes < 0 || ldsBytes > maxLDSBytes:
		return nil, fmt.Errorf("a workgroup has up to %d bytes of LDS, not %d", maxLDSBytes, ldsBytes)
	}
	g := &Workgroup{machine: machine.NewWorkgroup(p.machine, memory, waves, ldsBytes, p.entry), entry: p.entry, waves: make([]Wave, waves)}
	g.handle = g.machine.Handle()
	if buffers, ok := memory.(*Buffers); ok {
		g.machine.Windows = &buffers.windows
	}
	for i := range g.waves {
		g.waves[i] = Wave{&g.machine.Waves[i]}
	}
	return g, nil
}

// Reset makes the workgroup ready for another run, without allocating. LDS and
// the registers are zero, except that every lane is active, the apertures have
// their places, and MODE is that of a compute kernel. The waves are at the entry.
func (g *Workgroup) Reset() { g.machine.Reset(g.entry) }

// Waves returns how many waves there are.
func (g *Workgroup) Waves() int { return len(g.waves) }

// Wave returns one of the waves.
func (g *Workgroup) Wave(i int) *Wave { return &g.waves[i] }

// LDS returns the workgroup's shared memory itself.
func (g *Workgroup) LDS() []byte { return g.machine.LDS }

// Run runs the waves until all have ended, one faults or ctx is done. If steps
// is not zero, a wave faults once it has executed more instructions than that.
//
// Run and Turn leave out a result that is overwritten before anything reads it. Every
// register is exact after a Step, for an observer of instructions, and once a wave has ended.
func (g *Workgroup) Run(ctx context.Context, steps uint64) error {
	for {
		if ended, err := g.Turn(steps); ended || err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
}

// Turn is one round of Run, for a caller with a schedule of its own. Each wave
// runs for a few thousand instructions, or until it sleeps, ends, or waits for one whose turn is over.
func (g *Workgroup) Turn(steps uint64) (ended bool, err error) {
	ended, blamed, err := g.machine.Turn(steps)
	return ended, faultOf(blamed, err)
}

// An Observer is told what a workgroup does. Any of its functions may be nil,
// and then costs nothing.
type Observer struct {
	// Before and After are called around each instruction. They may read and write registers.
	Before, After func(w *Wave, pc uint64, inst isa.Inst)
	// Access is called after each lane's access to memory.
	Access func(w *Wave, a Access)
}

// An Access is what one lane, or a scalar instruction, did with memory. An atomic both loads and stores.
type Access struct {
	Space         Space
	Address       uint64 // in LDS and scratch, the offset
	Data          []byte // what is now there; valid only during the call
	Lane          int
	Loads, Stores bool
}

// A Space is where an access went. A flat address leads to one of these.
type Space uint8

// The spaces.
const (
	Global  = Space(lang.Global)
	LDS     = Space(lang.LDS)
	Scratch = Space(lang.Scratch)
)

// String returns "global", "lds" or "scratch".
func (s Space) String() string { return lang.Space(s).String() }

// Observe replaces the workgroup's observer.
func (g *Workgroup) Observe(o Observer) {
	g.machine.Observer = machine.Observer{}
	if o.Before != nil || o.After != nil {
		g.machine.Observer.Step = func(wave int, pc uint64, inst isa.Inst, after bool) {
			switch {
			case after && o.After != nil:
				o.After(&g.waves[wave], pc, inst)
			case !after && o.Before != nil:
				o.Before(&g.waves[wave], pc, inst)
			}
		}
	}
	if o.Access != nil {
		g.machine.Observer.Access = func(wave int, a machine.Access) {
			o.Access(&g.waves[wave], Access{Space(a.Space), a.Address, a.Data, a.Lane, a.Loads, a.Stores})
		}
	}
}
