package asmfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/generated/amdgpu"
	"github.com/tdgen/tdgen/internal/asmfile"
)

func statements(text string) (got []string) {
	for s, err := range asmfile.Statements([]byte(text)) {
		if err != nil {
			got = append(got, err.Error())
		} else {
			got = append(got, fmt.Sprintf("%d:%d %t %s", s.Line.Number, s.Column, s.IsInstruction, s.Text))
		}
	}
	return got
}

const program = `# a comment
main: .L1:	s_nop 0 ; another
/* one that
spans */ s_nop /* and */ 1 // more
	.ident "a ; in quotes"
	.amdgpu_metadata
s_nop: 2
	.end_amdgpu_metadata
	.macro twice
s_endpgm`

func TestStatements(t *testing.T) {
	want := []string{
		"2:1 false main:", "2:7 false .L1:", "2:12 true s_nop 0", "4:10 true s_nop           1",
		`5:2 false .ident "a ; in quotes"`, "6:2 false .amdgpu_metadata",
		`9:2: the directive ".macro" is not supported`, "10:1 true s_endpgm",
	}
	utf16 := "\xff\xfe" + strings.Join(strings.Split(program, ""), "\x00") + "\x00"
	for _, text := range []string{
		program, program + "\n", "\ufeff" + program, utf16,
		strings.ReplaceAll(program, "\n", "\r\n"), strings.ReplaceAll(program, "\n", "\r"),
	} {
		if diff := cmp.Diff(want, statements(text)); diff != "" {
			t.Errorf("%.20q (-want +got):\n%s", text, diff)
		}
	}
}

func TestStatementsThatDoNotEnd(t *testing.T) {
	for text, want := range map[string]string{
		" /* a\ns_nop 0":            "1:2: this comment does not end",
		".amdhsa_kernel k\ns_nop 0": "1:1: .amdhsa_kernel has no .end_amdhsa_kernel",
	} {
		if got := statements(text); got[len(got)-1] != want {
			t.Errorf("%q: got %q, want %q last", text, got, want)
		}
	}
}

func TestDecode(t *testing.T) {
	target, err := amdgpu.NewTarget("gfx900", "")
	if err != nil {
		t.Fatal(err)
	}
	const nop = "0x01,0x00,0x80,0xbf"
	for text, want := range map[string][]string{
		nop + " 2 0 128 191 # 3 0 128 191": {"s_nop 1", "s_nop 2"},
		"0x01 0x00\n0x80 0xbf":             {"s_nop 1"},
		"[" + nop + "][" + nop + "]":       {"s_nop 1", "s_nop 1"},
		"[" + nop + "," + nop + "]":        {"1:22: s_nop has 4 bytes, but the brackets hold 8"},
		"[0x01,0x00]\n" + nop:              {"1:1: truncated instruction: need 4 bytes, have 2", "s_nop 1"},
		"0xff 0xff 0xff 0xff " + nop:       {"1:1: unknown instruction 0xffffffff", "s_nop 1"},
		nop + "\n0x01 0x100 0 0\n" + nop:   {"s_nop 1", `2:6: expected a byte such as 0x7e, found "0x100"`, "s_nop 1"},
		nop + " 0x01":                      {"s_nop 1", "1:21: truncated instruction: need 4 bytes, have 1"},
		"[" + nop + "\n[" + nop + "]":      {`1:1: this "[" has no "]"`, "s_nop 1"},
		"BF800001 0xbf800002":              {"s_nop 1", "s_nop 2"},
		"\nk.o:\tfile format elf64-amdgpu\n\nDisassembly of section .text:\n\n0000000000000000 <k>:\n\ts_mov_b32 s0, 0x1234 // 000000000000: BE8000FF 00001234\n\t\t...\n\ts_nop 1// 000000000018: BF800001 <k+0x4>": {"s_mov_b32 s0, 0x1234", "s_nop 1"},
		"01 00 80 bf": {`1:10: expected a byte such as 0x7e, found "bf"; if these bytes are hexadecimal, write 0x before each`},
		nop + "]":     {"s_nop 1", `1:20: this "]" has no "["`},
	} {
		var got []string
		for in, err := range asmfile.Decode(target, []byte(text)) {
			if err != nil {
				got = append(got, err.Error())
			} else {
				got = append(got, in.String())
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", text, diff)
		}
	}
}
