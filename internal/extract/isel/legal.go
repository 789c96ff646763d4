package isel

import (
	"slices"
	"strings"
)

// A guard is a feature that LLVM's C++ tests before it lets a node reach selection.
type guard struct {
	node    string // an Opcode, or an intrinsic's record
	bits    int    // of the result, if they matter
	feature string
	without bool // the node is there only without the feature
}

var guards = []guard{
	{node: "ISD::FMAD", bits: 16, feature: "gfx10-insts", without: true},
	{node: "ISD::PREFETCH", feature: "gfx12-insts"},
	{node: "ISD::LOAD", bits: 96, feature: "scalar-dwordx3-loads"},
	{node: "AMDGPUISD::SBUFFER_LOAD", bits: 96, feature: "scalar-dwordx3-loads"},
	{node: "AMDGPUISD::BUFFER_LOAD_FORMAT_D16", feature: "16-bit-insts"},
	{node: "AMDGPUISD::TBUFFER_LOAD_FORMAT_D16", feature: "16-bit-insts"},
	{node: "int_amdgcn_s_barrier", feature: "gfx12-insts", without: true},
}

// IsLegal reports whether the source of an AMDGPU pattern can still be there once LLVM's C++ has
// legalised a function for some features. Patterns leave out the predicates that this implies.
func (n *Node) IsLegal(has func(feature string) bool) bool {
	legal := true
	n.Walk(func(n *Node) {
		opcode, t := n.Record.Value("Opcode").Text(), n.Type()
		legal = legal && !slices.ContainsFunc(guards, func(g guard) bool {
			return (g.node == opcode || g.node == n.Record.Name()) && (g.bits == 0 || g.bits == t.Bits) && has(g.feature) == g.without
		})
		if t.ElementBits() == 16 {
			// Without packed instructions a vector is moved whole, but computed an element at a time.
			isPacked := t.Count > 0 && strings.HasPrefix(opcode, "ISD::") && len(n.Args) > 0 && n.Args[0].Type() == t
			legal = legal && has("16-bit-insts") && (!isPacked || has("vop3p"))
		}
		// This fragment matches no condition code.
		legal = legal && !slices.ContainsFunc(n.Predicates, func(p Predicate) bool { return p.Fragment.Name() == "COND_NULL" })
	})
	return legal
}
