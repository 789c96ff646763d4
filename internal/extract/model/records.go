package model

import (
	"fmt"
	"path/filepath"
	"strings"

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

// definedIn reports whether a record is from one of the directories of an LLVM tree.
func definedIn(r *tdparse.Record, dir string) bool {
	abs, _ := filepath.Abs(filepath.Dir(Position(r).File)) // the file has been read, so there is a working directory
	return strings.HasSuffix(filepath.ToSlash(abs), "/"+dir)
}

func errorAt(r *tdparse.Record, format string, args ...any) error {
	return &tdparse.Diagnostic{Pos: Position(r), Severity: tdparse.Error, Message: fmt.Sprintf(format, args...)}
}

// displayName is a record's name or, as anonymous_N means nothing and shifts
// with every edit, the name of the class that it is an instance of.
func displayName(r *tdparse.Record) string {
	if classes := r.Superclasses(); r.Anonymous() && len(classes) > 0 {
		return classes[len(classes)-1].Name()
	}
	return r.Name()
}

func texts(list tdparse.Value) []string {
	var texts []string
	for _, v := range list.List() {
		texts = append(texts, v.Text())
	}
	return texts
}

func records(list tdparse.Value) []*tdparse.Record {
	var records []*tdparse.Record
	for _, v := range list.List() {
		if r := v.Record(); r != nil {
			records = append(records, r)
		}
	}
	return records
}

func integer(v tdparse.Value) int {
	n, _ := v.Int()
	return int(n)
}
