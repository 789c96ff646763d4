package float_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/tdgen/tdgen/internal/base/float"
)

var (
	gfx8  = float.Processor{Generation: 8, HasIEEEMode: true}
	gfx9  = float.Processor{Generation: 9, HasIEEEMode: true}
	gfx11 = float.Processor{Generation: 11, HasIEEEMode: true}
	gfx12 = float.Processor{Generation: 12}
)

func newEnv(p float.Processor, mode uint32) *float.Env {
	e := new(float.Env)
	e.Set(p, mode)
	return e
}

// A reference is IEEE 754 arithmetic in math/big.
type reference struct {
	format                      float.Format
	exponent, fraction          int
	rounding                    big.RoundingMode
	flushIn, flushOut, saturate bool
}

const exactly = 4400 // bits, enough for any a×b + c

func references(mode uint32) []reference {
	roundings := []big.RoundingMode{big.ToNearestEven, big.ToPositiveInf, big.ToNegativeInf, big.ToZero}
	on := func(bit int) bool { return mode>>bit&1 != 0 }
	return []reference{
		{float.F16, 5, 10, roundings[mode>>2&3], !on(6), !on(7), on(23)},
		{float.BF16, 8, 7, big.ToNearestEven, false, false, on(23)},
		{float.F32, 8, 23, roundings[mode&3], !on(4), !on(5), false},
		{float.F64, 11, 52, roundings[mode>>2&3], !on(6), !on(7), false},
	}
}

func (r reference) bias() int        { return 1<<(r.exponent-1) - 1 }
func (r reference) sign() uint64     { return 1 << (r.exponent + r.fraction) }
func (r reference) infinity() uint64 { return r.sign() - 1<<r.fraction }
func (r reference) exact() *big.Float {
	return new(big.Float).SetPrec(exactly).SetMode(r.rounding)
}

func (r reference) decode(a uint64) *big.Float {
	exponent, integer := int(a&^r.sign()>>r.fraction), a%(1<<r.fraction)
	if exponent > 0 {
		integer += 1 << r.fraction
	} else if exponent = 1; r.flushIn {
		integer = 0
	}
	x := new(big.Float).SetUint64(integer)
	x.SetMantExp(x, exponent-r.bias()-r.fraction)
	if a&r.sign() != 0 {
		x.Neg(x)
	}
	return x
}

func (r reference) encode(x *big.Float) uint64 {
	var sign uint64
	if x.Signbit() {
		sign = r.sign()
	}
	rounded := new(big.Float).SetPrec(uint(r.fraction + 1)).SetMode(r.rounding).Set(x)
	exponent := rounded.MantExp(nil) - 1 + r.bias()
	switch {
	case x.Sign() == 0, exponent < 1 && r.flushOut:
		return sign
	case exponent > 2*r.bias():
		away := r.rounding == big.ToNearestEven || r.rounding == big.ToPositiveInf && sign == 0 || r.rounding == big.ToNegativeInf && sign != 0
		if away && !r.saturate {
			return sign | r.infinity()
		}
		return sign | (r.infinity() - 1)
	case exponent < 1:
		// Beside the smallest normal number, x is rounded to the denormals' step.
		offset := r.decode(sign | 1<<r.fraction)
		return r.encode(r.exact().Add(x, offset)) - 1<<r.fraction
	}
	integer, _ := rounded.Abs(rounded).SetMantExp(rounded, r.fraction+r.bias()-exponent).Uint64()
	return sign | uint64(exponent)<<r.fraction | integer%(1<<r.fraction)
}

// draw returns a finite number. Most have an extreme exponent or long runs of equal bits.
func (r reference) draw(random *rand.Rand) uint64 {
	exponents := []int{0, 0, 1, 2, r.bias() / 2, r.bias() - 1, r.bias(), r.bias() + 1, r.bias() - r.fraction - 1, 2 * r.bias(), random.IntN(2 * r.bias())}
	bit := uint64(1) << random.IntN(r.fraction)
	fractions := []uint64{0, 1, math.MaxUint64, bit, bit - 1, -bit, bit + 1, random.Uint64(), random.Uint64()}
	exponent, fraction := exponents[random.IntN(len(exponents))], fractions[random.IntN(len(fractions))]
	return random.Uint64()&r.sign() | uint64(exponent)<<r.fraction | fraction%(1<<r.fraction)
}

func TestAgainstBig(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 12000 {
		mode := random.Uint32() & 0x8003ff
		if random.IntN(2) == 0 {
			mode &^= 0xf // the quick paths
		}
		env, all := newEnv(gfx9, mode), references(mode)
		for _, r := range all {
			f := env.Of(r.format)
			a, b, c := r.draw(random), r.draw(random), r.draw(random)
			if product := f.Mul(a, b); random.IntN(4) == 0 && product&^r.sign() < r.infinity() {
				c = product ^ r.sign() // cancellation
			}
			x, y, z := r.decode(a), r.decode(b), r.decode(c)
			check := func(name string, got uint64, want *big.Float) {
				t.Helper()
				if want := r.encode(want); got != want {
					t.Fatalf("%v %s(%#x, %#x, %#x) in MODE %#x = %#x, want %#x", r.format, name, a, b, c, mode, got, want)
				}
			}
			check("Add", f.Add(a, b), r.sum(x, y))
			check("Sub", f.Sub(a, b), r.sum(x, r.exact().Neg(y)))
			check("Mul", f.Mul(a, b), r.exact().Mul(x, y))
			fused := r.sum(r.exact().Mul(x, y), z)
			check("Fma", f.Fma(a, b, c), fused)
			scale := random.IntN(4*r.bias()) - 2*r.bias()
			check("ScaledFma", f.ScaledFma(f.Source(a), f.Source(b), f.Source(c), scale), r.exact().SetMantExp(fused, scale))
			check("Ldexp", f.Ldexp(a, scale), r.exact().SetMantExp(x, scale))
			if x.Sign() != 0 {
				check("Rcp", f.Rcp(a), r.exact().Quo(big.NewFloat(1), x))
			}
			if x.Sign() > 0 {
				// Newton's last bits are noise, which the second rounding removes from an exact root.
				root := new(big.Float).SetPrec(256).Sqrt(x)
				check("Sqrt", f.Sqrt(a), root.SetPrec(200))
			}
			n := int64(random.Uint64()) >> random.IntN(64)
			check("FromInt", f.FromInt(n), r.exact().SetInt64(n))
			check("FromUint", f.FromUint(uint64(n)), r.exact().SetUint64(uint64(n)))

			from := all[random.IntN(len(all))]
			source := from.draw(random)
			check("Convert from "+from.format.String(), f.Convert(env.Of(from.format), source), from.decode(source))

			order := x.Cmp(y)
			if f.Eq(a, b) != (order == 0) || f.Lt(a, b) != (order < 0) || f.Le(a, b) != (order <= 0) {
				t.Fatalf("%v in MODE %#x compares %#x and %#x wrongly", r.format, mode, a, b)
			}
			signed, _ := x.Int64()
			unsigned, _ := x.Uint64()
			if f.ToInt(a, 64) != signed || f.ToInt(a, 32) != max(math.MinInt32, min(signed, math.MaxInt32)) ||
				f.ToUint(a, 64) != unsigned || f.ToUint(a, 16) != min(unsigned, math.MaxUint16) {
				t.Fatalf("%v truncates %#x wrongly", r.format, a)
			}
		}
	}
}

// sum adds the rule for zeros of opposite signs, which math/big lacks.
func (r reference) sum(x, y *big.Float) *big.Float {
	if x.Sign() == 0 && y.Sign() == 0 && x.Signbit() != y.Signbit() && r.rounding == big.ToNegativeInf {
		return big.NewFloat(math.Copysign(0, -1))
	}
	return r.exact().Add(x, y)
}

func TestSpecialValues(t *testing.T) {
	const (
		one, infinity, negative      = 0x3f800000, 0x7f800000, 0x80000000
		signaling, quiet, otherQuiet = 0x7f800012, 0x7fc00012, 0x7fc00034
		invalid                      = 0xffc00000
	)
	ieee, graphics, flushing := newEnv(gfx9, 0x3f0), newEnv(gfx9, 0), newEnv(gfx9, 0x3c0)
	rdna3, rdna4 := newEnv(gfx11, 0x1f0), newEnv(gfx12, 0xf0)
	for _, test := range []struct {
		name      string
		got, want uint64
	}{
		{"1 + 2^-60", ieee.F64.Add(0x3ff<<52, 0x3c3<<52), 0x3ff << 52},
		{"the first NaN, quieted", ieee.F32.Add(signaling, otherQuiet), quiet},
		{"not quieted without IEEE", rdna3.F32.Fma(signaling, one, one), signaling},
		{"always quieted on gfx12", rdna4.F32.Mul(one, signaling), quiet},
		{"a subtracted NaN keeps its sign", ieee.F32.Sub(one, quiet), quiet},
		{"inf - inf", ieee.F32.Sub(infinity, infinity), invalid},
		{"0 × inf + NaN", ieee.F32.Fma(0, infinity, quiet), invalid},
		{"flushed × inf", flushing.F32.Mul(1, infinity), invalid},
		{"largest × 2 - inf", ieee.F32.Fma(infinity-1, 0x40000000, negative|infinity), negative | infinity},
		{"tiny before it is packed", flushing.F32.Mul(0x00800000, one-1), 0},
		{"an infinity does not saturate", newEnv(gfx9, 0x8003f0).F16.Add(0x7c00, 0x3c00), 0x7c00},
		{"sqrt(-1)", ieee.F32.Sqrt(negative | one), invalid},
		{"sqrt(-0)", ieee.F32.Sqrt(negative), negative},
		{"1/-0", ieee.F32.Rcp(negative), negative | infinity},
		{"1/inf", ieee.F16.Rcp(0x7c00), 0},
		{"a narrowed NaN", ieee.F16.Convert(&ieee.F32, 0xff812345), 0xfe09},
		{"a NaN that loses its payload", graphics.F16.Convert(&graphics.F32, signaling), 0x7e00},
		{"min of zeros", ieee.F32.Min(0, negative), negative},
		{"max of zeros", ieee.F32.Max(0, negative), 0},
		{"a number beats a NaN", ieee.F32.Min(quiet, one), one},
		{"a signalling NaN wins", ieee.F32.Max(one, signaling), quiet},
		{"but not on gfx12", rdna4.F32.Max(one, signaling), one},
		{"two NaNs on gfx9", ieee.F32.Min(quiet, otherQuiet), otherQuiet},
		{"two NaNs on gfx11", rdna3.F32.Min(signaling, otherQuiet), signaling},
		{"two NaNs on gfx12", rdna4.F32.Min(signaling, otherQuiet), quiet},
		{"max flushes", flushing.F32.Max(1, 0), 0},
		{"but not on gfx8", newEnv(gfx8, 0x3c0).F32.Max(1, 0), 1},
		{"clamp of a NaN", ieee.F32.Clamp(quiet), 0},
		{"without DX10_CLAMP", graphics.F32.Clamp(quiet), quiet},
		{"clamp of inf", ieee.F16.Clamp(0x7c00), 0x3c00},
		{"omod in IEEE mode", flushing.F32.Omod(one, 1), one},
		{"omod with denormals", rdna3.F32.Omod(one, 1), one},
		{"omod of bf16", rdna4.BF16.Omod(0x3f80, 1), 0x3f80},
		{"mul:4", graphics.F32.Omod(one, 2), 0x40800000},
		{"div:2", rdna4.F16.Omod(0xbc00, 3), 0xb800},
		{"omod of a denormal", rdna4.F32.Omod(negative|0x00400000, 2), 0},
		{"omod underflows", rdna4.F32.Omod(0x80800000, 3), negative},
		{"omod overflows", rdna4.F64.Omod(0x7fd<<52, 2), 0x7ff << 52},
	} {
		if test.got != test.want {
			t.Errorf("%s: got %#x, want %#x", test.name, test.got, test.want)
		}
	}
}

// The limits are those of the manuals' tables of formats.
func TestSmallFormats(t *testing.T) {
	plain, saturating := newEnv(gfx12, 0xf0), newEnv(gfx12, 0x8000f0)
	for _, test := range []struct {
		format                float.Format
		bits                  int
		smallest, largest     float64
		last, overflowed, nan uint64
	}{
		{float.FP8, 8, 0x1p-9, 448, 0x7e, 0x7f, 0xff},
		{float.BF8, 8, 0x1p-16, 57344, 0x7b, 0x7c, 0xfe},
		{float.FP8FNUZ, 8, 0x1p-10, 240, 0x7f, 0x80, 0x80},
		{float.BF8FNUZ, 8, 0x1p-17, 57344, 0x7f, 0x80, 0x80},
		{float.FP6, 6, 0.125, 7.5, 0x1f, 0x1f, 0x1f},
		{float.BF6, 6, 0.0625, 28, 0x1f, 0x1f, 0x1f},
		{float.FP4, 4, 0.5, 6, 7, 7, 7},
		{float.E5M3, 8, 0x1p-17, 114688, 0xfe, 0xff, 0xff},
		{float.E8M0, 8, 0x1p-126, 0x1p127, 0xfe, 0xff, 0xff},
	} {
		format := test.format
		if format.Bits() != test.bits || format.Value(1) != test.smallest || format.Value(test.last) != test.largest {
			t.Errorf("%v has %d bits, from %v to %v", format, format.Bits(), format.Value(1), format.Value(test.last))
		}
		f := plain.Of(format)
		expect := func(got, want uint64, x float64) {
			t.Helper()
			if got != want {
				t.Errorf("%v of %v = %#x, want %#x", format, x, got, want)
			}
		}
		for code := range test.last {
			low, high := format.Value(code), format.Value(code+1)
			middle := (low + high) / 2
			expect(f.FromFloat64(low), code, low)
			expect(f.FromFloat64(math.Nextafter(middle, 0)), code, middle)
			expect(f.FromFloat64(math.Nextafter(middle, high)), code+1, middle)
			if format == float.E8M0 {
				continue
			}
			expect(f.FromFloat64(middle), code+code&1, middle)
			expect(plain.F32.ConvertScaled(f, code, 3), uint64(math.Float32bits(float32(low*8))), low)
			quarter := math.Float64bits(low + (high-low)/4)
			expect(f.ConvertStochastic(&plain.F64, quarter, 0, 3<<30-1), code, low)
			expect(f.ConvertStochastic(&plain.F64, quarter, 0, 3<<30), code+1, low)
		}
		for _, huge := range []float64{2 * test.largest, math.Inf(1)} {
			expect(f.FromFloat64(huge), test.overflowed, huge)
			expect(saturating.Of(format).FromFloat64(huge), test.last, huge)
		}
		expect(f.Convert(&plain.F32, 0x7fc00000), test.nan, math.NaN())
		if test.nan != test.last && !math.IsNaN(format.Value(test.nan)) {
			t.Errorf("%v %#x is not a NaN", format, test.nan)
		}
	}
	if got := plain.Of(float.FP8FNUZ).FromFloat64(-0x1p-20); got != 0 {
		t.Errorf("a tiny negative fp8fnuz = %#x, want its only zero", got)
	}
}

// The bits of 2/π are checked against Machin's formula.
func TestTwoOverPi(t *testing.T) {
	const known, working = 1201, 1300
	arccot := func(n int64) *big.Int {
		sum, power := new(big.Int), new(big.Int).Lsh(big.NewInt(n), working)
		for k := int64(0); power.Sign() != 0; k++ {
			power.Quo(power, big.NewInt(n*n))
			sum.Add(sum, new(big.Int).Quo(power, big.NewInt((2*k+1)*(1-k%2*2))))
		}
		return sum
	}
	quarterPi := new(big.Int).Sub(new(big.Int).Lsh(arccot(5), 2), arccot(239))
	digits := new(big.Int).Quo(new(big.Int).Lsh(big.NewInt(1), working+known-1), quarterPi)
	f := &newEnv(gfx9, 0x3f0).F64
	for skipped := range known + 100 {
		var want float64
		for place := skipped; place < min(skipped+53, known); place++ {
			want += math.Ldexp(float64(digits.Bit(known-1-place)), skipped-place-1)
		}
		if got := f.Float64(f.TwoOverPi(uint(skipped), skipped)); got != want {
			t.Fatalf("after %d bits: got %x, want %x", skipped, got, want)
		}
	}
}

func TestEnvIsSmall(t *testing.T) {
	if size := unsafe.Sizeof(float.Env{}); size > 400 {
		t.Errorf("an Env takes %d bytes of every wave", size)
	}
}

func BenchmarkSet(b *testing.B) {
	var env float.Env
	for mode := uint32(0); b.Loop(); mode ^= 0x30 {
		env.Set(gfx9, mode)
	}
}

func BenchmarkFma(b *testing.B) {
	env := newEnv(gfx9, 0x3f0)
	for _, format := range []float.Format{float.F16, float.F32, float.F64} {
		f := env.Of(format)
		x := f.FromFloat64(1.1)
		b.Run(format.String(), func(b *testing.B) {
			for b.Loop() {
				f.Fma(x, x, x)
			}
		})
	}
}
