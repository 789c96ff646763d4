package vet

import (
	"slices"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/tdparse"
)

// An availability finds patterns that would select an instruction on a processor that lacks it.
type availability struct {
	*vetter
	set     *isel.Set
	modes   []*selectionMode
	byShape func() map[string][]candidate
}

// A selectionMode is one mode of a processor, as patterns' predicates see it.
type selectionMode struct {
	*model.Mode
	processor  string
	predicates []*isel.Processor // in each floating-point mode
	has        map[*model.Instruction]bool
}

type candidate struct {
	isel.Variant
	pattern *isel.Pattern
}

func (v *vetter) newAvailability(set *isel.Set) availability {
	a := availability{vetter: v, set: set}
	for _, p := range v.processors {
		for _, mode := range p.Modes {
			m := &selectionMode{Mode: mode, processor: p.Name, has: map[*model.Instruction]bool{}}
			for _, float := range isel.FloatModes {
				m.predicates = append(m.predicates, set.On(isel.Subtarget{Has: mode.Has, Mode: float}))
			}
			a.modes = append(a.modes, m)
		}
	}
	a.byShape = sync.OnceValue(func() map[string][]candidate {
		all := map[string][]candidate{}
		for _, p := range set.Patterns {
			variants, _ := p.AnyVariants() // a malformed pattern selects nothing
			for _, v := range variants {
				all[shape(v.Source)] = append(all[shape(v.Source)], candidate{v, p})
			}
		}
		return all
	})
	return a
}

func (a availability) check(p *isel.Pattern) {
	// In the built-in definitions an instruction's own pattern applies wherever it is encoded.
	if len(a.modes) == 0 || p.IsOwn() && a.set.Builtin() {
		return
	}
	variants, _ := p.AnyVariants() // it has been checked
	for _, r := range p.Instructions() {
		var lacking onProcessors
		for _, m := range a.modes {
			selects := func(v isel.Variant) bool { return a.reaches(v.Source, m) && !a.isShadowed(candidate{v, p}, m) }
			if a.lacks(m, r) && m.admits(p) && slices.ContainsFunc(variants, selects) {
				lacking = append(lacking, m.processor)
			}
		}
		if lacking = slices.Compact(lacking); len(lacking) > 0 {
			source, _ := p.Sides()
			before := len(a.findings)
			a.report(PatternPredicate, about(p.Record, r), "the pattern's predicates hold on %s, where there is no %s%s",
				lacking, instset.OpOf(r), subject(source))
			if len(a.findings) > before && model.InLLVMTarget(p.Record) {
				a.findings[before].family = strings.Join(lacking, " ")
			}
		}
	}
}

func (a availability) lacks(m *selectionMode, r *tdparse.Record) bool {
	inst := a.Instruction(instset.OpOf(r))
	if inst == nil || len(inst.Entries) == 0 || !slices.Contains(inst.Records, r) {
		return false // LLVM's C++ expands it
	}
	has, known := m.has[inst]
	if !known {
		has = slices.ContainsFunc(inst.Entries, m.HasEntry)
		m.has[inst] = has
	}
	return !has
}

func (m *selectionMode) admits(p *isel.Pattern) bool {
	return slices.ContainsFunc(m.predicates, func(on *isel.Processor) bool {
		holds, _ := on.Admits(p) // C++ that is not understood may well rule it out
		return holds
	})
}

// reaches reports whether a source can get as far as selection.
func (a availability) reaches(source *isel.Node, m *selectionMode) bool {
	reaches := a.set.Builtin() || source.IsLegal(m.Has)
	source.Walk(func(n *isel.Node) {
		if n.Kind == isel.Intrinsic {
			reaches = reaches && catalog.Features(n.Record.Value("TargetFeatures").Text()).HoldOn(m.Mode)
		}
	})
	return reaches
}

// isShadowed reports whether another pattern, whose instructions are there, takes all that c would match.
func (a availability) isShadowed(c candidate, m *selectionMode) bool {
	return slices.ContainsFunc(a.byShape()[shape(c.Source)], func(other candidate) bool {
		order := other.Compare(c.Variant)
		return (order < 0 || order == 0 && tdparse.DeclarationOrder(other.pattern.Record, c.pattern.Record) < 0) &&
			m.admits(other.pattern) && covers(other.Source, c.Source) &&
			!slices.ContainsFunc(other.pattern.Instructions(), func(r *tdparse.Record) bool { return a.lacks(m, r) })
	})
}

// shape is the operations and types of a source, without its names and conditions.
func shape(n *isel.Node) string {
	if n.Kind == isel.Variable || n.Kind == isel.Complex {
		return n.Type().Name
	}
	parts := []string{n.Record.Name(), n.Type().Name}
	for _, arg := range n.Args {
		parts = append(parts, shape(arg))
	}
	return "(" + strings.Join(parts, " ") + ")"
}

// covers reports whether the first of two sources of one shape asks for nothing that the second does not.
func covers(general, special *isel.Node) bool {
	for _, p := range general.Predicates {
		if !slices.ContainsFunc(special.Predicates, func(q isel.Predicate) bool { return p.Fragment == q.Fragment }) {
			return false
		}
	}
	return general.Kind == isel.Variable || general.Kind == isel.Complex ||
		general.Int == special.Int && slices.EqualFunc(general.Args, special.Args, covers)
}
