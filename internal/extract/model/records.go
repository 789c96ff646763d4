package model

import (
	"path/filepath"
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
