package launch_test

import (
	"context"
	"flag"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

var csmithSeeds = flag.Int("csmith", 0, "run the Csmith programs of seeds 1 to `N`, and not the usual few")

// Only csmith/safe_math.h comes from the last directory, which clang does not search for a GPU.
var csmithFlags = []string{"-w", "-ffreestanding", "-fsigned-char", "-Itestdata", "-idirafter", "/usr/include"}

// TestCsmith runs random C programs, with globals, pointers, structs and calls, for the checksum that the host gives.
func TestCsmith(t *testing.T) {
	testenv.Tool(t, "clang")
	seeds := []int{3, 8, 12}
	if *csmithSeeds > 0 {
		seeds = nil
	}
	for seed := range *csmithSeeds {
		seeds = append(seeds, seed+1)
	}
	for _, seed := range seeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			source := generate(t, seed)
			want := hostChecksum(t, source)
			for _, cpu := range []string{"gfx803", "gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1201", "gfx1250"} {
				for _, level := range []string{"-O0", "-O2"} {
					t.Run(cpu+level, func(t *testing.T) {
						t.Parallel()
						flags := append(slices.Clone(csmithFlags), level, "-c")
						if cpu == "gfx803" { // with later versions, LLVM 22 loads an aperture from a null pointer
							flags = append(flags, "-mcode-object-version=4")
						}
						file := llvmtest.Read(t, llvmtest.Compile(t, cpu, source, flags...))
						config, got := linear(1, 1), []uint32{0}
						config.Steps = 1 << 32
						run(t, openCompiled(t, file, "entry"), config, launch.Buffer(got))
						equal(t, got, []uint32{want})
					})
				}
			}
		})
	}
}

func generate(t *testing.T, seed int) (path string) {
	cmd := exec.CommandContext(t.Context(), "csmith", "--no-argc", "--seed", strconv.Itoa(seed))
	cmd.Dir = t.TempDir() // it leaves a file there
	source, err := cmd.Output()
	if err != nil {
		t.Fatalf("csmith: %v", err)
	}
	return llvmtest.Write(t, "random.c", source)
}

func hostChecksum(t *testing.T, source string) uint32 {
	program, ctx := llvmtest.Make(t, "clang", append(slices.Clone(csmithFlags), source)...), t.Context()
	if *csmithSeeds > 0 { // some programs never end, or take billions of steps; the usual ones do not
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, 100*time.Millisecond)
		defer cancel()
	}
	out, err := exec.CommandContext(ctx, program).Output()
	if ctx.Err() != nil {
		t.Skip("it runs for too long on the host")
	}
	checksum, parseErr := strconv.ParseUint(string(out), 10, 32)
	if err != nil || parseErr != nil {
		t.Fatalf("on the host it prints %q: %v", out, err)
	}
	return uint32(checksum)
}
