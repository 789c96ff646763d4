package isa

import "math/bits"

// A decoder is a trie over the first word. Its leaves list, in order, the few
// forms that remain possible.
type decoder struct {
	nodes      []node // nodes[0] is the root
	candidates []candidate
}

// A node with a mask has a child at first+(word>>shift&mask). One without is a
// leaf with count candidates from first.
type node struct {
	first, count uint32
	mask, shift  uint32
}

type candidate struct {
	mask, bits [2]uint64
	form       *form
	layout     *layout // the form's, or nil if its family decides
}

// The root branches on the bits that tell the formats apart.
const (
	rootShift = 23
	rootMask  = 1<<(32-rootShift) - 1
)

func newDecoder(forms []*form) decoder {
	all := make([]candidate, 0, len(forms))
	for _, f := range forms {
		if m := f.layout.Mask; !f.AssembleOnly {
			c := candidate{mask: m, bits: [2]uint64{f.Bits[0] & m[0], f.Bits[1] & m[1]}, form: f}
			c.mask[0] |= f.unseenHalves()
			if f.family == nil {
				c.layout = f.layout
			}
			all = append(all, c)
		}
	}
	d := decoder{nodes: make([]node, 1), candidates: make([]candidate, 0, len(all))}
	d.branch(0, all, rootShift, rootMask)
	return d
}

// branch makes a node branch on some bits.
func (d *decoder) branch(at int, set []candidate, shift, mask uint32) {
	groups := divide(set, shift, mask)
	first := len(d.nodes)
	d.nodes[at] = node{first: uint32(first), mask: mask, shift: shift}
	d.nodes = append(d.nodes, make([]node, len(groups))...)
	for i, group := range groups {
		if shift, mask := distinguishingBits(group); mask != 0 {
			d.branch(first+i, group, shift, mask)
			continue
		}
		d.nodes[first+i] = node{first: uint32(len(d.candidates)), count: uint32(len(group))}
		d.candidates = append(d.candidates, group...)
	}
}

// divide groups candidates by some bits of their first word. One that leaves
// any of them free is in every group that it can match.
func divide(set []candidate, shift, mask uint32) [][]candidate {
	each := func(visit func(group uint32, c *candidate)) {
		for i := range set {
			c := &set[i]
			fixed, free := uint32(c.bits[0])>>shift&mask, ^uint32(c.mask[0])>>shift&mask
			for sub := free; ; sub = (sub - 1) & free {
				if visit(fixed|sub, c); sub == 0 {
					break
				}
			}
		}
	}
	// Counting first lets all the groups share one allocation.
	sizes, total := make([]int, mask+1), 0
	each(func(group uint32, _ *candidate) { sizes[group], total = sizes[group]+1, total+1 })
	groups, room := make([][]candidate, mask+1), make([]candidate, total)
	for group, size := range sizes {
		groups[group], room = room[:0:size], room[size:]
	}
	each(func(group uint32, c *candidate) { groups[group] = append(groups[group], *c) })
	return groups
}

// distinguishingBits returns the highest run of at most 8 bits that every
// candidate fixes and that tells some apart.
func distinguishingBits(set []candidate) (shift, mask uint32) {
	if len(set) <= 2 {
		return 0, 0
	}
	common, differ := ^uint32(0), uint32(0)
	for _, c := range set {
		common &= uint32(c.mask[0])
		differ |= uint32(c.bits[0] ^ set[0].bits[0])
	}
	if differ &= common; differ == 0 {
		return 0, 0
	}
	top := uint32(bits.Len32(differ))
	run := min(uint32(bits.LeadingZeros32(^(common << (32 - top)))), 8)
	shift = top - run + uint32(bits.TrailingZeros32(differ>>(top-run)))
	return shift, 1<<(top-shift) - 1
}

func (d *decoder) lookup(word uint32) []candidate {
	n := &d.nodes[1+word>>rootShift]
	for n.mask != 0 {
		n = &d.nodes[n.first+word>>(n.shift&31)&n.mask]
	}
	return d.candidates[n.first : n.first+n.count]
}
