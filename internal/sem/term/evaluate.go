package term

import (
	"github.com/tdgen/tdgen/internal/base/float"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// Values returns the lanes of t. The caller sets an input's, within its width, and a [Program] the others'.
func (t *Term) Values() *Lanes {
	if t.values == nil {
		t.values = new(Lanes)
		for lane := range t.values {
			switch t.kind {
			case constant:
				t.values[lane] = t.value
			case laneNumber:
				t.values[lane] = uint64(lane)
			}
		}
	}
	return t.values
}

// A Program evaluates some terms.
type Program struct{ steps []step }

type step struct {
	op      lang.Op
	compute lang.Func // nil if it crosses lanes
	env     *float.Env
	mask    uint64
	out     *Lanes
	in      [3]*Lanes
}

// Compile returns the program that evaluates the roots and all below them.
func (b *Builder) Compile(roots ...*Term) *Program {
	p := new(Program)
	for t := range inOrder(roots...) {
		if t.kind != applied {
			continue
		}
		first := t.args[0].Values()
		s := step{op: t.op, env: b.env(t.mode), mask: t.Mask(), out: t.Values(), in: [3]*Lanes{first, first, first}}
		for i, arg := range t.arguments() {
			s.in[i] = arg.Values()
		}
		if !t.crossesLanes() {
			s.compute = t.op.On(t.of).For(t.of, t.to)
		}
		p.steps = append(p.steps, s)
	}
	return p
}

// Run evaluates the first lanes. That must be the whole wave if a term crosses lanes.
func (p *Program) Run(lanes int) {
	for i := range p.steps {
		s := &p.steps[i]
		out, x, y, z := s.out[:lanes], s.in[0], s.in[1], s.in[2]
		switch s.op {
		case lang.OpBallot:
			var mask uint64
			for lane := range out {
				mask |= x[lane] << lane
			}
			for lane := range out {
				out[lane] = mask
			}
		case lang.OpOwnBit:
			for lane := range out {
				out[lane] = x[lane] >> lane & 1
			}
		case lang.OpFromLane:
			for lane := range out {
				out[lane] = x[y[lane]%uint64(lanes)]
			}
		default:
			for lane := range out {
				out[lane] = s.compute(s.env, x[lane], y[lane], z[lane]) & s.mask
			}
		}
	}
}
