package records

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	generated "github.com/tdgen/tdgen/generated/semantics"
	"github.com/tdgen/tdgen/internal/extract/semantics"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/sem/lang"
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

func TestBuiltinOperationsAreGenerated(t *testing.T) {
	want, err := builtin(t).Own(nil)
	if err != nil {
		t.Fatal(err)
	}
	got := generated.Operations()
	if len(got) != len(want) {
		t.Fatalf("%d operations are generated, of %d", len(got), len(want))
	}
	for i, op := range got {
		if op.Scan = nil; !reflect.DeepEqual(op, want[i]) {
			t.Fatalf("run go generate ./defs: %s", cmp.Diff(want[i], op))
		}
		if decoded, err := lang.Decode(op.Code); err != nil || !slices.Equal(decoded.Code(), op.Code) {
			t.Errorf("the code of %s does not decode to itself: %v", op.Op, err)
		}
		// TableGen pastes the name of a global defvar that follows a #, and not its value.
		if strings.Contains(op.Source, "Manual") {
			t.Errorf("the source of %s is %q", op.Op, op.Source)
		}
	}
}
