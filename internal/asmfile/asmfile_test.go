package asmfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/asmfile"
)

func statements(t *testing.T, text string) (got []string) {
	for _, it := range asmfile.Assemble([]byte(text), gfx900(t), asmfile.Options{}).Items {
		if it.Err != nil {
			got = append(got, it.Err.Error())
		} else {
			got = append(got, fmt.Sprintf("%d:%d %t %s", it.Line.Number, it.Column, it.IsInstruction, it.Text))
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
s_nop: 2 ; two
	.end_amdgpu_metadata
	.amdgpu_twice
s_nop /*
*/ 2`

func TestStatements(t *testing.T) {
	want := []string{
		"2:1 false main:", "2:7 false .L1:", "2:12 true s_nop 0", "4:10 true s_nop           1",
		`5:2 false .ident "a ; in quotes"`, "6:2 false .amdgpu_metadata", "7:1 false s_nop: 2", "8:1 false \t.end_amdgpu_metadata",
		`9:2: the directive ".amdgpu_twice" is not supported`, "10:1 true s_nop    2",
	}
	utf16 := "\xff\xfe" + strings.Join(strings.Split(program, ""), "\x00") + "\x00"
	for _, text := range []string{
		program, program + "\n", "\ufeff" + program, utf16,
		strings.ReplaceAll(program, "\n", "\r\n"), strings.ReplaceAll(program, "\n", "\r"), strings.ReplaceAll(program, "\n", " \t\n"),
	} {
		if diff := cmp.Diff(want, statements(t, text)); diff != "" {
			t.Errorf("%.20q (-want +got):\n%s", text, diff)
		}
	}
}

func TestDecode(t *testing.T) {
	target := gfx900(t)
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
		"0000000000000000 <k>:  \n\ts_nop 1 // 000000000000: BF800001 \n\t\t... \t": {"s_nop 1"},
		"01 00\n10 03 00 02": {"2:1: 10 could be decimal, as llvm-mc reads it, or hexadecimal: write 0x before every byte, so that it is 0x10 for hexadecimal or 0x0a for decimal"},
		"10 00 128 191":      {"s_nop 10"},
		nop + "]":            {"s_nop 1", `1:20: this "]" has no "["`},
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
