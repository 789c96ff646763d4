package model

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/subtarget"
	"github.com/tdgen/tdgen/tdparse"
)

// A Processor is a value of -mcpu, in each mode that it can be put in.
type Processor struct {
	Name   string
	Record *tdparse.Record
	Modes  []*Mode // the default one first
}

// A Mode is a processor with one wave size and one way to name 16-bit values.
type Mode struct {
	*subtarget.Chip
	holds []bool // for each of the tables' predicate sets
}

// Processors returns the processors in the order of the tables. It is far
// cheaper than an isa.Target for each.
func (m *Model) Processors() []*Processor { return processorsOf(m.Set) }

func processorsOf(set *instset.Set) []*Processor {
	tables := &set.Tables
	var processors []*Processor
	for i, p := range set.Processors {
		processor := &Processor{Name: tables.Processors[i].Name, Record: p.Record}
		for _, chip := range p.Modes {
			processor.Modes = append(processor.Modes, newMode(tables, chip))
		}
		processors = append(processors, processor)
	}
	return processors
}

// FindProcessor returns the processor that has a name.
func FindProcessor(processors []*Processor, name string) (*Processor, error) {
	if at := slices.IndexFunc(processors, func(p *Processor) bool { return p.Name == name }); at >= 0 {
		return processors[at], nil
	}
	return nil, fmt.Errorf("unknown processor %q%s", name, spell.Hint(name, slices.Values(Names(processors, nil))))
}

// Names returns the names of the processors that pass a test, or of all for nil.
func Names(processors []*Processor, test func(*Processor) bool) []string {
	names := []string{}
	for _, p := range processors {
		if test == nil || test(p) {
			names = append(names, p.Name)
		}
	}
	return names
}

func newMode(tables *isa.Tables, chip *subtarget.Chip) *Mode {
	holds := map[string]bool{}
	for _, p := range tables.Predicates {
		holds[p.Name] = slices.ContainsFunc(p.AnyOf, func(t isa.Term) bool { return chip.Satisfies(t.With, t.Without) })
	}
	mode := &Mode{Chip: chip}
	for _, set := range tables.PredicateSets {
		mode.holds = append(mode.holds, !slices.ContainsFunc(set, func(name string) bool { return !holds[name] }))
	}
	return mode
}

// HasFeature makes a Mode a catalog.FeatureSet.
func (m *Mode) HasFeature(name string) bool { return m.Has(name) }

// HasEntry reports whether the mode has one of the tables' instructions.
func (m *Mode) HasEntry(e *Entry) bool {
	return m.holds[e.Predicates] && m.NamespaceRank(e.Namespace) >= 0
}

// HasEntry reports whether any mode has one of the tables' instructions.
func (p *Processor) HasEntry(e *Entry) bool {
	return slices.ContainsFunc(p.Modes, func(m *Mode) bool { return m.HasEntry(e) })
}

// HasInstruction reports whether any mode has any encoding of an instruction.
func (p *Processor) HasInstruction(inst *Instruction) bool {
	return slices.ContainsFunc(inst.Entries, p.HasEntry)
}

// Meets reports whether any mode meets a feature expression.
func (p *Processor) Meets(features catalog.Features) bool {
	return slices.ContainsFunc(p.Modes, func(m *Mode) bool { return features.HoldOn(m) })
}

// FeaturesOf returns the features that a processor has by default, sorted.
func (m *Model) FeaturesOf(p *Processor) []string {
	var names []string
	for _, f := range m.Set.Tables.Features {
		if p.Modes[0].Has(f.Name) {
			names = append(names, f.Name)
		}
	}
	slices.Sort(names)
	return names
}
