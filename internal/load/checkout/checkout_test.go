package checkout

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tdgen/tdgen/internal/load/cache"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

const root = "llvm/lib/Target/AMDGPU/AMDGPU.td"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A fakeLLVM is a local repository with two releases, whose root files hold their numbers.
type fakeLLVM struct {
	t   *testing.T
	dir string
}

func newFakeLLVM(t *testing.T) fakeLLVM {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	testenv.Isolate(t)
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	r := fakeLLVM{t, t.TempDir()}
	t.Setenv(MirrorVar, r.dir)
	r.git("init", "--quiet")
	r.git("config", "uploadpack.allowFilter", "true")
	for _, release := range []string{"21.1.0", "22.1.3"} {
		for _, name := range []string{root, "llvm/include/llvm/IR/Intrinsics.td", "llvm/lib/Target/AMDGPU/AMDGPU.cpp", "llvm/test/a.td", "README.md"} {
			path := filepath.Join(r.dir, name)
			must(t, os.MkdirAll(filepath.Dir(path), 0o777))
			must(t, os.WriteFile(path, []byte(release+" "+name), 0o666))
		}
		r.git("add", ".")
		r.git("commit", "--quiet", "-m", release)
		r.git("tag", "-a", "-m", release, "llvmorg-"+release)
	}
	return r
}

func (r fakeLLVM) git(args ...string) string {
	r.t.Helper()
	out, err := exec.Command("git", append([]string{"-C", r.dir, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...).CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// get checks that a name gives the files of a release, and says whether it fetched them.
func get(t *testing.T, name, release string) (dir string, fetched bool) {
	t.Helper()
	dir, done, err := Get(t.Context(), name, func(string) { fetched = true })
	if err != nil {
		t.Error(err)
		return "", false
	}
	defer done()
	if text, err := os.ReadFile(filepath.Join(dir, root)); string(text) != release+" "+root {
		t.Errorf("%s gives %q, %v", name, text, err)
	}
	return dir, fetched
}

func onShelf() []string {
	dir, _ := cache.Trees.Dir()
	names, _ := fs.Glob(os.DirFS(dir), "*")
	return names
}

func TestFetchesTheTDFilesOnce(t *testing.T) {
	r := newFakeLLVM(t)
	commit := r.git("rev-parse", "HEAD~")
	t.Setenv("GIT_DIR", filepath.Join(t.TempDir(), "the user's")) // as in a hook
	get(t, commit, "21.1.0")
	dir, fetched := get(t, "22.1.3", "22.1.3")
	var files []string
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, name)
		}
		return err
	}))
	if want := []string{"llvm/include/llvm/IR/Intrinsics.td", root, sumFile}; !fetched || !slices.Equal(files, want) {
		t.Errorf("fetched is %v, and the files are %q", fetched, files)
	}
	must(t, os.RemoveAll(r.dir))
	if _, fetched := get(t, "llvmorg-22.1.3", "22.1.3"); fetched {
		t.Error("fetched again")
	}
}

func TestGitsVariablesChangeNothing(t *testing.T) {
	newFakeLLVM(t)
	for name, value := range map[string]string{
		"GIT_DEFAULT_HASH": "sha256", "GIT_NO_LAZY_FETCH": "1", "GIT_DEFAULT_REF_FORMAT": "unknown", "GIT_CONFIG": os.DevNull,
		"GIT_INDEX_FILE": "/missing/index", "GIT_NAMESPACE": "mine", "GIT_QUARANTINE_PATH": "incoming", "GIT_ATTR_SOURCE": "missing",
		"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "init.defaultObjectFormat", "GIT_CONFIG_VALUE_0": "sha256",
	} {
		t.Setenv(name, value)
	}
	get(t, "22.1.3", "22.1.3")
}

func TestReadsARevision(t *testing.T) {
	r := newFakeLLVM(t)
	top, err := filepath.EvalSymlinks(r.dir)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(top, "new.td"), nil, 0o666))
	t.Setenv("GIT_DIR", ".git") // as in a hook
	revision, err := OpenRevision(t.Context(), filepath.Join(top, "llvm"), "HEAD~")
	must(t, err)
	if text, err := revision.ReadFile(filepath.Join(top, root)); string(text) != "21.1.0 "+root || revision.Has(filepath.Join(top, "new.td")) {
		t.Errorf("got %q, %v", text, err)
	}
	for _, name := range []string{"missing", "--all", "HEAD~..HEAD", "^HEAD", "HEAD:README.md"} {
		if _, err := OpenRevision(t.Context(), top, name); err == nil {
			t.Errorf("%s is taken for a commit", name)
		}
	}
}

func TestRepairsADamagedTree(t *testing.T) {
	newFakeLLVM(t)
	dir, _ := get(t, "22.1.3", "22.1.3")
	must(t, os.WriteFile(filepath.Join(dir, root), []byte("22.1.4 "+root), 0o666))
	get(t, "22.1.3", "22.1.3")
	if got := onShelf(); !slices.Equal(got, []string{"22.1.3"}) {
		t.Errorf("the shelf has %q", got)
	}
}

func TestRunsAtOnce(t *testing.T) {
	newFakeLLVM(t)
	var runs sync.WaitGroup
	for range 3 {
		runs.Go(func() { get(t, "22.1.3", "22.1.3") })
	}
	runs.Wait()
	if got := onShelf(); !slices.Equal(got, []string{"22.1.3"}) {
		t.Errorf("the shelf has %q", got)
	}
}

func TestWorksWithoutACache(t *testing.T) {
	r := newFakeLLVM(t)
	t.Setenv(cache.EnvVar, filepath.Join(r.dir, "README.md"))
	dir, _ := get(t, "22.1.3", "22.1.3")
	if _, err := os.Stat(dir); err == nil {
		t.Errorf("%s is left behind", dir)
	}
}

func TestKeepsTheLatestTrees(t *testing.T) {
	newFakeLLVM(t)
	shelf, _ := cache.Trees.Dir()
	for i := range MaxTrees {
		dir := filepath.Join(shelf, fmt.Sprint("1.0.", i))
		must(t, os.MkdirAll(dir, 0o777))
		must(t, os.Chtimes(dir, time.Time{}, time.Unix(int64(i+1), 0)))
	}
	get(t, "22.1.3", "22.1.3")
	if got := onShelf(); len(got) != MaxTrees || got[0] != "1.0.1" {
		t.Errorf("the shelf has %q", got)
	}
}

func TestFailuresLeaveNothing(t *testing.T) {
	r := newFakeLLVM(t)
	for name, c := range map[string]struct {
		version, variable, value string
		interruptAt              string // a word of the step
		want                     string
	}{
		"unknown release": {version: "99.0.0", want: "has no such version"},
		"unknown commit":  {version: strings.Repeat("1", 40), want: "has no such version"},
		"no version":      {version: "22", want: "not a release such as 22.1.3"},
		"an option":       {version: "--help", want: "not a release"},
		"no repository":   {version: "22.1.3", variable: MirrorVar, value: filepath.Join(r.dir, "gone"), want: "cannot be reached"},
		"no git":          {version: "22.1.3", variable: "PATH", value: t.TempDir(), want: "git is not installed"},
		"interrupted":     {version: "22.1.3", interruptAt: "LLVM", want: "was interrupted"},
		"half way":        {version: "22.1.3", interruptAt: ".td", want: "was interrupted"},
	} {
		t.Run(name, func(t *testing.T) {
			if c.variable != "" {
				t.Setenv(c.variable, c.value)
			}
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			_, _, err := Get(ctx, c.version, func(step string) {
				if slices.Contains(strings.Fields(step), c.interruptAt) {
					interrupt()
				}
			})
			if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "\n") {
				t.Errorf("got %v, want one line with %q", err, c.want)
			}
			if got := onShelf(); len(got) > 0 {
				t.Errorf("the shelf has %q", got)
			}
		})
	}
}

func TestLosingTheMirrorHalfWay(t *testing.T) {
	r := newFakeLLVM(t)
	_, _, err := Get(t.Context(), "22.1.3", func(step string) {
		if strings.Contains(step, ".td") {
			must(t, os.RemoveAll(r.dir))
		}
	})
	if err == nil || len(onShelf()) > 0 {
		t.Errorf("got %v, and the shelf has %q", err, onShelf())
	}
}

func TestMessagesShowNoToken(t *testing.T) {
	if got := (repository{mirror: "https://me:secret@example.com/llvm"}).source(); got != "https://example.com/llvm" {
		t.Errorf("got %s", got)
	}
}
