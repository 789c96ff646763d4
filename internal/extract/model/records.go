package model

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/tdparse"
)

// definedIn reports whether a record is from one of the directories of an LLVM tree.
func definedIn(r *tdparse.Record, dir string) bool {
	abs, _ := filepath.Abs(filepath.Dir(record.Position(r).File)) // the file has been read, so there is a working directory
	return strings.HasSuffix(filepath.ToSlash(abs), "/"+dir)
}

// InLLVMTarget reports whether a record is from the files of LLVM's AMDGPU target.
func InLLVMTarget(r *tdparse.Record) bool { return definedIn(r, "lib/Target/AMDGPU") }

// requireSet fails if a field, or an item of it, is left as ?. That would otherwise read as nothing.
func requireSet(r *tdparse.Record, fields ...string) error {
	isUnset := func(v tdparse.Value) bool { return v.Kind() == tdparse.Unset }
	for _, field := range fields {
		if v := r.Value(field); isUnset(v) || slices.ContainsFunc(v.List(), isUnset) {
			return record.Errorf(r, "%s of %s has an unset value", field, r.Name())
		}
	}
	return nil
}

// displayName is a record's name or, as anonymous_N means nothing and shifts
// with every edit, the name of the class that it is an instance of.
func displayName(r *tdparse.Record) string {
	if classes := r.Superclasses(); r.Anonymous() && len(classes) > 0 {
		return classes[len(classes)-1].Name()
	}
	return r.Name()
}

func integer(v tdparse.Value) int {
	n, _ := v.Int()
	return int(n)
}
