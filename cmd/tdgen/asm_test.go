package main

import (
	"bytes"
	"context"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

func assembleText(t *testing.T, source string, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	run(&env{ctx: context.Background(), stdin: strings.NewReader(source), stdout: &out, stderr: &errs}, append([]string{"asm"}, args...))
	return out.String(), errs.String()
}

func TestAsmEscapesWhatATerminalObeys(t *testing.T) {
	testenv.Isolate(t)
	stdout, stderr := assembleText(t, ".ascii \"\x1b[2J\"\n\"a\x1b\":\ns_branch \"b\x1b\"\n", "-mcpu", "gfx1310")
	if !strings.HasPrefix(stdout, "\t.ascii \"\\033[2J\"\n") || !strings.Contains(stderr, `b\x1b is not defined`) || strings.Contains(stdout+stderr, "\x1b") {
		t.Errorf("got %q and %q", stdout, stderr)
	}
}

// The bytes are llvm-mc's.
func TestAsmFollowsRISCVSectionsAndArchitecture(t *testing.T) {
	root := testenv.Shared(t, "llvm-22/llvm/lib/Target/RISCV/RISCV.td")
	testenv.Isolate(t)
	for source, want := range map[string]string{
		"addi a0,a0,1\n.section .text.cold,\"ax\"\nebreak\n.text\nret\n": "\x13\x05\x15\x00\x67\x80\x00\x00\x73\x00\x10\x00",
		"ret\n.attribute arch, \"rv64gc\"\nret\nmul a0,a0,a1\n":          "\x67\x80\x00\x00\x82\x80\x33\x05\xb5\x02",
		".attribute 5, \"rv32i2p1\"\nret\n":                              "",
	} {
		if got, stderr := assembleText(t, source, "-i", root, "-mcpu", "generic-rv64", "-o", "-"); got != want {
			t.Errorf("%q: got %x, want %x\n%s", source, got, want, stderr)
		}
	}
}
