package model

import (
	"slices"

	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// A FileSet is the files that a user asked about. The nil set has every file.
type FileSet map[string]bool

// NewFileSet returns the set of some files, or for nil of all.
func NewFileSet(files []string) FileSet {
	if files == nil {
		return nil
	}
	set := FileSet{}
	for _, file := range files {
		set[file] = true
	}
	return set
}

// Has reports whether a file is in the set.
func (s FileSet) Has(file string) bool { return s == nil || s[file] }

// Holds reports whether any of a record's locations is in the set.
func (s FileSet) Holds(r *tdparse.Record) bool {
	return s == nil || slices.ContainsFunc(r.Locations(), func(p tdparse.Pos) bool { return s[p.File] })
}

// Locate returns the position of the first of some records that is in the set,
// or failing that of the first that it holds.
func (s FileSet) Locate(records ...*tdparse.Record) (at tdparse.Pos, found bool) {
	first := slices.IndexFunc(records, func(r *tdparse.Record) bool { return s.Has(record.Position(r).File) })
	if first < 0 {
		first = slices.IndexFunc(records, s.Holds)
	}
	if first < 0 {
		return tdparse.Pos{}, false
	}
	return record.Position(records[first]), true
}

// Covers reports whether the set has every file that recs were read from.
func (s FileSet) Covers(recs *tdparse.Records) bool {
	return !slices.ContainsFunc(recs.Files(), func(file string) bool { return !s.Has(file) })
}
