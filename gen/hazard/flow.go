package hazard

import (
	"slices"

	"github.com/tdgen/tdgen/gen/internal/depend"
)

const noBlock = -1

// A block is instructions that run one after another, from start up to end.
type block struct {
	start, end int
	next       [2]int // the blocks that may follow, or noBlock
	in         depend.State
	stale      bool // in has changed since the block was walked
	seen       bool
}

// solve walks blocks until what is outstanding at the start of each no longer
// grows. So the last walk of a block is from all that any path brings to it.
func solve(blocks []block, walk func(block int, s *depend.State)) {
	order := reversePostorder(blocks)
	var s depend.State
	for again := true; again; {
		again = false
		for _, i := range order {
			b := &blocks[i]
			if !b.stale {
				continue
			}
			b.stale = false
			s.Set(&b.in)
			walk(i, &s)
			s.Sort()
			for _, next := range b.next {
				if next != noBlock && blocks[next].in.Join(&s) && !blocks[next].stale {
					blocks[next].stale, again = true, true
				}
			}
		}
	}
}

// reversePostorder puts each block before those that follow it, other than round a loop, and marks all stale.
func reversePostorder(blocks []block) []int {
	type visit struct{ block, edge int }
	order := make([]int, 0, len(blocks))
	var stack []visit
	enter := func(i int) {
		if i != noBlock && !blocks[i].seen {
			blocks[i].seen, blocks[i].stale = true, true
			stack = append(stack, visit{block: i})
		}
	}
	for root := range blocks {
		for enter(root); len(stack) > 0; {
			top := &stack[len(stack)-1]
			if next := blocks[top.block].next; top.edge < len(next) {
				top.edge++
				enter(next[top.edge-1])
			} else {
				order, stack = append(order, top.block), stack[:len(stack)-1]
			}
		}
	}
	slices.Reverse(order)
	return order
}
