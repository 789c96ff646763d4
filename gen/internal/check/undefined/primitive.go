package undefined

import (
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/base/float"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A value is some bits, of which some are undefined.
type value struct{ bits, undefined uint64 }

func (v value) filled(with uint64) uint64 { return v.bits&^v.undefined | with&v.undefined }

func (v value) least() uint64 { return v.bits &^ v.undefined }

func (v value) most() uint64 { return v.bits | v.undefined }

// movesBits reports whether a primitive is one that copies, packs or unpacks.
func movesBits(op lang.Op) bool {
	switch op {
	case lang.OpReinterpret, lang.OpSelect, lang.OpAnd, lang.OpOr, lang.OpAndNot, lang.OpShl, lang.OpShr, lang.OpPermuteBytes:
		return true
	}
	return false
}

func isSame(a, b micro.Pair) bool {
	same := func(a, b micro.Ref) bool {
		return a == b || a.Bank().IsVGPR() && b.Bank().IsVGPR() && a.Index() == b.Index()
	}
	return same(a.Lo, b.Lo) && same(a.Hi, b.Hi)
}

// undefinedBits returns the bits of a primitive's result that depend on undefined ones.
func undefinedBits(op *micro.Op, env *float.Env, args *[3]value) uint64 {
	a, b, c := args[0], args[1], args[2]
	if len(op.Arguments()) == 2 && isSame(op.Args[0], op.Args[1]) { // as in x ^ x, which is zero
		return byTrying(op, env, args)
	}
	switch isInteger := op.Params[0].IsInteger(); {
	case op.Op == lang.OpReinterpret:
		return a.undefined
	case op.Op == lang.OpAnd:
		return (a.undefined | b.undefined) & a.most() & b.most()
	case op.Op == lang.OpAndNot:
		return (a.undefined | b.undefined) & a.most() &^ b.least()
	case op.Op == lang.OpOr:
		return (a.undefined | b.undefined) &^ a.least() &^ b.least()
	case op.Op == lang.OpXor:
		return a.undefined | b.undefined
	case op.Op == lang.OpAdd && isInteger:
		return a.undefined | b.undefined | ((a.least() + b.least()) ^ (a.most() + b.most()))
	case op.Op == lang.OpSelect && a.undefined != 0:
		return b.undefined | c.undefined | (b.bits ^ c.bits)
	case op.Op == lang.OpSelect:
		return op.Func(env, a.bits, b.undefined, c.undefined)
	case (op.Op == lang.OpShl || op.Op == lang.OpShr || op.Op == lang.OpBit) && b.undefined == 0:
		return op.Func(env, a.undefined, b.bits, 0)
	case op.Op == lang.OpEq, op.Op == lang.OpNe:
		// Trying would seldom hit on the value that is equal.
		if (a.bits^b.bits)&^(a.undefined|b.undefined) == 0 {
			return 1
		}
	}
	return byTrying(op, env, args)
}

// byTrying computes the primitive for several values of the undefined bits: their extremes, with
// and without a sign, and some in between. So it needs no rule, and marks no bit that cannot change.
func byTrying(op *micro.Op, env *float.Env, args *[3]value) (differences uint64) {
	var flips [3]uint64 // half the tries give the second argument the opposite
	if !isSame(op.Args[0], op.Args[1]) {
		flips[1] = ^uint64(0)
	}
	first, all := op.Func(env, args[0].bits, args[1].bits, args[2].bits), op.Result.Mask()
	for try := range 12 {
		var in [3]uint64
		for i := range op.Arguments() {
			sign := op.Params[i].SignBit()
			fill := [...]uint64{^uint64(0), 0, sign, ^sign, 0x3c5ac35a3c5ac35a, 0x45a53ca545a53ca5}[try%6]
			in[i] = args[i].filled(fill ^ flips[i]*uint64(try/6))
		}
		differences |= (op.Func(env, in[0], in[1], in[2]) ^ first) & all
		if differences == all || differences != 0 && op.Result.IsFloat() {
			return all
		}
	}
	return differences
}
