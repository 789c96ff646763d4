// Package semantics reads the records that say what operations do. The classes
// are those of defs/SemanticsBase.td.
//
// Reading is cheap, and parses no statements. An operation is checked when its
// Definition is asked for, and its ID tells whether that is needed at all.
package semantics

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/sem/check"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/tdparse"
)

// A Set is the semantics of one load.
type Set struct {
	Operations []*Operation // sorted by Op
	functions  []*check.Function
}

// An Operation is what one operation does.
type Operation struct {
	Op      string // the isa.Op that it describes
	Record  *tdparse.Record
	Builtin bool     // the record is in tdgen's own copy of its definitions
	Source  string   // the document that states the behaviour, if one does
	Assumed []string // what no document states

	// Statements is its scope and signature on one line, and then its statements.
	Statements string

	// ID is a digest of the record and of the functions that it can call.
	// Operations with the same ID have the same Definition, Source and Assumed.
	ID string

	// Scan is set for an ExclusiveScan, which is also compiled to Go.
	Scan *Scan

	inexact    bool
	definition func() (*lang.Definition, error)
}

// Definition checks the operation, once. The result must not be changed.
func (o *Operation) Definition() (*lang.Definition, error) { return o.definition() }

// Inexact reports whether the hardware only approximates the operation, so
// that its last bits may differ from ours.
func (o *Operation) Inexact() bool { return o.inexact }

// Provenance says in one line what is documented and what is assumed.
func (o *Operation) Provenance() string {
	var parts []string
	if o.Source != "" {
		parts = append(parts, "Documented in "+o.Source+".")
	}
	if len(o.Assumed) > 0 {
		parts = append(parts, "Assumed: "+strings.Join(o.Assumed, "; ")+".")
	}
	if o.Inexact() {
		parts = append(parts, "Not bit-exact.")
	}
	return strings.Join(parts, " ")
}

// Find returns the semantics of an operation, or nil.
func (s *Set) Find(op string) *Operation {
	at, found := slices.BinarySearchFunc(s.Operations, op, func(o *Operation, op string) int { return cmp.Compare(o.Op, op) })
	if !found {
		return nil
	}
	return s.Operations[at]
}

// Check checks some operations, and the syntax of the functions that are not
// built in. Its error locates each one that is wrong.
func (s *Set) Check(ops []*Operation) error {
	var errs []error
	seen := map[string]bool{}
	note := func(err error) {
		// A mistake in a family or a function would be reported for each of its operations.
		if err == nil {
			return
		}
		if first, _, _ := strings.Cut(err.Error(), "\n"); !seen[first] {
			seen[first], errs = true, append(errs, err)
		}
	}
	for _, f := range s.functions {
		note(f.Parse())
	}
	for _, op := range ops {
		_, err := op.Definition()
		note(err)
	}
	return errors.Join(errs...)
}
