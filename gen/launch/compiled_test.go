package launch_test

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
)

func openCompiled(t *testing.T, file []byte, name string) *launch.Kernel {
	t.Helper()
	newTarget := func(cpu, attrs string) (*isa.Target, error) { return llvmtest.Target(t, cpu, attrs), nil }
	k, err := launch.Open(file, name, "", newTarget, amdgpu.Operations())
	if err != nil {
		t.Fatal(err)
	}
	return k
}

// randoms returns n whole numbers below a limit. As floats, their sums and products are exact.
func randoms[T launch.Number](n int, limit uint32) []T {
	random, numbers := rand.New(rand.NewPCG(uint64(n), 7)), make([]T, n)
	for i := range numbers {
		numbers[i] = T(random.Uint32N(limit))
	}
	return numbers
}

// TestCompiledKernels runs testdata/kernels.c as each of several compilers makes it.
func TestCompiledKernels(t *testing.T) {
	const preload = " -mllvm -amdgpu-kernarg-preload-count=8"
	for _, build := range []string{
		"gfx803 -O2 -mcode-object-version=4", "gfx803 -O0 -mcode-object-version=4", "gfx900 -O2 -c", "gfx900 -O1 -Xclang -target-feature -Xclang +enable-flat-scratch",
		"gfx908 -O2", "gfx90a -O0", "gfx942 -O2" + preload, "gfx950 -O2 -S", "gfx1010 -O2", "gfx1030 -O0", "gfx1030 -O2 -mwavefrontsize64",
		"gfx1100 -O2 -mcode-object-version=5", "gfx1100 -O0 -mwavefrontsize64 -S", "gfx11-generic -O2", "gfx1201 -O0 -c", "gfx1201 -O2 -mwavefrontsize64",
		"gfx1250 -O2" + preload, "gfx1250 -O0",
	} {
		t.Run(strings.ReplaceAll(build, " ", ""), func(t *testing.T) {
			t.Parallel()
			words := strings.Fields(build)
			file := llvmtest.Read(t, llvmtest.Compile(t, words[0], "testdata/kernels.c", words[1:]...))
			for name, test := range map[string]func(*testing.T, *launch.Kernel){
				"places": testPlaces, "reduce": testReduce, "histogram": testHistogram, "generic_pointers": testGenericPointers, "backwards": testBackwards,
			} {
				t.Run(name, func(t *testing.T) { test(t, openCompiled(t, file, name)) })
			}
		})
	}
}

func testPlaces(t *testing.T, k *launch.Kernel) {
	grid, block := launch.Size{X: 3, Y: 2, Z: 4}, launch.Size{X: 5, Y: 7, Z: 3} // 105 work-items leave a partial wave
	var want []uint32
	for z := range grid.Z * block.Z {
		for y := range grid.Y * block.Y {
			for x := range grid.X * block.X {
				digits := z/block.Z<<20 | y/block.Y<<16 | x/block.X<<12 | z%block.Z<<8 | y%block.Y<<4 | x%block.X
				want = append(want, uint32(digits*-3-9))
			}
		}
	}
	got := make([]uint32, len(want))
	run(t, k, launch.Config{Grid: grid, Block: block}, launch.Value[int8](-9), launch.Buffer(got), launch.Value[int16](-3))
	equal(t, got, want)
}

func testReduce(t *testing.T, k *launch.Kernel) {
	const groups, block = 40, 200
	in, sums, total := randoms[uint32](groups*block, 1<<24), make([]uint32, groups), []uint64{0}
	run(t, k, linear(groups, block), launch.Buffer(in), launch.Local(4*block), launch.Buffer(sums), launch.Buffer(total))
	wantSums, wantTotal := make([]uint32, groups), uint64(0)
	for i, n := range in {
		wantSums[i/block] += n
		wantTotal += uint64(n)
	}
	equal(t, sums, wantSums)
	equal(t, total, []uint64{wantTotal})
}

func testHistogram(t *testing.T, k *launch.Kernel) {
	const groups, block = 12, 70
	in, counts, product := randoms[uint32](groups*block, 1<<31), make([]uint32, 16), []uint32{1}
	run(t, k, linear(groups, block), launch.Buffer(in), launch.Buffer(counts), launch.Buffer(product))
	wantCounts, wantProduct := make([]uint32, 16), uint32(1)
	for _, n := range in {
		wantCounts[n&15]++
		wantProduct *= n | 1
	}
	equal(t, counts, wantCounts)
	equal(t, product, []uint32{wantProduct})
}

func descend(from, depth uint32) uint32 {
	if depth == 0 {
		return from
	}
	return descend(from+depth&3, depth-1)*[]uint32{2, 3, 5, 7}[depth&3] + from
}

func testGenericPointers(t *testing.T, k *launch.Kernel) {
	const groups, block, depth = 3, 100, 5
	data := randoms[uint32](groups*block, 1<<31)
	var want []uint32
	for i, n := range data {
		want = append(want, descend(n, depth+uint32(i&3)))
	}
	run(t, k, linear(groups, block), launch.Buffer(data), launch.Value[uint32](depth))
	equal(t, data, want)
	if calls, _ := k.Variable("calls"); string(calls) != "\x2c\x01\x00\x00" {
		t.Errorf("calls holds %x, want 300", calls)
	}
	err := k.Run(t.Context(), linear(1, 1), launch.Buffer(data), launch.Value[uint32](1<<20))
	if !errors.Is(err, engine.ErrScratch) || !strings.Contains(err.Error(), "<descend+") || !strings.Contains(err.Error(), "called from generic_pointers") {
		t.Errorf("a stack that overflows gives %v", err)
	}
}

func testBackwards(t *testing.T, k *launch.Kernel) {
	config, order := linear(3, 128), make([]uint32, 6)
	config.Workers, config.Steps = 1, 1<<18 // few steps also make the worker quick to take in more
	run(t, k, config, launch.Buffer([]uint32{0}), launch.Buffer(order))
	equal(t, order, []uint32{320, 256, 192, 128, 64, 0})
}

// LLVM 22 reads code for gfx12 without the bits that choose a half, unless it is told to.
func TestHighHalvesOfRegisters(t *testing.T) {
	source := llvmtest.Write(t, "halves.c", []byte(`__attribute__((amdgpu_kernel)) void swap(unsigned *word) {
		unsigned swapped = 0;
		__asm__("v_or_b16 %0.h, %1.l, 0\n v_or_b16 %0.l, %1.h, 0" : "+&v"(swapped) : "v"(*word));
		*word = swapped;
	}`))
	for _, cpu := range []string{"gfx1100", "gfx1151", "gfx1201", "gfx1250"} {
		file := llvmtest.Read(t, llvmtest.Compile(t, cpu, source, "-O2", "-Xclang", "-target-feature", "-Xclang", "+real-true16"))
		word := []uint32{0x1234abcd}
		run(t, openCompiled(t, file, "swap"), linear(1, 1), launch.Buffer(word))
		equal(t, word, []uint32{0xabcd1234})
	}
}
