package lang

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/base/float"
)

// A Kind is a family of types.
type Kind uint8

// The kinds. None is the kind of a statement.
const (
	None Kind = iota
	Boolean
	Unsigned
	Signed
	Float
)

// A Type is the type of a value in one lane. A value is its bit pattern, with
// zeros above Bits. An array's elements lie side by side, the first lowest.
type Type struct {
	Kind   Kind
	Bits   uint8        // of one element
	Format float.Format // of a Float
	Len    uint8        // of an array, and otherwise zero
}

// MaxArrayBits is the size of the widest operand.
const MaxArrayBits = 1024

// The types that have a part in the language itself.
var (
	Bool = Type{Kind: Boolean, Bits: 1}
	U16  = Uint(16)
	U32  = Uint(32)
	U64  = Uint(64)
	I32  = Int(32)
	I64  = Int(64)
	F16  = FloatOf(float.F16)
	BF16 = FloatOf(float.BF16)
	F32  = FloatOf(float.F32)
	F64  = FloatOf(float.F64)
)

// Uint returns the unsigned integer type of 1 to 64 bits.
func Uint(bits int) Type { return Type{Kind: Unsigned, Bits: uint8(bits)} }

// Int returns the signed integer type of 1 to 64 bits.
func Int(bits int) Type { return Type{Kind: Signed, Bits: uint8(bits)} }

// FloatOf returns the type of a floating-point format.
func FloatOf(format float.Format) Type {
	return Type{Kind: Float, Bits: uint8(format.Bits()), Format: format}
}

var floatNames = [...]string{
	float.F16: "f16", float.BF16: "bf16", float.F32: "f32", float.F64: "f64",
	float.FP8: "fp8", float.BF8: "bf8", float.FP8FNUZ: "fp8_fnuz", float.BF8FNUZ: "bf8_fnuz",
	float.FP6: "fp6", float.BF6: "bf6", float.FP4: "fp4", float.E8M0: "e8m0", float.E5M3: "e5m3",
}

// ParseType returns the type with a name such as "u24", "f32" or "[2]f16".
func ParseType(name string) (Type, bool) {
	if rest, isArray := strings.CutPrefix(name, "["); isArray {
		count, element, _ := strings.Cut(rest, "]")
		t, ok := ParseType(element)
		if !ok {
			return Type{}, false
		}
		return t.Array(smallNumber(count))
	}
	for format, floatName := range floatNames {
		if name == floatName {
			return FloatOf(float.Format(format)), true
		}
	}
	if name == "bool" {
		return Bool, true
	}
	for prefix, kind := range [...]Kind{Unsigned, Signed} {
		if digits, ok := strings.CutPrefix(name, "ui"[prefix:prefix+1]); ok {
			bits := smallNumber(digits)
			return Type{Kind: kind, Bits: uint8(bits)}, 1 <= bits && bits <= 64
		}
	}
	return Type{}, false
}

// smallNumber returns the value of plain digits up to 255, and otherwise 0.
func smallNumber(digits string) int {
	n, err := strconv.ParseUint(digits, 10, 8)
	if err != nil || digits[0] == '0' {
		return 0
	}
	return int(n)
}

// Array returns the type of n values of type t, if there is one.
func (t Type) Array(n int) (Type, bool) {
	ok := t.Len == 0 && t.Kind > Boolean && 0 < n && n <= 255 && n*int(t.Bits) <= MaxArrayBits
	t.Len = uint8(n)
	return t, ok
}

// Element returns the type of an array's elements, and any other type itself.
func (t Type) Element() Type {
	t.Len = 0
	return t
}

// Size returns the bits in a whole value.
func (t Type) Size() int { return int(t.Bits) * max(int(t.Len), 1) }

// Words returns the number of 32-bit registers that a value fills.
func (t Type) Words() int { return (t.Size() + 31) / 32 }

// IsInteger reports whether t is one integer.
func (t Type) IsInteger() bool { return t.Len == 0 && (t.Kind == Unsigned || t.Kind == Signed) }

// IsFloat reports whether t is one float, in any format.
func (t Type) IsFloat() bool { return t.Len == 0 && t.Kind == Float }

// HasArithmetic reports whether t is one float that can be more than converted.
func (t Type) HasArithmetic() bool { return t.IsFloat() && t.Format <= float.F64 }

// Mask returns a value with all the bits of an element set.
func (t Type) Mask() uint64 { return 1<<t.Bits - 1 }

// SignBit returns an element's highest bit.
func (t Type) SignBit() uint64 { return 1 << (t.Bits - 1) }

// Extend returns an integer's value in 64 bits: with its sign if t is signed.
func (t Type) Extend(v uint64) int64 {
	if t.Kind != Signed {
		return int64(v)
	}
	unused := 64 - t.Bits
	return int64(v<<unused) >> unused
}

// Limits returns the bits of an integer type's smallest and largest values.
func (t Type) Limits() (smallest, largest uint64) {
	if t.Kind == Signed {
		return t.SignBit(), t.SignBit() - 1
	}
	return 0, t.Mask()
}

func (t Type) String() string {
	switch {
	case t.Len != 0:
		return fmt.Sprintf("[%d]%s", t.Len, t.Element())
	case t.Kind == Boolean:
		return "bool"
	case t.Kind == Unsigned:
		return "u" + strconv.Itoa(int(t.Bits))
	case t.Kind == Signed:
		return "i" + strconv.Itoa(int(t.Bits))
	case t.Kind == Float:
		return floatNames[t.Format]
	}
	return "no value"
}
