package isa

import (
	"cmp"
	"slices"
	"strings"
)

// A foreignIndex knows the instructions that the target lacks.
type foreignIndex struct {
	byMnemonic map[string]*Absent
	byWord     map[uint64]*foreign // by mask<<32 | bits
	masks      []uint32
}

type foreign struct {
	Absent
	distance int // how many features the target is from having it
}

func (t *Target) newForeignIndex() *foreignIndex {
	distances := make([]int, len(t.tables.PredicateSets))
	for set := range distances {
		on, off := t.missing(set)
		distances[set] = len(on) + len(off)
	}
	var all []*foreign
	add := func(a Absent) {
		if a.Predicates >= 0 && a.Predicates < len(distances) {
			all = append(all, &foreign{a, distances[a.Predicates]})
		}
	}
	for _, a := range t.tables.Absent {
		add(a)
	}
	for i := range t.tables.Instructions {
		inst := &t.tables.Instructions[i]
		if !t.has(inst) && !inst.PartlyListed && inst.Layout >= 0 && inst.Layout < len(t.tables.Layouts) {
			mask := uint32(t.tables.Layouts[inst.Layout].Mask[0])
			add(Absent{inst.Mnemonic, mask, uint32(inst.Bits[0]) & mask, inst.Predicates})
		}
	}
	x := &foreignIndex{byMnemonic: map[string]*Absent{}, byWord: map[uint64]*foreign{}}
	// The nearest go in last, and so stay.
	slices.SortStableFunc(all, func(a, b *foreign) int { return b.distance - a.distance })
	for _, f := range all {
		x.byMnemonic[f.Mnemonic] = &f.Absent
		x.byWord[uint64(f.Mask)<<32|uint64(f.Bits)] = f
		if f.Mask != 0 && !slices.Contains(x.masks, f.Mask) {
			x.masks = append(x.masks, f.Mask)
		}
	}
	return x
}

// matching returns the nearest instruction that starts with a word, or nil.
func (x *foreignIndex) matching(word uint32) *Absent {
	var best *foreign
	for _, mask := range x.masks {
		if f := x.byWord[uint64(mask)<<32|uint64(word&mask)]; f != nil && (best == nil || f.distance < best.distance) {
			best = f
		}
	}
	if best == nil {
		return nil
	}
	return &best.Absent
}

// missing returns the fewest features to switch on and off for a predicate set to hold.
func (t *Target) missing(set int) (on, off []string) {
	for _, name := range t.tables.PredicateSets[set] {
		p := t.predicates[name]
		if p == nil || len(p.AnyOf) == 0 {
			continue
		}
		var gaps []Term
		for _, term := range p.AnyOf {
			gaps = append(gaps, Term{
				With:    slices.DeleteFunc(slices.Clone(term.With), t.HasFeature),
				Without: slices.DeleteFunc(slices.Clone(term.Without), func(f string) bool { return !t.HasFeature(f) }),
			})
		}
		gap := slices.MinFunc(gaps, func(a, b Term) int {
			return cmp.Compare(len(a.With)+len(a.Without), len(b.With)+len(b.Without))
		})
		on, off = append(on, gap.With...), append(off, gap.Without...)
	}
	slices.Sort(on)
	slices.Sort(off)
	return slices.Compact(on), slices.Compact(off)
}

func (t *Target) errUnsupported(a *Absent) *Error {
	// Features named after a generation would only repeat that the processor is the wrong one.
	on, _ := t.missing(a.Predicates)
	on = slices.DeleteFunc(on, func(f string) bool { return strings.HasPrefix(f, "gfx") || strings.HasPrefix(f, "gcn") })
	if len(on) == 0 {
		return errorf(ErrUnsupported, "%s is not supported on %s", a.Mnemonic, t.name)
	}
	return errorf(ErrUnsupported, "%s is not supported on %s: it needs target feature %s", a.Mnemonic, t.name, strings.Join(on, ","))
}
