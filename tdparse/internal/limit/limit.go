// Package limit bounds the time, memory and stack that a load may use.
package limit

import (
	"context"

	"github.com/tdgen/tdgen/tdparse/internal/source"
)

// Limit is one bound, with the name by which users raise it.
type Limit struct {
	Name string
	Max  int64
}

// Set holds every bound of a load. tdparse.Limits describes them.
type Set struct {
	Source, Tokens, Nesting, Depth, Elements, Bits, String, Value, Records, Steps, Memory, Output Limit
}

// Exceeded returns the error for something, such as "the length of this list",
// that has passed the limit.
func (l Limit) Exceeded(pos source.Pos, what string) *source.Problem {
	p := source.Errorf(pos, "%s exceeds the limit of %d (raise it with -limit %s=N)", what, l.Max, l.Name)
	p.Code, p.Fatal = "limit", true
	return p
}

// Check aborts if n is past the limit. The evaluator gives the error its position.
func (l *Limit) Check(n int64, what string) {
	if n > l.Max {
		l.abort(what)
	}
}

//go:noinline
func (l *Limit) abort(what string) { source.Abort(l.Exceeded(0, what)) }

// stepsPerPoll is how often a Meter looks at its context.
const stepsPerPoll = 1 << 16

// Meter counts the steps and bytes that evaluation uses, and aborts it at a
// limit or when its context ends.
type Meter struct {
	Limits Set

	ctx          context.Context
	credit       int64 // steps until the next poll
	steps, bytes int64
}

// Start resets the count of steps, and makes ctx the context to obey.
func (m *Meter) Start(ctx context.Context) { m.ctx, m.credit, m.steps = ctx, 0, 0 }

// Spend counts n steps.
func (m *Meter) Spend(n int) {
	if m.credit -= int64(n); m.credit < 0 {
		m.poll()
	}
}

func (m *Meter) poll() {
	if err := m.ctx.Err(); err != nil {
		source.Abort(err)
	}
	m.steps -= m.credit
	m.Limits.Steps.Check(m.steps, "the number of evaluation steps")
	m.credit = min(stepsPerPoll, m.Limits.Steps.Max-m.steps)
	m.steps += m.credit
}

// Allocate counts n bytes.
func (m *Meter) Allocate(n int) {
	m.bytes += int64(n)
	m.Limits.Memory.Check(m.bytes, "the memory taken by values and records")
}
