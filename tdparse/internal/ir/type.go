package ir

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
)

// TypeKind classifies a Type.
type TypeKind uint8

// The kinds of Type.
const (
	KindBit TypeKind = iota
	KindInt
	KindBits
	KindString
	KindDag
	KindList
	KindRecord
)

// Type is a type. Equal types are one pointer.
type Type struct {
	Kind    TypeKind
	Width   int       // of KindBits
	Elem    *Type     // of KindList
	Classes []*Record // of KindRecord, by name; a value derives from them all

	id    uint32
	depth int64
	list  *Type
	name  atomic.Pointer[string] // set on first use
}

// Types is the part of a Store that holds types.
type Types struct {
	BitType, IntType, StringType, DagType, AnyRecordType *Type

	types       table[*Type]
	narrowBits  [257]*Type
	wideBits    map[int64]*Type
	recordTypes map[string]*Type
	subtypes    [1 << 12]subtype
	generation  uint32 // advances when a class gains a parent
}

// subtype caches one test between record types. Classes only gain ancestors,
// so a yes holds for good and a no for one generation.
type subtype struct {
	from, to, generation uint32
	holds                bool
}

func (s *Store) initTypes() {
	s.types.append(nil)
	s.BitType = s.newType(&Type{Kind: KindBit})
	s.IntType = s.newType(&Type{Kind: KindInt})
	s.StringType = s.newType(&Type{Kind: KindString})
	s.DagType = s.newType(&Type{Kind: KindDag})
	s.AnyRecordType = s.newType(&Type{Kind: KindRecord})
	s.wideBits = map[int64]*Type{}
	s.recordTypes = map[string]*Type{"": s.AnyRecordType}
}

func (s *Store) newType(t *Type) *Type {
	t.id = s.types.append(t)
	return t
}

// ID returns a number that no other type of the Store has.
func (t *Type) ID() uint32 { return t.id }

// Is reports whether t, which is nil for Unset, is of the kind.
func (t *Type) Is(kind TypeKind) bool { return t != nil && t.Kind == kind }

// BitsType returns bits<width>.
func (s *Store) BitsType(width int64) *Type {
	narrow := width < int64(len(s.narrowBits))
	if narrow && s.narrowBits[width] != nil {
		return s.narrowBits[width]
	}
	t := s.wideBits[width]
	if t == nil {
		s.CheckWidth(width)
		if t = s.newType(&Type{Kind: KindBits, Width: int(width)}); narrow {
			s.narrowBits[width] = t
		} else {
			s.wideBits[width] = t
		}
	}
	return t
}

// CheckWidth aborts if a value may not have n bits.
func (s *Store) CheckWidth(n int64) { s.Limits.Bits.Check(n, "the number of bits") }

// ListType returns list<elem>.
func (s *Store) ListType(elem *Type) *Type {
	if elem.list == nil {
		s.Limits.Nesting.Check(elem.depth+1, "the nesting of list types")
		elem.list = s.newType(&Type{Kind: KindList, Elem: elem, depth: elem.depth + 1})
	}
	return elem.list
}

// recordType returns the type of what derives from all the classes. It takes the slice.
func (s *Store) recordType(classes []*Record) *Type {
	slices.SortStableFunc(classes, func(a, b *Record) int { return strings.Compare(s.Name(a.Name), s.Name(b.Name)) })
	key := make([]byte, 0, 64)
	for _, class := range classes {
		key = binary.LittleEndian.AppendUint32(key, class.ID)
	}
	t := s.recordTypes[string(key)]
	if t == nil {
		s.Allocate(128 + 12*len(classes))
		t = s.newType(&Type{Kind: KindRecord, Classes: classes})
		s.recordTypes[string(key)] = t
	}
	return t
}

// TypeName returns a type as it is written.
func (s *Store) TypeName(t *Type) string {
	if t == nil {
		return "?"
	}
	if name := t.name.Load(); name != nil {
		return *name
	}
	name := string(s.appendType(nil, t))
	t.name.Store(&name)
	return name
}

func (s *Store) appendType(b []byte, t *Type) []byte {
	switch {
	case t == nil:
		return append(b, '?')
	case t.Kind == KindBits:
		return append(strconv.AppendInt(append(b, "bits<"...), int64(t.Width), 10), '>')
	case t.Kind == KindList:
		return append(s.appendType(append(b, "list<"...), t.Elem), '>')
	case t.Kind != KindRecord:
		return append(b, [...]string{KindBit: "bit", KindInt: "int", KindString: "string", KindDag: "dag"}[t.Kind]...)
	case len(t.Classes) == 1:
		return append(b, s.Name(t.Classes[0].Name)...)
	}
	b = append(b, '{')
	for i, class := range t.Classes {
		if i > 0 {
			b = append(b, ", "...)
		}
		b = append(b, s.Name(class.Name)...)
	}
	return append(b, '}')
}

// IsA reports whether every value of one type is a value of the other as it stands.
func (s *Store) IsA(from, to *Type) bool {
	switch {
	case from == to:
		return true
	case from.Kind != to.Kind:
		return false
	case from.Kind == KindList:
		return s.IsA(from.Elem, to.Elem)
	case from.Kind != KindRecord:
		return false
	}
	cached := &s.subtypes[(from.id*0x9e3779b1+to.id*0x85ebca6b)>>20]
	if cached.from != from.id || cached.to != to.id || !cached.holds && cached.generation != s.generation {
		holds := !slices.ContainsFunc(to.Classes, func(class *Record) bool { return !s.Derives(from, class) })
		*cached = subtype{from.id, to.id, s.generation, holds}
	}
	return cached.holds
}

// Convertible reports whether a value of one type may be cast to the other.
func (s *Store) Convertible(from, to *Type) bool {
	switch {
	case from.Kind == KindList && to.Kind == KindList:
		return s.Convertible(from.Elem, to.Elem)
	case from.Kind > KindBits || to.Kind > KindBits || from.Kind == to.Kind:
		return s.IsA(from, to)
	}
	return from.Kind == KindInt || to.Kind == KindInt || from.Width == 1 || to.Width == 1
}

// Common returns a type that both convert to, or nil.
func (s *Store) Common(a, b *Type) *Type {
	switch {
	case a == b:
		return a
	case a.Kind == KindRecord && b.Kind == KindRecord:
		return s.commonClasses(a, b)
	case s.Convertible(a, b):
		return b
	case s.Convertible(b, a):
		return a
	case a.Kind == KindList && b.Kind == KindList:
		if elem := s.Common(a.Elem, b.Elem); elem != nil {
			return s.ListType(elem)
		}
	}
	return nil
}

// commonClasses returns the nearest ancestors of a that b has too. One that is
// reached twice is listed twice, which shows when the type is printed.
func (s *Store) commonClasses(a, b *Type) *Type {
	var common []*Record
	for pending := slices.Clone(a.Classes); len(pending) > 0; {
		s.Spend(8)
		class := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; s.IsA(b, class.Class.Type) {
			common = append(common, class)
		} else {
			pending = append(pending, class.Lineage.Parents...)
		}
	}
	if len(common) == 1 {
		return common[0].Class.Type
	}
	return s.recordType(common)
}

// FieldType returns the type of a field of the record that r is, or will be. It
// is nil if there is no such field.
func (s *Store) FieldType(r, name Ref) *Type {
	owners := []*Record{s.DefOf(r)}
	if t := s.TypeOf(r); owners[0] == nil {
		if t == nil {
			return nil
		}
		owners = t.Classes
	}
	for _, owner := range owners {
		if i := owner.Find(name); i >= 0 {
			return owner.Fields()[i].Type
		}
	}
	return nil
}
