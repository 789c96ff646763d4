// Package term says what statements compute as graphs of primitives on bits.
// A graph can be evaluated for a wave of inputs, or written as SMT-LIB.
package term

import (
	"iter"
	"sync"

	"github.com/tdgen/tdgen/internal/base/float"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A Term is a value of 1 to 64 bits in each lane. Of one Builder's terms,
// those that are written alike are the same pointer.
type Term struct {
	shape
	id     int
	values *Lanes // made when it is first evaluated
}

// A shape is all that tells two terms apart. Its fields leave no gaps, so it is hashed in one piece.
type shape struct {
	args   [3]*Term
	value  uint64    // a constant's bits, or the number that tells leaves apart
	mode   uint32    // MODE, if the primitive uses it
	of, to lang.Type // the primitive's T, and its result
	kind   kind
	op     lang.Op
}

type kind uint8

const (
	constant kind = iota
	input
	undefined
	laneNumber
	applied
)

// Lanes holds a value for each lane.
type Lanes [64]uint64

// Bits returns the width of t.
func (t *Term) Bits() int { return int(t.to.Bits) }

// Mask returns the value with all the bits of t set.
func (t *Term) Mask() uint64 { return t.to.Mask() }

// Constant returns the bits of t, if they depend on nothing.
func (t *Term) Constant() (bits uint64, ok bool) { return t.value, t.kind == constant }

// Is reports whether t is the constant bits.
func (t *Term) Is(bits uint64) bool { return t.kind == constant && t.value == bits }

func (t *Term) applies(op lang.Op) bool { return t.kind == applied && t.op == op }

func (t *Term) arguments() []*Term {
	n := 0
	for n < len(t.args) && t.args[n] != nil {
		n++
	}
	return t.args[:n]
}

// crossesLanes reports whether t itself is more than a function of its own lane's values.
func (t *Term) crossesLanes() bool {
	return t.kind == laneNumber || t.applies(lang.OpBallot) || t.applies(lang.OpOwnBit) || t.applies(lang.OpFromLane)
}

// A Processor is what statements can ask about the processor.
type Processor struct {
	float.Processor
	Lanes      int
	HasFeature func(name string) bool
}

// A Builder makes terms for one processor. Neither it nor they are safe for concurrent use.
type Builder struct {
	Processor

	// Mode is the MODE under which floats are computed by the terms that are made from now on.
	Mode uint32

	// Active is the input that says whether a lane is active.
	Active *Term

	// UsedMode is set whenever a term is made that may depend on Mode.
	UsedMode bool

	terms    map[shape]*Term // each shape that was asked for, and the simplest term for it
	masks    map[*Term]*Term // see UndefinedBits
	laneBits map[maskPart]*Term
}

// NewBuilder returns a builder that starts in the processor's default MODE.
func NewBuilder(p Processor) *Builder {
	b := &Builder{Processor: p, Mode: p.DefaultMode(), terms: map[shape]*Term{}, masks: map[*Term]*Term{}, laneBits: map[maskPart]*Term{}}
	b.Active = b.Input(1)
	return b
}

func (b *Builder) intern(s shape) *Term {
	t := b.terms[s]
	if t == nil {
		t = &Term{shape: s, id: len(b.terms)}
		b.terms[s] = t
	}
	return t
}

type envKey struct {
	processor float.Processor
	mode      uint32
}

// envs are large, and never change.
var envs sync.Map

func (b *Builder) env(mode uint32) *float.Env {
	key := envKey{b.Processor.Processor, mode}
	env, known := envs.Load(key)
	if !known {
		made := new(float.Env)
		made.Set(key.processor, mode)
		env, _ = envs.LoadOrStore(key, made)
	}
	return env.(*float.Env)
}

// Const returns a constant, without the bits of value that it has no room for.
func (b *Builder) Const(bits int, value uint64) *Term {
	t := lang.Uint(bits)
	return b.intern(shape{kind: constant, to: t, value: value & t.Mask()})
}

// Bool returns the constant 1 or 0.
func (b *Builder) Bool(holds bool) *Term { return b.Const(1, lang.Bit(holds)) }

// Input returns a new term whose values the caller gives.
func (b *Builder) Input(bits int) *Term {
	return b.intern(shape{kind: input, to: lang.Uint(bits), value: uint64(len(b.terms))})
}

// Undefined returns a new term that may have any bits. It evaluates to zero.
func (b *Builder) Undefined(bits int) *Term {
	return b.intern(shape{kind: undefined, to: lang.Uint(bits), value: uint64(len(b.terms))})
}

// inOrder yields the roots and all below them, each once and after its arguments.
func inOrder(roots ...*Term) iter.Seq[*Term] {
	return func(yield func(*Term) bool) {
		seen := map[*Term]bool{}
		var visit func(*Term) bool
		visit = func(t *Term) bool {
			if t == nil || seen[t] {
				return true
			}
			seen[t] = true
			return visit(t.args[0]) && visit(t.args[1]) && visit(t.args[2]) && yield(t)
		}
		for _, root := range roots {
			if !visit(root) {
				return
			}
		}
	}
}

// Inputs returns the inputs that some terms depend on.
func Inputs(roots ...*Term) (inputs []*Term) {
	for t := range inOrder(roots...) {
		if t.kind == input {
			inputs = append(inputs, t)
		}
	}
	return inputs
}

// CrossesLanes reports whether a lane's value of some term depends on other lanes, or on its number.
func CrossesLanes(roots ...*Term) bool {
	for t := range inOrder(roots...) {
		if t.crossesLanes() {
			return true
		}
	}
	return false
}

// Substitute returns t with some terms replaced. It adds to replaced what it makes of the rest.
func (b *Builder) Substitute(t *Term, replaced map[*Term]*Term) *Term {
	if made, ok := replaced[t]; ok {
		return made
	}
	if t.kind != applied {
		return t
	}
	s := t.shape
	for i, arg := range t.arguments() {
		s.args[i] = b.Substitute(arg, replaced)
	}
	if replaced[t] = t; s != t.shape {
		replaced[t] = b.make(s)
	}
	return replaced[t]
}

// Constants returns the values of the constants that some terms are made from.
func Constants(roots ...*Term) (values []uint64) {
	for t := range inOrder(roots...) {
		if t.kind == constant {
			values = append(values, t.value)
		}
	}
	return values
}
