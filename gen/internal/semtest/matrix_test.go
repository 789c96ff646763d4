package semtest

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/internal/machine/translate"
	"github.com/tdgen/tdgen/gen/internal/optest"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/generated/semantics"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

var (
	matrixGFX908  = optest.Processor{Gen: 9}
	matrixGFX90a  = optest.Processor{Gen: 9, Features: []string{"gfx90a-insts"}}
	matrixGFX942  = optest.Processor{Gen: 9, Features: []string{"gfx90a-insts", "gfx940-insts"}}
	matrixGFX950  = optest.Processor{Gen: 9, Features: []string{"gfx90a-insts", "gfx940-insts", "gfx950-insts"}}
	matrixGFX11   = optest.Processor{Gen: 11, Lanes: 32}
	matrixGFX1170 = optest.Processor{Gen: 11, Lanes: 32, Features: []string{"wmma-128b-insts"}}
	matrixGFX12   = optest.Processor{Gen: 12, Lanes: 32}
	matrixGFX1250 = optest.Processor{Gen: 12, Lanes: 32, Features: []string{"gfx1250-insts"}}

	matrixOperations = semantics.Operations()
)

func inBothWaves(p optest.Processor) []optest.Processor {
	return []optest.Processor{p, {Gen: p.Gen, Lanes: 64, Features: p.Features}}
}

// A matrixFamily is operations, and the processors and modifiers to run each with.
type matrixFamily struct {
	operations string
	processors []optest.Processor
	modifiers  []modifiers // besides none
}

const smallPairs = "{fp8,bf8}_{fp8,bf8}"

var (
	laneGroups   = []modifiers{{"blgp": 1}, {"blgp": 2}, {"blgp": 3}, {"blgp": 4}, {"blgp": 5}, {"blgp": 6}, {"blgp": 7}}
	halfSigns    = []modifiers{{"neg_lo": 5, "neg_hi": 2}, {"neg_lo": 2, "neg_hi": 5}}
	sumSigns     = []modifiers{{"neg_lo": 4, "neg_hi": 4}}
	integerSigns = []modifiers{{"neg_lo": 1}, {"neg_lo": 2}, {"neg_lo": 3, "clamp": 1}}
	sparseSigns  = []modifiers{{"neg_lo": 1, "neg_hi": 2, "index_key": 1}, {"neg_lo": 2, "index_key": 3}}

	cdna  = []optest.Processor{matrixGFX908, matrixGFX90a, matrixGFX942}
	cdna3 = []optest.Processor{matrixGFX942, matrixGFX950}
	cdna4 = []optest.Processor{matrixGFX950}
	rdna4 = inBothWaves(matrixGFX12)
	rdna  = slices.Concat(inBothWaves(matrixGFX11), rdna4, []optest.Processor{matrixGFX1170})
	cdna5 = []optest.Processor{matrixGFX1250}
)

var matrixFamilies = []matrixFamily{
	{"v_mfma_f32_32x32x{1f32,4f16,2bf16,4bf16_1k} v_mfma_i32_32x32x4i8", cdna, []modifiers{{"cbsz": 1, "abid": 1, "blgp": 3}}},
	{"v_mfma_f32_16x16x{1f32,4f16,2bf16,4bf16_1k} v_mfma_i32_16x16x4i8", cdna, []modifiers{{"cbsz": 1, "abid": 1}, {"cbsz": 2, "abid": 2}}},
	{"v_mfma_f32_4x4x{1f32,4f16,2bf16,4bf16_1k} v_mfma_i32_4x4x4i8", cdna, []modifiers{{"cbsz": 4, "abid": 13}, {"cbsz": 3, "abid": 2, "blgp": 5}}},
	{"v_mfma_f32_32x32x{2f32,8f16,4bf16,8bf16_1k} v_mfma_i32_32x32x8i8", cdna, nil},
	{"v_mfma_f32_16x16x{4f32,16f16,8bf16,16bf16_1k} v_mfma_i32_16x16x16i8", cdna, laneGroups},
	{"v_mfma_f64_{16x16x4,4x4x4}f64", cdna3, []modifiers{{"neg": 1}, {"neg": 2}, {"neg": 4, "cbsz": 1, "abid": 1}}},
	{"v_mfma_f32_{16x16x8,32x32x4}xf32 v_mfma_i32_{16x16x32,32x32x16}i8 v_mfma_f32_{16x16x32,32x32x16}_" + smallPairs, cdna3, nil},
	{"v_mfma_f32_{16x16x32,32x32x16}{f16,bf16} v_mfma_i32_{16x16x64,32x32x32}i8", cdna4, nil},
	{"v_mfma_f32_{16x16x128,32x32x64}f8f6f4 v_mfma_scale_f32_{16x16x128,32x32x64}_f8f6f4", cdna4, []modifiers{
		{"cbsz": 1, "blgp": 2}, {"cbsz": 2, "blgp": 4, "op_sel": 1, "op_sel_hi": 3}, {"cbsz": 3, "blgp": 1, "op_sel": 3}, {"cbsz": 4, "blgp": 3},
	}},
	{"v_smfmac_f32_{16x16x32,32x32x16}_{f16,bf16}", cdna3, []modifiers{{"abid": 1}, {"abid": 3}, {"cbsz": 3, "abid": 1}}},
	{"v_smfmac_i32_{16x16x64,32x32x32}_i8 v_smfmac_f32_{16x16x64,32x32x32}_" + smallPairs, cdna3, []modifiers{{"abid": 1}}},
	{"v_smfmac_f32_{16x16x64,32x32x32}_{f16,bf16} v_smfmac_i32_{16x16x128,32x32x64}_i8 v_smfmac_f32_{16x16x128,32x32x64}_" + smallPairs,
		cdna4, []modifiers{{"abid": 1}}},

	{"v_wmma_{f32,f16}_16x16x16_f16 v_wmma_{f32,bf16}_16x16x16_bf16", rdna, halfSigns},
	{"v_wmma_f16_16x16x16_f16 v_wmma_bf16_16x16x16_bf16", inBothWaves(matrixGFX11), []modifiers{{"op_sel": 4}}},
	{"v_wmma_i32_16x16x16_iu{4,8}", rdna, integerSigns},
	{"v_wmma_f32_16x16x16_" + smallPairs, rdna4, sumSigns},
	{"v_wmma_i32_16x16x32_iu4", rdna4, integerSigns},
	{"v_swmmac_{f32,f16}_16x16x32_f16 v_swmmac_{f32,bf16}_16x16x32_bf16 v_swmmac_i32_16x16x{32_iu8,32_iu4,64_iu4}", rdna4, sparseSigns},
	{"v_swmmac_f32_16x16x32_" + smallPairs, rdna4, []modifiers{{"index_key": 1}}},

	{"v_wmma_f32_16x16x4_f32", cdna5, []modifiers{{"neg_lo": 5, "neg_hi": 4}, {"neg_lo": 2}}},
	{"v_wmma_{f32,f16}_16x16x32_f16 v_wmma_{f32,bf16,bf16f32}_16x16x32_bf16", cdna5, halfSigns},
	{"v_wmma_{f32,f16}_16x16x{64,128}_" + smallPairs + " v_wmma_f32_32x16x128_f4", cdna5, sumSigns},
	{"v_wmma_i32_16x16x64_iu8 v_swmmac_i32_16x16x128_iu8", cdna5, integerSigns},
	{"v_swmmac_{f32,f16}_16x16x64_f16 v_swmmac_{f32,bf16,bf16f32}_16x16x64_bf16", cdna5, sparseSigns},
	{"v_swmmac_{f32,f16}_16x16x128_" + smallPairs, cdna5, nil},
	{"v_wmma{,_scale,_scale16}_f32_16x16x128_f8f6f4", cdna5, []modifiers{
		{"matrix_a_fmt": 1, "matrix_b_fmt": 2}, {"matrix_a_fmt": 3, "matrix_b_fmt": 1, "neg_lo": 4}, {"matrix_a_fmt": 2, "matrix_b_fmt": 4},
	}},
	{"v_wmma_scale{,16}_f32_16x16x128_f8f6f4", cdna5, []modifiers{
		{"matrix_a_fmt": 4, "matrix_a_scale": 1, "matrix_a_scale_fmt": 1}, {"matrix_b_fmt": 4, "matrix_b_scale": 1, "matrix_b_scale_fmt": 2},
	}},
	{"v_wmma_scale{,16}_f32_32x16x128_f4", cdna5, []modifiers{
		{"matrix_a_scale": 1, "matrix_b_scale": 1, "matrix_a_scale_fmt": 2, "matrix_b_scale_fmt": 2, "neg_hi": 4},
	}},
}

// call returns the problem's instruction, with its registers set.
func (p *matrixProblem) call(tb testing.TB) *optest.Call {
	c := optest.New(tb, p.processor, matrixOperations, isa.Op(p.op))
	c.Wave.SetModeRegister(keepingMode)
	c.Inst.Format = isa.FormatVOP3P
	for field, value := range p.fields {
		c.Field(field, value)
	}
	for i, name := range []string{"a", "b", "c"} {
		c.Operand(name).Neg, c.Operand(name).NegHi = p.bit("neg_lo", i), p.bit("neg_hi", i)
	}
	for name, it := range p.registers {
		c.Operand(name).Dwords = it.dwords()
		for lane := range p.lanes {
			for i := range it.dwords() {
				*c.Word(name, lane, i) = it.word(lane, i)
			}
		}
	}
	return c
}

// check compares a result with the reference's.
func (p *matrixProblem) check(t *testing.T, result func(lane, i int) uint32) {
	t.Helper()
	want := p.solve()
	for lane := range p.lanes {
		for i := range want.dwords() {
			if got := result(lane, i); got != want.word(lane, i) {
				t.Errorf("%s on %v with %v: register %d of lane %d is %#x, want %#x", p.op, p.processor, p.fields, i, lane, got, want.word(lane, i))
				return
			}
		}
	}
}

func resultOf(c *optest.Call) func(lane, i int) uint32 {
	c.MustRun()
	return func(lane, i int) uint32 { return *c.Word("d", lane, i) }
}

func TestMatrixProducts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, family := range matrixFamilies {
		for _, op := range spellings(family.operations) {
			for _, processor := range family.processors {
				for _, fields := range append([]modifiers{nil}, family.modifiers...) {
					p := newMatrixProblem(op, processor, fields, random)
					p.check(t, resultOf(p.call(t)))
				}
			}
		}
	}
	for _, o := range matrixOperations {
		if matrixName.MatchString(string(o.Op)) && !optest.Executed(o.Op) {
			t.Errorf("%s is in no family", o.Op)
		}
	}
}

func plainProblem(op string, processor optest.Processor) *matrixProblem {
	return newMatrixProblem(op, processor, nil, rand.New(rand.NewPCG(2, 2)))
}

// setAll gives every item of an operand the same bits.
func (p *matrixProblem) setAll(operand string, bits uint64) {
	for _, lane := range p.registers[operand].lanes {
		for i := range lane {
			lane[i] = bits
		}
	}
}

func TestMatrixResultMayBeAnySource(t *testing.T) {
	for _, source := range []string{"a", "b", "c"} {
		for _, op := range []string{"v_wmma_f32_16x16x32_f16", "v_wmma_i32_16x16x64_iu8"} {
			p := plainProblem(op, matrixGFX1250)
			c := p.call(t)
			c.Operand("d").Index = c.Operand(source).Index
			p.check(t, resultOf(c))
		}
	}
	// Here each result is the register after its own sum.
	p := plainProblem("v_mfma_i32_16x16x16i8", matrixGFX908)
	c := p.call(t)
	c.Operand("d").Index = c.Operand("c").Index + 1
	p.check(t, resultOf(c))
}

func TestMatrixProductIgnoresExec(t *testing.T) {
	p := plainProblem("v_mfma_f32_16x16x16f16", matrixGFX90a)
	c := p.call(t)
	c.Wave.SetSpecial64(isa.ExecLo, 0x10)
	p.check(t, resultOf(c))
}

func TestMatrixConstants(t *testing.T) {
	for _, test := range []struct {
		op        string
		processor optest.Processor
		operand   string
		file      isa.File
		value     uint64 // of the operand
		item      uint64 // that it stands for
	}{
		{"v_mfma_f32_32x32x8f16", matrixGFX942, "c", isa.Constant, 0x3f800000, 0x3f800000},
		{"v_mfma_f64_16x16x4f64", matrixGFX942, "c", isa.Constant, math.Float64bits(-2), math.Float64bits(-2)},
		{"v_mfma_f64_4x4x4f64", matrixGFX942, "c", isa.Constant, math.Float64bits(0.5), math.Float64bits(0.5)},
		{"v_mfma_i32_4x4x4i8", matrixGFX908, "c", isa.Constant, 0xfffffff0, 0xfffffff0},
		{"v_wmma_f16_16x16x16_f16", matrixGFX12, "c", isa.Constant, 0x3c00, 0x3c00},
		{"v_wmma_bf16_16x16x16_bf16", matrixGFX11, "c", isa.Constant, 0x3f80, 0x3f80},
		{"v_mfma_scale_f32_16x16x128_f8f6f4", matrixGFX950, "scale0", isa.Constant, 0xc0800000, 129},
		{"v_wmma_scale_f32_16x16x128_f8f6f4", matrixGFX1250, "scale1", isa.Constant, 0, 127},
		{"v_wmma_scale16_f32_32x16x128_f4", matrixGFX1250, "scale0", isa.SGPR, 0x12345680, 128},
	} {
		p := plainProblem(test.op, test.processor)
		p.setAll(test.operand, test.item)
		c := p.call(t)
		c.Operand(test.operand).File = test.file
		c.Set(test.operand, 0, test.value)
		p.check(t, resultOf(c))
	}
}

// Every element of each matrix is the same, so a result is c plus K products.
func TestMatrixEdges(t *testing.T) {
	const nan, infinity, largest, one = 0xffc00000, 0x7f800000, 0x7f7fffff, 0x3f800000
	for _, test := range []struct {
		why       string
		op        string
		processor optest.Processor
		mode      uint32
		a, b, c   uint64
		want      uint32 // the first register
	}{
		{"16 times 2^-24", "v_mfma_f32_16x16x16f16", matrixGFX942, flushingMode, 1, 0x3c00, 0, 0x35800000},
		{"gfx908 keeps denormals too", "v_mfma_f32_16x16x16f16", matrixGFX908, flushingMode, 1, 0x3c00, 0, 0x35800000},
		{"gfx90a flushes factors", "v_mfma_f32_16x16x16f16", matrixGFX90a, keepingMode, 0x3ff, 0x3c00, 0, 0},
		{"but not the smallest normal", "v_mfma_f32_16x16x16f16", matrixGFX90a, keepingMode, 0x400, 0x3c00, 0, 0x3a800000},
		{"gfx90a flushes results", "v_mfma_f32_4x4x2bf16", matrixGFX90a, keepingMode, 0x8080, 0x3e00, 0, 0x80000000},
		{"MODE keeps f32 factors", "v_mfma_f32_4x4x1f32", matrixGFX942, keepingMode, 3, one, 4, 7},
		{"MODE flushes them, and not the sum", "v_mfma_f32_4x4x1f32", matrixGFX942, flushingMode, 3, one, 4, 4},
		{"the product is not rounded", "v_mfma_f32_4x4x1f32", matrixGFX942, keepingMode, one + 1, one - 2, 0xbf800000, 0xa8800000},
		{"MODE's rounding is ignored", "v_mfma_f32_4x4x1f32", matrixGFX942, keepingMode | 1, one, 0x33000000, one, one},
		{"xf32 has 10 bits", "v_mfma_f32_16x16x8xf32", matrixGFX942, keepingMode, one + 0x2fff, one, 0, 0x41002000},
		{"and keeps a NaN", "v_mfma_f32_16x16x8xf32", matrixGFX942, keepingMode, infinity + 1, one, 0, nan},
		{"0 times infinity", "v_wmma_f32_16x16x16_f16", matrixGFX11, keepingMode, 0, 0x7c00, 0, nan},
		{"a sparse A's zeros multiply nothing", "v_smfmac_f32_16x16x32_f16", matrixGFX942, keepingMode, 0x3c00, 0x7c00, 0, infinity},
		{"fp8 has a bias of 8 on gfx942", "v_mfma_f32_16x16x32_fp8_fp8", matrixGFX942, keepingMode, 0x40, 0x40, 0, 0x42000000},
		{"and of 7 on gfx950", "v_mfma_f32_16x16x32_fp8_fp8", matrixGFX950, keepingMode, 0x40, 0x40, 0, 0x43000000},
		{"f32 overflows", "v_mfma_f32_4x4x4bf16_1k", matrixGFX942, keepingMode, 0x7f00, 0x7f00, 0, infinity},
		{"unless FP16_OVFL is set", "v_mfma_f32_4x4x4bf16_1k", matrixGFX942, saturatingMode, 0x7f00, 0x7f00, 0, largest},
		{"which keeps a true infinity", "v_mfma_f32_4x4x4bf16_1k", matrixGFX942, saturatingMode, 0x7f80, 0x7f00, 0, infinity},
		{"i32 wraps", "v_mfma_i32_4x4x4i8", matrixGFX942, keepingMode, 0x80, 0x80, 0x7fffffff, 0x8000ffff},
		{"unless FP16_OVFL is set", "v_mfma_i32_4x4x4i8", matrixGFX942, saturatingMode, 0x80, 0x7f, 0x80000001, 0x80000000},
		{"the largest integer product", "v_swmmac_i32_16x16x128_iu8", matrixGFX1250, keepingMode, 0xff, 0xff, 1, 64*255*255 + 1},
		{"f16 overflows", "v_wmma_f16_16x16x32_f16", matrixGFX1250, keepingMode, 0x7000, 0x7000, 0, 0x7c007c00},
		{"unless FP16_OVFL is set", "v_wmma_f16_16x16x32_f16", matrixGFX1250, saturatingMode, 0x7000, 0x7000, 0, 0x7bff7bff},
		{"an f16 sum keeps denormals", "v_wmma_f16_16x16x16_f16", matrixGFX12, flushingMode, 1, 0x3c00, 2, 0x00120012},
	} {
		p := plainProblem(test.op, test.processor)
		p.setAll("a", test.a)
		p.setAll("b", test.b)
		p.setAll("c", test.c)
		c := p.call(t)
		c.Wave.SetModeRegister(test.mode)
		if got := resultOf(c)(5, 0); got != test.want {
			t.Errorf("%s: %s gives %#x, want %#x", test.why, test.op, got, test.want)
		}
	}
}

func TestMatrixClampSaturates(t *testing.T) {
	p := newMatrixProblem("v_wmma_i32_16x16x16_iu8", matrixGFX11, modifiers{"clamp": 1}, rand.New(rand.NewPCG(3, 3)))
	p.setAll("c", math.MaxInt32-10)
	if got := resultOf(p.call(t))(0, 0); got != math.MaxInt32 {
		t.Errorf("the sum is %#x", got)
	}
}

// 2^127 times an element of A would overflow an f32, and the whole product does not.
func TestMatrixScalesCancel(t *testing.T) {
	p := plainProblem("v_mfma_scale_f32_32x32x64_f8f6f4", matrixGFX950)
	p.setAll("scale0", 254)
	p.setAll("scale1", 0)
	p.check(t, resultOf(p.call(t)))
}

func TestMatrixReservedFormats(t *testing.T) {
	for _, field := range []isa.Field{"matrix_a_fmt", "matrix_b_scale_fmt"} {
		c := plainProblem("v_wmma_scale_f32_16x16x128_f8f6f4", matrixGFX1250).call(t)
		c.Field(field, 7)
		if err := c.Run(); !strings.Contains(fmt.Sprint(err), "is reserved") {
			t.Errorf("%s:7 gives the error %v", field, err)
		}
	}
}

func BenchmarkMatrixProduct(b *testing.B) {
	for _, bench := range []struct {
		cpu, op   string
		processor optest.Processor
	}{
		{"gfx942", "v_mfma_f32_16x16x16f16", matrixGFX942},
		{"gfx90a", "v_mfma_f32_16x16x16f16", matrixGFX90a},
		{"gfx942", "v_mfma_f32_32x32x8f16", matrixGFX942},
		{"gfx942", "v_mfma_f64_16x16x4f64", matrixGFX942},
		{"gfx942", "v_smfmac_f32_16x16x32_f16", matrixGFX942},
		{"gfx950", "v_mfma_scale_f32_16x16x128_f8f6f4", matrixGFX950},
		{"gfx1100", "v_wmma_f32_16x16x16_f16", matrixGFX11},
		{"gfx1100", "v_wmma_f16_16x16x16_f16", matrixGFX11},
		{"gfx1100", "v_wmma_i32_16x16x16_iu8", matrixGFX11},
	} {
		b.Run(bench.cpu+"/"+bench.op, func(b *testing.B) {
			p := plainProblem(bench.op, bench.processor)
			c := p.call(b)
			c.MustRun() // which translates it
			b.ReportAllocs()
			for b.Loop() {
				c.Wave.PC = optest.Address
				if fault := c.Wave.Step(); fault != nil {
					b.Fatal(fault)
				}
			}
			products := p.m * p.n * p.k >> lang.Bit(p.isSparse)
			b.ReportMetric(float64(products*b.N)/float64(b.Elapsed().Nanoseconds()), "products/ns")
		})
	}
}

// A user's statements may misuse the primitives in ways that their types do not show.
func TestMatrixMisuseIsRefused(t *testing.T) {
	held := func(element, layout string) string {
		return fmt.Sprintf("(matrix:u32 a %q (matrix_layout:u32 %q))", element, layout)
	}
	x, y := held("f16", "lane k[3:2] i[3:0], item k[1:0]"), held("f16", "lane k[3:2] j[3:0], item k[1:0]")
	sum := held("f32", "lane i[3:2] j[3:0], item i[1:0]")
	for want, arguments := range map[string][]string{
		"99 stands where a matrix":      {x, y, "99:u32"},
		"a matrix is not constant":      {x, y, "lane"},
		`"half" is not a type`:          {held("half", "lane i[3:0]"), y, sum},
		"only the first factor":         {x, "(sparse_matrix:u32 " + y + " " + y + ")", sum},
		"cannot be summed":              {x, y, `(matrix_layout:u32 "lane j[3:0]")`},
		"4 registers does not fit [2]u": {x, y, sum},
	} {
		code := "1 vector (d:[2]u32 a:[4]u32) (do (= d (matrix_product:[2]u32 " + strings.Join(arguments, " ") + " 0:bool)))"
		err := optest.New(t, matrixGFX942, []engine.Operation{{Op: "misuse", Code: []string{code}}}, "misuse").Run()
		if !errors.Is(err, translate.ErrNoSemantics) || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %q, want %q", err, want)
		}
	}
}
