package alu

import (
	"math"

	"github.com/tdgen/tdgen/internal/base/float"
)

// The floating-point formats that Go lacks. A value is its bit pattern, so 1.5
// is F16(0x3e00), or Convert[F16](1.5, nil).
type (
	F16     uint16 // IEEE 754's binary16
	BF16    uint16 // the high half of a float32
	FP8     uint8  // OCP's E4M3
	BF8     uint8  // OCP's E5M2
	FP8FNUZ uint8  // gfx942's E4M3, which has one zero and one NaN
	BF8FNUZ uint8  // gfx942's E5M2
	FP6     uint8  // E2M3, in the low six bits
	BF6     uint8  // E3M2, in the low six bits
	FP4     uint8  // E2M1, in the low four bits
	E8M0    uint8  // a scale, which is a power of two
	E5M3    uint8  // a scale with a fraction
)

// Float is the formats that have arithmetic.
type Float interface {
	F16 | BF16 | float32 | float64
}

// AnyFloat is every format. Those of 8 bits or fewer can only be converted.
type AnyFloat interface {
	Float | FP8 | BF8 | FP8FNUZ | BF8FNUZ | FP6 | BF6 | FP4 | E8M0 | E5M3
}

// Integer is the integers of a fixed size.
type Integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

func formatOf[T AnyFloat]() float.Format {
	switch any(T(0)).(type) {
	case float32:
		return float.F32
	case float64:
		return float.F64
	case F16:
		return float.F16
	case BF16:
		return float.BF16
	case FP8:
		return float.FP8
	case BF8:
		return float.BF8
	case FP8FNUZ:
		return float.FP8FNUZ
	case BF8FNUZ:
		return float.BF8FNUZ
	case FP6:
		return float.FP6
	case BF6:
		return float.BF6
	case FP4:
		return float.FP4
	case E8M0:
		return float.E8M0
	}
	return float.E5M3
}

// arithmeticOf returns the operations of a format under a mode. They must not be changed.
func arithmeticOf[T AnyFloat](mode *Mode) *float.Arithmetic {
	return mode.orIEEE().env.Of(formatOf[T]())
}

func bitsOf[T AnyFloat](x T) uint64 {
	switch x := any(x).(type) {
	case float32:
		return uint64(math.Float32bits(x))
	case float64:
		return math.Float64bits(x)
	case FP6:
		return uint64(x & 0x3f)
	case BF6:
		return uint64(x & 0x3f)
	case FP4:
		return uint64(x & 0xf)
	}
	return uint64(x)
}

func fromBits[T AnyFloat](bits uint64) (x T) {
	switch x := any(&x).(type) {
	case *float32:
		*x = math.Float32frombits(uint32(bits))
	case *float64:
		*x = math.Float64frombits(bits)
	default:
		return T(bits)
	}
	return x
}
