package isel

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/tdparse"
)

// Types are inferred by constraint solving. Each result of a node is an unknown
// with a set of possible types. Unknowns that must be equal are merged, and a
// relation between two of them removes every type that has no partner.

// A relation is a condition on the types of two values.
type relation uint8

const (
	narrower relation = iota
	elementOf
	subvectorOf
	sameCount
	sameSize
	relationCount
)

var relationWords = [relationCount]string{
	narrower: "narrower than", elementOf: "an element of", subvectorOf: "a part of",
	sameCount: "as many elements as", sameSize: "as wide as",
}

func (r relation) holds(a, b Type) bool {
	switch r {
	case narrower:
		sameKind := (a.Integer && b.Integer || a.Float && b.Float) && (a.Count > 0) == (b.Count > 0)
		return sameKind && (a.Scalable != b.Scalable || a.ElementBits() < b.ElementBits() || a.ElementBits() == b.ElementBits() && a.Bits < b.Bits)
	case elementOf:
		return a.Count == 0 && b.Count > 0 && b.Element == a.Name
	case subvectorOf:
		return a.Count > 0 && a.Count < b.Count && a.Element == b.Element && a.Scalable == b.Scalable
	case sameCount:
		return a.Count == b.Count && a.Scalable == b.Scalable
	}
	return a.Bits == b.Bits && a.Scalable == b.Scalable
}

// support gives, for each type on either side of a relation, its partners on the other.
type support [2][]typeSet

func (u *universe) supportOf(r relation) *support {
	s := support{make([]typeSet, len(u.types)), make([]typeSet, len(u.types))}
	for i, a := range u.types {
		for j, b := range u.types {
			if r.holds(a, b) {
				s[0][i].add(j)
				s[1][j].add(i)
			}
		}
	}
	return &s
}

// An unknown is the type of one result of a node.
type unknown struct {
	domain
	merged *unknown // if not nil, the one that stands for it
	node   *Node
}

func (v *unknown) root() *unknown {
	for v.merged != nil {
		v = v.merged
	}
	return v
}

type link struct {
	relation relation
	ends     [2]*unknown
	by       *tdparse.Record
}

// A solver holds the unknowns of one variant. It keeps the first fault, and ignores what follows.
type solver struct {
	set   *Set
	links []link
	hints [][2]*unknown // equal if nothing else decides them
	modal bool
	fault *Fault
}

func (s *solver) fail(kind FaultKind, format string, args ...any) {
	if s.fault == nil {
		s.fault = &Fault{Kind: kind, Message: fmt.Sprintf(format, args...)}
	}
}

// title names a record in a message, in a way that other edits do not change.
func title(r *tdparse.Record) string {
	if classes := r.Superclasses(); r.Anonymous() && len(classes) > 0 {
		return classes[len(classes)-1].Name()
	}
	return r.Name()
}

func (n *Node) title() string {
	switch {
	case n.Name != "":
		return "$" + n.Name
	case n.Kind == Integer:
		return fmt.Sprint(n.Int)
	case n.Record == nil:
		return "a value"
	case n.Kind <= Symbol:
		return title(n.Record)
	}
	return "the result of " + title(n.Record)
}

// meet narrows v to the types of d, and reports whether any are left.
func (s *solver) meet(v *unknown, d domain) bool {
	s.modal = s.modal || d.modal
	v = v.root()
	both := v.types.and(d.types)
	if both == (typeSet{}) {
		return false
	}
	v.domain = domain{types: both, listed: v.listed || d.listed, pointer: v.pointer || d.pointer}
	return true
}

// require narrows v as the record by demands.
func (s *solver) require(v *unknown, d domain, by *tdparse.Record) {
	switch u := s.set.types; {
	case s.meet(v, d):
	case by.IsA("ValueType"):
		s.fail(BadType, "%s is %s, but is written as %s", v.node.title(), u.describe(v.root().domain), u.describe(d))
	default:
		s.fail(BadType, "%s is %s, but %s needs %s", v.node.title(), u.describe(v.root().domain), title(by), u.describe(d))
	}
}

// merge makes two unknowns one, and reports whether they have a type in common.
func (s *solver) merge(a, b *unknown) bool {
	if a, b = a.root(), b.root(); a != b {
		if !s.meet(a, b.domain) {
			return false
		}
		b.merged = a
	}
	return true
}

func (s *solver) describe(v *unknown) string { return s.set.types.describe(v.root().domain) }

func (s *solver) equate(a, b *unknown, by *tdparse.Record) {
	if !s.merge(a, b) {
		s.fail(BadType, "%s is %s and %s is %s, but %s needs them to have one type",
			a.node.title(), s.describe(a), b.node.title(), s.describe(b), title(by))
	}
}

// propagate narrows the ends of every link until none changes.
func (s *solver) propagate() {
	for changed := true; changed && s.fault == nil; {
		changed = false
		for _, l := range s.links {
			support := s.set.types.relations[l.relation]()
			for from := range 2 {
				var partners typeSet
				for t := range l.ends[from].root().types.members() {
					partners = partners.or(support[from][t])
				}
				to := l.ends[1-from].root()
				before := to.types
				if !s.meet(to, domain{types: partners}) {
					s.fail(BadType, "%s needs %s, which is %s, to be %s %s, which is %s", title(l.by),
						l.ends[0].node.title(), s.describe(l.ends[0]), relationWords[l.relation], l.ends[1].node.title(), s.describe(l.ends[1]))
					return
				}
				changed = changed || to.types != before
			}
		}
	}
}

func (v *unknown) isOpen() bool { return v.root().types.count() > 1 && !v.root().pointer }

// solve narrows what the constraints leave open to the types that registers hold, and then follows the hints.
func (s *solver) solve(all []*unknown) {
	s.propagate()
	u := s.set.types
	for _, v := range all {
		if v = v.root(); v.isOpen() && !v.listed && v.types != u.all {
			s.meet(v, domain{types: u.legal()})
		}
	}
	s.propagate()
	for _, hint := range s.hints {
		if slices.ContainsFunc(hint[:], (*unknown).isOpen) && s.merge(hint[0], hint[1]) {
			s.propagate()
		}
	}
}

// pick decides unknowns for which any choice will do.
func (s *solver) pick(free []*unknown) {
	for _, v := range free {
		if v = v.root(); v.isOpen() && v.types != s.set.types.all {
			v.types = only(v.types.first())
			s.propagate()
		}
	}
}

// typeOf returns the solution for v. It is the zero Type if nothing constrains v.
func (s *solver) typeOf(v *unknown) Type {
	switch root, u := v.root(), s.set.types; {
	case root.types.count() == 1:
		return u.types[root.types.first()]
	case root.pointer:
		return Type{Name: "iPTR", Element: "iPTR", Integer: true}
	case root.types != u.all:
		s.fail(BadType, "the type of %s cannot be inferred: it may be %s; write the type, as in (%s ...)",
			v.node.title(), s.describe(v), u.types[root.types.first()].Name)
	}
	return Type{}
}
