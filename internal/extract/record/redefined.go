package record

import (
	"cmp"
	"slices"

	"github.com/tdgen/tdgen/tdparse"
)

// InOrder returns two records with the one that was read earlier first.
func InOrder(recs *tdparse.Records, a, b *tdparse.Record) (earlier, later *tdparse.Record) {
	files, p, q := recs.Files(), Position(a), Position(b)
	if cmp.Or(slices.Index(files, p.File)-slices.Index(files, q.File), p.Line-q.Line) > 0 {
		return b, a
	}
	return a, b
}

// Redefined returns the error for two records that define one thing, such as
// `processor "gfx942"`. It points at the later, which is the likelier mistake.
func Redefined(recs *tdparse.Records, what string, a, b *tdparse.Record) error {
	earlier, later := InOrder(recs, a, b)
	return Errorf(later, "%s is already defined at %v", what, Position(earlier))
}
