package semtest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// A libraryFunction is one of ROCm's maths library, with the error that OpenCL allows it.
type libraryFunction struct {
	name  string
	ulps  float64
	reach int // most arguments are between 2^-reach and 2^reach; 0 is the type's whole range
	one   func(float64) float64
	two   func(x, y float64) float64

	// The limits of Go's functions:
	moderate bool // it is inexact at the ends of f64's range
	reduces  bool // it reduces an angle to within 2^-52, however small the remainder is
}

var libraryFunctions = []libraryFunction{
	{name: "sqrt", one: math.Sqrt}, {name: "rint", reach: 60, one: math.RoundToEven}, {name: "round", reach: 60, one: math.Round},
	{name: "rsqrt", ulps: 2, one: func(x float64) float64 { return 1 / math.Sqrt(x) }},
	{name: "cbrt", ulps: 2, one: math.Cbrt},
	{name: "sin", ulps: 4, one: math.Sin, reduces: true}, {name: "cos", ulps: 4, one: math.Cos, reduces: true}, {name: "tan", ulps: 5, one: math.Tan, reduces: true},
	{name: "asin", ulps: 4, reach: 4, one: math.Asin}, {name: "atan", ulps: 5, reach: 30, one: math.Atan},
	{name: "exp", ulps: 3, reach: 9, one: math.Exp}, {name: "exp2", ulps: 3, reach: 11, one: math.Exp2},
	{name: "expm1", ulps: 3, reach: 9, one: math.Expm1}, {name: "log1p", ulps: 2, reach: 30, one: math.Log1p},
	{name: "log", ulps: 3, one: math.Log, moderate: true},
	{name: "sinh", ulps: 4, reach: 9, one: math.Sinh}, {name: "tanh", ulps: 5, reach: 6, one: math.Tanh},
	{name: "erf", ulps: 16, reach: 4, one: math.Erf},
	{name: "pow", ulps: 16, reach: 3, two: math.Pow, moderate: true}, {name: "atan2", ulps: 6, reach: 30, two: math.Atan2},
	{name: "hypot", ulps: 4, two: math.Hypot}, {name: "fmod", reach: 100, two: math.Mod},
}

// libraryKernels returns C with a kernel for each function and type, and the settings that the library reads.
func libraryKernels(isaVersion int) []byte {
	source := fmt.Appendf(nil, `#define SETTING const __attribute__((address_space(4)))
SETTING int __oclc_ISA_version = %d;
SETTING _Bool __oclc_correctly_rounded_sqrt32 = 1, __oclc_daz_opt = 0, __oclc_finite_only_opt = 0, __oclc_unsafe_math_opt = 0;
`, isaVersion)
	for suffix, typ := range map[string]string{"f32": "float", "f64": "double"} {
		for _, f := range libraryFunctions {
			params, args := typ, "x[i]"
			if f.two != nil {
				params, args = typ+", "+typ, "x[i], y[i]"
			}
			source = fmt.Appendf(source, `%[1]s __ocml_%[2]s(%[3]s);
__attribute__((amdgpu_kernel)) void %[2]s(%[1]s *x, %[1]s *y, %[1]s *out) {
  unsigned i = __builtin_amdgcn_workgroup_id_x() * 64 + __builtin_amdgcn_workitem_id_x();
  out[i] = __ocml_%[2]s(%[4]s);
}
`, typ, f.name+"_"+suffix, params, args)
		}
	}
	return source
}

func TestMathsLibrary(t *testing.T) {
	testenv.Tool(t, "clang")
	library, _ := filepath.Glob("/usr/lib/*/amdgcn/bitcode/ocml.bc")
	if len(library) == 0 {
		t.Fatal("Debian's rocm-device-libs is not installed")
	}
	for cpu, isaVersion := range map[string]int{"gfx803": 8003, "gfx942": 9402, "gfx1100": 11000, "gfx1250": 12500} {
		source := llvmtest.Write(t, "library.c", libraryKernels(isaVersion))
		object := llvmtest.Read(t, llvmtest.Compile(t, cpu, source, "-O2", "-Xclang", "-fdenormal-fp-math-f32=ieee",
			"-Xclang", "-mlink-builtin-bitcode", "-Xclang", library[0]))
		for _, f := range libraryFunctions {
			checkLibraryFunction[float32](t, openKernel(t, object, f.name+"_f32"), f, formatNamed("f32"), cpu)
			checkLibraryFunction[float64](t, openKernel(t, object, f.name+"_f64"), f, formatNamed("f64"), cpu)
		}
	}
}

func checkLibraryFunction[T float32 | float64](t *testing.T, kernel *launch.Kernel, function libraryFunction, f format, cpu string) {
	t.Helper()
	const groups = 16
	random := rand.New(rand.NewPCG(5, 6))
	var x, y, out [groups * 64]T
	for i, row := range everyRow(f.edges(), f.edges()) {
		x[i], y[i] = T(f.Float64(row[0])), T(f.Float64(row[1]))
	}
	for i := len(f.edges()) * len(f.edges()); i < len(x); i++ {
		for _, v := range []*T{&x[i], &y[i]} {
			if *v = T(f.Float64(random.Uint64() >> (64 - f.width()))); function.reach != 0 {
				*v = T(math.Ldexp(2*random.Float64()-1, random.IntN(2*function.reach+1)-function.reach))
			}
		}
	}
	config := launch.Config{Grid: launch.Size{X: groups}, Block: launch.Size{X: 64}}
	if err := kernel.Run(t.Context(), config, launch.Buffer(x[:]), launch.Buffer(y[:]), launch.Buffer(out[:])); err != nil {
		t.Fatalf("%s, %s: %v", cpu, function.name, err)
	}
	for i, result := range out {
		var exact float64
		if function.two != nil {
			exact = function.two(float64(x[i]), float64(y[i]))
		} else {
			exact = function.one(float64(x[i]))
		}
		got, want := f.FromFloat64(float64(result)), f.FromFloat64(exact)
		switch size := math.Abs(float64(x[i])); {
		case f.same(got, want), float64(max(got, want)-min(got, want)) <= function.ulps:
		case result == 0 && exact == 0: // the library's expm1 and log1p lose the sign
		case function.moderate && (0 < size && size < 0x1p-1000 || 0x1p1000 < size && size <= math.MaxFloat64):
		case function.name == "pow" && math.Abs(float64(result)/exact-1) < 0x1p-53*math.Abs(float64(y[i])): // Go's error grows with y
		case function.reduces && size > 1 && math.Abs(float64(result)-exact) <= 0x1p-52*(1+exact*exact):
		default:
			t.Errorf("%s: %s of f%d %v, %v = %v, want %v", cpu, function.name, f.width(), x[i], y[i], result, exact)
			return
		}
	}
}
