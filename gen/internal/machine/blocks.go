package machine

import (
	"slices"

	"github.com/tdgen/tdgen/gen/internal/finding"
	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/internal/sem/lang"
)

// newBlock needs the program's lock.
func (p *Program) newBlock() *finding.Block {
	p.blocks++
	return &finding.Block{ID: p.blocks - 1}
}

// blockOf returns the block that is one instruction.
func (p *Program) blockOf(s *Site) *finding.Block {
	if b := s.alone.Load(); b != nil {
		return b
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	b := p.newBlock()
	b.Insts = []finding.Inst{{Inst: s.Inst, PC: s.Address}}
	s.alone.Store(b)
	return b
}

func (d *draft) opsOf(i int) []micro.Op { return d.ops[d.unit.sites[i].first:d.unit.sites[i].end] }

// addWatches starts each block with a Note, and each stretch with a Guard.
func (d *draft) addWatches() {
	sites, lanes := d.unit.sites, d.Processor.WaveSize()
	for i := range sites {
		if target, isHere := d.indexes[d.results[i].Target]; isHere && d.results[i].HasTarget {
			sites[target].leads = true
		}
		if i == 0 || sites[i-1].next() != sites[i].Address || slices.ContainsFunc(d.opsOf(i-1), endsBlock) {
			sites[i].leads = true
		}
	}
	var all []micro.Op
	var block *finding.Block
	var current *stretch
	for i := range sites {
		s, ops, first := &sites[i], d.opsOf(i), len(all)
		if s.leads {
			current = nil
		}
		if s.leads && s.err == nil {
			block = d.newBlock()
			all = append(all, micro.Op{Detail: &micro.Detail{Form: micro.Note, Block: block}})
		}
		if current == nil {
			current = &stretch{Stretch: new(micro.Stretch), covered: map[int32]coverage{}}
			all = append(all, micro.Op{Detail: &micro.Detail{Form: micro.Guard, Stretch: current.Stretch}})
		}
		if s.err == nil {
			block.Insts = append(block.Insts, finding.Inst{Inst: s.Inst, PC: s.Address})
		}
		for j := range ops {
			if op := &ops[j]; s.Synchronizes && op.AccessesMemory() {
				own := *op.Detail
				op.Detail, own.Unlogged = &own, true
			}
			current.add(&ops[j], lanes)
		}
		if current.writesExec {
			current = nil
		}
		all = append(all, ops...)
		s.first, s.end = int32(first), int32(len(all))
	}
	d.ops = all
}

func endsBlock(op micro.Op) bool {
	return op.Form == micro.Jump || op.Effect == micro.BarrierSignal || op.AccessesMemory() && (op.Space == lang.LDS || op.Space == lang.Flat)
}

// A stretch is a Stretch that is being collected.
type stretch struct {
	*micro.Stretch
	covered    map[int32]coverage // the lanes of each slot that are known to be defined by now
	writesExec bool
}

type coverage uint8

const (
	inExec coverage = iota + 1
	whole
)

func (s *stretch) cover(r micro.Ref, lanes coverage, inExecList, wholeList *[]int32) {
	if r.IsTemporary() || r.IsConstant() {
		return
	}
	list := inExecList
	if lanes == whole || !r.Bank().IsVector() {
		lanes, list = whole, wholeList
	}
	if slot := micro.Slot(r); s.covered[slot] < lanes {
		s.covered[slot], *list = lanes, append(*list, slot)
	}
}

func (s *stretch) add(op *micro.Op, lanes int) {
	read := func(r micro.Ref, lanes coverage) { s.cover(r, lanes, &s.ReadsInExec, &s.ReadsWhole) }
	if op.Effect == micro.ReadRelative || op.Effect == micro.WriteRelative {
		read(micro.NeverDefined, whole)
	}
	reach := whole
	if op.InExec {
		reach = inExec
	}
	op.Reads(lanes, func(r micro.Ref) { read(r, reach) })
	op.Writes(lanes, func(r micro.Ref) {
		s.writesExec = s.writesExec || r == micro.Exec || r == micro.Exec.Plus(1)
		if op.Mask == micro.Exec || !r.Bank().IsVector() {
			s.cover(r, inExec, &s.WritesInExec, &s.WritesWhole)
		} else {
			read(r, whole) // then it does not matter which lanes are written
		}
	})
}
