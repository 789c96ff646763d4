package main

import (
	"path/filepath"
	"testing"

	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// BenchmarkStartup runs commands on small inputs with LLVM's tree and a warm
// cache, each in turn with llvm-objdump on a small kernel.
func BenchmarkStartup(b *testing.B) {
	llvm, objdump := testenv.Shared(b, "llvm-22"), testenv.Tool(b, "llvm-objdump")
	m := testenv.NewModule(b)
	m.Go("build", "-o", "tdgen", commandPath)
	m.Write(".", map[string][]byte{
		"add.s":    []byte("v_add_u32 v1, v0, v0\n"),
		"kernel.c": []byte("__attribute__((amdgpu_kernel)) void twice(int *p) { p[__builtin_amdgcn_workitem_id_x()] *= 2; }\n"),
	})
	m.Run(testenv.Tool(b, "clang"), "--target=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-nogpulib", "-O2", "-c", "kernel.c")
	b.Chdir(m.Dir)
	tdgen := filepath.Join(m.Dir, "tdgen")
	for _, args := range [][]string{
		{"disasm", "kernel.o"},
		{"asm", "-mcpu", "gfx942", "add.s"},
		{"run", "-mcpu", "gfx942", "add.s"},
		{"launch", "-grid", "1", "-block", "4", "kernel.o", "i32[1,2,3,4]"},
		{"show", "v_add_f32"},
	} {
		b.Run(args[0], func(b *testing.B) {
			testenv.Isolate(b)
			args := append(args, "-llvm", llvm)
			var cold, warm, peer cost
			cold.run(b, tdgen, args...)
			for b.Loop() {
				warm.run(b, tdgen, args...)
				peer.run(b, objdump, "-d", "kernel.o")
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(cold.wall.Seconds(), "cold-s")
			warm.report(b, "warm")
			peer.report(b, "objdump")
			b.ReportMetric(float64(warm.wall)/float64(peer.wall), "time-ratio")
			b.ReportMetric(float64(warm.cpu)/float64(peer.cpu), "cpu-ratio")
		})
	}
}
