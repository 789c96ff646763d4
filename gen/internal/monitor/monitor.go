// Package monitor finds missing waits and wait states on the paths that waves really take.
//
// What is outstanding in a wave depends only on its path. So each state is kept
// once, with the state that each block leads to from it, and a block that has
// been seen before costs one comparison or two.
package monitor

import (
	"github.com/tdgen/tdgen/gen/internal/depend"
	"github.com/tdgen/tdgen/gen/internal/finding"
	"github.com/tdgen/tdgen/gen/isa"
)

// mostRemembered bounds the sum of the states' sizes, for kernels whose paths keep making new ones.
const mostRemembered = 1 << 18

// A node is a state of a wave.
type node struct {
	depend.State
	recent [2]*edge
	edges  map[edgeKey]*edge
}

type edgeKey struct {
	block *finding.Block
	inLDS bool // its last instruction has a flat address, which led to LDS
}

// An edge is what a block does to a state.
type edge struct {
	edgeKey
	to         *node
	pc         uint64 // of the last instruction
	eventful   bool   // it has violations, or ends at a barrier or in a transfer
	violations []*depend.Violation
	barrier    bool
	// transfers are those that the last instruction may clash with, or that are outstanding at the barrier.
	transfers []depend.Transfer
	// keepsAccess says that the last instruction starts a transfer.
	keepsAccess bool
	endsFlat    bool
}

type wave struct {
	at *node
	// The last block, with the state before it.
	last *edge
	from *node
	ldsWave
}

type monitor struct {
	walker *depend.Walker
	report finding.Reporter

	nodes      map[string]*node
	remembered int
	start      *node
	key        []byte
	op         depend.Op

	waves []wave
	// overdue counts the transfers that waves have left outstanding at a barrier.
	overdue int
}

// New returns a monitor for the kinds finding.Wait and finding.Hazard, or nil if kinds has neither.
func New(target *isa.Target, kinds finding.Kind, report finding.Reporter) (finding.Monitor, error) {
	if kinds&(finding.Wait|finding.Hazard) == 0 {
		return nil, nil
	}
	w, err := depend.NewWalker(target, depend.Watching, kinds)
	if err != nil {
		return nil, err
	}
	m := &monitor{walker: w, report: report, nodes: map[string]*node{}}
	m.start = m.intern(new(depend.State))
	return m, nil
}

func (m *monitor) Start(waves int) {
	for len(m.waves) < waves {
		m.waves = append(m.waves, wave{})
	}
	m.waves, m.overdue = m.waves[:waves], 0
	for i := range m.waves {
		w := &m.waves[i]
		w.at, w.last = m.start, nil
		w.reset()
	}
}

func (m *monitor) Ran(index int, path []*finding.Block) {
	w := &m.waves[index]
	at, from, e := w.at, w.from, w.last
	for _, b := range path {
		if e = at.recent[0]; e == nil || e.block != b {
			if e = at.recent[1]; e == nil || e.block != b {
				e = m.edge(at, edgeKey{block: b})
				at.recent[0], at.recent[1] = e, at.recent[0]
			}
		}
		if e.eventful {
			m.happen(index, e)
		}
		from, at = at, e.to
	}
	w.at, w.from, w.last = at, from, e
}

func (m *monitor) happen(index int, e *edge) {
	for _, v := range e.violations {
		m.report(v.Kind, v.Consumer, v.Producer, func() finding.Details { return detailsOf(v, index, index) })
	}
	if e.barrier {
		m.arrive(index, e)
	}
	if e.keepsAccess {
		m.waves[index].begin(e)
	}
}

func detailsOf(v *depend.Violation, consumer, producer int) finding.Details {
	return finding.Details{
		At: finding.Site{PC: v.Consumer, Workgroup: -1, Wave: consumer, Lane: -1}, Message: v.Message(),
		Other: finding.Site{PC: v.Producer, Workgroup: -1, Wave: producer, Lane: -1}, Note: v.Note,
	}
}

func (m *monitor) edge(from *node, key edgeKey) *edge {
	if e := from.edges[key]; e != nil {
		return e
	}
	last := key.block.Insts[len(key.block.Insts)-1]
	e := &edge{edgeKey: key, pc: last.PC, endsFlat: last.Format() == isa.FormatFLAT}
	m.walker.Report = func(v *depend.Violation) {
		if !v.Doubtful {
			e.violations = append(e.violations, v)
		}
	}
	var s depend.State
	s.Set(&from.State)
	for i, in := range key.block.Insts {
		isLast := i == len(key.block.Insts)-1
		m.walker.Describe(&m.op, in.Inst, in.PC, &s, isLast && key.inLDS)
		m.op.Leaves = in.Flow().Indirect
		if isLast {
			e.barrier = m.op.IsBarrier()
			e.transfers, e.keepsAccess = m.walker.Transfers(&s, &m.op), m.walker.StartsTransfer(&m.op)
		}
		m.walker.Step(&s, &m.op)
	}
	e.to, e.eventful = m.intern(&s), e.barrier || e.keepsAccess || len(e.violations) > 0
	if from.edges == nil {
		from.edges = map[edgeKey]*edge{}
	}
	from.edges[key] = e
	m.remembered += 1 + len(e.transfers) + len(e.violations)
	return e
}

func (m *monitor) intern(s *depend.State) *node {
	s.Sort()
	m.key = s.AppendKey(m.key[:0])
	if n := m.nodes[string(m.key)]; n != nil {
		return n
	}
	if m.remembered += s.Size(); m.remembered > mostRemembered {
		m.forget()
	}
	n := &node{State: *s}
	m.nodes[string(m.key)] = n
	return n
}

// forget drops all that is remembered. The nodes that waves are at stay valid.
func (m *monitor) forget() {
	cut := func(n *node) { n.recent, n.edges = [2]*edge{}, nil }
	cut(m.start)
	for _, n := range m.nodes {
		cut(n)
	}
	clear(m.nodes)
	m.remembered = 0
}
