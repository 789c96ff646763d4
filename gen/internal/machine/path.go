package machine

import "github.com/tdgen/tdgen/gen/internal/finding"

// blockOf returns the block that is one instruction.
func (p *Program) blockOf(s *site) *finding.Block {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s.block == nil {
		s.block = &finding.Block{ID: p.blocks, Insts: []finding.Inst{{Inst: s.inst, PC: s.address}}}
		p.blocks++
	}
	return s.block
}

// Running returns the wave whose turn it is, or was last.
func (g *Workgroup) Running() *State { return g.running }
