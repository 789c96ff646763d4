package verify

import (
	"cmp"
	"context"
	"crypto/sha256"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tdgen/tdgen/tdparse"
)

// A subject is a record to check on each processor. It is not safe for concurrent use.
type subject struct {
	*Checker
	heading func() Result // what all its results share
	details func() string // what else of it a patch may change
	try     func(*trial, []*chip)
	// alike reports whether it applies in the same way on two chips, apart from what a trial notes itself.
	alike func(a, b *chip) bool

	unchanged bool // since the old tree, so it is not worth the solver's time
	trials    []*trial
}

func (s *subject) key() string         { return string(s.heading().Kind) + " " + s.heading().Key }
func (s *subject) fingerprint() digest { return sha256.Sum256([]byte(s.key() + "\x00" + s.details())) }

func (c *Checker) subjects(keep func(*tdparse.Record) bool) (subjects []*subject) {
	if keep == nil {
		keep = func(*tdparse.Record) bool { return true }
	}
	for _, p := range c.patterns.Patterns {
		if keep(p.Record) {
			subjects = append(subjects, c.patternSubject(p))
		}
	}
	if !c.opts.Quick {
		subjects = append(subjects, c.commutations(keep)...)
	}
	for _, rule := range c.lowerings {
		if keep(rule.Origin) {
			subjects = append(subjects, c.loweringSubject(rule))
		}
	}
	return subjects
}

// run returns the verdict on a processor, or the zero Result if the subject is not for it.
func (s *subject) run(ctx context.Context, cpu *processor) (Result, error) {
	chips, err := cpu.chips()
	if err != nil {
		return Result{}, err
	}
	// Most of a generation's processors differ in nothing that a trial looks at.
	at := slices.IndexFunc(s.trials, func(t *trial) bool {
		return slices.EqualFunc(t.chips, chips, func(a, b *chip) bool { return t.sawNoDifference(a, b) && s.alike(a, b) })
	})
	if at >= 0 {
		return s.trials[at].conclude(s.heading(), cpu), nil
	}
	t := s.newTrial(ctx, chips)
	if s.unchanged {
		t.solver = nil
	}
	if s.try(t, chips); !t.applies || t.err != nil {
		return Result{}, t.err
	}
	if t.examined = nil; t.cases > 0 && t.counterexample == nil {
		s.trials = append(s.trials, t)
	}
	return t.conclude(s.heading(), cpu), nil
}

// runAll returns a result for each subject.
func runAll(ctx context.Context, cpu *processor, subjects []*subject) ([]Result, error) {
	results, errs := make([]Result, len(subjects)), make([]error, len(subjects))
	var next atomic.Int64
	var failed atomic.Bool
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for !failed.Load() && ctx.Err() == nil {
				i := int(next.Add(1)) - 1
				if i >= len(subjects) {
					return
				}
				if results[i], errs[i] = subjects[i].run(ctx, cpu); errs[i] != nil {
					failed.Store(true)
				}
			}
		})
	}
	workers.Wait()
	return results, cmp.Or(ctx.Err(), cmp.Or(errs...))
}
