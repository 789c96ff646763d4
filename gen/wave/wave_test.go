package wave_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/gen/wave"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/testkit/lanetest"
)

func run(t *testing.T, w *wave.Wave, target *isa.Target, text string) {
	t.Helper()
	if err := w.Run(lanetest.Parse(t, target, text)); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
}

// A programTest starts with each lane's number in v0, and says what ends in s0 and s1.
type programTest struct {
	name, target, text string
	want               [2]uint32
}

func testPrograms(t *testing.T, targetOf func(testing.TB, string) *isa.Target, tests []programTest) {
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			target := targetOf(t, test.target)
			w := amdgpu.NewWave(target)
			for lane := range w.V[0] {
				w.V[0][lane] = uint32(lane)
			}
			run(t, w, target, strings.ReplaceAll(test.text, "; ", "\n"))
			if got := [2]uint32(w.S[:2]); got != test.want {
				t.Errorf("s[0:1] is %#x, want %#x", got, test.want)
			}
		})
	}
}

func TestPrograms(t *testing.T) {
	const firstLane = "; v_readfirstlane_b32 s0, v1"
	testPrograms(t, lanetest.Target, []programTest{
		{"reverse 32", "gfx600", "s_brev_b32 s0, 6", [2]uint32{0x60000000}},
		{"reverse 64", "gfx942", "s_mov_b64 s[0:1], 3; s_brev_b64 s[0:1], s[0:1]", [2]uint32{0, 0xc0000000}},
		{"inline constant of 64 bits", "gfx942", "s_mov_b64 s[0:1], -2", [2]uint32{0xfffffffe, 0xffffffff}},
		{"literal of 64 bits", "gfx942", "s_mov_b64 s[0:1], 0x80000000", [2]uint32{0x80000000}},
		{"first active lane", "gfx942", "s_mov_b32 exec_lo, 0; s_mov_b32 exec_hi, 0x30; v_readfirstlane_b32 s0, v0", [2]uint32{36}},
		{"no active lane", "gfx942", "v_or_b32 v1, 8, v0; s_mov_b64 exec, 0" + firstLane, [2]uint32{8}},
		{"exec_hi in wave32", "gfx1200", "v_or_b32 v1, 8, v0; s_mov_b32 exec_lo, 0; s_mov_b32 exec_hi, 2" + firstLane, [2]uint32{8}},
		{"vcc and m0", "gfx942", "s_mov_b32 m0, 5; s_mov_b32 vcc_hi, m0; s_mov_b64 s[0:1], vcc", [2]uint32{0, 5}},
		{"null", "gfx1200", "s_mov_b32 s0, 1; s_mov_b32 null, 5; s_mov_b32 s0, null", [2]uint32{}},
		{"s_endpgm ends", "gfx942", "s_nop 0; s_mov_b32 s0, 1; s_endpgm; s_mov_b32 s1, 1", [2]uint32{1}},
		{"s_setpc_b64 ends", "gfx1200", "s_wait_kmcnt 0; s_setpc_b64 s[30:31]; s_mov_b32 s1, 1", [2]uint32{}},
		{"signalling NaN wins", "gfx942", "v_mov_b32 v1, 0x7f800001; v_max_f32 v1, 1.0, v1" + firstLane, [2]uint32{0x7fc00001}},
		{"signalling NaN loses on gfx12", "gfx1200", "v_mov_b32 v1, 0x7f800001; v_max_num_f32 v1, 1.0, v1" + firstLane, [2]uint32{0x3f800000}},
		{
			"signalling NaN loses without IEEE", "gfx942",
			"s_setreg_imm32_b32 hwreg(HW_REG_MODE, 9, 1), 0; v_mov_b32 v1, 0x7f800001; v_max_f32 v1, 1.0, v1" + firstLane, [2]uint32{0x3f800000},
		},
		{"packed constant", "gfx942", "v_pk_max_f16 v1, 2.0, v0" + firstLane, [2]uint32{0x4000}},
		{"packed constant in both halves", "gfx942", "v_pk_max_f16 v1, 2.0, v0 op_sel_hi:[0,1]" + firstLane, [2]uint32{0x40004000}},
		{"bf16 constant", "gfx1250 -real-true16", "v_sqrt_bf16 v1, 4.0" + firstLane, [2]uint32{0x4000}},
		{"bf16 constant under op_sel", "gfx1250 +real-true16", "v_sqrt_bf16_e64 v1.l, 4.0 op_sel:[1,0]" + firstLane, [2]uint32{0x4000}},
		{"negated constant", "gfx1200", "v_max3_num_f32 v1, neg(2.0), -4.0, -|0x41000000|" + firstLane, [2]uint32{0xc0000000}},
	})
}

func TestProgramsOnLLVM(t *testing.T) {
	const lane3 = "s_mov_b32 exec_lo, 8; "
	const both = "; v_readfirstlane_b32 s0, v0; v_readfirstlane_b32 s1, v1"
	testPrograms(t, lanetest.LLVMTarget, []programTest{
		{"pair swaps", "gfx1100", lane3 + "v_mov_b32 v1, 9; v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v0" + both, [2]uint32{9, 3}},
		{"pair shares a literal", "gfx1200", lane3 + "v_dual_mov_b32 v0, 0x100 :: v_dual_add_nc_u32 v1, 0x100, v0" + both, [2]uint32{0x100, 0x103}},
		{"pair selects", "gfx1100", lane3 + "s_mov_b32 vcc_lo, 8; v_dual_cndmask_b32 v0, 7, v1 :: v_dual_lshlrev_b32 v1, 2, v0" + both, [2]uint32{0, 12}},
		{"pair negates", "gfx1250", lane3 + "v_dual_max_num_f32 v0, -v0, -v0 :: v_dual_mov_b32 v1, v0" + both, [2]uint32{0x80000003, 3}},
		{"compare into SGPRs", "gfx900", "v_cmp_gt_u32_e64 s[0:1], 34, v0", [2]uint32{0xffffffff, 3}},
		{"compare in wave32", "gfx1010", "s_mov_b32 s1, 7; v_cmp_gt_u32_e64 s0, 34, v0", [2]uint32{0xffffffff, 7}},
		{"mask in SGPRs", "gfx1010", lane3 + "s_mov_b32 s5, 8; v_cndmask_b32_e64 v1, 4, 5, s5" + both, [2]uint32{3, 5}},
		{"carry through SCC", "gfx900", "s_add_u32 s0, -1, 2; s_addc_u32 s1, 1, 1", [2]uint32{1, 3}},
		{"overflow sets SCC", "gfx1200", "s_add_co_i32 s0, 0x7fffffff, 1; s_cselect_b32 s1, 4, 5", [2]uint32{0x80000000, 4}},
		{"logic sets SCC", "gfx900", "s_and_b32 s0, 3, 1; s_mov_b32 s0, src_scc; s_lshr_b32 s1, 1, 1; s_cselect_b32 s1, 4, 5", [2]uint32{1, 5}},
		{"signed literal", "gfx1010", lane3 + "v_ashrrev_i64 v[0:1], 4, 0x80000000" + both, [2]uint32{0xf8000000, 0xffffffff}},
		{"waits", "gfx1100", "s_wait_event 0; s_set_inst_prefetch_distance 1; s_mov_b32 s0, 1", [2]uint32{1}},
		{"sleep", "gfx1200", "s_mov_b32 s0, 1; s_sleep_var s0", [2]uint32{1}},
		{"denormal mode", "gfx1010", lane3 + "v_mul_f32 v1, 1.0, v0; s_denorm_mode 0; v_mul_f32 v0, 1.0, v0" + both, [2]uint32{0, 3}},
		{"round mode", "gfx1010", lane3 + "v_add_f32 v1, 1.0, v0; s_round_mode 1; v_add_f32 v0, 1.0, v0" + both, [2]uint32{0x3f800001, 0x3f800000}},
	})
}

func testRefusals(t *testing.T, target *isa.Target, refusals map[string]string) {
	for text, want := range refusals {
		w := amdgpu.NewWave(target)
		err := w.Run(lanetest.Parse(t, target, "s_mov_b32 s0, 1\n"+text))
		if !errors.Is(err, wave.ErrNoSemantics) || !strings.Contains(err.Error(), want) || w.S[0] != 0 {
			t.Errorf("%s: s0 is %d and the error is %v, want 0 and %q", text, w.S[0], err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	testRefusals(t, lanetest.Target(t, "gfx1250 -real-true16"), map[string]string{
		"s_mov_b32 s0, ttmp1":                             "ttmp1 is not modelled",
		"s_setreg_imm32_b32 hwreg(2), 0":                  "hardware register",
		"s_setreg_imm32_b32 hwreg(1, 12, 8), 1":           "MODE bits 0x1000",
		"v_max3_num_f16 v0, 1.0, v0, v0 op_sel:[1,0,0,0]": "op_sel on a constant",
	})
}

func TestRefusalsOnLLVM(t *testing.T) {
	testRefusals(t, lanetest.LLVMTarget(t, "gfx942"), map[string]string{
		"global_store_dword v[0:1], v2, off": "global_store_dword: a wave has no memory",
		"ds_gws_barrier v0 gds":              "instruction 2: no semantics for ds_gws_barrier",
		"v_accvgpr_write_b32 a0, v0":         "a0 is not modelled",
		"s_branch 1":                         "s_branch",
	})
}

func TestWrongWave(t *testing.T) {
	inst := lanetest.Parse(t, lanetest.Target(t, "gfx1200"), "s_nop 0")[0]
	other := amdgpu.NewWave(lanetest.Target(t, "gfx1200 +wavefrontsize64"))
	for name, err := range map[string]error{
		"wave size": other.Execute(inst), "zero Inst": other.Execute(isa.Inst{}), "zero Wave": new(wave.Wave).Execute(inst),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func TestCopiedWaveIsIndependent(t *testing.T) {
	target := lanetest.Target(t, "gfx942")
	first := amdgpu.NewWave(target)
	run(t, first, target, "v_xor_b32 v0, 1, v0")
	second := *first
	run(t, &second, target, "v_xor_b32 v0, 1, v0")
	if first.V[0][0] != 1 || second.V[0][0] != 0 {
		t.Errorf("v0 is %d in the original and %d in the copy, want 1 and 0", first.V[0][0], second.V[0][0])
	}
}

func TestLaterOperationReplacesEarlier(t *testing.T) {
	target := lanetest.Target(t, "gfx942")
	nothing := operationOf(t, "s_nop")
	nothing.Op = "s_endpgm"
	w := wave.New(target, append(amdgpu.Operations(), nothing))
	if run(t, w, target, "s_endpgm\ns_mov_b32 s0, 1"); w.S[0] != 1 {
		t.Error("s_endpgm still ends the program")
	}
}

func TestLongProgram(t *testing.T) {
	target := lanetest.Target(t, "gfx942")
	var text strings.Builder
	var want [200]uint32
	for i := range 3000 {
		register := i % len(want)
		fmt.Fprintf(&text, "v_or_b32 v255, %d, v254\nv_xor_b32 v%d, v255, v%[2]d\n", i, register)
		want[register] ^= uint32(i)
	}
	program := lanetest.Parse(t, target, text.String())
	for _, checked := range []bool{false, true} {
		w := amdgpu.NewWave(target)
		if checked {
			run(t, w, target, text.String()+text.String()) // which undoes itself
		}
		// The function runs three times.
		allocations := testing.AllocsPerRun(2, func() {
			for _, inst := range program {
				if err := w.Execute(inst); err != nil {
					t.Fatal(err)
				}
			}
		})
		var got [len(want)]uint32
		for i := range got {
			got[i] = w.V[i][63]
		}
		if diff := cmp.Diff(want, got); diff != "" || allocations != 0 {
			t.Errorf("checked %t: %v allocations; (-want +got):\n%s", checked, allocations, diff)
		}
	}
}

func TestExecutingDoesNotKeepEveryTarget(t *testing.T) {
	var first weak.Pointer[isa.Target]
	for i := range 20 {
		target, err := amdgpu.NewTarget("gfx1310", "")
		if err != nil {
			t.Fatal(err)
		}
		inst, _ := target.Parse("v_mov_b32 v0, 1")
		if err := amdgpu.NewWave(target).Execute(inst); err != nil {
			t.Fatal(err)
		}
		if i == 0 {
			first = weak.Make(target)
		}
	}
	if runtime.GC(); first.Value() != nil {
		t.Error("the first target is still in memory")
	}
}
