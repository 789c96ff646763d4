package load_test

import (
	"fmt"
	"go/token"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/tdparse"
)

// kindsOfName has each way to define the name @, and a use that gives My@ the field mine = 7.
var kindsOfName = map[string]struct{ define, use string }{
	"class":      {"class @<int n> { int mine = n; }", "def My@ : @<7>;"},
	"def":        {"def @ : Mine;", "def My@ { int mine = @.mine; }"},
	"defvar":     {"defvar @ = 7;", "def My@ { int mine = @; }"},
	"defset":     {"defset list<Mine> @ = { def : Mine; }", "def My@ { int mine = @[0].mine; }"},
	"deftype":    {"deftype @ = int;", "def My@ { @ mine = 7; }"},
	"multiclass": {"multiclass @<int n> { def NAME { int mine = n; } }", "defm My@ : @<7>;"},
}

const (
	classMine = "class Mine { int mine = 7; }\n"
	semantics = `def v_mine_u32 : VectorOp<"d a b: u32", "d = a - b">;` + "\n"
)

func forEach(names []string, template string) string {
	var text strings.Builder
	for _, name := range names {
		fmt.Fprintln(&text, strings.ReplaceAll(template, "@", name))
	}
	return text.String()
}

func checkUses(t *testing.T, recs *tdparse.Records, names []string) {
	t.Helper()
	for _, name := range names {
		if n, _ := recs.Def("My" + name).Value("mine").Int(); n != 7 {
			t.Fatalf("%s does not have the meaning that it was given", name)
		}
	}
}

// namesIn returns the names of classes, multiclasses and defs, apart from some.
// A family of defs is represented by one of them, to keep the tests quick.
func namesIn(recs *tdparse.Records, except ...string) []string {
	names := map[string]bool{}
	for _, r := range slices.Concat(recs.Classes(), recs.Multiclasses()) {
		names[r.Name()] = true
	}
	families := map[*tdparse.Record]bool{}
	for _, r := range recs.Defs() {
		if classes := r.Superclasses(); token.IsIdentifier(r.Name()) && !r.Anonymous() && len(classes) > 0 && !families[classes[0]] {
			families[classes[0]], names[r.Name()] = true, true
		}
	}
	maps.DeleteFunc(names, func(name string, _ bool) bool { return slices.Contains(except, name) })
	return slices.Sorted(maps.Keys(names))
}

// A file that loaded over the release's definitions may have its own use for any name that they have gained since.
func TestUsersNamesWinOverBuiltinOnes(t *testing.T) {
	released, err := os.ReadFile("testdata/released-classes.txt")
	must(t, err)
	builtin, err := load.Builtin(t.Context())
	must(t, err)
	names := namesIn(builtin, strings.Fields(string(released))...)
	const instruction = `defm V_MINE_U32 : VOP3Inst<"v_mine_u32", VOP_I32_I32_I32>; defm V_MINE_U32 : Encode<gfx13 = 0x2f0>;` + "\n"
	generate := func(t *testing.T, text string) (*gen.Package, *tdparse.Records) {
		inDirWith(t, map[string]string{"mine.td": classMine + instruction + semantics + text})
		in := mustLoad(t, files("mine.td"))
		pkg, err := gen.Generate(t.Context(), gen.Options{Files: in.Files, CPUs: []string{"gfx1310"}}, in.Records...)
		must(t, err)
		return pkg, in.Records[0]
	}
	want, _ := generate(t, "")
	for kind, c := range kindsOfName {
		t.Run(kind, func(t *testing.T) {
			got, recs := generate(t, forEach(names, c.define+c.use))
			checkUses(t, recs, names)
			if diff := cmp.Diff(want.Files, got.Files); diff != "" || len(got.Skipped) > 0 {
				t.Errorf("skipped %v; the package changed:\n%.2000s", got.Skipped, diff)
			}
		})
	}
}

// Some version of LLVM may have any name that the library has. The library
// still loads, and a snippet over the target means LLVM's.
func TestLLVMsNamesWinOverTheLibrarys(t *testing.T) {
	req := load.Request{Root: target, Files: []string{"mine.td"}, Instructions: true}
	inDirWith(t, map[string]string{"mine.td": semantics})
	plain := mustLoad(t, req).Records[0]
	names := namesIn(plain, "Intrinsic", "int_toy", "v_mine_u32", "VectorOp")
	meanings := func(recs *tdparse.Records) (values []string) {
		for _, r := range recs.DerivedFrom("StatedSemantics") {
			if r.Value("mine").Kind() == tdparse.Missing {
				values = append(values, r.Name()+" "+r.Value("Statements").String())
			}
		}
		return values
	}
	for kind, c := range kindsOfName {
		t.Run(kind, func(t *testing.T) {
			write(t, map[string]string{
				targetDir + "Parts.td": classMine + forEach(names, c.define),
				"mine.td":              semantics + forEach(names, c.use),
			})
			recs := mustLoad(t, req).Records[0]
			checkUses(t, recs, names)
			if diff := cmp.Diff(meanings(plain), meanings(recs)); diff != "" || len(meanings(recs)) == 0 {
				t.Errorf("the semantics changed:\n%.2000s", diff)
			}
		})
	}
}
