package defs_test

import (
	"compress/gzip"
	"encoding/binary"
	"encoding/hex"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// A kernelFormat is some instructions of KernelInstructions.td that have one
// layout, with the opcodes that they have in LLVM 24.
type kernelFormat struct {
	shift, width int // of the opcode in the first word
	opcodes      map[string]uint32
	operands     []string
}

func kernelFormats() []kernelFormat {
	one := func(mnemonic string, opcode uint32) map[string]uint32 { return map[string]uint32{mnemonic: opcode} }
	scalarCompares, shortCompares, longCompares := map[string]uint32{}, map[string]uint32{}, map[string]uint32{}
	for t, typ := range []string{"_i32", "_u32"} {
		for i, relation := range strings.Fields("eq lg gt ge lt le") {
			scalarCompares["s_cmp_"+relation+typ] = uint32(6*t + i)
		}
		for i, relation := range strings.Fields("lt eq le gt ne ge") {
			shortCompares["v_cmp_"+relation+typ+"_e32"] = uint32(0x41 + 8*t + i)
			longCompares["v_cmp_"+relation+typ+"_e64"] = uint32(0x41 + 8*t + i)
		}
	}
	branches := map[string]uint32{"s_branch": 2, "s_cbranch_scc0": 4, "s_cbranch_scc1": 5, "s_cbranch_execz": 8, "s_cbranch_execnz": 9}
	return []kernelFormat{
		{13, 6, one("s_load_b32", 0), []string{"s5, s[2:3], 0x10", "vcc_lo, s[4:5], -0x4 th:TH_LOAD_NT scope:SCOPE_SE nv", "m0, s[2:3], 0x0"}},
		{13, 6, one("s_load_b64", 1), []string{"s[6:7], s[2:3], 0x7fffff", "s[5:6], s[2:3], 0x0"}},
		{13, 6, one("s_load_b128", 2), []string{"s[4:7], s[0:1], 0x8"}},
		{14, 8, one("global_load_b32", 0x0c), []string{"v1, v[2:3], off offset:-8", "v1, v2, s[4:5] offset:64 scale_offset scope:SCOPE_SYS"}},
		{14, 8, one("global_store_b32", 0x1c), []string{"v[2:3], v1, off th:TH_STORE_NT", "v2, v255, s[4:5] offset:4"}},
		{14, 8, one("global_atomic_add_u32", 0x32), []string{
			"v[2:3], v1, off", "v2, v1, s[4:5] scope:SCOPE_DEV", "v0, v[2:3], v1, off th:TH_ATOMIC_RETURN",
			"v0, v2, v1, s[4:5] offset:16 th:TH_ATOMIC_NT_RETURN", "v0, v2, v1, s[4:5]",
		}},
		{18, 8, one("ds_load_b32", 0x36), []string{"v1, v2", "v255, v0 offset:65535"}},
		{18, 8, one("ds_store_b32", 0x0d), []string{"v1, v2 offset:4"}},
		{8, 8, one("s_barrier_signal", 0x4e), []string{"-1", "3"}},
		{8, 8, one("s_and_saveexec_b32", 0x3c), []string{"s0, vcc_lo"}},
		{16, 7, one("s_barrier_wait", 0x2b), []string{"0xffff", "1"}},
		{16, 7, branches, []string{"3", "65533"}},
		{16, 7, scalarCompares, []string{"s1, 0x12345"}},
		{23, 7, map[string]uint32{"s_add_co_u32": 0, "s_and_b32": 0x0e, "s_or_b32": 0x10}, []string{"exec_lo, s1, -1"}},
		{17, 8, shortCompares, []string{"vcc_lo, s1, v2"}},
		{16, 10, longCompares, []string{"s4, v1, 7"}},
		{25, 6, one("v_add_nc_u32_e32", 0x25), []string{"v1, 0x1234, v3"}},
		{16, 10, one("v_add_nc_u32_e64", 0x125), []string{"v1, v2, s3 clamp"}},
		{25, 6, one("v_cndmask_b32_e32", 1), []string{"v1, 0, v3, vcc_lo"}},
		{16, 10, one("v_cndmask_b32_e64", 0x101), []string{"v1, 0, 1, s4", "v1, -v2, |v3|, vcc_lo", "v1, s2, s3, s4"}},
		{16, 10, one("v_readlane_b32", 0x360), []string{"s1, v2, 31", "s1, v2, s3", "s1, v2, 0x1234"}},
	}
}

func (f kernelFormat) lines() []string {
	return expand(slices.Sorted(maps.Keys(f.opcodes)), false, f.operands...)
}

func kernelCandidates() (lines []string) {
	for _, f := range kernelFormats() {
		lines = append(lines, f.lines()...)
	}
	return lines
}

// assembleKernelLines assembles each line for gfx1250, whose layouts are those of gfx13, and replaces the opcode.
func assembleKernelLines(t *testing.T, halves string) []row {
	t.Helper()
	rows := llvmMC(t, mode{"gfx1250", halves}, kernelCandidates())
	next := 0
	for _, f := range kernelFormats() {
		for _, line := range f.lines() {
			r := &rows[next]
			if next++; r.Code == refused {
				continue
			}
			mnemonic, _, _ := strings.Cut(line, " ")
			code, _ := hex.DecodeString(r.Code)
			field := uint32(1<<f.width-1) << f.shift
			binary.LittleEndian.PutUint32(code, binary.LittleEndian.Uint32(code)&^field|f.opcodes[mnemonic]<<f.shift)
			r.Code = hex.EncodeToString(code)
		}
	}
	return rows
}

// Whatever the built-in definitions make of LLVM's own gfx13 test rows must be right.
func TestPublishedGFX13Rows(t *testing.T) {
	file, err := os.Open(testenv.Shared(t, "golden/isa/gfx1310.w32.true16.tsv.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(unzipped)
	if err != nil {
		t.Fatal(err)
	}
	target, decoded := mode{"gfx1310", "true16"}.target(t), 0
	for line := range strings.Lines(string(text)) {
		digits, want, _ := strings.Cut(strings.TrimSpace(line), "\t")
		code, _ := hex.DecodeString(digits)
		if inst, err := target.Decode(code); err == nil {
			decoded++
			if inst.String() != want {
				t.Errorf("%s decodes as %q, want %q", digits, inst, want)
			}
		}
	}
	if decoded < 200 {
		t.Errorf("only %d rows decode", decoded)
	}
}
