package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// Package isa checks what is live at entry on many more kernels and processors.
func TestControlFlowExample(t *testing.T) {
	t.Setenv("LLVM", testenv.Shared(t, "llvm-22"))
	m := example(t, "cfg")
	m.Go("build", "-o", "cfg.exe", ".")
	program, source := filepath.Join(m.Dir, "cfg.exe"), filepath.Join(m.Dir, "kernel.cl")
	const nothingUnset = `label="live at entry, but not set up: "`

	for _, cpu := range []string{"gfx942", "gfx1100"} {
		graph := m.Run(program, llvmtest.Compile(t, cpu, source, "-O2", "-c"))
		assembly := string(llvmtest.Read(t, llvmtest.Compile(t, cpu, source, "-O2", "-S")))
		// clang also writes the body as a function of its own.
		_, assembly, _ = strings.Cut(assembly, "\ncollatz:")
		assembly, _, _ = strings.Cut(assembly, ".Lfunc_end")
		targets := map[string]bool{}
		for _, match := range regexp.MustCompile(`branch\w* (\.LBB\w+)`).FindAllStringSubmatch(assembly, -1) {
			targets[match[1]] = true
		}
		// Each block has one edge out, but a conditional branch has two and an end none.
		blocks, edges := strings.Count(graph, ", live:"), strings.Count(graph, " -> ")
		want := blocks + strings.Count(assembly, "\ts_cbranch") - strings.Count(assembly, "\ts_endpgm")
		if len(targets) < 3 || blocks <= len(targets) || edges != want || !strings.Contains(graph, nothingUnset) {
			t.Errorf("%s: want more than %d blocks, %d edges and nothing unset:\n%s", cpu, len(targets), want, graph)
		}
	}

	if graph := m.Run(program, testenv.Shared(t, "kernels/aes/gfx942.hsaco")); !strings.Contains(graph, nothingUnset) {
		t.Errorf("AES reads what is not set up:\n%.300s", graph)
	}

	// The load keeps half of v1, and v3 is set on only one of two paths.
	object := llvmtest.Assemble(t, "gfx1100", llvmtest.Write(t, "k.s", []byte(`
k:	global_load_d16_hi_u8 v1, v0, s[0:1]
	s_cmp_eq_u32 s0, 0
	s_cbranch_scc1 skip
	v_mov_b32 v3, 0
skip:	v_mov_b32 v2, v3
	global_store_b64 v0, v[1:2], s[0:1]
	s_endpgm
	.size k, .-k
	.rodata
	.amdhsa_kernel k
	.amdhsa_user_sgpr_kernarg_segment_ptr 1
	.amdhsa_next_free_vgpr 4
	.amdhsa_next_free_sgpr 4
	.end_amdhsa_kernel
`)))
	if graph := m.Run(program, object); !strings.Contains(graph, `not set up: v1 v3"`) {
		t.Errorf("want v1 and v3 to be unset:\n%s", graph)
	}
}
