package model

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"

	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/tdparse"
)

var llvmDirectory = regexp.MustCompile(`/(lib/Target|include/(llvm|clang|mlir))/`)

// Refuse turns warnings of skips and collisions into an error. It tolerates what
// LLVM's own files leave to its C++, which a user can do nothing about.
func Refuse(warnings []*tdparse.Diagnostic) error {
	const shown = 10
	var faults []error
	for _, w := range warnings {
		abs, _ := filepath.Abs(w.Pos.File) // the file has been read, so there is a working directory
		if kind := CollisionKind(w.Code); kind == SameBits || kind == SameText || !llvmDirectory.MatchString(filepath.ToSlash(abs)) {
			faults = append(faults, &tdparse.Diagnostic{Pos: w.Pos, Severity: tdparse.Error, Message: spell.Printable(w.Message)})
		}
	}
	if len(faults) > shown+1 {
		faults = append(faults[:shown], fmt.Errorf("and %d more", len(faults)-shown))
	}
	return errors.Join(faults...)
}

// RefuseFlawed is [Refuse] for the skips and collisions of a whole instruction set.
func RefuseFlawed(recs *tdparse.Records, set *instset.Set) error {
	return Refuse(append(Warnings(set.Skipped), locate(nil, pseudoCollisions(recs), instructionCollisions(recs, set))...))
}
