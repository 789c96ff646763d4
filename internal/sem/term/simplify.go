package term

import "github.com/tdgen/tdgen/internal/sem/lang"

// simplify returns a simpler term for a primitive on integers, or nil. Of two
// arguments that commute, a constant is the second.
func (b *Builder) simplify(s shape) *Term {
	x, y := s.args[0], s.args[1]
	switch s.op {
	case lang.OpAnd, lang.OpOr, lang.OpXor:
		return b.simplifyLogic(s.op, x, y)
	case lang.OpAdd, lang.OpSub, lang.OpShl, lang.OpShr:
		if y.Is(0) {
			return x
		}
		if s.op == lang.OpShl && x.Is(0) {
			return x
		}
		if s.op == lang.OpShr && s.of.Kind == lang.Unsigned && y.kind == constant && y.value >= uint64(x.significantBits()) {
			return b.Const(x.Bits(), 0)
		}
		if s.op == lang.OpShr && s.of.Kind == lang.Unsigned && x.applies(lang.OpConcat) && y.Is(uint64(x.Bits()/2)) {
			return b.Resize(x.args[0], x.Bits())
		}
	case lang.OpEq:
		switch {
		case x == y:
			return b.Bool(true)
		case x.Bits() == 1:
			return b.Not(b.Xor(x, y))
		}
	case lang.OpSelect:
		switch no := s.args[2]; {
		case x.Is(1) || y == no:
			return y
		case x.Is(0):
			return no
		case y.Is(1) && no.Is(0):
			return b.Resize(x, y.Bits())
		}
	case lang.OpResize:
		return b.simplifyResize(s)
	case lang.OpConcat:
		return b.simplifyConcat(x, y)
	}
	return nil
}

func (b *Builder) simplifyLogic(op lang.Op, x, y *Term) *Term {
	neutral := uint64(0)
	if op == lang.OpAnd {
		neutral = x.Mask()
	}
	switch {
	case y.Is(neutral), x == y && op != lang.OpXor:
		return x
	case x == y:
		return b.Const(x.Bits(), 0)
	case y.Is(neutral^x.Mask()) && op != lang.OpXor:
		return y
	case y.kind == constant && x.applies(op) && x.args[1].kind == constant:
		return b.integer(op, x.args[0], b.integer(op, x.args[1], y))
	case op != lang.OpAnd || y.kind != constant:
	case (x.applies(lang.OpOr) || x.applies(lang.OpXor)) && x.args[1].kind == constant && x.args[1].value&y.value == 0:
		return b.And(x.args[0], y)
	case ^y.value<<(64-x.significantBits()) == 0:
		return x
	}
	return nil
}

// significantBits returns a number of low bits above which t is zero.
func (t *Term) significantBits() int {
	if t.applies(lang.OpResize) && t.of.Kind == lang.Unsigned {
		return min(t.Bits(), t.args[0].Bits())
	}
	return t.Bits()
}

func (b *Builder) simplifyResize(s shape) *Term {
	x, bits := s.args[0], int(s.to.Bits)
	switch {
	case bits == x.Bits():
		return x
	case s.of.Kind == lang.Signed || x.kind != applied:
	case x.op == lang.OpResize && bits < x.Bits():
		return b.Apply(lang.OpResize, x.of, s.to, x.args[0])
	case x.op == lang.OpResize && x.of.Kind == lang.Unsigned && x.args[0].Bits() < x.Bits():
		return b.Resize(x.args[0], bits)
	case x.op == lang.OpConcat && bits <= x.Bits()/2:
		return b.Resize(x.args[1], bits)
	case (x.op == lang.OpAnd || x.op == lang.OpOr || x.op == lang.OpXor) && bits < x.Bits():
		return b.integer(x.op, b.Resize(x.args[0], bits), b.Resize(x.args[1], bits))
	case x.op == lang.OpShl && x.args[1].kind == constant && x.args[1].value >= uint64(bits) && bits < x.Bits():
		return b.Const(bits, 0)
	}
	return nil
}

func (b *Builder) simplifyConcat(high, low *Term) *Term {
	if high.Is(0) {
		return b.Resize(low, 2*low.Bits())
	}
	if low.applies(lang.OpResize) {
		if whole := low.args[0]; whole.Bits() == 2*low.Bits() && high == b.Extract(whole, low.Bits(), low.Bits()) {
			return whole
		}
	}
	return nil
}
