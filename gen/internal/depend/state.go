package depend

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// An entry is an instruction that a rule still waits on.
type entry struct {
	producer  uint64 // its address
	signature uint64 // of at
	at, also  span   // its registers, and those of an instruction between
	rule      uint16
	stage     uint8 // of a hazard, how many of Between have come; of a copy to LDS, 1 once it has passed a barrier
	age       uint8 // how many of what the rule counts have come since
	need      uint8 // the age at which it ends, or 0 for an event that is in no order
	second    uint8 // an event's age by the counters of AlsoBy; how many of a hazard's EndedByTwo have come

	// Of a hazard that compares operations, the producer's index in Walker.ops. Of a copy
	// to LDS, how far away the barrier is when checking, and 1 when watching.
	detail int32
}

// key is the same for entries of which the youngest stands for all.
func (e *entry) key() uint64 {
	return uint64(e.rule)<<54 | uint64(e.stage)<<52 | uint64(e.at.lo)<<39 | uint64(e.at.hi)<<26 | uint64(e.also.lo)<<13 | uint64(e.also.hi)
}

func compareEntries(a, b entry) int {
	if c := cmp.Compare(a.key(), b.key()); c != 0 {
		return c
	}
	return cmp.Compare(a.detail, b.detail)
}

// absorb makes e at least as demanding as another with its key, and reports whether that changed it.
func (e *entry) absorb(other *entry) bool {
	before := *e
	if int(other.need)-int(other.age) > int(e.need)-int(e.age) {
		*e = *other
	}
	e.second = min(before.second, other.second)
	return *e != before
}

// A scalarSet has a bit for each SGPR and each half of VCC.
type scalarSet [2]uint64

func scalarsOf(s span) (set scalarSet) {
	for place := max(s.lo, firstSGPR); place < min(s.hi, firstTTMP); place += 2 {
		n := (place - firstSGPR) / 2
		set[n/64] |= 1 << (n % 64)
	}
	return set
}

func (s scalarSet) has(place uint16) bool {
	n := (place - firstSGPR) / 2
	return n < 128 && s[n/64]>>(n%64)&1 != 0
}

// A State is what is outstanding in a wave. The zero State is that of a wave that has just started.
type State struct {
	held      []entry // events, on registers
	shared    []entry // events, on LDS and memory
	open      []entry // hazards
	primed    []scalarSet
	numbering numbering
	// ldsFilled says that something other than what is in shared may have written LDS.
	ldsFilled bool
}

// Set makes s a copy of another state.
func (s *State) Set(from *State) {
	*s = State{
		append(s.held[:0], from.held...), append(s.shared[:0], from.shared...), append(s.open[:0], from.open...),
		append(s.primed[:0], from.primed...), from.numbering, from.ldsFilled,
	}
}

// Sort readies a state for [State.Join] and [State.AppendKey].
func (s *State) Sort() {
	s.held, s.open = sortEntries(s.held), sortEntries(s.open)
}

func sortEntries(entries []entry) []entry {
	slices.SortStableFunc(entries, compareEntries)
	kept := entries[:0]
	for i := range entries {
		if last := len(kept) - 1; last >= 0 && compareEntries(kept[last], entries[i]) == 0 {
			kept[last].absorb(&entries[i])
		} else {
			kept = append(kept, entries[i])
		}
	}
	return kept
}

// Join adds what is outstanding on another path to the same place, and reports whether s changed. Both are sorted.
func (s *State) Join(other *State) bool {
	changed := other.ldsFilled && !s.ldsFilled
	s.ldsFilled = s.ldsFilled || other.ldsFilled
	if s.numbering == (numbering{}) && other.numbering != s.numbering { // paths that meet agree on it, in any code that works
		s.numbering, changed = other.numbering, true
	}
	for i, set := range other.primed {
		if i == len(s.primed) {
			s.primed = append(s.primed, scalarSet{})
		}
		union := scalarSet{s.primed[i][0] | set[0], s.primed[i][1] | set[1]}
		s.primed[i], changed = union, changed || union != s.primed[i]
	}
	other.shared = sortEntries(other.shared)
	for _, lists := range [...][2]*[]entry{{&s.held, &other.held}, {&s.shared, &other.shared}, {&s.open, &other.open}} {
		changed = joinEntries(lists[0], *lists[1]) || changed
	}
	return changed
}

func joinEntries(into *[]entry, from []entry) (changed bool) {
	list, at := *into, 0
	old := len(list)
	if old == 0 {
		*into = append(list, from...)
		return len(from) > 0
	}
	for i := range from {
		for at < old && compareEntries(list[at], from[i]) < 0 {
			at++
		}
		if at < old && compareEntries(list[at], from[i]) == 0 {
			changed = list[at].absorb(&from[i]) || changed
		} else {
			list = append(list, from[i])
		}
	}
	if len(list) > old {
		slices.SortFunc(list, compareEntries)
	}
	*into = list
	return changed || len(list) > old
}

// AppendKey appends bytes that only equal states have. The state is sorted.
func (s *State) AppendKey(b []byte) []byte {
	b = append(b, s.numbering.high, s.numbering.indexed)
	for _, list := range [...][]entry{s.held, s.shared, s.open} {
		b = binary.AppendUvarint(b, uint64(len(list)))
		for i := range list {
			e := &list[i]
			b = binary.LittleEndian.AppendUint64(b, e.key())
			b = binary.AppendVarint(binary.AppendUvarint(b, e.producer), int64(e.detail))
			b = append(b, e.age, e.need, e.second)
		}
	}
	for _, set := range s.primed {
		b = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(b, set[0]), set[1])
	}
	return b
}

// Size returns how many instructions' worth of memory the state takes.
func (s *State) Size() int { return 1 + len(s.held) + len(s.shared) + len(s.open) }

// put adds an entry to a list, in place of the older one that it stands for.
func put(list []entry, e *entry) []entry {
	for i := range list {
		if old := &list[i]; old.rule == e.rule && old.at == e.at && compareEntries(*old, *e) == 0 {
			if int(e.need)-int(e.age) >= int(old.need)-int(old.age) {
				old.producer = e.producer
			}
			old.absorb(e)
			return list
		}
	}
	return append(list, *e)
}

// FillLDS says that unknown code may have written LDS.
func (s *State) FillLDS() { s.ldsFilled = true }

// Renumbers reports whether MODE changes the numbers of VGPRs, so that an [Op] is for this state alone.
func (s *State) Renumbers() bool { return s.numbering != numbering{} }
