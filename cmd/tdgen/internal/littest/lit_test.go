package littest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

var (
	runLine  = regexp.MustCompile(`(?m)^\S+ RUN: (.*)`)
	toolName = regexp.MustCompile(`\b(llvm-mc|llc|FileCheck|not) `)
)

// lit runs a test's RUN lines as LLVM's runner does.
func lit(t *testing.T, f File) error {
	t.Helper()
	path := filepath.Join(t.TempDir(), f.Name)
	if err := os.WriteFile(path, f.Text, 0o666); err != nil {
		t.Fatal(err)
	}
	lines := runLine.FindAllStringSubmatch(string(f.Text), -1)
	if len(lines) == 0 {
		t.Fatalf("%s has no RUN line", f.Name)
	}
	for _, line := range lines {
		command := toolName.ReplaceAllStringFunc(line[1], func(name string) string { return testenv.Tool(t, strings.TrimSpace(name)) + " " })
		command = strings.NewReplacer("%clang_cc1", testenv.Tool(t, "clang")+" -cc1", "%s", path).Replace(command)
		if out, err := exec.Command("bash", "-o", "pipefail", "-c", command).CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %.300q", f.Name, out)
		}
	}
	return nil
}

func TestFilesPassUnderLLVM(t *testing.T) {
	for cpu, names := range map[string][]string{
		"gfx704":  {"v_mad_f32"},
		"gfx942":  {"llvm.amdgcn.perm", "__builtin_amdgcn_ds_swizzle", "v_mfma_f32_4x4x4f16", "global_atomic_add", "amdgcn.rcp"},
		"gfx1200": {"v_add_f16", "v_cmp_lt_i32", "llvm.amdgcn.readfirstlane", "s_load_b64", "v_dot4_i32_iu8"},
	} {
		files, err := suiteOfLLVM(t, cpu).Files(names)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range files {
			if err := lit(t, f); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestFilesFailWithAnotherOpcode(t *testing.T) {
	s := suiteOfLLVM(t, "gfx942")
	tables := s.model.Set.Tables
	tables.Instructions = slices.Clone(tables.Instructions)
	for i := range tables.Instructions {
		switch inst := &tables.Instructions[i]; inst.Op {
		case "v_bfi_b32", "v_fma_f32": // neighbours, which trade places
			inst.Bits[0] ^= 1 << 16
		}
	}
	edited, set := *s.model, *s.model.Set
	set.Tables, edited.Set = tables, &set
	s, err := New(&edited, "gfx942", "")
	if err != nil {
		t.Fatal(err)
	}
	files, err := s.Files([]string{"v_bfi_b32"})
	if err != nil {
		t.Fatal(err)
	}
	var failed []string
	for _, f := range files {
		if lit(t, f) != nil {
			failed = append(failed, f.Name)
		}
	}
	if want := []string{"gfx942_asm_v_bfi_b32.s", "gfx942_dasm_v_bfi_b32.txt"}; !slices.Equal(failed, want) {
		t.Errorf("%v fail, want %v", failed, want)
	}
}

// unguarded are calls that LLVM 22's records allow on a processor, and its C++ does not.
var unguarded = []string{
	"gfx942 llvm.amdgcn.exp.row", "gfx1200 llvm.amdgcn.interp.p2", "gfx1200 __builtin_amdgcn_sdot4", "gfx1200 __builtin_amdgcn_sdot8",
}

func TestCallsCompile(t *testing.T) {
	for n, cpu := range []string{"gfx942", "gfx1200"} {
		s, tried := suiteOfLLVM(t, cpu), 0
		for i, c := range s.candidates(s.builtins()) {
			if (i+n)%*every != 0 || c.instruction != nil || !strings.Contains(c.names[0], "amdgcn") || s.obstacle(c) != nil {
				continue
			}
			if strings.Contains(c.names[0], ".image.") && i%23 != 0 { // there are a thousand, all alike
				continue
			}
			intrinsic := c.intrinsic
			if intrinsic == nil {
				intrinsic = c.builtin.intrinsic
			}
			_, inPatterns := s.selectedCalls(intrinsic)
			var f File
			if c.intrinsic != nil {
				f = s.irTest(c.intrinsic)
			} else {
				f = s.openCLTest(c.builtin)
			}
			tried++
			if err := lit(t, f); err != nil && inPatterns && !slices.Contains(unguarded, cpu+" "+c.names[0]) {
				t.Error(cpu, err)
			} else if err != nil {
				t.Log(cpu, " decided in C++: ", err)
			}
		}
		t.Logf("%s: %d tried", cpu, tried)
	}
}
