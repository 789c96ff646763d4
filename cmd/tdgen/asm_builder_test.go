package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

func TestSaxpyExample(t *testing.T) {
	t.Setenv("LLVM", testenv.Shared(t, "llvm-22"))
	m := example(t, "saxpy")
	m.Go("build", "-o", "saxpy.exe", ".")
	for _, cpu := range []string{"gfx942", "gfx1100", "gfx1201"} {
		path := filepath.Join(m.Dir, cpu+".hsaco")
		m.Run(filepath.Join(m.Dir, "saxpy.exe"), cpu, path)
		if listing := string(llvmtest.Run(t, "llvm-objdump", "-d", path)); !strings.Contains(listing, "v_fma_f32") || strings.Contains(listing, ".long") {
			t.Errorf("%s: llvm-objdump lists:\n%.2000s", cpu, listing)
		}
		// It verifies the metadata, and prints only what is valid as YAML.
		if notes := string(llvmtest.Run(t, "llvm-readelf", "--notes", path)); !strings.Contains(notes, "amdhsa.kernels:") || strings.Contains(notes, "Invalid") {
			t.Errorf("%s: llvm-readelf prints:\n%s", cpu, notes)
		}

		newTarget := func(cpu, attrs string) (*isa.Target, error) { return llvmtest.Target(t, cpu, attrs), nil }
		kernel, err := launch.Open(llvmtest.Read(t, path), "saxpy", "", newTarget, amdgpu.Operations())
		if err != nil {
			t.Fatal(err)
		}
		const n = 100
		x, y, want := make([]float32, n), make([]float32, 128), make([]float32, 128)
		for i := range x {
			x[i], y[i], want[i] = float32(i), 0.5, 3*float32(i)+0.5
		}
		config := launch.Config{Grid: launch.Size{X: 3}, Block: launch.Size{X: 64}}
		err = kernel.Run(t.Context(), config, launch.Buffer(x), launch.Buffer(y), launch.Value[float32](3), launch.Value[uint32](n))
		if err != nil || !slices.Equal(y, want) {
			t.Errorf("%s: got %v and %v", cpu, y, err)
		}
	}

	source, err := os.ReadFile("testdata/builder/everymethod.go.txt")
	if err != nil {
		t.Fatal(err)
	}
	m.Write("every", map[string][]byte{"main.go": source})
	if got := m.Go("run", "./every"); got != "true\n" {
		t.Errorf("some methods cannot be called:\n%s", got)
	}
	// The package also lowers from LLVM's patterns, to what llc selects.
	m.Write("lowers", map[string][]byte{"main.go": []byte(`package main
import ("saxpy/amdgpu"; "github.com/tdgen/tdgen/gen/lower")
func main() {
	target, _ := amdgpu.NewTarget("gfx942", "")
	code, _ := amdgpu.Lower(target, "llvm.umax.i32(a, b)", lower.Options{})
	print(code.Instructions[0].Mnemonic())
}`)})
	if got := m.Go("run", "./lowers"); got != "v_max_u32" {
		t.Errorf("umax becomes %s", got)
	}
	// A program that only decodes links none of what writes files.
	if packages := m.Go("list", "-deps", "./amdgpu"); strings.Contains(packages, "codeobject") || strings.Contains(packages, "yaml") {
		t.Errorf("the generated package imports:\n%s", packages)
	}
}
