package lower

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/sem/irtype"
)

type kind uint8

const (
	argument kind = iota
	constant
	poison
	call
	part // some of the bits of args[0]
)

// An expr is a typed expression.
type expr struct {
	kind   kind
	typ    irtype.Type
	name   string // of an argument or a callee
	callee *Callee
	args   []*expr
	words  []uint32 // of a constant
	offset int      // of a part, in bits

	crosses, updates bool // it or something below it has the trait
	noNaNs           bool // a call has the flag nnan
}

func (e *expr) has(trait Trait) bool { return e.kind == call && e.callee.Trait == trait }

// scalar returns a constant's low 64 bits.
func (e *expr) scalar() (v uint64) {
	for i, w := range e.words[:min(len(e.words), 2)] {
		v |= uint64(w) << (32 * i)
	}
	return v
}

// quiet reports whether e is never a signalling NaN.
func (e *expr) quiet() bool {
	if e.has(Negates) || e.has(Absolute) {
		return e.args[0].quiet()
	}
	return e.kind == constant && !e.typ.Signalling(e.scalar()) || e.kind == poison || e.has(Quiets) || e.has(Canonicalizes)
}

// A graph keeps one copy of each expression, so that what repeats is computed once.
type graph map[string]*expr

func (g graph) add(e *expr) *expr {
	key := fmt.Sprint(e.kind, e.typ, e.name, e.words, e.offset, e.noNaNs)
	for _, arg := range e.args {
		key += fmt.Sprintf(" %p", arg)
		e.crosses, e.updates = e.crosses || arg.crosses, e.updates || arg.updates
	}
	if g[key] == nil {
		g[key] = e
	}
	return g[key]
}

// splat returns the constant whose elements all have the same bits.
func (g graph) splat(t irtype.Type, bits uint64) *expr {
	words := make([]uint32, t.Words())
	for at := 0; at < t.Bits(); at += t.ElementBits {
		words[at/32] |= uint32(bits) << (at % 32)
		if t.ElementBits == 64 {
			words[at/32+1] = uint32(bits >> 32)
		}
	}
	return g.add(&expr{kind: constant, typ: t, words: words})
}

func (g graph) call(callee *Callee, t irtype.Type, args []*expr, noNaNs bool) *expr {
	trait := callee.Trait
	if (trait == Negates || trait == Absolute) && args[0].kind == constant {
		words := slices.Clone(args[0].words)
		for i, sign := range g.splat(t, 1<<(t.ElementBits-1)).words {
			if words[i] ^= sign; trait == Absolute {
				words[i] &^= sign
			}
		}
		return g.add(&expr{kind: constant, typ: t, words: words})
	}
	return g.add(&expr{
		kind: call, typ: t, name: callee.Name, callee: callee, args: args, noNaNs: noNaNs,
		crosses: trait == CrossesLanes || trait == Updates || trait == Varies, updates: trait == Updates || trait == Varies,
	})
}

// part returns the value of type t that is at a bit offset in e.
func (g graph) part(e *expr, t irtype.Type, offset int) *expr {
	switch {
	case t == e.typ:
		return e
	case e.kind == poison:
		return g.add(&expr{kind: poison, typ: t})
	case e.kind == constant && t.Element == e.typ.Element:
		return g.splat(t, e.scalar()&(1<<t.ElementBits-1)) // its elements are all the same
	case e.kind == constant:
		return g.add(&expr{kind: constant, typ: t, words: e.words[offset/32:][:t.Words()]})
	case e.kind == part:
		return g.part(e.args[0], t, e.offset+offset)
	case e.kind == call && e.callee.Split == ByElements && t.Element == e.typ.Element:
		return g.piece(e, t, offset)
	}
	return g.add(&expr{kind: part, typ: t, args: []*expr{e}, offset: offset})
}

// piece returns the call that computes a part of a call's result from those parts of its arguments.
func (g graph) piece(e *expr, t irtype.Type, offset int) *expr {
	args := slices.Clone(e.args)
	for i, param := range e.callee.Params {
		if param.Type == irtype.Overloaded {
			args[i] = g.part(args[i], t, offset)
		}
	}
	return g.call(e.callee, t, args, e.noNaNs)
}
