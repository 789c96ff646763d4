package check_test

import (
	"errors"
	"regexp"
	"testing"

	"github.com/tdgen/tdgen/gen/internal/machine"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/generated/semantics"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
)

// Short kernels must reach compiled code too.
func init() { machine.CompileAfter = 0 }

// A kernel's name starts with the kind of its mistake.
func TestCompiledKernels(t *testing.T) {
	const source = "testdata/kernels.c"
	kernels := regexp.MustCompile(`(?m)^KERNEL\((([a-z]+)_\w+)\)`).FindAllStringSubmatch(string(llvmtest.Read(t, source)), -1)
	newTarget := func(cpu, attrs string) (*isa.Target, error) { return llvmtest.Target(t, cpu, attrs), nil }
	for _, cpu := range []string{"gfx900", "gfx942", "gfx1100", "gfx1200"} {
		for _, level := range []string{"-O0", "-O2"} {
			t.Run(cpu+level, func(t *testing.T) {
				object := llvmtest.Read(t, llvmtest.Compile(t, cpu, source, level))
				for _, names := range kernels {
					kernel, err := launch.Open(object, names[1], "", newTarget, semantics.Operations())
					if err != nil {
						t.Fatal(err)
					}
					for run := range int32(4) {
						config := launch.Config{Grid: launch.Size{X: 3}, Block: launch.Size{X: 128}, Workers: int(1 + run/2), Skip: launch.Wait | launch.Hazard}
						err := kernel.Run(t.Context(), config, launch.Buffer(make([]int32, 1024)), launch.Buffer(make([]int32, 1024)), launch.Value(run%2))
						findings, _ := errors.AsType[launch.Findings](err)
						if run%2 == 0 && err != nil || run%2 == 1 && (findings == nil || findings[0].Kind.String() != names[2]) {
							t.Errorf("%s, with wrong = %d: %v", names[1], run%2, err)
							break
						}
					}
				}
			})
		}
	}
}
