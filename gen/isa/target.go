package isa

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/subtarget"
)

// A Target is the instruction set of one processor with one set of features.
// It is safe for concurrent use.
type Target struct {
	tables     *Tables
	name       string
	chip       *subtarget.Chip
	scalars    *scalarMap
	predicates map[string]*Predicate
	holds      []bool  // for each of Tables.PredicateSets
	forms      []*form // in the order in which the decoder tries them
	decoder    decoder

	// Only some programs need these.
	otherHalves func() *Target
	formIndex   func() *formIndex
	foreign     func() *foreignIndex
	transfers   func() map[Op]*Transfer
	groups      func() *groupIndex
	timings     func() map[string]Timing // by Instruction.Schedule
}

// NewTarget returns the target for a processor such as "gfx942", or for a target
// ID such as "gfx942:xnack-". attrs is a comma-separated list of features to
// switch on or off, as in "+wavefrontsize64,-real-true16". From gfx10 the wave
// size defaults to 32.
func NewTarget(tables *Tables, cpu, attrs string) (*Target, error) {
	if tables == nil {
		return nil, errors.New("the tables are nil")
	}
	chip, err := newChip(tables, cpu, attrs)
	if err != nil {
		return nil, err
	}
	t := &Target{tables: tables, name: subtarget.ProcessorOf(cpu), chip: chip, scalars: newScalarMap(chip)}
	t.evaluatePredicates()
	if t.forms, err = t.compileForms(t.has); err != nil {
		return nil, err
	}
	t.decoder = newDecoder(t.forms)
	t.otherHalves = sync.OnceValue(t.newOtherHalves)
	t.formIndex = sync.OnceValue(t.newFormIndex)
	t.foreign = sync.OnceValue(t.newForeignIndex)
	t.transfers = sync.OnceValue(t.indexTransfers)
	t.groups = sync.OnceValue(t.indexGroups)
	t.timings = sync.OnceValue(t.indexTimings)
	return t, nil
}

func newChip(tables *Tables, id, attrs string) (*subtarget.Chip, error) {
	cpu := subtarget.ProcessorOf(id)
	var names []string
	for _, p := range tables.Processors {
		if p.Name != cpu {
			names = append(names, p.Name)
			continue
		}
		implies := make(map[string][]string, len(tables.Features))
		for _, f := range tables.Features {
			implies[f.Name] = f.Implies
		}
		return subtarget.New(implies, id, p.Features, attrs)
	}
	if len(names) <= 8 {
		return nil, fmt.Errorf("unknown processor %q: the tables have [%s]", cpu, strings.Join(names, " "))
	}
	return nil, fmt.Errorf("unknown processor %q%s", cpu, spell.Hint(cpu, slices.Values(names)))
}

func (t *Target) evaluatePredicates() {
	t.predicates = make(map[string]*Predicate, len(t.tables.Predicates))
	holds := make(map[string]bool, len(t.tables.Predicates))
	for i := range t.tables.Predicates {
		p := &t.tables.Predicates[i]
		t.predicates[p.Name] = p
		holds[p.Name] = slices.ContainsFunc(p.AnyOf, t.satisfies)
	}
	t.holds = make([]bool, len(t.tables.PredicateSets))
	for i, set := range t.tables.PredicateSets {
		t.holds[i] = !slices.ContainsFunc(set, func(name string) bool { return !holds[name] })
	}
}

func (t *Target) satisfies(term Term) bool { return t.chip.Satisfies(term.With, term.Without) }

func (t *Target) setHolds(set int) bool { return set >= 0 && set < len(t.holds) && t.holds[set] }

func (t *Target) has(inst *Instruction) bool {
	return t.setHolds(inst.Predicates) && t.chip.NamespaceRank(inst.Namespace) >= 0
}

// compileForms returns the forms of some instructions, in the order in which the decoder tries them.
func (t *Target) compileForms(keep func(*Instruction) bool) ([]*form, error) {
	c := newCompiler(t)
	type ranked struct {
		*form
		order int
	}
	forms := make([]ranked, 0, len(t.tables.Instructions))
	families := map[int][]*form{}
	for i := range t.tables.Instructions {
		inst := &t.tables.Instructions[i]
		if !keep(inst) {
			continue
		}
		l, err := c.layoutOf(inst)
		if err != nil {
			return nil, fmt.Errorf("malformed tables: %s: %w", inst.Record, err)
		}
		f := &form{Instruction: inst, layout: l, name: inst.Mnemonic + inst.Suffix, index: i, widths: l.widths()}
		forms = append(forms, ranked{f, t.decodeOrder(f)})
		if inst.Family != 0 {
			families[inst.Family] = append(families[inst.Family], f)
		}
	}
	slices.SortFunc(forms, func(a, b ranked) int { return cmp.Or(a.order-b.order, a.index-b.index) })
	ordered := make([]*form, len(forms))
	for i, f := range forms {
		f.family = families[f.Family]
		ordered[i] = f.form
	}
	return ordered, nil
}

// decodeOrder ranks overlapping encodings: the longest first, since DPP and
// SDWA reuse source codes of the short forms; then by namespace; then the one
// with the most fixed bits.
func (t *Target) decodeOrder(f *form) int {
	l := f.layout
	fixed := bits.OnesCount64(l.Mask[0]) + bits.OnesCount64(l.Mask[1])
	order := (maxSize-l.Size)<<16 | t.chip.NamespaceRank(f.Namespace)<<8 | (128 - fixed)
	if f.AssembleOnly {
		order |= 1 << 24
	}
	return order
}

// Name returns the processor's name.
func (t *Target) Name() string { return t.name }

// Generation returns the processor's major version, from 6 to 13.
func (t *Target) Generation() int { return t.chip.Gen }

// WaveSize returns the number of lanes, 32 or 64.
func (t *Target) WaveSize() int { return t.chip.WaveSize }

// HasFeature reports whether a feature such as "real-true16" is on.
func (t *Target) HasFeature(name string) bool { return t.chip.Has(name) }

// Instructions yields the target's instructions, each with its index in
// Tables.Instructions, in the order in which the decoder tries them. Those
// that are AssembleOnly come last.
func (t *Target) Instructions() iter.Seq2[int, *Instruction] {
	return func(yield func(int, *Instruction) bool) {
		for _, f := range t.forms {
			if !yield(f.index, f.Instruction) {
				return
			}
		}
	}
}
