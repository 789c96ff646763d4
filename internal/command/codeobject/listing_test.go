package codeobject_test

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/command/codeobject"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

var (
	loadOnce sync.Once
	llvm     *load.Input
	loadErr  error
)

func targetOf(tb testing.TB, cpu string) *isa.Target {
	tb.Helper()
	root := testenv.Shared(tb, "llvm-22/llvm/lib/Target/AMDGPU/AMDGPU.td")
	loadOnce.Do(func() { llvm, loadErr = load.Load(context.Background(), load.Request{Files: []string{root}}) })
	if loadErr != nil {
		tb.Fatal(loadErr)
	}
	set, err := instset.Extract(llvm.Records[0], instset.Options{CPUs: []string{cpu}})
	if err != nil {
		tb.Fatal(err)
	}
	target, err := isa.NewTarget(&set.Tables, cpu, "")
	if err != nil {
		tb.Fatal(err)
	}
	return target
}

func runTool(tb testing.TB, tool string, args ...string) []byte {
	tb.Helper()
	cmd := exec.Command(testenv.Tool(tb, tool), args...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		tb.Fatalf("%v: %v\n%s", cmd, err, &stderr)
	}
	return out
}

// compileKernels returns the path of what clang makes of testdata/kernels.cl.
func compileKernels(tb testing.TB, cpu string, args ...string) string {
	path := filepath.Join(tb.TempDir(), "kernels")
	runTool(tb, "clang", append(args, "-cl-std=CL2.0", "-target", "amdgcn-amd-amdhsa", "-mcpu="+cpu, "-nogpulib", "testdata/kernels.cl", "-o", path)...)
	return path
}

func readObject(tb testing.TB, path string) *codeobject.Object {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	object, err := codeobject.Read(data)
	if err != nil {
		tb.Fatal(err)
	}
	return object
}

func compareWithObjdump(t *testing.T, path, cpu string) {
	t.Helper()
	object := readObject(t, path)
	if got := object.Processor(); got != cpu {
		t.Fatalf("the header names %q, want %q", got, cpu)
	}
	var got strings.Builder
	if _, err := object.List(&got, path, targetOf(t, cpu)); err != nil {
		t.Fatal(err)
	}
	want := string(runTool(t, "llvm-objdump", "-d", path))
	if diff := cmp.Diff(strings.Split(want, "\n"), strings.Split(got.String(), "\n")); diff != "" {
		t.Errorf("listing differs (-llvm-objdump +tdgen):\n%.4000s", diff)
	}
}

func TestKernels(t *testing.T) {
	for _, cpu := range strings.Fields("gfx803 gfx900 gfx908 gfx90a gfx942 gfx950 gfx1010 gfx1030 gfx1100 gfx1151 gfx1201 gfx1250 gfx11-generic") {
		t.Run(cpu, func(t *testing.T) {
			t.Parallel()
			compareWithObjdump(t, compileKernels(t, cpu, "-O2"), cpu)
			compareWithObjdump(t, compileKernels(t, cpu, "-O0", "-c"), cpu)
		})
	}
}

func TestLabelsAndData(t *testing.T) {
	path := filepath.Join(t.TempDir(), "labels.o")
	runTool(t, "llvm-mc", "-triple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-filetype=obj", "testdata/labels.s", "-o", path)
	compareWithObjdump(t, path, "gfx942")
}
