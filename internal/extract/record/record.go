// Package record has what every extractor needs of a record: where it is, and
// the plain values of its fields.
package record

import (
	"fmt"

	"github.com/tdgen/tdgen/tdparse"
)

// Position returns where a user would look for a record: its def, or the
// outermost defm that made it.
func Position(r *tdparse.Record) tdparse.Pos {
	locations := r.Locations()
	if len(locations) == 0 {
		return tdparse.Pos{}
	}
	return locations[len(locations)-1]
}

// Errorf returns an error at a record's position.
func Errorf(r *tdparse.Record, format string, args ...any) error {
	return &tdparse.Diagnostic{Pos: Position(r), Severity: tdparse.Error, Message: fmt.Sprintf(format, args...)}
}

// Texts returns the strings in a list.
func Texts(list tdparse.Value) []string {
	var texts []string
	for _, v := range list.List() {
		texts = append(texts, v.Text())
	}
	return texts
}

// Defs returns the records in a list.
func Defs(list tdparse.Value) []*tdparse.Record {
	var defs []*tdparse.Record
	for _, v := range list.List() {
		if r := v.Record(); r != nil {
			defs = append(defs, r)
		}
	}
	return defs
}
