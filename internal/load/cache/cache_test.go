package cache

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestDamageIsAMiss(t *testing.T) {
	testenv.Isolate(t)
	Put("other", []byte("other data"))
	Put("key", []byte("some\ndata"))
	if got, ok := Get("key"); !ok || string(got) != "some\ndata" {
		t.Fatalf("got %q, %v", got, ok)
	}
	path, _ := pathOf("key")
	otherPath, _ := pathOf("other")
	good, err := os.ReadFile(path)
	must(t, err)
	other, err := os.ReadFile(otherPath)
	must(t, err)
	damaged := [][]byte{other, append(slices.Clone(good), 0)}
	for i := range good {
		flipped := slices.Clone(good)
		flipped[i] ^= 1 << (i % 8)
		damaged = append(damaged, flipped, good[:i])
	}
	for _, entry := range damaged {
		must(t, os.WriteFile(path, entry, 0o666))
		if got, ok := Get("key"); ok {
			t.Fatalf("%q gives %q", entry, got)
		}
	}
}

func TestAnotherBuildMisses(t *testing.T) {
	testenv.Isolate(t)
	Put("key", []byte("data"))
	ours := buildID
	defer func() { buildID = ours }()
	if id, err := ours(); err != nil || id == "" {
		t.Fatalf("the build is %q: %v", id, err)
	}
	buildID = func() (string, error) { return "another", nil }
	if _, ok := Get("key"); ok {
		t.Error("another build got the entry")
	}
}

func TestUnusableCaches(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "file")
	must(t, os.WriteFile(file, nil, 0o666))
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, dir)
	}
	for _, setting := range []string{"off", file, filepath.Join(file, "below")} {
		t.Setenv(EnvVar, setting)
		Put("key", []byte("data"))
		_, found := Get("key")
		if entries, _ := os.ReadDir(dir); found || len(entries) != 1 {
			t.Errorf("%s: found is %v, and the directory has %v", setting, found, entries)
		}
	}
}

func TestRunsAtOnce(t *testing.T) {
	testenv.Isolate(t)
	var runs sync.WaitGroup
	for run := range 4 {
		runs.Go(func() {
			for range 20 {
				Put("key", bytes.Repeat([]byte{byte(run)}, 1<<16))
				if got, ok := Get("key"); ok && bytes.Count(got, got[:1]) != 1<<16 {
					t.Error("got a mixture")
				}
			}
		})
	}
	runs.Wait()
	dir, _ := Values.Dir()
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the shelf has %v", entries)
	}
}

func TestSizeIsBounded(t *testing.T) {
	testenv.Isolate(t)
	age := func(path string, by time.Duration) { must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-by))) }
	Put("used", []byte("data"))
	used, _ := pathOf("used")
	age(used, 9*time.Hour)
	// These files have no blocks, so they cost nothing to make.
	ages := map[string]time.Duration{"old": 3 * time.Hour, "recent": time.Hour, tempPrefix + "killed": 2 * abandoned, tempPrefix + "running": 0}
	for name, by := range ages {
		path := filepath.Join(filepath.Dir(used), name)
		must(t, os.WriteFile(path, nil, 0o666))
		must(t, os.Truncate(path, MaxBytes/2))
		age(path, by)
	}
	Get("used")
	Put("new", []byte("data"))
	left, _ := fs.Glob(os.DirFS(filepath.Dir(used)), "*")
	left = slices.DeleteFunc(left, func(name string) bool { _, made := ages[name]; return !made })
	if _, ok := Get("used"); !ok || !slices.Equal(left, []string{tempPrefix + "running", "recent"}) {
		t.Errorf("the entry in use is kept: %v; the others are %q", ok, left)
	}
}

func TestClearLeavesOtherFiles(t *testing.T) {
	dir := t.TempDir()
	t.Setenv(EnvVar, dir)
	must(t, os.Mkdir(filepath.Join(dir, "llvm"), 0o777))
	Put("key", []byte("data"))
	must(t, Clear())
	if entries, _ := os.ReadDir(dir); len(entries) != 1 || entries[0].Name() != "llvm" {
		t.Errorf("the directory has %v", entries)
	}
}
