package isa_test

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

var (
	sizeInName    = regexp.MustCompile(`_(?:[biuf](8|16|32|64|96|128|256|512)|dwordx(\d+)|(dword|[us]?short|[us]?byte))(?:_|$)`)
	atomicInName  = regexp.MustCompile(`atomic|^ds_(add|sub|rsub|inc|dec|min|max|and|or|xor|mskor|cmpst|wrxchg|storexchg|wrap|cond|pk_|append|consume|ordered)|src2`)
	signedInName  = regexp.MustCompile(`_(i8|i16|i32|i64|sbyte|sshort|smin|smax)(_|$)`)
	asksForResult = regexp.MustCompile(` (glc|sc0|th:TH_ATOMIC\w*RETURN)\b|^ds_\w*(rtn|append|consume|ordered)`)
)

// bytesInName returns the size that a mnemonic gives its data, or 0.
func bytesInName(name string) int {
	all := sizeInName.FindAllStringSubmatch(strings.ReplaceAll(name, "_", "__"), -1)
	if len(all) == 0 || strings.Contains(name, "pk_") || strings.Contains(name, "format") {
		return 0
	}
	bits, _ := strconv.Atoi(all[0][1])
	dwords, _ := strconv.Atoi(all[0][2])
	return bits/8 + 4*dwords + map[string]int{"dword": 4, "hort": 2, "byte": 1}[strings.TrimLeft(all[0][3], "us")]
}

// checkFacts holds an instruction's facts against what its text says, and against each other.
func checkFacts(t *testing.T, in isa.Inst) {
	name, text, flags := in.Mnemonic(), in.String(), in.Flags()
	fail := func(format string, args ...any) { t.Errorf("%s: %s", text, fmt.Sprintf(format, args...)) }
	var roles []isa.Role
	for o := range in.Operands() {
		several := in.Op() == isa.OpDual || in.Format() == isa.FormatMIMG || in.Format() == isa.FormatEXP
		if !several && (slices.Contains(roles, o.Role) || o.Role == isa.Other && flags&isa.Branch == 0) {
			fail("%v has no role of its own", o)
		}
		if roles = append(roles, o.Role); o.File != isa.Constant && o.Type == 0 {
			fail("%v has no type", o)
		}
	}
	if atomic := atomicInName.MatchString(name); atomic != (flags&isa.Atomic != 0) {
		fail("its flags are %v", flags)
	} else if atomic && !strings.Contains(text, "CASCADE") && !strings.Contains(text, "TH_ATOMIC_0x") && asksForResult.MatchString(text) != (flags&isa.AtomicReturn != 0) {
		fail("its flags are %v", flags)
	}
	a, accesses := in.Access()
	if size := bytesInName(name); accesses && a.Bytes != 0 && (size != 0 && size != a.Bytes || a.Signed != signedInName.MatchString(name)) {
		fail("its access is %+v", a)
	}
	counters := in.Counters()
	early := isa.VMCnt | isa.VSCnt | isa.LGKMCnt
	switch generation := in.Target().Generation(); {
	case accesses && counters == 0, generation < 10 && counters&isa.VSCnt != 0,
		generation >= 12 && counters&early != 0, generation < 12 && counters&^(early|isa.ExpCnt) != 0:
		fail("it raises %v", counters)
	}
	if _, direct := in.BranchTarget(0); !direct && flags&(isa.Branch|isa.Call) != 0 {
		if src, _ := in.Operand(isa.Src0); src.File == 0 {
			fail("it branches to nowhere")
		}
	}
}

var latencyInReport = regexp.MustCompile(`(?m)^ \d+ +(\d+) +\d+\.\d\d .*?([a-z]\S*.*)$`)

func TestLatenciesAreThoseOfLLVM(t *testing.T) {
	for _, cpu := range []string{"gfx900", "gfx942", "gfx950", "gfx1100.w32.true16", "gfx1250.w32.true16"} {
		rows := readRows(t, testenv.Shared(t, "golden/isa/"+cpu+".tsv.gz"))
		cpu, attrs, _ := strings.Cut(goldenModes.Replace(cpu), ",")
		target, seen := llvm22.target(t, cpu, attrs), map[string]bool{}
		var insts []isa.Inst
		var source strings.Builder
		for _, r := range rows {
			in, err := target.Decode(unhex(t, r.code))
			// llvm-mca 22 has a latency of its own for calls, and crashes on some runs of buffer instructions.
			reported := in.Flags()&isa.Call == 0 && in.Format() != isa.FormatMUBUF && in.Format() != isa.FormatMTBUF
			if err == nil && reported && !seen[in.Record()] {
				seen[in.Record()], insts = true, append(insts, in)
				source.WriteString(r.text + "\n")
			}
		}
		report := llvmtest.Run(t, "llvm-mca", "-mtriple=amdgcn", "-mcpu="+cpu, "-mattr="+attrs, "-disable-cb", "-instruction-tables", "-resource-pressure=0",
			llvmtest.Write(t, "all.s", []byte(source.String())))
		lines := latencyInReport.FindAllStringSubmatch(string(report), -1)
		if len(lines) != len(insts) {
			t.Fatalf("%s: llvm-mca reports on %d of %d instructions", cpu, len(lines), len(insts))
		}
		for i, in := range insts {
			timing, ok := in.Timing()
			if _, hasResult := in.Operand(isa.Dst); hasResult && strings.Contains(in.Mnemonic(), "mfma") {
				timing.Latency += 4 // llvm-mca adds the cycles by which a product needs its sources early
			}
			// It cannot choose by the formats, and takes the factors to be narrow.
			if !ok || strconv.Itoa(timing.Latency) != lines[i][1] && !strings.Contains(in.Mnemonic(), "f8f6f4") {
				t.Errorf("%s: %v takes %+v, want a latency of %s", cpu, in, timing, lines[i][1])
			}
		}
	}
	eachCase(t, llvm22, func(in isa.Inst) string {
		timing, _ := in.Timing()
		return string(timing.Unit)
	}, `
		gfx1100 | v_exp_f32 v0, v1 | TransVALU
		gfx1100 | v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v3, v4 | VALU
		gfx942 | v_exp_f32 v0, v1 | VALU
		gfx942 | s_mov_b32 s0, 0 | SALU
		gfx942 | s_branch 0 | Branch
		gfx942 | ds_read_b32 v0, v1 | LGKM
		gfx942 | flat_load_dword v0, v[2:3] | VMEM
		gfx942 | v_mfma_f32_4x4x1_16b_f32 a[0:3], v0, v1, 0 | XDL`)
	eachCase(t, llvm22, func(in isa.Inst) string { return fmt.Sprint(in.Timing()) }, `
		gfx950 | v_mfma_f32_32x32x64_f8f6f4 a[0:15], a[4:11], a[12:17], a[16:31] cbsz:1 blgp:3 | {XDL 16} true
		gfx950 | v_mfma_f32_32x32x64_f8f6f4 a[0:15], a[4:7], a[12:17], a[16:31] cbsz:4 blgp:3 | {XDL 8} true`)
}
