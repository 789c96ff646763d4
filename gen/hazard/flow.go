package hazard

import (
	"container/heap"
	"slices"

	"github.com/tdgen/tdgen/gen/internal/depend"
)

const noBlock = -1

// A block is instructions that run one after another, from start up to end.
type block struct {
	start, end int
	next       [2]int // the blocks that may follow, or noBlock
	place      int    // in the order of the walk
	in         depend.State
	stale      bool // in has changed since the block was walked
	seen       bool
}

// solve walks blocks until what is outstanding at the start of each no longer
// grows. So the last walk of a block is from all that any path brings to it.
func solve(blocks []block, walk func(block int, s *depend.State)) {
	order := reversePostorder(blocks)
	for place, i := range order {
		blocks[i].place = place
	}
	// loopEnd gives, for a place, the last from which a branch goes back to it.
	loopEnd := make([]int, len(order))
	for place, i := range order {
		for _, next := range blocks[i].next {
			if next != noBlock && blocks[next].place <= place {
				loopEnd[blocks[next].place] = place
			}
		}
	}
	var s depend.State
	for first := 0; first < len(order); {
		end := first + 1
		for place := first; place < end; place++ {
			end = max(end, loopEnd[place]+1)
		}
		converge(blocks, order[first:end], &s, walk)
		for _, i := range order[first:end] {
			blocks[i].in = depend.State{} // nothing leads back here
		}
		first = end
	}
}

// converge goes round and round part of the order, and leaves out the turns of blocks that have not changed.
func converge(blocks []block, part []int, s *depend.State, walk func(int, *depend.State)) {
	var again turns
	for turn := 0; turn < len(part) || len(again) > 0; turn++ {
		if turn >= len(part) {
			turn = heap.Pop(&again).(int)
		}
		i := part[turn%len(part)]
		b := &blocks[i]
		b.stale = false
		s.Set(&b.in)
		walk(i, s)
		s.Sort()
		for _, next := range b.next {
			if next != noBlock && blocks[next].in.Join(s) && !blocks[next].stale {
				blocks[next].stale = true
				heap.Push(&again, turn+1+(blocks[next].place-b.place-1+len(part))%len(part))
			}
		}
	}
}

// turns is a heap.
type turns []int

func (t turns) Len() int           { return len(t) }
func (t turns) Less(i, j int) bool { return t[i] < t[j] }
func (t turns) Swap(i, j int)      { t[i], t[j] = t[j], t[i] }
func (t *turns) Push(turn any)     { *t = append(*t, turn.(int)) }

func (t *turns) Pop() any {
	last := (*t)[len(*t)-1]
	*t = (*t)[:len(*t)-1]
	return last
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
