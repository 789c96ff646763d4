package irtype_test

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/tdgen/tdgen/internal/sem/irtype"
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

// The spellings are those that llvm-dis prints for these bits.
func TestConstantsAsIRWritesThem(t *testing.T) {
	for _, c := range []struct {
		typ, word  string
		bits       uint64
		signalling bool
	}{
		{"f32", "0x3FB99999A0000000", 0x3dcccccd, false},
		{"f32", "0x36A0000000000000", 1, false},
		{"f32", "0xFFF0000000000000", 0xff800000, false},
		{"f32", "0x7FF8000000000000", 0x7fc00000, false},
		{"f32", "0xFFF4000020000000", 0xffa00001, true},
		{"f64", "0x3FB999999999999A", 0x3fb999999999999a, false},
		{"f64", "0x1", 1, false},
		{"f16", "0xH7C01", 0x7c01, true},
		{"bf16", "0xR3F80", 0x3f80, false},
	} {
		typ := irtype.Resolve(c.typ, irtype.I1)
		if got, err := typ.ParseConstant(c.word); got != c.bits || err != nil || typ.Signalling(got) != c.signalling {
			t.Errorf("%s %s: got %#x, %v, want %#x", c.typ, c.word, got, err, c.bits)
		}
	}
	for _, word := range []string{"0x3FB999999999999A", "0x3f800000", "0x3690000000000000", "0x47F0000000000000", "0xH3C00"} {
		if got, err := irtype.Resolve("f32", irtype.I1).ParseConstant(word); err == nil {
			t.Errorf("%s: got %#x, want an error", word, got)
		}
	}
}
