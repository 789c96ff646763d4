package ir

import (
	"slices"

	"github.com/tdgen/tdgen/tdparse/internal/source"
)

// recordCost is the memory of a Record without its values.
const recordCost = 144

// Record is a class, a def, or the pattern of a def in a multiclass or loop.
type Record struct {
	Name      Ref
	ID        uint32 // of a class, or of a def that has been used as a value
	Anonymous bool
	History   History
	def       Ref
	Values    []Ref
	Checks    []Check
	Lineage   *Lineage
	Class     *Class // nil for a def
	Site      Site
	layout    *Layout
}

// Class is what only a class or a multiclass has.
type Class struct {
	Params  []Param
	ByName  map[Ref]int // positions in Params, by unqualified name
	NameVar Ref         // the variable NAME
	Type    *Type
	seen    uint32
}

// Param is a template parameter.
type Param struct {
	Name    Ref // qualified by its class
	Type    *Type
	Default Ref
	Pos     source.Pos
	Used    bool
}

// Check is an assert statement, or a dump if it has no condition.
type Check struct {
	Pos           source.Pos
	Cond, Message Ref
}

// Site is where a record is written, or a defm that instantiates it.
type Site struct {
	Pos    source.Pos
	InLoop bool  // the defm reaches the record through a foreach or an if
	Inner  *Site // nil for the record itself
}

// Sites returns where r is written, and then each defm from the innermost out.
func (r *Record) Sites() []*Site {
	var sites []*Site
	for site := &r.Site; site != nil; site = site.Inner {
		sites = append(sites, site)
	}
	slices.Reverse(sites)
	return sites
}

// Pos returns where r is written.
func (r *Record) Pos() source.Pos { return r.Sites()[0].Pos }

// NewRecord returns a record with no parents and no fields.
func (s *Store) NewRecord(name Ref, pos source.Pos) *Record {
	s.Allocate(recordCost)
	s.Spend(32)
	r := &s.bodies.take(1)[0]
	r.Name, r.Site.Pos, r.Lineage, r.layout = name, pos, &s.emptyLineage, &s.emptyLayout
	return r
}

// NewClass returns an empty class. The separator qualifies its parameters' names.
func (s *Store) NewClass(name Ref, separator string, pos source.Pos) *Record {
	r := s.NewRecord(name, pos)
	r.ID = s.register(r)
	r.Class = &Class{NameVar: s.Var(s.String(s.Name(name)+separator+"NAME"), s.StringType)}
	r.Class.Type = s.recordType([]*Record{r})
	return r
}

// Clone returns a copy of a def that is not yet a value.
func (s *Store) Clone(r *Record) *Record {
	clone := s.NewRecord(r.Name, 0)
	clone.Anonymous, clone.Lineage, clone.Site, clone.History = r.Anonymous, r.Lineage, r.Site, r.History
	s.CopyFields(clone, r)
	return clone
}

func (s *Store) register(r *Record) uint32 {
	s.Limits.Records.Check(int64(s.records.len)+1, "the number of records")
	return s.records.append(r)
}

// RecordCount returns a bound on the ID of every record so far.
func (s *Store) RecordCount() int { return int(s.records.len) }

// RecordAt returns the record with the ID.
func (s *Store) RecordAt(id uint32) *Record { return *s.records.at(id) }

// Def returns r as a value. Its name and parents must be final.
func (s *Store) Def(r *Record) Ref {
	if r.def == None {
		s.Allocate(nodeCost)
		r.ID = s.register(r)
		n := Node{Op: OpDef, typ: s.RecordType(r).id, Args: [3]Ref{Ref(r.ID)}, weight: s.Node(r.Name).weight}
		r.def = Ref(s.nodes.append(n)) << refShift
	}
	return r.def
}

// Replace makes every reference to old a reference to r.
func (s *Store) Replace(old, r *Record) {
	r.def, r.ID = old.def, old.ID
	*s.records.at(r.ID) = r
	s.Node(r.def).typ = s.RecordType(r).id
}

// DefOf returns the def that a value is, or nil.
func (s *Store) DefOf(r Ref) *Record {
	if n := s.Node(r); n.Op == OpDef {
		return s.RecordAt(uint32(n.Args[0]))
	}
	return nil
}
