package isa_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/isa"
)

// A refusal is some text with a ^ before the fault, and a part of the message.
type refusal struct{ cpu, attrs, text, message string }

func (r refusal) clean() string { return strings.Replace(r.text, "^", "", 1) }

func (r refusal) check(t *testing.T, target *isa.Target, kind error) {
	t.Helper()
	in, err := target.Parse(r.clean())
	var fault *isa.Error
	switch column := strings.Index(r.text, "^") + 1; {
	case !errors.As(err, &fault):
		t.Errorf("%s: %q is accepted as %q", r.cpu, r.clean(), in)
	case !errors.Is(err, kind) || fault.Column != column || !strings.Contains(fault.Message, r.message):
		t.Errorf("%s: %.80q: got %v (%v), want column %d: ...%s... (%v)", r.cpu, r.clean(), err, fault.Err, column, r.message, kind)
	}
}

func TestParseRefusesOperands(t *testing.T) {
	tables := builtin.tables(t)
	for _, r := range []refusal{
		{"gfx1310", "", "v_exclusive_scan_xor_b32 v5, v1, v2 ^clamp", "clamp"},
		{"gfx1310", "", "v_exclusive_scan_min_i32 v5, v1, v2 ^clamp", "clamp"},
		{"gfx1310", "", "v_exclusive_scan_max_u16 v5, v1, v2 ^clamp", "clamp"},
		{"gfx1310", "", "v_exclusive_scan_sum_i32 v5, ^-v1, v2", "neg"},
		{"gfx1310", "", "v_exclusive_scan_sum_i32 v5, ^neg(1.0), v2", "neg"},
		{"gfx1310", "", "v_exclusive_scan_sum_i32 v5, v1, ^|v2|", "abs"},
		{"gfx1310", "", "v_exclusive_scan_min_i16 v5, ^abs(v1), v2", "abs"},
		{"gfx1310", "+real-true16", "v_exclusive_scan_min_i16 v5.l, ^-v1.h, v2", "neg"},
		{"gfx1310", "", "v_exclusive_scan_sum_u32 v5, ^sext(v1), v2", "sext"},
		{"gfx1310", "", "v_exclusive_scan_sum_u32 v5, v1, v2 ^mul:2", "mul"},
		{"gfx1310", "", "v_exclusive_scan_sum_u32 v5, v1, v2 clamp ^div:2", "div"},
		{"gfx1310", "", "v_exclusive_scan_sum_u32 v5, v1, v2 ^row_shl:1", "row_shl"},
		{"gfx1310", "", "v_exclusive_scan_sum_u32 v5, v1, v2 ^dpp8:[0,1,2,3,4,5,6,7]", "dpp8"},
		{"gfx1310", "", "v_exclusive_scan_sum_u32 v5, 0x1234, ^0x5678", "one literal"},
		{"gfx1310", "", "v_exclusive_scan_sum_u32 v5, v1, v2 clamp ^clamp", "twice"},
		{"gfx1310", "", "v_exclusive_scan_sum_u32 v5, v1^", "src1 is missing"},
		{"gfx1310", "", "v_exclusive_scan_sum_u32 v5, v1, v2, ^v3", "after the last operand"},
		{"gfx1310", "", "v_exclusive_scan_sum_u32 ^s5, v1, v2", "a VGPR"},
		{"gfx1310", "", "v_exclusive_scan_sum_u32 ^v256, v1, v2", "v256"},
		{"gfx1310", "", "v_exclusive_scan_sum_u32 v5, ^v[1:2], v2", "src0 must be"},
		{"gfx1310", "", "v_exclusive_scan_sum_u32 v5, ^0x100000000, v2", "does not fit"},
		{"gfx1310", "", "v_exclusive_scan_min_u16 v5, ^0x10000, v2", "does not fit"},
		{"gfx1310", "", "v_exclusive_scan_min_u16 ^v5.l, v1.l, v2", "real-true16"},
		{"gfx1310", "+real-true16", "v_exclusive_scan_min_u16 ^v5, v1, v2", ".l or .h"},
		{"gfx1310", "+real-true16", "v_exclusive_scan_min_u16 v5.l, v1.l, v2 ^op_sel:[1,0,0]", "disagrees"},
		{"gfx900", "", "v_max3_f32 v0, s1, ^s2, v3", "constant bus"},
		{"gfx900", "", "v_max3_f32 v0, v1, ^0x1234, v3", "literal"},
		{"gfx900", "", "s_mov_b64 ^s[1:2], 0", "multiple of 2"},
		{"gfx900", "", "s_mov_b32 s0, ^null", "no such register"},
		{"gfx900", "", "s_mov_b32 s0, 1^/0", "division by zero"},
		{"gfx900", "", "s_mov_b32 s0, ^1e39", "does not fit"},
		{"gfx900", "", "s_mov_b32 s0, " + strings.Repeat("(", 500) + "^(1", "nests"},
		{"gfx900", "", "s_nop ^65536", "65535"},
		{"gfx900", "", "s_waitcnt vmcnt(^64)", "0 to 63"},
		{"gfx900", "", "v_max_f64 v[0:1], ^0.1, v[2:3]", "literal"},
		{"gfx1010", "", "v_max_f64 v[0:1], ^0.1, v[2:3]", "does not fit"},
		{"gfx1010", "", "v_mov_b32 v0, v1 ^wave_shl:1", "wave_shl"},
		{"gfx1010", "", "v_mov_b32 v0, v1 row_shl:1 ^row_mask:0x10", "0 to 15"},
		{"gfx942", "", "v_mov_b64 ^v[1:2], v[4:5]", "multiple of 2"},
		{"gfx942", "", "v_mov_b64 v[2:3], v[4:5] ^row_shl:1", "row_newbcast"},
		{"gfx942", "", "s_nop 0" + strings.Repeat(" ", 4089) + "^ ", "at most 4096"},
	} {
		r.check(t, newTarget(t, tables, r.cpu, r.attrs), isa.ErrOperand)
	}
}

func TestParseRefusesMnemonics(t *testing.T) {
	// The tables of one processor recall the instructions of the others.
	for _, tables := range []*isa.Tables{builtin.tables(t), builtin.tables(t, "gfx1200", "gfx1310"), builtin.tables(t, "gfx1200")} {
		target := newTarget(t, tables, "gfx1200", "")
		refusal{text: "  ^v_exclusive_scan_or_b32 v5, v1, v2", message: "needs target feature exclusive-scan-insts"}.check(t, target, isa.ErrUnsupported)
		refusal{text: "^v_exclusive_scan_or_b33 v5, v1, v2", message: "unknown instruction"}.check(t, target, isa.ErrUnknown)
		refusal{text: "^v_mvo_b32 v5, v1", message: "v_mov_b32"}.check(t, target, isa.ErrUnknown)
		refusal{text: "^", message: "expected an instruction"}.check(t, target, isa.ErrUnknown)
	}
	target := builtin.target(t, "gfx1310", "")
	for _, suffix := range []string{"_e32", "_dpp", "_e64_dpp", "_sdwa"} {
		refusal{text: "^v_exclusive_scan_or_b32" + suffix + " v5, v1, v2", message: "no " + suffix[1:]}.check(t, target, isa.ErrUnsupported)
	}
}

// spellings are other ways to write instructions, with the bytes that llvm-mc gives for gfx1010.
var spellings = []row{
	{"0103007e", "V_MOV_B32 v[0] v[1:1] ; a comment"},
	{"010081d501010000", "v_mov_b32_e64 v1, [v1] // another"},
	{"ff0380be2a010000", "s_mov_b32 s0, (0b11 + 010) * 2 | 1 << 8 + 0x1e - 10"},
	{"f20380be", "s_mov_b32 s0, 0x3f800000"},
	{"c10380be", "s_mov_b32 s0, 0xffffffff"},
	{"ff0380be0000803f", "s_mov_b32 s0, lit(1.0)"},
	{"ff0380becdcccc3d", "s_mov_b32 s0, 1e-1"},
	{"7e0482be", "s_mov_b64 [s2, s3], [exec_lo, exec_hi]"},
	{"fd0380be", "s_mov_b32 s0, scc"},
	{"f3020010", "v_mul_f32 v0, -|1.0|, v1"},
	{"000108d501050220", "v_mul_f32 v0, neg(abs(v1)), v2 mul:1"},
	{"ff020072662e0000", "v_max_f16 v0, 0.1, v1"},
	{"fa02007e010109ff", "v_mov_b32 v0, v1 row_shl:1 bound_ctrl:0"},
	{"70c08cbf", "s_waitcnt vmcnt(48) & lgkmcnt(0)"},
	{"7fff8cbf", "s_waitcnt vmcnt_sat(1000)"},
	{"010880ba05000000", "s_setreg_imm32_b32 {id: 1, size: 2}, 5"},
}

func TestParseSpellings(t *testing.T) {
	target := builtin.target(t, "gfx1010", "")
	for _, r := range spellings {
		if got := assemble(target, r.text); got != r.code {
			t.Errorf("%s: got %s, want %s", r.text, got, r.code)
		}
	}
}

func TestSpellingsAreLLVMs(t *testing.T) {
	for _, r := range spellings {
		if got := (oracle{t, "gfx1010", ""}).assemble([]string{r.text}); len(got) != 1 || got[0].code != r.code {
			t.Errorf("%s: llvm-mc gives %v, not %s", r.text, got, r.code)
		}
	}
}

// TestParseRules has an instruction for each rule that spans operands. llvm-mc must refuse it too.
func TestParseRules(t *testing.T) {
	tables := llvm22.tables(t)
	for _, r := range []refusal{
		{"gfx600", "", "v_mul_i32_i24_e64 v0, v1, v2 ^clamp", "does not take clamp"},
		{"gfx700", "", "image_load v0, v1, s[0:7] dmask:0x1 ^d16", "no d16"},
		{"gfx803", "", "flat_load_dword v0, v[2:3] ^offset:4", "does not take offset"},
		{"gfx803", "", "v_mac_f32_sdwa v0, v1, v2 ^dst_sel:WORD_1", "whole registers"},
		{"gfx900", "", "v_cndmask_b32 v0, ^s1, v2, vcc", "constant bus"},
		{"gfx900", "", "v_div_fmas_f32 v0, v1, ^s2, v3", "constant bus"},
		{"gfx900", "", "v_subrev_f32 v0, ^lds_direct, v1", "lds_direct"},
		{"gfx900", "", "v_div_scale_f32 v0, vcc, ^|v1|, v2, v3", "abs"},
		{"gfx900", "", "global_atomic_add v0, v[2:3], v4, off^", "needs glc"},
		{"gfx900", "", "global_load_dword v0, v[2:3], off ^offset:4096", "-4096 to 4095"},
		{"gfx900", "", "s_buffer_load_dword s0, s[4:7], ^-4", "from 0"},
		{"gfx900", "", "buffer_load_dword ^a0, off, s[4:7], 0", "a VGPR"},
		{"gfx900", "", "image_gather4 v[0:3], v4, s[0:7], s[8:11] ^dmask:0x3", "one bit"},
		{"gfx900", "", "image_atomic_add v0, v4, s[0:7] ^dmask:0x2", "dmask"},
		{"gfx900", "", "^image_load v[0:1], v4, s[0:7] dmask:0x7", "3 data registers"},
		{"gfx900", "", "s_sendmsg sendmsg(^MSG_GS, GS_OP_NOP)", "wrong operation"},
		{"gfx908", "", "v_accvgpr_write_b32 a0, ^s0", "scalar"},
		{"gfx908", "", "v_mfma_f32_4x4x1f32 a[0:3], v0, v1, ^1.0", "constant"},
		{"gfx90a", "", "v_mfma_f32_16x16x1f32 a[0:15], v0, v1, ^a[2:17]", "overlap"},
		{"gfx90a", "", "ds_gws_init ^v1 gds", "even"},
		{"gfx90a", "", "ds_write2_b32 v0, a1, ^v2", "AGPR"},
		{"gfx942", "", "v_dot2_f32_f16 v0, v1, v2, v3 ^op_sel:[1,0,0]", "halves"},
		{"gfx950", "", "v_mfma_f32_16x16x128_f8f6f4 a[0:3], ^v[0:7], v[8:15], a[0:3] cbsz:4", "4 registers"},
		{"gfx1030", "", "v_lshlrev_b64 v[0:1], s0, ^s[2:3]", "carries 1"},
		{"gfx1030", "", "v_fma_f32 v0, s0, s1, ^1234", "carries 2"},
		{"gfx1030", "", "v_fmaak_f32 v0, 100, v1, ^101", "one literal"},
		{"gfx1030", "", "v_movrels_b32_sdwa v0, ^s1", "scalar"},
		{"gfx1030", "", "v_cmp_eq_u32_e64 ^vcc, v0, v1", "a scalar register"},
		{"gfx1030", "", "image_load v0, ^v[4:6], s[0:7] dmask:0x1 dim:2D", "2 address registers"},
		{"gfx1030", "", "image_msaa_load v0, v[4:5], s[0:7] dmask:0x1 ^dim:2D", "multisampled"},
		{"gfx1100", "", "v_add_f32_e64_dpp v0, v1, ^s2 row_shl:1", "must be a VGPR"},
		{"gfx1100", "", "s_waitcnt_vscnt ^s0, 0", "null"},
		{"gfx1100", "", "v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 ^v2, v2", "even"},
		{"gfx1100", "", "v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v3, ^v5", "banks"},
		{"gfx1100", "", "v_dual_mov_b32 v0, v1 :: ^v_dual_frob_b32 v3, v2", "paired"},
		{"gfx1100", "", "exp ^param0 v0, v1, v2, v3", "export target"},
		{"gfx1200", "", "global_load_b32 v0, v[2:3], off th:^TH_STORE_NT", "hint"},
		{"gfx1200", "", "global_load_b32 v0, v[2:3], off th:^TH_LOAD_BYPASS", "SCOPE_CU"},
		{"gfx90a", "", "ds_read_b32 v0, v1 ^gds", "no gds"},
		{"gfx900", "", "v_cvt_u32_f64 v5, ^v[0:1] row_shl:1", "no 64-bit DPP"},
		{"gfx803", "", "v_add_u32 v1, ^v2, v3", "vcc"},
		{"gfx1200", "", "v_wmma_i32_16x16x16_iu8 v[4:11], v[0:1], v[2:3], v[4:11] ^neg_lo:[0,0,1]", "cannot encode"},
		{"gfx1250", "", "v_pk_add_f32 v[0:1], ^s[0:1], v[2:3]", "no high half"},
	} {
		r.check(t, newTarget(t, tables, r.cpu, r.attrs), isa.ErrOperand)
		if (oracle{t, r.cpu, r.attrs}).accepts(r.clean()) {
			t.Errorf("llvm-mc accepts %q", r.clean())
		}
	}
}
