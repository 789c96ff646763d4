package ir

import (
	"cmp"
	"iter"

	"github.com/tdgen/tdgen/tdparse/internal/source"
)

// A History names the last Event of a record, and through it the earlier ones. Zero is none.
// A copy of a record shares its history, so keeping them costs little.
type History uint32

// EventKind says what an Event did.
type EventKind uint8

// The kinds of Event.
const (
	Declared  EventKind = iota
	Set                 // by a let
	SetPartly           // by a let of some bits, or one that appends or prepends
	inherited
)

// An Event gave a field of a record its value.
type Event struct {
	Field  Ref
	Pos    source.Pos
	Kind   EventKind
	owner  uint32 // the ID of the class that it happened to, plus one; if inherited, the parent's History
	before History
}

// Happened adds an event to the history of r.
func (s *Store) Happened(r *Record, kind EventKind, field Ref, pos source.Pos) {
	event := Event{Field: field, Pos: pos, Kind: kind, before: r.History}
	if r.Class != nil {
		event.owner = r.ID + 1
	}
	s.Allocate(20)
	r.History = History(s.events.append(event))
}

// InheritHistory notes that the fields of class have taken the place of any that r had.
func (s *Store) InheritHistory(r, class *Record) {
	switch {
	case r.History == 0:
		r.History = class.History
	case class.History != 0:
		s.Allocate(20)
		r.History = History(s.events.append(Event{Kind: inherited, owner: uint32(class.History), before: r.History}))
	}
}

// Event returns the last event of a history.
func (s *Store) Event(h History) *Event { return s.events.at(uint32(h)) }

// Owner returns the class that an event happened to, or nil if that was a def.
func (s *Store) Owner(event *Event) *Record {
	if event.owner == 0 {
		return nil
	}
	return s.RecordAt(event.owner - 1)
}

// Events yields the events of a history, each before those that it overrides.
func (s *Store) Events(h History) iter.Seq2[History, *Event] {
	return func(yield func(History, *Event) bool) {
		seen := make(map[History]bool, 8) // a class may be reached by many paths
		for pending := append(make([]History, 0, 16), h); len(pending) > 0; {
			at := pending[len(pending)-1]
			for pending = pending[:len(pending)-1]; at != 0; {
				switch event := s.Event(at); {
				case event.Kind != inherited:
					if !yield(at, event) {
						return
					}
					at = event.before
				case seen[at]:
					at = 0
				default:
					seen[at], pending, at = true, append(pending, event.before), History(event.owner)
				}
			}
		}
	}
}

// Declarer returns a function that gives the event that first brought a field into a history,
// or zero. It remembers its work, since histories share most of their events.
func (s *Store) Declarer(field Ref) func(History) History {
	known := map[History]History{}
	var search func(h History) History
	search = func(h History) (first History) {
		if first, ok := known[h]; ok {
			return first
		}
		for at := h; at != 0; at = s.Event(at).before {
			switch event := s.Event(at); {
			case event.Kind == inherited:
				first = cmp.Or(search(event.before), search(History(event.owner)), first)
				known[h] = first
				return first
			case event.Kind == Declared && event.Field == field:
				first = at
			}
		}
		known[h] = first
		return first
	}
	return search
}
