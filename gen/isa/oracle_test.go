package isa_test

import (
	"errors"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// An oracle runs llvm-mc for one processor.
type oracle struct {
	tb         testing.TB
	cpu, attrs string
}

var bareHex = strings.NewReplacer("0x", "", ",", "", "]", "")

func (o oracle) command(lines []string, args ...string) *exec.Cmd {
	cmd := exec.Command(testenv.Tool(o.tb, "llvm-mc"),
		append(args, "-triple=amdgcn", "-mcpu="+o.cpu, "-mattr="+o.attrs, "-show-encoding")...)
	cmd.Env = append(cmd.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1", "LLVM_DISABLE_CRASH_REPORT=1")
	cmd.Stdin = strings.NewReader(strings.Join(lines, "\n") + "\n")
	return cmd
}

func (o oracle) accepts(text string) bool { return o.command([]string{text}).Run() == nil }

// run returns the instructions that llvm-mc prints for some lines, leaving out
// those that it refuses. Some lines crash it, so a batch that does is split.
func (o oracle) run(lines []string, args ...string) []row {
	out, err := o.command(lines, args...).Output()
	var exit *exec.ExitError
	switch {
	case err == nil:
	case !errors.As(err, &exit):
		o.tb.Fatal(err)
	case exit.ExitCode() == 1: // it refused some lines
	case len(lines) == 1:
		return nil
	default:
		return slices.Concat(o.run(lines[:len(lines)/2], args...), o.run(lines[len(lines)/2:], args...))
	}
	var rows []row
	for line := range strings.Lines(string(out)) {
		if text, code, ok := strings.Cut(line, "; encoding: ["); ok {
			rows = append(rows, row{bareHex.Replace(strings.TrimSpace(code)), strings.Join(strings.Fields(text), " ")})
		}
	}
	return rows
}

func (o oracle) assemble(texts []string) []row { return o.run(texts) }

// disassemble returns each instruction with the bytes that LLVM would encode it as.
func (o oracle) disassemble(codes [][]byte) []row {
	var lines []string
	for _, code := range codes {
		line := []byte{'['}
		for _, c := range code {
			const digits = "0123456789abcdef"
			line = append(line, '0', 'x', digits[c>>4], digits[c&15], ' ')
		}
		lines = append(lines, string(append(line, ']')))
	}
	return o.run(lines, "-disassemble")
}
