package model

import (
	"errors"
	"maps"
	"slices"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/internal/extract/semantics"
	"github.com/tdgen/tdgen/tdparse"
)

// Homeless is a record of semantics for an operation that no instruction has.
type Homeless struct {
	Record  *tdparse.Record
	Message string
}

// FindHomeless returns the user's semantics that nothing would execute. It spares
// those that replace built-in ones, whose instructions may be only in LLVM's files.
func FindHomeless(loadBuiltin func() (*tdparse.Records, error), sets ...*tdparse.Records) ([]Homeless, error) {
	var own []*tdparse.Record
	for _, recs := range sets {
		own = append(own, semantics.OwnRecords(recs)...)
	}
	if len(own) == 0 {
		return nil, nil
	}
	known := map[string]isa.Op{}
	for _, recs := range sets {
		maps.Copy(known, instset.OperationsByName(recs))
	}
	isKnown := func(op string) bool { return known[op] == isa.Op(op) }
	own = slices.DeleteFunc(own, func(rec *tdparse.Record) bool {
		return !slices.ContainsFunc(semantics.OpsOf(rec), func(op string) bool { return !isKnown(op) })
	})
	if len(own) == 0 {
		return nil, nil
	}
	builtin, err := loadBuiltin()
	if err != nil {
		return nil, err
	}
	for _, rec := range builtin.DerivedFrom("Semantics") {
		for _, op := range semantics.OpsOf(rec) {
			known[op] = isa.Op(op)
		}
	}
	var found []Homeless
	for _, rec := range own {
		for _, op := range semantics.OpsOf(rec) {
			if !isKnown(op) {
				found = append(found, Homeless{rec, whyHomeless(op, known)})
			}
		}
	}
	return found, nil
}

func whyHomeless(name string, known map[string]isa.Op) string {
	start := "there are semantics for " + spell.Printable(name) + ", but "
	if op := known[name]; op != "" {
		return start + "that is a mnemonic of the operation " + string(op) + "; did you mean '" + string(op) + "'?"
	}
	if nearest := spell.Nearest(name, maps.Keys(known), 1); len(nearest) > 0 {
		return start + "no such instruction; did you mean '" + string(known[nearest[0]]) + "'?"
	}
	return start + "no such instruction; define it, or load the files that do, as with -llvm"
}

// RefuseHomeless returns what FindHomeless finds as one error.
func RefuseHomeless(loadBuiltin func() (*tdparse.Records, error), sets ...*tdparse.Records) error {
	found, err := FindHomeless(loadBuiltin, sets...)
	errs := []error{err}
	for _, h := range found {
		errs = append(errs, record.Errorf(h.Record, "%s", h.Message))
	}
	return errors.Join(errs...)
}
