package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
)

// A block is a run of instructions that is entered at the top and left at the bottom.
type block struct {
	address    uint64
	insts      []isa.Inst
	successors []*block
	live       isa.RegisterSet // at the top
}

// buildGraph returns the blocks that the entry leads to, by address. It decodes
// only those, as padding and data may lie between them.
func buildGraph(target *isa.Target, code []byte, entry uint64) ([]*block, error) {
	insts := map[uint64]isa.Inst{}
	blocks := map[uint64]*block{entry: {address: entry}}
	for work := []uint64{entry}; len(work) > 0; work = work[1:] {
		address := work[0]
		if _, seen := insts[address]; seen {
			continue
		}
		if address < entry || address-entry >= uint64(len(code)) {
			return nil, fmt.Errorf("control leaves the kernel, for %#x", address)
		}
		inst, err := target.Decode(code[address-entry:])
		if err != nil {
			return nil, fmt.Errorf("at %#x: %w", address, err)
		}
		flow := inst.Flow()
		if flow.Call || flow.Indirect {
			return nil, fmt.Errorf("at %#x: %v: calls and indirect branches are not followed", address, inst)
		}
		insts[address] = inst
		for _, next := range successors(inst, address) {
			if work = append(work, next); flow.Branch {
				blocks[next] = &block{address: next}
			}
		}
	}
	for _, b := range blocks {
		b.fill(insts, blocks)
	}
	var sorted []*block
	for _, address := range slices.Sorted(maps.Keys(blocks)) {
		sorted = append(sorted, blocks[address])
	}
	return sorted, nil
}

// successors returns the addresses of the instructions that may come next.
func successors(inst isa.Inst, address uint64) (next []uint64) {
	if flow := inst.Flow(); flow.FallsThrough() {
		next = append(next, address+uint64(inst.Len()))
	}
	if target, ok := inst.BranchTarget(address); ok && !slices.Contains(next, target) {
		next = append(next, target)
	}
	return next
}

// fill adds instructions until another block starts, or the program ends.
func (b *block) fill(insts map[uint64]isa.Inst, blocks map[uint64]*block) {
	next := []uint64{b.address}
	for len(b.insts) == 0 || len(next) == 1 && blocks[next[0]] == nil {
		inst := insts[next[0]]
		b.insts = append(b.insts, inst)
		next = successors(inst, next[0])
	}
	for _, address := range next {
		b.successors = append(b.successors, blocks[address])
	}
}
