package main

import (
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
)

// computeLiveness finds the registers whose values may be read later, at the top of each block.
//
// It takes a write to a VGPR to replace the whole register, though it reaches
// only the active lanes. That tells whether a value comes from before the
// kernel. To remove dead code you must also know where EXEC changes.
func computeLiveness(blocks []*block) {
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(blocks) {
			live := b.liveAtTop()
			changed = changed || live != b.live
			b.live = live
		}
	}
}

func (b *block) liveAtTop() (live isa.RegisterSet) {
	for _, next := range b.successors {
		live = live.Union(next.live)
	}
	for _, inst := range slices.Backward(b.insts) {
		usage := inst.Registers()
		live = live.Minus(usage.Overwritten()).Union(usage.Read)
	}
	return live
}
