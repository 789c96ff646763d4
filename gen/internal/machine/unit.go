package machine

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/tdgen/tdgen/gen/internal/finding"
	"github.com/tdgen/tdgen/gen/internal/machine/jit"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/machine/translate"
	"github.com/tdgen/tdgen/gen/internal/machine/vector"
	"github.com/tdgen/tdgen/gen/isa"
)

// A unit is instructions whose operations follow and jump to one another.
type unit struct {
	flavour   flavour
	ops       []micro.Op
	sites     []Site
	constants micro.Constants

	executed atomic.Int64 // instructions, until it is compiled
	compiled atomic.Pointer[jit.Code]
}

// CompileAfter is how many instructions a unit executes, for each of its operations, before it is
// compiled. By then it has taken about as long as compiling will. Tests change it.
var CompileAfter int64 = 100

// count notes that instructions have been executed without compiled code.
func (u *unit) count(instructions int64, lanes int) {
	due := CompileAfter * int64(len(u.ops))
	if u.executed.Load() > due { // the host cannot compile, and goroutines should not fight over the count
		return
	}
	if total := u.executed.Add(instructions); total > due && total-instructions <= due {
		u.compiled.Store(jit.Compile(u.ops, &u.constants, lanes, u.flavour == checked))
	}
}

// A Site is an instruction at its address.
type Site struct {
	Address uint64
	Inst    isa.Inst
	// Synchronizes says that its load or store may be an atomic one of the source. It is set only for checkers.
	Synchronizes bool
	// SynchronizesInLDS is the same where it reaches LDS, whose volatile accesses are taken as plain ones.
	SynchronizesInLDS bool
	// WritesRegisters tells an atomic that returns a value from one that does not.
	WritesRegisters bool

	unit             *unit
	err              error // why it cannot be executed
	first, end       int32 // in unit.ops
	index            uint16
	length           uint8
	calls, mayReturn bool
	accessesMemory   bool
	isBarrier        bool // all that it does is to signal the workgroup's barrier and wait for it
	leads            bool // it starts a block
	reach            [micro.VGPRViews][2]uint16
	alone            atomic.Pointer[finding.Block]
}

func (s *Site) next() uint64 { return s.Address + uint64(s.length) }

// A draft is a unit whose instructions are translated, but not yet laid out.
type draft struct {
	*Program
	unit    *unit
	ops     []micro.Op         // which the sites point into for now
	results []translate.Result // for each site
	indexes map[uint64]int     // of the sites, by address
}

// translateUnit translates what an address leads to by direct branches, up to the instructions that other units have.
func (p *Program) translateUnit(f flavour, entry uint64) *unit {
	d := &draft{Program: p, unit: &unit{flavour: f}, indexes: map[uint64]int{}}
	u := d.unit
	p.translator.Constants = &u.constants
	isWanted := func(address uint64) bool {
		_, isHere := d.indexes[address]
		isFull := u.constants.Full() || len(u.sites) > math.MaxUint16
		return !isHere && !isFull && p.isInCode(address) && p.slot(f, address).Load() == nil
	}
	for starts := []uint64{entry}; len(starts) > 0; starts = starts[1:] {
		for address, goesOn := starts[0], true; goesOn && isWanted(address); {
			i := len(u.sites)
			d.indexes[address] = i
			u.sites, d.results = append(u.sites, Site{unit: u, Address: address, index: uint16(i)}), append(d.results, translate.Result{})
			d.translateSite(i, translate.Scalars{})
			if d.results[i].HasTarget {
				starts = append(starts, d.results[i].Target)
			}
			address, goesOn = u.sites[i].next(), d.results[i].Continues
		}
	}
	if f != exact {
		for i, unused := range d.unusedResults() {
			if unused != (translate.Scalars{}) {
				d.translateSite(i, unused)
			}
		}
	}
	if f != quick {
		d.markSynchronizing()
	}
	if f == checked {
		d.addWatches()
	}
	d.layOut()
	u.constants.Seal()
	vector.Bind(u.ops)
	return u
}

func (d *draft) translateSite(i int, unused translate.Scalars) {
	s, result := &d.unit.sites[i], &d.results[i]
	s.first, d.translator.Unused = int32(len(d.ops)), unused
	if d.Unencoded != nil {
		s.length = uint8(d.Unencoded.Len)
		d.ops, *result, s.err = d.translator.Instructions(d.ops, []translate.Instruction{*d.Unencoded}, s.Address)
	} else if s.Inst, s.err = d.Decode(d.Code[s.Address-d.Address:]); s.err == nil {
		s.length = uint8(s.Inst.Len())
		d.ops, *result, s.err = d.translator.Inst(d.ops, s.Inst, s.Address)
	}
	if s.err != nil {
		d.ops = append(d.ops, micro.Op{Detail: &micro.Detail{Form: micro.Effect, Effect: micro.Refuse, Err: s.err}})
		result.Escapes = true
	}
	s.end, s.reach = int32(len(d.ops)), result.Reach
	s.calls, s.mayReturn = result.Calls, result.Indirect
	ops := d.opsOf(i)
	for j := range ops {
		ops[j].Writes(d.Processor.WaveSize(), func(r micro.Ref) { s.WritesRegisters = s.WritesRegisters || !r.IsTemporary() })
	}
	s.accessesMemory, s.isBarrier = slices.ContainsFunc(ops, func(op micro.Op) bool { return op.AccessesMemory() }), d.isBarrier(ops, s.next())
}

func (d *draft) isBarrier(ops []micro.Op, next uint64) bool {
	is := func(op *micro.Op, word uint32) bool {
		return op.Args[0].Lo == d.unit.constants.Scalar(micro.Join(word, word))
	}
	return len(ops) == 3 && ops[0].Effect == micro.BarrierSignal && ops[1].Effect == micro.BarrierWait && ops[2].Form == micro.Jump &&
		is(&ops[0], math.MaxUint32) && is(&ops[1], math.MaxUint32) && is(&ops[2], uint32(next))
}

// unusedResults returns, for each site, the scalar registers that it writes and
// that are written again before anything reads them. Most are SCC.
func (d *draft) unusedResults() []translate.Scalars {
	sites := d.unit.sites
	needed, unused := make([]translate.Scalars, len(sites)), make([]translate.Scalars, len(sites))
	neededAt := func(address uint64) translate.Scalars {
		if i, isHere := d.indexes[address]; isHere {
			return needed[i]
		}
		return translate.AllScalars
	}
	// Each round carries needs back across one more loop. Code that takes more is left as it is.
	const mostRounds = 16
	for range mostRounds {
		changed := false
		for i, result := range slices.Backward(d.results) {
			var after translate.Scalars
			if result.Escapes {
				after = translate.AllScalars
			}
			if result.Continues {
				after = after.With(neededAt(sites[i].next()))
			}
			if result.HasTarget {
				after = after.With(neededAt(result.Target))
			}
			before := after.Without(result.Writes).With(result.Reads)
			changed, needed[i], unused[i] = changed || before != needed[i], before, result.Writes.Without(after)
		}
		if !changed {
			return unused
		}
	}
	return nil
}

var jump = &micro.Detail{Form: micro.Jump}

// layOut puts the sites' operations in order, and gives the jumps within the unit their distances.
func (d *draft) layOut() {
	u := d.unit
	targets := map[int]uint64{} // of jumps, by their position
	for i := range u.sites {
		s, result := &u.sites[i], &d.results[i]
		ops := d.ops[s.first:s.end]
		s.first, u.ops = int32(len(u.ops)), append(u.ops, ops...)
		if s.end = int32(len(u.ops)); result.HasTarget && !s.calls {
			targets[len(u.ops)-1] = result.Target
		}
		if result.Continues && (i+1 == len(u.sites) || u.sites[i+1].Address != s.next()) {
			targets[len(u.ops)] = s.next()
			next := u.constants.Scalar(s.next())
			u.ops = append(u.ops, micro.Op{Detail: jump, Mask: u.constants.Scalar(math.MaxUint64), Args: [3]micro.Pair{{Lo: next, Hi: next.Plus(1)}}})
		}
		for at := int(s.first); at < len(u.ops); at++ {
			u.ops[at].Site = s.index
		}
	}
	for at, address := range targets {
		if target, isHere := d.indexes[address]; isHere {
			op := &u.ops[at]
			op.Distance, op.Repeats = u.sites[target].first-int32(at), int32(op.Site)+1-int32(target)
		}
	}
}
