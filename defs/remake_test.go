package defs_test

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

var remake = flag.Bool("remake", false, "write testdata/encodings from llvm-mc")

func TestGoldensComeFromLLVM(t *testing.T) {
	for _, m := range modes {
		var rows []row
		if m.cpu == "gfx1310" {
			rows = slices.Concat(assembleScans(t, m.halves, scanCandidates(m.halves)), assembleKernelLines(t, m.halves))
		} else {
			rows = llvmMC(t, m, candidates(m))
		}
		if !*remake {
			if diff := cmp.Diff(rows, readRows(t, m.golden())); diff != "" {
				t.Errorf("%s (-llvm-mc +file):\n%s", m.golden(), diff)
			}
			continue
		}
		var text bytes.Buffer
		for _, r := range rows {
			fmt.Fprintf(&text, "%s\t%s\n", r.Code, r.Text)
		}
		if err := os.WriteFile(m.golden(), text.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

var (
	encodedLine = regexp.MustCompile(`(?m)^\s*(\S.*?)\s*; encoding: \[(.*)\]$`)
	refusedLine = regexp.MustCompile(`(?m)^<stdin>:(\d+):\d+: error`)
)

// llvmMC returns a row for each line.
func llvmMC(t *testing.T, m mode, lines []string) []row {
	t.Helper()
	var stdout, stderr strings.Builder
	mc := exec.Command(testenv.Tool(t, "llvm-mc"), "-triple=amdgcn", "-show-encoding", "-mcpu="+m.cpu, "-mattr="+m.attrs())
	mc.Stdin, mc.Stdout, mc.Stderr = strings.NewReader(strings.Join(lines, "\n")+"\n"), &stdout, &stderr
	err := mc.Run() // fails if any line is refused
	failed := map[string]bool{}
	for _, match := range refusedLine.FindAllStringSubmatch(stderr.String(), -1) {
		failed[match[1]] = true
	}
	encoded := encodedLine.FindAllStringSubmatch(stdout.String(), -1)
	if len(encoded)+len(failed) != len(lines) {
		t.Fatalf("llvm-mc answered %d+%d of %d lines: %v\n%.2000s", len(encoded), len(failed), len(lines), err, stderr.String())
	}
	rows := make([]row, len(lines))
	for i, line := range lines {
		if rows[i] = (row{refused, line}); !failed[fmt.Sprint(i+1)] {
			rows[i] = row{strings.NewReplacer("0x", "", ",", "").Replace(encoded[0][2]), encoded[0][1]}
			encoded = encoded[1:]
		}
	}
	return rows
}

// The opcodes in LLVM's gfx13 assembler tests.
var scanOpcodes = map[string]uint16{
	"sum_i32": 0x242, "sum_u32": 0x243, "xor_b32": 0x244, "or_b32": 0x245, "and_b32": 0x246, "min_i32": 0x247, "min_i16": 0x248,
	"max_i32": 0x249, "max_i16": 0x24a, "min_u32": 0x24b, "min_u16": 0x24c, "max_u32": 0x24d, "max_u16": 0x24e,
}

var lastVGPR = regexp.MustCompile(`(, v\d+)(\.l)?($| )`)

// assembleScans assembles each scan as a gfx1200 instruction of the same shape,
// and replaces the opcode. No packaged llvm-mc knows gfx13.
func assembleScans(t *testing.T, halves string, lines []string) []row {
	t.Helper()
	siblings := make([]string, len(lines))
	for i, line := range lines {
		mnemonic, operands, _ := strings.Cut(line, " ")
		siblings[i] = "v_add_nc_i32 " + operands
		if strings.HasSuffix(mnemonic, "16") {
			// The sibling's second source has 16 bits, but a scan's mask has 32.
			if halves == "true16" {
				operands = lastVGPR.ReplaceAllString(operands, "$1.l$3")
			}
			siblings[i] = "v_min_i16 " + operands
		}
	}
	rows := llvmMC(t, mode{"gfx1200", halves}, siblings)
	for i, r := range rows {
		if rows[i].Text = lines[i]; r.Code == refused {
			continue
		}
		mnemonic, _, _ := strings.Cut(lines[i], " ")
		_, operands, _ := strings.Cut(r.Text, " ")
		code, _ := hex.DecodeString(r.Code)
		const opcodeMask = 0x3ff
		word := binary.LittleEndian.Uint16(code[2:])
		binary.LittleEndian.PutUint16(code[2:], word&^opcodeMask|scanOpcodes[strings.TrimPrefix(mnemonic, "v_exclusive_scan_")])
		rows[i] = row{hex.EncodeToString(code), mnemonic + " " + lastVGPR.ReplaceAllString(operands, "$1$3")}
	}
	return rows
}

func scanCandidates(halves string) []string {
	var lines []string
	for _, op := range slices.Sorted(maps.Keys(scanOpcodes)) {
		operands := []string{
			"{v2}, {v0}, v1", "{v255}, {v254}, s105", "{v7}, 7, -16", "{v7}, 0x1234, v3", "{v7}, vcc_lo, 0x4321",
			"{v7}, 0x1234, 0x1234", "{v7}, m0, exec_lo", "{v7}, ttmp3, null",
			"{v7}, 0x1234, 0x4321", "{v7}, -{v1}, v2", "{v7}, |{v1}|, v2", "{v7}, {v1}, v2 mul:2", "s7, {v1}, v2",
		}
		halved := halves == "true16" && strings.HasSuffix(op, "16")
		switch {
		case strings.HasPrefix(op, "sum"):
			operands = append(operands, "v2, v0, v1 clamp")
		case halved:
			operands = append(operands, "v0.h, v1.l, v2", "v0.l, v200.h, v2", "v130.h, v1.h, s2")
		}
		lines = append(lines, expand([]string{"v_exclusive_scan_" + op}, halved, operands...)...)
	}
	return lines
}

var sixteenBits = regexp.MustCompile(`\{(v\d+)\}`)

// expand gives each mnemonic each list of operands. {v1} is a 16-bit register.
func expand(mnemonics []string, true16 bool, operands ...string) []string {
	var lines []string
	for _, mnemonic := range mnemonics {
		for _, o := range operands {
			o = sixteenBits.ReplaceAllString(o, map[bool]string{true: "$1.l", false: "$1"}[true16])
			lines = append(lines, strings.TrimSpace(mnemonic+" "+o))
		}
	}
	return lines
}

// candidates returns lines for llvm-mc to encode or refuse.
func candidates(m mode) []string {
	var lines []string
	true16, gfx12 := m.halves == "true16", strings.HasPrefix(m.cpu, "gfx12")
	add := func(mnemonics string, operands ...string) {
		mnemonics = strings.ReplaceAll(mnemonics, "[_num]", map[bool]string{true: "_num"}[gfx12])
		lines = append(lines, expand(strings.Fields(mnemonics), true16, operands...)...)
	}
	add("s_mov_b32 s_brev_b32", "s1, s2", "m0, -1", "vcc_hi, 0x12345678", "ttmp2, exec_lo", "s0, 0.5", "s0, v0", "s101, src_scc")
	add("s_mov_b64 s_brev_b64", "s[2:3], s[4:5]", "exec, -1", "vcc, 0x12345678", "s[0:1], 4.0", "s[1:2], 0", "s[0:1], s0")
	add(map[bool]string{true: "s_set_pc_i64", false: "s_setpc_b64"}[m.cpu == "gfx1250"], "s[30:31]", "vcc", "0")
	add("s_setreg_imm32_b32", "hwreg(1, 23, 1), 0", "hwreg(1, 4, 2), 0x1234")
	add("s_nop s_endpgm", "0", "3")
	add("s_waitcnt", "0", "vmcnt(1) lgkmcnt(2)", "expcnt(3)")
	add("s_delay_alu", "instid0(VALU_DEP_1)", "instid0(VALU_DEP_2) | instskip(NEXT) | instid1(SALU_CYCLE_1)")
	add(map[bool]string{true: "s_wait_alu", false: "s_waitcnt_depctr"}[gfx12], "0xfffe", "depctr_va_vdst(0)")
	add("s_wait_loadcnt s_wait_storecnt s_wait_samplecnt s_wait_bvhcnt s_wait_expcnt s_wait_xcnt s_wait_dscnt s_wait_kmcnt "+
		"s_wait_loadcnt_dscnt s_wait_storecnt_dscnt", "1")

	add("v_nop", "")
	add("v_mov_b32 v_bfrev_b32 v_mov_b32_e64 v_bfrev_b32_e64", "v1, v255", "v1, s3", "v1, -16", "v1, 0x12345678", "v1, 0.15915494", "v1, -v2")
	add("v_mov_b64 v_mov_b64_e64", "v[2:3], v[4:5]", "v[2:3], s[4:5]", "v[2:3], 1.0", "v[2:3], 0x1234", "v[1:2], 0")
	add("v_readfirstlane_b32", "s1, v2", "vcc_lo, v255", "s1, s2", "v1, v2")
	add("v_mov_b32_dpp v_bfrev_b32_dpp", "v1, v2 quad_perm:[1,0,3,2]", "v1, v2 row_shl:1 row_mask:0x1 bank_mask:0x2 bound_ctrl:1")
	for control := range strings.SplitSeq("row_shr:15 row_ror:3 wave_shl:1 wave_ror:1 row_mirror row_half_mirror row_bcast:15 "+
		"row_newbcast:1 row_share:2 row_xmask:3 dpp8:[7,6,5,4,3,2,1,0]", " ") {
		add("v_mov_b32_dpp", "v1, v2 "+control, "v1, v2 "+control+" fi:1")
		add("v_mov_b64_dpp", "v[2:3], v[4:5] "+control)
	}
	add("v_and_b32 v_or_b32 v_xor_b32 v_lshlrev_b32 v_lshrrev_b32", "v1, v2, v3", "v1, 0xffff, v3", "v1, v2, s3", "v1, s2, s3")
	add("v_mul_f32 v_min[_num]_f32 v_max[_num]_f32", "v1, v2, v3", "v1, 2.0, v3", "v1, -v2, |v3| clamp mul:2", "v1, v2, 0x41000000")
	add("v_max[_num]_f64", "v[2:3], v[4:5], v[6:7]", "v[2:3], -v[4:5], |s[6:7]|", "v[2:3], 1.0, v[6:7]")
	add("v_max3[_num]_f32 v_minmax[_num]_f32", "v1, v2, v3, v4", "v1, -v2, |v3|, -|v4| clamp div:2", "v1, s2, 2.0, v4", "v1, v2, v3, 0x41000000")

	add("v_cvt_f16_f32", "{v1}, v2", "{v1}, -|v2|", "{v200}, s2")
	add("v_cvt_f32_f16", "v1, {v2}", "v1, -|{v2}| clamp", "v1, 1.0", "v1, 0x1234")
	add("v_sqrt_bf16 v_exp_bf16 v_log_bf16", "{v1}, {v2}", "{v1}, -|{v2}|", "{v1}, 0.5")
	add("v_min[_num]_f16 v_max[_num]_f16", "{v1}, {v2}, {v3}", "{v1}, 0x4900, {v3}", "{v1}, -{v2}, |{v3}|", "{v1}, {v200}, {v3}")
	add("v_max3[_num]_f16", "{v1}, {v2}, {v3}, {v4}", "{v1}, -{v2}, |{v3}|, 2.0 clamp", "{v1}, s2, {v3}, 0x4900")
	if true16 {
		add("v_mov_b16", "v1.h, v2.l", "v1.l, 0x1234", "v200.l, v2.h")
		add("v_max[_num]_f16", "v1.h, v2.l, v3.h")
		add("v_max3[_num]_f16", "v1.h, v2.l, v3.h, v200.h")
	} else {
		add("v_max3[_num]_f16", "v1, v2, v3, v4 op_sel:[1,0,1,1]")
	}
	add("v_pk_max[_num]_f16 v_pk_max_num_bf16", "v1, v2, v3", "v1, v2, v2 op_sel_hi:[0,0] clamp", "v1, 1.0, s3 op_sel:[0,1]",
		"v1, v2, v3 neg_lo:[1,0] neg_hi:[0,1]", "v1, 0x12345678, v3")
	add("v_pk_max3_num_f16", "v1, v2, v3, v4", "v1, v2, v3, v4 op_sel:[1,0,1] op_sel_hi:[0,1,0] neg_lo:[0,0,1]")
	add("v_exclusive_scan_sum_i32", "v1, v2, v3")
	return lines
}
