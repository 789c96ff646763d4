package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// BenchmarkGenerate times generating gfx942's package from LLVM's files, and
// compiling it, as fractions of the time that llvm-tblgen takes to read them.
func BenchmarkGenerate(b *testing.B) {
	llvm, tblgen := testenv.Shared(b, "llvm-22/llvm"), testenv.Tool(b, "llvm-tblgen")
	dir := filepath.Join(llvm, "lib", "Target", "AMDGPU")
	root := filepath.Join(dir, "AMDGPU.td")
	m := testenv.NewModule(b)
	m.Go("build", "-o", "tdgen", commandPath)
	timed := func(total *time.Duration, program string, args ...string) {
		start := time.Now()
		m.Run(program, args...)
		*total += time.Since(start)
	}
	var peer, generate, build time.Duration
	for b.Loop() {
		timed(&peer, tblgen, "--null-backend", "-I", dir, "-I", filepath.Join(llvm, "include"), root)
		if err := os.RemoveAll(filepath.Join(m.Dir, "gfx942")); err != nil {
			b.Fatal(err)
		}
		timed(&generate, filepath.Join(m.Dir, "tdgen"), "-i", root, "-mcpu", "gfx942", "-o", "gfx942")
		// A new constant keeps the package out of the build cache.
		m.Write("gfx942", map[string][]byte{"new.go": fmt.Appendf(nil, "package gfx942\nconst _ = %d\n", time.Now().UnixNano())})
		timed(&build, "go", "build", "./gfx942")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(peer.Seconds()/float64(b.N), "tblgen-s")
	b.ReportMetric(generate.Seconds()/float64(b.N), "generate-s")
	b.ReportMetric(build.Seconds()/float64(b.N), "build-s")
	b.ReportMetric(float64(generate)/float64(peer), "generate/tblgen")
	b.ReportMetric(float64(build)/float64(peer), "build/tblgen")
}
