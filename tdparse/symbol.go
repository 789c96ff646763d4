package tdparse

import (
	"cmp"
	"slices"

	"github.com/tdgen/tdgen/tdparse/internal/eval"
	"github.com/tdgen/tdgen/tdparse/internal/ir"
	"github.com/tdgen/tdgen/tdparse/internal/source"
)

// A Symbol is something that has a name. It comes from an [Index].
type Symbol struct {
	Kind  SymbolKind
	Name  string
	Type  string // of a field, parameter, variable or deftype
	Value Value  // of a defvar, or the default of a parameter
	Where Range  // the name in its declaration
	Whole Range  // all of that

	index       *Index
	declaration *eval.Declaration
	def         *Record // if it is one def, and not a statement that may make many
}

// Doc returns the comment of the statement that declares s.
func (s *Symbol) Doc() string {
	switch {
	case s.def != nil:
		return s.def.Doc()
	case s.declaration == nil || s.Whole == s.Where:
		return ""
	}
	return s.index.rs.commentAt(s.declaration.Pos)
}

// Records returns the class or multiclass that s is, or the defs that came from its def or defm, in the order they were made.
func (s *Symbol) Records() []*Record {
	if s.def != nil {
		return []*Record{s.def}
	}
	if s.Kind > DefmSymbol {
		return nil
	}
	var records []*Record
	for i := range s.index.rs.byID {
		if r := &s.index.rs.byID[i]; s.stands(r.r) {
			records = append(records, r)
		}
	}
	slices.SortFunc(records, DeclarationOrder)
	return records
}

// stands reports whether the declaration of s gave a record.
func (s *Symbol) stands(r *ir.Record) bool {
	d := s.declaration
	if isClass := s.Kind == ClassSymbol || s.Kind == MulticlassSymbol; isClass || r.Class != nil {
		return isClass && r.Class != nil && r.Site.Pos == d.Pos
	}
	for site := &r.Site; site != nil; site = site.Inner {
		if s.Kind == DefSymbol && site.Inner == nil && (site.Pos == d.Pos || site.Pos == d.Start) ||
			s.Kind == DefmSymbol && site.Inner != nil && d.Start <= site.Pos && site.Pos <= d.End {
			return true
		}
	}
	return false
}

// References returns the names that refer to s, in the order they were read. Its own is not among them.
func (s *Symbol) References() []Range {
	x, refers := s.index, s.matcher()
	var found []*eval.Use
	for i := range x.uses {
		if u := &x.uses[i]; refers(u) && (s.declaration == nil || u.Pos != s.declaration.Pos) {
			found = append(found, u)
		}
	}
	slices.SortFunc(found, func(a, b *eval.Use) int { return cmp.Compare(a.Pos, b.Pos) })
	ranges := make([]Range, len(found))
	for i, u := range found {
		ranges[i] = x.span(u.Pos, len(x.rs.store.Name(u.Name)))
	}
	return slices.Compact(ranges)
}

// matcher returns a test of whether a use refers to s.
func (s *Symbol) matcher() func(*eval.Use) bool {
	store := s.index.rs.store
	switch s.Kind {
	case FileSymbol:
		return func(*eval.Use) bool { return false }
	case ClassSymbol, MulticlassSymbol, DefSymbol, DefmSymbol:
		isTarget := make([]bool, len(s.index.rs.byID))
		for _, r := range s.Records() {
			isTarget[r.r.ID] = true
		}
		return func(u *eval.Use) bool { return u.Kind <= eval.DefName && isTarget[u.Target] }
	case FieldSymbol:
		own := slices.IndexFunc(s.index.uses, func(u eval.Use) bool { return u.Pos == s.declaration.Pos })
		name, declaredAt := s.index.uses[own].Name, store.Declarer(s.index.uses[own].Name)
		first := declaredAt(ir.History(s.index.uses[own].Target))
		return func(u *eval.Use) bool {
			return u.Kind == eval.FieldName && u.Name == name && declaredAt(ir.History(u.Target)) == first
		}
	}
	return func(u *eval.Use) bool {
		return SymbolKind(u.Kind) == s.Kind && source.Pos(u.Target) == s.declaration.Pos
	}
}
