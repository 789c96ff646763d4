package lsp_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/lsp"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/testkit/editor"
	"github.com/tdgen/tdgen/tdparse"
)

// connect starts a server. Its error comes on the channel.
func connect(t *testing.T) (*editor.Editor, <-chan error) {
	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	var log bytes.Buffer
	ended := make(chan error, 1)
	go func() {
		ended <- lsp.Serve(t.Context(), in, out, &log, load.Request{Options: tdparse.Options{Limits: tdparse.Limits{Steps: math.MaxInt64}}})
		close(ended)
	}()
	t.Cleanup(func() {
		toServer.Close()
		for range ended {
		}
		if out.Close(); strings.Contains(log.String(), "internal error") {
			t.Error(&log)
		} else if log.Len() > 0 {
			t.Log(&log)
		}
	})
	return editor.Connect(t, fromServer, toServer), ended
}

// A session is an editor in a directory of its own.
type session struct {
	*editor.Editor
	t   *testing.T
	dir string
}

// start writes files, given by their names and contents in turn, and starts a session.
func start(t *testing.T, files ...string) *session {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s := &session{t: t, dir: filepath.Join(dir, "a é#b", "c")}
	for file := range slices.Chunk(files, 2) {
		s.write(file[0], file[1])
	}
	s.Editor, _ = connect(t)
	s.Initialize()
	return s
}

func (s *session) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.dir, name)
}

func (s *session) write(name, text string) {
	if err := os.MkdirAll(filepath.Dir(s.path(name)), 0o777); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(s.path(name), []byte(text), 0o666); err != nil {
		s.t.Fatal(err)
	}
}

// open opens a file as it is on disk, and requires that it loads.
func (s *session) open(name string) *editor.Buffer {
	s.t.Helper()
	text, err := os.ReadFile(s.path(name))
	if err != nil {
		s.t.Fatal(err)
	}
	b := s.Open(s.path(name), string(text))
	for _, d := range s.Diagnostics(b.Path) {
		if d.Severity == 1 {
			s.t.Fatalf("%s: %+v", name, d)
		}
	}
	return b
}

// settled returns the diagnostics of a file once there are n. Errors may come one by one.
func settled(b *editor.Buffer, n int) []editor.Diagnostic {
	for {
		if diagnostics := b.Diagnostics(b.Path); len(diagnostics) >= n && (n > 0 || len(diagnostics) == 0) {
			return diagnostics
		}
	}
}

func same[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func rangesOf(diagnostics []editor.Diagnostic) (ranges []editor.Range) {
	for _, d := range diagnostics {
		ranges = append(ranges, d.Range)
	}
	return ranges
}

// The codes are those of the protocol's specification.
func TestLifecycle(t *testing.T) {
	e, ended := connect(t)
	same(t, "before initialize", -32002, e.Try("workspace/symbol", editor.Object{"query": ""}, nil))
	e.Initialize()
	e.Notify("$/setTrace", editor.Object{"value": "off"})
	e.Notify("$/cancelRequest", editor.Object{"id": 99})
	e.Notify("textDocument/didOpen", editor.Object{"textDocument": 7})
	same(t, "an unknown method", -32601, e.Try("textDocument/rename", editor.Object{}, nil))
	same(t, "bad parameters", -32602, e.Try("textDocument/hover", editor.Object{"position": "x"}, nil))
	closed := editor.Object{"textDocument": editor.Object{"uri": "file:///closed.td"}, "position": editor.Position{Line: 9}}
	for _, method := range []string{"hover", "definition", "references", "completion", "documentSymbol"} {
		e.Call("textDocument/"+method, closed, nil)
	}
	e.Call("shutdown", nil, nil)
	same(t, "after shutdown", -32600, e.Try("workspace/symbol", editor.Object{"query": ""}, nil))
	e.Notify("exit", nil)
	same(t, "the error", nil, <-ended)

	e, ended = connect(t)
	e.Initialize()
	if e.Notify("exit", nil); <-ended == nil {
		t.Error("an exit without a shutdown is not an error")
	}
}

func TestErrors(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"LF":       func(text string) string { return text },
		"CRLF,BOM": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
	} {
		t.Run(name, func(t *testing.T) {
			b := start(t, "a.td", save(`class Shape<string n> { string name = n; int sides = 0; } def Z : Shape<"z">;
def /* 🙂é */ A : Shape<"🙂"> { let sides = 3; }
def B : Shape<"b">;
`)).open("a.td")
			b.Replace("def Z : Shape", "def Z : Shap")
			b.Replace("let sides", "let side")
			b.Replace(`"b"`, `/*🙂*/ 12`)
			same(t, "errors", []editor.Range{b.Find("Z : |Shap"), b.Find("let |side"), b.Find("12")}, rangesOf(settled(b, 3)))
			b.Set(save("class A;\n"))
			same(t, "once mended", 0, len(b.Diagnostics(b.Path)))
		})
	}
}

func TestErrorsAcrossFiles(t *testing.T) {
	s := start(t, "root.td", "class Base { int n = 0; }\ninclude \"sub/part.td\"\ndef Last : Part;\n", "sub/part.td", "class Part : Base;\n")
	part := s.open("sub/part.td")
	part.Replace("class Part", "class Piece")
	if d := s.Diagnostics(s.path("root.td")); len(d) != 1 || d[0].Range.Start.Line != 2 {
		t.Errorf("the includer, which is not open, has %+v", d)
	}
	part.Close()
	same(t, "after closing", 0, len(s.Diagnostics(s.path("root.td"))))

	s = start(t, "root.td", "include \"base.td\"\ninclude \"part.td\"\n", "base.td", "class Base;\n", "part.td", "def P : Base;\n")
	part = s.open("part.td")
	s.write("base.td", "class Other;\n")
	s.Notify("workspace/didChangeWatchedFiles", editor.Object{"changes": []editor.Object{{"uri": editor.URI(s.path("base.td")), "type": 2}}})
	same(t, "after a change on disk", []editor.Range{part.Find("Base")}, rangesOf(part.Await("")))
	s.Open(s.path("base.td"), "class Base;\n")
	settled(part, 0)
	s.Open(s.path("root.td"), "include \"gone.td\"\ninclude \"part.td\"\n")
	if d := part.Await(""); !strings.Contains(d[0].Message, "gone.td") {
		t.Errorf("a file that is not reached has %+v", d)
	}
}

func TestAFileThatIsSwitchedOffIsCheckedAlone(t *testing.T) {
	s := start(t, "root.td", "#ifdef NEVER\ninclude \"part.td\"\n#endif\nclass A;", "part.td", "")
	b := s.Open(s.path("part.td"), "class B; def X : B { let n = 1; }")
	same(t, "errors", []editor.Range{b.Find("let |n")}, rangesOf(b.Await("")))
}

func TestANewFileJoinsItsIncluder(t *testing.T) {
	s := start(t, "root.td", "class Base;\n")
	root, fresh := s.open("root.td"), s.Open(s.path("fresh.td"), "def X : Base;")
	fresh.Await("")
	root.Set("class Base;\ninclude \"fresh.td\"\n")
	settled(fresh, 0)
}

func TestVet(t *testing.T) {
	s := start(t)
	b := s.Open(s.path("unsaved.td"), `def __builtin_mine : AMDGPUBuiltin<"int(int)", [], "no-such-feature">;`)
	if d := b.Await("vet"); len(d) != 1 || d[0].Code != "feature" || d[0].Range != b.Find("__builtin_mine") {
		t.Errorf("got %+v", d)
	}
}

func TestVerify(t *testing.T) {
	s := start(t, "mine.td", "def : GCNPat<(int_bitreverse i32:$a), (S_BREV_B32 $a)>;\ndef : GCNPat<(int_bitreverse (int_bitreverse i32:$a)), (S_BREV_B32 (S_BREV_B32 $a))>;\n")
	b := s.open("mine.td")
	b.Replace("(S_BREV_B32 (S_BREV_B32 $a))", "(S_BREV_B32 $a)")
	if d := b.Await("verify"); len(d) != 1 || d[0].Range.Start.Line != 1 || !strings.Contains(d[0].Message, "$a = ") {
		t.Errorf("got %+v", d)
	}
}

func TestMemoryIsFlat(t *testing.T) {
	b := start(t, "a.td", "class A<int n> { int N = n; }\ndefvar v = 0;\nforeach i = 1...300 in def X#i : A<i>;\ndef Instruction : A<v>;").open("a.td")
	live := func(from, to int) uint64 {
		for i := from; i < to; i++ {
			if b.Replace(fmt.Sprintf("v = %d;", i), fmt.Sprintf("v = %d;", i+1)); i%4 == 3 { // the others are cancelled
				b.Diagnostics(b.Path)
			}
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	// A snapshot of this file is over 3 MB.
	if early, late := live(0, 20), live(20, 200); late > early+16<<20 {
		t.Errorf("the heap grew from %d to %d bytes", early, late)
	}
}

// The first text would take an hour to load.
func TestAnEditCancelsTheLoadBeforeIt(t *testing.T) {
	s := start(t)
	b := s.Open(s.path("a.td"), "class A;")
	b.Diagnostics(b.Path)
	b.Set("class A; defvar l = !range(4000); defvar n = !foldl(0, l, a, x, !foldl(a, l, b, y, !foldl(b, l, c, z, !xor(c, z))));")
	b.Ask("hover", "A;", nil)
	b.Set("class A; def X : B;")
	same(t, "errors", []editor.Range{b.Find("B")}, rangesOf(b.Await("")))
}
