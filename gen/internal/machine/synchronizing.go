package machine

import (
	"cmp"
	"slices"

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

// The bits of a cache policy. gfx942 calls glc sc0.
const glc, slc, dlc, sc1, scope = 1, 2, 4, 16, 3 << 3

// isCoherent reports whether a cache policy is one that compilers give atomic and volatile loads and stores.
func isCoherent(p translate.Processor, policy int64) bool {
	switch {
	case p.Generation() >= 12:
		return policy&scope != 0
	case p.HasFeature("gfx940-insts"):
		return policy&(glc|sc1) != 0
	}
	return policy&(glc|slc) == glc // both mean nontemporal
}

// isVolatile reports whether a coherent cache policy is the one that compilers give volatile accesses, and atomic ones of the widest scope.
func isVolatile(p translate.Processor, policy int64) bool {
	switch {
	case p.Generation() >= 12:
		return policy&scope == scope
	case p.HasFeature("gfx940-insts"):
		return policy&(glc|sc1) == glc|sc1
	}
	return p.Generation() < 10 || policy&dlc != 0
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
			s.SynchronizesInLDS = s.Synchronizes && !isVolatile(d.Processor, s.CachePolicy())
		}
	}
	var predecessors [][]int
	for last, result := range d.results {
		first, isHere := d.indexes[result.Target]
		if !isHere || !result.HasTarget || result.Calls || sites[last].Address-result.Target > 8*longestSleepingPoll {
			continue
		}
		if predecessors == nil {
			predecessors = make([][]int, len(sites))
			for i := range sites {
				for _, next := range d.successors(i) {
					predecessors[next] = append(predecessors[next], i)
				}
			}
		}
		before := func(i int) []int { return predecessors[i] }
		isBetween := func(i int) bool { return result.Target <= sites[i].Address && sites[i].Address <= sites[last].Address }
		leadBack := reachable([]int{last}, before, isBetween)
		loop := reachable([]int{first}, d.successors, func(i int) bool { return slices.Contains(leadBack, i) })
		slices.SortFunc(loop, func(a, b int) int { return cmp.Compare(sites[a].Address, sites[b].Address) })
		for _, poll := range d.pollsIn(loop) {
			d.markPoll(poll, loop, before)
		}
	}
}

func (d *draft) successors(i int) (all []int) {
	if next, isHere := d.indexes[d.unit.sites[i].next()]; isHere && d.results[i].Continues {
		all = append(all, next)
	}
	if target, isHere := d.indexes[d.results[i].Target]; isHere && d.results[i].HasTarget {
		all = append(all, target)
	}
	return all
}

// reachable returns the sites that some lead to, themselves included, by way of those that are wanted. The nearest come first.
func reachable(from []int, next func(int) []int, isWanted func(int) bool) (found []int) {
	seen := map[int]bool{}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		if i := queue[0]; !seen[i] && isWanted(i) {
			seen[i], found, queue = true, append(found, i), append(queue, next(i)...)
		}
	}
	return found
}

// pollsIn returns the loads of a loop that sleeps, or that only waits, and those from an unchanging address in a short one that stores nothing.
func (d *draft) pollsIn(loop []int) (polls []int) {
	lanes, sleeps, stores := d.Processor.WaveSize(), false, false
	written, changing := map[int32]bool{}, map[int32]bool{}
	isRegister := func(r micro.Ref) bool { return !r.IsTemporary() && !r.IsConstant() }
	for range 2 { // the second time, all that is written is known
		for _, i := range loop {
			for _, op := range d.opsOf(i) {
				if op.Effect == micro.BarrierWait {
					return nil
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
	waits := sleeps || d.onlyWaits(loop)
	for _, i := range loop {
		loads, moves := false, false
		for _, op := range d.opsOf(i) {
			loads = loads || op.Form == micro.Load || op.Form == micro.LoadOnce
			op.Reads(lanes, func(r micro.Ref) {
				moves = moves || isRegister(r) && r != micro.Exec && r != micro.Exec.Plus(1) && changing[micro.Slot(r)] && !d.reloads(loop, i, r)
			})
		}
		if loads && (waits || len(loop) <= longestPoll && !stores && !moves) {
			polls = append(polls, i)
		}
	}
	return polls
}

// onlyWaits reports whether a loop can only be ended by another wave, since it neither stores a result of arithmetic nor
// keeps one for its next turn. This is how unoptimised code polls, among its spills and its copies of what it has loaded.
func (d *draft) onlyWaits(loop []int) bool {
	lanes, waits := d.Processor.WaveSize(), true
	keyOf := func(r micro.Ref) int64 {
		if r.IsTemporary() || r.IsConstant() {
			return -1 - int64(r)
		}
		return int64(micro.Slot(r))
	}
	computed, carried := map[int64]bool{}, map[int64]bool{} // the second has the registers that are read before they are written
	for _, i := range loop {
		for _, op := range d.opsOf(i) {
			if d.results[i].Calls || op.Form == micro.Atomic || op.Form == micro.Native {
				return false
			}
			isComputed := op.Form <= micro.Once && isArithmetic(op.Op)
			op.Reads(lanes, func(r micro.Ref) {
				from, isWritten := computed[keyOf(r)]
				isComputed, carried[keyOf(r)] = isComputed || from, carried[keyOf(r)] || !isWritten && !r.IsTemporary()
			})
			for word := 0; (op.Form == micro.Store || op.Form == micro.StoreOnce) && word < op.Words(); word++ {
				waits = waits && !computed[keyOf(op.Args[2].Lo.Plus(word))]
			}
			op.Writes(lanes, func(r micro.Ref) { computed[keyOf(r)] = isComputed && !op.AccessesMemory() && op.Result != lang.Bool })
		}
	}
	for key, isCarried := range carried {
		waits = waits && (!isCarried || !computed[key])
	}
	return waits
}

// isArithmetic is false for what copies values, tests them, and combines masks of lanes.
func isArithmetic(op lang.Op) bool {
	switch op {
	case lang.OpReinterpret, lang.OpResize, lang.OpSelect, lang.OpAnd, lang.OpAndNot, lang.OpOr, lang.OpXor, lang.OpNot, lang.OpBallot:
		return false
	}
	return true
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

// markPoll marks a load in a loop, and a copy of it that is the last access before the loop.
func (d *draft) markPoll(load int, loop []int, before func(int) []int) {
	sites, visited := d.unit.sites, 0
	sites[load].Synchronizes, sites[load].SynchronizesInLDS = true, true
	reachable(loop, before, func(i int) bool {
		switch {
		case slices.Contains(loop, i):
			return true
		case sites[i].accessesMemory:
			if sites[i].Inst.Op() == sites[load].Inst.Op() {
				sites[i].Synchronizes, sites[i].SynchronizesInLDS = true, true
			}
			return false
		}
		visited++
		return visited < farthestPeeledLoad
	})
}
