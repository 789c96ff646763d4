package micro

import (
	"math/bits"
	"unsafe"

	"github.com/tdgen/tdgen/internal/sem/lang"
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

var zero uint32

// A column is a word of an argument in each lane. A scalar has no stride.
type column struct {
	first  unsafe.Pointer
	stride uint
}

func (c column) at(lane uint) uint32 { return *(*uint32)(unsafe.Add(c.first, lane*c.stride)) }

func (f *Frame) column(r Ref) column {
	return column{f.pointer(r), 4 * uint(lang.Bit(r.Bank().IsVector()))}
}

// An argument is a value in each lane.
type argument struct{ lo, hi column }

func (a *argument) at(lane uint) uint64 { return Join(a.lo.at(lane), a.hi.at(lane)) }

func (f *Frame) argument(t lang.Type, p Pair) argument {
	none := column{first: unsafe.Pointer(&zero)}
	switch {
	case t.Bits > 32:
		return argument{f.column(p.Lo), f.column(p.Hi)}
	case t.Kind > lang.Boolean:
		return argument{f.column(p.Lo), none}
	}
	return argument{none, none}
}

func (f *Frame) lanes(op *Op, done uint64) {
	todo := f.Mask(op.Mask) &^ done
	if op.Params[0].Kind == lang.Boolean {
		f.conditional(op, todo)
		return
	}
	a, b, c := f.argument(op.Params[0], op.Args[0]), f.argument(op.Params[1], op.Args[1]), f.argument(op.Params[2], op.Args[2])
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

// conditional performs a primitive of one word whose first argument is a bool.
func (f *Frame) conditional(op *Op, todo uint64) {
	condition, dst := f.Mask(op.Args[0].Lo), f.Vector(op.Dst.Lo)
	b, c := f.argument(op.Params[1], op.Args[1]).lo, f.argument(op.Params[2], op.Args[2]).lo
	for ; todo != 0; todo &= todo - 1 {
		i := lowest(todo)
		dst[i] = uint32(op.Func(nil, condition>>i&1, uint64(b.at(i)), uint64(c.at(i))))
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
