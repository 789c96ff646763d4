package launch

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/internal/finding"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/diagnostic"
)

// Findings are what the checks found in a run, in the order of their workgroups and then of time.
type Findings []Finding

func (all Findings) Error() string {
	var texts []string
	for _, f := range all {
		texts = append(texts, f.Format(""))
	}
	return strings.Join(texts, "\n")
}

// A Finding is something that would go wrong on hardware, at least some of the time.
type Finding struct {
	Kind    Checks // one of them
	Message string
	At      Site
	Count   int // how often it happened; the sites are those of the first time

	// Other is the instruction that produced the value, or the other access of a race.
	// It is nil if there is none. Note says what it did.
	Other *Site
	Note  string
}

// A Site is an instruction that some wave executed.
type Site struct {
	Inst      isa.Inst
	Location  Location
	Callers   []codeobject.Frame // innermost first, inlined ones included
	Workgroup [3]int             // negative if unknown, as are the next two
	Wave      int
	Lane      int
}

func (s *Site) who() string {
	var parts []string
	if s.Workgroup[0] >= 0 {
		parts = append(parts, "workgroup "+triple(s.Workgroup))
	}
	if s.Wave >= 0 {
		parts = append(parts, fmt.Sprint("wave ", s.Wave))
	}
	if s.Lane >= 0 {
		parts = append(parts, fmt.Sprint("lane ", s.Lane))
	}
	return strings.Join(parts, ", ")
}

// Format returns the finding as a compiler prints an error. The file is as for [Fault.Format].
func (f Finding) Format(file string) string {
	b := diagnostic.Text{File: file}
	b.Say("error", fmt.Sprintf("%s [%v]", f.Message, f.Kind), f.At.Location, textOf(f.At.Inst), f.At.who())
	if f.Count > 1 {
		fmt.Fprintf(&b, " (%d times in all)", f.Count)
	}
	b.SayCallers(f.At.Callers)
	if o := f.Other; o != nil {
		b.Say("note", f.Note, o.Location, textOf(o.Inst), o.who())
		b.SayCallers(o.Callers)
	}
	return b.String()
}

// A tally counts the findings of one worker.
type tally map[findingKey]*counted

type findingKey struct {
	kind      finding.Kind
	pc, other uint64
}

type counted struct {
	finding.Details
	kind         finding.Kind
	order, count int
}

func (t tally) add(kind finding.Kind, pc, other uint64, details func() finding.Details) {
	key := findingKey{kind, pc, other}
	if kind == finding.Race { // either access may run first
		key.pc, key.other = min(pc, other), max(pc, other)
	}
	if t[key] == nil {
		t[key] = &counted{Details: details(), kind: kind, order: len(t)}
	}
	t[key].count++
}

func earlier(a, b *counted) int {
	return cmp.Or(cmp.Compare(a.At.Workgroup, b.At.Workgroup), cmp.Compare(a.order, b.order), cmp.Compare(a.At.PC, b.At.PC))
}

// findings joins the workers' tallies.
func (d *Dispatch) findings(tallies []tally) (all Findings) {
	joined := tallies[0]
	for _, t := range tallies[1:] {
		for key, c := range t {
			if old := joined[key]; old != nil {
				count := old.count + c.count
				c = slices.MinFunc([]*counted{old, c}, earlier)
				c.count = count
			}
			joined[key] = c
		}
	}
	for _, c := range slices.SortedFunc(maps.Values(joined), earlier) {
		f := Finding{Kind: Checks(c.kind), Message: c.Message, At: *d.site(c.At), Count: c.count, Note: c.Note}
		if c.Note != "" {
			f.Other = d.site(c.Other)
		}
		all = append(all, f)
	}
	return all
}

func (d *Dispatch) site(from finding.Site) *Site {
	s := &Site{Location: d.kernel.Locate(from.PC), Workgroup: [3]int{-1, -1, -1}, Wave: from.Wave, Lane: from.Lane}
	s.Inst, _ = d.kernel.program.Inst(from.PC) // it has run
	s.Callers = d.kernel.stack(s.Location, from.Callers)
	if from.Workgroup >= 0 {
		s.Workgroup = position(from.Workgroup, d.grid)
	}
	return s
}
