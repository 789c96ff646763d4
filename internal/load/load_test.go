package load_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
	"github.com/tdgen/tdgen/tdparse"
)

const (
	targetDir = "tree/llvm/lib/Target/AMDGPU/"
	target    = targetDir + "AMDGPU.td"
)

// toyTree has the shape of an LLVM checkout.
var toyTree = map[string]string{
	"tree/llvm/include/llvm/IR/Intrinsics.td":          `class Intrinsic; include "llvm/IR/IntrinsicsToy.td"`,
	"tree/llvm/include/llvm/IR/IntrinsicsToy.td":       `def int_toy : Intrinsic;`,
	"tree/llvm/lib/Target/Toy/Toy.td":                  `include "llvm/IR/Intrinsics.td" def InToy;`,
	"tree/llvm/lib/Target/Toy/Twice.td":                ``,
	"tree/llvm/lib/Target/Other/Twice.td":              ``,
	"tree/clang/include/clang/Basic/BuiltinsBase.td":   `class Builtin;`,
	"tree/clang/include/clang/Basic/BuiltinsAMDGPU.td": `def InClang;`,
	"tree/clang/include/clang/Basic/BuiltinsToy.td":    `def InToyBuiltins;`,
	target:                 `include "llvm/IR/Intrinsics.td" include "Parts.td"`,
	targetDir + "Parts.td": `class Part { int n = 1; } def P : Part;`,
}

// inDirWith runs a test in a new directory that has toyTree and some more files.
func inDirWith(t *testing.T, files map[string]string) {
	testenv.Isolate(t)
	t.Chdir(t.TempDir())
	write(t, toyTree)
	write(t, files)
}

func write(t *testing.T, files map[string]string) {
	t.Helper()
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(name), 0o777))
		must(t, os.WriteFile(name, []byte(text), 0o666))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mustLoad(t *testing.T, req load.Request) *load.Input {
	t.Helper()
	in, err := load.Load(t.Context(), req)
	must(t, err)
	return in
}

func files(names ...string) load.Request { return load.Request{Files: names} }

func wantError(t *testing.T, req load.Request, want string) {
	t.Helper()
	if _, err := load.Load(t.Context(), req); err == nil || !strings.Contains(filepath.ToSlash(err.Error()), want) {
		t.Errorf("%q: got the error %v, want one with %q", req.Files, err, want)
	}
}

func TestContexts(t *testing.T) {
	inDirWith(t, map[string]string{
		"ops.td":                      `class K; def Add : K;`,
		"helper.td":                   `class Helper;`,
		"uses.td":                     `def v_mine : Helper, ScalarOp<"", "">;`,
		"mistake.td":                  `def R : Part { let Missing = 1; }`,
		"part.td":                     `def Q : Part;`,
		"own.td":                      `include "llvm/IR/Intrinsics.td" def Own;`,
		"encodes.td":                  `defm S_BREV_B32 : Encode<gfx13 = 3>;`,
		"proj/include/proj/a/Ops.td":  `include "proj/b/Base.td" def Op : Base;`,
		"proj/include/proj/b/Base.td": `class Base;`,
	})
	// Each set of records is told by a def that only it has.
	marks := []string{"v_exclusive_scan_or_b32", "P", "InClang", "InToy", "InToyBuiltins", "Op", "Q", "Own"}
	describe := func(in *load.Input) (sets []string) {
		for _, recs := range in.Records {
			has := slices.DeleteFunc(slices.Clone(marks), func(name string) bool { return recs.Def(name) == nil })
			sets = append(sets, strings.Replace(strings.Join(has, "+"), marks[0], "ours", 1))
		}
		return sets
	}
	for name, c := range map[string]struct {
		req  load.Request
		want []string
	}{
		"self-contained":          {files("ops.td"), []string{""}},
		"under an include dir":    {files("proj/include/proj/a/Ops.td"), []string{"Op"}},
		"helper and snippet":      {files("helper.td", "uses.td"), []string{"ours"}},
		"helper for asm":          {load.Request{Files: []string{"helper.td"}, Instructions: true}, []string{"ours"}},
		"target":                  {files(target), []string{"P", "InClang"}},
		"target for asm":          {load.Request{Files: []string{target}, Instructions: true}, []string{"P"}},
		"snippet beside target":   {files("part.td", target), []string{"ours+P+Q", "InClang"}},
		"snippet in our classes":  {load.Request{Files: []string{target, "encodes.td"}, Instructions: true}, []string{"P", "ours"}},
		"other target":            {files("tree/llvm/lib/Target/Toy/Toy.td"), []string{"InToy", "InToyBuiltins"}},
		"other intrinsics":        {files("tree/llvm/include/llvm/IR/IntrinsicsToy.td"), []string{"P", "InClang", "InToyBuiltins"}},
		"-llvm":                   {load.Request{LLVM: "tree"}, []string{"P", "InClang"}},
		"-llvm of the project":    {load.Request{LLVM: "tree/llvm"}, []string{"P", "InClang"}},
		"-llvm, AMDGPU's file":    {load.Request{LLVM: "tree", Files: []string{"Parts.td"}}, []string{"P", "InClang"}},
		"-llvm, another's file":   {load.Request{LLVM: "tree", Files: []string{"Toy.td"}}, []string{"InToy", "InToyBuiltins"}},
		"-llvm, clang's file":     {load.Request{LLVM: "tree", Files: []string{"BuiltinsAMDGPU.td"}}, []string{"InClang", "P"}},
		"-llvm, snippet":          {load.Request{LLVM: "tree", Files: []string{"part.td"}}, []string{"ours+P+Q", "InClang"}},
		"-llvm, own root":         {load.Request{LLVM: "tree", Files: []string{"own.td"}}, []string{"Own"}},
		"-llvm, a self-contained": {load.Request{LLVM: "tree", Files: []string{"ops.td"}}, []string{""}},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, describe(mustLoad(t, c.req))); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
	wantError(t, load.Request{LLVM: "tree", Files: []string{"Twice.td"}}, "several files called Twice.td")
	wantError(t, load.Request{LLVM: "tree", Files: []string{"Partz.td"}}, "Parts.td")
	wantError(t, load.Request{LLVM: "tree", Files: []string{"mistake.td"}}, "read over LLVM's files (tree)")
	wantError(t, load.Request{LLVM: "proj"}, "not an LLVM checkout")
}

func TestLinks(t *testing.T) {
	inDirWith(t, map[string]string{"far/root.td": `include "near.td"`, "far/near.td": `def P;`})
	for link, to := range map[string]string{"root.td": target, "parts.td": targetDir + "Parts.td", "dir": targetDir, "own.td": "far/root.td"} {
		if err := os.Symlink(to, link); err != nil {
			t.Skip(err)
		}
	}
	for _, req := range []load.Request{files("root.td"), files("parts.td"), files("dir/AMDGPU.td"), files("own.td"), {Root: "root.td"}} {
		in := mustLoad(t, req)
		if p := in.Records[0].Def("P"); p == nil || !slices.Contains(in.Files, p.Locations()[0].File) {
			t.Errorf("%v: P is %v, and the wanted files are %q", req, p, in.Files)
		}
	}
	t.Chdir("dir")
	if mustLoad(t, files("AMDGPU.td")).Records[0].Def("int_toy") == nil {
		t.Error("from inside a linked directory, the tree's includes are missing")
	}
}

// A file with its own classes is not blamed for what they would do to the built-in definitions.
func TestABrokenFileKeepsItsContext(t *testing.T) {
	inDirWith(t, map[string]string{"own.td": "class Encode { int n = 0; }\nmulticlass EncodePseudo { def x; }\nclass Instruction;\ndef A : Encode { let m = 1; }\n"})
	_, err := load.Load(t.Context(), files("own.td"))
	if d, ok := errors.AsType[*tdparse.Diagnostic](err); !ok || len(d.All()) != 1 || d.Pos.Line != 4 {
		t.Errorf("got %v, want one error, on line 4", err)
	}
}

func TestStreamsAreReadOnce(t *testing.T) {
	const snippet = `def v_mine : ScalarOp<"", "">;`
	session := &load.Session{Stdin: func() io.Reader { return strings.NewReader(snippet) }}
	names := []string{"-"}
	r, w, err := os.Pipe()
	must(t, err)
	defer r.Close()
	_, err = io.WriteString(w, snippet)
	must(t, errors.Join(err, w.Close()))
	if pipe := fmt.Sprint("/dev/fd/", r.Fd()); isThere(pipe) {
		names = append(names, pipe, pipe) // as diff may name one twice
	}
	for _, name := range names {
		in := mustLoad(t, load.Request{Files: []string{name}, Session: session})
		if mine := in.Records[0].Def("v_mine"); mine == nil || !slices.Contains(in.Files, mine.Locations()[0].File) {
			t.Errorf("%s: v_mine is %v, and the wanted files are %q", name, mine, in.Files)
		}
	}
}

func isThere(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestInputPastTheLimit(t *testing.T) {
	inDirWith(t, map[string]string{"huge.td": "", "includes.td": `include "huge.td"`})
	must(t, os.Truncate("huge.td", 1<<30))
	wantError(t, files("huge.td"), "huge.td:1:1: error: the number of bytes of source read exceeds the limit of 268435456")
	wantError(t, files("includes.td"), "includes.td:1:9: error: the number of bytes")
	if isThere("/dev/zero") {
		endless := files("/dev/zero")
		endless.Options.Limits.Source = 1 << 20
		wantError(t, endless, "exceeds the limit of 1048576")
	}
}

func TestErrorsAreInTheUsersFile(t *testing.T) {
	for text, line := range map[string]int{
		"\ndefm V_NOTHING : Encode<gfx13 = 1>;":                        2,
		"\n\nforeach i = [1] in defm V_NOTHING#i : Encode<gfx13 = i>;": 3,
		"\ndefm S_BREV_B32 : EncodeIn<GFX13, 1, [1]>;":                 2,
	} {
		inDirWith(t, map[string]string{"mine.td": text})
		_, err := load.Load(t.Context(), files("mine.td"))
		if d, ok := errors.AsType[*tdparse.Diagnostic](err); !ok || d.Pos.File != "mine.td" || d.Pos.Line != line {
			t.Errorf("%q: got %v, want an error on line %d", text, err, line)
		}
	}
}

func TestOldLLVM(t *testing.T) {
	processors := targetDir + "GCNProcessors.td"
	inDirWith(t, map[string]string{processors: `def : ProcessorModel<"gfx900">;`})
	wantError(t, files(target), "LLVM 19, 20, 21, 22 and 24 work")
	wantError(t, files(targetDir+"Parts.td"), "LLVM 18 or earlier")
	mustLoad(t, files("tree/llvm/include/llvm/IR/IntrinsicsToy.td"))
	write(t, map[string]string{processors: `def : ProcessorModel<"gfx900">; def : ProcessorModel<"gfx9-generic">;`})
	mustLoad(t, files(target))
}

func TestBuiltinFilesGoByTheirBareNames(t *testing.T) {
	inDirWith(t, map[string]string{"mine.td": `include "SemanticsScans.td"`})
	recs, err := load.Builtin(t.Context())
	must(t, err)
	for _, file := range recs.Files() {
		if dir, name := filepath.Split(file); name == "SemanticsScans.td" || strings.Count(dir, "/") > 1 {
			for _, spelling := range []string{name, strings.TrimPrefix(file, "<built-in>/")} {
				if in := mustLoad(t, files(spelling)); !slices.Contains(in.Files, file) {
					t.Errorf("%s gives %q, not %s", spelling, in.Files, file)
				}
			}
			break
		}
	}
	mustLoad(t, files("mine.td"))
}
