package micro

import (
	"math/bits"

	"github.com/tdgen/tdgen/internal/support/lang"
)

// Compute performs an operation of the forms Lanes to ReadLane, in the lanes of
// its mask that are not among done. Those are the lanes that the vector code
// had finished when it gave up.
func (f *Frame) Compute(op *Op, done uint64) {
	switch op.Form {
	case Once:
		f.once(op)
	case ReadLane:
		*f.Word(op.Dst.Lo) = f.Vector(op.Args[0].Lo)[f.lane(*f.Word(op.Args[1].Lo))]
	case Broadcast:
		dst, v := f.Vector(op.Dst.Lo), *f.Word(op.Args[0].Lo)
		for todo := f.Mask(op.Mask) &^ done; todo != 0; todo &= todo - 1 {
			dst[lowest(todo)] = v
		}
	case Shuffle:
		dst, src, from := f.Vector(op.Dst.Lo), f.Vector(op.Args[0].Lo), f.Vector(op.Args[1].Lo)
		for todo := f.Mask(op.Mask) &^ done; todo != 0; todo &= todo - 1 {
			dst[lowest(todo)] = src[f.lane(from[lowest(todo)])]
		}
	default:
		f.lanes(op, done)
	}
}

func (f *Frame) lane(n uint32) uint32 { return n & uint32(f.Lanes-1) & 63 }

func lowest(mask uint64) uint { return uint(bits.TrailingZeros64(mask)) & 63 }

func (f *Frame) once(op *Op) {
	var args [3]uint64
	for i, t := range &op.Params {
		switch {
		case t.Bits > 32:
			args[i] = f.Scalar(op.Args[i])
		case t.Bits > 0:
			args[i] = uint64(*f.Word(op.Args[i].Lo)) & t.Mask()
		}
	}
	switch v := op.Func(&f.Env, args[0], args[1], args[2]) & op.Result.Mask(); {
	case op.Result.Kind == lang.Boolean:
		f.SetScalar(op.Dst, -v)
	case op.Result.Bits > 32:
		f.SetScalar(op.Dst, v)
	default:
		*f.Word(op.Dst.Lo) = uint32(v)
	}
}

var zeros Register

// A column is an argument's value in each lane.
type column struct{ lo, hi *Register }

func (c column) at(lane uint) uint64 { return Join(c.lo[lane], c.hi[lane]) }

func (f *Frame) column(t lang.Type, p Pair) column {
	switch {
	case t.Bits > 32:
		return column{f.Vector(p.Lo), f.Vector(p.Hi)}
	case t.Kind > lang.Boolean:
		return column{f.Vector(p.Lo), &zeros}
	}
	return column{&zeros, &zeros}
}

func (f *Frame) lanes(op *Op, done uint64) {
	todo := f.Mask(op.Mask) &^ done
	if op.Params[0].Kind == lang.Boolean {
		f.choose(op, todo)
		return
	}
	a, b, c := f.column(op.Params[0], op.Args[0]), f.column(op.Params[1], op.Args[1]), f.column(op.Params[2], op.Args[2])
	compute, env, keep := op.Func, &f.Env, op.Result.Mask()
	switch {
	case op.Result.Kind == lang.Boolean:
		mask := f.Mask(op.Dst.Lo) & done
		for ; todo != 0; todo &= todo - 1 {
			i := lowest(todo)
			mask |= compute(env, a.at(i), b.at(i), c.at(i)) & 1 << i
		}
		f.SetMask(op.Dst.Lo, mask)
	case op.Result.Bits > 32:
		for lo, hi := f.Vector(op.Dst.Lo), f.Vector(op.Dst.Hi); todo != 0; todo &= todo - 1 {
			i := lowest(todo)
			v := compute(env, a.at(i), b.at(i), c.at(i)) & keep
			lo[i], hi[i] = uint32(v), uint32(v>>32)
		}
	default:
		for dst := f.Vector(op.Dst.Lo); todo != 0; todo &= todo - 1 {
			i := lowest(todo)
			dst[i] = uint32(compute(env, a.at(i), b.at(i), c.at(i)) & keep)
		}
	}
}

// choose performs select on one word, which is the only primitive that reaches here with a bool.
func (f *Frame) choose(op *Op, todo uint64) {
	condition, dst := f.Mask(op.Args[0].Lo), f.Vector(op.Dst.Lo)
	from := [2]*Register{f.Vector(op.Args[2].Lo), f.Vector(op.Args[1].Lo)}
	for ; todo != 0; todo &= todo - 1 {
		i := lowest(todo)
		dst[i] = from[condition>>i&1][i]
	}
}

// Branches reports whether a Skip or a Jump is taken.
func (f *Frame) Branches(op *Op) bool {
	mask := f.Mask(op.Mask)
	switch {
	case op.Form == Jump:
		return (mask == 0) == op.Inverted
	case op.Inverted:
		return mask&^f.Mask(op.Args[0].Lo) == 0
	}
	return mask&f.Mask(op.Args[0].Lo) == 0
}
