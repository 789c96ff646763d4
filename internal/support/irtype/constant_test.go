package irtype_test

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/tdgen/tdgen/internal/support/irtype"
	"github.com/tdgen/tdgen/internal/testkit/lanetest"
)

func TestIntegerConstants(t *testing.T) {
	for word, want := range map[string]uint64{"010": 10, "0x10": 16, "0b11": 3, "-1": 0xffff, "-32768": 0x8000, "65535": 0xffff, "true": 1} {
		if got, err := irtype.Resolve("i16", irtype.I1).ParseConstant(word); got != want || err != nil {
			t.Errorf("%s: got %#x, %v, want %#x", word, got, err, want)
		}
	}
	for _, word := range []string{"", "65536", "-32769", "1.0", "1e3", "0x"} {
		if got, err := irtype.Resolve("i16", irtype.I1).ParseConstant(word); err == nil {
			t.Errorf("%q: got %#x, want an error", word, got)
		}
	}
}

func TestFloatConstantsRoundToNearest(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for _, name := range []string{"f16", "bf16", "f32"} {
		f := lanetest.Formats[name]
		for range 2000 {
			x := f.Value(f.Random(r)) * []float64{1, 0.5, 1.5, r.Float64()}[r.IntN(4)]
			if math.IsNaN(x) {
				continue
			}
			got, err := irtype.Resolve(name, irtype.I1).ParseConstant(strconv.FormatFloat(x, 'g', -1, 64))
			want := f.Of(x)
			if overflows := math.IsInf(f.Value(want), 0) && !math.IsInf(x, 0); overflows != (err != nil) || !overflows && got != want {
				t.Fatalf("%g as %s: got %#x, %v, want %#x", x, name, got, err, want)
			}
		}
	}
}
