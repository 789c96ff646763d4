package records

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/engine"
	generated "github.com/tdgen/tdgen/generated/semantics"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/extract/semantics"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/testkit/lanetest"
	"github.com/tdgen/tdgen/tdparse"
)

func read(t *testing.T, text string) *semantics.Set {
	t.Helper()
	set, err := semantics.Read(lanetest.Snippet(t, text))
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func ownOperations(t *testing.T, text string) []engine.Operation {
	t.Helper()
	own, err := read(t, text).Own(generated.Operations())
	if err != nil {
		t.Fatal(err)
	}
	return own
}

const usersFile = `
// Another name for the record, and another meaning for a function that built-in operations call.
def Mine : VectorOp<"d a b: u32", [{
      // A comment.
      if a > b {
   d = distance(a, b)
         }
}]> {
  let Op = "v_add_u32";
  let AlsoOps = ["v_other"];
}
def : Functions<[{ func distance(x, y) { return middle(x, y, u32(sqrt(f32(x)))) } }]>;

// The same as the built-in one.
let Source = RDNA4Manual in
def v_xor3_b32 : VectorOp<"d a b c: u32", "d = a ^ b ^ c">;
`

func TestOwnOperations(t *testing.T) {
	own := ownOperations(t, usersFile)
	var got []string
	for _, op := range own {
		got = append(got, fmt.Sprint(op.Op, " ", op.Inexact, " ", op.Statements))
	}
	const statements = " true vector d a b: u32\n// A comment.\nif a > b {\n  d = distance(a, b)\n}"
	if diff := cmp.Diff([]string{"v_add_u32" + statements, "v_other" + statements}, got); diff != "" {
		t.Fatal(diff)
	}
	if saved := ownOperations(t, "\ufeff"+strings.ReplaceAll(usersFile, "\n", "\r\n")); !cmp.Equal(own, saved) {
		t.Errorf("with a BOM and CRLF: %s", cmp.Diff(own, saved))
	}
	if edited := ownOperations(t, strings.Replace(usersFile, "f32(x)", "f32(y)", 1)); edited[0].ID == own[0].ID {
		t.Error("an edit to a function did not change the ID of its caller")
	}
}

func TestErrorsPointIntoTheFile(t *testing.T) {
	_, err := read(t, `def v_a : VectorOp<"d a: u32", [{
  sum = a + 1
  d = summ
}]>;
def v_b : VectorOp<"d: u32, a: u99", "d = a">;
class Twice<code rest> : VectorOp<"d a: u32", [{
  twice = a + a
}] # rest>;
def v_c : Twice<[{
  d = twice + 1.5
}]>;
foreach t = ["f32"] in def v_d : VectorOp<"d a: u32", "d = " # t # "(a)">;
def v_e : VectorOp<"d a: f32", "d = inverse(a)">;
def : Functions<[{
  func unused() { return ) }
  func inverse(x) { return ~x }
}]>;
`).Own(generated.Operations())
	var got []string
	for line := range strings.Lines(fmt.Sprint(err)) {
		if _, message, ok := strings.Cut(line, "mine.td:"); ok && strings.Contains(line, "error") {
			got = append(got, strings.TrimSpace(message))
		}
	}
	if diff := cmp.Diff([]string{
		`15:26: error: unexpected ")"`,
		"3:7: error: there is no summ here; did you mean 'sum'?",
		"5:32: error: u99 is not a type",
		"10:15: error: 1.5 is not a value of type u32",
		"12:28: error: this is f32, but u32 is needed, in `d = f32(a)`",
		"16:28: error: ~ does not work on f32",
		"13:37: error: in this call of inverse",
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnAliasOfAFunctionIsPartOfTheID(t *testing.T) {
	const file = `def v_a : VectorOp<"step = twice, d a: u32", "d = step(a)">; def : Functions<[{ func twice(x) { return 2 * x } }]>;`
	if ownOperations(t, file)[0].ID == ownOperations(t, strings.Replace(file, "2 * x", "x + x", 1))[0].ID {
		t.Error("an edit to the function did not change the ID")
	}
}

func TestMistakesInRecords(t *testing.T) {
	lanetest.Refuses(t, func(recs *tdparse.Records) error {
		_, err := semantics.Read(recs)
		return err
	}, [][2]string{
		{`def Div : ScanOperator; def v_a : ExclusiveScan<Div, U32, One>;`, "Div is not one of a scan's operators"},
		{`def U8 : ScanType; def v_b : ExclusiveScan<Add, U8, Zero>;`, "U8 is not one of a scan's types"},
		{`def Two : ScanIdentity; def v_c : ExclusiveScan<Add, U32, Two>;`, "Two is not one of a scan's identities"},
		{`def v_d : Semantics;`, "must derive from one of"},
		{`def V_BIG : ScalarOp<"", "">;`, "lower-case"},
		{`def v_x : ScalarOp<"", "">; def v_y : ScalarOp<"", ""> { let Op = "v_x"; }`, "already has the semantics"},
	})
}

func TestSemanticsMustMatchAnOperation(t *testing.T) {
	refuse := func(recs *tdparse.Records) error { return model.RefuseHomeless(load.SharedBuiltin, recs) }
	lanetest.Refuses(t, refuse, [][2]string{
		{`def v_add_nc_u32 : VectorOp<"d a b: u32", "d = a">;`, "a mnemonic of the operation v_add_u32"},
		{`def v_bfrv_b32 : VectorOp<"d a: u32", "d = a">;`, "did you mean 'v_bfrev_b32'?"},
		{`def v_xor_b32 : VectorOp<"d a b: u32", "d = a"> { let AlsoOps = ["nothing_like_it"]; }`, "semantics for nothing_like_it, but no such instruction"},
	})
	// Only LLVM's files have this instruction.
	if err := refuse(lanetest.Snippet(t, `def v_mullit_f32 : VectorOp<"d a b c: f32", "d = a">;`)); err != nil {
		t.Error(err)
	}
}

func TestEffects(t *testing.T) {
	set := builtin(t)
	for op, want := range map[string]string{
		"s_and_saveexec_b64": "[a exec] [d exec scc] false false false",
		"s_cbranch_vccz":     "[imm pc vcc] [pc] false false true",
		"v_movreld_b32":      "[a m0] [d] false false false",
		"ds_write_b32":       "[addr data generation m0] [] false true false",
		"ds_add_rtn_u32":     "[addr data generation m0] [d] true true false",
	} {
		def, _ := set.Find(op).Definition()
		e := semantics.EffectsOf(def)
		if got := fmt.Sprint(slices.Sorted(maps.Keys(e.Reads)), slices.Sorted(maps.Keys(e.Writes)), e.Loads, e.Stores, e.Branches); got != want {
			t.Errorf("%s: got %s, want %s", op, got, want)
		}
	}
}
