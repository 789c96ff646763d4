package isa_test

import (
	"testing"

	"github.com/tdgen/tdgen/internal/testkit/testenv"
)

// BenchmarkGolden goes over LLVM's test rows, which unlike a kernel have every instruction of a processor.
func BenchmarkGolden(b *testing.B) {
	tables := llvm22.tables(b, "gfx1200")
	target := newTarget(b, tables, "gfx1200", "+real-true16")
	rows := readRows(b, testenv.Shared(b, "golden/isa/gfx1200.w32.true16.tsv.gz"))
	var code []byte
	for _, r := range rows {
		code = append(code, unhex(b, r.code)...)
	}
	b.Run("Decode", func(b *testing.B) {
		b.ReportAllocs()
		for at := 0; b.Loop(); at %= len(code) {
			in, err := target.Decode(code[at:])
			if err != nil {
				b.Fatal(err)
			}
			at += in.Len()
		}
	})
	b.Run("DecodeAndRegisters", func(b *testing.B) {
		b.ReportAllocs()
		for at := 0; b.Loop(); at %= len(code) {
			in, err := target.Decode(code[at:])
			if in.Registers(); err != nil {
				b.Fatal(err)
			}
			at += in.Len()
		}
	})
	b.Run("Parse", func(b *testing.B) {
		b.ReportAllocs()
		for i := 0; b.Loop(); i++ {
			if _, err := target.Parse(rows[i%len(rows)].text); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("Extract", func(b *testing.B) {
		for b.Loop() {
			llvm22.tables(b, "gfx1200")
		}
	})
	b.Run("NewTarget", func(b *testing.B) {
		for b.Loop() {
			newTarget(b, tables, "gfx1200", "")
		}
	})
}
