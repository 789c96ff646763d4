package mc_test

import (
	"debug/elf"
	"os/exec"
	"path/filepath"
	"testing"

	"golang.org/x/arch/riscv64/riscv64asm"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// BenchmarkRISCV decodes real code, which is gofmt built for riscv64. An
// operation is one instruction.
func BenchmarkRISCV(b *testing.B) {
	root := testenv.Shared(b, "llvm-22/llvm/lib/Target/RISCV/RISCV.td")
	tables, err := tablesOf(root, filepath.Dir(root), testenv.Shared(b, "llvm-22/llvm/include"))
	if err != nil {
		b.Fatal(err)
	}
	const cpu, attrs = "generic-rv64", "+rva23u64"
	m, err := mc.NewMachine(tables, cpu, attrs)
	if err != nil {
		b.Fatal(err)
	}
	// Keep what both can decode, which leaves out the padding between functions.
	var code []byte
	for rest := riscvProgram(b); len(rest) > 0; rest = rest[m.Skip(rest):] {
		ours, err := m.Decode(rest)
		if _, theirs := riscv64asm.Decode(rest); err == nil && theirs == nil && ours.Op() != "C_UNIMP" {
			code = ours.Encode(code)
		}
	}
	each := func(name string, decode func([]byte) (size int)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			rest := code
			for b.Loop() {
				if rest = rest[decode(rest):]; len(rest) == 0 {
					rest = code
				}
			}
		})
	}
	var sum int64
	var text []byte
	each("decode/tdgen", func(code []byte) int {
		in, _ := m.Decode(code)
		return in.Len()
	})
	each("operands/tdgen", func(code []byte) int {
		in, _ := m.Decode(code)
		for o := range in.Operands() {
			sum += o.Value
		}
		return in.Len()
	})
	each("decode/riscv64asm", func(code []byte) int {
		in, _ := riscv64asm.Decode(code)
		return in.Len
	})
	each("text/tdgen", func(code []byte) int {
		in, _ := m.Decode(code)
		text = in.Append(text[:0])
		return in.Len()
	})
	each("text/riscv64asm", func(code []byte) int {
		in, _ := riscv64asm.Decode(code)
		text = append(text[:0], riscv64asm.GNUSyntax(in)...)
		return in.Len
	})
	b.Run("NewMachine", func(b *testing.B) {
		for b.Loop() {
			_, _ = mc.NewMachine(tables, cpu, attrs)
		}
	})
}

func riscvProgram(b *testing.B) []byte {
	path := filepath.Join(b.TempDir(), "gofmt")
	build := exec.Command("go", "build", "-o", path, "cmd/gofmt")
	build.Env = append(build.Environ(), "GOOS=linux", "GOARCH=riscv64", "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	f, err := elf.Open(path)
	if err != nil {
		b.Fatal(err)
	}
	defer f.Close()
	code, err := f.Section(".text").Data()
	if err != nil {
		b.Fatal(err)
	}
	return code
}
