// Package cache keeps data between runs, in the user's cache directory.
//
// Nothing here can fail a command. An entry that cannot be written is not kept,
// and one that is damaged is not found.
package cache

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// EnvVar holds the cache's directory, or "off".
const EnvVar = "TDGEN_CACHE"

// A Shelf is one of the cache's folders. The user may choose a directory that
// holds other things, so tdgen touches nothing outside these.
type Shelf string

// The shelves.
const (
	Values Shelf = "tdgen-values" // what was extracted from definitions
	Trees  Shelf = "tdgen-llvm"   // LLVM's .td files, as they were fetched
)

// Off reports whether the user has turned off the keeping of values. Trees are
// still kept, since fetching one for every run would need the network.
func Off() bool { return os.Getenv(EnvVar) == "off" }

// Dir returns the directory of the cache, which may not exist yet.
func Dir() (string, error) {
	if dir := os.Getenv(EnvVar); dir != "" && !Off() {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "tdgen"), err
}

// Dir returns the directory of the shelf, which may not exist yet.
func (s Shelf) Dir() (string, error) {
	dir, err := Dir()
	return filepath.Join(dir, string(s)), err
}

// Clear removes all that is on the shelves.
func Clear() error {
	dir, err := Dir()
	if err != nil {
		return err
	}
	return errors.Join(os.RemoveAll(filepath.Join(dir, string(Values))), os.RemoveAll(filepath.Join(dir, string(Trees))))
}

// TempPattern names an entry that is still being written, for os.CreateTemp and os.MkdirTemp.
const TempPattern = tempPrefix + "*"

const (
	tempPrefix = ".partial-"
	// abandoned is the age at which a partial entry must be that of a run that was killed.
	abandoned = 6 * time.Hour
)

// Touch marks an entry as just used.
func Touch(path string) { _ = os.Chtimes(path, time.Time{}, time.Now()) }

// Trim removes the entries of a shelf that were used longest ago, until the
// costs of the rest are within a budget.
func (s Shelf) Trim(budget int64, cost func(fs.FileInfo) int64) {
	dir, err := s.Dir()
	if err != nil {
		return
	}
	entries, _ := os.ReadDir(dir)
	var complete []fs.FileInfo
	for _, entry := range entries {
		switch info, err := entry.Info(); {
		case err != nil: // another run has removed it
		case !strings.HasPrefix(info.Name(), tempPrefix):
			complete = append(complete, info)
		case time.Since(info.ModTime()) > abandoned:
			_ = os.RemoveAll(filepath.Join(dir, info.Name()))
		}
	}
	slices.SortFunc(complete, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range complete {
		if budget -= cost(info); budget < 0 {
			_ = os.RemoveAll(filepath.Join(dir, info.Name()))
		}
	}
}
