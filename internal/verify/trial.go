package verify

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/meaning"
)

// A skip is the error for something that cannot be checked.
type skip struct {
	about, reason string
	// local says that it holds for one subtarget or one choice of constants, and others may be checked.
	local bool
}

func (s *skip) Error() string { return s.about + ": " + s.reason }

// A trial gathers what is found about one record on one processor, over its
// subtargets, modes, variants and choices of constants.
type trial struct {
	*Checker
	ctx    context.Context
	solver *solver
	evidence
	applies bool
	err     error

	malformed      string
	counterexample *Counterexample
	skipped        *skip // a part could not be checked
	unmet          *skip // why a part had nothing to check
	met            bool  // some input met the conditions
	unproved       string
	solverTime     time.Duration // that is left
	cases          int

	examined   map[any]*chip // where each variant was first met
	operations map[isa.Op]bool
}

// evidence is what a trial has asked about its chips.
type evidence struct {
	chips             []*chip
	features, pseudos []string
}

func note(names *[]string, name string) {
	if !slices.Contains(*names, name) {
		*names = append(*names, name)
	}
}

// sawNoDifference reports whether one of the trial's chips and another would have given it the same answers.
func (e *evidence) sawNoDifference(a, b *chip) bool {
	x, y := a.machine.Processor(), b.machine.Processor()
	return a.attrs == b.attrs && x.Processor == y.Processor && x.Lanes == y.Lanes &&
		!slices.ContainsFunc(e.features, func(name string) bool { return x.HasFeature(name) != y.HasFeature(name) }) &&
		!slices.ContainsFunc(e.pseudos, func(name string) bool { return a.encodings[name].real() != b.encodings[name].real() })
}

func (c *Checker) newTrial(ctx context.Context, chips []*chip) *trial {
	return &trial{
		Checker: c, ctx: ctx, solver: c.solver, evidence: evidence{chips: chips},
		solverTime: c.opts.TimeLimit, examined: map[any]*chip{}, operations: map[isa.Op]bool{},
	}
}

func (t *trial) isOver() bool { return t.err != nil || t.counterexample != nil || t.malformed != "" }

func (t *trial) isProving() bool { return t.solver != nil && t.unproved == "" && t.skipped == nil }

func (t *trial) skip(s *skip) {
	if t.applies = true; s.local {
		t.unmet = cmp.Or(t.unmet, s)
	} else {
		t.skipped = cmp.Or(t.skipped, s)
	}
}

// report records why a problem could not be stated.
func (t *trial) report(err error) {
	var s *skip
	var missing *meaning.MissingError
	switch {
	case errors.As(err, &s):
		t.skip(s)
	case errors.As(err, &missing):
		t.skip(&skip{about: missing.What, reason: missing.Why})
	default:
		t.err = err
	}
}

func (t *trial) conclude(r Result, cpu *processor) Result {
	r.CPU = cpu.name
	switch {
	case t.counterexample != nil || t.malformed != "":
		r.Verdict, r.Counterexample, r.Reason = Wrong, t.counterexample, t.malformed
	case t.skipped != nil || !t.met:
		why := cmp.Or(t.skipped, t.unmet, &skip{reason: "no input that was tried meets its conditions"})
		r.Verdict, r.About, r.Reason = Skipped, why.about, why.reason
	case t.isProving():
		r.Verdict = Proved
	default:
		r.Verdict, r.Reason = Tested, t.unproved
	}
	if r.Verdict == Proved || r.Verdict == Tested {
		r.Operations = slices.Sorted(maps.Keys(t.operations))
	}
	return r
}

// How many inputs are tried. A variant gets the most where it first applies, with its plainest constants.
const (
	thoroughInputs = 1 << 13
	otherInputs    = 1 << 10
	quickInputs    = 1 << 9
	fewestInputs   = 1 << 8

	mostProvedCases = 1 << 12
)

// examine checks one variant, of so many, on a chip and in a mode. It reports whether another mode could matter.
func (t *trial) examine(ch *chip, mode uint32, variant any, variants int, state func(*problem) error) (modal bool) {
	if t.applies = true; t.isOver() || t.opts.Quick && t.examined[variant] != nil {
		return false
	}
	choices := new(choices)
	first, err := t.state(ch, mode, choices, state)
	if err != nil {
		t.report(err)
		return false
	}
	home := t.examined[variant]
	inputs := otherInputs
	if home == nil {
		inputs = thoroughInputs
	}
	if t.opts.Quick {
		inputs = quickInputs
	}
	t.settle(first, max(inputs/variants, fewestInputs), inputs == thoroughInputs && variants <= 2)
	if t.isOver() || first.met.Is(0) && len(choices.all) == 0 {
		return first.UsedMode
	}
	if home == nil && !first.met.Is(0) {
		if t.examined[variant] = ch; t.opts.Quick {
			return false
		}
	}
	if t.isProving() && (!choices.areComplete() || t.cases+choices.count() > mostProvedCases) {
		t.unproved = "it has too many constants to try them all"
	}
	tried := choices.sample(variants, home == nil)
	for i, picks := range choices.others(tried, t.isProving) {
		choices.picks = picks
		p, err := t.state(ch, mode, choices, state)
		switch {
		case err != nil:
			t.report(err)
		case i < len(tried):
			t.settle(p, max(otherInputs/variants/2, fewestInputs), false)
		default:
			t.settle(p, 0, false)
		}
		if t.isOver() {
			break
		}
	}
	// Another subtarget's instructions are the same, whatever the mode.
	return first.UsedMode && (home == nil || home == ch || t.isProving())
}

// state makes the problem for the present choices, which grow as it finds constants that must be known.
func (t *trial) state(ch *chip, mode uint32, choices *choices, state func(*problem) error) (*problem, error) {
	t.cases++
	for {
		p := newProblem(ch, mode, choices, &t.evidence)
		if err := cmp.Or(state(p), p.err, t.ctx.Err()); !errors.Is(err, errNewChoice) {
			return p, err
		}
	}
}

// settle tries a problem on so many inputs, and then gives it to the solver.
func (t *trial) settle(p *problem, inputs int, exhaustively bool) {
	if p.met.Is(0) {
		t.skip(&skip{reason: cmp.Or(p.excuse, "it can never match"), local: true})
		return
	}
	for _, op := range p.compared {
		t.operations[op] = true
	}
	found, met := p.search(inputs, exhaustively, uint64(t.cases))
	if !found && t.isProving() {
		if !met && !t.met {
			met = t.solve(p, p.met) == satisfied
		}
		found = t.solve(p, p.wrong) == satisfied
	}
	if t.met = t.met || met; found {
		var err error
		if t.counterexample, err = p.counterexample(); err != nil {
			t.report(err)
		}
	}
}
