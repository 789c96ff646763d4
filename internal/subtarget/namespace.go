package subtarget

import "strings"

// A namespace applies to some generations, and may need a feature as well.
type namespace struct {
	first, last int
	feature     string
	rank        int
}

// Where encodings overlap, a namespace of lower rank wins.
const (
	rankOverride = iota * 3
	rankExtension
	rankRevision
	rankBase
	rankLast
)

var namespaces = map[string]namespace{
	"GFX6":           {6, 6, "", rankRevision},
	"GFX7":           {7, 7, "", rankRevision},
	"GFX6GFX7":       {6, 7, "", rankBase},
	"GFX8":           {8, 9, "", rankBase},
	"GFX80_UNPACKED": {8, 8, "unpacked-d16-vmem", rankOverride},
	"GFX9":           {9, 9, "", rankBase - 1},
	"GFX9_DL":        {9, 9, "fma-mix-insts", rankOverride},
	"GFX90A":         {9, 9, "gfx90a-insts", rankRevision},
	"GFX940":         {9, 9, "gfx940-insts", rankExtension},
	"GFX950":         {9, 9, "gfx950-insts", rankOverride},
	"GFX10":          {10, 10, "", rankBase},
	"GFX10_B":        {10, 13, "gfx10_b-encoding", rankOverride},
	"GFX11":          {11, 11, "", rankBase},
	"GFX1170":        {11, 11, "gfx11-7-insts", rankRevision},
	"GFX12":          {12, 12, "", rankBase},
	"GFX1250":        {12, 12, "gfx1250-insts", rankRevision},
	"GFX13":          {13, 13, "", rankBase},
}

// lookup also understands the companions of a namespace, which follow it in rank.
func lookup(name string) (namespace, bool) {
	base, fake16 := strings.CutSuffix(name, "_FAKE16")
	base, wave64 := strings.CutSuffix(base, "W64")
	ns, ok := namespaces[base]
	switch {
	case fake16:
		ns.rank++
	case wave64:
		ns.rank += 2
	}
	return ns, ok
}

// NamespaceRank orders the decoder namespaces, lowest first. It is negative
// for one that does not apply, which matters because predicates alone let in
// instructions of other generations. One that it does not know applies everywhere.
func (c *Chip) NamespaceRank(name string) int {
	switch ns, ok := lookup(name); {
	case !ok, c.Gen < 8 && name == "GFX8": // which has the images of gfx6 and gfx7 too
		return rankLast
	case c.Gen < ns.first || c.Gen > ns.last || ns.feature != "" && !c.Has(ns.feature):
		return -1
	default:
		return ns.rank
	}
}

// NamespaceGeneration returns the first generation that a namespace is for, or 0.
func NamespaceGeneration(name string) int {
	ns, _ := lookup(name)
	return ns.first
}

// GenerationsFrom returns how many generations the chip is from those that a namespace is for.
func (c *Chip) GenerationsFrom(name string) int {
	ns, ok := lookup(name)
	if !ok {
		return 0
	}
	return max(ns.first-c.Gen, c.Gen-ns.last, 0)
}
