package semtest

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tdgen/tdgen/gen/isa"
)

// A divider runs the instructions that LLVM emits for a division, on a wave's worth of values.
type divider struct {
	format
	t      *testing.T
	suffix string
	calls  map[string]floatCall
}

func (d *divider) call(op string) floatCall {
	if _, ok := d.calls[op]; !ok {
		d.calls[op] = newFloatCall(d.t, floatGFX942, op+"_"+d.suffix, keepingMode)
	}
	return d.calls[op]
}

func (d *divider) run(op string, sources ...[]uint64) (results []uint64) {
	c := d.call(op)
	for i, source := range sources {
		for lane, v := range source {
			c.Set(floatSources[i], lane, v)
		}
	}
	c.MustRun()
	for lane := range sources[0] {
		results = append(results, c.Get("d", lane))
	}
	return results
}

func (d *divider) divide(numerators, denominators []uint64) []uint64 {
	ones := slices.Repeat([]uint64{d.FromFloat64(1)}, len(numerators))
	denominator := d.run("v_div_scale", denominators, denominators, numerators)
	numerator := d.run("v_div_scale", numerators, denominators, numerators)
	scale := d.call("v_div_scale")
	d.call("v_div_fmas").Wave.SetSpecial64(isa.VCCLo, uint64(*scale.Word("flag", 0, 1))<<32|uint64(*scale.Word("flag", 0, 0)))

	negated := slices.Clone(denominator)
	for lane := range negated {
		negated[lane] ^= 1 << (d.width() - 1)
	}
	reciprocal := d.run("v_rcp", denominator)
	reciprocal = d.run("v_fma", d.run("v_fma", negated, reciprocal, ones), reciprocal, reciprocal)
	quotient := d.run("v_mul", numerator, reciprocal)
	quotient = d.run("v_fma", d.run("v_fma", negated, quotient, numerator), reciprocal, quotient)
	quotient = d.run("v_div_fmas", d.run("v_fma", negated, quotient, numerator), reciprocal, quotient)
	return d.run("v_div_fixup", quotient, denominators, numerators)
}

func TestDivisionIsCorrectlyRounded(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, suffix := range []string{"f32", "f64"} {
		d := divider{formatNamed(suffix), t, suffix, map[string]floatCall{}}
		rows := everyRow(d.edges(), d.edges())
		for range 40000 {
			// Shifting right makes denormals common, and inverting the largest numbers.
			draw := func() uint64 {
				v := random.Uint64() >> (64 - d.width()) >> (random.IntN(4) / 3 * random.IntN(d.width()))
				return v ^ uint64(random.IntN(8)/7)*(d.FromFloat64(math.Inf(1))-1)
			}
			rows = append(rows, []uint64{draw(), draw()})
		}
		for batch := range slices.Chunk(rows, 64) {
			var numerators, denominators []uint64
			for _, row := range batch {
				numerators, denominators = append(numerators, row[0]), append(denominators, row[1])
			}
			for lane, got := range d.divide(numerators, denominators) {
				// A double has enough bits for an f32 quotient to be rounded twice.
				if want := d.FromFloat64(d.Float64(numerators[lane]) / d.Float64(denominators[lane])); !d.same(got, want) {
					t.Fatalf("%s: %#x / %#x = %#x, want %#x", suffix, numerators[lane], denominators[lane], got, want)
				}
			}
		}
	}
}

// An f16 is divided in f32, and only needs fixing up.
func TestHalfDivisionFixup(t *testing.T) {
	f := formatNamed("f16")
	for _, op := range spellings("v_div_fixup{,_legacy}_f16") {
		var rows [][]uint64
		for _, row := range everyRow(f.edges(), f.edges()) {
			guess := math.Abs(f.Float64(row[1]) / f.Float64(row[0]))
			if product := f.Float64(row[0]) * f.Float64(row[1]); product == 0 || math.IsNaN(product-product) {
				guess = 7 // which must not matter
			}
			rows = append(rows, []uint64{f.FromFloat64(guess), row[0], row[1]})
		}
		c := newFloatCall(t, floatGFX942, op, keepingMode)
		c.each(rows, func(row []uint64, lane int) {
			if got, want := c.Get("d", lane), f.FromFloat64(f.Float64(row[2])/f.Float64(row[1])); !f.same(got, want) {
				t.Errorf("%s(%#x) = %#x, want %#x", op, row, got, want)
			}
		})
	}
}
