package diff

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/tdparse"
)

// AddRecords compares the defs of any class, field by field. Unless all are asked for, it leaves
// out those that the report has told of in other words, and those that its processor lacks.
// Classes, and defs that only stand for values, are listed if nothing else differs.
func (r *Report) AddRecords(older, newer *load.Input, all bool) {
	before, after, c := newDefs(older), newDefs(newer), newComparer()
	if !all {
		before.leaveOut(r.told)
		after.leaveOut(r.told)
	}
	changes := c.compareDefs(before, after, func(d *defs, def *tdparse.Record) bool {
		return (all || !r.told[def]) && !d.leftOut[record.Position(def)] && d.isWritten(def)
	})
	if len(changes)+len(r.Changes) == 0 {
		changes = c.compareDefs(before, after, func(*defs, *tdparse.Record) bool { return true })
	}
	r.add("def", changes)
	if len(r.Changes) == 0 || all {
		r.add("class", c.byName(before.classes, after.classes))
	}
}

// defs is the records in one side's files.
type defs struct {
	input     *load.Input
	named     map[string]*tdparse.Record
	anonymous []*tdparse.Record
	classes   map[string]*tdparse.Record
	lines     map[string][]string
	leftOut   map[tdparse.Pos]bool
}

func newDefs(in *load.Input) *defs {
	d := &defs{input: in, named: map[string]*tdparse.Record{}, classes: map[string]*tdparse.Record{}, lines: map[string][]string{}}
	files := model.NewFileSet(in.Files)
	for _, recs := range in.Records {
		for _, r := range recs.Defs() {
			switch {
			case !files.Holds(r):
			case r.Anonymous():
				d.anonymous = append(d.anonymous, r)
			default:
				d.named[r.Name()] = cmp.Or(d.named[r.Name()], r)
			}
		}
		for _, r := range recs.Classes() {
			if files.Holds(r) {
				d.classes[r.Name()] = cmp.Or(d.classes[r.Name()], r)
			}
		}
	}
	slices.SortStableFunc(d.anonymous, func(a, b *tdparse.Record) int {
		p, q := record.Position(a), record.Position(b)
		return cmp.Or(cmp.Compare(p.File, q.File), p.Line-q.Line, p.Col-q.Col)
	})
	return d
}

// leaveOut marks the defms that made some records: what is said of one goes for all that they made.
func (d *defs) leaveOut(records map[*tdparse.Record]bool) {
	d.leftOut = map[tdparse.Pos]bool{}
	for _, r := range slices.AppendSeq(slices.Clip(d.anonymous), maps.Values(d.named)) {
		if records[r] && len(r.Locations()) > 1 {
			d.leftOut[record.Position(r)] = true
		}
	}
}

var defKeyword = regexp.MustCompile(`^def\b`)

// isWritten tells a def or a defm from a value such as Reg<32>, which is compared where it is used.
func (d *defs) isWritten(r *tdparse.Record) bool {
	if !r.Anonymous() || len(r.Locations()) > 1 {
		return true
	}
	at := record.Position(r)
	if d.lines[at.File] == nil {
		d.lines[at.File] = strings.Split(strings.TrimPrefix(d.input.Text(at.File), "\ufeff"), "\n")
	}
	lines := d.lines[at.File]
	return at.Line < 1 || at.Line > len(lines) || defKeyword.MatchString(lines[at.Line-1][min(max(at.Col-1, 0), len(lines[at.Line-1])):])
}

func (c *comparer) compareDefs(before, after *defs, keep func(*defs, *tdparse.Record) bool) []Change {
	was, is := maps.Clone(before.named), maps.Clone(after.named)
	for _, d := range []*defs{before, after} {
		for name, r := range d.named {
			if !keep(d, r) {
				delete(was, name)
				delete(is, name)
			}
		}
	}
	changes := c.byName(was, is)

	// An anonymous def is known by its fields.
	surplus := map[string]int{}
	for _, r := range before.anonymous {
		surplus[c.identity(r)]--
	}
	for _, r := range after.anonymous {
		surplus[c.identity(r)]++
	}
	leftOver := func(d *defs, sign int) map[string][]*tdparse.Record {
		byClass := map[string][]*tdparse.Record{}
		for _, r := range d.anonymous {
			if id := c.identity(r); surplus[id]*sign > 0 && keep(d, r) {
				surplus[id] -= sign
				byClass[title(r)] = append(byClass[title(r)], r)
			}
		}
		return byClass
	}
	gone, come := leftOver(before, -1), leftOver(after, 1)
	for name, added := range come {
		if len(gone[name]) != len(added) {
			continue
		}
		for i, r := range added {
			if details := c.records("", gone[name][i], r); len(details) > 0 {
				changes = append(changes, Change{Verb: Changed, Name: name, Details: details})
			}
		}
		delete(gone, name)
		delete(come, name)
	}
	for verb, byClass := range map[Verb]map[string][]*tdparse.Record{Removed: gone, Added: come} {
		for name, records := range byClass {
			for _, r := range records {
				changes = append(changes, Change{Verb: verb, Name: name, Details: c.ownFields(r)})
			}
		}
	}
	return changes
}

func (c *comparer) byName(before, after map[string]*tdparse.Record) []Change {
	return matcher[*tdparse.Record]{
		before: before, after: after,
		compare: func(a, b *tdparse.Record) []Change { return changed(c.records("", a, b)) },
		describe: func(r *tdparse.Record) []string {
			if class := classOf(r); class != nil {
				return []string{class.Name()}
			}
			return nil
		},
	}.changes()
}

func classOf(r *tdparse.Record) *tdparse.Record {
	if classes := r.Superclasses(); len(classes) > 0 {
		return classes[len(classes)-1]
	}
	return nil
}

func title(anonymous *tdparse.Record) string {
	return strings.TrimSpace("anonymous " + classOf(anonymous).Name())
}
