package tdparse_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/testkit/testenv"
	"github.com/tdgen/tdgen/tdparse"
)

var update = flag.Bool("update", false, "remake the files in testdata/records with llvm-tblgen")

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func fixtures(t testing.TB) []string {
	paths, _ := filepath.Glob("testdata/records/*.td")
	if len(paths) == 0 {
		t.Fatal("no fixtures")
	}
	return paths
}

// TestRecords compares with what llvm-tblgen 22 printed for each fixture.
func TestRecords(t *testing.T) {
	for _, path := range fixtures(t) {
		for _, f := range formats {
			t.Run(filepath.Base(path)+f.flag, func(t *testing.T) {
				golden := strings.TrimSuffix(path, ".td") + f.extension
				if *update {
					if out, err := exec.Command(testenv.Tool(t, "llvm-tblgen"), path, f.flag, "-o", golden).CombinedOutput(); err != nil {
						t.Fatalf("%v\n%s", err, out)
					}
				}
				records, err := tdparse.Load(t.Context(), path, tdparse.Options{})
				if err != nil {
					t.Fatal(err)
				}
				var got strings.Builder
				if err := f.write(records, &got); err != nil {
					t.Fatal(err)
				}
				if diff := cmp.Diff(readFile(t, golden), got.String()); diff != "" {
					t.Errorf("-llvm-tblgen +tdparse:\n%s", diff)
				}
			})
		}
	}
}

// TestSavedFiles checks that how an editor saves a file changes nothing.
func TestSavedFiles(t *testing.T) {
	ways := map[string]func(string) string{
		"BOM":              func(s string) string { return "\ufeff" + s },
		"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"no final newline": strings.TrimSpace,
		"comments":         func(s string) string { return "// Größe 日本\n/* \xe9 */" + s + "// ü" },
		"final #endif":     func(s string) string { return "#ifndef G\n" + s + "#endif" },
		"skipped #endif":   func(s string) string { return s + "#ifdef G\n#endif" },
	}
	for _, path := range fixtures(t) {
		text, want := readFile(t, path), readFile(t, strings.TrimSuffix(path, ".td")+".txt")
		for name, save := range ways {
			if printed(t, mustLoad(t, save(text))) != want {
				t.Errorf("%s with %s gives other records", path, name)
			}
		}
	}
}

// A badProgram is one part of testdata/errors.txt.
type badProgram struct {
	text, pattern string
	line          int
	likeLLVM      bool
}

func badPrograms(t testing.TB) []badProgram {
	mark := regexp.MustCompile(`// ###(!?) (.*)`)
	var programs []badProgram
	for text := range strings.SplitSeq(readFile(t, "testdata/errors.txt"), "---\n") {
		m := mark.FindStringSubmatchIndex(text)
		programs = append(programs, badProgram{
			text:     text[:m[0]] + text[m[1]:],
			pattern:  text[m[4]:m[5]],
			line:     1 + strings.Count(text[:m[0]], "\n"),
			likeLLVM: m[2] == m[3],
		})
	}
	return programs
}

func TestErrors(t *testing.T) {
	for _, p := range badPrograms(t) {
		t.Run(p.pattern, func(t *testing.T) {
			_, err := files{root: p.text}.load(t, tdparse.Options{})
			if d := diagnosticOf(t, err); d.Pos.Line != p.line || !regexp.MustCompile(p.pattern).MatchString(d.Message) {
				t.Errorf("want the error on line %d, got\n%v", p.line, d)
			}
		})
	}
}

// TestAfterLLVM22 covers what no packaged llvm-tblgen can check. The values are
// worked out from LLVM 24's rules.
func TestAfterLLVM22(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"sort", `def X { list<int> v = !sort(x, [21, 12, 11, 3], !div(x, 10)); }`, "[3, 12, 11, 21]"},
		{"sort strings", `class C<list<string> l> { list<string> v = !sort(s, l, s); } def X : C<["b", "B", "a"]>;`, `["B", "a", "b"]`},
		{"switch", `class C<int n> { string v = !switch(n, 1: "one", 2: "two", "many"); } def X : C<2>;`, `"two"`},
		{"switch default", `class C<int n> { int v = !switch(n, 1: 5, !add(n, 1)); } def X : C<7>;`, "8"},
		{"switch stops", `class C<int n> { int v = !switch(n, 0: 0, !div(6, n)); } def X : C<0>;`, "0"},
		{"cond stops", `class F<int n> { int v = !cond(!eq(n, 0): 1, true: !mul(n, F<!sub(n, 1)>.v)); } def X : F<5>;`, "120"},
		{"append", `class C { list<int> v = [2]; } let prepend v = [1] in def X : C { let append v = [3]; }`, "[1, 2, 3]"},
		{"append to unset", `class C { string v; } def X : C { let append v = "a"; let prepend v = "b"; }`, `"ba"`},
		{"append to a dag", `def op; def X { dag v = (op 1); let append v = (op 2); }`, "(op 1, 2)"},
		{"a field named append", `def X { int append; let append = 4; int v = append; }`, "4"},
		{"let of bits", `class C { bits<3> v = 0; } let v{2-1} = 3 in def X : C;`, "{ 1, 1, 0 }"},
		{"parent is given bits", `multiclass A<bits<2> b> { def "" { int v = b; } } multiclass B : A<-1>; defm X : B;`, "3"},
		{"parent is given an int", `defvar l = [5, 6];
			multiclass A<int i> { def "" { int v = l[i]; } } multiclass B : A<0b1>; defm X : B;`, "6"},
		// LLVM 19's AMDGPU target has this shape, and llvm-tblgen 22 gives this value.
		{"parent is given -1 as it is", `multiclass A<bits<2> b, int d> {
				if !eq(b, -1) then def "" { int v = 9; } else def "" { int v = !div(1, d); } }
			multiclass B : A<-1, 0>; defm X : B;`, "9"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := mustLoad(t, c.text).Def("X").Value("v").String(); got != c.want {
				t.Errorf("v = %s, want %s", got, c.want)
			}
		})
	}
}
