package asmfile_test

import (
	"bytes"
	"debug/elf"
	"encoding/hex"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/asmfile"
	"github.com/tdgen/tdgen/internal/testkit/llvmtest"
)

var newGFX900 = sync.OnceValues(func() (*isa.Target, error) { return amdgpu.NewTarget("gfx900", "") })

func gfx900(t *testing.T) *isa.Target {
	t.Helper()
	target, err := newGFX900()
	if err != nil {
		t.Fatal(err)
	}
	return target
}

// lines makes a file of one line, in which " / " stands for a line's end.
func lines(source string) []byte { return []byte(strings.ReplaceAll(source, " / ", "\n") + "\n") }

func assemble(t *testing.T, source string) *asmfile.File {
	t.Helper()
	return asmfile.Assemble(lines(source), gfx900(t), asmfile.Options{})
}

// The bytes are llvm-mc's, as TestBytesAreLLVMs checks.
var assembled = map[string]string{
	"n = 2 / s_mov_b32 s[n], -n / n = n + 1 / s_nop n":     "c20082be030080bf",
	"s_mov_b32 s0, late - 0 / .set late, 1":                "ff0080be01000000",
	"a: s_nop 0 / b: s_mov_b32 s0, a - b":                  "000080bfff0080befcffffff",
	"s_mov_b32 s0, (1<2) / s_mov_b32 s0, max(1, 10ULL)":    "c10080be8a0080be",
	"v2_n = 1 / s_mov_b32 s0, v2_n / s_nop v2_n":           "810080be010080bf",
	"a: # a comment / .byte [1 + 2] * 2":                   "06",
	".long 1 / .p2align 3 / .short 1 + 2 | 4 << 1":         "01000000000080bf0b00",
	".byte 1 <> 2, 'a', '\\n', !0, 6 ! 1, -7 % 4":          "ff610a01fefd",
	".float nan, -nan, inf / .single 1":                    "ffffff7fffffffff0000807f0000803f",
	".double nan":                                          "ffffffffffffff7f",
	".octa 0x10000000000000002":                            "02000000000000000100000000000000",
	".ascii \"a\" \"\\x41\\101\" / .string \"\"":           "61414100",
	".fill b - a, 2, 7 / a: .byte 1, 2 / b:":               "070007000102",
	".byte 1 / .org 3, 9 / . = . + 1 / .BYTE 2":            "0109090002",
	"1: .byte 1f - 1b / 1: .byte 2 / .end / nonsense":      "0102",
	".equiv a, 3 / .extern b / .no_dead_strip c / .byte a": "03",

	".byte 1 / .pushsection .text, 1 / .byte 2 / .popsection / .byte 3": "010302",
	".text 2 / .p2align 1, 9 / .byte 2 / .text 1 / .byte 1":             "010902",
	".byte 1 / .data / .byte 2 / .previous / .byte 3":                   "0103",

	".macro m a, b=5, c:vararg / .byte \\a, \\b \\c / .endm / m 1 / m 1 + 1 3 / m b=4, a=3 / m 1,,+2, 3":     "010502030304010703",
	".macro m s / .ascii \"\\s\\()x\\@\\+\" / .endm / m a / m \"b c\"":                                       "61783030622063783131",
	".macro m n / .if \\n == 0 / .exitm / .endif / .byte \\n / m (\\n-1) / .endm / m 2":                      "0201",
	".macro a n / .macro b / .byte \\n / .endm / .endm / a 1 / b / .purgem b / a 2 / b":                      "0102",
	".macro s_nop n / .byte \\n / .endm / s_nop 1 / .macros_off / s_nop 1":                                   "01010080bf",
	".altmacro / .macro m a b / .byte a&0, b / .endm / m %1+2, <4, 5>":                                       "1e0405",
	"i = 0 / .rept 2 / .rept 2 / .byte i / i = i + 1 / .endr / .endr / .rept 0 / x / .endr":                  "00010203",
	".irp r, 1, 2 3 / .irpc d, 45 / .byte \\r\\d / .endr / .endr":                                            "0e0f18192223",
	".if 0 / .if x / .else / x / .endif / .elseif 2 / .byte 1 / .elseif 1 / x / .else / x / .endif":          "01",
	"a: / .ifdef a / .byte 1 / .endif / .ifndef b / .byte 2 / .endif / b:":                                   "0102",
	".ifb / .byte 1 / .endif / .ifnc a b, a b / x / .endif / .ifeqs \"a\", \"a\" / .byte 2 / .endif":         "0102",
	".ifle 0 / .byte 1 / .endif / .ifgt 0 / x / .endif / .ifge -1 / x / .endif / .ifeq 0 / .byte 2 / .endif": "0102",
}

func TestAssemble(t *testing.T) {
	for source, want := range assembled {
		f := assemble(t, source)
		if code, faults := f.Code(); hex.EncodeToString(code) != want || f.Errors() != nil || faults != nil {
			t.Errorf("%s: got %x and %v %v, want %s", source, code, f.Errors(), faults, want)
		}
	}
}

func textByLLVM(t *testing.T, cpu string, source []byte) []byte {
	t.Helper()
	object, err := elf.NewFile(bytes.NewReader(llvmtest.Read(t, llvmtest.Assemble(t, cpu, llvmtest.Write(t, "in.s", source)))))
	if err != nil {
		t.Fatal(err)
	}
	code, err := object.Section(".text").Data()
	if err != nil {
		t.Fatal(err)
	}
	return code
}

func TestBytesAreLLVMs(t *testing.T) {
	for source, want := range assembled {
		if got := hex.EncodeToString(textByLLVM(t, "gfx900", lines(source))); got != want {
			t.Errorf("%s: llvm-mc gives %s, and not %s", source, got, want)
		}
	}
}

func TestBranchThatGFX101GetsWrong(t *testing.T) {
	source := lines("s_branch far / s_branch bad / .fill 63, 4, 0 / bad: .long 0 / far: s_endpgm")
	for _, cpu := range []string{"gfx1010", "gfx1030"} {
		if code, _ := asmfile.Assemble(source, llvmtest.Target(t, cpu, ""), asmfile.Options{}).Code(); !bytes.Equal(code, textByLLVM(t, cpu, source)) {
			t.Errorf("%s: the code starts with %.12x, and is not llvm-mc's", cpu, code)
		}
	}
}

// Each source has one cause, and so one error.
func TestAssembleErrors(t *testing.T) {
	const counts = " / .amdhsa_next_free_vgpr 1 / .amdhsa_next_free_sgpr 1 / .end_amdhsa_kernel"
	doubling := "a0 = u"
	for i := range 60 {
		doubling += fmt.Sprintf(" / a%d = a%d - a%[2]d + a%[2]d", i+1, i)
	}
	for source, want := range map[string]string{
		"a: / a:":                              "2:1: a is already defined",
		".equiv a, 1 / a = 2":                  "2:1: a is already defined",
		"a = b / b = a / .long a":              "3:7: is defined by itself",
		".byte 256":                            "1:7: 256 does not fit in 8 bits",
		".long 1 +":                            "1:10: expected a number",
		".long 1/0":                            "1:8: division by zero",
		".zero n":                              "1:7: n is not defined",
		".bss / .byte 1":                       "2:1: .bss can hold only zeros",
		"a: / .data / b: .long a - .Lc":        "3:10: .Lc is not defined",
		".data / a: / .text / b: .long b - a":  "4:10: b and a are in different sections",
		"s_mov_b32 s0, a@rel33":                "1:16: unknown relocation @rel33",
		"s_mov_b32 s0, vcc_l":                  "1:15: vcc_l is not defined",
		"a: s_nop a":                           "1:10: a is an address",
		"wide = 1 / s_mov_b32 s[wide], v0":     "2:20: ",
		"s_nop x / s_nop x":                    "1:7: x is not defined",
		"x = ( / s_nop x / .long x":            "1:6: expected a number",
		".if x / y = 1 / .endif / s_nop y":     "1:5: x is not defined",
		" /* a / s_nop 0":                      "1:2: this comment does not end",
		".if 1 / s_nop 0":                      "1:1: this condition has no .endif",
		".if 1 / .else / .else / .endif":       "3:1: .else comes after .else",
		".macro m / s_nop 0":                   "1:1: .macro has no .endm",
		".macro m a a / x / .endm / m 1 / m 2": "1:12: two parameters named a",
		".macro m a:req / .endm / m":           "3:1: needs a value for a",
		".macro m a / .endm / m 1, 2":          "3:6: too many arguments",
		".macro m a / .endm / m b=2":           "3:3: has no parameter b",
		".macro m / x / .endm / m / m":         `2:1: unknown instruction "x" (from 4:1)`,
		".irp n, 256, 257 / .byte \\n / .endr": "2:7: 256 does not fit",
		".include \"x\" / y":                   "1:10: no other file can be included",
		".error \"too big\"":                   "1:1: too big",
		".amdgpu_lsd x, 4":                     "1:1: is not supported",
		".amdhsa_kernel k / s_nop 0 / s_nop 1 / .end_amdhsa_kernel / k:": "2:1: expected a setting",
		".amdgpu_metadata /  / amdhsa.kernels: 3 / .end_amdgpu_metadata": "3:17: amdhsa.kernels must be a list",
		`.amdgcn_target "amdgcn-amd-amdhsa--gfx942:xnack-"`:              "1:16: this file is for gfx942:xnack-, but the processor is gfx900",
		"k: / .amdhsa_kernel k / .end_amdhsa_kernel":                     "2:1: .amdhsa_next_free_vgpr is missing",
		".amdhsa_kernel k" + counts:                                      "1:16: k is not defined",
		"k: / .amdhsa_kernel k / .amdhsa_ieee_mode 2" + counts:           "3:1: .amdhsa_ieee_mode must be from 0 to 1, not 2",
		"k: / .amdhsa_kernel k / .amdhsa_wavefront_size32 1" + counts:    "3:1: .amdhsa_wavefront_size32 is not supported on gfx900",
		"k: / .amdhsa_kernel k / .amdhsa_next_free_vgpr 1" + counts:      "4:1: .amdhsa_next_free_vgpr is given twice",
		"k: / .amdhsa_kernel k / .amdhsa_group_segment_size 1" + counts:  "3:1: .amdhsa_group_segment_size is not a setting",

		".fill 200000000, 4":                                "1:1: directives may fill at most",
		".long " + strings.Repeat("(", 100000):              "1:507: nests deeper than",
		".macro m / m / m / .endm / m":                      "2:1: may nest at most 256 deep",
		".macro m a / m \\a\\a / .endm / m x":               "2:1: this line is longer than",
		".rept 3000 / .rept 3000 / s_nop 0 / .endr / .endr": "1:1: at most 4194304 statements",
		".rept 4194304 / s_nop 0 / .endr":                   "1:1: at most 4194304 statements",
		strings.Repeat("x\n", 1<<22+1):                      "4194305:1: at most 4194304 statements",
		"a: .fill 1 - (b - a) / b:":                         "1:10: has not settled",
		doubling + " / .long a60":                           "62:7: take too long to evaluate",
	} {
		position, message, _ := strings.Cut(want, ": ")
		if got := assemble(t, source).Errors(); len(got) != 1 || !strings.HasPrefix(got[0].Error(), position+":") || !strings.Contains(got[0].Error(), message) {
			t.Errorf("%.60q: got %.300s, want %s", source, fmt.Sprint(got), want)
		}
	}
}

func TestIncludes(t *testing.T) {
	files := fstest.MapFS{
		"lib/defs.inc": {Data: []byte("\ufeff.include \"more.inc\"\r\n.macro nop n\r\n\ts_nop \\n\r\n.endm\r\n")},
		"lib/more.inc": {Data: []byte(".if .amdgcn.gfx_generation_number == 9 && WIDE\n.amdgcn_target \"amdgcn-amd-amdhsa--gfx900:xnack+\"\n.endif")},
		"src/data.bin": {Data: []byte{1, 2, 3, 4}},
	}
	sources := asmfile.Sources{
		Path: "src/k.s", IncludeDirs: []string{"lib"}, Symbols: map[string]int64{"WIDE": 1},
		ReadFile: func(path string) ([]byte, error) { return fs.ReadFile(files, path) },
	}
	text := lines(`.include "defs.inc" / .incbin "data.bin", 1, 2 / nop v0`)
	if id, _ := sources.Declared(text, "gfx900"); id != "gfx900:xnack+" {
		t.Errorf("the file declares %q", id)
	}
	f := asmfile.Assemble(text, gfx900(t), asmfile.Options{Sources: sources})
	if code, _ := f.Code(); !bytes.HasPrefix(code, []byte{2, 3, 0xff}) || len(f.Errors()) != 1 {
		t.Fatalf("got %x and %v", code, f.Errors())
	}
	want := "lib/defs.inc:3:8: error: v0 is not defined\n\ts_nop v0\n\t      ^\n" +
		"src/k.s:3:1: note: in the macro nop, which is used here\nnop v0\n^"
	if diff := cmp.Diff(want, f.Errors()[0].Format("src/k.s")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestJoinedCodeKeepsSectionsApart(t *testing.T) {
	source := lines(`.section .text.f,"ax" / s_nop 1 / .text / s_nop 3 / .section .text.f / s_nop 2 / .fill 60000000, 4`)
	f := asmfile.Assemble(source, gfx900(t), asmfile.Options{JoinCode: true})
	if got := hex.EncodeToString(f.Sections[0].Data); got != "010080bf020080bf030080bf" || !strings.Contains(fmt.Sprint(f.Errors()), "7:1: directives may fill at most") {
		t.Errorf("got %s and %v", got, f.Errors())
	}
}
