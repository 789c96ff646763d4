package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tdgen/tdgen/defs"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
	"github.com/tdgen/tdgen/tdparse"
)

// releaseDir holds what a user of the first release has; see its README.
const releaseDir = "../../testdata/release"

func releaseFile(t *testing.T, name string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(releaseDir, name))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestReleaseProgram(t *testing.T) {
	module := testenv.NewModule(t)
	module.Write(".", map[string][]byte{"main.go": releaseFile(t, "main.go"), "user.td": releaseFile(t, "user.td")})
	if err := os.CopyFS(filepath.Join(module.Dir, "stored"), os.DirFS(filepath.Join(releaseDir, "stored"))); err != nil {
		t.Fatal(err)
	}
	want := string(releaseFile(t, "main.out"))
	if diff := cmp.Diff(want, module.Go("run", ".")); diff != "" {
		t.Errorf("with the release's package (-then +now):\n%s", diff)
	}
	module.Run("tdgen", "-i", "user.td", "-mcpu", "gfx1390", "-o", "stored")
	if diff := cmp.Diff(want, module.Go("run", ".")); diff != "" {
		t.Errorf("with the package regenerated (-then +now):\n%s", diff)
	}
}

func TestReleaseCommands(t *testing.T) {
	definitions := releaseFile(t, "user.td")
	params := scriptParams(releaseDir)
	params.Setup = func(env *testscript.Env) error {
		return os.WriteFile(filepath.Join(env.WorkDir, "user.td"), definitions, 0o666)
	}
	testscript.Run(t, params)
}

func TestReleaseNames(t *testing.T) {
	recs, err := tdparse.Load(t.Context(), "AMDGPU.td", tdparse.Options{ReadFile: defs.FS.ReadFile})
	if err != nil {
		t.Fatal(err)
	}
	has := map[string]func(name string) bool{
		"class": func(name string) bool { return recs.Class(name) != nil },
		"def":   func(name string) bool { return recs.Def(name) != nil },
		"file": func(name string) bool {
			_, err := fs.Stat(defs.FS, name)
			return err == nil
		},
	}
	for line := range strings.Lines(string(releaseFile(t, "names.list"))) {
		words := strings.Fields(line)
		for _, name := range words[1:] {
			if kind := words[0]; !has[kind](name) {
				t.Errorf("defs/ has lost the %s %s", kind, name)
			}
		}
	}
}
