package semtest

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A numberType is a float or an integer type, seen through float64.
type numberType struct {
	lang.Type
	format
}

func numberTypeNamed(name string) numberType {
	t, _ := lang.ParseType(name)
	return numberType{t, formatNamed(name)}
}

func (n numberType) decode(v uint64) float64 {
	if n.IsFloat() {
		return n.Float64(v)
	}
	return float64(n.Extend(v))
}

func (n numberType) encode(x float64) uint64 {
	if n.IsFloat() {
		return n.FromFloat64(x)
	}
	if math.IsNaN(x) {
		return 0
	}
	smallest, largest := n.Limits()
	return uint64(int64(max(n.decode(smallest), min(x, n.decode(largest))))) & n.Mask()
}

func (n numberType) samples() []uint64 {
	if !n.IsFloat() {
		return []uint64{0, 1, 2049, 2051, n.Mask(), n.SignBit(), n.SignBit() - 1, 0x1000001 & n.Mask(), 0xfefffffd & n.Mask()}
	}
	values := n.edges()
	for _, x := range []float64{0.49999997, -0.50000006, 1.5, -2.5, 8388609, 65519, 65520, 65536, -32769, 0x1p31, -0x1p31, 0x1p32, 1e-7} {
		values = append(values, n.FromFloat64(x))
	}
	return values
}

func TestFloatConversions(t *testing.T) {
	unchanged := func(x float64) float64 { return x }
	nanSaturates := func(x float64) float64 { return map[bool]float64{true: math.Inf(-1), false: x}[math.IsNaN(x)] }
	half := formatNamed("f16")
	for _, test := range []struct {
		ops   string // that end in the result's type and the source's
		value func(float64) float64
	}{
		{"{v,s}_cvt_{f32_i32,f32_u32,i32_f32,u32_f32,f16_f32,f32_f16} v_cvt_{f64_i32,f64_u32,i32_f64,u32_f64,f32_f64,f64_f32}", unchanged},
		{"v_cvt_{f16_i16,f16_u16,i16_f16,u16_f16,f32_bf16} v_cvt_pk_{i16,u16,f16,bf16}_f32", unchanged},
		// The NaN among the samples is negative.
		{"v_cvt_flr_i32_f32", func(x float64) float64 { return math.Floor(nanSaturates(x)) }},
		{"v_cvt_rpi_i32_f32", func(x float64) float64 { return math.Floor(nanSaturates(x) + 0.5) }},
		{"v_cvt_norm_i16_f16 v_cvt_pknorm_i16_f{16,32}", func(x float64) float64 { return math.Round(max(-1, x) * 32767) }},
		{"v_cvt_norm_u16_f16 v_cvt_pknorm_u16_f{16,32}", func(x float64) float64 { return math.Round(x * 65535) }},
		{"v_cvt_pkrtz_f16_f32 s_cvt_pk_rtz_f16_f32", func(x float64) float64 {
			if math.Abs(half.round(x)) > math.Abs(x) {
				return half.Float64(half.FromFloat64(x) - 1)
			}
			return x
		}},
	} {
		for _, op := range spellings(test.ops) {
			toName, fromName := lastWords(op)
			to, from := numberTypeNamed(toName), numberTypeNamed(fromName)
			columns := [][]uint64{from.samples()}
			if strings.Contains(op, "_pk") {
				columns = slices.Repeat(columns, 2)
			}
			c := newFloatCall(t, floatGFX12, op, keepingMode)
			c.each(everyRow(columns...), func(row []uint64, lane int) {
				for i, source := range row {
					got, want := c.element("d", lane, i, int(to.Bits)), to.encode(test.value(from.decode(source)))
					if got != want && (!to.IsFloat() || !to.same(got, want)) {
						t.Fatalf("%s(%#x) = %#x in element %d, want %#x", op, row, got, i, want)
					}
				}
			})
		}
	}
}

// A scaledForm says where a conversion of small floats has its operands.
type scaledForm struct {
	ops     string // that end in the result's type and the source's
	count   int
	sources string // the operands that hold the values, one after the other
	scale   string
	random  string
}

var smallFloatForms = []scaledForm{
	{"v_cvt_{f32,f16}_{fp8,bf8}", 1, "a", "", ""},
	{"v_cvt_pk_{f32,f16}_{fp8,bf8} v_cvt_pk_{fp8,bf8}_f16", 2, "a", "", ""},
	{"v_cvt_pk_{fp8,bf8}_f32", 2, "ab", "", ""},
	{"v_cvt_sr_{fp8,bf8}_{f32,f16} v_cvt_sr_{f16,bf16}_f32", 1, "a", "", "b"},
	{"v_cvt_sr_pk_{f16,bf16}_f32", 2, "ab", "", "c"},

	{"v_cvt_scalef32_{f32,f16}_{fp8,bf8}", 1, "a", "b", ""},
	{"v_cvt_scalef32_pk_{f32,f16,bf16}_{fp8,bf8,fp4} v_cvt_scalef32_pk_{fp8,bf8,fp4}_{f16,bf16}", 2, "a", "b", ""},
	{"v_cvt_scalef32_pk_{fp8,bf8,fp4}_f32", 2, "ab", "c", ""},
	{"v_cvt_scalef32_sr_{fp8,bf8}_{f32,f16,bf16}", 1, "a", "c", "b"},
	{"v_cvt_scalef32_sr_pk_fp4_{f32,f16,bf16}", 2, "a", "c", "b"},
	{"v_cvt_scalef32_pk32_{f32,f16,bf16}_{fp6,bf6} v_cvt_scalef32_pk32_{fp6,bf6}_{f32,f16,bf16}", 32, "a", "b", ""},
	{"v_cvt_scalef32_sr_pk32_{fp6,bf6}_{f32,f16,bf16}", 32, "a", "c", "b"},
	{"v_cvt_scalef32_2xpk16_{fp6,bf6}_f32", 32, "ab", "c", ""},

	{"v_cvt_scale_pk8_{f32,f16,bf16}_{fp8,bf8,fp4} v_cvt_scalef32_pk8_{fp8,bf8,fp4}_{f32,f16,bf16}", 8, "a", "b", ""},
	{"v_cvt_scale_pk16_{f32,f16,bf16}_{fp6,bf6} v_cvt_scalef32_pk16_{fp6,bf6}_{f32,f16,bf16}", 16, "a", "b", ""},
	{"v_cvt_scalef32_sr_pk8_{fp8,bf8,fp4}_{f32,f16,bf16}", 8, "a", "c", "b"},
	{"v_cvt_scalef32_sr_pk16_{fp6,bf6}_{f32,f16,bf16}", 16, "a", "c", "b"},
}

// randomFractions returns what a stochastic conversion adds to each value, in last places.
func randomFractions(op string, seed uint32, count int) (fractions []float64) {
	byHalves := strings.Contains(op, "_pk8_") || strings.Contains(op, "_pk16_") || strings.HasPrefix(op, "v_cvt_sr_pk_")
	for len(fractions) < count {
		if byHalves {
			fractions = append(fractions, float64(uint16(seed))/0x1p16, float64(seed>>16)/0x1p16)
		} else {
			fractions = append(fractions, float64(seed)/0x1p32)
		}
		seed = seed<<1 ^ seed>>31*197
	}
	return fractions
}

// Narrowing starts from values that lie a quarter, a half or three quarters of
// the way between two of the results, so the right one follows from their codes.
func TestSmallFloatConversions(t *testing.T) {
	const lanes, seed = 32, 0x9e3779b9
	for _, form := range smallFloatForms {
		for _, op := range spellings(form.ops) {
			toName, fromName := lastWords(op)
			to, from := formatNamed(toName), formatNamed(fromName)
			c := newFloatCall(t, floatGFX1250, op, keepingMode)
			power := 0
			if form.scale != "" {
				power = -3
			}
			var wants [lanes][]uint64
			for lane := range lanes {
				random := uint32(seed * uint64(lane+1))
				fractions := randomFractions(op, random, form.count)
				for i := range form.count {
					var source, want uint64
					if n := uint64(lane*form.count+i) * 37; to.width() > from.width() {
						source = n % (1 << from.width())
						want = to.FromFloat64(math.Ldexp(from.Float64(source), power))
					} else {
						source, want = narrowingCase(to, from, n, -power, form.random != "", fractions[i])
					}
					operand := form.sources[i%len(form.sources):][:1]
					c.setElement(operand, lane, i/len(form.sources), from.width(), source)
					wants[lane] = append(wants[lane], want)
				}
				if form.random != "" {
					c.Set(form.random, lane, uint64(random))
				}
				if strings.HasPrefix(op, "v_cvt_scale_") {
					c.Set(form.scale, lane, 0x01010101*uint64(127+power))
				} else if form.scale != "" {
					c.Set(form.scale, lane, uint64(math.Float32bits(-0.1875))) // only its exponent counts
				}
			}
			c.MustRun()
			for lane, row := range wants {
				for i, want := range row {
					if got := c.element("d", lane, i, to.width()); !to.same(got, want) {
						t.Fatalf("%s: lane %d, element %d is %#x, want %#x", op, lane, i, got, want)
					}
				}
			}
		}
	}
}

// narrowingCase returns the n'th source, which is converted after it is multiplied by 2^power, and the result.
func narrowingCase(to, from format, n uint64, power int, stochastic bool, random float64) (source, want uint64) {
	// The codes below these are finite and, scaled, are neither too small nor too large for an f16.
	lowest, limit := uint64(0), to.FromFloat64(6)
	if to.width() >= 8 {
		lowest, limit = to.FromFloat64(0x1p-9), to.FromFloat64(448)
	}
	code, quarters, negative := lowest+n%(limit-lowest), n/5%4, n/3%2
	low, high := to.Float64(code), to.Float64(code+1)
	fraction := float64(quarters) / 4
	source = from.FromFloat64(math.Ldexp(low+fraction*(high-low), -power))
	if stochastic && fraction+random >= 1 || !stochastic && (quarters == 3 || quarters == 2 && code%2 == 1) {
		code++
	}
	return source | negative<<(from.width()-1), code | negative<<(to.width()-1)
}

// The rows are CDNA5's tables: for each scale_sel, whether the upper lanes hold
// the scales, and the byte for the lower lanes and for the upper ones.
func TestSharedScales(t *testing.T) {
	narrower := [][3]int{{0, 0, 1}, {1, 0, 1}, {0, 2, 3}, {1, 2, 3}, {0, 0, 2}, {1, 0, 2}, {0, 1, 3}, {1, 1, 3}}
	eightBit := [][3]int{{0, 0, 0}, {1, 0, 0}, {0, 2, 2}, {1, 2, 2}, {0, 1, 1}, {1, 1, 1}, {0, 3, 3}, {1, 3, 3}, {0, 0, 1}}
	for small, table := range map[string][][3]int{"fp4": narrower, "fp8": eightBit} {
		for sel, row := range table {
			c := newFloatCall(t, floatGFX1250, "v_cvt_scale_pk8_f32_"+small, keepingMode)
			c.Field("scale_sel", int64(sel))
			for lane := range 32 {
				c.Set("a", lane, formatNamed(small).FromFloat64(1))
				c.Set("b", lane, 0x04030201+0x04040404*uint64(lane))
			}
			c.MustRun()
			for lane := range 32 {
				holder := lane%16 + 16*row[0]
				if got, want := c.element("d", lane, 0, 32)>>23, uint64(4*holder+row[1+lane/16]+1); got != want {
					t.Fatalf("%s, scale_sel %d: lane %d took scale %d, want %d", small, sel, lane, got, want)
				}
			}
		}
	}
}
