package machine

import (
	"fmt"
	"unsafe"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// An Observer is told what waves do. A nil function costs nothing.
type Observer struct {
	Step   func(wave int, pc uint64, inst isa.Inst, after bool)
	Access func(wave int, a Access)
}

// An Access is what one lane, or a scalar instruction, did with memory.
type Access struct {
	Space         lang.Space // never Flat
	Address       uint64
	Data          []byte
	Lane          int
	Loads, Stores bool
}

// A Workgroup is waves that take turns on one goroutine, and what they share.
type Workgroup struct {
	// The temporaries come first, where the allocator aligns them.
	temporaries micro.Temporaries

	Program  *Program
	Memory   Memory
	Windows  *[]micro.Window // what the vector code may reach of Memory; may be nil
	Waves    []State
	LDS      []byte
	Observer Observer
	Checker  Checker

	logged      []micro.Window // the windows that a checked wave may load from without stopping
	running     int
	completions uint32 // of the workgroup's barrier
	resets      uint64
	port        port     // if not nil, it stands in for LDS and Memory
	held        []Access // that the observer is to be told of, if the instruction succeeds
	before      snapshot
	barriers    [1 + namedBarriers]barrier
	staging     []micro.Register
	bytes       [lang.MaxArrayBits / 8]byte // of one access
}

// NewWorkgroup returns a workgroup whose waves start at an address.
func NewWorkgroup(p *Program, memory Memory, waves, ldsBytes int, pc uint64) *Workgroup {
	g := &Workgroup{Program: p, Memory: memory, Waves: make([]State, waves), LDS: make([]byte, ldsBytes)}
	registers := make([]micro.Register, waves*(p.VGPRs+p.AGPRs))
	for i := range g.Waves {
		w := &g.Waves[i]
		w.group, w.index, w.traits = g, i, &p.traits
		w.SetLanes(p.Processor.WaveSize())
		w.VGPRs, registers = registers[:p.VGPRs:p.VGPRs], registers[p.VGPRs:]
		w.AGPRs, registers = registers[:p.AGPRs:p.AGPRs], registers[p.AGPRs:]
		w.SGPRs = make([]uint32, micro.SGPRCount)
		w.attach(&g.temporaries)
	}
	g.Reset(pc)
	return g
}

// Reset makes the workgroup as new.
func (g *Workgroup) Reset(pc uint64) {
	clear(g.LDS)
	clear(g.barriers[:])
	g.barriers[0].members, g.completions = len(g.Waves), 0
	g.resets++
	for i := range g.Waves {
		g.Waves[i].reset(pc)
	}
}

// attach lets a wave's vector code reach memory, unless a Checker must see its accesses.
func (g *Workgroup) attach(w *State) {
	if g.running = w.index; g.Checker == nil {
		w.openWindows()
	} else if w.LoggedGlobal, w.LoggedLDS = nil, (micro.Window{}); g.Observer.Access == nil {
		w.LoggedGlobal, w.LoggedLDS = g.logged, g.ldsWindow()
	}
}

func (g *Workgroup) ldsWindow() micro.Window {
	return micro.Window{Data: unsafe.Pointer(unsafe.SliceData(g.LDS)), Size: uint64(len(g.LDS))}
}

// openWindows lets the vector code reach memory, unless an observer must see each access.
func (w *State) openWindows() {
	g := w.group
	if g.Observer.Access != nil {
		w.closeWindows()
		return
	}
	w.LDS = g.ldsWindow()
	if g.Windows != nil {
		w.Global = *g.Windows
	}
}

func (w *State) closeWindows() { w.Global, w.LDS = nil, micro.Window{} }

// turnLength is about how many instructions a wave executes before the next has a turn.
const turnLength = 1 << 12

// Turn gives each wave that can run a turn, and reports whether all have ended. A turn goes on past
// a barrier that the others reach in theirs. With a limit, a wave that executes more instructions than that faults.
func (g *Workgroup) Turn(limit uint64) (ended bool, blamed *State, err error) {
	for i := range g.Waves {
		w := &g.Waves[i]
		g.attach(w)
		w.yields, w.turnEnds = false, w.Executed+turnLength
		if limit != 0 && limit < w.turnEnds {
			w.turnEnds = max(limit, w.Executed) + 1
		}
	}
	for again := true; again; {
		before := g.completions
		for i := 0; i < len(g.Waves); i++ {
			if g.Waves[i].Status != Ready {
				continue
			}
			g.running = i
			err := g.Waves[i].run()
			w := g.Running()
			if err != nil {
				return false, w, err
			}
			if w.Status == Ready && g.running != i { // it has not had all of its turn
				i = g.running - 1
				continue
			}
			i = g.running
			if limit != 0 && w.Executed > limit {
				return false, w, w.at(w.last, fmt.Errorf("%w: a wave may execute %d instructions", ErrSteps, limit))
			}
		}
		again = g.completions != before
	}
	var waiting *State
	for i := range g.Waves {
		switch w := &g.Waves[i]; {
		case w.Status == Ready:
			return false, nil, nil
		case w.Status == Waiting && waiting == nil:
			waiting = w
		}
	}
	if waiting != nil {
		b := g.barrierOrNone(waiting.barriers.waitsFor)
		return false, waiting, waiting.at(waiting.last, fmt.Errorf("%w: every wave that has not ended waits at a barrier, and this one has %d of %d signals",
			ErrDeadlock, b.signals, b.members))
	}
	return true, nil, nil
}
