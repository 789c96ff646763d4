package testenv

import (
	"path/filepath"
	"testing"
)

// Isolation returns the environment that keeps tdgen away from the user's cache,
// from their choice of LLVM and from the network. Its cache goes under dir.
func Isolation(dir string) map[string]string {
	return map[string]string{
		"TDGEN_CACHE":       filepath.Join(dir, "cache"),
		"TDGEN_LLVM":        "",
		"TDGEN_LLVM_MIRROR": filepath.Join(dir, "no-mirror"),
	}
}

// Isolate gives that environment to a test and the programs that it starts.
func Isolate(tb testing.TB) {
	for name, value := range Isolation(tb.TempDir()) {
		tb.Setenv(name, value)
	}
}
