// These tests hold the generated Go functions to the engine.
package functions

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/internal/semtest/functions/testdata/awkward"
	"github.com/tdgen/tdgen/generated/ops"
	"github.com/tdgen/tdgen/internal/emit/functions"
	"github.com/tdgen/tdgen/internal/emit/output"
	emit "github.com/tdgen/tdgen/internal/emit/semantics"
	"github.com/tdgen/tdgen/internal/extract/semantics"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/testkit/lanetest"
	"github.com/tdgen/tdgen/tdparse"
)

var update = flag.Bool("update", false, "rewrite testdata/awkward")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func operationsIn(t *testing.T, recs *tdparse.Records, builtin bool) []*semantics.Operation {
	set, err := semantics.Read(recs)
	must(t, err)
	chosen := slices.DeleteFunc(set.Operations, func(op *semantics.Operation) bool { return op.Builtin != builtin })
	must(t, set.Check(chosen))
	return chosen
}

func TestBuiltinFunctions(t *testing.T) {
	recs, err := load.SharedBuiltin()
	must(t, err)
	all := emit.PureFunctions(functions.NewSet(""), operationsIn(t, recs, true))
	if len(all) <= 800 {
		t.Errorf("only %d operations have a function", len(all))
	}
	compareAll(t, all, ops.Lookup)
}

func TestAwkwardFunctions(t *testing.T) {
	text, err := os.ReadFile("testdata/awkward.td")
	must(t, err)
	own := operationsIn(t, lanetest.Snippet(t, string(text)), false)
	files, err := emit.Ops("awkward", own)
	must(t, err)
	dir := filepath.Join("testdata", "awkward")
	changes, err := output.Plan(dir, files)
	if must(t, err); *update {
		must(t, output.Apply(dir, changes))
		return
	} else if len(changes) > 0 {
		t.Fatalf("run this test with -update:\n%s", changes[0].Diff())
	}
	all := emit.PureFunctions(functions.NewSet(""), own)
	if len(all) != len(own) {
		t.Errorf("only %d of %d operations have a function", len(all), len(own))
	}
	compareAll(t, all, awkward.Lookup)
}

func compareAll(t *testing.T, all []*functions.Function, lookup func(string) any) {
	var trials []*trial
	for _, f := range all {
		function := reflect.ValueOf(lookup(f.Op.Op))
		if !function.IsValid() {
			t.Fatalf("%s is not generated", f.Name)
		}
		trials = append(trials, compare(t, f, function))
	}
	if names := allocatorsAmong(func() {
		for _, last := range trials {
			last.function.Call(last.arguments(0))
		}
	}); len(names) > 0 {
		t.Errorf("these allocate: %v", names)
	}
}

// allocatorsAmong returns the generated functions that allocate during a run. A count
// would not tell, because a call through reflection allocates by itself.
func allocatorsAmong(run func()) []string {
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.MemProfileRate = 1
	run()
	runtime.GC()
	runtime.GC()
	count, _ := runtime.MemProfile(nil, true)
	records := make([]runtime.MemProfileRecord, 2*count)
	count, _ = runtime.MemProfile(records, true)
	names := map[string]bool{}
	for _, record := range records[:count] {
		frames := runtime.CallersFrames(record.Stack())
		for frame, more := frames.Next(); more; frame, more = frames.Next() {
			if strings.Contains(frame.Function, "/generated/ops.") || strings.Contains(frame.Function, "/awkward.") {
				names[frame.Function] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

func TestWhyAnOperationHasNoFunction(t *testing.T) {
	for statements, want := range map[string]string{
		"d = lds.u32[a]":      "accesses memory",
		"d = from_lane(a, 1)": "calls from_lane",
		"mode = a":            "changes MODE",
		"":                    "has no result",
		"d = d + bump()":      "calls bump, which assigns an operand or state, inside an expression",
	} {
		text := `def v_a : VectorOp<"d a: u32", "` + statements + `">; def : Functions<"func bump() { d += 1; return d }">;`
		if _, err := functions.NewSet("").Add("A", operationsIn(t, lanetest.Snippet(t, text), false)[0]); err == nil || err.Error() != want {
			t.Errorf("%q gave %v, want %s", statements, err, want)
		}
	}
}

func asks(def *lang.Definition, operand string, questions ...lang.Op) bool {
	for n := range def.Nodes() {
		if n.Form == lang.Apply && slices.Contains(questions, n.Primitive.Op) && n.Args[0].Name == operand {
			return true
		}
	}
	return false
}
