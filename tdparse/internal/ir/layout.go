package ir

import "sync"

// Field describes a field apart from its value.
type Field struct {
	Name  Ref
	Loose bool // declared with 'field', so it may stay unresolved
	Type  *Type
}

// Layout lists fields in the order they were declared. A record has as many of
// the first ones as it has values, so a class shares a Layout with its first
// parent, and with its defs, until two of them add different fields.
type Layout struct {
	fields []Field
	index  index // to a position plus one
	forks  map[fork]*Layout

	indexText sync.Once
	byText    map[string]int
}

type fork struct {
	at    int
	field Field
}

// nameKey spreads names over an index, and gives no two the same key.
func nameKey(name Ref) uint32 { return uint32(name) * 0x9e3779b1 }

func (l *Layout) append(f Field) {
	l.fields = append(l.fields, f)
	key := nameKey(f.Name)
	l.index.fill(l.index.vacancy(key), key, uint32(len(l.fields)))
}

// Fields returns the fields of r, in the order of r.Values.
func (r *Record) Fields() []Field { return r.layout.fields[:len(r.Values)] }

// A Shape is equal for records that have the same fields in the same places.
type Shape struct {
	layout *Layout
	fields int
}

// Shape returns the shape of r.
func (r *Record) Shape() Shape { return Shape{r.layout, len(r.Values)} }

// Find returns the position of a field, or -1.
func (r *Record) Find(name Ref) int {
	x, key := &r.layout.index, nameKey(name)
	for i := x.first(key); ; i = x.next(i) {
		if found := x.slots[i]; found.key == key || found.value == 0 {
			if int(found.value) > len(r.Values) {
				return -1
			}
			return int(found.value) - 1
		}
	}
}

// FindText is Find for readers of a finished load.
func (s *Store) FindText(r *Record, name string) int {
	l := r.layout
	l.indexText.Do(func() {
		l.byText = make(map[string]int, len(l.fields))
		for i, f := range l.fields {
			l.byText[s.Name(f.Name)] = i
		}
	})
	if i, ok := l.byText[name]; ok && i < len(r.Values) {
		return i
	}
	return -1
}

// AddField gives r a field that it lacks.
func (s *Store) AddField(r *Record, f Field, value Ref) {
	switch l, n := r.layout, len(r.Values); {
	case n == len(l.fields):
		s.Allocate(48)
		l.append(f)
	case l.fields[n] != f:
		r.layout = s.fork(l, fork{n, f})
	}
	r.Values = append(r.Values, value)
}

func (s *Store) fork(l *Layout, at fork) *Layout {
	forked := l.forks[at]
	if forked == nil {
		s.Allocate(256 + 48*at.at)
		s.Spend(at.at)
		size := 8
		for size < 2*at.at {
			size *= 2
		}
		forked = &Layout{fields: make([]Field, 0, at.at+8), index: newIndex(size)}
		for _, f := range l.fields[:at.at] {
			forked.append(f)
		}
		forked.append(at.field)
		if l.forks == nil {
			l.forks = map[fork]*Layout{}
		}
		l.forks[at] = forked
	}
	return forked
}

// CopyFields gives r, which has no fields, those of from.
func (s *Store) CopyFields(r, from *Record) {
	s.Allocate(4 * len(from.Values))
	r.layout, r.Values = from.layout, s.values.take(len(from.Values))
	copy(r.Values, from.Values)
}
