package hazard

import (
	"fmt"

	"github.com/tdgen/tdgen/gen/internal/depend"
	"github.com/tdgen/tdgen/gen/internal/finding"
	"github.com/tdgen/tdgen/gen/isa"
)

// Place returns the waits and no-ops to put before each instruction of a kernel
// that starts at code[0]. branchTo returns the index that the branch at an
// index goes to. A branch to an instruction must land on what is put before it.
//
// Each goes before the first instruction that needs it, with the weakest count
// that is enough. Waits that the code has are taken into account. Where
// addresses decide, it assumes the worst: a flat address may be in LDS, an access
// to LDS may use what a copy is bringing, and a barrier publishes all earlier accesses.
func Place(target *isa.Target, code []isa.Inst, branchTo func(i int) (index int, ok bool)) (before [][]isa.Inst, err error) {
	w, err := depend.NewWalker(target, depend.Placing, finding.Wait|finding.Hazard)
	if err != nil {
		return nil, err
	}
	blocks, leaves, err := blocksOf(code, branchTo)
	if err != nil {
		return nil, err
	}
	before = make([][]isa.Inst, len(code))
	var at int
	var op depend.Op
	w.Insert = func(in isa.Inst) { before[at] = append(before[at], in) }
	solve(blocks, func(i int, s *depend.State) {
		for at = blocks[i].start; at < blocks[i].end; at++ {
			before[at] = nil
			w.Describe(&op, code[at], uint64(at), s, true)
			op.Leaves = leaves[at]
			w.Step(s, &op)
		}
	})
	if err := w.Err(); err != nil {
		return nil, err
	}
	return before, nil
}

// blocksOf also returns the instructions that go to unknown code.
func blocksOf(code []isa.Inst, branchTo func(int) (int, bool)) (blocks []block, leaves map[int]bool, err error) {
	leads, jumps, leaves := make([]bool, len(code)+1), map[int]int{}, map[int]bool{}
	for i, in := range code {
		flow := in.Flow()
		leads[i+1] = leads[i+1] || flow != isa.Flow{}
		if !flow.Branch && !flow.Call {
			continue
		}
		to, known := branchTo(i)
		if known && (to < 0 || to > len(code)) {
			return nil, nil, fmt.Errorf("instruction %d branches to %d, and there are %d", i, to, len(code))
		}
		if leaves[i] = flow.Call || !known; known {
			leads[to], jumps[i] = true, to
		}
	}
	blockAt := map[int]int{len(code): noBlock}
	for i := range code {
		if i == 0 || leads[i] {
			blockAt[i], blocks = len(blocks), append(blocks, block{start: i, next: [2]int{noBlock, noBlock}})
		}
		blocks[len(blocks)-1].end = i + 1
	}
	for i := range blocks {
		b := &blocks[i]
		if to, ok := jumps[b.end-1]; ok {
			b.next[0] = blockAt[to]
		}
		if code[b.end-1].Flow().FallsThrough() {
			b.next[1] = blockAt[b.end]
		}
	}
	return blocks, leaves, nil
}
