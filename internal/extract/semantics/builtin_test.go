package semantics_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/extract/semantics"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/support/lang"
)

func builtin(tb testing.TB) *semantics.Set {
	tb.Helper()
	recs, err := load.Builtin(tb.Context())
	if err != nil {
		tb.Fatal(err)
	}
	set, err := semantics.Read(recs)
	if err != nil {
		tb.Fatal(err)
	}
	return set
}

func TestBuiltinCodeDecodes(t *testing.T) {
	set := builtin(t)
	if err := set.Check(set.Operations); err != nil {
		t.Fatal(err)
	}
	for _, op := range set.Operations {
		def, _ := op.Definition()
		decoded, err := lang.Decode(def.Code())
		if err != nil {
			t.Fatalf("%s: %v", op.Op, err)
		}
		if diff := cmp.Diff(def.Code(), decoded.Code()); diff != "" {
			t.Errorf("%s: %s", op.Op, diff)
		}
	}
}
