package semtest

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/internal/optest"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/launch"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
)

// A builtinCall is a call of one of clang's builtins, and the instruction that it must be.
// In the call, A, B and C are vectors of the right size, and a, b, c, index, scale0 and scale1 point to a lane's words.
type builtinCall struct {
	op     string
	call   string
	fields modifiers
}

var matrixKernels = []struct {
	cpu       string
	processor optest.Processor
	calls     []builtinCall
}{
	{"gfx908", matrixGFX908, []builtinCall{
		{"v_mfma_f32_32x32x1f32", "mfma_f32_32x32x1f32(*(float*)a, *(float*)b, C, 1, 1, 3)", modifiers{"cbsz": 1, "abid": 1, "blgp": 3}},
		{"v_mfma_f32_4x4x2bf16", "mfma_f32_4x4x2bf16(A, B, C, 2, 3, 0)", modifiers{"cbsz": 2, "abid": 3}},
		{"v_mfma_i32_16x16x16i8", "mfma_i32_16x16x16i8(*a, *b, C, 0, 0, 0)", nil},
	}},
	{"gfx90a", matrixGFX90a, []builtinCall{
		{"v_mfma_f32_32x32x8bf16_1k", "mfma_f32_32x32x8bf16_1k(A, B, C, 0, 0, 6)", modifiers{"blgp": 6}},
		{"v_mfma_f64_4x4x4f64", "mfma_f64_4x4x4f64(*(double*)a, *(double*)b, *(double*)c, 0, 0, 0)", nil},
	}},
	{"gfx942", matrixGFX942, []builtinCall{
		{"v_mfma_f32_16x16x16f16", "mfma_f32_16x16x16f16(A, B, C, 0, 0, 0)", nil},
		{"v_mfma_f32_32x32x4xf32", "mfma_f32_32x32x4_xf32(A, B, C, 0, 0, 0)", nil},
		{"v_mfma_f64_16x16x4f64", "mfma_f64_16x16x4f64(*(double*)a, *(double*)b, C, 0, 0, 5)", modifiers{"neg": 5}},
		{"v_mfma_f32_16x16x32_fp8_bf8", "mfma_f32_16x16x32_fp8_bf8(*(long*)a, *(long*)b, C, 0, 0, 0)", nil},
		{"v_smfmac_f32_32x32x16_bf16", "smfmac_f32_32x32x16_bf16(A, B, C, *index, 0, 2)", modifiers{"abid": 2}},
	}},
	{"gfx950", matrixGFX950, []builtinCall{
		{"v_mfma_f32_32x32x16_bf8_fp8", "mfma_f32_32x32x16_bf8_fp8(*(long*)a, *(long*)b, C, 0, 0, 0)", nil},
		{"v_mfma_f32_32x32x64f8f6f4", "mfma_scale_f32_32x32x64_f8f6f4(V(a, 8), V(b, 8), C, 4, 1, 0, 0, 0, 0)", modifiers{"cbsz": 4, "blgp": 1}},
		{"v_mfma_scale_f32_16x16x128_f8f6f4", "mfma_scale_f32_16x16x128_f8f6f4(V(a, 8), V(b, 8), C, 0, 3, 1, *scale0, 2, *scale1)",
			modifiers{"blgp": 3, "op_sel": 1, "op_sel_hi": 2}},
		{"v_smfmac_i32_16x16x128_i8", "smfmac_i32_16x16x128_i8(A, B, C, *index, 0, 0)", nil},
	}},
	{"gfx1100", matrixGFX11, []builtinCall{
		{"v_wmma_f32_16x16x16_f16", "wmma_f32_16x16x16_f16_w32(A, B, C)", nil},
		{"v_wmma_bf16_16x16x16_bf16", "wmma_bf16_16x16x16_bf16_tied_w32(A, B, C, 1)", modifiers{"op_sel": 4}},
		{"v_wmma_i32_16x16x16_iu8", "wmma_i32_16x16x16_iu8_w32(1, A, 0, B, C, 1)", modifiers{"neg_lo": 1, "clamp": 1}},
	}},
	{"gfx1100", inBothWaves(matrixGFX11)[1], []builtinCall{
		{"v_wmma_f16_16x16x16_f16", "wmma_f16_16x16x16_f16_tied_w64(A, B, C, 0)", nil},
		{"v_wmma_i32_16x16x16_iu4", "wmma_i32_16x16x16_iu4_w64(0, A, 1, B, C, 0)", modifiers{"neg_lo": 2}},
	}},
	{"gfx1200", matrixGFX12, []builtinCall{
		{"v_wmma_f16_16x16x16_f16", "wmma_f16_16x16x16_f16_w32_gfx12(A, B, C)", nil},
		{"v_swmmac_f32_16x16x32_bf16", "swmmac_f32_16x16x32_bf16_w32(A, B, C, *index >> 16)", modifiers{"index_key": 1}},
		{"v_swmmac_i32_16x16x64_iu4", "swmmac_i32_16x16x64_iu4_w32(1, A, 1, B, C, *index, 0)", modifiers{"neg_lo": 3}},
	}},
	{"gfx1200", inBothWaves(matrixGFX12)[1], []builtinCall{
		{"v_wmma_f32_16x16x16_fp8_bf8", "wmma_f32_16x16x16_fp8_bf8_w64_gfx12(*a, *b, C)", nil},
		{"v_swmmac_f16_16x16x32_f16", "swmmac_f16_16x16x32_f16_w64(A, B, C, *index >> 24)", modifiers{"index_key": 3}},
		{"v_swmmac_i32_16x16x32_iu4", "swmmac_i32_16x16x32_iu4_w64(0, *a, 1, *b, C, *index >> 16, 0)", modifiers{"neg_lo": 2, "index_key": 1}},
	}},
	{"gfx1250", matrixGFX1250, []builtinCall{
		{"v_wmma_f32_16x16x4_f32", "wmma_f32_16x16x4_f32(0, A, 0, B, 3, C, 0, 0)", modifiers{"neg_lo": 4, "neg_hi": 4}},
		{"v_wmma_bf16f32_16x16x32_bf16", "wmma_bf16f32_16x16x32_bf16(0, A, 0, B, 1, C, 1, 0)", modifiers{"neg_lo": 4}},
		{"v_swmmac_f16_16x16x64_f16", "swmmac_f16_16x16x64_f16(0, A, 0, B, C, *index, 0, 0)", nil},
		{"v_wmma_scale_f32_16x16x128_f8f6f4", "wmma_scale_f32_16x16x128_f8f6f4(2, V(a, 16), 4, V(b, 16), 0, C, 1, 0, *scale0, 0, 2, *scale1, 0, 0)",
			modifiers{"matrix_a_fmt": 2, "matrix_b_fmt": 4, "matrix_a_scale": 1, "matrix_b_scale_fmt": 2}},
		{"v_wmma_scale16_f32_32x16x128_f4", "wmma_scale16_f32_32x16x128_f4(A, B, 2, C, 0, 1, *(long*)scale0, 1, 1, *(long*)scale1, 0, 0)",
			modifiers{"neg_hi": 4, "matrix_a_scale_fmt": 1, "matrix_b_scale": 1, "matrix_b_scale_fmt": 1}},
	}},
}

// In a kernel's buffer, each lane has 32 words for each of these.
var matrixBufferOperands = []string{"d", "a", "b", "c", "index", "scale0", "scale1"}

func matrixBufferWord(lane, operand, i int) int {
	return (lane*len(matrixBufferOperands)+operand)*32 + i
}

func (p *matrixProblem) kernelSource(name, call string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "__attribute__((device_kernel)) void %s(__attribute__((address_space(1))) unsigned *words) {\n", name)
	fmt.Fprintf(&text, "  words += __builtin_amdgcn_workitem_id_x() * %d;\n", matrixBufferWord(1, 0, 0))
	for i, operand := range matrixBufferOperands {
		fmt.Fprintf(&text, "  unsigned *%s = (unsigned*)words + %d;\n", operand, matrixBufferWord(0, i, 0))
	}
	call = regexp.MustCompile(`\b[ABC]\b`).ReplaceAllStringFunc(call, func(operand string) string {
		operand = strings.ToLower(operand)
		return fmt.Sprintf("V(%s, %d)", operand, p.registers[operand].dwords())
	})
	fmt.Fprintf(&text, "  __auto_type result = __builtin_amdgcn_%s;\n  __builtin_memcpy(d, &result, sizeof result);\n}\n", call)
	return text.String()
}

func TestCompiledMatrixProducts(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for _, kernels := range matrixKernels {
		lanes := kernels.processor.WaveSize()
		source := "#define V(p, n) (*(int __attribute__((vector_size(4 * n))) *)p)\n"
		var problems []*matrixProblem
		for _, c := range kernels.calls {
			p := newMatrixProblem(c.op, kernels.processor, c.fields, random)
			if p.isGFX11() {
				p.registers["d"] = p.registers["c"] // the other half of a result is the sum's
			}
			problems, source = append(problems, p), source+p.kernelSource(c.op, c.call)
		}
		wave := map[int]string{32: "-mno-wavefrontsize64", 64: "-mwavefrontsize64"}[lanes]
		object := llvmtest.Read(t, llvmtest.Compile(t, kernels.cpu, llvmtest.Write(t, "matrix.c", []byte(source)),
			"-O2", "-fno-strict-aliasing", "-flax-vector-conversions=all", wave))
		newTarget := func(string, string) (*isa.Target, error) {
			return llvmtest.Target(t, kernels.cpu, fmt.Sprint("+wavefrontsize", lanes)), nil
		}
		for _, p := range problems {
			words := make([]uint32, matrixBufferWord(lanes, 0, 0))
			for operand, name := range matrixBufferOperands {
				for lane := range lanes {
					for i := 0; p.registers[name] != nil && i < p.registers[name].dwords(); i++ {
						words[matrixBufferWord(lane, operand, i)] = p.registers[name].word(lane, i)
					}
				}
			}
			kernel, err := launch.Open(object, p.op, "", newTarget, matrixOperations)
			if err == nil {
				err = kernel.Run(t.Context(), launch.Config{Grid: launch.Size{X: 1}, Block: launch.Size{X: lanes}}, launch.Buffer(words))
			}
			if err != nil {
				t.Errorf("%s on %s: %v", p.op, kernels.cpu, err)
				continue
			}
			p.check(t, func(lane, i int) uint32 { return words[matrixBufferWord(lane, 0, i)] })
		}
	}
}
