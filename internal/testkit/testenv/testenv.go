// Package testenv gives tests LLVM's tools and sources, and skips the tests
// that need them where only Go is installed.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// sharedVar names the directory that holds llvm-22/, llvm-24/, golden/,
// reference/ and snippets/. Setting it also promises that LLVM 22 is installed.
const sharedVar = "TDGEN_SHARED"

// Shared returns the path of a slash-separated name in the shared directory.
func Shared(tb testing.TB, name string) string {
	tb.Helper()
	path := filepath.Join(sharedDir(tb), filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		tb.Fatalf("%s is set, but %v", sharedVar, err)
	}
	return path
}

// Tool returns the path of version 22 of an LLVM tool such as "llvm-mc".
func Tool(tb testing.TB, name string) string {
	tb.Helper()
	sharedDir(tb)
	path, err := exec.LookPath(name + "-22")
	if err != nil {
		tb.Fatalf("%s is set, but %v", sharedVar, err)
	}
	return path
}

// Slow skips a test that needs nothing but time, unless the full suite is being run.
func Slow(tb testing.TB) {
	tb.Helper()
	if os.Getenv(sharedVar) == "" {
		tb.Skipf("is slow: set %s", sharedVar)
	}
}

func sharedDir(tb testing.TB) string {
	tb.Helper()
	dir := os.Getenv(sharedVar)
	if dir == "" {
		tb.Skipf("needs LLVM's tools and sources: set %s", sharedVar)
	}
	if !filepath.IsAbs(dir) {
		tb.Fatalf("%s must be an absolute path, not %q", sharedVar, dir)
	}
	return dir
}
