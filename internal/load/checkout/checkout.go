// Package checkout gets the .td files of a version of LLVM, and keeps them in the cache.
package checkout

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"

	"github.com/tdgen/tdgen/internal/load/cache"
)

const (
	// MaxTrees bounds how many versions are kept.
	MaxTrees = 8
	// sumFile holds a tree's checksum. It is written last, so only a whole tree has one.
	sumFile = "tdgen.sum"
)

// A version is a release or a commit.
type version struct {
	name string // as its directory and messages have it
	ref  string // what git fetches
}

func parseVersion(text string) (version, error) {
	release := regexp.MustCompile(`^(?:llvmorg-)?(\d+\.\d+\.\d+(?:-rc\d+)?)$`).FindStringSubmatch(text)
	switch commit := strings.ToLower(text); {
	case release != nil:
		return version{release[1], "refs/tags/llvmorg-" + release[1]}, nil
	case regexp.MustCompile(`^[0-9a-f]{40}$`).MatchString(commit):
		return version{commit, commit}, nil
	}
	return version{}, fmt.Errorf("cannot use LLVM %q: it is not a release such as 22.1.3, a commit with all 40 digits, or a directory", text)
}

// IsVersion reports whether a name has the form of a release or a commit.
func IsVersion(name string) bool {
	_, err := parseVersion(name)
	return err == nil
}

// Get returns the directory of a release or commit. It fetches one that the cache
// lacks or has damaged, and tells progress, which may be nil, of each step.
//
// Call release when the files have been read: if the cache cannot be written,
// they are in a temporary directory.
func Get(ctx context.Context, name string, progress func(step string)) (dir string, release func(), err error) {
	v, err := parseVersion(name)
	if err != nil {
		return "", nil, err
	}
	shelf, shelfErr := cache.Trees.Dir()
	dir = filepath.Join(shelf, v.name)
	if shelfErr == nil && isWhole(dir) {
		cache.Touch(dir)
		return dir, func() {}, nil
	}

	// Ctrl-C must not end the program before the partial tree is removed.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	partial, onShelf, err := makePartial(shelf, shelfErr == nil)
	if err != nil {
		return "", nil, fmt.Errorf("cannot fetch LLVM %s: %w", v.name, err)
	}
	remove := func() { _ = os.RemoveAll(partial) }
	if err := fetch(ctx, v, partial, progress); err != nil {
		remove()
		return "", nil, err
	}
	if !onShelf || !publish(partial, dir) {
		return partial, remove, nil
	}
	remove() // if another run got there first
	cache.Trees.Trim(MaxTrees, func(fs.FileInfo) int64 { return 1 })
	return dir, func() {}, nil
}

// makePartial makes the directory to fetch into: on the shelf, or failing that a temporary one.
func makePartial(shelf string, hasShelf bool) (dir string, onShelf bool, err error) {
	if hasShelf && os.MkdirAll(shelf, 0o777) == nil {
		if dir, err = os.MkdirTemp(shelf, cache.TempPattern); err == nil {
			return dir, true, nil
		}
	}
	dir, err = os.MkdirTemp("", "tdgen-llvm-*")
	return dir, false, err
}

// publish moves a fetched tree to its place in one step, and reports whether a whole tree is there.
func publish(partial, dir string) bool {
	sum, err := checksum(partial)
	if err != nil || os.WriteFile(filepath.Join(partial, sumFile), []byte(sum), 0o666) != nil {
		return false
	}
	if os.Rename(partial, dir) == nil || isWhole(dir) {
		return true
	}
	// A damaged tree is in the way. It leaves in one step too.
	damaged := partial + "-damaged"
	_ = os.Rename(dir, damaged)
	defer os.RemoveAll(damaged)
	return os.Rename(partial, dir) == nil || isWhole(dir)
}

func isWhole(dir string) bool {
	want, err := os.ReadFile(filepath.Join(dir, sumFile))
	if err != nil {
		return false
	}
	got, err := checksum(dir)
	return err == nil && got == string(want)
}

// checksum covers the names and contents of a tree's .td files.
func checksum(dir string) (string, error) {
	sum, files := sha256.New(), os.DirFS(dir)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || filepath.Ext(name) != ".td" {
			return err
		}
		text, err := fs.ReadFile(files, name)
		fmt.Fprintln(sum, name, cache.Checksum(text))
		return err
	})
	return fmt.Sprintf("%x\n", sum.Sum(nil)), err
}
