package eval

import (
	"cmp"
	"math"

	"github.com/tdgen/tdgen/tdparse/internal/ir"
	"github.com/tdgen/tdgen/tdparse/internal/source"
)

// Rules settles the two points on which LLVM changed after version 22. A file
// does not say which version it is for, so the zero Rules suit as many files
// as can be, and an error suggests others.
type Rules struct {
	// lazyCond stops a !cond at its first true condition. LLVM 22 evaluates every
	// arm, which shows in how anonymous records are numbered.
	lazyCond bool
	casts    parentCasts
}

// parentCasts says which arguments to a parent multiclass are cast to the types
// of its parameters.
type parentCasts uint8

const (
	castNegative parentCasts = iota // only where that changes a value; other casts only renumber records
	castNone                        // as LLVM 22 does
	castAll                         // as later versions do
)

// evidence is what a load has met that other Rules would treat differently.
type evidence struct {
	unusedArms           int // arms of !cond, past a true condition, that are being evaluated
	negativeCast, uncast bool

	doubtedAt int   // how many statements had begun at the first error that depends on the rules
	other     Rules // those that could avoid it
}

// weigh finds out whether other rules could avoid an error that has just happened.
// They change what substitution gives, and so not what is misspelt or mistyped.
func (e *Evaluator) weigh(p *source.Problem) {
	isComputed := p.Pos == 0 || e.inUse > 0 || e.completing || e.asserting || e.negativeCast
	if e.doubtedAt != 0 || e.unparsed || !isComputed {
		return
	}
	e.doubtedAt, e.other = e.begun, e.config.Rules
	switch {
	case e.unusedArms > 0:
		e.other.lazyCond = true
	case p.Fatal || e.other.casts != castNegative: // a limit is slow to meet again
	case e.negativeCast:
		e.other.casts = castNone
	case e.uncast:
		e.other.casts = castAll
	}
}

// Progress returns how many statements Run began before an error that depends on the rules.
func (e *Evaluator) Progress() int { return cmp.Or(e.doubtedAt, math.MaxInt) }

// OtherRules returns rules that could avoid an error of Run, if there are any.
// Run then stops at that error, unless it is told to persist.
func (e *Evaluator) OtherRules() (Rules, bool) {
	return e.other, e.doubtedAt != 0 && e.other != e.config.Rules
}

// parentArgument returns what a parent multiclass is given for a value.
func (e *Evaluator) parentArgument(param *ir.Param, value ir.Ref, pos source.Pos) ir.Ref {
	converted := e.cast(value, param.Type)
	switch number, _ := e.Number(value); {
	case converted == ir.None && e.TypeOf(value).Is(ir.KindBits) && e.TypeOf(value).Width < param.Type.Width:
		failAt(pos, "%s", e.mismatch(param, value))
	case converted == ir.None: // LLVM 22 does not check, and its files may rely on that
		e.warn(pos, "argument-type", "%s", e.mismatch(param, value))
	case converted == value || e.config.Rules.casts == castNone:
	case e.config.Rules.casts == castAll:
		return converted
	case number < 0:
		e.negativeCast = true
		e.warn(pos, "argument-type", "%d is passed as %s; LLVM 22 and earlier pass it as an int", number, e.TypeName(param.Type))
		return converted
	default:
		e.uncast = true
	}
	return value
}
