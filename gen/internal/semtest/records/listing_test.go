package records

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tdgen/tdgen/gen/engine"
	emit "github.com/tdgen/tdgen/internal/emit/semantics"
	"github.com/tdgen/tdgen/internal/extract/semantics"
	"github.com/tdgen/tdgen/internal/testkit/lanetest"
)

func listingOf(ops []*semantics.Operation) string {
	return string(emit.Listing{Operations: ops}.Texts()["semantics_gen.txt"])
}

func TestAListingKeepsItsOperations(t *testing.T) {
	set, err := semantics.Read(lanetest.Snippet(t, `
def v_a : VectorOp<"d a: f32", [{
  d = sqrt(a) // op v_b

  d = float_quieted(d)
}]> { let Signature = "T = f32, d a: T"; let Source = "one\n\nop v_c"; let Assumed = ["", "\"x\""]; }
def v_d : ScalarOp<"", "">;`))
	if err != nil {
		t.Fatal(err)
	}
	ops := []*semantics.Operation{set.Find("v_a"), set.Find("buffer_load_dword"), set.Find("v_d")}
	var want []engine.Operation
	for _, op := range ops {
		plain, err := op.Engine()
		if err != nil {
			t.Fatal(err)
		}
		want = append(want, plain)
	}
	text := listingOf(ops)
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
		if diff := cmp.Diff(want, engine.ReadOperations(saved, nil), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("(-written +read):\n%s", diff)
		}
	}
}

func FuzzReadOperations(f *testing.F) {
	f.Add("func f/1 x\n\nop v_a\nid 1 2\nsource \"s\"\nassumed \"\ninexact\ncode c\ncalls f/1 g\nstatements\nd = a\n")
	f.Fuzz(func(t *testing.T, text string) {
		if got := engine.ReadOperations(text, nil); len(got) > strings.Count(text, "op ") {
			t.Errorf("there are %d operations", len(got))
		}
	})
}

func BenchmarkReadOperations(b *testing.B) {
	text, err := os.ReadFile("../../../../generated/semantics/semantics_gen.txt")
	if err != nil {
		b.Fatal(err)
	}
	for listing := string(text); b.Loop(); {
		engine.ReadOperations(listing, nil)
	}
}
