package gen_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/defs"
	"github.com/tdgen/tdgen/gen"
	"github.com/tdgen/tdgen/gen/wave"
	builtin "github.com/tdgen/tdgen/generated/semantics"
	"github.com/tdgen/tdgen/internal/extract/semantics"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/testkit/lanetest"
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
		"LoweringInteger.td":  `defm ScanMulI32 : ScanLowering<"mul_i32", "i32">;`,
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

// A dagWriter writes random well-typed expressions of three sources of one type.
type dagWriter struct {
	*rand.Rand
	sources string
}

var (
	integerTypes = []string{"U16", "I16", "U32", "I32", "U64", "I64"}
	floatTypes   = []string{"F16", "BF16", "F32", "F64"}
)

func (d dagWriter) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d dagWriter) dag(typ string, depth int) string {
	sub := func() string { return d.dag(typ, depth-1) }
	family := wave.Select(slices.Contains(floatTypes, d.sources), floatTypes, integerTypes)
	isFloat := slices.Contains(floatTypes, typ)
	switch choice := d.IntN(8); {
	case typ == "Bool" && (depth <= 0 || choice < 4):
		of := d.pick(family...)
		return fmt.Sprintf("(%s %s, %s)", d.pick("Eq", "Ne", "Lt", "Le", "Gt", "Ge"), d.dag(of, depth-1), d.dag(of, depth-1))
	case typ == "Bool" && choice == 4:
		return "(Not " + sub() + ")"
	case typ == "Bool":
		return fmt.Sprintf("(%s %s, %s)", d.pick("And", "Or", "Xor"), sub(), sub())
	case depth <= 0:
		return fmt.Sprintf("(%s $%s)", typ, d.pick("a", "b", "c"))
	case choice == 0:
		return fmt.Sprintf("(%s %s)", typ, d.dag(d.pick(family...), depth-1))
	case choice == 1:
		return fmt.Sprintf("(Select %s, %s, %s)", d.dag("Bool", depth-1), sub(), sub())
	case typ == "F64":
		return fmt.Sprintf("(%s %s, %s)", d.pick("Min", "Max"), sub(), sub())
	case isFloat:
		return fmt.Sprintf("(%s %s, %s)", d.pick("Min", "Max", "Add", "Sub", "Mul"), sub(), sub())
	case choice == 2:
		return fmt.Sprintf("(%s %s)", d.pick("Not", "Reverse"), sub())
	case choice == 3:
		return fmt.Sprintf("(%s (Select %s, 5, 9))", typ, d.dag("Bool", depth-1))
	case choice == 4:
		return fmt.Sprintf("(%s (%s %s, %s))", typ, d.pick("Shl", "Shr"), d.pick(sub(), "3"), d.dag(d.pick(family...), depth-1))
	}
	return fmt.Sprintf("(%s %s, %s)", d.pick("Add", "Sub", "Mul", "AddSat", "SubSat", "Min", "Max", "And", "Or", "Xor", "Shl", "Shr"),
		sub(), d.pick(sub(), sub(), "0", "77", "("+typ+" "+d.dag("Bool", 0)+")"))
}

// Whatever the checker accepts compiles, and gives in a generated package what it gives here.
func TestRandomSemanticsCompile(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	var records strings.Builder
	for i := range 150 {
		d := dagWriter{r, []string{"U32", "I32", "F32"}[i%3]}
		fmt.Fprintf(&records, "def v_random%d : Ternary<%s, %s>;\n", i, d.sources, d.dag(d.sources, 1+i%4%3))
	}
	recs := editedDefs(t, map[string]string{"SemanticsInteger.td": records.String()})
	set, err := semantics.Read(recs)
	if err != nil {
		t.Fatal(err)
	}
	ops, err := set.Own(builtin.Operations())
	if err != nil {
		t.Fatal(err)
	}
	var inputs [3]wave.Register
	for i := range 3 * 64 {
		inputs[i/64][i%64] = uint32(lanetest.Random(r, []string{"f32", "u32"}[i%2], 32))
	}
	// Each operation borrows an encoding.
	const text = "v_max3_num_f32 v3, v0, v1, v2"
	target := lanetest.Target(t, "gfx1310 +wavefrontsize64")
	var want []string
	for _, op := range wave.Adapt(ops) {
		if strings.HasPrefix(string(op.Op), "v_random") {
			op.Op = "v_max3_f32"
			w := wave.New(target, []wave.Operation{op})
			copy(w.V[:], inputs[:])
			want = append(want, fmt.Sprintln(op.Formula, w.Run(lanetest.Parse(t, target, text)), w.V[3]))
		}
	}
	got := runGenerated(t, recs, "gfx1310", fmt.Sprintf(`package main

import (
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/gen/wave"

	"user/amdgpu"
)

func main() {
	target, _ := amdgpu.NewTarget("gfx1310", "+wavefrontsize64")
	inst, _ := target.Parse(%q)
	inputs := %#v
	for _, op := range amdgpu.Semantics() {
		if strings.HasPrefix(string(op.Op), "v_random") {
			op.Op = "v_max3_f32"
			w := wave.New(target, []wave.Operation{op})
			copy(w.V[:], inputs[:])
			fmt.Println(op.Formula, w.Execute(inst), w.V[3])
		}
	}
}
`, text, inputs))
	if diff := cmp.Diff(want, slices.Collect(strings.Lines(got))); diff != "" || strings.Count(got, "<nil>") != 150 {
		t.Errorf("(-here +generated):\n%.4000s", diff)
	}
}
