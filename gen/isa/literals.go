package isa

import (
	"math"

	"github.com/tdgen/tdgen/gen/isa/internal/symbolic"
)

// fitsIn reports whether a value is a signed or an unsigned number of some width.
func fitsIn(v uint64, width int) bool { return v>>width == 0 || int64(v)>>(width-1) == -1 }

// setConstant encodes a constant inline if it can, and else as the literal.
func (a *attempt) setConstant(s *slot, at *symbolic.Token, arg *argument) {
	if arg.typ == 0 || s.regs != nil && !s.regs.inline && !s.regs.literal {
		a.mismatch(at, "%s must be %v", s.Name, wanted{s})
		return
	}
	a.foldSigns(s, arg)
	pattern, ok := constantBits(arg.typ, arg)
	if !ok {
		a.Fail(at, "the constant does not fit %s, which is %v", s.Name, arg.typ)
		return
	}
	if s.regs != nil && s.regs.inline && arg.forced == useNone {
		if code, inline := inlineCode(arg.typ, pattern, a.chip()); inline {
			a.putCode(s, code)
			return
		}
	}
	narrow, wide := s.regs != nil && s.regs.literal, s.regs != nil && s.regs.literal64
	if s.coding == codedLiteral {
		narrow, wide = arg.typ != F64, arg.typ == F64
	}
	half, fitsHalf := pattern, arg.typ != I64 || pattern>>32 == 0 || fitsIn(pattern, 32) && !arg.exact
	if arg.typ == F64 {
		half, fitsHalf = pattern>>32, uint32(pattern) == 0
	}
	// With both to choose from, LLVM keeps 32 bits for integers that need no extension.
	prefersWide := arg.forced == useLiteral64 || arg.forced == useNone && wide && arg.typ == I64 && pattern > math.MaxInt32
	switch {
	case !narrow && !wide:
		a.Fail(at, "%s cannot be a literal in this encoding on %s", s.Name, a.layout.target.name)
	case arg.typ == I64 && arg.isFloat:
		a.Fail(at, "%s is an integer", s.Name)
	case narrow && fitsHalf && !prefersWide:
		a.setLiteral(s, at, useLiteral, uint64(uint32(half)))
	case wide && (arg.forced != useLiteral || !narrow):
		a.setLiteral(s, at, useLiteral64, pattern)
	case arg.forced == useLiteral64:
		a.Fail(at, "%s cannot be a 64-bit literal in this encoding on %s", s.Name, a.layout.target.name)
	default:
		a.Fail(at, "the constant does not fit a 32-bit literal")
	}
}

func (a *attempt) isShortVector() bool {
	format := a.layout.Format
	return format == FormatVOP1 || format == FormatVOP2 || format == FormatVOPC
}

// foldSigns applies neg and abs to a floating-point constant in a short
// encoding, which has no bits for them.
func (a *attempt) foldSigns(s *slot, arg *argument) {
	if !arg.Neg && !arg.Abs || s.modified || !arg.typ.isFloat() || !a.isShortVector() ||
		!arg.isFloat && (arg.typ == F64 || !fitsIn(arg.Value, arg.typ.width())) {
		return
	}
	sign := uint64(1) << (arg.typ.width() - 1)
	if arg.Value &= arg.typ.mask(); arg.Abs {
		arg.Value, arg.float = arg.Value&^sign, math.Abs(arg.float)
	}
	if arg.Neg {
		arg.Value, arg.float = arg.Value^sign, -arg.float
	}
	arg.Neg, arg.Abs = false, false
}

// constantBits returns the pattern that an operand of the type is to see.
func constantBits(t Type, arg *argument) (pattern uint64, ok bool) {
	v := arg.Value
	switch {
	case arg.isFloat && t.width() == 64:
		return math.Float64bits(arg.float), true
	case arg.isFloat:
		pattern, ok = narrowFloat(t, arg.float)
		for i := range inlineFloats {
			if t == V2F16Splat && pattern == uint64(inlineFloats[i].f16) {
				return floatBits(t, i), ok
			}
		}
		return pattern, ok
	case t == F64 && fitsIn(v, 32) && arg.forced != useLiteral64 && (arg.forced == useLiteral || int64(v) < -16 || int64(v) > 64):
		return v << 32, true // a number of 32 bits is the literal itself
	case t.width() == 64:
		return v, true
	case t == I16:
		return uint64(uint32(v)), fitsIn(v, 16)
	}
	return v & t.mask(), fitsIn(v, t.width())
}

func (a *attempt) setLiteral(s *slot, at *symbolic.Token, kind use, v uint64) {
	wide := kind == useLiteral64
	if a.literal != useNone && (a.literal != kind || a.in.literal(wide) != v) {
		a.Fail(at, "an instruction can have only one literal, and this is a second")
		return
	}
	a.literal = kind
	a.in.bits.setDword(a.layout.literalAt, uint32(v))
	code := uint(codeLiteral)
	if wide {
		a.in.bits.setDword(a.layout.literalAt+1, uint32(v>>32))
		code = codeLiteral64
	}
	if s.coding != codedLiteral {
		a.putCode(s, code)
	}
}
