package classes

import (
	"fmt"
	"go/format"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	model "github.com/tdgen/tdgen/internal/extract/classes"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
	"github.com/tdgen/tdgen/tdparse"
)

func load(t *testing.T, path string, opts tdparse.Options) *tdparse.Records {
	t.Helper()
	recs, err := tdparse.Load(t.Context(), path, opts)
	if err != nil {
		t.Fatal(err)
	}
	return recs
}

func loadText(t *testing.T, text string) *tdparse.Records {
	t.Helper()
	return load(t, "x.td", tdparse.Options{ReadFile: func(string) ([]byte, error) { return []byte(text), nil }})
}

func generate(t *testing.T, recs *tdparse.Records, names ...string) (*model.Set, map[string][]byte) {
	t.Helper()
	set, err := model.Extract(model.Options{Names: names}, recs)
	if err != nil {
		t.Fatal(err)
	}
	files, err := Files(Options{Package: "p"}, set)
	if err != nil {
		t.Fatal(err)
	}
	return set, files
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// newModule returns a module that requires nothing, as generated code must not.
func newModule(t *testing.T) *testenv.Module {
	m := testenv.ModuleAt(t, t.TempDir())
	m.Write(".", map[string][]byte{"go.mod": []byte("module user\ngo 1.23\n")})
	return m
}

// run runs a module's program, and fails if a generated package does any work at init.
func run(t *testing.T, m *testenv.Module, args ...string) string {
	t.Helper()
	out := m.Go(append([]string{"run", "-exec", "env GODEBUG=inittrace=1", "."}, args...)...)
	if work := regexp.MustCompile(`(?m)^init user/.*`).FindString(out); work != "" {
		t.Errorf("work at init: %s", work)
	}
	return regexp.MustCompile(`(?m)^init \S+ @.*\n`).ReplaceAllString(out, "")
}

func checkFormatted(t *testing.T, files map[string][]byte, names ...string) {
	t.Helper()
	for _, name := range names {
		if formatted, err := format.Source(files[name]); err != nil || string(formatted) != string(files[name]) {
			t.Errorf("gofmt would change %s: %v\n%.1000s", name, err, cmp.Diff(string(files[name]), string(formatted)))
		}
	}
}

// runTestdata generates from testdata/NAME.td, and returns what testdata/NAME.go prints.
func runTestdata(t *testing.T, name string, classes ...string) (printed string, files map[string][]byte) {
	t.Helper()
	set, files := generate(t, load(t, "testdata/"+name+".td", tdparse.Options{}), classes...)
	if len(set.Warnings) > 0 {
		t.Error(set.Warnings)
	}
	checkFormatted(t, files, slices.Collect(maps.Keys(files))...)
	m := newModule(t)
	m.Write("p0", files)
	m.Write(".", map[string][]byte{"main.go": readFile(t, "testdata/"+name+".go")})
	m.Go("vet", "./p0")
	return run(t, m), files
}

func TestAwkwardClasses(t *testing.T) {
	t.Parallel()
	got, files := runTestdata(t, "awkward", "Opcode", "Jump", "Empty")
	want := `Loop true true
Add 1 [reg Reg anonymous_0] true (ins:$all reg:$a, ?:$b, 3, "s", 5, [reg Reg], (ins), true)
anonymous_1 2 [] false ?
Loop 3 [] false (ins Loop, Add)
After 4 [] false ?
true false true 8 true false field 1
"\"` + "`" + `\n" " }{ " [1 20] [{0 true} {0 false} {2 true}] [["a"] [] ["b" "c"]]
1000 1100 false, 1001 1111 true, false
*p.Operand <nil> int64 string uint8 []interface {} *p.Dag_2 bool p.OtherDef
Reg reg a+b a-b ID OperandID(0) true
-1 9223372036854775807 16 3 [Nothing]
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	for _, comment := range []string{
		`// An instruction\.\n//\n// Opcode holds`, `// Its first byte\.\n\tCode +uint8`, `// Adds\.\n\tOpcodeAdd `, `// In bits\.\n\tWidth int64`,
		`// go:build ignore\n// \\\+build ignore\n// \*/ func init`, `Subclasses add fields[^.]*: Jump\.`,
	} {
		if !regexp.MustCompile(comment).Match(files["classes_gen.go"]) {
			t.Errorf("no comment matches %s", comment)
		}
	}
}

func TestTables(t *testing.T) {
	t.Parallel()
	got, _ := runTestdata(t, "tables", "Reg", "GenericTable")
	want := `{status 768 Kernel false}
{clock 3073 User true}
{time 3073 User true}
[Kernel User] 1 time 7 Numbers(1)
2 0
<nil> false
&{status 768 Kernel false} true
<nil> false
&{clock 3073 User true} true
<nil> false
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestBadTables(t *testing.T) {
	good := string(readFile(t, "testdata/tables.td"))
	for _, c := range []struct{ old, new, want string }{
		{`let FilterClass = "Mode"`, `let FilterClass = "Mod"`, `x.td:12:5: error: the FilterClass of Mode is "Mod", which is not a class; did you mean 'Mode'?`},
		{`["Name", "Number", "type"`, `["Name", "Numbr", "type"`, `has the field "Numbr", which anonymous_0 lacks; did you mean 'Number'?`},
		{`"status", 0x300`, `"status", ?`, `x.td:18:1: error: anonymous_1 needs a number in Number`},
		{`0x300, Kernel`, `0x300, ?`, `x.td:18:1: error: anonymous_1 has no value for type, which the table Regs needs`},
		{`TypeOf_type = "Mode"`, `TypeOf_type = "User"`, `it must name a GenericEnum`},
		{`TypeOf_type = "Mode"`, `TypeOf_type = "Numbers"`, `anonymous_0.type is User, which does not suit`},
		{`Key = ["Name"]`, `Key = ["Listed"]`, `the key of regByName has "Listed", which is not among the Fields`},
		{`Key = ["Name"]`, `Key = []`, `the key of regByName is empty`},
		{`FilterClassField = "Listed"`, `FilterClassField = "Name"`, `needs a bit in Name`},
	} {
		_, err := model.Extract(model.Options{}, loadText(t, strings.Replace(good, c.old, c.new, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want %s", c.new, err, c.want)
		}
	}
}

func TestLostValuesAreReported(t *testing.T) {
	set, _ := generate(t, loadText(t, `class Wide { int N = 300; } class Narrow { bits<4> N = 1; }
def Both : Narrow, Wide { let N = 2; }
class K { int Base; field int Sum = !add(Base, 1); list<bits<2>> Rows = [ {1, ?} ]; }
def A : K;`), "K", "Wide")
	var got []string
	for _, w := range set.Warnings {
		got = append(got, w.Message)
	}
	want := []string{
		"left all or part of A.Sum unset: TableGen leaves it as an expression",
		"left all or part of A.Rows unset: a list or dag holds bits that are known only in part",
	}
	if diff := cmp.Diff(want, got); diff != "" || set.Classes[1].Defs[0].Values[0].Int != 2 {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestSharedDagsStayLinear(t *testing.T) {
	text := "def op; class K<dag d> { dag D = d; } defvar d0 = (op 1);\n"
	for i := 1; i <= 20; i++ {
		text += fmt.Sprintf("defvar d%d = (op d%d, d%[2]d);\n", i, i-1)
	}
	if _, files := generate(t, loadText(t, text+"def A : K<d20>;"), "K"); len(files["defs_gen.go"]) > 5000 {
		t.Errorf("%d bytes for 20 dags", len(files["defs_gen.go"]))
	}
}
