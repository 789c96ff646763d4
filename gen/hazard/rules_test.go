package hazard_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/codeobject"
	"github.com/tdgen/tdgen/gen/hazard"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
)

func builtin(tb testing.TB, cpu, attrs string) *isa.Target {
	target, err := amdgpu.NewTarget(cpu, attrs)
	must(tb, err)
	return target
}

// assemble takes lines that end in //, of which "3 * s_nop 0" is three.
func assemble(tb testing.TB, target *isa.Target, code string) *function {
	tb.Helper()
	var source strings.Builder
	for line := range strings.SplitSeq(code, "//") {
		times := 1
		if count, rest, repeats := strings.Cut(line, " * "); repeats {
			times, _ = strconv.Atoi(strings.TrimSpace(count))
			line = rest
		}
		source.WriteString(strings.Repeat(line+"\n", times))
	}
	o, err := codeobject.Assemble(target, []byte(source.String()))
	must(tb, err)
	return decodeFunction(tb, target, o.Sections[0].Data)
}

func join(insts []isa.Inst, separator string) string {
	var texts []string
	for _, in := range insts {
		texts = append(texts, in.String())
	}
	return strings.Join(texts, separator)
}

func testCases(t *testing.T, file string, targetOf func(tb testing.TB, cpu, attrs string) *isa.Target) {
	text, err := os.ReadFile(file)
	must(t, err)
	for i, line := range strings.Split(string(text), "\n") {
		parts := strings.Split(line, "|")
		if len(parts) != 3 {
			continue
		}
		id, attrs, _ := strings.Cut(strings.TrimSpace(parts[0]), " ")
		cpu, _, _ := strings.Cut(id, ":")
		target, err := targetOf(t, cpu, attrs).ForCode(id)
		must(t, err)
		t.Run(fmt.Sprint(i+1), func(t *testing.T) {
			f := assemble(t, target, parts[1])
			var repairs []string
			for _, finding := range f.check(t) {
				repairs = append(repairs, join(finding.Repair, " + "))
			}
			if got := strings.Join(repairs, ", "); got != strings.TrimSpace(parts[2]) {
				t.Errorf("%s\n\tgets %q", line, got)
			}
			if left := f.placed(t).check(t); len(left) > 0 {
				t.Errorf("%s\n\tonce placed, has %s", line, left[0].Message)
			}
		})
	}
}

func TestRules(t *testing.T) { testCases(t, "testdata/builtin.txt", builtin) }

func TestRulesOfLLVMsInstructions(t *testing.T) { testCases(t, "testdata/llvm.txt", llvmtest.Target) }

// A group that names a bit or an operation wrongly would switch its rules off in silence.
func TestEveryGroupHasMembers(t *testing.T) {
	var groups []isa.Group
	traits, ops := map[string]bool{}, map[isa.Op]bool{}
	for _, p := range processors {
		target := p.target(t)
		groups, _, _ = target.Rules()
		for _, inst := range target.Instructions() {
			ops[inst.Op] = true
			for _, trait := range inst.Traits {
				traits[trait] = true
			}
		}
	}
	names := slices.Collect(maps.Keys(ops))
	for _, g := range groups {
		for _, trait := range g.Traits {
			if !traits[trait] {
				t.Errorf("%s: no instruction has %s", g.Name, trait)
			}
		}
		for _, pattern := range g.Ops {
			if !slices.ContainsFunc(names, func(op isa.Op) bool { matches, _ := path.Match(pattern, string(op)); return matches }) {
				t.Errorf("%s: no operation is %s", g.Name, pattern)
			}
		}
	}
}

func TestPlaceWaitsLateAndWeakly(t *testing.T) {
	for _, c := range []struct{ cpu, code, want string }{
		{
			"gfx1310", "global_load_b32 v1, v0, s[0:1] // global_load_b32 v2, v0, s[0:1] // ds_load_b32 v3, v0 // v_mov_b32 v4, 0 // v_or_b32 v4, v1, v3 // v_or_b32 v4, v2, v1",
			"global_load_b32 v1, v0, s[0:1] // global_load_b32 v2, v0, s[0:1] // ds_load_b32 v3, v0 // v_mov_b32_e32 v4, 0 // " +
				"s_wait_loadcnt_dscnt 0x100 // v_or_b32_e32 v4, v1, v3 // s_wait_loadcnt 0x0 // v_or_b32_e32 v4, v2, v1",
		},
		{
			"gfx942", "v_readfirstlane_b32 s0, v0 // v_mov_b32 v1, 0 // v_mov_b32 v2, s0",
			"v_readfirstlane_b32 s0, v0 // v_mov_b32_e32 v1, 0 // s_nop 0 // v_mov_b32_e32 v2, s0",
		},
		{
			"gfx1310", "ds_store_b32 v0, v1 // global_store_b32 v0, v1, s[0:1] // s_barrier_signal -1",
			"ds_store_b32 v0, v1 // global_store_b32 v0, v1, s[0:1] // s_wait_storecnt_dscnt 0x0 // s_barrier_signal -1",
		},
	} {
		if got := join(assemble(t, builtin(t, c.cpu, ""), c.code).placed(t).insts, " // "); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.cpu, got, c.want)
		}
	}
}

func TestOnlyAPathToDataIsAnError(t *testing.T) {
	target := builtin(t, "gfx1310", "")
	garbage := []byte{0xff, 0xff, 0xff, 0xff}
	if _, err := hazard.Check(target, append(assemble(t, target, "s_endpgm").encode(t), garbage...), 0); err != nil {
		t.Errorf("data after the end gives %v", err)
	}
	findings, err := hazard.Check(target, append(assemble(t, target, "ds_load_b32 v1, v0 // v_mov_b32 v2, v1").encode(t), garbage...), 0x100)
	if fault, ok := errors.AsType[*hazard.DecodeError](err); !ok || fault.Address != 0x10c || len(findings) != 1 || findings[0].Consumer.Address != 0x108 {
		t.Errorf("got %v and %v", findings, err)
	}
}

func TestTablesWithoutRulesAreRefused(t *testing.T) {
	target, err := isa.NewTarget(&isa.Tables{Processors: []isa.Processor{{Name: "gfx900", Features: []string{"gfx9"}}}, Features: []isa.Feature{{Name: "gfx9"}}}, "gfx900", "")
	must(t, err)
	if _, err := hazard.Check(target, nil, 0); err == nil {
		t.Error("they pass")
	}
}

func FuzzCheck(f *testing.F) {
	targets := []*isa.Target{builtin(f, "gfx1310", ""), builtin(f, "gfx942", ""), builtin(f, "gfx1100", "+wavefrontsize64"), builtin(f, "gfx1200", ""), builtin(f, "gfx1250", "")}
	for i, target := range targets {
		f.Add(uint8(i), assemble(f, target, "v_readfirstlane_b32 s0, v1 // s_mov_b32 s1, s0 // v_mov_b32 v2, s1 // s_endpgm").encode(f))
	}
	f.Add(uint8(0), assemble(f, targets[0], "again: // ds_load_b32 v1, v1 // s_cbranch_scc0 again // s_load_b32 s0, s[0:1], 0 // s_set_pc_i64 s[30:31]").encode(f))
	f.Fuzz(func(t *testing.T, target uint8, code []byte) {
		findings, _ := hazard.Check(targets[int(target)%len(targets)], code, 0)
		for _, finding := range findings {
			if finding.Producer.Inst.Len() == 0 || finding.Consumer.Inst.Len() == 0 {
				t.Errorf("%+v lacks an instruction", finding)
			}
		}
	})
}
