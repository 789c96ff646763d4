package semtest

import (
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
	"github.com/tdgen/tdgen/internal/testkit/randomc"
)

var (
	seeds     = flag.Uint64("seeds", 22, "how many random C programs to run")
	firstSeed = flag.Uint64("first-seed", 0, "the seed of the first of them")
)

// The seeds take these in turn.
var randomCProcessors = []string{
	"gfx803 -mcode-object-version=4", "gfx900", "gfx942", "gfx950", "gfx1250",
	"gfx1030", "gfx1030 -mwavefrontsize64", "gfx1201", "gfx1201 -mwavefrontsize64",
	"gfx1100", "gfx1100 -mwavefrontsize64 -Xclang -target-feature -Xclang -real-true16",
}

// Every lane of a compiled program gives the bits that the host does.
func TestRandomC(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		words := strings.Fields(randomCProcessors[seed%uint64(len(randomCProcessors))])
		t.Run(fmt.Sprint(seed, "_", words[0]), func(t *testing.T) {
			program := randomc.Generate(seed)
			source := llvmtest.Write(t, "random.c", []byte(program.Source))
			want := runOnHost(t, program, source)
			for _, level := range []string{"-O0", "-O2"} {
				t.Run(level, func(t *testing.T) {
					object := llvmtest.Compile(t, words[0], source, slices.Concat(words[1:], []string{level}, randomc.Flags)...)
					checkRandomC(t, program, llvmtest.Read(t, object), want)
				})
			}
		})
	}
}

// runOnHost also shows that the program does nothing undefined.
func runOnHost(t *testing.T, program *randomc.Program, source string) []uint64 {
	t.Helper()
	args := append([]string{source, "-lm", "-fsanitize=undefined", "-fsanitize-trap=all"}, randomc.Flags...)
	host := exec.CommandContext(t.Context(), llvmtest.Make(t, "clang", args...))
	input, _ := binary.Append(nil, binary.NativeEndian, program.Uniform)
	input, _ = binary.Append(input, binary.NativeEndian, program.Own)
	host.Stdin = bytes.NewReader(input)
	results := make([]uint64, randomc.Groups*randomc.Block*len(program.Statements))
	output, err := host.Output()
	if err == nil {
		_, err = binary.Decode(output, binary.NativeEndian, results)
	}
	if err != nil {
		t.Fatalf("on the host: %v", err)
	}
	return results
}

func checkRandomC(t *testing.T, program *randomc.Program, object []byte, want []uint64) {
	t.Helper()
	got := make([]uint64, len(want))
	config := launch.Config{Grid: launch.Size{X: randomc.Groups}, Block: launch.Size{X: randomc.Block}}
	err := openKernel(t, object, "kernel").Run(t.Context(), config, launch.Buffer(program.Uniform), launch.Buffer(program.Own), launch.Buffer(got))
	if err != nil {
		t.Fatal(err)
	}
	// Later results depend on earlier ones, so only the first that is wrong tells anything.
	for i, statement := range program.Statements {
		for at := i; at < len(want); at += len(program.Statements) {
			if got[at] != want[at] {
				t.Fatalf("work-item %d, result %d is %#x, want %#x, from\n%s", at/len(program.Statements), i, got[at], want[at], statement)
			}
		}
	}
}

func openKernel(t *testing.T, object []byte, name string) *launch.Kernel {
	t.Helper()
	newTarget := func(cpu, attrs string) (*isa.Target, error) { return llvmtest.Target(t, cpu, attrs), nil }
	kernel, err := launch.Open(object, name, "", newTarget, operations)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return kernel
}
