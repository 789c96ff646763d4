package eval

import (
	"errors"
	"fmt"

	"github.com/tdgen/tdgen/tdparse/internal/ir"
	"github.com/tdgen/tdgen/tdparse/internal/source"
)

// After an error the load goes on, by two rules. A def with an error is never
// defined, so no wrong value is ever read; its name is lost, and what uses a lost
// name fails without a word. A class or multiclass with an error is kept as damaged,
// so that its users can be checked, but what they define is lost too.

// maxErrors ends a load that has gone badly wrong.
const maxErrors = 50

// errFollows ends what depends on something that has already been reported.
var errFollows = errors.New("follows from an earlier error")

// errStop ends a load whose errors have been reported.
var errStop = errors.New("stopped")

// A damage says how much of a record an error has spoilt.
type damage uint8

const (
	intact        damage = iota
	wrongValues          // its fields are all there
	missingFields        // it may lack fields or parents
)

// recovery is what the errors so far have left behind.
type recovery struct {
	errors  []*source.Problem
	blamed  map[source.Pos]bool
	damaged map[*ir.Record]damage
	lost    [namespaces]lostNames
	failed  int // how many attempts have failed
}

// A checkpoint is what an abort may leave half changed.
type checkpoint struct {
	place
	within                               source.Pos
	scope                                *scope
	multiclass                           *multiclass
	lets, loops, defsets, callers, stack int
	passes, unusedArms                   int
	depth                                int64
}

// attempt runs f and reports whether it succeeded. If not, it reports the error,
// unless that ends the load, and puts things back so that the load can go on.
func (e *Evaluator) attempt(f func()) bool {
	c := checkpoint{
		e.place, e.within, e.scope, e.multiclass,
		len(e.lets), len(e.loops), len(e.defsets), len(e.callers), len(e.stack), e.inUse, e.unusedArms, e.depth,
	}
	err := source.Catch(f)
	if err == nil {
		return true
	}
	e.handle(err)
	e.place, e.within, e.scope, e.multiclass = c.place, c.within, c.scope, c.multiclass
	e.lets, e.loops, e.defsets = e.lets[:c.lets], e.loops[:c.loops], e.defsets[:c.defsets]
	e.callers, e.stack = e.callers[:c.callers], e.stack[:c.stack]
	e.inUse, e.unusedArms, e.depth = c.passes, c.unusedArms, c.depth
	return false
}

// every attempts f for each of n parts that do not depend on one another, and reports whether all succeeded.
func (e *Evaluator) every(n int, f func(i int)) (ok bool) {
	ok = true
	for i := 0; i < n; i++ {
		ok = e.attempt(func() {
			for ; i < n; i++ {
				f(i)
			}
		}) && ok
	}
	return ok
}

// all is every, but fails at the end if any part did.
func (e *Evaluator) all(n int, f func(i int)) {
	if !e.every(n, f) {
		source.Abort(errFollows)
	}
}

// handle reports an error, and aborts again if the load cannot go on.
func (e *Evaluator) handle(err error) {
	e.failed++
	if errors.Is(err, errFollows) {
		return
	}
	p, located := errors.AsType[*source.Problem](err)
	if !located {
		source.Abort(err)
	}
	e.weigh(p)
	e.explain(p)
	// An assert is there to blame its users. Any other place is wrong once, however often it is reached.
	if !e.blamed[p.Pos] || e.asserting || p.Fatal {
		if e.blamed == nil {
			e.blamed = map[source.Pos]bool{}
		}
		e.blamed[p.Pos], e.errors = true, append(e.errors, p)
		if len(e.errors) == maxErrors {
			p.Fatal = true
			p.Relate(p.Pos, fmt.Sprintf("stopping after %d errors", maxErrors))
		}
		other, doubted := e.OtherRules()
		// Most targets leave some argument uncast, and that is seldom the cause.
		if isLikely := !doubted || e.config.Persist || other.casts == castAll; isLikely && e.config.Found != nil {
			e.config.Found(p)
		}
		if doubted && !e.config.Persist {
			source.Abort(errStop)
		}
	}
	if p.Fatal {
		source.Abort(errStop)
	}
}

func (e *Evaluator) damage(r *ir.Record, d damage) {
	if d > e.damaged[r] {
		if e.damaged == nil {
			e.damaged = map[*ir.Record]damage{}
		}
		e.damaged[r] = d
	}
}

// excuseMissingField fails silently if a record in scope may lack fields.
func (e *Evaluator) excuseMissingField() {
	for s := e.scope; s != nil; s = s.outer {
		if e.damaged[s.record] == missingFields {
			source.Abort(errFollows)
		}
	}
}
