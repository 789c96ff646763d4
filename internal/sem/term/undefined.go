package term

import "github.com/tdgen/tdgen/internal/sem/lang"

// UndefinedBits returns the bits of t that may depend on a term from
// [Builder.Undefined]. It is exact for what only moves bits, and otherwise errs
// toward too many.
func (b *Builder) UndefinedBits(t *Term) *Term {
	if b.masks[t] == nil {
		b.masks[t] = b.findUndefinedBits(t)
	}
	return b.masks[t]
}

func (b *Builder) findUndefinedBits(t *Term) *Term {
	none, all := b.Const(t.Bits(), 0), b.Const(t.Bits(), t.Mask())
	if t.kind == undefined {
		return all
	}
	onMasks, isDefined := t.shape, b.Bool(true)
	for i, arg := range t.arguments() {
		onMasks.args[i] = b.UndefinedBits(arg)
		isDefined = b.And(isDefined, b.IsZero(onMasks.args[i]))
	}
	if isDefined.Is(1) {
		return none
	}
	x, y, inX, inY := t.args[0], t.args[1], onMasks.args[0], onMasks.args[1]
	switch op := t.op; {
	case t.of.Kind == lang.Float:
	case op == lang.OpResize, op == lang.OpConcat, op == lang.OpReverse:
		return b.make(onMasks)
	case op == lang.OpXor:
		return b.Or(inX, inY)
	case op == lang.OpAnd:
		return b.Or(b.And(inX, b.Or(y, inY)), b.And(inY, x))
	case op == lang.OpOr:
		return b.Or(b.And(inX, b.Or(b.Not(y), inY)), b.And(inY, b.Not(x)))
	case op == lang.OpShl, op == lang.OpShr:
		onMasks.args[1] = y
		return b.Select(b.IsZero(inY), b.make(onMasks), all)
	case op == lang.OpAdd, op == lang.OpSub, op == lang.OpMul: // a bit reaches only those above it
		either := b.Or(inX, inY)
		return b.Or(either, b.integer(lang.OpNeg, either))
	case op == lang.OpSelect:
		return b.Select(inX, all, b.Select(x, inY, onMasks.args[2]))
	}
	return b.Select(isDefined, none, all)
}
