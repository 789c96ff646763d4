package verify

import (
	"time"

	"github.com/tdgen/tdgen/internal/sem/term"
)

// solve asks whether some input makes a term of a problem true. If one does, it is
// left in the inputs' lanes. Where the solver cannot tell, the trial stops proving.
func (t *trial) solve(p *problem, goal *term.Term) outcomeOfQuery {
	if goal.Is(0) {
		return unsatisfiable
	}
	query, err := p.SMT(goal)
	if err != nil {
		t.unproved = "it looks at other lanes"
		return undecided
	}
	start := time.Now()
	answer, err := t.solver.ask(t.ctx, query, t.solverTime)
	t.solverTime -= time.Since(start)
	switch {
	case err != nil:
		t.err = err
	case answer.outcome == undecided:
		t.unproved = "z3 ran out of time"
	case answer.outcome == satisfied:
		for _, in := range p.inputs {
			fill(in.term.Values(), 0)
		}
		for i, in := range query.Inputs {
			fill(in.Values(), answer.model[i])
		}
		if p.evaluate(goal)[0] != 1 {
			t.unproved = "it depends on how floats round, which z3 is not told"
			return undecided
		}
	}
	return answer.outcome
}
