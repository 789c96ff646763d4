package machine

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/tdgen/tdgen/gen/internal/finding"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/machine/vector"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A Checker looks for mistakes in what the waves of a workgroup do.
//
// A checked wave runs at nearly full speed. It only logs its blocks and its plain
// loads, and stops for its other accesses. Where it meets a value that
// may be undefined it turns Careful, and stops for each operation until the next Guard.
type Checker interface {
	// Take is given the wave's Log. It is empty whenever another wave runs, a barrier is signalled or a function is entered.
	Take(w *State)
	// TurnCareful says that all temporaries are defined, and that Follow will be called.
	TurnCareful(w *State)
	// Follow is called before a Careful wave performs an operation that does not access memory.
	Follow(w *State, op *micro.Op)
	// Access must call w.Access for the operation at a position. It may call w.TurnCareful.
	Access(w *State, ops []micro.Op, at int) error
	// MeetAt is called before a wave signals or waits for a named barrier.
	MeetAt(w *State, barrier int32, signals bool)
}

// Check makes c the workgroup's Checker. Loads from an address that isLogged, which is
// asked for the start of each window, may go into the Log. So may those from LDS where definedLDS has all ones.
func (g *Workgroup) Check(c Checker, isLogged func(address uint64) bool, definedLDS []byte) {
	if g.Checker = c; g.Windows != nil {
		g.logged = slices.Clone(*g.Windows)
	}
	for i := range g.logged {
		if !isLogged(uint64(i) << 32) {
			g.logged[i] = micro.Window{}
		}
	}
	log := new(micro.Log)
	for i := range g.Waves {
		w := &g.Waves[i]
		w.DefinedLDS = unsafe.Pointer(unsafe.SliceData(definedLDS[:len(g.LDS)]))
		w.Log, w.Undefined = log, make([]uint64, micro.ScalarSlots+2*max(len(w.VGPRs), len(w.AGPRs)))
	}
}

// Running returns the wave whose turn it is, or was last.
func (g *Workgroup) Running() *State { return &g.Waves[g.running] }

// Site returns an instruction of the unit that the wave is in.
func (w *State) Site(index int) *Site { return &w.unit.sites[index] }

// TurnCareful makes the wave Careful.
func (w *State) TurnCareful() {
	w.Careful = true
	w.group.Checker.TurnCareful(w)
}

func (w *State) flush() {
	if log := w.Log; log != nil && log.PathLen|log.LoadsLen|log.GathersLen != 0 {
		w.group.Checker.Take(w)
		log.PathLen, log.LoadsLen, log.GathersLen = 0, 0, 0
	}
}

func (w *State) note(b *finding.Block) {
	if w.Log.PathLen == len(w.Log.Path) {
		w.flush()
	}
	w.Log.Path[w.Log.PathLen] = b
	w.Log.PathLen++
}

// performChecked is perform for a wave with a Checker.
func (w *State) performChecked(ops []micro.Op, at int, done uint64) (next int, err error) {
	c := w.group.Checker
	switch op := &ops[at]; {
	case op.Form == micro.Note:
		w.note(op.Block)
		return at + 1, nil
	case op.Form == micro.Guard:
		if w.Careful = false; !w.Enter(op.Stretch) {
			w.TurnCareful()
		}
		return at + 1, nil
	case op.AccessesMemory():
		w.flush()
		return at + max(int(op.Distance), 1), c.Access(w, ops, at)
	case op.Form == micro.Effect:
		w.flush()
		if op.Effect == micro.BarrierSignal || op.Effect == micro.BarrierWait {
			w.tellOfNamedBarrier(int32(*w.Word(op.Args[0].Lo)), op.Effect == micro.BarrierSignal)
		}
	}
	if w.Careful {
		if c.Follow(w, &ops[at]); ops[at].Form <= micro.ReadLane {
			if next, done = vector.Run(&w.Frame, ops, at, at+1); next > at {
				return next, nil
			}
		}
	}
	return w.perform(ops, at, done)
}

func (w *State) tellOfNamedBarrier(id int32, signals bool) {
	if id > 0 && !signals {
		id = w.barriers.joined
	}
	if id > 0 {
		w.group.Checker.MeetAt(w, id, signals)
	}
}

// runCarefully is runOps for a wave with a Checker.
func (w *State) runCarefully(ops []micro.Op, at, end int) (err error) {
	for w.TurnCareful(); at < end && err == nil; {
		at, err = w.performChecked(ops, at, 0)
	}
	return err
}

// Access performs an access for a Checker. It returns how many bytes of a scalar load lay past the end of their buffer.
func (w *State) Access(ops []micro.Op, at int) (missing int, err error) {
	w.openWindows()
	w.missing = 0
	if next, done := vector.Run(&w.Frame, ops, at, at+1); next == at {
		_, err = w.perform(ops, at, done)
	}
	w.closeWindows()
	return w.missing, err
}

// Places are where the lanes of an access lead. A scalar access is lane 0's.
type Places struct {
	Global, LDS, Scratch uint64 // the lanes that lead to each
	// Addresses has an offset for LDS. For scratch it has one too, and above its 32 bits the lane whose scratch it is.
	Addresses [64]uint64
}

// Locate finds where an access leads.
func (w *State) Locate(op *micro.Op, p *Places) {
	p.Global, p.LDS, p.Scratch = 0, 0, 0
	base := w.Scalar(op.Args[1])
	if !op.HasMask() {
		w.addPlace(p, 0, w.resolve(op.Space, w.Scalar(op.Args[0])+base, 0))
		return
	}
	lanes, low, high := w.Mask(op.Mask), w.Vector(op.Args[0].Lo), w.Vector(op.Args[0].Hi)
	if lanes == 0 {
		return
	}
	first, end := bits.TrailingZeros64(lanes)&63, bits.Len64(lanes)
	if op.Space == lang.LDS {
		for lane := first; lane < end; lane++ {
			p.Addresses[lane&63] = uint64(low[lane&63] + uint32(base))
		}
		p.LDS = lanes
		return
	}
	// Usually all lanes lead into one buffer.
	address, differences := micro.Join(low[first], high[first])+base, uint64(0)
	for lane := first; lane < end; lane++ {
		own := micro.Join(low[lane&63], high[lane&63]) + base
		p.Addresses[lane&63], differences = own, differences|(own^address)
	}
	if differences>>32 == 0 && address>>32 != w.scratchBase>>32 && w.resolve(op.Space, address, first).space == lang.Global {
		p.Global = lanes
		return
	}
	for lane := range micro.LanesOf(lanes) {
		w.addPlace(p, lane, w.resolve(op.Space, p.Addresses[lane], lane))
	}
}

func (w *State) addPlace(p *Places, lane int, at place) {
	switch at = w.asScratch(at); at.space {
	case lang.Global:
		p.Global |= 1 << lane
	case lang.LDS:
		p.LDS |= 1 << lane
	default:
		p.Scratch |= 1 << lane
		at.address |= uint64(at.owner) << 32
	}
	p.Addresses[lane] = at.address
}

// ScratchBytes returns how much scratch each lane has.
func (w *State) ScratchBytes() uint32 { return w.scratchBytes }
