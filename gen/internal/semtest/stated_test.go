package semtest

import (
	"encoding/binary"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/engine"
	"github.com/tdgen/tdgen/gen/isa"
)

// fourWords puts 11, 22, 33 and 44 where the buffer s[0:3] starts. Its size is left to set in s2.
const fourWords = "v_mov_b32 v20, 11; v_mov_b32 v21, 22; v_mov_b32 v22, 33; v_mov_b32 v23, 44; s_mov_b64 s[0:1], 0x1000;" +
	"global_store_dwordx4 v10, v[20:23], s[0:1]; s_mov_b32 s3, 0x20000;"

// statedResults are results that depend on how an instruction is encoded. want has the values of VGPRs.
var statedResults = []struct {
	source, cpu, program string
	want                 map[int]uint32
}{
	{"clang's builtin", "gfx942", "v_mov_b32 v0, 4.0; v_mov_b32 v1, 0.5; v_mov_b32 v2, 0x12345678; v_mov_b32 v3, v2;" +
		"v_cvt_pk_fp8_f32 v2, v0, v1; v_cvt_pk_fp8_f32 v3, v0, v1 op_sel:[0,0,1]", map[int]uint32{2: 0x12343850, 3: 0x38505678}},
	{"zeroesHigh16BitsOfDest", "gfx900", "v_mov_b32 v0, 0x4000; v_mov_b32 v1, 0xabcd3c00; v_mov_b32 v2, v1; v_mov_b32 v3, v1;" +
		"v_mac_f16 v1, v0, v0; v_madak_f16 v2, v0, v0, 0x3c00; v_add_f16 v3, v0, v0", map[int]uint32{1: 0xabcd4500, 2: 0xabcd4500, 3: 0x4400}},
	{"zeroesHigh16BitsOfDest", "gfx803", "v_mov_b32 v0, 0x4000; v_mov_b32 v1, 0xabcd3c00; v_mac_f16 v1, v0, v0", map[int]uint32{1: 0x4500}},
	{"RDNA2", "gfx1030", "v_mov_b32 v0, 0x01000005; v_mov_b32 v1, -1; v_sat_pk_u8_i16 v1, v0", map[int]uint32{1: 0xff05}},
	{"captures in rocjitsu", "gfx950", fourWords + "s_mov_b32 s2, 8; s_mov_b32 s4, 8; v_mov_b32 v1, -1; buffer_load_dword v1, v10, s[0:3], s4 offen",
		map[int]uint32{1: 0}},
	{"captures in rocjitsu", "gfx950", fourWords + "s_mov_b32 s2, 10; buffer_load_dwordx4 v[0:3], v10, s[0:3], 0 offen",
		map[int]uint32{0: 11, 1: 22, 2: 0, 3: 0}},
	{"CDNA3", "gfx942", fourWords + "v_mov_b32 v1, -1; global_load_short_d16_hi v1, v10, s[0:1]", map[int]uint32{1: 11 << 16}},
	{"CDNA3", "gfx942:sramecc-", fourWords + "v_mov_b32 v1, -1; global_load_short_d16_hi v1, v10, s[0:1]", map[int]uint32{1: 11<<16 | 0xffff}},
	{"CDNA5 7.7.1", "gfx1250", "s_mov_b32 s0, 2.0; s_mov_b32 s1, 4.0; v_mov_b32 v0, 1.0; v_mov_b32 v1, 1.0; " +
		"0xcc284002; 0x1a020000", // v_pk_mul_f32 v[2:3], s[0:1], v[0:1], with an op_sel_hi that asks for s1
		map[int]uint32{2: 0x40000000, 3: 0x40000000}},
	// An inline constant is an f32, so the bf16 is its high half.
	{"CDNA5 7.7", "gfx1250", "v_mov_b32 v0, 0x40004000; v_pk_add_bf16 v1, v0, 1.0 op_sel_hi:[1,0]; v_pk_add_bf16 v2, v0, 1.0 op_sel:[0,1]",
		map[int]uint32{1: 0x40004000, 2: 0x40404040}},
	{"CDNA5 7.7", "gfx1250", "v_mov_b32 v0, 0x4000; v_fma_mix_f32_bf16 v1, v0, 1.0, 0 op_sel:[0,1,0] op_sel_hi:[1,1,0];" +
		"v_fma_mix_f32_bf16 v2, v0, 1.0, 0 op_sel_hi:[1,1,0]; v_fma_mix_f32_bf16 v3, v0, 1.0, 0 op_sel_hi:[1,0,0]",
		map[int]uint32{1: 0x40000000, 2: 0, 3: 0x40000000}},
	{"llvm-project 179224", "gfx1100", "v_mov_b32 v2, -1.0; v_dot2_f32_f16 v3, v0, v1, v2 neg_hi:[0,0,1];" +
		"v_dot2_f32_bf16 v4, v0, v1, v2 neg_lo:[0,0,1] neg_hi:[0,0,1]; v_dot2_f32_f16 v5, v0, v1, v2 neg_lo:[0,0,1]",
		map[int]uint32{3: 0x3f800000, 4: 0xbf800000, 5: 0x3f800000}},
	{"RDNA3 7.5.1", "gfx1100", "v_mov_b32 v0, 0x40003f80; v_dot2_f32_bf16 v1, v0, 2.0, 0", map[int]uint32{1: 0x40c00000}},
	{"AMDGPUUsage", "gfx1100", "s_trap 3; v_mov_b32 v0, 7", map[int]uint32{0: 7}},
}

// The results are the same whichever version of LLVM gives the tables.
func TestStatedResults(t *testing.T) {
	cpus := map[string]bool{}
	for _, row := range statedResults {
		cpu, _, _ := strings.Cut(row.cpu, ":")
		cpus[cpu] = true
	}
	for _, tree := range []string{"llvm-22", "llvm-24"} {
		set := llvmSet(t, tree, slices.Sorted(maps.Keys(cpus))...)
		for _, row := range statedResults {
			target, err := isa.NewTarget(&set.Tables, row.cpu, "")
			mustSucceed(t, err)
			var code []byte
			for line := range strings.SplitSeq(row.program+"; s_endpgm", ";") {
				if word, err := strconv.ParseUint(strings.TrimSpace(line), 0, 32); err == nil {
					code = binary.LittleEndian.AppendUint32(code, uint32(word))
					continue
				}
				inst, err := target.Parse(line)
				mustSucceed(t, err)
				code, err = target.Encode(code, inst)
				mustSucceed(t, err)
			}
			group := workgroupFor(t, target, code)
			mustSucceed(t, group.Run(t.Context(), 100))
			for register, want := range row.want {
				if got := group.Wave(0).VGPRs()[register][0]; got != want {
					t.Errorf("%s, %s: v%d is %#x, but %#x by %s, after %s", tree, row.cpu, register, got, want, row.source, row.program)
				}
			}
		}
	}
}

func workgroupFor(t *testing.T, target *isa.Target, code []byte) *engine.Workgroup {
	program, err := engine.Prepare(target, operations, code, engine.Options{})
	mustSucceed(t, err)
	group, err := program.NewWorkgroup(new(engine.Sparse), 1, 1<<10)
	mustSucceed(t, err)
	return group
}
