package isa_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/isa"
)

// eachCase parses lines of the form "processor attributes | instruction | want",
// and compares what describe says of each instruction.
func eachCase(t *testing.T, tr tree, describe func(isa.Inst) string, cases string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(cases)) {
		parts := strings.Split(line, " | ")
		cpu, attrs, _ := strings.Cut(strings.TrimSpace(parts[0]), " ")
		in, err := tr.target(t, cpu, attrs).Parse(parts[1])
		if err != nil {
			t.Errorf("%s: %s: %v", cpu, parts[1], err)
		} else if got, want := describe(in), strings.TrimSpace(parts[2]); got != want {
			t.Errorf("%s: %s:\n got %s\nwant %s", cpu, parts[1], got, want)
		}
	}
}

func usageOf(in isa.Inst) string {
	u := in.Registers()
	text := fmt.Sprintf("%v -> %v", u.Read, u.Written)
	if u.Partial.Len() > 0 {
		text += fmt.Sprintf(", partly %v", u.Partial)
	}
	return strings.TrimSpace(text)
}

func TestRegisters(t *testing.T) {
	eachCase(t, builtin, usageOf, `
		gfx1310 | s_and_saveexec_b32 s0, vcc_lo | vcc_lo exec_lo -> s0 exec_lo scc
		gfx1310 +wavefrontsize64 | s_and_saveexec_b32 s0, s1 | s1 exec_lo -> s0 exec_lo scc
		gfx1310 +wavefrontsize64 | v_cmp_lt_u32 vcc, s1, v2 | v2 s1 exec_lo exec_hi -> vcc_lo vcc_hi
		gfx1310 | v_cndmask_b32 v1, 0, v3, s4 | v3 s4 exec_lo -> v1
		gfx1310 | v_readlane_b32 null, v3, m0 | v3 m0 ->
		gfx1310 | global_atomic_add_u32 v0, v2, v1, s[4:5] th:TH_ATOMIC_RETURN | v[1:2] s[4:5] exec_lo -> v0
		gfx1100 +real-true16 | v_max_f16 v1.h, v2.l, v3.h | v[2:3] exec_lo mode -> v1, partly v1
		gfx1100 -real-true16 | v_max_f16 v1, v2, v3 | v[1:3] exec_lo mode -> v1, partly v1
		gfx900 | v_max_f16 v1, v2, v3 | v[2:3] exec_lo exec_hi mode -> v1
		gfx900 | v_max3_f16 v0, v1, v2, v3 | v[0:3] exec_lo exec_hi mode -> v0, partly v0
		gfx900 | v_mov_b32_dpp v1, v2 row_shr:1 | v[1:2] exec_lo exec_hi -> v1, partly v1
		gfx900 | v_mov_b32 v1, src_vccz | vcc_lo vcc_hi exec_lo exec_hi -> v1
		gfx900 | s_mov_b64 ttmp[2:3], src_shared_base | src_shared_base -> ttmp[2:3]
		gfx900 | s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 1 | -> mode, partly mode
		gfx1010 | s_setreg_imm32_b32 hwreg(HW_REG_FLAT_SCR_HI), 1 | -> flat_scratch_hi`)
}

func TestRegistersThatLLVMLeavesOut(t *testing.T) {
	eachCase(t, llvm22, usageOf, `
		gfx1100 | global_load_d16_hi_u8 v1, v2, s[0:1] | v[1:2] s[0:1] exec_lo -> v1, partly v1
		gfx1100 | s_bitset1_b32 s1, s2 | s[1:2] -> s1, partly s1
		gfx1100 | s_cmov_b32 s1, s2 | s[1:2] scc -> s1, partly s1
		gfx1100 | s_movreld_b32 s1, s2 | s2 m0 -> s[0:105], partly s[0:105]
		gfx1100 | v_movrels_b32 v1, v2 | v[0:255] m0 exec_lo -> v1
		gfx1100 | v_movreld_b32 v1, v2 | v2 m0 exec_lo -> v[0:255], partly v[0:255]
		gfx1100 | v_swap_b32 v1, v2 | v[1:2] exec_lo -> v[1:2]
		gfx1100 | v_pk_fmac_f16 v1, v2, v3 | v[1:3] exec_lo mode -> v1
		gfx1100 | v_cmpx_lt_u32 v1, v2 | v[1:2] exec_lo -> exec_lo
		gfx1100 | v_div_fmas_f32 v0, v1, v2, v3 | v[1:3] vcc_lo exec_lo mode -> v0
		gfx1100 | v_dual_cndmask_b32 v0, v1, v2 :: v_dual_fmac_f32 v3, v4, v5 | v[1:5] vcc_lo exec_lo mode -> v0 v3
		gfx1100 | image_atomic_add v1, v2, s[0:7] dmask:0x1 dim:SQ_RSRC_IMG_1D | v[1:2] s[0:7] exec_lo ->
		gfx1100 | image_atomic_add v1, v2, s[0:7] dmask:0x1 dim:SQ_RSRC_IMG_1D glc | v[1:2] s[0:7] exec_lo -> v1
		gfx1100 | s_sendmsg sendmsg(MSG_DEALLOC_VGPRS) | exec_lo ->
		gfx1100 | ds_load_b32 v1, v2 gds | v2 m0 exec_lo -> v1
		gfx900 | ds_read_b32 v1, v2 | v2 exec_lo exec_hi -> v1
		gfx803 | ds_read_b32 v1, v2 | v2 m0 exec_lo exec_hi -> v1
		gfx803 | ds_swizzle_b32 v1, v2 offset:1 | v2 exec_lo exec_hi -> v1
		gfx900 | v_mov_b32_sdwa v1, v2 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE | v[1:2] exec_lo exec_hi -> v1, partly v1
		gfx900 | v_mov_b32_sdwa v1, v2 dst_sel:WORD_1 dst_unused:UNUSED_PAD | v2 exec_lo exec_hi -> v1
		gfx900 | v_mov_b32_sdwa v1, v2 dst_sel:DWORD dst_unused:UNUSED_PRESERVE | v2 exec_lo exec_hi -> v1
		gfx900 | v_cmp_class_f32_sdwa s[2:3], v1, v2 src0_sel:WORD_1 | v[1:2] exec_lo exec_hi -> s[2:3]
		gfx900 | buffer_load_dword v[1:2], off, s[4:7], 0 tfe | v[1:2] s[4:7] exec_lo exec_hi -> v[1:2], partly v[1:2]
		gfx942 | v_accvgpr_write_b32 a3, v1 | v1 exec_lo exec_hi -> a3`)
}

func TestRolesAndTypes(t *testing.T) {
	eachCase(t, llvm22, func(in isa.Inst) string {
		var parts []string
		for o := range in.Operands() {
			parts = append(parts, fmt.Sprintf("%v=%v:%v", o.Role, o, o.Type))
		}
		return strings.Join(parts, " ")
	}, `
		gfx1100 | v_ldexp_f64 v[0:1], v[2:3], v4 | Dst=v[0:1]:F64 Src0=v[2:3]:F64 Src1=v4:I32
		gfx1100 | v_cmp_lt_f32 vcc_lo, v1, v2 | SDst=vcc_lo:I32 Src0=v1:F32 Src1=v2:F32
		gfx1100 | v_swap_b32 v1, v2 | Dst=v1:I32 Src0=v2:I32 Dst1=v2:I32 Src1=v1:I32
		gfx1100 | s_movreld_b64 s[2:3], s[4:5] | Dst=s[2:3]:I64 Src0=s[4:5]:I64
		gfx1100 | v_fma_mix_f32 v0, 0x40490fdb, 1.0, 1.0 op_sel_hi:[0,1,0] | Dst=v0:F32 Src0=0x40490fdb:F32 Src1=0x3c00:F16 Src2=0x3f800000:F32
		gfx1100 | v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], 1.0 | Dst=v[0:7]:F32 Src0=v[8:15]:V2F16 Src1=v[16:23]:V2F16 Src2=0x3f800000:F32
		gfx1100 | global_atomic_add_f32 v0, v[2:3], v1, off glc | Dst=v0:F32 Addr=v[2:3]:I64 Data=v1:F32
		gfx1201 | s_ceil_f16 s0, 0.5 | Dst=s0:F16 Src0=0x3800:F16
		gfx1201 | v_swmmac_f32_16x16x32_bf16 v[0:7], v[8:11], v[12:19], v20 | Dst=v[0:7]:F32 Src0=v[8:11]:V2BF16 Src1=v[12:19]:V2BF16 Index=v20:I32 Src2=v[0:7]:F32
		gfx1250 | global_store_async_from_lds_b32 v[2:3], v1, off | Addr=v[2:3]:I64 LDSAddr=v1:I32
		gfx950 | v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3], v[4:11], v[12:19], 0, v20, v21 op_sel_hi:[0,0,0] | Dst=v[0:3]:F32 Src0=v[4:11]:I32 Src1=v[12:19]:I32 Src2=0x0:F32 Scale0=v20:I32 Scale1=v21:I32`)
}

func TestAccess(t *testing.T) {
	eachCase(t, llvm22, func(in isa.Inst) string {
		a, ok := in.Access()
		counters := in.Counters()
		if !ok {
			return fmt.Sprint("none ", counters)
		}
		text := fmt.Sprintf("%s %d at %d", a.Space, a.Bytes, a.Offset)
		for _, part := range []struct {
			on   bool
			text string
		}{
			{a.Pair, fmt.Sprint("and ", a.Offset1)}, {a.Load, "load"}, {a.Store, "store"}, {a.Scalar, "scalar"},
			{a.Signed, "signed"}, {a.LDS, "lds"}, {a.Atomic != "", fmt.Sprint(a.Atomic, " ", a.Element)}, {true, counters.String()},
		} {
			if part.on {
				text += " " + part.text
			}
		}
		return text
	}, `
		gfx600 | s_load_dwordx4 s[4:7], s[0:1], 0x9 | global 16 at 36 load scalar LGKMCnt
		gfx600 | buffer_store_short v1, off, s[4:7], 0 offset:6 | buffer 2 at 6 store VMCnt|ExpCnt
		gfx803 | s_buffer_load_dword s4, s[0:3], 0x24 | buffer 4 at 36 load scalar LGKMCnt
		gfx803 | flat_store_dwordx3 v[0:1], v[2:4] | flat 12 at 0 store VMCnt|LGKMCnt
		gfx900 | buffer_load_dword off, s[4:7], 0 lds | buffer 4 at 0 load lds VMCnt
		gfx900 | ds_add_u32 v0, v1 gds | gds 4 at 0 load store add I32 LGKMCnt|ExpCnt
		gfx900 | exp mrt0 v0, v0, v0, v0 done | none ExpCnt
		gfx1100 | ds_load_2addr_stride64_b64 v[0:3], v4 offset0:1 offset1:3 | lds 8 at 512 and 1536 load LGKMCnt
		gfx1100 | scratch_load_d16_hi_i8 v0, off, s1 offset:-4 | scratch 1 at -4 load signed VMCnt
		gfx1100 | global_atomic_min_i64 v[0:1], v[2:3], off | global 8 at 0 load store signed min I64 VSCnt
		gfx1100 | global_atomic_cmpswap_b32 v0, v[0:1], v[2:3], off glc | global 4 at 0 load store cmpswap I32 VMCnt
		gfx1100 | image_atomic_add v1, v2, s[0:7] dmask:0x1 dim:SQ_RSRC_IMG_1D | image 0 at 0 load store add I32 VSCnt
		gfx1100 | buffer_load_format_xy v[0:1], off, s[4:7], 0 | buffer 0 at 0 load VMCnt
		gfx1100 | ds_bpermute_b32 v0, v1, v2 | none LGKMCnt
		gfx1100 | s_waitcnt_vscnt null, 0 | none 0x0
		gfx1201 | flat_store_b8 v[0:1], v2 offset:-1 | flat 1 at -1 store StoreCnt|DSCnt
		gfx1201 | s_load_i16 s0, s[2:3], s4 offset:-8 | global 2 at -8 load scalar signed KMCnt
		gfx1201 | image_sample v0, v1, s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_1D | image 0 at 0 load SampleCnt
		gfx1201 | global_wb | none StoreCnt
		gfx1201 | s_sendmsg_rtn_b32 s0, sendmsg(MSG_RTN_GET_DOORBELL) | none KMCnt
		gfx1250 | global_store_async_from_lds_b64 v[2:3], v1, off | global 8 at 0 store lds XCnt|AsyncCnt`)
}

func flowOf(in isa.Inst) string {
	flow := in.Flow()
	text := strings.Trim(fmt.Sprintf("%+v", flow), "{}")
	words := slices.DeleteFunc(strings.Fields(text), func(word string) bool { return strings.HasSuffix(word, ":false") })
	if to, ok := in.BranchTarget(0x1000); ok {
		words = append(words, fmt.Sprintf("%#x", to))
	}
	return "[" + strings.ReplaceAll(strings.Join(words, " "), ":true", "") + "]"
}

func TestFlow(t *testing.T) {
	eachCase(t, builtin, flowOf, `
		gfx1310 | s_nop 0 | []
		gfx1310 | s_endpgm | [End]
		gfx1310 | s_branch 65535 | [Branch 0x1000]
		gfx1310 | s_cbranch_execz 3 | [Branch Conditional 0x1010]
		gfx1310 | s_set_pc_i64 s[30:31] | [Branch Indirect]`)
	eachCase(t, llvm22, flowOf, `
		gfx900 | s_call_b64 s[0:1], -2 | [Call 0xffc]
		gfx900 | s_swappc_b64 s[30:31], s[4:5] | [Call Indirect]
		gfx900 | s_rfe_b64 s[0:1] | [Branch Indirect]
		gfx900 | s_cbranch_i_fork s[0:1], 4 | [Branch Conditional 0x1014]
		gfx900 | s_cbranch_join s0 | [Branch Conditional Indirect]
		gfx1030 | s_subvector_loop_end s0, -3 | [Branch Conditional 0xff8]
		gfx1250 | s_add_pc_i64 s[0:1] | [Branch Indirect]
		gfx1250 | s_add_pc_i64 -8 | [Branch 0xffc]
		gfx1250 | s_add_pc_i64 0x100 | [Branch 0x1108]
		gfx1250 | s_add_pc_i64 0x100000000 | [Branch 0x10000100c]`)
}

func TestBuildBranch(t *testing.T) {
	target := builtin.target(t, "gfx1310", "")
	const at = 1 << 20
	for to, want := range map[uint64]string{
		at: "s_branch 65535", at + 4: "s_branch 0", at + 4 + 4*32767: "s_branch 32767", at + 4 - 4*32768: "s_branch 32768",
		at + 4 + 4*32768: "", at - 4*32768: "", at + 2: "", at + 1<<32: "",
	} {
		in, err := target.BuildBranch("s_branch", at, to)
		if in.String() != want || (want == "") != errors.Is(err, isa.ErrOperand) {
			t.Errorf("a branch to %#x is %q (error %v), want %q", to, in, err, want)
		}
	}
	if in, err := target.BuildBranch("s_nop", at, at); !errors.Is(err, isa.ErrOperand) {
		t.Errorf("s_nop branches: %q, %v", in, err)
	}

	target = llvm22.target(t, "gfx1250", "")
	call, err := target.BuildBranch("s_call_b64", at, at+12, isa.Reg(isa.SGPR, 30, 2))
	far, farErr := target.BuildBranch("s_add_pc_i64", at, 0)
	if got, want := call.String()+"; "+far.String(), "s_call_i64 s[30:31], 2; s_add_pc_i64 0xffffffffffeffff4"; got != want {
		t.Errorf("got %s (errors %v, %v), want %s", got, err, farErr, want)
	}
}

func TestTypedImmediates(t *testing.T) {
	describe := func(in isa.Inst) string {
		if r, ok := in.HardwareRegister(); ok {
			return fmt.Sprint(r)
		}
		if m, ok := in.Message(); ok {
			return fmt.Sprint(m)
		}
		if d, ok := in.Delay(); ok {
			return fmt.Sprint(d)
		}
		return fmt.Sprint(maps.Collect(in.Waits()))
	}
	eachCase(t, builtin, describe, `
		gfx900 | s_nop 0 | map[]
		gfx900 | s_waitcnt vmcnt(49) lgkmcnt(0) | map[VMCnt:49 LGKMCnt:0]
		gfx1100 | s_waitcnt expcnt(2) | map[ExpCnt:2]
		gfx1200 | s_wait_loadcnt 3 | map[LoadCnt:3]
		gfx1200 | s_wait_loadcnt 0xffff | map[LoadCnt:63]
		gfx1200 | s_wait_kmcnt 0xffff | map[KMCnt:31]
		gfx1200 | s_wait_bvhcnt 0xffff | map[BVHCnt:7]
		gfx1200 | s_wait_expcnt 0xffff | map[ExpCnt:7]
		gfx1200 | s_wait_loadcnt_dscnt 0xffc1 | map[LoadCnt:63 DSCnt:1]
		gfx1200 | s_wait_storecnt_dscnt 0x201 | map[StoreCnt:2 DSCnt:1]
		gfx1200 | s_wait_alu depctr_va_vdst(4) depctr_sa_sdst(0) | map[SASDst:0 VAVDst:4]
		gfx900 | s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0 | {1 HW_REG_MODE 4 2}
		gfx900 | s_setreg_imm32_b32 hwreg(60), 0 | {60  0 32}
		gfx1100 | s_delay_alu instid0(TRANS32_DEP_2)|instskip(SKIP_1)|instid1(SALU_CYCLE_3) | {{TRANS32_DEP 2} 2 {SALU_CYCLE 3}}
		gfx1100 | s_delay_alu instid0(VALU_DEP_4) | {{VALU_DEP 4} 0 { 0}}`)
	eachCase(t, llvm22, describe, `
		gfx900 | s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 1) | {2 MSG_GS 2 1}
		gfx1100 | s_sendmsg_rtn_b64 s[0:1], sendmsg(MSG_RTN_GET_REALTIME) | {131 MSG_RTN_GET_REALTIME 0 0}
		gfx1100 | s_waitcnt_vscnt null, 5 | map[VSCnt:5]
		gfx1100 | s_waitcnt_vscnt null, 0xffff | map[VSCnt:63]
		gfx1100 | v_interp_p10_f32 v0, v1, v2, v3 wait_exp:2 | map[ExpCnt:2]
		gfx1100 | v_interp_p10_f32 v0, v1, v2, v3 wait_exp:7 | map[]
		gfx1100 | lds_param_load v1, attr0.x wait_vdst:3 | map[VAVDst:3]
		gfx1201 | ds_param_load v1, attr0.x wait_va_vdst:15 wait_vm_vsrc:0 | map[VMVSrc:0]
		gfx1201 | s_wait_event 0 | map[]
		gfx1201 | s_wait_idle | map[ExpCnt:0 LoadCnt:0 StoreCnt:0 SampleCnt:0 BVHCnt:0 DSCnt:0 KMCnt:0]
		gfx1250 | s_wait_asynccnt 1 | map[AsyncCnt:1]`)
}

func TestRegisterSetAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	fill := func() (set isa.RegisterSet, members map[isa.Register]bool) {
		members = map[isa.Register]bool{}
		for range 60 {
			file, index, dwords := isa.VGPR+isa.File(random.IntN(5)), random.IntN(16), 1+random.IntN(4)
			if file < isa.TTMP {
				index = random.IntN(100)
			}
			set.Add(file, index, dwords)
			for i := range dwords {
				members[isa.Register{File: file, Index: index + i}] = true
			}
		}
		return set, members
	}
	a, inA := fill()
	b, inB := fill()
	either := maps.Clone(inA)
	maps.Copy(either, inB)
	for r := range either {
		got := [...]bool{a.Union(b).Has(r.File, r.Index), a.Intersect(b).Has(r.File, r.Index), a.Minus(b).Has(r.File, r.Index)}
		if want := [...]bool{true, inA[r] && inB[r], inA[r] && !inB[r]}; got != want {
			t.Errorf("%#v is in the union, intersection and difference: %v, want %v", r, got, want)
		}
	}
	listed := map[isa.Register]bool{}
	for r := range a.All() {
		listed[r] = true
	}
	if diff := cmp.Diff(inA, listed); diff != "" || a.Len() != len(inA) {
		t.Errorf("Len is %d, want %d, and All gives (-want +got):\n%s", a.Len(), len(inA), diff)
	}
	var none isa.RegisterSet
	none.Add(isa.Constant, 0, 1)
	none.Add(isa.SGPR, -2, 2)
	none.Add(isa.SGPR, 128, 2)
	if none.Len() != 0 || none.Has(0, 0) {
		t.Errorf("registers that do not exist give %v", none)
	}
}

func TestTheZeroInstDoesNothing(t *testing.T) {
	var in isa.Inst
	_, accesses := in.Access()
	_, timed := in.Timing()
	if in.Registers() != (isa.Usage{}) || in.Flow() != (isa.Flow{}) || in.Counters() != 0 || accesses || timed {
		t.Error("the zero Inst has an effect")
	}
}

func TestQuestionsDoNotAllocate(t *testing.T) {
	target := builtin.target(t, "gfx1310", "")
	for _, text := range []string{
		"ds_load_b32 v0, v1", "s_wait_alu 0", "s_branch 1", "s_delay_alu 1", "s_setreg_imm32_b32 hwreg(1), 0", "v_mov_b32 v0, v1 row_shr:1",
	} {
		in, err := target.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		var sum int
		allocations := testing.AllocsPerRun(10, func() {
			usage := in.Registers()
			for r := range usage.Read.Minus(usage.Overwritten()).All() {
				sum += r.Index
			}
			for _, limit := range in.Waits() {
				sum += limit
			}
			to, _ := in.BranchTarget(0)
			delay, _ := in.Delay()
			access, _ := in.Access()
			timing, _ := in.Timing()
			if in.Flow().FallsThrough() {
				sum += int(in.Counters()) + access.Bytes + timing.Latency + int(to) + delay.Skip
			}
		})
		if allocations != 0 {
			t.Errorf("%s: %v allocations", text, allocations)
		}
	}
}

func TestTargetIDs(t *testing.T) {
	tables := builtin.tables(t)
	target := newTarget(t, tables, "gfx942:sramecc+:xnack-", "")
	if target.Name() != "gfx942" || !target.HasFeature("sramecc") || target.HasFeature("xnack") {
		t.Errorf("got %s with sramecc %v and xnack %v", target.Name(), target.HasFeature("sramecc"), target.HasFeature("xnack"))
	}
	for _, id := range []string{"gfx942:", "gfx942:xnack", "gfx942:dpp+", "gfx942:xnack+:xnack-", "gfx942:xnack+-", "gfx1100:xnack+", ":xnack+"} {
		if _, err := isa.NewTarget(tables, id, ""); err == nil {
			t.Errorf("%s is accepted", id)
		}
	}
	if _, err := isa.NewTarget(nil, "gfx942", ""); err == nil {
		t.Error("nil tables are accepted")
	}
}

// The bytes of the first rows are llvm-mc's. The others must give back the 32-bit literal that they have.
func TestLiteralsThatMustNotChange(t *testing.T) {
	for cpu, rows := range map[string][]row{
		"gfx1250": {
			{"fe0804040300000000000000", "v_add_f64_e32 v[2:3], lit64(0x3), v[4:5]"},
			{"ff08040403000000", "v_add_f64_e32 v[2:3], 0x300000000, v[4:5]"},
			{"ff08040400000000", "v_add_f64_e32 v[2:3], lit(0.0), v[4:5]"},
			{"ff0804040000f03f", "v_add_f64_e32 v[2:3], lit(1.0), v[4:5]"},
		},
		"gfx1100": {{"000020ccff020a04db0f4940", "v_fma_mix_f32 v0, 0x40490fdb, v1, v2"}},
	} {
		for _, r := range rows {
			if problem := r.mismatch(llvm22.target(t, cpu, "")); problem != "" {
				t.Error(problem)
			}
		}
	}
	target := llvm22.target(t, "gfx1250", "")
	for text, want := range map[string]string{
		"v_add_f64 v[2:3], lit(3), v[4:5]": "fe0804040300000000000000", "s_mov_b64 s[0:1], lit(-3)": "fe0180befdffffff00000000",
	} {
		if got := assemble(target, text); got != want {
			t.Errorf("%s is %s, want %s", text, got, want)
		}
	}
	if in, err := target.Decode(unhex(t, "010013d602fd11040100000002000000")); !errors.Is(err, isa.ErrUnknown) {
		t.Errorf("a 64-bit literal in v_fma_f32 decodes as %q (error %v)", in, err)
	}
}
