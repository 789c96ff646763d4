package isa

import (
	"math"
	"strconv"

	"github.com/tdgen/tdgen/internal/subtarget"
)

// The source codes of constants.
const (
	codeZero      = 128 // up to 64, then -1 down to -16
	codeSixtyFour = 192
	codeLastInt   = 208
	codeHalf      = 240 // the first of inlineFloats
	codeInv2Pi    = 248
	codeLiteral64 = 254
	codeLiteral   = 255
)

var inlineFloats = [...]struct {
	text      string
	f16, bf16 uint16
	f32       uint32
	f64       uint64
}{
	{"0.5", 0x3800, 0x3f00, 0x3f000000, 0x3fe0000000000000},
	{"-0.5", 0xb800, 0xbf00, 0xbf000000, 0xbfe0000000000000},
	{"1.0", 0x3c00, 0x3f80, 0x3f800000, 0x3ff0000000000000},
	{"-1.0", 0xbc00, 0xbf80, 0xbf800000, 0xbff0000000000000},
	{"2.0", 0x4000, 0x4000, 0x40000000, 0x4000000000000000},
	{"-2.0", 0xc000, 0xc000, 0xc0000000, 0xc000000000000000},
	{"4.0", 0x4400, 0x4080, 0x40800000, 0x4010000000000000},
	{"-4.0", 0xc400, 0xc080, 0xc0800000, 0xc010000000000000},
	{"0.15915494", 0x3118, 0x3e22, 0x3e22f983, 0x3fc45f306dc9c882},
}

func isInlineCode(code uint, chip *subtarget.Chip) bool {
	return codeZero <= code && code <= codeLastInt ||
		codeHalf <= code && code < codeInv2Pi || code == codeInv2Pi && chip.Gen >= 8
}

// width returns the size of the type in bits.
func (t Type) width() int {
	switch t {
	case I16, F16, BF16:
		return 16
	case I64, F64:
		return 64
	}
	return 32
}

func (t Type) mask() uint64 { return 1<<t.width() - 1 }

func (t Type) isFloat() bool { return t == F16 || t == BF16 || t == F32 || t == F64 }

func inlineInt(code uint) int64 {
	if code <= codeSixtyFour {
		return int64(code) - codeZero
	}
	return codeSixtyFour - int64(code)
}

// floatBits returns the pattern of inlineFloats[i] that an operand of the type
// sees. Integer types narrower than 64 bits see single precision.
func floatBits(t Type, i int) uint64 {
	switch f := &inlineFloats[i]; t {
	case F16, V2F16:
		return uint64(f.f16)
	case V2F16Splat:
		return uint64(f.f16) * 0x10001
	case BF16, V2BF16:
		return uint64(f.bf16)
	case I64, F64:
		return f.f64
	default:
		return uint64(f.f32)
	}
}

func inlineValue(t Type, code uint) uint64 {
	if code <= codeLastInt {
		return uint64(inlineInt(code)) & t.mask()
	}
	return floatBits(t, int(code-codeHalf)) & t.mask()
}

// inlineCode returns the inline constant that stands for a pattern. For an I16
// the pattern has 32 bits, as it does in a literal.
func inlineCode(t Type, bits uint64, chip *subtarget.Chip) (uint, bool) {
	if t == I16 {
		t = I32
	}
	bits &= t.mask()
	unused := 64 - t.width()
	switch n := int64(bits<<unused) >> unused; {
	case 0 <= n && n <= 64:
		return uint(codeZero + n), true
	case -16 <= n && n < 0:
		return uint(codeSixtyFour - n), true
	}
	for i := range inlineFloats {
		if bits == floatBits(t, i) {
			code := uint(codeHalf + i)
			return code, isInlineCode(code, chip)
		}
	}
	return 0, false
}

// literalValue returns what an operand of the type makes of a literal.
func literalValue(t Type, literal uint64, wide bool) uint64 {
	if t == F64 && !wide {
		return literal << 32
	}
	return literal & t.mask()
}

func appendInline(b []byte, t Type, code uint) []byte {
	switch {
	case code <= codeLastInt:
		return strconv.AppendInt(b, inlineInt(code), 10)
	case code == codeInv2Pi && t.width() == 64:
		return append(b, "0.15915494309189532"...)
	}
	return append(b, inlineFloats[code-codeHalf].text...)
}

// appendLiteral prints a literal. Where the plain number would assemble to a
// shorter encoding it goes inside lit() or lit64().
func (in *Inst) appendLiteral(b []byte, s *slot, wide bool) []byte {
	t, literal := s.Type, in.literal(wide)
	pattern := literal
	if t == F64 {
		pattern = literalValue(t, literal, wide)
	}
	code, inline := inlineCode(t, pattern, in.Target().chip)
	inline = inline || t == F64 && literal <= 64 // the bare number would be an inline integer
	switch {
	case inline && !s.Inline && !wide && code <= codeLastInt:
		return appendInline(b, t, code)
	case !s.Inline && !wide:
		return appendHex(b, literal&t.mask())
	case wide && (inline && s.Inline || literal>>32 == 0):
		return append(appendHex(append(b, "lit64("...), literal), ')')
	case inline && !wide && t == F64 && s.regs.literal64:
		return appendNarrowDouble(b, literal)
	case inline && !wide:
		return append(appendHex(append(b, "lit("...), literal), ')')
	case wide && t == F64 && uint32(literal) == 0:
		return appendHex(b, literal>>32)
	}
	return appendHex(b, literal&t.mask())
}

// appendNarrowDouble prints a 32-bit literal of an F64 that looks like an inline
// constant, where lit() around the number would ask for a 64-bit literal.
func appendNarrowDouble(b []byte, literal uint64) []byte {
	value := literal << 32
	if literal == 0 {
		return append(b, "lit(0.0)"...)
	}
	for _, f := range inlineFloats {
		if f.f64 == value {
			return append(append(append(b, "lit("...), f.text...), ')')
		}
	}
	return appendHex(b, value)
}

func appendHex(b []byte, v uint64) []byte {
	return strconv.AppendUint(append(b, "0x"...), v, 16)
}

// narrowFloat rounds f to the float format that the type reads, nearest even.
// It reports false on overflow, and on underflow that loses precision.
func narrowFloat(t Type, f float64) (uint64, bool) {
	expBits, fracBits := 8, 23
	switch t {
	case F16, V2F16, V2F16Splat:
		expBits, fracBits = 5, 10
	case BF16, V2BF16:
		if f == 0.15915494 { // the inline 1/(2*pi) is truncated, not rounded
			return floatBits(t, codeInv2Pi-codeHalf), true
		}
		fracBits = 7
	}
	sign := math.Float64bits(f) >> 63 << (expBits + fracBits)
	if f == 0 {
		return sign, true
	}
	minExp := 2 - 1<<(expBits-1)
	_, exp := math.Frexp(f)
	exp = max(exp-1, minExp)
	exact := math.Ldexp(math.Abs(f), fracBits-exp)
	rounded := math.RoundToEven(exact)
	// The significand's leading one carries into the exponent field.
	bits := uint64(exp-minExp)<<fracBits + uint64(rounded)
	overflow := bits>>fracBits >= 1<<expBits-1
	underflow := bits>>fracBits == 0 && rounded != exact
	return sign | bits, !overflow && !underflow
}
