// Package lowering makes the tables that package lower selects from, and has
// package verify mark the patterns that are wrong.
package lowering

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/lower"
	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/internal/extract/meaning"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/extract/patterns"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/verify"
	"github.com/tdgen/tdgen/tdparse"
)

// A Selector lowers calls on one target. It checks a pattern when a call first needs it.
type Selector struct {
	*rules
	target  *isa.Target
	checker *verify.Checker
	checked map[*tdparse.Record]bool
}

// rules is a model's rules, beside the same as plain data.
type rules struct {
	model     *model.Model
	selection *isel.Set
	set       *patterns.Set
	tables    *lower.Tables
}

func read(m *model.Model, anyFeatures bool) (*rules, error) {
	declared := m.Target
	if declared.Class("Lowering") == nil {
		var err error
		if declared, err = load.SharedBuiltin(); err != nil {
			return nil, err
		}
	}
	set, err := patterns.Extract(declared)
	if err != nil {
		return nil, err
	}
	meanings, err := meaning.Read(load.Meanings(), m.Target)
	if err != nil {
		return nil, err
	}
	r := &rules{model: m, selection: isel.Read(m.Target), set: set}
	if err := r.refuseMalformed(); err != nil {
		return nil, err
	}
	set.AddTarget(patterns.Target{Model: m, Patterns: r.selection, Meanings: meanings, AnyFeatures: anyFeatures})
	r.tables = set.Tables()
	return r, nil
}

// refuseMalformed fails for a pattern of the user's that would otherwise be left out without a word.
func (r *rules) refuseMalformed() error {
	for _, p := range r.selection.Patterns {
		if !model.InLLVMTarget(p.Record) && !patterns.IsBuiltin(p.Record) {
			if fault, ok := errors.AsType[*isel.Fault](p.Check()); ok {
				return &tdparse.Diagnostic{Pos: fault.Pos, Severity: tdparse.Error, Message: spell.Printable(fault.Message)}
			}
		}
	}
	return nil
}

func (r *rules) newChecker(ctx context.Context, opts verify.Options) (*verify.Checker, error) {
	opts.Patterns, opts.Instructions, opts.Lowerings = r.selection, r.model.Set, r.set
	return verify.New(ctx, r.model.Target, opts)
}

// check marks the rules of those among some records that are wrong, and reports whether there were any.
func (r *rules) check(ctx context.Context, c *verify.Checker, records map[*tdparse.Record]bool, generation int, place func(tdparse.Pos) string) (bool, error) {
	results, err := c.Run(ctx, func(record *tdparse.Record) bool { return records[record] })
	results = slices.DeleteFunc(results, func(result verify.Result) bool {
		return result.Verdict != verify.Wrong || result.Kind == verify.Commutable
	})
	for _, result := range results {
		message := fmt.Sprintf("%s: passed over a pattern that is wrong on %s: %s", place(result.Pos), result.CPU, result.Summary())
		for i, rule := range r.set.Rules {
			if rule.Origin == result.Record {
				r.tables.Rules[i].Faults = append(r.tables.Rules[i].Faults, lower.Fault{Generation: generation, Message: spell.Printable(message)})
			}
		}
	}
	return len(results) > 0, err
}

// NewSelector returns the selector of a processor with some attrs, for which the model was built.
func NewSelector(ctx context.Context, m *model.Model, cpu, attrs string) (*Selector, error) {
	target, err := isa.NewTarget(&m.Set.Tables, cpu, attrs)
	if err != nil {
		return nil, err
	}
	r, err := read(m, attrs != "")
	if err != nil {
		return nil, err
	}
	checker, err := r.newChecker(ctx, verify.Options{CPUs: []string{cpu}, Attrs: attrs})
	return &Selector{r, target, checker, map[*tdparse.Record]bool{}}, err
}

// Lower is [lower.Tables.Lower].
func (s *Selector) Lower(ctx context.Context, call string, opts lower.Options) (*lower.Code, error) {
	for {
		code, err := s.tables.Lower(s.target, call, opts)
		if err != nil {
			return nil, err
		}
		fresh := map[*tdparse.Record]bool{}
		for i, rule := range s.set.Rules {
			if !s.checked[rule.Origin] && slices.Contains(code.Rules, &s.tables.Rules[i]) {
				fresh[rule.Origin], s.checked[rule.Origin] = true, true
			}
		}
		if wrong, err := s.check(ctx, s.checker, fresh, s.target.Generation(), tdparse.Pos.String); err != nil || !wrong {
			return code, err
		}
	}
}

// Tables returns the rules for all of a model's processors. A pattern is checked
// on the first of them in each generation that its predicates let in.
func Tables(ctx context.Context, m *model.Model) (*lower.Tables, error) {
	r, err := read(m, false)
	if err != nil {
		return nil, err
	}
	type subject struct {
		record     *tdparse.Record
		generation int
	}
	origins, done := map[*tdparse.Record]bool{}, map[subject]bool{}
	for _, rule := range r.set.Rules {
		origins[rule.Origin] = !patterns.IsBuiltin(rule.Origin) // the project's tests check those
	}
	for _, p := range m.Processors() {
		if len(p.Modes) == 0 {
			continue
		}
		generation, records := p.Modes[0].Gen, map[*tdparse.Record]bool{}
		add := func(record *tdparse.Record) {
			if origins[record] && !done[subject{record, generation}] {
				records[record], done[subject{record, generation}] = true, true
			}
		}
		for _, mode := range p.Modes {
			on := r.selection.On(isel.Subtarget{Has: mode.Has, Mode: isel.FloatModes[0]})
			for _, pattern := range r.selection.Patterns {
				if holds, _ := on.Admits(pattern); holds {
					add(pattern.Record)
				}
			}
		}
		for _, record := range m.Target.DerivedFrom("Lowering") {
			add(record)
		}
		if len(records) == 0 {
			continue
		}
		checker, err := r.newChecker(ctx, verify.Options{CPUs: []string{p.Name}, Quick: true})
		if err != nil {
			return nil, err
		}
		// Generated code holds no paths.
		place := func(at tdparse.Pos) string { return fmt.Sprintf("%s:%d", filepath.Base(at.File), at.Line) }
		if _, err := r.check(ctx, checker, records, generation, place); err != nil {
			return nil, err
		}
	}
	return r.tables, nil
}
