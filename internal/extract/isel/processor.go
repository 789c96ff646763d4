package isel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// A Subtarget is a processor's features, and the mode of the function that is compiled for it.
type Subtarget struct {
	Has  func(feature string) bool
	Mode Mode
}

// A Mode is the floating-point environment that a function assumes.
type Mode struct {
	FlushF32, FlushF64F16 bool // denormals become zeros
	IEEE                  bool
}

// FloatModes has each setting of a [Mode] on and off. The first is LLVM's default for a kernel or a function.
var FloatModes = []Mode{{IEEE: true}, {FlushF32: true, FlushF64F16: true}}

// A Processor evaluates the predicates of one Set's patterns for a Subtarget.
type Processor struct {
	Subtarget
	set          *Set
	verdicts     memo[*tdparse.Record, verdict]
	hardwareMode func() *tdparse.Record // nil for the default one
}

type verdict struct {
	holds bool
	err   error
}

// On returns the evaluator for a subtarget.
func (s *Set) On(subtarget Subtarget) *Processor {
	p := &Processor{Subtarget: subtarget, set: s}
	p.hardwareMode = sync.OnceValue(func() *tdparse.Record {
		for _, mode := range s.modes() {
			predicates := record.Defs(mode.Value("Predicates"))
			if holds, _ := p.AllHold(predicates); holds && len(predicates) > 0 {
				return mode
			}
		}
		return nil
	})
	return p
}

// Admits reports whether a pattern's predicates hold. It fails if that depends on C++ whose meaning is not known.
func (p *Processor) Admits(pattern *Pattern) (bool, error) { return p.AllHold(pattern.Predicates) }

// AllHold is [Processor.Admits] for any Predicate records.
func (p *Processor) AllHold(predicates []*tdparse.Record) (holds bool, err error) {
	for _, r := range predicates {
		switch v := p.verdicts.get(r, p.evaluate); {
		case v.err != nil:
			err = v.err
		case !v.holds:
			return false, nil
		}
	}
	return err == nil, err
}

// evaluate goes by a predicate's C++, as the compiler does. Where that is not
// understood, the features that the assembler checks stand in for it.
func (p *Processor) evaluate(predicate *tdparse.Record) verdict {
	code := predicate.Value("CondString").Text()
	hasFeatures := predicate.Value("AssemblerMatcherPredicate").Bool()
	if !hasFeatures || !p.set.builtin {
		if strings.TrimSpace(code) == "" {
			return verdict{holds: true}
		}
		value, err := p.run(code)
		if err == nil {
			return verdict{holds: value != 0}
		}
		if !hasFeatures {
			return verdict{err: fmt.Errorf("the predicate %s cannot be evaluated: %w", title(predicate), err)}
		}
	}
	return verdict{holds: p.meets(predicate.Value("AssemblerCondDag"))}
}

// meets evaluates an expression of all_of, any_of, not and features.
func (p *Processor) meets(v tdparse.Value) bool {
	if feature := v.Record(); feature != nil {
		return p.Has(feature.Value("Name").Text())
	}
	op, args := v.Dag()
	met := 0
	for _, arg := range args {
		if p.meets(arg.Value) {
			met++
		}
	}
	switch op.Record().Name() {
	case "not":
		return met == 0
	case "any_of":
		return met > 0
	}
	return met == len(args)
}

func (s *Set) featuresByField() map[string][]*tdparse.Record {
	fields := map[string][]*tdparse.Record{}
	for _, r := range s.recs.DerivedFrom("SubtargetFeature") {
		if name := strings.ToLower(r.Value("FieldName").Text()); name != "" {
			fields[name] = append(fields[name], r)
		}
	}
	for _, features := range fields {
		slices.SortStableFunc(features, func(a, b *tdparse.Record) int { return cmp.Compare(valueOf(b), valueOf(a)) })
	}
	return fields
}
