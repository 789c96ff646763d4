package semtest

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/internal/optest"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/float"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// The float tests compute in float64, and use the float package, which is held
// to math/big, only to decode and to round.

// The processors of the float tests, with the features that their guards ask for.
var (
	floatGFX8    = optest.Processor{Gen: 8, Features: []string{"trig-reduced-range"}}
	floatGFX942  = optest.Processor{Gen: 9, Features: []string{"gfx940-insts"}}
	floatGFX950  = optest.Processor{Gen: 9, Features: []string{"gfx940-insts", "gfx950-insts"}}
	floatGFX11   = optest.Processor{Gen: 11}
	floatGFX12   = optest.Processor{Gen: 12}
	floatGFX1250 = optest.Processor{Gen: 12, Lanes: 32, Features: []string{"gfx1250-insts", "fp8e5m3-insts"}}
)

const (
	keepingMode    = 0x3f0 // denormals, IEEE and DX10_CLAMP
	flushingMode   = 0x300
	saturatingMode = 1<<23 | keepingMode // FP16_OVFL
)

// A format is a float type, rounding to nearest even and keeping denormals.
type format struct{ *float.Arithmetic }

func formatNamed(name string) format {
	t, _ := lang.ParseType(name)
	env := new(float.Env)
	env.Set(float.Processor{Generation: 12}, keepingMode)
	return format{env.Of(t.Format)}
}

func (f format) width() int              { return f.Format().Bits() }
func (f format) round(x float64) float64 { return f.Float64(f.FromFloat64(x)) }

func (f format) flush(x float64) float64 { return f.Float64(f.Format().Flush(f.FromFloat64(x))) }

// edges returns the values at which operations are apt to go wrong.
func (f format) edges() []uint64 {
	one, infinity, sign := f.FromFloat64(1), f.FromFloat64(math.Inf(1)), uint64(1)<<(f.width()-1)
	smallestNormal := infinity & -infinity
	values := []uint64{1, sign | (smallestNormal - 1), smallestNormal, sign | smallestNormal, one + 1, sign | (one - 1), infinity - 1}
	for _, x := range []float64{0, math.Copysign(0, -1), 0.25, 0.5, -0.5, 1, -1.5, 2.5, 3.14159, -300.7, 40000, -3e9, math.Inf(1), math.Inf(-1), math.NaN()} {
		values = append(values, f.FromFloat64(x))
	}
	return values
}

// same reports whether two patterns are equal, or both NaNs.
func (f format) same(a, b uint64) bool {
	return a == b || math.IsNaN(f.Float64(a)) && math.IsNaN(f.Float64(b))
}

// A floatCall is a call whose operands are seen as arrays of elements.
type floatCall struct{ *optest.Call }

func newFloatCall(t *testing.T, p optest.Processor, op string, mode uint32) floatCall {
	t.Helper()
	c := optest.New(t, p, operations, isa.Op(op))
	c.Wave.SetModeRegister(mode)
	return floatCall{c}
}

// pieces yields the parts of an element that lie in different registers: the
// register, where the part starts in it and in the element, and its mask.
func (c floatCall) pieces(name string, lane, index, width int, yield func(word *uint32, inWord, inElement int, mask uint64)) {
	for done := 0; done < width; {
		at := index*width + done
		size := min(width-done, 32-at%32)
		yield(c.Word(name, lane, at/32), at%32, done, 1<<size-1)
		done += size
	}
}

func (c floatCall) setElement(name string, lane, index, width int, v uint64) {
	c.pieces(name, lane, index, width, func(word *uint32, inWord, inElement int, mask uint64) {
		*word = *word&^uint32(mask<<inWord) | uint32(v>>inElement&mask<<inWord)
	})
}

func (c floatCall) element(name string, lane, index, width int) (v uint64) {
	c.pieces(name, lane, index, width, func(word *uint32, inWord, inElement int, mask uint64) {
		v |= uint64(*word) >> inWord & mask << inElement
	})
	return v
}

var floatSources = []string{"a", "b", "c"}

// each runs the call on every row of sources, as many at once as there are
// lanes, so that neighbours take different branches.
func (c floatCall) each(rows [][]uint64, check func(row []uint64, lane int)) {
	lanes := 32
	if c.Definition.Scope == lang.Scalar {
		lanes = 1
	}
	for batch := range slices.Chunk(rows, lanes) {
		for lane, row := range batch {
			for i, v := range row {
				c.Set(floatSources[i], lane, v)
			}
		}
		c.MustRun()
		for lane, row := range batch {
			check(row, lane)
		}
	}
}

// everyRow returns all rows that take one value from each column.
func everyRow(columns ...[]uint64) [][]uint64 {
	rows := [][]uint64{nil}
	for _, column := range columns {
		var longer [][]uint64
		for _, row := range rows {
			for _, v := range column {
				longer = append(longer, append(slices.Clip(row), v))
			}
		}
		rows = longer
	}
	return rows
}

// spellings expands alternatives: "v_{min,max}_f32 s_min_f32" is three names.
func spellings(patterns string) (names []string) {
	for pattern := range strings.FieldsSeq(patterns) {
		before, rest, hasChoice := strings.Cut(pattern, "{")
		if !hasChoice {
			names = append(names, pattern)
			continue
		}
		choices, after, _ := strings.Cut(rest, "}")
		for choice := range strings.SplitSeq(choices, ",") {
			names = append(names, spellings(before+choice+after)...)
		}
	}
	return names
}

// lastWords returns the last two words of an operation's name, which are usually types.
func lastWords(op string) (second, last string) {
	words := strings.Split(op, "_")
	return words[len(words)-2], words[len(words)-1]
}
