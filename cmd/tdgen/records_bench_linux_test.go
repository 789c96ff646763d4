package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// A cost adds up the runs of one program.
type cost struct {
	wall, cpu time.Duration
	peakMB    float64
}

func (c *cost) run(b *testing.B, program string, args ...string) {
	cmd := exec.Command(program, args...)
	start := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	c.wall += time.Since(start)
	c.cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	c.peakMB = max(c.peakMB, float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024)
}

func (c *cost) report(b *testing.B, name string) {
	b.ReportMetric(c.wall.Seconds()/float64(b.N), name+"-s")
	b.ReportMetric(c.cpu.Seconds()/float64(b.N), name+"-cpu-s")
	b.ReportMetric(c.peakMB, name+"-MB")
}

// BenchmarkRecords runs tdgen and llvm-tblgen in turn on LLVM's targets.
func BenchmarkRecords(b *testing.B) {
	llvm, tblgen := testenv.Shared(b, "llvm-22/llvm"), testenv.Tool(b, "llvm-tblgen")
	m := testenv.NewModule(b)
	m.Go("build", "-o", "tdgen", commandPath)
	for _, c := range []struct{ target, action string }{
		{"AMDGPU", "null-backend"}, {"X86", "null-backend"}, {"RISCV", "null-backend"},
		{"AMDGPU", "print-records"}, {"AMDGPU", "dump-json"},
	} {
		dir := filepath.Join(llvm, "lib", "Target", c.target)
		args := []string{filepath.Join(dir, c.target+".td"), "-I", dir, "-I", filepath.Join(llvm, "include"), "--" + c.action, "-o", os.DevNull}
		withPeer := c.action != "dump-json" // for which llvm-tblgen needs 16 GB
		b.Run(c.target+"/"+c.action, func(b *testing.B) {
			var ours, peer cost
			for b.Loop() {
				if ours.run(b, filepath.Join(m.Dir, "tdgen"), args...); withPeer {
					peer.run(b, tblgen, args...)
				}
			}
			b.ReportMetric(0, "ns/op")
			if ours.report(b, "tdgen"); withPeer {
				peer.report(b, "tblgen")
				b.ReportMetric(float64(peer.wall)/float64(ours.wall), "times-faster")
				b.ReportMetric(ours.peakMB/peer.peakMB, "memory-ratio")
			}
		})
	}
}
