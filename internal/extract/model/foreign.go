package model

import (
	"strings"

	"github.com/tdgen/tdgen/tdparse"
)

// Every LLVM target includes the intrinsics of all, because they share one
// file. These functions tell a target's own from the thousands of others.

// incidentalIn returns the test for the intrinsics that recs hold only for that reason.
func (m *Model) incidentalIn(recs *tdparse.Records) func(*tdparse.Record) bool {
	targets := recs.DerivedFrom("Target")
	switch {
	case recs == m.Target && m.files.Covers(recs):
		return isForeign
	case recs != m.Target && len(targets) > 0 && m.files.Holds(targets[0]):
		own := ownPrefixes(recs, targets[0])
		return func(r *tdparse.Record) bool { return definedIn(r, "llvm/IR") && !own[targetPrefix(r)] }
	}
	return func(*tdparse.Record) bool { return false }
}

// isForeign reports whether an intrinsic is LLVM's, and not AMDGPU's.
func isForeign(r *tdparse.Record) bool {
	return definedIn(r, "llvm/IR") && !strings.HasPrefix(intrinsicName(r), "llvm.amdgcn.")
}

func targetPrefix(intrinsic *tdparse.Record) string { return intrinsic.Value("TargetPrefix").Text() }

// ownPrefixes returns the TargetPrefix of a target's intrinsics. No record says
// it, but it is the target's name (riscv), or else what its patterns use (nvvm).
func ownPrefixes(recs *tdparse.Records, target *tdparse.Record) map[string]bool {
	name := strings.ToLower(target.Name())
	for _, r := range recs.DerivedFrom("Intrinsic") {
		if targetPrefix(r) == name {
			return map[string]bool{name: true}
		}
	}
	own, s := map[string]bool{}, newSelection(recs, nil)
	note := func(patterns ...tdparse.Value) {
		for _, pattern := range patterns {
			for _, intrinsic := range s.usesIn(pattern).all {
				own[targetPrefix(intrinsic)] = true
			}
		}
	}
	for _, r := range recs.DerivedFrom("Instruction") {
		note(r.Value("Pattern").List()...)
	}
	for _, r := range recs.DerivedFrom("Pattern") {
		note(r.Value("PatternToMatch"))
	}
	delete(own, "")
	return own
}
