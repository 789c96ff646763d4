// Package llvmtest gives tests LLVM 22's instruction set, and what its tools make.
package llvmtest

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

var cache struct {
	sync.Mutex
	input   *load.Input
	tables  map[string]*isa.Tables
	targets map[[2]string]*isa.Target
}

// Target returns a processor's whole instruction set. LLVM's tree is loaded once.
func Target(tb testing.TB, cpu, attrs string) *isa.Target {
	tb.Helper()
	root := testenv.Shared(tb, "llvm-22/llvm/lib/Target/AMDGPU/AMDGPU.td")
	cache.Lock()
	defer cache.Unlock()
	if cache.input == nil {
		input, err := load.Load(context.Background(), load.Request{Files: []string{root}})
		check(tb, err)
		cache.input, cache.tables, cache.targets = input, map[string]*isa.Tables{}, map[[2]string]*isa.Target{}
	}
	if cache.tables[cpu] == nil {
		set, err := instset.Extract(cache.input.Records[0], instset.Options{CPUs: []string{cpu}, Facts: load.Facts()})
		check(tb, err)
		cache.tables[cpu] = &set.Tables
	}
	key := [2]string{cpu, attrs}
	if cache.targets[key] == nil {
		target, err := isa.NewTarget(cache.tables[cpu], cpu, attrs)
		check(tb, err)
		cache.targets[key] = target
	}
	return cache.targets[key]
}

// Run runs one of LLVM's tools, and returns its standard output.
func Run(tb testing.TB, tool string, args ...string) []byte {
	tb.Helper()
	ctx, cancel := context.WithTimeout(tb.Context(), 2*time.Minute) // llvm-mc loops on some inputs
	defer cancel()
	cmd := exec.CommandContext(ctx, testenv.Tool(tb, tool), args...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		tb.Fatalf("%v: %v\n%.4000s", cmd, err, &stderr)
	}
	return out
}

// Make runs a tool that takes -o, and returns the path of what it writes.
func Make(tb testing.TB, tool string, args ...string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "out")
	Run(tb, tool, append(args, "-o", path)...)
	return path
}

// Compile returns the path of what clang makes of C or OpenCL C for a processor.
// Without -c or -S, that is a linked code object.
func Compile(tb testing.TB, cpu, source string, flags ...string) string {
	tb.Helper()
	return Make(tb, "clang", append([]string{"--target=amdgcn-amd-amdhsa", "-mcpu=" + cpu, "-nogpulib", source}, flags...)...)
}

// Assemble returns the path of the unlinked object that llvm-mc makes of a file.
func Assemble(tb testing.TB, cpu, source string, flags ...string) string {
	tb.Helper()
	return Make(tb, "llvm-mc", append([]string{"-triple=amdgcn-amd-amdhsa", "-mcpu=" + cpu, "-filetype=obj", source}, flags...)...)
}

// Read returns a file's contents.
func Read(tb testing.TB, path string) []byte {
	tb.Helper()
	data, err := os.ReadFile(path)
	check(tb, err)
	return data
}

// Write returns the path of a new file.
func Write(tb testing.TB, name string, data []byte) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), name)
	check(tb, os.WriteFile(path, data, 0o600))
	return path
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
