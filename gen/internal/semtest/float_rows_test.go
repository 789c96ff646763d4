package semtest

import (
	"math"
	"testing"

	"github.com/tdgen/tdgen/gen/internal/optest"
	"github.com/tdgen/tdgen/gen/isa"
)

// A floatModifier changes an instruction before it runs.
type floatModifier func(floatCall)

func withField(name isa.Field, value int64) floatModifier {
	return func(c floatCall) { c.Field(name, value) }
}

// withOpSel sets op_sel's bits, which are for a, b, c and d.
func withOpSel(bits int64) floatModifier {
	return func(c floatCall) {
		c.Field(isa.FieldOpSel, bits)
		for i := range c.Inst.Operands {
			o := &c.Inst.Operands[i]
			o.OpSel = bits&map[isa.Role]int64{isa.Src0: 1, isa.Src1: 2, isa.Src2: 4, isa.Dst: 8}[o.Role] != 0
		}
	}
}

// withHalves makes a mix instruction read the halves of a and c, and the whole of b.
func withHalves(c floatCall) {
	c.MakePacked()
	c.Operand("b").OpSelHi = false
	c.Operand("a").OpSel = true
	c.Operand("c").Abs, c.Operand("c").Neg = true, true
}

func withPacking(c floatCall) { c.MakePacked() }

func withInlineA(c floatCall) { c.Operand("a").File, c.Operand("a").Type = isa.Constant, isa.V2F16 }

var withClamp = withField(isa.FieldClamp, 1)

func f32Bits(x float32) uint64 { return uint64(math.Float32bits(x)) }

// These results were worked out from the manuals. d starts as 0xaabbccdd.
func TestFloatRows(t *testing.T) {
	const (
		one, infinity, quiet, signaling = 0x3f800000, 0x7f800000, 0x7fc00001, 0x7f800002
		roundUp, roundDown              = keepingMode | 0x5, keepingMode | 0xa
	)
	type sources = []uint64
	type with = []floatModifier
	for _, test := range []struct {
		ops       string
		processor optest.Processor
		mode      uint32
		sources   sources
		want      uint64
		modifiers with
	}{
		{"v_cvt_f32_ubyte0", floatGFX12, keepingMode, sources{0x80ff0201}, f32Bits(1), nil},
		{"v_cvt_f32_ubyte1", floatGFX12, keepingMode, sources{0x80ff0201}, f32Bits(2), nil},
		{"v_cvt_f32_ubyte2", floatGFX12, keepingMode, sources{0x80ff0201}, f32Bits(255), nil},
		{"v_cvt_f32_ubyte3", floatGFX12, keepingMode, sources{0x80ff0201}, f32Bits(128), nil},
		{"v_cvt_off_f32_i4", floatGFX12, keepingMode, sources{0xf8}, f32Bits(-0.5), nil},
		{"v_cvt_off_f32_i4", floatGFX12, roundDown, sources{0x17}, f32Bits(0.4375), nil},
		{"s_cvt_hi_f32_f16", floatGFX12, keepingMode, sources{0xc1003c00}, f32Bits(-2.5), nil},
		{"s_cvt_f16_f32", floatGFX12, keepingMode, sources{one}, 0x3c00, nil},
		{"v_s_rcp_f16", floatGFX12, keepingMode, sources{0x4000}, 0x3800, nil},
		{"v_cvt_f16_f32", floatGFX12, roundUp, sources{one + 1}, 0xaabb3c01, nil},
		{"v_cvt_pk_f16_f32", floatGFX950, roundUp, sources{one + 1, 0x477ff000}, 0x7c003c00, nil},
		{"v_cvt_pk_f16_f32", floatGFX950, saturatingMode, sources{infinity, 0x477ff000}, 0x7bff7c00, nil},
		{"v_cvt_pkrtz_f16_f32", floatGFX11, keepingMode, sources{f32Bits(-1), f32Bits(3)}, 0x3c000000, with{withClamp}},
		{"v_cvt_pk_u8_f32", floatGFX12, keepingMode, sources{f32Bits(2.5), 5, 0x11223344}, 0x11220244, nil},
		{"v_cvt_pk_u8_f32", floatGFX12, roundUp, sources{f32Bits(2.25), 0, 0x11223344}, 0x11223303, nil},
		{"v_cvt_pk_u8_f32", floatGFX11, keepingMode, sources{signaling, 3, 0x11223344}, 0x00223344, nil},
		{"v_cvt_pkaccum_u8_f32", floatGFX8, keepingMode, sources{f32Bits(1e9), 2}, 0xaaffccdd, nil},
		{"v_pack_b32_f16", floatGFX11, keepingMode, sources{0x8001, 0x3c00}, 0x3c008001, nil},
		{"v_pack_b32_f16", floatGFX12, flushingMode, sources{0x8001, 0x7c01}, 0x7e018000, nil},
		{"v_prng_b32", floatGFX950, keepingMode, sources{0x80000003}, 6 ^ 197, nil},

		// The product is 1 + 2^-22 + 2^-46, and mad loses the last term.
		{"v_fma_f32", floatGFX8, flushingMode, sources{one + 1, one + 1, 0xbf800002}, f32Bits(0x1p-46), nil},
		{"v_mad_f32", floatGFX8, flushingMode, sources{one + 1, one + 1, 0xbf800002}, 0, nil},
		{"v_{mad,fma}_legacy_f16", floatGFX942, keepingMode, sources{0, 0x3c00, 0x3c00}, 0x3c00, nil},
		{"v_div_fixup_legacy_f16", floatGFX942, keepingMode, sources{0x3c00, 0xbc00, 0x3c00}, 0xbc00, nil},
		{"v_minimum_f32", floatGFX12, keepingMode, sources{quiet, signaling}, quiet, nil},
		{"v_maximum_f32", floatGFX12, keepingMode, sources{one, signaling}, 0x7fc00002, nil},
		{"v_fract_f32", floatGFX12, roundDown, sources{one}, 0, nil},
		{"v_frexp_exp_i32_f32", floatGFX12, flushingMode, sources{1}, 0, nil},
		{"v_frexp_mant_f32", floatGFX12, flushingMode, sources{0x80000001}, 0x80000000, nil},
		{"v_sin_f32", floatGFX12, keepingMode, sources{f32Bits(256.25)}, one, nil},
		{"v_sin_f32", floatGFX8, keepingMode, sources{f32Bits(256.25)}, 0, nil},
		{"v_cos_f32", floatGFX8, keepingMode, sources{f32Bits(256.25)}, one, nil},
		{"v_div_fmas_f32", floatGFX942, flushingMode, sources{1, f32Bits(0x1p100), 0}, f32Bits(0x1p-49), nil},
		{"v_div_fixup_f32", floatGFX942, roundUp, sources{0, f32Bits(0x1p100), f32Bits(0x1p-100)}, 1, nil},
		{"v_div_fixup_f32", floatGFX942, roundDown, sources{quiet, f32Bits(0x1p-100), f32Bits(0x1p100)}, infinity - 1, nil},

		// 2/π is 0x0.a2f9836e4e441529fc2757d1f534ddc0…, and a's exponent is at most 54, or 58.
		{"v_trig_preop_f64", floatGFX942, keepingMode, sources{0x3ff << 52, 0}, math.Float64bits(0x0.a2f9836e4e441p0), nil},
		{"v_trig_preop_f64", floatGFX942, keepingMode, sources{0x435 << 52, 33}, math.Float64bits(0x0.529fc2757d1f5p-52), nil},
		{"v_trig_preop_f64", floatGFX942, keepingMode, sources{0x439 << 52, 0}, math.Float64bits(0x0.2f9836e4e4415p-4), nil},

		// 2 × 3 - |-1.5| is 4.5.
		{"v_{fma,mad}_mix_f32", floatGFX942, keepingMode, sources{0x40001234, f32Bits(3), 0x1234be00}, f32Bits(4.5), with{withHalves}},
		{"v_{fma,mad}_mixlo_f16", floatGFX942, keepingMode, sources{0x40001234, f32Bits(3), 0x1234be00}, 0xaabb4480, with{withHalves}},
		{"v_{fma,mad}_mixhi_f16", floatGFX942, keepingMode, sources{0x40001234, f32Bits(3), 0x1234be00}, 0x3c00ccdd, with{withHalves, withClamp}},
		{"v_fma_mix_f32_bf16", floatGFX1250, keepingMode, sources{0x40001234, f32Bits(3), 0x1234bfc0}, f32Bits(4.5), with{withHalves}},
		{"v_fma_mixlo_bf16", floatGFX1250, keepingMode, sources{0x40001234, f32Bits(3), 0x1234bfc0}, 0xaabb4090, with{withHalves}},
		{"v_fma_mixhi_bf16", floatGFX1250, keepingMode, sources{0x40001234, f32Bits(3), 0x1234bfc0}, 0x4090ccdd, with{withHalves}},

		// (1, 2) · (3, -4) + 0.5 is -4.5.
		{"v_dot2{,c}_f32_f16", floatGFX942, keepingMode, sources{0x40003c00, 0xc4004200, f32Bits(0.5)}, f32Bits(-4.5), nil},
		{"v_dot2{,c}_f32_bf16", floatGFX950, keepingMode, sources{0x40003f80, 0xc0804040, f32Bits(0.5)}, f32Bits(-4.5), nil},
		{"v_dot2_f16_f16", floatGFX11, keepingMode, sources{0x40003c00, 0xc4004200, 0x3800}, 0xaabbc480, nil},
		{"v_dot2_bf16_bf16", floatGFX11, keepingMode, sources{0x40003f80, 0xc0804040, 0x3f00}, 0xaabbc090, nil},
		{"v_dot2_f32_f16", floatGFX942, keepingMode, sources{0x4000, 0x4000, 0}, one, with{withPacking, withClamp}},
		{"v_dot2_f32_f16", floatGFX11, keepingMode, sources{0x4000, 0x4000, 0}, f32Bits(4), with{withPacking, withClamp}},
		{"v_dot2c_f32_f16", floatGFX942, keepingMode, sources{0x4000, 0x42003c00, 0}, f32Bits(2), with{withInlineA}},
		{"v_dot2c_f32_f16", floatGFX11, keepingMode, sources{0x4000, 0x42003c00, 0}, f32Bits(8), with{withInlineA}},
		{"v_dot2_f16_f16", floatGFX11, keepingMode, sources{0x4000, 0x42003c00, 0}, 0xaabb4800, with{withInlineA}},
		{"v_dot2_f32_f16", floatGFX942, keepingMode, sources{1, 0x3c00, 0}, 0, nil},
		{"v_dot2_f32_f16", floatGFX11, flushingMode, sources{1, 0x3c00, 0}, f32Bits(0x1p-24), nil},
		{"v_dot2_f32_f16", floatGFX11, keepingMode, sources{0, 0, 1}, 0, nil},
		{"v_dot2_f32_f16", floatGFX12, flushingMode, sources{0, 0, 1}, 1, nil},
		// (1, 2, 4, -0.5) · (2, 2, 1, 4) + 0.5 is 8.5.
		{"v_dot4_f32_fp8_fp8", floatGFX12, keepingMode, sources{0xb0484038, 0x48384040, f32Bits(0.5)}, f32Bits(8.5), nil},
		{"v_dot4_f32_fp8_bf8", floatGFX12, keepingMode, sources{0xb0484038, 0x443c4040, f32Bits(0.5)}, f32Bits(8.5), nil},
		{"v_dot4_f32_bf8_fp8", floatGFX12, keepingMode, sources{0xb844403c, 0x48384040, f32Bits(0.5)}, f32Bits(8.5), nil},
		{"v_dot4_f32_bf8_bf8", floatGFX12, keepingMode, sources{0xb844403c, 0x443c4040, f32Bits(0.5)}, f32Bits(8.5), nil},

		// The formats of 8 bits.
		{"v_cvt_f32_fp8", floatGFX942, keepingMode, sources{0x7f}, f32Bits(240), nil},
		{"v_cvt_f32_bf8", floatGFX942, keepingMode, sources{0x80}, 0xffc00000, nil},
		{"v_cvt_f32_fp8", floatGFX950, keepingMode, sources{0x7e}, f32Bits(448), nil},
		{"v_cvt_f32_fp8", floatGFX1250, keepingMode, sources{0xfe0000}, f32Bits(114688), with{withClamp, withField("byte_sel", 2)}},
		{"v_cvt_pk_fp8_f32", floatGFX942, keepingMode, sources{one, f32Bits(300)}, 0xaabb8040, nil},
		{"v_cvt_pk_fp8_f32", floatGFX942, saturatingMode, sources{infinity, f32Bits(-300)}, 0xff7fccdd, with{withOpSel(8)}},
		{"v_cvt_pk_fp8_f32", floatGFX1250, keepingMode, sources{one, f32Bits(65536)}, 0xaabbf878, with{withClamp}},
		{"v_cvt_pk_bf8_f32", floatGFX950, saturatingMode, sources{infinity, f32Bits(-1e9)}, 0xaabbfb7b, nil},
		{"v_cvt_pk_bf8_f32", floatGFX12, saturatingMode, sources{infinity, f32Bits(-1e9)}, 0xaabbfb7c, nil},
		{"v_cvt_sr_fp8_f32", floatGFX942, keepingMode, sources{f32Bits(1.9375), 1 << 31}, 0xaabb48dd, with{withOpSel(4)}},
		{"v_cvt_sr_fp8_f32", floatGFX12, keepingMode, sources{f32Bits(1.9375), 1<<31 - 1}, 0x3fbbccdd, with{withField("byte_sel", 3)}},
		{"v_cvt_sr_bf8_f16", floatGFX1250, keepingMode, sources{0x3c000000, 0}, 0xaabb3cdd, with{withOpSel(1), withField("byte_sel", 1)}},
		{"v_cvt_f16_bf8", floatGFX1250, keepingMode, sources{0x4100}, 0x4100ccdd, with{withOpSel(8), withField("byte_sel", 1)}},

		// gfx950's parts of registers, with a scale of 4.
		{"v_cvt_scalef32_f32_fp8", floatGFX950, keepingMode, sources{0x3800, f32Bits(4)}, f32Bits(4), with{withOpSel(1)}},
		{"v_cvt_scalef32_f16_fp8", floatGFX950, keepingMode, sources{0x380000, f32Bits(4)}, 0x4400ccdd, with{withOpSel(8 | 2)}},
		{"v_cvt_scalef32_pk_f16_bf8", floatGFX950, keepingMode, sources{0xc03c0000, f32Bits(4)}, 0xc8004400, with{withOpSel(1)}},
		{"v_cvt_scalef32_pk_f16_fp4", floatGFX950, keepingMode, sources{0xf1000000, f32Bits(4)}, 0xce004000, with{withOpSel(3)}},
		{"v_cvt_scalef32_pk_fp8_f16", floatGFX950, keepingMode, sources{0xc8004400, f32Bits(4)}, 0xc038ccdd, with{withOpSel(8)}},
		{"v_cvt_scalef32_pk_fp4_f32", floatGFX950, keepingMode, sources{f32Bits(2), f32Bits(-1e9), f32Bits(4)}, 0xaaf1ccdd, with{withOpSel(8)}},
		{"v_cvt_scalef32_sr_bf8_f32", floatGFX950, keepingMode, sources{f32Bits(4), 0, f32Bits(4)}, 0x3cbbccdd, with{withOpSel(12)}},
		{"v_cvt_scalef32_pk_bf8_f32", floatGFX950, saturatingMode, sources{infinity, f32Bits(-1e9), one}, 0xaabbfb7b, nil},
		{"v_cvt_scalef32_pk_bf8_f32", floatGFX1250, saturatingMode, sources{infinity, f32Bits(-1e9), one}, 0xaabbfbfe, nil},
		{"v_cvt_scalef32_f32_bf8", floatGFX950, keepingMode, sources{0x3c, infinity}, 0xffc00000, nil},
		{"v_cvt_scalef32_f32_bf8", floatGFX950, keepingMode, sources{0x40, 0}, f32Bits(0x1p-126), nil},
	} {
		for _, op := range spellings(test.ops) {
			c := newFloatCall(t, test.processor, op, test.mode)
			for _, modify := range test.modifiers {
				modify(c)
			}
			c.Set("d", 0, 0xaabbccdd)
			c.each([][]uint64{test.sources}, func(row []uint64, lane int) {
				if got := c.Get("d", lane); got != test.want {
					t.Errorf("%s(%#x) on gfx%d in MODE %#x = %#x, want %#x", op, row, test.processor.Gen, test.mode, got, test.want)
				}
			})
		}
	}
}
