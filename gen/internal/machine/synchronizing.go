package machine

import (
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/machine/translate"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// CachePolicy returns the instruction's cache policy, or 0 if it has none.
func (s *Site) CachePolicy() int64 {
	for name, value := range s.Inst.Fields() {
		if name == isa.FieldCachePolicy {
			return value
		}
	}
	return 0
}

// isCoherent reports whether a cache policy is one that compilers give atomic and volatile loads and stores.
func isCoherent(p translate.Processor, policy int64) bool {
	const glc, slc, sc1, scope = 1, 2, 16, 3 << 3 // gfx942 calls glc sc0
	switch {
	case p.Generation() >= 12:
		return policy&scope != 0
	case p.HasFeature("gfx940-insts"):
		return policy&(glc|sc1) != 0
	}
	return policy&(glc|slc) == glc // both mean nontemporal
}

// The longest loops, in instructions, that are taken to wait for another wave, and how far before one its first load may have been moved.
const (
	longestPoll         = 32
	longestSleepingPoll = 256
	farthestPeeledLoad  = 16
)

// markSynchronizing finds the loads and stores that may be atomic in the source. In
// LDS, and within a workgroup, their code is that of plain ones, so only a loop that polls gives them away.
func (d *draft) markSynchronizing() {
	sites := d.unit.sites
	for i := range sites {
		if s := &sites[i]; s.accessesMemory && d.Unencoded == nil {
			s.Synchronizes = isCoherent(d.Processor, s.CachePolicy())
		}
	}
	for last, result := range d.results {
		if result.HasTarget && !result.Calls && result.Target <= sites[last].Address {
			if loop := d.between(result.Target, sites[last].Address); loop != nil {
				d.markPolls(loop)
			}
		}
	}
}

// between returns the sites from one address to another, or nil if they are many.
func (d *draft) between(first, last uint64) (loop []int) {
	for address := first; address <= last; address += 4 {
		if i, isHere := d.indexes[address]; isHere {
			loop = append(loop, i)
		}
		if address-first > 8*longestSleepingPoll {
			return nil
		}
	}
	return loop
}

// markPolls marks the loads of a loop that sleeps, and those from an unchanging address in a short one that stores nothing.
func (d *draft) markPolls(loop []int) {
	lanes, sleeps, stores := d.Processor.WaveSize(), false, false
	written, changing := map[int32]bool{}, map[int32]bool{}
	isRegister := func(r micro.Ref) bool { return !r.IsTemporary() && !r.IsConstant() }
	for range 2 { // the second time, all that is written is known
		for _, i := range loop {
			for _, op := range d.opsOf(i) {
				if op.Effect == micro.BarrierWait {
					return
				}
				sleeps, stores = sleeps || op.Effect == micro.Yield, stores || op.Form == micro.Store || op.Form == micro.Atomic
				from := op.Args[0].Lo
				isSteady := (op.Form == micro.Broadcast || op.Op == lang.OpReinterpret) && (from.IsConstant() || isRegister(from) && !written[micro.Slot(from)])
				op.Writes(lanes, func(r micro.Ref) {
					if isRegister(r) {
						written[micro.Slot(r)] = true
						changing[micro.Slot(r)] = changing[micro.Slot(r)] || !isSteady
					}
				})
			}
		}
	}
	for _, i := range loop {
		loads, moves := false, false
		for _, op := range d.opsOf(i) {
			loads = loads || op.Form == micro.Load || op.Form == micro.LoadOnce
			op.Reads(lanes, func(r micro.Ref) {
				moves = moves || isRegister(r) && r != micro.Exec && r != micro.Exec.Plus(1) && changing[micro.Slot(r)] && !d.reloads(loop, i, r)
			})
		}
		if loads && (sleeps || len(loop) <= longestPoll && !stores && !moves) {
			d.markPoll(i, loop[0])
		}
	}
}

// reloads reports whether a constant is put in a register just before a site, as when a load overwrites its own address.
func (d *draft) reloads(loop []int, site int, r micro.Ref) (isConstant bool) {
	for _, i := range loop {
		if i == site {
			break
		}
		for _, op := range d.opsOf(i) {
			op.Writes(d.Processor.WaveSize(), func(written micro.Ref) {
				if !written.IsTemporary() && micro.Slot(written) == micro.Slot(r) {
					isConstant = op.Form == micro.Broadcast && op.Args[0].Lo.IsConstant()
				}
			})
		}
	}
	return isConstant
}

func (d *draft) markPoll(load, head int) {
	sites := d.unit.sites
	sites[load].Synchronizes = true
	start := sites[head].Address
	for _, i := range d.between(start-min(start, 8*farthestPeeledLoad), start) {
		if sites[i].accessesMemory && sites[i].Inst.Op() == sites[load].Inst.Op() {
			sites[i].Synchronizes = true
		}
	}
}
