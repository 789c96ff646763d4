package show

import (
	"cmp"
	"slices"

	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/tdparse"
)

func (src *Source) readPatterns(recs *tdparse.Records) {
	src.patterns, src.giving = isel.Read(recs), map[string][]*isel.Pattern{}
	for _, p := range src.patterns.Patterns {
		for _, inst := range p.Instructions() {
			src.giving[inst.Name()] = append(src.giving[inst.Name()], p)
		}
	}
}

// A storedPattern is a Selection in an Index. Many share one list of processors.
type storedPattern struct {
	Selection
	Guard int // in the Index's Guards
}

// A patternLister finds the patterns of instructions, and the processors that may use each.
type patternLister struct {
	src        *Source
	index      *Index
	evaluators [][]*isel.Processor // for each processor of the index, one for each of its modes
	holds      map[*tdparse.Record][]bool
	guards     map[tdparse.Value]int
}

func newPatternLister(src *Source, x *Index) *patternLister {
	l := &patternLister{src: src, index: x, holds: map[*tdparse.Record][]bool{}, guards: map[tdparse.Value]int{}}
	if src.patterns == nil {
		return l
	}
	for i, p := range x.Processors {
		var modes []func(feature string) bool
		if src.model.Target == nil {
			modes = append(modes, func(feature string) bool { return slices.Contains(p.Features, feature) })
		} else {
			for _, mode := range src.processors()[i].Modes {
				modes = append(modes, mode.Has)
			}
		}
		var evaluators []*isel.Processor
		for _, has := range modes {
			for _, float := range []isel.Mode{{IEEE: true}, {FlushF32: true, FlushF64F16: true}} {
				evaluators = append(evaluators, src.patterns.On(isel.Subtarget{Has: has, Mode: float}))
			}
		}
		l.evaluators = append(l.evaluators, evaluators)
	}
	return l
}

// list returns the patterns whose results have one of some instructions, the simplest results first.
func (l *patternLister) list(records []string) (stored []storedPattern) {
	var patterns []*isel.Pattern
	for _, name := range records {
		patterns = append(patterns, l.src.giving[name]...)
	}
	slices.SortFunc(patterns, func(a, b *isel.Pattern) int { return tdparse.DeclarationOrder(a.Record, b.Record) })
	for _, p := range slices.Compact(patterns) {
		source, result := p.Sides()
		stored = append(stored, storedPattern{Selection{Source: source, Result: result, Conditions: orEmpty(p.Conditions()), Location: place(p.Pos())}, l.guard(p)})
	}
	slices.SortStableFunc(stored, func(a, b storedPattern) int { return cmp.Compare(len(a.Result), len(b.Result)) })
	return stored
}

func (l *patternLister) guard(p *isel.Pattern) int {
	key := p.Record.Value("Predicates")
	number, known := l.guards[key]
	if !known {
		var names []string
		for i, processor := range l.index.Processors {
			if !slices.ContainsFunc(p.Predicates, func(r *tdparse.Record) bool { return !l.mayHold(r)[i] }) {
				names = append(names, processor.Name)
			}
		}
		number = l.index.Guards.addJSON(names)
		l.guards[key] = number
	}
	return number
}

// mayHold says for each processor whether a predicate holds in some mode. One that cannot be evaluated may.
func (l *patternLister) mayHold(predicate *tdparse.Record) []bool {
	if l.holds[predicate] == nil {
		for _, modes := range l.evaluators {
			l.holds[predicate] = append(l.holds[predicate], slices.ContainsFunc(modes, func(on *isel.Processor) bool {
				holds, err := on.AllHold([]*tdparse.Record{predicate})
				return holds || err != nil
			}))
		}
	}
	return l.holds[predicate]
}

// selections returns the patterns of an instruction that are in view.
func (v view) selections(e Entry, processors []string) []Selection {
	list, guards := []Selection{}, map[int][]string{}
	for _, p := range getJSON[[]storedPattern](&v.Patterns, e.Patterns) {
		if guards[p.Guard] == nil {
			guards[p.Guard] = slices.DeleteFunc(v.keep(getJSON[[]string](&v.Guards, p.Guard)), func(name string) bool { return !slices.Contains(processors, name) })
		}
		if p.Processors = guards[p.Guard]; v.cpu == "" || len(p.Processors) > 0 {
			list = append(list, p.Selection)
		}
	}
	return list
}
