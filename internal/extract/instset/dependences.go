package instset

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/internal/subtarget"
	"github.com/tdgen/tdgen/tdparse"
)

const ruleClass = "DependenceRule"

// mostDistance is the longest window of a hazard that the checker can count.
const mostDistance = 127

// A ruleReader turns the records of defs/Hazards.td into rows of the tables.
type ruleReader struct {
	namer
	tables *isa.Tables
	names  map[*tdparse.Record]string // of the groups in the tables
}

// readRules takes the user's copy of the rules, with what they add, or else the built-in one.
func (x *extractor) readRules() error {
	recs := x.recs
	if recs.Class(ruleClass) == nil {
		recs = x.opts.Facts
	}
	if recs == nil {
		return nil
	}
	rr := ruleReader{tables: &x.Tables, names: map[*tdparse.Record]string{}}
	for _, r := range recs.DerivedFrom("InstGroup") {
		if !r.Anonymous() {
			rr.group(r)
		}
	}
	for _, r := range recs.DerivedFrom(ruleClass) {
		rr.record = r
		on := readScope(r.Value("On").Record())
		switch {
		case !slices.ContainsFunc(x.chips, func(c *subtarget.Chip) bool { return on.Since <= c.Gen && c.Gen <= on.Until }):
		case r.IsA("CountedEvent"):
			x.Tables.Events = append(x.Tables.Events, rr.event(on))
		default:
			x.Tables.Hazards = append(x.Tables.Hazards, rr.hazard(on))
		}
	}
	// Records without names come in an order that any other such record shifts.
	sortByContents(x.Tables.Events)
	sortByContents(x.Tables.Hazards)
	for _, g := range x.Tables.Groups {
		x.traits = append(x.traits, g.Traits...)
	}
	slices.Sort(x.traits)
	x.traits = slices.Compact(x.traits)
	return rr.err
}

func sortByContents[T any](rows []T) {
	byText := map[string]T{}
	texts := make([]string, len(rows))
	for i, row := range rows {
		texts[i] = fmt.Sprint(row)
		byText[texts[i]] = row
	}
	slices.Sort(texts)
	for i, text := range texts {
		rows[i] = byText[text]
	}
}

// traitsOf returns those that some group asks about, and that the instruction has.
func (d *draft) traitsOf() (traits []string) {
	for _, trait := range d.traits {
		holder, field, isNested := strings.Cut(trait, ".")
		if !isNested && d.is(trait) || isNested && (flag(d.Real.Value(holder).Record(), field) || flag(d.Pseudo.Value(holder).Record(), field)) {
			traits = append(traits, trait)
		}
	}
	return traits
}

func (rr *ruleReader) fail(format string, args ...any) {
	rr.err = cmp.Or(rr.err, record.Errorf(rr.record, format, args...))
}

func texts(r *tdparse.Record, field string) []string { return record.Texts(r.Value(field)) }

func numbers(r *tdparse.Record, field string) (list []int) {
	for _, v := range r.Value(field).List() {
		n, _ := v.Int()
		list = append(list, int(n))
	}
	return list
}

func readScope(r *tdparse.Record) isa.Scope {
	return isa.Scope{Since: number(r, "Since"), Until: number(r, "Until"), With: texts(r, "With"), Without: texts(r, "Without"), Allows: texts(r, "Allows")}
}

// group adds a group to the tables, after those that it is made of, and returns its name.
func (rr *ruleReader) group(r *tdparse.Record) string {
	if name, known := rr.names[r]; known || r == nil {
		return name
	}
	defer func(outer *tdparse.Record) { rr.record = outer }(rr.record)
	rr.record, rr.names[r] = r, r.Name()
	groups := func(field string) (names []string) {
		for _, part := range records(r, field) {
			names = append(names, rr.group(part))
		}
		return names
	}
	g := isa.Group{
		Name: r.Name(), All: groups("All"), Any: groups("Any"), None: groups("None"),
		Ops: texts(r, "Ops"), Traits: texts(r, "Traits"), Flags: rr.flags("Flags"), Latencies: numbers(r, "Latencies"),
		HardwareRegisters: numbers(r, "HardwareRegisters"), LeastBytes: number(r, "LeastBytes"),
		Modifier: isa.Field(text(r, "Modifier")), HighResult: flag(r, "HighResult"), InLDS: flag(r, "InLDS"),
	}
	if g.Modifier != "" {
		g.Mask, g.Usual = int64(number(r, "Mask")), int64(number(r, "Usual"))
	}
	for _, name := range texts(r, "Formats") {
		format := isa.Format(name)
		if opcodeFields[format] == nil && format != isa.FormatVOPD && format != isa.FormatEXP {
			rr.fail("%q is not a format", name)
		}
		g.Formats = append(g.Formats, format)
	}
	for _, pattern := range g.Ops {
		if _, err := path.Match(pattern, ""); err != nil {
			rr.fail("%q is not a pattern of names", pattern)
		}
	}
	if rr.tables.Groups = append(rr.tables.Groups, g); len(rr.tables.Groups) > isa.MaxGroups {
		rr.fail("there are more than %d groups of instructions", isa.MaxGroups)
	}
	return g.Name
}

func (rr *ruleReader) party(r *tdparse.Record) isa.Party {
	roles := func(field string) (roles []isa.Role) {
		for _, name := range texts(r, field) {
			roles = append(roles, rr.role(name))
		}
		return roles
	}
	p := isa.Party{
		Group: rr.group(r.Value("Group").Record()), Reads: flag(r, "Reads"), Writes: flag(r, "Writes"), Roles: roles("Roles"),
		LeastDwords: number(r, "LeastDwords"), SGPRs: numbers(r, "SGPRs"), NoScalarIn: roles("NoScalarIn"), OverwritesSource: flag(r, "OverwritesSource"),
	}
	for _, name := range texts(r, "Storage") {
		p.Storage |= named(&rr.namer, "a kind of storage", name, nextBit[isa.Storage])
	}
	return p
}

func (rr *ruleReader) parties(field string) (parties []isa.Party) {
	for _, r := range records(rr.record, field) {
		parties = append(parties, rr.party(r))
	}
	return parties
}

func (rr *ruleReader) counters(names ...string) (counters isa.Counters) {
	for _, name := range names {
		counters |= named(&rr.namer, "a counter", name, nextBit[isa.Counters])
	}
	return counters
}

func (rr *ruleReader) certainty() isa.Certainty {
	if name := text(rr.record, "Certainty"); name != isa.Certain.String() {
		return named(&rr.namer, "a certainty", name, successor[isa.Certainty])
	}
	return isa.Certain
}

func (rr *ruleReader) event(on isa.Scope) isa.Event {
	r := rr.record
	return isa.Event{
		On: on, Counter: rr.counters(text(r, "Counter")), Holder: rr.party(r.Value("Holder").Record()),
		Order: rr.group(r.Value("Order").Record()), AlsoBy: rr.counters(texts(r, "AlsoBy")...),
		Except: rr.group(r.Value("Except").Record()), ExceptWaits: flag(r, "ExceptWaits"),
		EndedBy: rr.parties("EndedBy"), Certainty: rr.certainty(), Source: text(r, "Source"),
	}
}

func (rr *ruleReader) hazard(on isa.Scope) isa.Hazard {
	r := rr.record
	party := func(field string) isa.Party { return rr.party(r.Value(field).Record()) }
	h := isa.Hazard{
		On: on, What: text(r, "What"), First: party("First"), Second: party("Second"), Match: isa.Match(text(r, "Match")),
		SameOp: flag(r, "SameOp"), OtherOp: flag(r, "OtherOp"),
		Distance: number(r, "Distance"), PlusPasses: flag(r, "PlusPasses"), Counted: party("Counted"),
		Between: rr.parties("Between"), BetweenWithin: number(r, "BetweenWithin"), After: rr.parties("After"), Lasting: flag(r, "Lasting"),
		InOrder: flag(r, "InOrder"), EndedBy: rr.parties("EndedBy"), EndedByTwo: rr.parties("EndedByTwo"),
		EndedByOverwrite: flag(r, "EndedByOverwrite"), Repair: text(r, "Repair"), Certainty: rr.certainty(), Source: text(r, "Source"),
	}
	if names := texts(r, "Counters"); len(names) > 0 {
		h.Counter, h.AlsoBy = rr.counters(names[0]), rr.counters(names[1:]...)
	}
	switch {
	case !slices.Contains([]isa.Match{isa.MatchOverlapping, isa.MatchIdentical, isa.MatchStaggered, isa.MatchUnrelated}, h.Match):
		rr.fail("%q is not a match: use Overlapping, Identical, Staggered or Unrelated", h.Match)
	case h.Distance > mostDistance || h.Distance < 0 && !h.PlusPasses || h.BetweenWithin < 0 || h.BetweenWithin > mostDistance:
		rr.fail("a distance must be from 0 to %d", mostDistance)
	case h.Counter == 0 && h.Repair == "" && (h.Counted.Group != "" || h.Distance == 0 && !h.PlusPasses):
		rr.fail("s_nop cannot repair this hazard, so it needs Counters or a Repair")
	}
	return h
}
