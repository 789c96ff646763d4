// Package element is the types of the numbers that kernels take, and how they are printed.
package element

import (
	"encoding/binary"
	"math"
	"strconv"

	"github.com/x448/float16"
)

// A Type is one of i8 to i64, u8 to u64, f16, bf16, f32 and f64, or "" for raw bytes.
type Type string

var sizes = map[Type]int{
	"": 1, "i8": 1, "u8": 1, "i16": 2, "u16": 2, "f16": 2, "bf16": 2, "i32": 4, "u32": 4, "f32": 4, "i64": 8, "u64": 8, "f64": 8,
}

// Size returns the bytes of one number, or 0 if t is not a Type.
func (t Type) Size() int { return sizes[t] }

// IsFloat reports whether t is a floating-point type.
func (t Type) IsFloat() bool { return t != "" && (t[0] == 'f' || t[0] == 'b') }

// IsSigned reports whether t is a signed integer.
func (t Type) IsSigned() bool { return t != "" && t[0] == 'i' }

// Bits returns a little-endian number of up to eight bytes.
func Bits(number []byte) uint64 {
	var word [8]byte
	copy(word[:], number)
	return binary.LittleEndian.Uint64(word[:])
}

// Signed extends the sign of an integer.
func (t Type) Signed(bits uint64) int64 {
	unused := 64 - 8*t.Size()
	return int64(bits) << unused >> unused
}

// Value returns what some bits stand for. Only a 64-bit integer is rounded.
func (t Type) Value(bits uint64) float64 {
	switch {
	case t == "f64":
		return math.Float64frombits(bits)
	case t == "f32":
		return float64(math.Float32frombits(uint32(bits)))
	case t == "bf16":
		return float64(math.Float32frombits(uint32(bits) << 16))
	case t == "f16":
		return float64(float16.Frombits(uint16(bits)).Float32())
	case t.IsSigned():
		return float64(t.Signed(bits))
	}
	return float64(bits)
}

// Append prints a number. A float gets the fewest digits that give it back, and an exponent only if it is extreme.
func (t Type) Append(b []byte, bits uint64) []byte {
	if t.IsSigned() {
		return strconv.AppendInt(b, t.Signed(bits), 10)
	} else if !t.IsFloat() {
		return strconv.AppendUint(b, bits, 10)
	}
	x, width := t.Value(bits), 8*max(t.Size(), 4)
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return append(b, "nan"...)
	case math.IsInf(x, 1):
		return append(b, "inf"...)
	case math.IsInf(x, -1):
		return append(b, "-inf"...)
	case size >= 1 && size < 1e15:
		return strconv.AppendFloat(b, x, 'f', -1, width)
	}
	return strconv.AppendFloat(b, x, 'g', -1, width)
}

// Matches reports whether two types are the same but for their signs, or either is raw.
func (t Type) Matches(other Type) bool {
	return t == other || t == "" || other == "" || !t.IsFloat() && !other.IsFloat() && t.Size() == other.Size()
}
