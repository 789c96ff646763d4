package load_test

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

func remember(t *testing.T, req load.Request) {
	t.Helper()
	must(t, load.Remember(req, mustLoad(t, req), "value", "kept"))
}

func recalls(req load.Request) bool {
	var value string
	return load.Recall(req, "value", &value) && value == "kept"
}

func TestChangesToFilesAreNoticed(t *testing.T) {
	create := func(name string) func(*testing.T) {
		return func(t *testing.T) { write(t, map[string]string{name: "def New;"}) }
	}
	relink := func(t *testing.T) {
		must(t, os.Remove("link.td"))
		must(t, os.Symlink("tree/llvm/lib/Target/Toy/Toy.td", "link.td"))
	}
	searching := files(target)
	searching.Options.IncludeDirs = []string{"mine"}
	for name, c := range map[string]struct {
		req    load.Request
		change func(*testing.T)
	}{
		"an edit that keeps the size and time": {files(target), func(t *testing.T) {
			parts := targetDir + "Parts.td"
			before, err := os.Stat(parts)
			must(t, err)
			write(t, map[string]string{parts: strings.Replace(toyTree[parts], "1", "2", 1)})
			must(t, os.Chtimes(parts, before.ModTime(), before.ModTime()))
		}},
		"a deleted include":             {files(target), func(t *testing.T) { must(t, os.Remove(targetDir+"Parts.td")) }},
		"a file that hides an include":  {files(target), create(targetDir + "llvm/IR/Intrinsics.td")},
		"one in the working directory":  {files(target), create("llvm/IR/IntrinsicsToy.td")},
		"one in a new -I directory":     {searching, create("mine/Parts.td")},
		"one that hides a built-in":     {files("BuiltinsAMDGPUDocs.td"), create("BuiltinsAMDGPUDocs.td")},
		"one that hides the tree's":     {load.Request{LLVM: "tree", Files: []string{"Toy.td"}}, create("Toy.td")},
		"a neighbour that may be root":  {files(targetDir + "Parts.td"), create(targetDir + "Another.td")},
		"an edit of clang's builtins":   {files(target), create("tree/clang/include/clang/Basic/BuiltinsAMDGPU.td")},
		"a link that leads another way": {files("link.td"), relink},
	} {
		t.Run(name, func(t *testing.T) {
			inDirWith(t, nil)
			if err := os.Symlink(target, "link.td"); err != nil {
				t.Skip(err)
			}
			remember(t, c.req)
			if write(t, map[string]string{"unrelated.td": ""}); !recalls(c.req) {
				t.Fatal("the value is lost although nothing changed")
			}
			if c.change(t); recalls(c.req) {
				t.Error("the old value is still given")
			}
		})
	}
}

func TestChangesToFlagsAreNoticed(t *testing.T) {
	inDirWith(t, nil)
	remember(t, files(target))
	for name, change := range map[string]func(*load.Request){
		"-i":     func(r *load.Request) { r.Files = append(r.Files, target) },
		"-root":  func(r *load.Request) { r.Root = target },
		"-llvm":  func(r *load.Request) { r.LLVM = "tree" },
		"-I":     func(r *load.Request) { r.Options.IncludeDirs = []string{"."} },
		"-D":     func(r *load.Request) { r.Options.Defines = []string{"X"} },
		"-limit": func(r *load.Request) { r.Options.Limits.Steps = 1 },
		"use":    func(r *load.Request) { r.Instructions = true },
	} {
		req := files(target)
		if change(&req); recalls(req) {
			t.Errorf("another %s gets the same value", name)
		}
	}
}

func TestPipesAreKnownByTheirContent(t *testing.T) {
	inDirWith(t, nil)
	piped := func(text string) load.Request {
		return load.Request{Files: []string{"-"}, Session: &load.Session{Stdin: func() io.Reader { return strings.NewReader(text) }}}
	}
	remember(t, piped("def A;"))
	other := piped("def B;")
	if !recalls(piped("def A;")) || recalls(other) {
		t.Error("want the value for the same text, and for no other")
	}
	if mustLoad(t, other).Records[0].Def("B") == nil {
		t.Error("looking in the cache used the pipe up")
	}
}

// This fails if isa.Tables gains a field that the cache's format drops.
func TestTablesSurviveTheCache(t *testing.T) {
	for name, request := range map[string]func(*testing.T) load.Request{
		"built-in": func(*testing.T) load.Request { return load.Request{} },
		"LLVM":     func(t *testing.T) load.Request { return load.Request{LLVM: testenv.Shared(t, "llvm-22")} },
	} {
		t.Run(name, func(t *testing.T) {
			testenv.Isolate(t)
			req := request(t)
			in := mustLoad(t, req)
			set, err := instset.Extract(in.Records[0], instset.Options{CPUs: []string{"gfx1100"}, Facts: load.Facts()})
			must(t, err)
			must(t, load.Remember(req, in, "tables", &set.Tables))
			var got isa.Tables
			if !load.Recall(req, "tables", &got) {
				t.Fatal("the tables were not kept")
			}
			if !cmp.Equal(set.Tables, got, cmpopts.EquateEmpty()) {
				t.Errorf("(-extracted +recalled):\n%.2000s", cmp.Diff(set.Tables, got, cmpopts.EquateEmpty()))
			}
		})
	}
}

func TestSessionKnowsWhatWasRead(t *testing.T) {
	inDirWith(t, map[string]string{"top.td": `include "part.td"`, "part.td": "def A;", "unread.td": ""})
	want := []string{"part.td", "top.td"}
	read := func(s *load.Session) (files []string) {
		for _, file := range s.Files() {
			files = append(files, filepath.Clean(file))
		}
		return slices.Compact(slices.Sorted(slices.Values(files)))
	}
	req := files("top.td")
	req.Session = new(load.Session)
	remember(t, req)
	if diff := cmp.Diff(want, read(req.Session)); diff != "" {
		t.Errorf("after a load (-want +got):\n%s", diff)
	}
	if req.Session = new(load.Session); !recalls(req) {
		t.Fatal("the value is lost")
	}
	if diff := cmp.Diff(want, read(req.Session)); diff != "" {
		t.Errorf("after an answer from the cache (-want +got):\n%s", diff)
	}
}
