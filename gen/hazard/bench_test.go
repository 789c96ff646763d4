package hazard_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/tdgen/tdgen/gen/hazard"
)

// BenchmarkCheck checks clang's output, and gives the time beside that of decoding it.
func BenchmarkCheck(b *testing.B) {
	for _, p := range []processor{{"gfx942", 64}, {"gfx1100", 32}, {"gfx1201", 32}, {"gfx1250", 32}} {
		b.Run(p.String(), func(b *testing.B) {
			target, o := p.target(b), p.compile(b, "testdata/kernels.c", "-O2")
			var code []byte
			for _, f := range functionsOf(b, target, o) {
				code = append(code, f.encode(b)...)
			}
			code = bytes.Repeat(code, 50)
			start, count := time.Now(), 0
			for rest := code; len(rest) > 0; count++ {
				in, _ := target.Decode(rest)
				rest = rest[in.Len():]
			}
			decoding := time.Since(start)
			for b.Loop() {
				if findings, err := hazard.Check(target, code, 0); err != nil || len(findings) > 0 {
					b.Fatal(findings, err)
				}
			}
			each := b.Elapsed().Seconds() / float64(b.N)
			b.ReportMetric(float64(count)/each/1e6, "Minst/s")
			b.ReportMetric(each/decoding.Seconds(), "x-decode")
		})
	}
}
