package launch_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
)

// withMetadata returns a kernel that does nothing, whose metadata has some more fields.
func withMetadata(code, fields string) (*launch.Kernel, error) {
	source := sourceOf(code) + "\n.amdgpu_metadata\namdhsa.version: [1, 2]\namdhsa.kernels: [{.name: k, .symbol: k.kd, " + fields + "}]\n.end_amdgpu_metadata"
	return launch.Open([]byte(source), "", "gfx1310", amdgpu.NewTarget, amdgpu.Operations())
}

func TestTypesOfArguments(t *testing.T) {
	f32s, f64s, i32s := launch.Buffer([]float32{0}), launch.Buffer([]float64{0}), launch.Buffer([]int32{0})
	for _, c := range []struct {
		typeName string
		size     int // 0 for a pointer
		arg      launch.Arg
		refused  string
	}{
		{"float", 4, launch.Value[float32](2), ""},
		{"float", 4, launch.Value[int32](2), "is given i32"},
		{"float", 4, launch.Value[int32](2).As(launch.Raw), ""},
		{"float", 4, launch.Value[byte](0, 0, 0, 64), ""},
		{"uint", 4, launch.Value[int32](2), ""},
		{"int", 4, launch.Value[float32](2), "is given f32"},
		{"short", 2, launch.Value[uint16](2).As(launch.F16), "is given f16"},
		{"half", 2, launch.Value[uint16](0x4000), ""},
		{"half", 2, launch.Value[int16](2), "is given i16"},
		{"float2", 8, launch.Value[float32](1, 2), ""},
		{"float2", 8, launch.Value(1.0), "is given f64"},
		{"ulong", 8, launch.Value[uint32](1, 2), "is given u32"},
		{"HIP_vector_type<float, 2u>", 8, launch.Struct(launch.Value[float32](1), launch.Value[int32](2)), "is given i32"},
		{"real", 4, launch.Value[int32](2), ""},
		{"float*", 0, f32s, ""},
		{"float*", 0, f64s, "is given f64"},
		{"float4*", 0, i32s, "is given i32"},
		{"double const* restrict", 0, f32s, "is given f32"},
		{"float*", 0, launch.Buffer([]byte{0}), ""},
		{"uchar*", 0, f32s, ""},
		{"half*", 0, launch.Buffer([]uint16{0}).As(launch.BF16), "is given bf16"},
		{"unsigned short*", 0, launch.Buffer([]uint16{0}).As(launch.BF16), ""},
		{"float*", 0, launch.Value[uint64](0), ""},
		{"float*", 0, launch.Pointer(0), ""},
		{"float*", 0, launch.BufferOf(f32s), "a pointer where a number belongs"},
		{"float**", 0, launch.BufferOf(f32s, launch.Value[uint64](0)), ""},
		{"float**", 0, launch.BufferOf(f32s, f64s), "is given f64"},
		{"float**", 0, f32s, "is given f32"},
		{"float*", 0, f32s.As("f33"), "f33"},
	} {
		kind := fmt.Sprint("by_value, .size: ", c.size)
		if c.size == 0 {
			kind = "global_buffer, .size: 8"
		}
		k, err := withMetadata("", fmt.Sprintf(".args: [{.type_name: %q, .offset: 0, .value_kind: %s}]", c.typeName, kind))
		if err == nil {
			err = k.Run(t.Context(), linear(1, 1), c.arg)
		}
		if (err == nil) != (c.refused == "") || err != nil && !strings.Contains(err.Error(), c.refused) {
			t.Errorf("for %s, got %v, want %q", c.typeName, err, c.refused)
		}
	}
}

func TestArgumentsMustFillTheirDeclaredSize(t *testing.T) {
	pointer, word := launch.Buffer([]byte{0}), launch.Value[uint32](1)
	k := assemble(t, "", "kernarg_size 12")
	run(t, k, linear(1, 1), pointer, word)
	fails(t, k.Run(t.Context(), linear(1, 1), pointer), "take 12 bytes, but those given take 8")
	fails(t, k.Run(t.Context(), linear(1, 1), pointer, word, word), "take 12 bytes, but those given take 16")
	fails(t, assemble(t, "", "user_sgpr_kernarg_preload_length 3").Run(t.Context(), linear(1, 1), pointer), "preloads its arguments up to byte 12")

	// Padding may be left out, but not read.
	run(t, assemble(t, "", "kernarg_size 16"), linear(1, 1), pointer, word)
	if err := assemble(t, "s_load_b32 s2, s[0:1], 12", "kernarg_size 16").Run(t.Context(), linear(1, 1), pointer, word); !errors.Is(err, engine.ErrAccess) {
		t.Errorf("reading an argument that was not given: %v", err)
	}
}

// The offsets are those of struct { char; struct { short; int; }; float2; char[3]; double; } in C.
func TestAStructIsLaidOutAsInC(t *testing.T) {
	var got []uint32
	config := atStart(linear(1, 1), func(w *engine.Wave) { got = append(got, w.SGPRs()[2:12]...) })
	run(t, assemble(t, "", "user_sgpr_kernarg_preload_length 10"), config, launch.Struct(
		launch.Value[int8](1), launch.Struct(launch.Value[int16](2), launch.Value[int32](3)), launch.Value[float32](1, 2), launch.Value[byte](4, 5, 6), launch.Value(2.0)))
	equal(t, got, []uint32{1, 2, 3, 0, 0x3f800000, 0x40000000, 0x060504, 0, 0, 0x40000000})
}

func TestHIPArguments(t *testing.T) {
	for _, build := range []string{"gfx942 -O2", "gfx1100 -O0"} {
		cpu, level, _ := strings.Cut(build, " ")
		file := compileHIP(t, cpu, "testdata/arguments.hip", level, "-g")

		out, view := make([]float32, 3), launch.Struct(launch.Buffer([]float32{1, 9, 2, 9, 3}), launch.Value[int16](2))
		run(t, openCompiled(t, file, "scale"), linear(1, 8), launch.Struct(launch.Value[int8](-2), view, launch.Buffer(out), launch.Value(0.5), launch.Value[int32](3)))
		equal(t, out, []float32{-1.5, -3.5, -5.5})

		word := []int32{0}
		run(t, openCompiled(t, file, "wrapped(Only)"), linear(1, 1), launch.Struct(launch.Buffer(word)))
		equal(t, word, []int32{5})

		rows := launch.BufferOf(launch.Buffer([]float32{1, 2}), launch.Buffer([]float32{10, 20}))
		run(t, openCompiled(t, file, "rows::add<float>"), linear(1, 2), rows, launch.Buffer(out), launch.Value[float32](100))
		equal(t, out, []float32{103, 130, -5.5})
		fails(t, openCompiled(t, file, "rows::add<int>").Run(t.Context(), linear(1, 2), rows, launch.Buffer(word), launch.Value[int32](1)), "argument 1", "is given f32")

		lineOf := func(comment string) string {
			before, _, _ := strings.Cut(string(llvmtest.Read(t, "testdata/arguments.hip")), "// "+comment)
			return fmt.Sprintf("testdata/arguments.hip:%d:", strings.Count(before, "\n")+1)
		}
		err := openCompiled(t, file, "outer").Run(t.Context(), linear(1, 1), launch.Buffer(word), launch.Value[int32](1))
		fails(t, err, lineOf("the fault"), ": error: invalid memory access", " in at(int const*, int)",
			"\n"+lineOf("the inlined call"), "called from pick(int const*, int)", "\n"+lineOf("the call"), "called from outer(int*, int)")
	}
}
