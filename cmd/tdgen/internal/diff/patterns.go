package diff

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/tdparse"
)

// A pattern is what is compared of a selection pattern.
type pattern struct {
	record                     *tdparse.Record
	instruction                string // the outermost that it gives
	source, result, conditions string
	added                      int // its AddedComplexity
}

// patterns returns those in an input's files that the side's processors may select.
func (s *side) patterns(in *load.Input) (all []pattern) {
	files := model.NewFileSet(in.Files)
	for _, recs := range in.Records {
		set := isel.Read(recs)
		var modes []*isel.Processor
		for _, p := range s.processors {
			for _, mode := range p.Modes {
				for _, float := range isel.FloatModes {
					modes = append(modes, set.On(isel.Subtarget{Has: mode.Has, Mode: float}))
				}
			}
		}
		for _, p := range set.Patterns {
			admits := func(on *isel.Processor) bool {
				holds, err := on.Admits(p)
				return holds || err != nil
			}
			switch {
			case !files.Holds(p.Record):
			case s.narrowed && (!slices.ContainsFunc(modes, admits) || slices.ContainsFunc(p.Instructions(), s.lacks)):
				s.absent[p.Record] = true
			default:
				all = append(all, describePattern(p))
			}
		}
	}
	return all
}

func (s *side) lacks(r *tdparse.Record) bool { return s.absent[r] }

func describePattern(p *isel.Pattern) pattern {
	d := pattern{record: p.Record, instruction: "no instruction", conditions: join(p.Conditions()), added: p.AddedComplexity}
	if given := p.Instructions(); len(given) > 0 {
		d.instruction = given[0].Name()
	}
	d.source, d.result = p.Sides()
	d.source, d.result = unnumbered(d.source), unnumbered(d.result)
	return d
}

func (p pattern) String() string {
	text := p.source
	if p.result != p.instruction {
		text += " => " + p.result
	}
	if p.conditions != "" {
		text += " if " + p.conditions
	}
	return text
}

// comparePatterns pairs patterns by all their parts, and then by fewer and fewer.
func comparePatterns(before, after []pattern) (changes []Change) {
	for _, key := range []func(pattern) [4]any{
		func(p pattern) [4]any { return [4]any{p.source, p.result, p.conditions, p.added} },
		func(p pattern) [4]any { return [4]any{p.source, p.result} },
		func(p pattern) [4]any { return [4]any{p.source, p.conditions} },
		func(p pattern) [4]any { return [4]any{p.result, p.conditions} },
	} {
		waiting, paired := map[[4]any][]int{}, map[int]bool{}
		for i, p := range before {
			waiting[key(p)] = append(waiting[key(p)], i)
		}
		after = slices.DeleteFunc(after, func(p pattern) bool {
			alike := waiting[key(p)]
			if len(alike) > 0 {
				waiting[key(p)], paired[alike[0]] = alike[1:], true
				changes = append(changes, comparePattern(before[alike[0]], p)...)
			}
			return len(alike) > 0
		})
		at := -1
		before = slices.DeleteFunc(before, func(pattern) bool { at++; return paired[at] })
	}
	for verb, patterns := range map[Verb][]pattern{Removed: before, Added: after} {
		for _, p := range patterns {
			changes = append(changes, Change{Verb: verb, Name: p.instruction, Details: []string{p.String()}, records: p.ownRecords()})
		}
	}
	return changes
}

func comparePattern(a, b pattern) []Change {
	details := slices.Concat(became("source", a.source, b.source), became("result", a.result, b.result),
		became("predicates", a.conditions, b.conditions), became("AddedComplexity", fmt.Sprint(a.added), fmt.Sprint(b.added)))
	if len(details) == 0 {
		return nil
	}
	if a.source == b.source {
		details = slices.Insert(details, 0, "for "+b.source)
	}
	return []Change{{Verb: Changed, Name: b.instruction, Details: details, records: slices.Concat(a.ownRecords(), b.ownRecords())}}
}

// ownRecords returns the record, if the pattern is all there is to it.
func (p pattern) ownRecords() []*tdparse.Record {
	if p.record.IsA("Instruction") {
		return nil
	}
	return []*tdparse.Record{p.record}
}
