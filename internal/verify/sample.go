package verify

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/tdgen/tdgen/internal/base/float"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/sem/term"
)

var edgeTables sync.Map // by lang.Type

// edgesOf returns the values of a type at which arithmetic tends to go wrong, the simplest first.
func edgesOf(t lang.Type) []uint64 {
	edges, known := edgeTables.Load(t)
	if !known {
		if edges = integerEdges(int(t.Bits)); t.HasArithmetic() {
			edges = floatEdges(t)
		}
		edgeTables.Store(t, edges)
	}
	return edges.([]uint64)
}

func distinct(values []uint64, mask uint64) (kept []uint64) {
	for _, v := range values {
		if !slices.Contains(kept, v&mask) {
			kept = append(kept, v&mask)
		}
	}
	return kept
}

func integerEdges(bits int) []uint64 {
	edges := []uint64{0, 1, 2, 3, math.MaxUint64, math.MaxUint64 - 1, 4, 5, 8, 15, 16, 17, 24, 31, 32, 33, 63, 64}
	for _, width := range []int{8, 16, 24, 32, 64} {
		if sign := uint64(1) << (width - 1); width <= bits {
			edges = append(edges, sign-1, sign, sign+1, 2*sign-1, 2*sign, -sign, -sign-1)
		}
	}
	return distinct(append(edges, 0x5555555555555555, 0x0123456789abcdef), lang.Uint(bits).Mask())
}

var exactEnv = sync.OnceValue(func() *float.Env {
	env := new(float.Env)
	env.Set(float.Processor{}, float.Processor{}.DefaultMode())
	return env
})

func floatBits(t lang.Type, x float64) uint64 {
	return exactEnv().Of(t.Format).Convert(exactEnv().Of(float.F64), math.Float64bits(x))
}

func floatEdges(t lang.Type) (edges []uint64) {
	infinity, normal, one := exponentMask(t), fractionMask(t)+1, floatBits(t, 1)
	var positive []uint64
	for _, x := range []float64{0, 1, 2, 0.5, 1.5, 3, 2.5} {
		positive = append(positive, floatBits(t, x))
	}
	positive = append(positive, infinity, infinity|quietBit(t), infinity|1, infinity|quietBit(t)>>1, infinity|quietBit(t)|quietBit(t)>>2|5,
		1, normal-1, normal, infinity-1, one-1, one+1, floatBits(t, 0.5)-1)
	// Where a conversion to a narrower float or an integer overflows or underflows.
	for _, x := range []float64{0x1p-24, 0x1p-14, 65520, 0x1p15, 0x1p16, 0x1p31, 0x1p32} {
		positive = append(positive, floatBits(t, x))
	}
	for _, bits := range positive {
		edges = append(edges, bits, bits|t.SignBit())
	}
	return distinct(edges, t.Mask())
}

// A sampler draws values for a problem's inputs.
type sampler struct {
	*rand.PCG
	constants []uint64 // those of both sides
}

func (s *sampler) below(n int) int { return int(s.Uint64() >> 32 * uint64(n) >> 32) }

func (s *sampler) oneOf(values []uint64) uint64 { return values[s.below(len(values))] }

// A column is an input, and where its values go.
type column struct {
	*input
	lanes *term.Lanes
	edges []uint64
}

// draw returns a value for the column at an index. It may be like one of the other values in its lane.
func (s *sampler) draw(columns []column, at, lane int) uint64 {
	c := &columns[at]
	switch kind := s.below(16); {
	case kind < 5:
		return s.oneOf(c.edges)
	case kind < 6 && len(s.constants) > 0:
		return s.oneOf(s.constants) + [...]uint64{0, 0, 1, math.MaxUint64}[s.below(4)]
	case kind < 8 && len(columns) > 1:
		other := columns[s.below(len(columns))].lanes[lane]
		return [...]uint64{other, other, other + 1, other - 1, ^other, -other, other ^ c.typ.SignBit(), other ^ 1<<s.below(int(c.typ.Bits))}[s.below(8)]
	case kind < 10:
		return s.Uint64()
	case c.typ.HasArithmetic():
		return s.number(c.typ)
	}
	return s.integer(int(c.typ.Bits))
}

// number returns a float of a size at which rounding shows, often with few bits, so that there are ties.
func (s *sampler) number(t lang.Type) uint64 {
	fraction := term.FractionBits(t)
	spread := [...]int{2, 4, 14, 40, 160}[s.below(5)]
	bits := floatBits(t, 1) + uint64(s.below(2*spread)-spread)<<fraction
	switch s.below(4) {
	case 0:
		return floatBits(t, float64(s.below(17)-8))
	case 1:
		bits |= s.Uint64() & fractionMask(t) &^ (1<<s.below(fraction+1) - 1)
		bits += uint64(s.below(3) - 1)
	default:
		bits |= s.Uint64() & fractionMask(t)
	}
	return bits ^ s.Uint64()&t.SignBit()
}

var partsOfIntegers = [65][]lang.Type{
	16: {lang.F16, lang.Uint(8)},
	32: {lang.F32, lang.F16, lang.F16, lang.BF16, lang.U16, lang.Uint(8)},
	64: {lang.F64, lang.U32},
}

func (s *sampler) integer(bits int) uint64 {
	power := uint64(1) << s.below(bits)
	switch s.below(8) {
	case 0, 1:
		return uint64(s.below(bits + 2)) // such as the count of a shift
	case 2:
		return power + uint64(s.below(3)-1)
	case 3:
		return -uint64(s.below(70))
	case 4:
		return s.Uint64() & (power - 1)
	case 5:
		return -(s.Uint64() & (power - 1))
	}
	// An integer may hold floats, or narrower integers.
	parts := partsOfIntegers[bits]
	if parts == nil {
		return s.Uint64()
	}
	var v uint64
	t := parts[s.below(len(parts))]
	for offset := 0; offset < bits; offset += int(t.Bits) {
		part := s.oneOf(edgesOf(t))
		if t.HasArithmetic() && s.below(2) == 0 {
			part = s.number(t)
		}
		v |= part & t.Mask() << offset
	}
	return v
}
