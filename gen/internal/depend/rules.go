// Package depend applies the rules of defs/Hazards.td to one instruction after
// another. Package hazard leads it over a control-flow graph, and package
// monitor along the path that a wave really took.
package depend

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/tdgen/tdgen/gen/internal/finding"
	"github.com/tdgen/tdgen/gen/isa"
)

// A Purpose is what a [Walker] is for. It decides what is assumed where the code does not say.
type Purpose uint8

const (
	// Watching follows a run, which knows addresses. Only certain rules apply.
	Watching Purpose = iota
	// Checking reads code, and assumes the best of addresses and of other functions.
	Checking
	// Placing repairs code, and assumes the worst.
	Placing
)

// mostRules is how many fit the key of an entry.
const mostRules = 1 << 10

// A Walker holds a target's rules, ready to apply. One goroutine uses it.
type Walker struct {
	target  *isa.Target
	purpose Purpose
	events  []event
	hazards []hazard
	primers []primer

	groups  map[string]int
	classes map[isa.GroupSet]*class
	ops     []isa.Op // of producers, for rules that compare operations
	repairs map[string][]Op
	idle    []bool // for each hazard: the code has no instruction that could be its second

	maskHalves   uint16
	loadsHalves  bool // a 16-bit load leaves the other half of its register alone
	mostNopCount int
	spawned      []entry
	fault        error

	// Report takes each broken rule. The walk goes on as if it had been repaired.
	Report func(*Violation)
	// Insert, if set, takes the instructions that repair all that an instruction breaks, in order.
	Insert func(isa.Inst)
}

// A party is an isa.Party whose names have been looked up.
type party struct {
	*isa.Party
	group             int // negative if there is none
	roles, noScalarIn uint32
}

type event struct {
	*isa.Event
	holder        party
	order, except int
	endedBy       []party
	limit         uint8 // the most that its counter holds
	inLDS         bool
	inMemory      bool
}

type hazard struct {
	*isa.Hazard
	first, second, counted       party
	between, endedBy, endedByTwo []party
	primer                       int // negative if it needs none
	bounded                      bool
}

// A primer is what must have touched a scalar register for some hazards to start on it.
type primer struct {
	after   []party
	lasting bool
	source  []isa.Party
}

// ErrNoRules is for tables from before the rules were generated.
var ErrNoRules = errors.New("the instruction tables have no rules for waits and hazards: run go generate again")

// NewWalker returns a walker that applies the rules of some kinds, of finding.Wait and finding.Hazard.
func NewWalker(target *isa.Target, purpose Purpose, kinds finding.Kind) (*Walker, error) {
	groups, events, hazards := target.Rules()
	switch {
	case len(events) == 0:
		return nil, ErrNoRules
	case len(events) > mostRules || len(hazards) > mostRules:
		return nil, fmt.Errorf("%s has more than %d rules for waits or for hazards", target.Name(), mostRules)
	}
	w := &Walker{
		target: target, purpose: purpose,
		groups: make(map[string]int, len(groups)), classes: map[isa.GroupSet]*class{}, repairs: map[string][]Op{},
		maskHalves: uint16(target.WaveSize() / 16), loadsHalves: !target.HasFeature("sramecc"), mostNopCount: mostNopCount(target),
	}
	for i := range groups {
		w.groups[groups[i].Name] = i
	}
	doubt := [...]isa.Certainty{Watching: isa.Certain, Checking: isa.Doubtful, Placing: isa.Precaution}[purpose]
	for i := range events {
		if e := &events[i]; kinds&finding.Wait != 0 && e.Certainty <= doubt {
			w.addEvent(e)
		}
	}
	for i := range hazards {
		if h := &hazards[i]; kinds&finding.Hazard != 0 && h.Certainty <= doubt {
			w.addHazard(h)
		}
	}
	w.idle = make([]bool, len(w.hazards))
	return w, nil
}

// mostNopCount returns how many wait states one s_nop can stand for.
func mostNopCount(target *isa.Target) int {
	switch generation := target.Generation(); {
	case generation >= 12:
		return 128
	case generation >= 8:
		return 16
	}
	return 8
}

func (w *Walker) addEvent(e *isa.Event) {
	w.events = append(w.events, event{
		Event: e, holder: w.party(&e.Holder), order: w.group(e.Order), except: w.group(e.Except), endedBy: w.parties(e.EndedBy),
		limit: uint8(w.target.CounterLimit(e.Counter)), inLDS: e.Holder.Storage&isa.InLDS != 0, inMemory: e.Holder.Storage&isa.InMemory != 0,
	})
}

func (w *Walker) addHazard(h *isa.Hazard) {
	at := -1
	if len(h.After) > 0 {
		at = slices.IndexFunc(w.primers, func(p primer) bool { return p.lasting == h.Lasting && reflect.DeepEqual(p.source, h.After) })
		if at < 0 {
			at, w.primers = len(w.primers), append(w.primers, primer{w.parties(h.After), h.Lasting, h.After})
		}
	}
	w.hazards = append(w.hazards, hazard{
		Hazard: h, first: w.party(&h.First), second: w.party(&h.Second), counted: w.party(&h.Counted),
		between: w.parties(h.Between), endedBy: w.parties(h.EndedBy), endedByTwo: w.parties(h.EndedByTwo),
		primer: at, bounded: h.Distance != 0 || h.PlusPasses,
	})
}

func (w *Walker) group(name string) int {
	if i, ok := w.groups[name]; ok {
		return i
	}
	return -1
}

func (w *Walker) party(p *isa.Party) party {
	roles := roleSet(p.Roles)
	if roles == 0 {
		roles = ^uint32(1 << isa.Old)
	}
	return party{Party: p, group: w.group(p.Group), roles: roles, noScalarIn: roleSet(p.NoScalarIn)}
}

func (w *Walker) parties(list []isa.Party) (parties []party) {
	for i := range list {
		parties = append(parties, w.party(&list[i]))
	}
	return parties
}

func roleSet(roles []isa.Role) (set uint32) {
	for _, r := range roles {
		set |= 1 << r
	}
	return set
}

// A class is what the rules say of all instructions that are in the same groups.
type class struct {
	groups isa.GroupSet

	raises  []uint16 // the events that it starts
	starts  []uint16 // the hazards
	events  []bearing
	hazards []bearing
	primes  bool

	touchesEvents            bool // it ages or ends some
	barrier, drains, vector  bool
	readsLDS, writesLDS      bool
	copies                   bool
	loadsHalf, loadsHighHalf bool
	listed                   bool // Walker.Expect has seen it
}

// A bearing is the parts that a class may play in a rule, as far as its groups decide.
type bearing uint8

const (
	mayEnd bearing = 1 << iota
	mayCount

	// In an event.
	countsAlso
	isExcepted

	// In a hazard.
	maySecond
	mayBeBetween
	mayHalfEnd
)

func (c *class) isIn(group int) bool { return group >= 0 && c.groups.Has(group) }

func (c *class) isAmong(parties []party) bool {
	return slices.ContainsFunc(parties, func(p party) bool { return c.isIn(p.group) })
}

func when(holds bool, b bearing) bearing {
	if holds {
		return b
	}
	return 0
}

func (w *Walker) classOf(groups isa.GroupSet) *class {
	c := w.classes[groups]
	if c == nil {
		c = w.newClass(groups)
		w.classes[groups] = c
	}
	return c
}

func (w *Walker) newClass(groups isa.GroupSet) *class {
	c := &class{groups: groups}
	is := func(name string) bool { return c.isIn(w.group(name)) }
	c.barrier, c.drains, c.vector = is("BarrierOps"), is("DrainingOps"), is("VALUOps")
	c.loadsHalf, c.loadsHighHalf = w.loadsHalves && is("HalfLoadOps"), is("HighHalfLoadOps")
	c.readsLDS, c.writesLDS, c.copies = is("LDSReaderOps"), is("LDSWriterOps"), is("CopyOps")

	var raised isa.Counters
	for i := range w.events {
		if e := &w.events[i]; c.isIn(e.holder.group) {
			c.raises, raised = append(c.raises, uint16(i)), raised|e.Counter
		}
	}
	for i := range w.events {
		e := &w.events[i]
		b := when(c.isAmong(e.endedBy), mayEnd) | when(c.isIn(e.order), mayCount) | when(c.isIn(e.order) && raised&e.AlsoBy != 0, countsAlso)
		c.touchesEvents = c.touchesEvents || b != 0
		c.events = append(c.events, b|when(c.isIn(e.except), isExcepted))
	}
	for i := range w.hazards {
		h := &w.hazards[i]
		if c.isIn(h.first.group) {
			c.starts = append(c.starts, uint16(i))
		}
		c.hazards = append(c.hazards, when(c.isAmong(h.endedBy), mayEnd)|when(h.bounded && (h.counted.group < 0 || c.isIn(h.counted.group)), mayCount)|
			when(c.isIn(h.second.group), maySecond)|when(c.isAmong(h.between), mayBeBetween)|when(c.isAmong(h.endedByTwo), mayHalfEnd))
	}
	c.primes = slices.ContainsFunc(w.primers, func(p primer) bool { return c.isAmong(p.after) })
	return c
}

// ExpectNothing sets every hazard aside, until [Walker.Expect] is shown an
// instruction that could be its second. Most code has no use for most rules.
func (w *Walker) ExpectNothing() {
	for i := range w.idle {
		w.idle[i] = true
	}
	for _, c := range w.classes {
		c.listed = false
	}
}

// Expect says that an instruction is among those that will be walked.
func (w *Walker) Expect(op *Op) {
	c := op.class
	if c.listed {
		return
	}
	c.listed = true
	for i, b := range c.hazards {
		w.idle[i] = w.idle[i] && b&maySecond == 0
	}
}
