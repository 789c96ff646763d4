package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

const commandPath = "github.com/tdgen/tdgen/cmd/tdgen"

func TestInstalledAwayFromTheCheckout(t *testing.T) {
	testenv.Slow(t)
	bin := t.TempDir()
	t.Setenv("GOBIN", bin)
	testenv.ModuleAt(t, testenv.Checkout(t)).Go("install", "./cmd/tdgen")
	tdgen := exec.Command(filepath.Join(bin, "tdgen"), "-i", "AMDGPU.td", "-pkg", "amdgpu", "-o", ".")
	tdgen.Dir = t.TempDir()
	if out, err := tdgen.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if diff := cmp.Diff(readDir(t, "../../generated/amdgpu"), readDir(t, tdgen.Dir)); diff != "" {
		t.Errorf("(-committed +installed):\n%.2000s", diff)
	}
}

func readDir(t *testing.T, dir string) map[string][]byte {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string][]byte{}
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			if files[entry.Name()], err = os.ReadFile(filepath.Join(dir, entry.Name())); err != nil {
				t.Fatal(err)
			}
		}
	}
	return files
}

func TestAsAToolOfAnotherModule(t *testing.T) {
	testenv.Slow(t)
	m := testenv.NewModule(t)
	m.Go("mod", "download")
	t.Setenv("GOPROXY", "off") // or go get also asks whether the command is a module of its own
	m.Go("get", "-tool", commandPath)
	m.Write(".", map[string][]byte{"main.go": []byte("package main\n//go:generate go tool tdgen -i VOP3Instructions.td -o .\n" + `
func main() { print(BuiltinAmdgcnExclusiveScanOrB32.Builtin().Intrinsic().Instructions()[0].Mnemonic) }
`)})
	m.Go("generate")
	m.Go("tool", "tdgen", "-i", "VOP3Instructions.td", "-o", ".", "-check")
	if got := m.Go("run", "."); got != "v_exclusive_scan_or_b32" {
		t.Errorf("the program prints %q", got)
	}
}

func TestGenerateRestoresADeletedPackage(t *testing.T) {
	testenv.Slow(t) // it compiles a second copy of the module
	root, clone := testenv.Checkout(t), testenv.ModuleAt(t, t.TempDir())
	clone.Write(".", readDir(t, root))
	for _, dir := range []string{"cmd", "defs", "gen", "internal", "tdparse"} {
		if err := os.CopyFS(filepath.Join(clone.Dir, dir), os.DirFS(filepath.Join(root, dir))); err != nil {
			t.Fatal(err)
		}
	}
	clone.Go("generate", "./...")
	if diff := cmp.Diff(readDir(t, "../../generated/amdgpu"), readDir(t, filepath.Join(clone.Dir, "generated", "amdgpu"))); diff != "" {
		t.Errorf("(-committed +restored):\n%.2000s", diff)
	}
}

// example copies one of the example modules, and generates its package.
func example(t *testing.T, name string) *testenv.Module {
	t.Helper()
	root, m := testenv.Checkout(t), testenv.ModuleAt(t, t.TempDir())
	m.Write(".", readDir(t, filepath.Join(root, "examples", name)))
	m.Go("mod", "edit", "-replace=github.com/tdgen/tdgen="+root)
	m.Go("generate")
	m.Go("vet", "./...")
	return m
}

func TestNewInstructionExample(t *testing.T) {
	m := example(t, "newinst")
	// The bytes are llvm-mc's for v_add_nc_i32 on gfx1200, with the opcode replaced.
	want := `__builtin_amdgcn_absdiff_u32 -> llvm.amdgcn.absdiff.u32 -> v_absdiff_u32
v_absdiff_u32 v1, v0, 10 is 01 00 f0 d6 00 15 01 00
[3 10 25] gives [7 0 15]
VAbsdiffU32(3, 10) = 7
`
	if diff := cmp.Diff(want, m.Go("run", ".")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	m.Go("tool", "tdgen", "vet", "-i", "absdiff.td")
}

func TestTinyCPUExample(t *testing.T) {
	// The words are worked out from the fields in tiny.td, and the result is 10!.
	if diff := cmp.Diff("5001520a54013008225063fd\nr0 = 3628800\n", example(t, "tinycpu").Go("run", ".")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestInstructionMixExample(t *testing.T) {
	t.Setenv("LLVM", testenv.Shared(t, "llvm-22"))
	m := example(t, "instmix")
	m.Run(testenv.Tool(t, "clang"), "-target", "amdgcn-amd-amdhsa", "-mcpu=gfx942", "-nogpulib", "-O2", "-c", "kernel.cl")
	want, got := map[string]int{}, map[string]int{}
	for _, line := range regexp.MustCompile(`(?m)^\t(\w+?)(?:_e32|_e64)? `).FindAllStringSubmatch(m.Run(testenv.Tool(t, "llvm-objdump"), "-d", "kernel.o"), -1) {
		want[line[1]]++
	}
	maps.DeleteFunc(want, func(mnemonic string, _ int) bool { return mnemonic == "s_nop" })
	for line := range strings.Lines(m.Go("run", ".", "kernel.o")) {
		var count int
		var op string
		if _, err := fmt.Sscan(line, &count, &op); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		got[op] = count
	}
	if diff := cmp.Diff(want, got); diff != "" || len(want) < 10 {
		t.Errorf("%d operations (-llvm-objdump +instmix):\n%s", len(want), diff)
	}
}
