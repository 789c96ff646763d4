package term

import "github.com/tdgen/tdgen/internal/sem/lang"

// Apply returns a pure primitive of some terms. Its T is of, and its result has type to.
func (b *Builder) Apply(op lang.Op, of, to lang.Type, args ...*Term) *Term {
	if t := b.expand(op, of, to, args); t != nil {
		return t
	}
	s := shape{kind: applied, op: op, of: of, to: to}
	copy(s.args[:], args)
	if of.Kind != lang.Float && ignoresSign(op, of, to) || op == lang.OpSelect {
		s.of, s.to = lang.Uint(int(of.Bits)), lang.Uint(int(to.Bits))
	}
	if op.On(s.of).UsesMode {
		s.mode, b.UsedMode = b.Mode, true
	}
	return b.make(s)
}

func ignoresSign(op lang.Op, of, to lang.Type) bool {
	switch op {
	case lang.OpAdd, lang.OpSub, lang.OpMul, lang.OpAnd, lang.OpOr, lang.OpXor, lang.OpShl, lang.OpEq, lang.OpConcat,
		lang.OpReverse, lang.OpCountOnes, lang.OpLeadingZeros, lang.OpTrailingZeros:
		return true
	case lang.OpResize:
		return of.Kind != lang.Signed || to.Bits <= of.Bits
	}
	return false
}

// expand says a primitive in others, if it is only short for them, so that equal values more often look alike.
func (b *Builder) expand(op lang.Op, of, to lang.Type, args []*Term) *Term {
	x, isFloat := args[0], of.Kind == lang.Float
	switch {
	case op == lang.OpReinterpret:
		return x
	case op == lang.OpNot:
		return b.Not(x)
	case op == lang.OpNeg && isFloat:
		return b.Xor(x, b.Const(x.Bits(), of.SignBit()))
	case op == lang.OpAbs && isFloat:
		return b.And(x, b.Const(x.Bits(), ^of.SignBit()))
	case op == lang.OpNeg:
		return b.integer(lang.OpSub, b.Const(x.Bits(), 0), x)
	case op == lang.OpBit:
		return b.Resize(b.integer(lang.OpShr, x, args[1]), 1)
	case op == lang.OpNe:
		return b.Not(b.Eq(x, args[1]))
	case op == lang.OpLe && !isFloat:
		return b.Not(b.Apply(lang.OpLt, of, to, args[1], x))
	case op == lang.OpAndNot:
		return b.And(x, b.Not(args[1]))
	case op == lang.OpShiftAdd:
		return b.integer(lang.OpAdd, b.integer(lang.OpShl, x, b.And(args[1], b.Const(32, 31))), args[2])
	case op == lang.OpAddBit:
		return b.integer(lang.OpAdd, b.Resize(x, 32), args[1])
	case op == lang.OpNegatedFMA:
		return b.Apply(lang.OpFMA, of, to, b.Apply(lang.OpNeg, of, of, x), args[1], args[2])
	case op == lang.OpMulWide:
		return b.integer(lang.OpMul, b.Apply(lang.OpResize, of, to, x), b.Apply(lang.OpResize, of, to, args[1]))
	}
	return nil
}

// integer applies a primitive whose result has the type of its first argument, which is unsigned.
func (b *Builder) integer(op lang.Op, args ...*Term) *Term {
	t := lang.Uint(args[0].Bits())
	return b.Apply(op, t, t, args...)
}

// And returns x & y.
func (b *Builder) And(x, y *Term) *Term { return b.integer(lang.OpAnd, x, y) }

// Or returns x | y.
func (b *Builder) Or(x, y *Term) *Term { return b.integer(lang.OpOr, x, y) }

// Xor returns x ^ y.
func (b *Builder) Xor(x, y *Term) *Term { return b.integer(lang.OpXor, x, y) }

// Not returns ~x.
func (b *Builder) Not(x *Term) *Term { return b.Xor(x, b.Const(x.Bits(), x.Mask())) }

// Eq returns whether x and y have the same bits.
func (b *Builder) Eq(x, y *Term) *Term {
	return b.Apply(lang.OpEq, lang.Uint(x.Bits()), lang.Bool, x, y)
}

// IsZero returns whether no bit of x is set.
func (b *Builder) IsZero(x *Term) *Term { return b.Eq(x, b.Const(x.Bits(), 0)) }

// Select returns yes where a condition holds, and no elsewhere.
func (b *Builder) Select(condition, yes, no *Term) *Term {
	return b.Apply(lang.OpSelect, yes.to, yes.to, condition, yes, no)
}

// Resize truncates x, or extends it with zeros.
func (b *Builder) Resize(x *Term, bits int) *Term {
	return b.Apply(lang.OpResize, lang.Uint(x.Bits()), lang.Uint(bits), x)
}

// Extract returns so many bits of x from an offset.
func (b *Builder) Extract(x *Term, offset, bits int) *Term {
	return b.Resize(b.integer(lang.OpShr, x, b.Const(32, uint64(offset))), bits)
}

// Concat returns the bits of high above those of low.
func (b *Builder) Concat(high, low *Term) *Term {
	if high.Bits() == low.Bits() {
		return b.Apply(lang.OpConcat, low.to, lang.Uint(2*low.Bits()), high, low)
	}
	bits := high.Bits() + low.Bits()
	return b.Or(b.integer(lang.OpShl, b.Resize(high, bits), b.Const(32, uint64(low.Bits()))), b.Resize(low, bits))
}

// Regroup returns the same bits, lowest first, in parts of another width. The last may be narrower.
func (b *Builder) Regroup(parts []*Term, bits int) (regrouped []*Term) {
	var partial *Term
	for _, part := range parts {
		for offset := 0; offset < part.Bits(); {
			room := bits
			if partial != nil {
				room -= partial.Bits()
			}
			piece := b.Extract(part, offset, min(room, part.Bits()-offset))
			if offset += piece.Bits(); partial != nil {
				piece = b.Concat(piece, partial)
			}
			if partial = piece; piece.Bits() == bits {
				regrouped, partial = append(regrouped, piece), nil
			}
		}
	}
	if partial != nil {
		regrouped = append(regrouped, partial)
	}
	return regrouped
}

// make returns the simplest term that it knows for a shape.
func (b *Builder) make(s shape) *Term {
	t := b.terms[s]
	if t == nil {
		t = b.makeAfresh(s)
		b.terms[s] = t
	}
	return t
}

func (b *Builder) makeAfresh(s shape) *Term {
	t := Term{shape: s}
	if t.crossesLanes() {
		return b.makeAcrossLanes(s)
	}
	var bits [3]uint64
	known := true
	for i, arg := range t.arguments() {
		bits[i], known = arg.value, known && arg.kind == constant
	}
	p := s.op.On(s.of)
	if known {
		return b.Const(t.Bits(), p.For(s.of, s.to)(b.env(s.mode), bits[0], bits[1], bits[2]))
	}
	if x, y := s.args[0], s.args[1]; p.Commutes && (x.kind == constant || y.kind != constant && x.id > y.id) {
		s.args[0], s.args[1] = y, x
	}
	if s.of.Kind != lang.Float {
		if simpler := b.simplify(s); simpler != nil {
			return simpler
		}
	}
	return b.intern(s)
}
