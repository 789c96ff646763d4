package model

import (
	"slices"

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

// Covers reports whether the set has every file that recs were read from.
func (s FileSet) Covers(recs *tdparse.Records) bool {
	return !slices.ContainsFunc(recs.Files(), func(file string) bool { return !s.Has(file) })
}
