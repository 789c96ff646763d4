package semtest

import (
	"fmt"
	"math"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// LLVM folds these intrinsics when their arguments are constants.
var foldedIntrinsics = []struct {
	op, intrinsic string
	types         string // the result's, then the arguments'
	// The cases in which LLVM differs from the manuals or the hardware are left out.
	noDenormals, noNaNs, unsignedZero bool
}{
	{op: "v_cubeid_f32", intrinsic: "cubeid", types: "f32 f32 f32 f32", noDenormals: true},
	{op: "v_cubesc_f32", intrinsic: "cubesc", types: "f32 f32 f32 f32", noDenormals: true},
	{op: "v_cubetc_f32", intrinsic: "cubetc", types: "f32 f32 f32 f32", noDenormals: true},
	{op: "v_cubema_f32", intrinsic: "cubema", types: "f32 f32 f32 f32", noDenormals: true, unsignedZero: true},
	{op: "v_mul_legacy_f32", intrinsic: "fmul.legacy", types: "f32 f32 f32"},
	{op: "v_fma_legacy_f32", intrinsic: "fma.legacy", types: "f32 f32 f32 f32", noDenormals: true},
	{op: "v_med3_f32", intrinsic: "fmed3", types: "f32 f32 f32 f32", noNaNs: true, unsignedZero: true},
	{op: "v_fract_f16", intrinsic: "fract", types: "f16 f16"},
	{op: "v_fract_f32", intrinsic: "fract", types: "f32 f32"},
	{op: "v_fract_f64", intrinsic: "fract", types: "f64 f64"},
	{op: "v_frexp_mant_f32", intrinsic: "frexp.mant", types: "f32 f32"},
	{op: "v_frexp_exp_i32_f64", intrinsic: "frexp.exp", types: "i32 f64"},
	{op: "v_rcp_f64", intrinsic: "rcp", types: "f64 f64"},
	{op: "v_cvt_off_f32_i4", intrinsic: "cvt.off.f32.i4", types: "f32 i32"},
	{op: "v_trig_preop_f64", intrinsic: "trig.preop", types: "f64 f64 i32", noNaNs: true},
}

var llvmTypes = map[string]string{"f16": "half", "f32": "float", "f64": "double", "i32": "i32"}

// foldWithLLVM returns the bits that opt folds the intrinsic to, for each row.
func foldWithLLVM(t *testing.T, intrinsic string, types []numberType, rows [][]uint64) (results []uint64) {
	t.Helper()
	var module strings.Builder
	result := types[0]
	fmt.Fprintf(&module, "define void @f(ptr %%p) {\n")
	for n, row := range rows {
		var args []string
		for i, v := range row {
			from := types[i+1]
			args = append(args, fmt.Sprintf("%[1]s bitcast (i%d %d to %[1]s)", llvmTypes[from.String()], from.Bits, v))
		}
		fmt.Fprintf(&module, "%%r%[1]d = call %[2]s @llvm.amdgcn.%[3]s(%[4]s)\n%%b%[1]d = bitcast %[2]s %%r%[1]d to i%[5]d\nstore volatile i%[5]d %%b%[1]d, ptr %%p\n",
			n, llvmTypes[result.String()], intrinsic, strings.Join(args, ", "), result.Bits)
	}
	module.WriteString("ret void\n}\n")
	opt := exec.CommandContext(t.Context(), testenv.Tool(t, "opt"), "-mtriple=amdgcn", "-mcpu=gfx1030", "-passes=instcombine", "-S")
	opt.Stdin = strings.NewReader(module.String())
	folded, err := opt.CombinedOutput()
	stores := regexp.MustCompile(`store volatile i\d+ (-?\d+),`).FindAllSubmatch(folded, -1)
	if err != nil || len(stores) != len(rows) {
		t.Fatalf("opt folded %d of %d calls of %s: %v\n%.500s", len(stores), len(rows), intrinsic, err, folded)
	}
	for _, store := range stores {
		v, _ := strconv.ParseInt(string(store[1]), 10, 64)
		results = append(results, uint64(v)&result.Mask())
	}
	return results
}

func TestFloatsAgainstConstantFolding(t *testing.T) {
	for _, test := range foldedIntrinsics {
		var types []numberType
		var columns [][]uint64
		for i, name := range strings.Fields(test.types) {
			types = append(types, numberTypeNamed(name))
			n, column := types[i], []uint64{0, 1, 2, 7, 8, 15, 19}
			if n.IsFloat() {
				column = nil
				for _, v := range append(n.edges(), n.FromFloat64(0x1p60), n.FromFloat64(-0x1p944), n.FromFloat64(0x1p945)) {
					// The smallest normal numbers have denormal products.
					x := n.Float64(v)
					if tiny := x != 0 && math.Abs(x) < 0x1p-100; !(test.noDenormals && tiny || test.noNaNs && math.IsNaN(x)) {
						column = append(column, v)
					}
				}
			}
			columns = append(columns, column)
		}
		rows, result := everyRow(columns[1:]...), types[0]
		wants := foldWithLLVM(t, test.intrinsic, types, rows)
		c := newFloatCall(t, floatGFX11, test.op, keepingMode)
		c.each(rows, func(row []uint64, lane int) {
			got, want := c.Get("d", lane), wants[0]
			wants = wants[1:]
			zeros := test.unsignedZero && (got|want)&^result.SignBit() == 0
			if got != want && !zeros && (!result.IsFloat() || !result.same(got, want)) {
				t.Errorf("%s(%#x) = %#x, but LLVM folds it to %#x", test.op, row, got, want)
			}
		})
	}
}
