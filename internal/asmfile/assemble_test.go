package asmfile_test

import (
	"encoding/hex"
	"fmt"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/asmfile"
)

func assemble(t *testing.T, source string) *asmfile.File {
	t.Helper()
	target, err := amdgpu.NewTarget("gfx900", "")
	if err != nil {
		t.Fatal(err)
	}
	return asmfile.Assemble([]byte(strings.ReplaceAll(source, " / ", "\n")), target, asmfile.Options{})
}

// The bytes are llvm-mc's.
func TestAssemble(t *testing.T) {
	for source, want := range map[string]string{
		"n = 2 / s_mov_b32 s[n], -n / n = n + 1 / s_nop n": "c20082be030080bf",
		"s_mov_b32 s0, late@abs32@lo / .set late, 1":       "ff0080be01000000",
		"a: s_nop 0 / b: s_mov_b32 s0, a - b":              "000080bfff0080befcffffff",
		".long 1 / .p2align 3 / .short 1 + 2 | 4 << 1":     "01000000000080bf0b00",
		".data / .long 1 / .section .a,\"ax\" / .long 2":   "02000000",
	} {
		f := assemble(t, source)
		if got := hex.EncodeToString(f.Code()); got != want || f.Errors() != nil {
			t.Errorf("%s: got %s and %v, want %s", source, got, f.Errors(), want)
		}
	}
}

func TestAssembleErrors(t *testing.T) {
	const counts = " / .amdhsa_next_free_vgpr 1 / .amdhsa_next_free_sgpr 1 / .end_amdhsa_kernel"
	for source, want := range map[string]string{
		"a: / a:":                              "2:1: a is already defined",
		"a = b / b = a / .long a":              "3:7: is defined by itself",
		".byte 256":                            "1:7: 256 does not fit in 8 bits",
		".long 1 +":                            "1:10: expected a number or a symbol",
		".long 1/0":                            "1:7: division by zero",
		".zero n / n = 1":                      "1:7: n is not defined",
		".fill 200000000, 4":                   "1:1: directives may fill at most",
		".long " + strings.Repeat("(", 100000): "nests deeper than",
		"a: / .data / b: .long b - a":          "3:10: b and a are in different sections",
		"s_mov_b32 s0, a@rel33":                "1:16: unknown relocation @rel33",
		"a: s_nop a":                           "1:10: this operand cannot be a literal",
		"wide = 1 / s_mov_b32 s[wide], v0":     "2:20: ",
		`.amdgcn_target "amdgcn-amd-amdhsa--gfx942:xnack-"`:             "1:16: this file is for gfx942, but the processor is gfx900",
		"k: / .amdhsa_kernel k / .end_amdhsa_kernel":                    "2:1: this kernel needs .amdhsa_next_free_vgpr",
		".amdhsa_kernel k" + counts:                                     "1:16: k is not defined",
		"k: / .amdhsa_kernel k / .amdhsa_ieee_mode 2" + counts:          "3:1: .amdhsa_ieee_mode must be from 0 to 1, not 2",
		"k: / .amdhsa_kernel k / .amdhsa_wavefront_size32 1" + counts:   "3:1: .amdhsa_wavefront_size32 is not supported on gfx900",
		"k: / .amdhsa_kernel k / .amdhsa_next_free_vgpr 1" + counts:     "4:1: .amdhsa_next_free_vgpr is given twice",
		"k: / .amdhsa_kernel k / .amdhsa_group_segment_size 1" + counts: "3:1: .amdhsa_group_segment_size is not a setting",
	} {
		position, message, _ := strings.Cut(want, ": ")
		if got := fmt.Sprint(assemble(t, source).Errors()); !strings.Contains(got, position) || !strings.Contains(got, message) {
			t.Errorf("%.60s: got %s, want %s", source, got, want)
		}
	}
}
