// Package diff says what changed between two sets of definitions.
package diff

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/extract/mcset"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/extract/semantics"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/subtarget"
	"github.com/tdgen/tdgen/tdparse"
)

// A Verb is what happened to something.
type Verb string

// The verbs. Changed covers the rest: signatures, operands, flags, meaning, features and availability.
const (
	Added     Verb = "added"
	Removed   Verb = "removed"
	Renamed   Verb = "renamed"
	Reencoded Verb = "re-encoded"
	Changed   Verb = "changed"
)

var (
	verbs = []Verb{Added, Removed, Renamed, Reencoded, Changed}
	kinds = []string{"processor", "builtin", "intrinsic", "instruction", "pattern", "def", "class"}
)

// A Change is one thing that happened to one name.
type Change struct {
	Kind    string   `json:"kind"`
	Verb    Verb     `json:"change"`
	Name    string   `json:"name"`
	OldName string   `json:"oldName,omitempty"`
	Details []string `json:"details,omitempty"`

	records []*tdparse.Record // those that it tells of, on either side
}

// A Report is every change, by kind, verb and name.
type Report struct {
	Summary map[string]map[Verb]int `json:"summary"`
	Changes []Change                `json:"changes"`

	told     map[*tdparse.Record]bool // the records of the changes, and those that the processor lacks
	isTarget bool                     // there are processors, builtins, intrinsics or instructions to compare
}

// A Version is the old or the new definitions.
type Version struct {
	Input       *load.Input
	Model       *model.Model // of the input's Files
	OtherTarget *mcset.Set   // nil unless it is a target other than AMDGPU
}

// A side is the old or the new definitions, on the processors in question.
type side struct {
	*model.Model
	semantics  []*semantics.Operation
	processors []*model.Processor
	narrowed   bool                     // to one processor, which it may lack
	absent     map[*tdparse.Record]bool // the records of what that processor lacks
}

func newSide(ctx context.Context, m *model.Model) (*side, error) {
	behaviour, err := m.Behaviour(ctx, load.SharedBuiltin)
	if err != nil {
		return nil, err
	}
	return &side{Model: m, semantics: behaviour.Semantics, processors: m.Processors(), absent: map[*tdparse.Record]bool{}}, nil
}

// Compare compares all but the plain records of two versions, on one processor if cpu is not empty.
func Compare(ctx context.Context, older, newer Version, cpu string) (*Report, error) {
	before, err := newSide(ctx, older.Model)
	if err != nil {
		return nil, err
	}
	after, err := newSide(ctx, newer.Model)
	if err != nil {
		return nil, err
	}
	if cpu = subtarget.ProcessorOf(cpu); cpu != "" {
		if _, err := model.FindProcessor(slices.Concat(after.processors, before.processors), cpu); err != nil {
			return nil, err
		}
		for _, s := range []*side{before, after} {
			s.processors = slices.DeleteFunc(s.processors, func(p *model.Processor) bool {
				s.absent[p.Record] = p.Name != cpu
				return p.Name != cpu
			})
			s.narrowed = true
		}
	}
	r := &Report{Summary: map[string]map[Verb]int{}, Changes: []Change{}, told: map[*tdparse.Record]bool{}}
	r.add("processor", processors(before, after))
	r.add("builtin", builtins(before, after))
	r.add("intrinsic", intrinsics(before, after))
	r.add("instruction", append(instructions(before, after), looseSemantics(before, after)...))
	r.add("pattern", comparePatterns(before.patterns(older.Input), after.patterns(newer.Input)))
	for _, s := range []*side{before, after} {
		r.isTarget = r.isTarget || s.Target != nil || len(s.Builtins)+len(s.Intrinsics) > 0
		for record, absent := range s.absent {
			r.told[record] = r.told[record] || absent
		}
	}
	r.isTarget = r.isTarget || older.OtherTarget != nil || newer.OtherTarget != nil
	return r, nil
}

func (r *Report) add(kind string, changes []Change) {
	r.Summary[kind] = map[Verb]int{}
	for _, verb := range verbs {
		r.Summary[kind][verb] = 0
	}
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(slices.Index(verbs, a.Verb)-slices.Index(verbs, b.Verb), cmp.Compare(a.Name, b.Name))
	})
	for _, c := range changes {
		c.Kind = kind
		r.Summary[kind][c.Verb]++
		r.Changes = append(r.Changes, c)
		for _, record := range c.records {
			r.told[record] = true
		}
	}
}

// A matcher pairs the items of one kind by name and, failing that, by traits.
type matcher[T any] struct {
	before, after map[string]T
	traits        []trait[T]
	compare       func(before, after T) []Change
	describe      func(T) []string          // the details of an addition or a removal; may be nil
	records       func(T) []*tdparse.Record // those that define an item; may be nil
}

// A trait is evidence of a rename: exactly one removed and one added item share its key.
type trait[T any] struct {
	evidence string
	key      func(T) string // empty if the item has no such trait
}

func (m matcher[T]) changes() []Change {
	var changes []Change
	removed, added := maps.Clone(m.before), maps.Clone(m.after)
	recordsOf := func(items ...T) (records []*tdparse.Record) {
		for i := 0; i < len(items) && m.records != nil; i++ {
			records = append(records, m.records(items[i])...)
		}
		return records
	}
	pair := func(oldName, name string) {
		for _, c := range m.compare(m.before[oldName], m.after[name]) {
			c.Name, c.records = cmp.Or(c.Name, name), recordsOf(m.before[oldName], m.after[name])
			changes = append(changes, c)
		}
		delete(removed, oldName)
		delete(added, name)
	}
	for _, name := range slices.Sorted(maps.Keys(m.before)) {
		if _, kept := m.after[name]; kept {
			pair(name, name)
		}
	}
	for _, t := range m.traits {
		gone, come := namesByKey(removed, t.key), namesByKey(added, t.key)
		for key, names := range come {
			if key != "" && len(names) == 1 && len(gone[key]) == 1 {
				rename := Change{Verb: Renamed, Name: names[0], OldName: gone[key][0], Details: []string{t.evidence}}
				rename.records = recordsOf(m.before[rename.OldName], m.after[rename.Name])
				pair(rename.OldName, rename.Name)
				changes = slices.DeleteFunc(changes, func(c Change) bool { return c.Verb == Renamed && c.Name == rename.Name })
				changes = append(changes, rename)
			}
		}
	}
	for verb, items := range map[Verb]map[string]T{Added: added, Removed: removed} {
		for name, item := range items {
			c := Change{Verb: verb, Name: name, records: recordsOf(item)}
			if m.describe != nil {
				c.Details = m.describe(item)
			}
			changes = append(changes, c)
		}
	}
	return changes
}

func namesByKey[T any](items map[string]T, key func(T) string) map[string][]string {
	names := map[string][]string{}
	for name, item := range items {
		names[key(item)] = append(names[key(item)], name)
	}
	return names
}

// changed returns a change that has these details, unless there are none.
func changed(details ...[]string) []Change {
	if all := slices.Concat(details...); len(all) > 0 {
		return []Change{{Verb: Changed, Details: all}}
	}
	return nil
}

// became describes a difference between two texts, if there is one.
func became(what, before, after string) []string {
	if before == after {
		return nil
	}
	return []string{fmt.Sprintf("%s: %s -> %s", what, cmp.Or(before, "none"), cmp.Or(after, "none"))}
}

// gainsAndLosses describes the difference between two sets.
func gainsAndLosses(before, after []string) []string {
	var details []string
	if gained := without(after, before); len(gained) > 0 {
		details = append(details, "gains "+join(gained))
	}
	if lost := without(before, after); len(lost) > 0 {
		details = append(details, "loses "+join(lost))
	}
	return details
}

func without(items, others []string) []string {
	others = slices.Sorted(slices.Values(others))
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool {
		_, found := slices.BinarySearch(others, item)
		return found
	})
}

func join(items []string) string { return strings.Join(items, ", ") }
