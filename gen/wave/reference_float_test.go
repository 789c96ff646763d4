package wave_test

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/testkit/lanetest"
)

func (m machine) ieee() bool { return m.generation < 12 && m.mode>>9&1 == 1 }

// controls returns MODE's fields for a type.
func (m machine) controls(typ string) (rounding big.RoundingMode, keepsInput, keepsOutput bool) {
	if typ == "bf16" {
		return big.ToNearestEven, true, true
	}
	fields := m.mode >> (2 * bit(typ != "f32"))
	modes := []big.RoundingMode{big.ToNearestEven, big.ToPositiveInf, big.ToNegativeInf, big.ToZero}
	return modes[fields&3], fields>>4&1 == 1, fields>>5&1 == 1
}

func (m machine) input(typ string, v uint64) float64 {
	f := lanetest.Formats[typ]
	if _, keeps, _ := m.controls(typ); !keeps {
		v = f.Flush(v)
	}
	return f.Value(v)
}

func (m machine) output(typ string, x *big.Float) uint64 {
	f := lanetest.Formats[typ]
	rounding, _, keeps := m.controls(typ)
	v := f.Round(x, rounding)
	if f.Bits == 16 && m.mode>>23&1 == 1 && !x.IsInf() && v&^f.Sign() == f.Infinity() {
		v--
	}
	// Doubled, a number just below the normal ones is rounded at full precision.
	if doubled := f.Round(new(big.Float).SetMantExp(x, 1), rounding); !keeps && doubled&^f.Sign() < 2<<f.Fraction {
		return v & f.Sign()
	}
	return v
}

// quiet returns the bit that an operation sets in a NaN that it passes on.
func (m machine) quiet(typ string) uint64 {
	if m.generation < 12 && !m.ieee() {
		return 0
	}
	return lanetest.Formats[typ].Quiet()
}

func (m machine) compare(name, typ string, a, b uint64) bool {
	x, y := float64(0), float64(0)
	if isFloat(typ) {
		x, y = m.input(typ, a), m.input(typ, b)
	} else {
		x = float64(number(a, typ).Cmp(number(b, typ)))
	}
	unordered := math.IsNaN(x) || math.IsNaN(y)
	results := map[string]bool{
		"eq": x == y, "ne": x != y, "lt": x < y, "le": x <= y, "gt": x > y, "ge": x >= y,
		"lg": x != y && !unordered, "u": unordered, "o": !unordered, "f": false,
	}
	if result, ok := results[name]; ok {
		return result
	}
	return !results[strings.TrimPrefix(name, "n")]
}

func (m machine) convert(to, from string, v uint64) uint64 {
	f, t := lanetest.Formats[from], lanetest.Formats[to]
	switch {
	case !isFloat(to):
		return wrapped(number(v, from), to)
	case f.IsNaN(v):
		payload := v % (1 << f.Fraction) * (1 << t.Fraction) / (1 << f.Fraction)
		if t.Bits < f.Bits {
			payload |= t.Quiet()
		}
		return v/f.Sign()*t.Sign() | t.Infinity() | m.quiet(to) | payload
	}
	return m.output(to, lanetest.Exact(m.input(from, v)))
}

func (m machine) extreme(name, typ string, a, b uint64) uint64 {
	f := lanetest.Formats[typ]
	if _, keeps, _ := m.controls(typ); !keeps && m.generation >= 9 {
		a, b = f.Flush(a), f.Flush(b)
	}
	switch {
	case m.ieee() && f.IsSignaling(a), m.generation >= 12 && f.IsNaN(a) && f.IsNaN(b):
		return a | f.Quiet()
	case m.ieee() && f.IsSignaling(b):
		return b | f.Quiet()
	case m.generation == 11 && f.IsNaN(b):
		return a
	case f.IsNaN(a):
		return b
	case f.IsNaN(b):
		return a
	case name == "min":
		return f.Of(math.Min(f.Value(a), f.Value(b)))
	}
	return f.Of(math.Max(f.Value(a), f.Value(b)))
}

// evaluate gives the result of an operation whose sources are not NaNs.
func (m machine) evaluate(name, typ string, x []float64) uint64 {
	f := lanetest.Formats[typ]
	var rough float64
	switch name {
	case "sqrt":
		rough = math.Sqrt(x[0])
	case "exp":
		rough = math.Pow(2, x[0])
		if !math.IsInf(x[0], 0) {
			rough = min(rough, math.MaxFloat64)
		}
	case "log":
		rough = math.Log(x[0]) / math.Ln2
	case "add":
		return m.evaluate("fma", typ, []float64{x[0], 1, x[1]})
	case "sub":
		return m.evaluate("fma", typ, []float64{x[0], 1, -x[1]})
	case "mul":
		rough = x[0] * x[1]
	case "fma":
		if rough = math.FMA(x[0], x[1], x[2]); math.IsNaN(rough) {
			break
		}
		sum := lanetest.Exact(x[0] * x[1])
		sum.Add(sum, lanetest.Exact(x[2]))
		if rounding, _, _ := m.controls(typ); sum.Sign() == 0 && rounding == big.ToNegativeInf && math.Signbit(x[0]*x[1]) != math.Signbit(x[2]) {
			return f.Sign()
		}
		return m.output(typ, sum)
	}
	if math.IsNaN(rough) {
		return f.Sign() | f.Infinity() | f.Quiet()
	}
	return m.output(typ, lanetest.Exact(rough))
}

func floatMeaning(name, typ string, packed bool) (meaning, bool) {
	count := map[string]int{
		"sqrt": 1, "exp": 1, "log": 1, "add": 2, "sub": 2, "mul": 2, "min": 2, "max": 2,
		"fma": 3, "min3": 3, "max3": 3, "minmax": 3, "maxmin": 3,
	}[name]
	f := lanetest.Formats[typ]
	return meaning{typ, slices.Repeat([]string{typ}, count), packed, func(m machine, _ bool, s []uint64) (uint64, bool) {
		switch name {
		case "min", "max":
			return m.extreme(name, typ, s[0], s[1]), false
		case "min3", "max3":
			return m.extreme(name[:3], typ, m.extreme(name[:3], typ, s[0], s[1]), s[2]), false
		case "minmax", "maxmin":
			return m.extreme(name[3:], typ, m.extreme(name[:3], typ, s[0], s[1]), s[2]), false
		}
		if name == "fma" && !f.IsNaN(s[0]) && !f.IsNaN(s[1]) && math.IsNaN(m.input(typ, s[0])*m.input(typ, s[1])) {
			return f.Sign() | f.Infinity() | f.Quiet(), false // whatever is added
		}
		var x []float64
		for _, v := range s {
			if f.IsNaN(v) {
				return v | m.quiet(typ), false
			}
			x = append(x, m.input(typ, v))
		}
		return m.evaluate(name, typ, x), false
	}}, count > 0
}

// outputModifiers applies omod, as a factor or 0, and then clamp.
func (m machine) outputModifiers(typ string, v uint64, omod float64, clamp bool) uint64 {
	f := lanetest.Formats[typ]
	_, _, keepsDenormals := m.controls(typ)
	if omod != 0 && !f.IsNaN(v) && typ != "bf16" && (m.generation >= 12 || !m.ieee() && !keepsDenormals) {
		switch x := f.Value(f.Flush(v)); {
		case x == 0:
			v = 0
		case omod < 1 && v&^f.Sign() < 2<<f.Fraction:
			v &= f.Sign()
		default:
			exact := lanetest.Exact(x)
			v = m.output(typ, exact.Mul(exact, big.NewFloat(omod)))
		}
	}
	switch x := f.Value(v); {
	case !clamp, math.IsNaN(x) && m.generation < 12 && m.mode>>8&1 == 0:
		return v
	case x > 1:
		return f.Of(1)
	case x > 0:
		return v
	}
	return 0
}
