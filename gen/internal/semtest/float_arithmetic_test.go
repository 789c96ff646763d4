package semtest

import (
	"math"
	"slices"
	"testing"

	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A floatFormula is what operations compute whose operands all have the type that ends their name.
type floatFormula struct {
	ops     string
	sources int
	value   func(f format, a, b, c float64) float64
}

func ofOne(ops string, value func(a float64) float64) floatFormula {
	return floatFormula{ops, 1, func(_ format, a, _, _ float64) float64 { return value(a) }}
}

func ofTwo(ops string, value func(a, b float64) float64) floatFormula {
	return floatFormula{ops, 2, func(_ format, a, b, _ float64) float64 { return value(a, b) }}
}

func nested(ops string, inner, outer func(a, b float64) float64) floatFormula {
	return floatFormula{ops, 3, func(_ format, a, b, c float64) float64 { return outer(inner(a, b), c) }}
}

func goMin(a, b float64) float64 { return min(a, b) }
func goMax(a, b float64) float64 { return max(a, b) }

func skippingNaNs(choose func(a, b float64) float64) func(a, b float64) float64 {
	return func(a, b float64) float64 {
		switch {
		case math.IsNaN(a):
			return b
		case math.IsNaN(b):
			return a
		}
		return choose(a, b)
	}
}

var minNumber, maxNumber = skippingNaNs(goMin), skippingNaNs(goMax)

func dx9Product(a, b float64) float64 {
	if a == 0 || b == 0 {
		return 0
	}
	return a * b
}

// fusedOnce is a×b + c for a later rounding to f: an inexact sum is made odd, so that it is no tie.
func fusedOnce(f format, a, b, c float64) float64 {
	sum := math.FMA(a, b, c)
	if f.width() == 64 || math.IsNaN(sum-sum) {
		return sum
	}
	product := a * b
	lost := c - (sum - product)
	if math.Abs(c) > math.Abs(product) {
		lost = product - (sum - c)
	}
	if lost != 0 && math.Float64bits(sum)&1 == 0 {
		return math.Nextafter(sum, lost*math.Inf(1))
	}
	return sum
}

func unfused(f format, a, b, c float64) float64 {
	return f.flush(f.flush(f.flush(a)*f.flush(b)) + f.flush(c))
}

// cubeFace returns the face that (x, y, z) points at, the coordinates on it, and twice the major axis.
func cubeFace(f format, x, y, z float64) [4]float64 {
	fx, fy, fz := f.flush(x), f.flush(y), f.flush(z)
	onZ := math.Abs(fz) >= math.Abs(fx) && math.Abs(fz) >= math.Abs(fy)
	onY := math.Abs(fy) >= math.Abs(fx)
	switch {
	case onZ && fz < 0:
		return [4]float64{5, -x, -y, 2 * fz}
	case onZ:
		return [4]float64{4, x, -y, math.Abs(2 * fz)}
	case onY && fy < 0:
		return [4]float64{3, x, -z, 2 * fy}
	case onY:
		return [4]float64{2, x, z, math.Abs(2 * fy)}
	case fx < 0:
		return [4]float64{1, z, -y, 2 * fx}
	}
	return [4]float64{0, -z, -y, math.Abs(2 * fx)}
}

var exactFormulas = []floatFormula{
	ofTwo("{v,s}_add_f{16,32} v_add_f64 v_pk_add_{f16,bf16,f32,f64}", func(a, b float64) float64 { return a + b }),
	ofTwo("{v,s}_mul_f{16,32} v_mul_f64 v_pk_mul_{f16,bf16,f32,f64}", func(a, b float64) float64 { return a * b }),
	ofTwo("{v,s}_sub_f{16,32}", func(a, b float64) float64 { return a - b }),
	ofTwo("v_subrev_f{16,32}", func(a, b float64) float64 { return b - a }),
	{"v_fma{,c,ak,mk}_f{16,32,64} s_fma{c,ak,mk}_f32 {s_fmac,v_fma_legacy,v_pk_fmac}_f16 v_pk_fma_{f16,bf16,f32,f64}", 3, fusedOnce},
	{"v_ma{d,c,dak,dmk}_f{16,32} v_mad_legacy_f16", 3, unfused},

	ofTwo("v_mul_legacy_f32", dx9Product),
	{"v_fma{,c}_legacy_f32", 3, func(f format, a, b, c float64) float64 {
		return f.flush(fusedOnce(f, dx9Product(f.flush(a), f.flush(b)), 1, f.flush(c)))
	}},
	{"v_ma{d,c}_legacy_f32", 3, func(f format, a, b, c float64) float64 { return unfused(f, dx9Product(f.flush(a), f.flush(b)), 1, c) }},
	{"v_mullit_f32", 3, func(_ format, a, b, c float64) float64 {
		if b <= -math.MaxFloat32 || c <= 0 || math.IsNaN(b) || math.IsNaN(c) {
			return -math.MaxFloat32
		}
		return dx9Product(a, b)
	}},

	ofTwo("{v,s}_min_f{16,32} v_min{,_num}_f64 v_pk_min_{f16,num_bf16,num_f64}", minNumber),
	ofTwo("{v,s}_max_f{16,32} v_max{,_num}_f64 v_pk_max_{f16,num_bf16,num_f64}", maxNumber),
	ofTwo("{v,s}_minimum_f{16,32} v_minimum_f64 v_pk_minimum_f16", goMin),
	ofTwo("{v,s}_maximum_f{16,32} v_maximum_f64 v_pk_maximum_f16", goMax),
	nested("v_min3_f{16,32} v_pk_min3_num_f16", minNumber, minNumber),
	nested("v_max3_f{16,32} v_pk_max3_num_f16", maxNumber, maxNumber),
	nested("v_minmax_f{16,32}", minNumber, maxNumber),
	nested("v_maxmin_f{16,32}", maxNumber, minNumber),
	nested("v_minimum3_f{16,32} v_pk_minimum3_f16", goMin, goMin),
	nested("v_maximum3_f{16,32} v_pk_maximum3_f16", goMax, goMax),
	nested("v_minimummaximum_f{16,32}", goMin, goMax),
	nested("v_maximumminimum_f{16,32}", goMax, goMin),
	{"v_med3_f{16,32}", 3, func(_ format, a, b, c float64) float64 {
		if math.IsNaN(max(a, b, c)) {
			return minNumber(minNumber(a, b), c)
		}
		return min(max(a, b), max(b, c), max(a, c))
	}},
	ofTwo("v_min_legacy_f32", func(a, b float64) float64 { return map[bool]float64{true: a, false: b}[a < b] }),
	ofTwo("v_max_legacy_f32", func(a, b float64) float64 { return map[bool]float64{true: a, false: b}[a >= b] }),

	ofOne("{v,s}_floor_f{16,32} v_floor_f64", math.Floor),
	ofOne("{v,s}_ceil_f{16,32} v_ceil_f64", math.Ceil),
	ofOne("{v,s}_trunc_f{16,32} v_trunc_f64", math.Trunc),
	ofOne("{v,s}_rndne_f{16,32} v_rndne_f64", math.RoundToEven),
	{"v_fract_f{16,32,64}", 1, func(f format, a, _, _ float64) float64 {
		return min(a-math.Floor(a), f.Float64(f.FromFloat64(1)-1))
	}},
	ofOne("v_frexp_mant_f{16,32,64}", func(a float64) float64 {
		mantissa, _ := math.Frexp(a)
		return mantissa
	}),

	{"v_cubeid_f32", 3, func(f format, a, b, c float64) float64 { return cubeFace(f, a, b, c)[0] }},
	{"v_cubesc_f32", 3, func(f format, a, b, c float64) float64 { return cubeFace(f, a, b, c)[1] }},
	{"v_cubetc_f32", 3, func(f format, a, b, c float64) float64 { return cubeFace(f, a, b, c)[2] }},
	{"v_cubema_f32", 3, func(f format, a, b, c float64) float64 { return cubeFace(f, a, b, c)[3] }},
}

// check compares each operation with the formula on every row of edge values.
func (formula floatFormula) check(t *testing.T, agrees func(f format, got uint64, want float64) bool) {
	t.Helper()
	for _, op := range spellings(formula.ops) {
		_, suffix := lastWords(op)
		f, c := formatNamed(suffix), newFloatCall(t, floatGFX12, op, keepingMode)
		rows := everyRow(slices.Repeat([][]uint64{f.edges()}, formula.sources)...)
		verify := func(row []uint64, got uint64) {
			var x [3]float64
			for i, v := range row {
				x[i] = f.Float64(v)
			}
			if want := formula.value(f, x[0], x[1], x[2]); !agrees(f, got, want) {
				t.Fatalf("%s(%#x) = %#x, want %#x", op, row, got, f.FromFloat64(want))
			}
		}
		if c.Definition.Scope != lang.Packed {
			c.each(rows, func(row []uint64, lane int) { verify(row, c.Get("d", lane)) })
			continue
		}
		// A packed operation takes two rows in each lane.
		for batch := range slices.Chunk(rows, 128) {
			for n, row := range batch {
				for i, v := range row {
					c.setElement(floatSources[i], n/2, n%2, f.width(), v)
				}
			}
			c.MustRun()
			for n, row := range batch {
				verify(row, c.element("d", n/2, n%2, f.width()))
			}
		}
	}
}

func TestFloatArithmetic(t *testing.T) {
	for _, formula := range exactFormulas {
		formula.check(t, func(f format, got uint64, want float64) bool { return f.same(got, f.FromFloat64(want)) })
	}
}

func TestFloatFunctions(t *testing.T) {
	rcp := func(a float64) float64 { return 1 / a }
	rsq := func(a float64) float64 { return 1 / math.Sqrt(a) }
	exp := func(a float64) float64 { return math.Exp(a * math.Ln2) }
	log := func(a float64) float64 { return math.Log(a) / math.Ln2 }
	// flushing has no denormals, and gives this magnitude in place of an infinity.
	flushing := func(ops string, value func(float64) float64, infinite float64) floatFormula {
		return floatFormula{ops, 1, func(f format, a, _, _ float64) float64 {
			result := f.flush(value(f.flush(a)))
			if f.width() == 64 {
				result = value(a)
			}
			if math.IsInf(result, 0) {
				return math.Copysign(infinite, result)
			}
			return result
		}}
	}
	infinity := math.Inf(1)
	for _, formula := range []floatFormula{
		ofOne("v_{,s_}rcp_f16 v_rcp_{bf16,f64}", rcp), flushing("v_{,s_}rcp_f32 v_rcp_iflag_f32", rcp, infinity),
		ofOne("v_{,s_}rsq_f16 v_rsq_{bf16,f64}", rsq), flushing("v_{,s_}rsq_f32", rsq, infinity),
		ofOne("v_{,s_}sqrt_f16 v_sqrt_{bf16,f64}", math.Sqrt), flushing("v_{,s_}sqrt_f32", math.Sqrt, infinity),
		ofOne("v_{,s_}exp_f16 v_exp_bf16", exp), flushing("v_{,s_}exp_f32 v_exp_legacy_f32", exp, infinity),
		ofOne("v_{,s_}log_f16 v_log_bf16", log), flushing("v_{,s_}log_f32 v_log_legacy_f32", log, infinity),
		flushing("v_rcp_clamp_f32", rcp, math.MaxFloat32), flushing("v_rcp_clamp_f64", rcp, math.MaxFloat64),
		flushing("v_rsq_clamp_f32", rsq, math.MaxFloat32), flushing("v_rsq_clamp_f64", rsq, math.MaxFloat64),
		flushing("v_log_clamp_f32", log, math.MaxFloat32),
		flushing("v_rcp_legacy_f32", rcp, 0), flushing("v_rsq_legacy_f32", rsq, 0),
		ofOne("v_tanh_{f16,bf16,f32}", math.Tanh),
		ofOne("v_sin_{f16,bf16,f32}", func(a float64) float64 {
			if a != 0 && math.Mod(a, 1) == 0 {
				return 0 // even for a negative a
			}
			return math.Sin(2 * math.Pi * math.Mod(a, 1))
		}),
		ofOne("v_cos_{f16,bf16,f32}", func(a float64) float64 { return math.Cos(2 * math.Pi * math.Mod(a, 1)) }),
	} {
		formula.check(t, func(f format, got uint64, want float64) bool {
			rounded := f.FromFloat64(want)
			withinUlp := f.Float64(got) != 0 && !math.IsInf(want, 0) && got-rounded+1 <= 2
			// Go's π is not exact, so its sines miss zero.
			exactZero := got == 0 && 1e-17 < math.Abs(want) && math.Abs(want) < 1e-15
			return f.same(got, rounded) || withinUlp || exactZero
		})
	}
}

func TestFloatExponents(t *testing.T) {
	for _, op := range spellings("v_frexp_exp_{i16_f16,i32_f32,i32_f64}") {
		_, suffix := lastWords(op)
		f, c := formatNamed(suffix), newFloatCall(t, floatGFX12, op, keepingMode)
		c.each(everyRow(f.edges()), func(row []uint64, lane int) {
			if _, want := math.Frexp(f.Float64(row[0])); int16(c.Get("d", lane)) != int16(want) {
				t.Errorf("%s(%#x) = %#x, want %d", op, row, c.Get("d", lane), want)
			}
		})

		var powers []uint64
		for _, power := range []int32{0, 1, -1, -11, 24, -149, 300, -1074, 2000, math.MinInt16} {
			powers = append(powers, uint64(uint32(power)))
		}
		c = newFloatCall(t, floatGFX12, "v_ldexp_"+suffix, keepingMode)
		c.each(everyRow(f.edges(), powers), func(row []uint64, lane int) {
			if got, want := c.Get("d", lane), f.FromFloat64(math.Ldexp(f.Float64(row[0]), int(int32(row[1])))); !f.same(got, want) {
				t.Errorf("v_ldexp_%s(%#x) = %#x, want %#x", suffix, row, got, want)
			}
		})
	}
}
