package gen_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/defs"
	"github.com/tdgen/tdgen/gen"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
	"github.com/tdgen/tdgen/tdparse"
)

// editedDefs loads a copy of defs/ with text added to the ends of some files.
func editedDefs(t *testing.T, additions map[string]string) *tdparse.Records {
	dir := t.TempDir()
	if err := os.CopyFS(dir, defs.FS); err != nil {
		t.Fatal(err)
	}
	for name, addition := range additions {
		text, err := defs.FS.ReadFile(name)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), append(text, addition...), 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	recs, err := tdparse.Load(t.Context(), filepath.Join(dir, "AMDGPU.td"), tdparse.Options{IncludeDirs: []string{dir}})
	if err != nil {
		t.Fatal(err)
	}
	return recs
}

// runGenerated generates the package user/amdgpu, and runs a program that imports it.
func runGenerated(t *testing.T, recs *tdparse.Records, cpu, program string) string {
	pkg, err := gen.Generate(t.Context(), gen.Options{CPUs: []string{cpu}}, recs)
	if err != nil {
		t.Fatal(err)
	}
	module := testenv.NewModule(t)
	module.Write("amdgpu", pkg.Files)
	module.Write(".", map[string][]byte{"main.go": []byte(program)})
	return module.Go("run", ".")
}

func TestAddingAScanIsAnEditToDefsAlone(t *testing.T) {
	recs := editedDefs(t, map[string]string{
		"IntrinsicsAMDGPU.td": "def int_amdgcn_exclusive_scan_mul_i32 : ScanIntrinsic<llvm_i32_ty>;",
		"BuiltinsAMDGPU.td":   `def __builtin_amdgcn_exclusive_scan_mul_i32 : ScanBuiltin<"int", "int">;`,
		"VOP3Instructions.td": "let SubtargetPredicate = HasExclusiveScanInsts in defm V_EXCLUSIVE_SCAN_MUL_I32 : Scan32;",
		"Opcodes.td":          "defm V_EXCLUSIVE_SCAN_MUL_I32 : Encode<gfx13 = 0x24f>;",
		"SemanticsScans.td":   "def v_exclusive_scan_mul_i32 : ExclusiveScan<Mul, I32, One>;",
	})
	got := runGenerated(t, recs, "gfx1310", `package main

import (
	"fmt"

	"github.com/tdgen/tdgen/gen/lower"
	"github.com/tdgen/tdgen/gen/wave"

	"user/amdgpu"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func main() {
	lanes := []int32{2, -3, 4, 5, 6}
	amdgpu.ExclusiveScanMulI32(lanes, lanes, []uint32{31, 31, 31, 31, 31}, 31)
	fmt.Println(lanes)

	target := must(amdgpu.NewTarget("gfx1310", ""))
	code := must(amdgpu.Lower(target, "__builtin_amdgcn_exclusive_scan_mul_i32(a, -1)", lower.Options{}))
	inst := must(target.Decode(must(target.Encode(nil, code.Instructions[0]))))
	w := amdgpu.NewWave(target)
	w.V[0] = wave.Register{1, 2, 3, 4, 5}
	fmt.Println(inst, w.Execute(inst), w.V[0][:7])
}
`)
	want := "[1 2 -6 -24 -120]\nv_exclusive_scan_mul_i32 v0, v0, -1 <nil> [1 1 2 6 24 120 0]\n"
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestPackageFromLLVMExecutesAndLowers(t *testing.T) {
	root := testenv.Shared(t, "llvm-22/llvm/lib/Target/AMDGPU/AMDGPU.td")
	in, err := load.Load(t.Context(), load.Request{Files: []string{root}})
	if err != nil {
		t.Fatal(err)
	}
	got := runGenerated(t, in.Records[0], "gfx803", `package main

import (
	"fmt"
	"github.com/tdgen/tdgen/gen/lower"
	"user/amdgpu"
)

func main() {
	target, _ := amdgpu.NewTarget("gfx803", "")
	code, _ := amdgpu.Lower(target, "llvm.bitreverse.i32(0x30)", lower.Options{})
	add, _ := target.Parse("v_add_u32_sdwa v0, vcc, v0, v0 src0_sel:BYTE_3 src1_sel:WORD_1")
	w := amdgpu.NewWave(target)
	fmt.Printf("%v %#x", w.Run(append(code.Instructions, add)), w.V[0][63])
}
`)
	if want := "<nil> 0xc0c"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
