// Package machine executes programs on waves. It is what lies behind the
// public package engine.
//
// A program is translated to micro-operations once. Package vector runs them for
// as long as it can, and hands back each one that it cannot, which is then
// performed here or by package micro. Package jit compiles those that run often.
package machine

import (
	"cmp"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/tdgen/tdgen/gen/internal/machine/micro"
	"github.com/tdgen/tdgen/gen/internal/machine/translate"
	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/float"
)

// Config is what a Program is made of.
type Config struct {
	Processor    translate.Processor
	SemanticsOf  func(isa.Op) (*translate.Semantics, error) // called by one goroutine at a time
	Address      uint64
	Code         []byte
	Decode       func(code []byte) (isa.Inst, error)
	VGPRs, AGPRs int
	SGPRs        int // all, if zero

	// Unencoded, if set, is the instruction at Address, in place of what Code has there.
	Unencoded *translate.Instruction
}

// A Program is code and its translation. It is safe for concurrent use.
//
// What an address leads to by direct branches is translated together, as a unit,
// when that address is first asked for. A unit never changes.
type Program struct {
	Config
	traits traits
	sites  [flavours][]atomic.Pointer[sitePage]

	mu         sync.Mutex
	translator translate.Translator
	blocks     int           // how many there are
	translated [flavours]int // how many sites
}

// traits are the ways in which processors' waves differ.
type traits struct {
	floats           float.Processor
	indexesVGPRs     bool // MODE can add M0 to VGPR numbers
	hasVGPRMSBs      bool // MODE holds the high bits of VGPR numbers
	scratchIsOffset  bool // flat_scratch holds an offset, and not an address
	scratchNamesLane bool // a flat address in scratch says whose it is
}

// FloatsOf returns what arithmetic depends on.
func FloatsOf(p translate.Processor) float.Processor {
	return float.Processor{Generation: p.Generation(), HasIEEEMode: p.Generation() < 12 && !p.HasFeature("gfx11-7-insts")}
}

func traitsOf(p translate.Processor) traits {
	return traits{
		floats:           FloatsOf(p),
		indexesVGPRs:     p.Generation() <= 9,
		hasVGPRMSBs:      p.HasFeature("1024-addressable-vgprs") || p.HasFeature("gfx1250-insts") && p.Generation() == 12,
		scratchIsOffset:  p.Generation() <= 8,
		scratchNamesLane: p.HasFeature("globally-addressable-scratch"),
	}
}

// MaxVGPRs returns how many VGPRs a processor's waves can have.
func MaxVGPRs(p translate.Processor) int {
	if traitsOf(p).hasVGPRMSBs {
		return 1024
	}
	return 256
}

// A sitePage has the sites for some words of the code.
type sitePage [256]atomic.Pointer[Site]

// maxSites limits the memory that a translation takes, to about 250 MB.
const maxSites = 1 << 19

// A flavour is one of a program's translations. A wave may change between them at any instruction.
type flavour int

const (
	quick   flavour = iota // leaves out the scalar results that nothing reads
	exact                  // for a wave that is stepped
	checked                // quick, with Notes and Guards

	flavours
)

// NewProgram returns a program of which nothing is translated yet.
func NewProgram(c Config) *Program {
	p := &Program{
		Config: c, traits: traitsOf(c.Processor),
		translator: translate.Translator{Processor: c.Processor, SemanticsOf: c.SemanticsOf, VGPRs: c.VGPRs, AGPRs: c.AGPRs, SGPRs: cmp.Or(c.SGPRs, micro.SGPRCount)},
	}
	for f := range p.sites {
		p.sites[f] = make([]atomic.Pointer[sitePage], len(c.Code)/4/len(sitePage{})+1)
	}
	return p
}

// Inst returns the instruction at an address, and the reason if it cannot be executed.
func (p *Program) Inst(address uint64) (isa.Inst, error) {
	s, err := p.site(quick, address)
	if err != nil {
		return isa.Inst{}, err
	}
	return s.Inst, s.err
}

func (p *Program) isInCode(address uint64) bool {
	offset := address - p.Address
	return offset%4 == 0 && offset < uint64(len(p.Code))
}

// slot returns where the site of an address in the code is kept.
func (p *Program) slot(f flavour, address uint64) *atomic.Pointer[Site] {
	const perPage = uint64(len(sitePage{}))
	word := (address - p.Address) / 4
	page := &p.sites[f][word/perPage]
	if page.Load() == nil {
		page.CompareAndSwap(nil, new(sitePage))
	}
	return &page.Load()[word%perPage]
}

func (p *Program) site(f flavour, address uint64) (*Site, error) {
	if !p.isInCode(address) {
		return nil, fmt.Errorf("%w: %#x", ErrOutsideCode, address)
	}
	slot := p.slot(f, address)
	if s := slot.Load(); s != nil {
		return s, nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if slot.Load() != nil {
		return slot.Load(), nil
	}
	if p.translated[f] >= maxSites {
		return nil, fmt.Errorf("the waves have reached more than %d different instructions, which is the limit", maxSites)
	}
	u := p.translateUnit(f, address)
	p.translated[f] += len(u.sites)
	for i := range u.sites {
		p.slot(f, u.sites[i].Address).Store(&u.sites[i])
	}
	return slot.Load(), nil
}
