//go:build unix

package listing_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/tdgen/tdgen/cmd/tdgen/internal/listing"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// largeObject returns the path of an object with many copies of the compiled kernels.
func largeObject(b *testing.B, cpu string) string {
	const size = 4 << 20
	code, dir := readObject(b, compileKernels(b, cpu, "-O2", "-c", "-ffunction-sections")).Sections, b.TempDir()
	var all []byte
	for _, s := range code { // a section for each function leaves out the padding between them
		if s.Executable {
			all = append(all, s.Data...)
		}
	}
	raw, asm, path := filepath.Join(dir, "code"), filepath.Join(dir, "large.s"), filepath.Join(dir, "large.o")
	for name, data := range map[string][]byte{raw: all, asm: fmt.Appendf(nil, ".rept %d\n.incbin %q\n.endr\n", size/len(all), raw)} {
		if err := os.WriteFile(name, data, 0o600); err != nil {
			b.Fatal(err)
		}
	}
	llvmtest.Run(b, "llvm-mc", "-triple=amdgcn-amd-amdhsa", "-mcpu="+cpu, "-filetype=obj", asm, "-o", path)
	return path
}

// objdumpTime returns the least processor time that llvm-objdump takes to list an object.
func objdumpTime(b *testing.B, path string) time.Duration {
	best := time.Hour
	for range 3 {
		cmd := exec.Command(testenv.Tool(b, "llvm-objdump"), "-d", path)
		if err := cmd.Run(); err != nil {
			b.Fatal(err)
		}
		best = min(best, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	}
	return best
}

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// decodeAll returns how many instructions there are in code. With a buffer, it also prints each.
func decodeAll(b *testing.B, target *isa.Target, code, text []byte) (count int) {
	for ; len(code) > 0; count++ {
		in, err := target.Decode(code)
		if err != nil {
			b.Fatal(err)
		}
		if code = code[in.Len():]; text != nil {
			text = in.Append(text[:0])
		}
	}
	return count
}

// BenchmarkBesideObjdump reports how many times as fast as llvm-objdump each
// step is, on the same object. Each side is given the processor time of its best run.
func BenchmarkBesideObjdump(b *testing.B) {
	for _, cpu := range []string{"gfx942", "gfx1201"} {
		b.Run(cpu, func(b *testing.B) {
			path, target := largeObject(b, cpu), llvmtest.Target(b, cpu, "")
			object := readObject(b, path)
			code, text := object.Sections[0].Data, make([]byte, 0, 256)
			count, peer := float64(decodeAll(b, target, code, nil)), objdumpTime(b, path)
			measure := func(name string, step func(*testing.B)) {
				b.Run(name, func(b *testing.B) {
					b.ReportAllocs()
					best := time.Hour
					for b.Loop() {
						start := processorTime(b)
						step(b)
						best = min(best, processorTime(b)-start)
					}
					b.ReportMetric(float64(best)/count, "ns/inst")
					b.ReportMetric(float64(peer)/count, "objdump-ns/inst")
					b.ReportMetric(float64(peer)/float64(best), "x-objdump")
				})
			}
			measure("decode", func(b *testing.B) { decodeAll(b, target, code, nil) })
			measure("decode+print", func(b *testing.B) { decodeAll(b, target, code, text) })
			measure("listing", func(b *testing.B) {
				list(b, io.Discard, path, object, target, listing.Objdump)
			})
		})
	}
}
