//go:build unix

package engine_test

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/x448/float16"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/generated/semantics"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// A workload is a kernel of testdata/speed.c, and what it is run on.
type workload struct {
	name              string
	groups, n         int
	outWords, inWords int
	word              func(*rand.Rand) uint32 // of the input
	isExact           bool                    // the output is integers
}

const block = 256

func randomFloat(r *rand.Rand) uint32 { return math.Float32bits(r.Float32() + 0.25) }

func randomHalves(r *rand.Rand) uint32 {
	return uint32(float16.Fromfloat32(r.Float32()+0.25))<<16 | uint32(float16.Fromfloat32(r.Float32()+0.25))
}

var workloads = []workload{
	{"matmul", 192 * 192 / block, 192, 192 * 192, 192 * 192, randomFloat, false},
	{"nbody", 1024 / block, 1024, 3 * 1024, 4 * 1024, randomFloat, false},
	{"collatz", 128, 0, 128 * block, 128 * block, func(r *rand.Rand) uint32 { return r.Uint32N(100_000) }, true},
	{"reduce", 512, 16, 512, 512 * 16 * block, randomFloat, false},
	{"tiles", 192 * 192 / 1024, 192, 192 * 192, 192 * 192 / 2, randomHalves, false},
}

var speedProcessors = []string{"gfx942", "gfx1100"}

func (w workload) input() []uint32 {
	r, words := rand.New(rand.NewPCG(1, 1)), make([]uint32, w.inWords)
	for i := range words {
		words[i] = w.word(r)
	}
	return words
}

// A peer runs a kernel in another program, and returns its output and its best time.
type peer func() (out []uint32, best time.Duration)

// peer returns nil if the program says that it cannot run here.
func (w workload) peer(tb testing.TB, in []uint32, program string, args ...string) peer {
	input, _ := binary.Append(nil, binary.NativeEndian, in)
	args = append(args, fmt.Sprint(w.groups), fmt.Sprint(w.n), fmt.Sprint(w.outWords), fmt.Sprint(w.inWords))
	run := func() (out []uint32, best time.Duration) {
		const absent = 77
		cmd := exec.Command(program, args...)
		cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
		cmd.Env = append(os.Environ(), "POCL_CPU_MAX_CU_COUNT=1", "POCL_MAX_PTHREAD_COUNT=1")
		written, err := cmd.Output()
		if cmd.ProcessState.ExitCode() == absent {
			return nil, 0
		}
		if out = make([]uint32, w.outWords); err == nil {
			_, err = binary.Decode(written, binary.NativeEndian, out)
		}
		if err != nil {
			tb.Fatal(err)
		}
		return out, time.Duration(binary.NativeEndian.Uint64(written[4*len(out):]))
	}
	if out, _ := run(); out == nil {
		return nil
	}
	return run
}

// native builds the kernel as scalar code for the host.
func (w workload) native(tb testing.TB, in []uint32) peer {
	return w.peer(tb, in, llvmtest.Make(tb, "clang", "-O2", "-march=native", "-fno-vectorize", "-fno-slp-vectorize", "-DNAME="+w.name, "testdata/speed.c", "-lm"))
}

// pocl has PoCL compile the kernel, or returns nil. That is the system's, or the one in the conda environment that TDGEN_POCL names.
func (w workload) pocl(tb testing.TB, in []uint32) peer {
	program := filepath.Join(tb.TempDir(), "opencl")
	args := []string{"testdata/opencl.c", "-o", program, "-lOpenCL"}
	if root := os.Getenv("TDGEN_POCL"); root != "" {
		args = append(args, "-I"+root+"/include", "-L"+root+"/lib", "-Wl,-rpath,"+root+"/lib")
	}
	if w.usesMatrices() || exec.Command(testenv.Tool(tb, "clang"), args...).Run() != nil {
		return nil
	}
	return w.peer(tb, in, program, string(llvmtest.Read(tb, "testdata/speed.c")), w.name)
}

func (w workload) usesMatrices() bool { return w.name == "tiles" }

// agree fails unless two outputs are the same, but for how compilers fuse and order sums.
func (w workload) agree(tb testing.TB, out, want []uint32) {
	tb.Helper()
	for i, word := range out {
		got, expected := float64(math.Float32frombits(word)), float64(math.Float32frombits(want[i]))
		if word != want[i] && (w.isExact || !(math.Abs(got-expected) <= 1e-2+1e-5*math.Abs(expected))) {
			tb.Fatalf("word %d is %#x, want %#x", i, word, want[i])
		}
	}
}

func openKernel(tb testing.TB, path, name string) *launch.Kernel {
	newTarget := func(cpu, attrs string) (*isa.Target, error) { return llvmtest.Target(tb, cpu, attrs), nil }
	kernel, err := launch.Open(llvmtest.Read(tb, path), name, "", newTarget, semantics.Operations())
	if err != nil {
		tb.Fatal(err)
	}
	return kernel
}

func processorTime(tb testing.TB) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		tb.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// timed runs a kernel, and returns the processor time that it took.
func timed(tb testing.TB, kernel *launch.Kernel, config launch.Config, args ...launch.Arg) time.Duration {
	start := processorTime(tb)
	if err := kernel.Run(tb.Context(), config, args...); err != nil {
		tb.Fatal(err)
	}
	return processorTime(tb) - start
}

// emulated compiles the kernel for a GPU, and returns its output and a function that runs it.
func (w workload) emulated(tb testing.TB, cpu string, in []uint32) (out []uint32, run func(groups, workers int, checks launch.Checks) time.Duration) {
	kernel, out := openKernel(tb, llvmtest.Compile(tb, cpu, "testdata/speed.c", "-O2"), w.name), make([]uint32, w.outWords)
	return out, func(groups, workers int, checks launch.Checks) time.Duration {
		clear(out)
		config := launch.Config{Grid: launch.Size{X: groups}, Block: launch.Size{X: block}, Workers: workers, Skip: launch.AllChecks &^ checks}
		return timed(tb, kernel, config, launch.Buffer(out), launch.Buffer(in), launch.Buffer(in), launch.Value(int32(w.n)))
	}
}

func TestBenchmarkedKernelsAgreeWithTheHost(t *testing.T) {
	for _, w := range workloads {
		t.Run(w.name, func(t *testing.T) {
			in := w.input()
			want, _ := w.native(t, in)()
			for _, cpu := range speedProcessors {
				out, run := w.emulated(t, cpu, in)
				for _, checks := range []launch.Checks{0, launch.AllChecks} {
					run(w.groups, 2, checks)
					w.agree(t, out, want)
				}
			}
		})
	}
}

// BenchmarkKernels times each kernel on one core without checks, in turns with the same C as scalar
// code, with PoCL, and with all checks. It compares the best of each, which holds up on a busy machine.
func BenchmarkKernels(b *testing.B) {
	logs := map[string][]float64{}
	for _, w := range workloads {
		for _, cpu := range speedProcessors {
			b.Run(w.name+"/"+cpu, func(b *testing.B) {
				in := w.input()
				peers := map[string]peer{"x-native": w.native(b, in), "x-pocl": w.pocl(b, in)}
				out, run := w.emulated(b, cpu, in)
				ours, checked, theirs := time.Hour, time.Hour, map[string]time.Duration{}
				for b.Loop() {
					for range 5 {
						checked, ours = min(checked, run(w.groups, 1, launch.AllChecks)), min(ours, run(w.groups, 1, 0))
					}
					for name, peer := range peers {
						if peer != nil {
							want, best := peer()
							w.agree(b, out, want)
							theirs[name] = min(cmp.Or(theirs[name], best), best)
						}
					}
				}
				b.ReportMetric(float64(ours), "ns/op")
				report := func(name string, ratio float64) {
					if b.ReportMetric(ratio, name); !w.usesMatrices() {
						logs[name] = append(logs[name], math.Log(ratio))
					}
				}
				report("x-with-checks", float64(checked)/float64(ours))
				for name, best := range theirs {
					report(name, float64(ours)/float64(best))
				}
			})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(logs)) {
		var sum float64
		for _, log := range logs[name] {
			sum += log
		}
		fmt.Printf("geometric mean of %d without matrix instructions: %.2f %s\n", len(logs[name]), math.Exp(sum/float64(len(logs[name]))), name)
	}
}

// BenchmarkScaling compares two cores with one, and ten times the workgroups with a tenth.
func BenchmarkScaling(b *testing.B) {
	w := workloads[2]
	w.groups, w.outWords, w.inWords = 2000, 2000*block, 2000*block
	_, run := w.emulated(b, "gfx942", w.input())
	allocated := func(groups int) float64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		run(groups, 1, 0)
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	elapsed := func(groups, workers int) time.Duration {
		start := time.Now()
		run(groups, workers, 0)
		return time.Since(start)
	}
	tenth, one, two := time.Hour, time.Hour, time.Hour
	for b.Loop() {
		tenth, one, two = min(tenth, elapsed(w.groups/10, 1)), min(one, elapsed(w.groups, 1)), min(two, elapsed(w.groups, 2))
	}
	b.ReportMetric(float64(one), "ns/op")
	b.ReportMetric(float64(one)/float64(two), "x-speed-on-2-cores")
	b.ReportMetric(float64(one)/float64(tenth), "x-time-for-10x")
	b.ReportMetric(allocated(w.groups)/allocated(w.groups/10), "x-memory-for-10x")
}

// BenchmarkFIR runs ROCm's build of MGPUSim's filter, as that project's sample does with -length 65536 -taps 64.
func BenchmarkFIR(b *testing.B) {
	const length, taps = 65536, 64
	kernel := openKernel(b, testenv.Shared(b, "kernels/fir/gfx942.hsaco"), "")
	out, coefficients, in, history := make([]float32, length), make([]float32, taps), make([]float32, length), make([]float32, taps)
	for i := range in {
		in[i], coefficients[i%taps] = float32(i), float32(i%taps)
	}
	config, best := launch.Config{Grid: launch.Size{X: length / block}, Block: launch.Size{X: block}, Workers: 1, Skip: launch.AllChecks}, time.Hour
	for b.Loop() {
		best = min(best, timed(b, kernel, config, launch.Buffer(out), launch.Buffer(coefficients), launch.Buffer(in), launch.Buffer(history), launch.Value[uint32](taps)))
	}
	b.ReportMetric(float64(best), "ns/op")
}
