package vet

import (
	"context"
	"errors"
	"slices"

	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/tdparse"
)

// checkPatterns reports the selection patterns that are malformed, or that give
// an instruction on a processor that lacks it.
func (v *vetter) checkPatterns(ctx context.Context, recs *tdparse.Records) error {
	set := isel.Read(recs)
	available := availability{vetter: v}
	if recs == v.Target {
		available = v.newAvailability(set)
	}
	for _, p := range set.Patterns {
		if err := ctx.Err(); err != nil {
			return err
		}
		involved := p.Mentions()
		if v.miscalled[p.Record] || !slices.ContainsFunc(involved, v.files.Holds) {
			continue
		}
		if fault, ok := errors.AsType[*isel.Fault](p.Check()); ok {
			v.add(fault.Pos, Check(fault.Kind), fault.Message)
			v.findings[len(v.findings)-1].keys[0] += p.Key()
			continue
		}
		available.check(p)
	}
	return nil
}
