package mc

import (
	"cmp"
	"math/bits"
	"slices"
)

// A tree narrows a word down to the few forms that it may be, by looking at a
// run of its bits at each level.
type tree struct {
	nodes []node
	forms []*form // those of each leaf, best first
}

// A node with a mask has a child for each value of the masked bits, from
// nodes[first] on. Any other is a leaf, and has forms[first:][:count].
type node struct {
	first, count uint32
	shift, mask  uint8
}

func (t *tree) find(w word) *form {
	n := t.nodes[0]
	for n.mask != 0 {
		n = t.nodes[n.first+uint32(uint8(w.lo>>(n.shift&63))&n.mask)]
	}
next:
	for _, f := range t.forms[n.first:][:n.count] {
		if w.and(f.mask) != f.fixed {
			continue
		}
		for _, field := range f.checked {
			if !field.validIn(w) {
				continue next
			}
		}
		return f
	}
	return nil
}

// newTree returns the tree of the decodable forms that keep accepts.
func (m *Machine) newTree(keep func(*form) bool) tree {
	var forms []*form
	for _, list := range [...][]form{m.forms, m.undescribed} {
		for i := range list {
			if f := &list[i]; !f.NeverDecoded && keep(f) && (f.refusal == nil || f.missing == nil) {
				forms = append(forms, f)
			}
		}
	}
	slices.SortStableFunc(forms, func(a, b *form) int {
		return cmp.Or(b.rank()-a.rank(), b.mask.count()-a.mask.count(), trueFirst(a.preferred, b.preferred),
			len(b.checked)-len(a.checked), len(b.Requires)-len(a.Requires))
	})
	b := treeBuilder{tree: tree{nodes: make([]node, 1)}, copies: copiesPerForm * len(forms)}
	b.grow(0, forms, 0)
	return b.tree
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// A form goes to both sides of a bit that it does not fix. This many copies of
// each, on average, keep a tree's size in step with its target's.
const copiesPerForm = 8

type treeBuilder struct {
	tree
	copies int // how many may still be made
}

func (b *treeBuilder) grow(at int, forms []*form, tested uint64) {
	shift, width := sharedRun(forms, tested)
	if width == 0 {
		shift, width = b.likeliestBit(forms, tested)
	}
	if width == 0 {
		b.nodes[at] = node{first: uint32(len(b.forms)), count: uint32(len(forms))}
		b.forms = append(b.forms, forms...)
		return
	}
	mask, first := uint64(1)<<width-1, len(b.nodes)
	b.nodes[at] = node{first: uint32(first), shift: uint8(shift), mask: uint8(mask)}
	b.nodes = append(b.nodes, make([]node, mask+1)...)
	children := make([][]*form, mask+1)
	for _, f := range forms {
		value := f.fixed.lo >> shift & mask
		children[value] = append(children[value], f)
		if f.mask.lo>>shift&mask == 0 {
			children[1] = append(children[1], f)
		}
	}
	for i, child := range children {
		b.grow(first+i, child, tested|mask<<shift)
	}
}

// sharedRun returns the run of up to 8 bits that every form fixes, and that
// has the most bits on which they differ.
func sharedRun(forms []*form, tested uint64) (shift, width int) {
	shared, differing := ^tested, uint64(0)
	for _, f := range forms {
		shared &= f.mask.lo
		differing |= f.fixed.lo ^ forms[0].fixed.lo
	}
	best := 0
	for starts := differing & shared; starts != 0; starts &= starts - 1 {
		start := bits.TrailingZeros64(starts)
		length := min(bits.TrailingZeros64(^(shared >> start)), 8)
		useful := differing >> start & (1<<length - 1)
		if n := bits.OnesCount64(useful); n > best {
			best, shift, width = n, start, bits.Len64(useful)
		}
	}
	return shift, width
}

// likeliestBit returns the bit that splits forms best, though not all fix it.
func (b *treeBuilder) likeliestBit(forms []*form, tested uint64) (shift, width int) {
	const fewEnough = 3
	if len(forms) <= fewEnough {
		return 0, 0
	}
	best, copies := 0, 0
	for left := ^tested; left != 0; left &= left - 1 {
		bit := bits.TrailingZeros64(left)
		var fixedTo [2]int
		for _, f := range forms {
			fixedTo[f.fixed.lo>>bit&1] += int(f.mask.lo >> bit & 1)
		}
		free := len(forms) - fixedTo[0] - fixedTo[1]
		if score := fixedTo[0] + fixedTo[1]; score > best && fixedTo[0] > 0 && fixedTo[1] > 0 && free <= b.copies {
			best, copies, shift, width = score, free, bit, 1
		}
	}
	b.copies -= copies
	return shift, width
}
