package records

import (
	"testing"

	"github.com/tdgen/tdgen/internal/extract/semantics"
	"github.com/tdgen/tdgen/internal/load"
)

func BenchmarkBuiltin(b *testing.B) {
	recs, err := load.Builtin(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	for _, step := range []string{"load", "read", "read and check"} {
		b.Run(step, func(b *testing.B) {
			for b.Loop() {
				var set *semantics.Set
				if step == "load" {
					_, err = load.Builtin(b.Context())
				} else if set, err = semantics.Read(recs); err == nil && step != "read" {
					err = set.Check(set.Operations)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
