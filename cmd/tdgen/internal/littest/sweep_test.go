package littest

import (
	"bytes"
	"flag"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/load"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

var every = flag.Int("every", 24, "try one in `N` of the instructions and intrinsics")

var llvm22 struct {
	sync.Once
	model *model.Model
	err   error
}

func suiteOfLLVM(t *testing.T, cpu string) *Suite {
	t.Helper()
	tree := testenv.Shared(t, "llvm-22")
	llvm22.Do(func() {
		var in *load.Input
		if in, llvm22.err = load.Load(t.Context(), load.Request{LLVM: tree}); llvm22.err == nil {
			llvm22.model, llvm22.err = model.Build(model.Options{Facts: load.Facts()}, in.Records...)
		}
	})
	if llvm22.err != nil {
		t.Fatal(llvm22.err)
	}
	s, err := New(llvm22.model, cpu, "")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

var (
	errorLine   = regexp.MustCompile(`(?m)^<stdin>:(\d+):\d+: (?:error|warning): (.*)`)
	encodedLine = regexp.MustCompile(`(?m)^\t(.*?) *; encoding: \[(.*)\]`)
)

// llvmMC returns what llvm-mc makes of each of some lines: text and bytes, or complaints.
func llvmMC(t *testing.T, m *mode, lines []string, flags ...string) []string {
	t.Helper()
	// A line may give any number of instructions, so a marker follows each.
	marker := "s_nop 0x7a7a"
	between := marker
	if len(flags) > 0 {
		in, _ := m.target.Parse(marker)
		code, _ := m.target.Encode(nil, in)
		between = "[" + byteList(code) + "]"
	}
	cmd := exec.Command(testenv.Tool(t, "llvm-mc"), append(flags, "-triple=amdgcn", "-mcpu="+m.target.Name(), "-mattr="+m.attrs, "-show-encoding")...)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(append(lines, ""), "\n"+between+"\n")), &stderr
	stdout, _ := cmd.Output() // it fails if any line does
	results := make([]string, len(lines))
	for _, fault := range errorLine.FindAllStringSubmatch(stderr.String(), -1) {
		n, _ := strconv.Atoi(fault[1])
		results[(n-1)/2] += "error: " + fault[2]
	}
	i := 0
	for _, line := range encodedLine.FindAllStringSubmatch(string(stdout), -1) {
		if line[1] == marker {
			i++
		} else {
			results[i] += strings.Join(strings.Fields(line[1]), " ") + " " + line[2]
		}
	}
	if i != len(lines) {
		t.Fatalf("llvm-mc stopped at %s", lines[i])
	}
	return results
}

// odd matches instructions that are always tried, since LLVM treats them unlike their relatives.
var odd = regexp.MustCompile(`^(v_dot2c_f32_bf16|s_barrier_signal|v_lshlrev_b64|s_load_dwordx3|v_cvt_f32_f16|v_div_scale_f32|v_pk_fmac_f16|v_cvt_scalef32_sr_pk_fp4_f32)`)

// Every line that a test would hold is one that llvm-mc 22 agrees with. -every 1 tries all.
func TestLinesAgreeWithLLVM(t *testing.T) {
	for n, cpu := range []string{"gfx600", "gfx704", "gfx803", "gfx900", "gfx90a", "gfx942", "gfx950", "gfx1010", "gfx1030", "gfx1100", "gfx1151", "gfx1200", "gfx1250"} {
		t.Run(cpu, func(t *testing.T) {
			s := suiteOfLLVM(t, cpu)
			for k, m := range s.modes {
				if strings.Contains(m.attrs, "64,-real") {
					continue // it adds nothing to the other modes
				}
				var all samples
				for i, inst := range s.model.Instructions {
					if (i+n+k)%*every != 0 && !odd.MatchString(string(inst.Op)) || len(m.forms[inst.Op]) == 0 {
						continue
					}
					x := m.sample(inst.Op)
					if len(x.good) == 0 {
						t.Errorf("%s %s has no lines", m.attrs, inst.Op)
					}
					all.good, all.refused = append(all.good, x.good...), append(all.refused, x.refused...)
				}
				compareLines(t, m, &all)
			}
		})
	}
}

func compareLines(t *testing.T, m *mode, all *samples) {
	var texts, codes, refused, want, wantBack []string
	for _, x := range all.good {
		texts, want = append(texts, x.text), append(want, assembled(x)+" "+byteList(x.code))
		if disassemblesAlike(x.Inst) && m.target.Generation() >= 8 {
			codes, wantBack = append(codes, fmt.Sprintf("[%s]", byteList(x.code))), append(wantBack, x.text+" "+byteList(x.code))
		}
	}
	for _, r := range all.refused {
		refused = append(refused, r.text)
	}
	for i, got := range llvmMC(t, m, texts) {
		if got != want[i] {
			t.Errorf("%s assembling %s\tgives %s", m.attrs, want[i], got)
		}
	}
	for i, got := range llvmMC(t, m, codes, "-disassemble") {
		if got != wantBack[i] {
			t.Errorf("%s disassembling %s\tgives %s", m.attrs, wantBack[i], got)
		}
	}
	for i, got := range llvmMC(t, m, refused) {
		if strings.Count(got, "error: ") != 1 {
			t.Errorf("%s refusing %s\tgives %s", m.attrs, refused[i], got)
		}
	}
	t.Logf("%s: %d lines, and %d to refuse", m.attrs, len(texts), len(refused))
}
