// Package machine executes programs on waves. It is the one engine behind the
// public packages engine and wave.
//
// A program is translated to micro-operations once. Package vector runs them for
// as long as it can, and hands back each one that it cannot, which is then
// performed here or by package micro.
package machine

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/support/float"
	"github.com/tdgen/tdgen/internal/support/machine/micro"
	"github.com/tdgen/tdgen/internal/support/machine/translate"
	"github.com/tdgen/tdgen/internal/support/machine/vector"
)

// Config is what a Program is made of.
type Config struct {
	Processor    translate.Processor
	Meaning      func(isa.Op) (*translate.Meaning, error) // called by one goroutine at a time
	Address      uint64
	Code         []byte
	Decode       func(code []byte) (isa.Inst, error)
	VGPRs, AGPRs int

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
	sites  []atomic.Pointer[site] // for each word of the code

	mu         sync.Mutex
	translator translate.Translator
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

// A unit is instructions whose operations follow and jump to one another.
type unit struct {
	ops       []micro.Op
	sites     []site
	constants micro.Constants
}

// A site is an instruction at its address.
type site struct {
	unit       *unit
	address    uint64
	inst       isa.Inst
	err        error // why it cannot be executed
	index      int32 // in unit.sites
	first, end int32 // in unit.ops
	reach      [4][2]uint16
	length     uint8
}

// NewProgram returns a program of which nothing is translated yet.
func NewProgram(c Config) *Program {
	return &Program{
		Config: c, traits: traitsOf(c.Processor), sites: make([]atomic.Pointer[site], (len(c.Code)+3)/4),
		translator: translate.Translator{Processor: c.Processor, Meaning: c.Meaning, VGPRs: c.VGPRs, AGPRs: c.AGPRs},
	}
}

// Inst returns the instruction at an address, and the reason if it cannot be executed.
func (p *Program) Inst(address uint64) (isa.Inst, error) {
	s, err := p.site(address)
	if err != nil {
		return isa.Inst{}, err
	}
	return s.inst, s.err
}

// slot returns where an address's site is kept, or nil if no instruction can be there.
func (p *Program) slot(address uint64) *atomic.Pointer[site] {
	offset := address - p.Address
	if offset%4 != 0 || offset >= uint64(len(p.Code)) {
		return nil
	}
	return &p.sites[offset/4]
}

func (p *Program) site(address uint64) (*site, error) {
	slot := p.slot(address)
	if slot == nil {
		return nil, fmt.Errorf("%w: %#x", ErrOutsideCode, address)
	}
	if s := slot.Load(); s != nil {
		return s, nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if slot.Load() == nil {
		p.translateUnit(address)
	}
	return slot.Load(), nil
}

// A link is a Jump whose target is known.
type link struct {
	op     int
	target uint64
}

var jump = &micro.Detail{Form: micro.Jump}

func (p *Program) translateUnit(entry uint64) {
	u := new(unit)
	p.translator.Constants = &u.constants
	placed := map[uint64]int32{}
	isWanted := func(address uint64) bool {
		_, isPlaced := placed[address]
		return !isPlaced && p.slot(address) != nil && p.slot(address).Load() == nil && !u.constants.Full()
	}
	links := []link{{op: -1, target: entry}}
	for i := 0; i < len(links); i++ {
		for address := links[i].target; isWanted(address); {
			placed[address] = int32(len(u.sites))
			s, result := p.translateSite(u, address)
			if result.HasTarget {
				links = append(links, link{len(u.ops) - 1, result.Target})
			}
			if address += uint64(s.length); !result.Continues {
				break
			}
			if !isWanted(address) {
				links = append(links, link{len(u.ops), address})
				u.jumpTo(address, s.index)
			}
		}
	}
	for _, l := range links[1:] {
		if target, isHere := placed[l.target]; isHere {
			op := &u.ops[l.op]
			op.Distance, op.Repeats = u.sites[target].first-int32(l.op), op.Site+1-target
		}
	}
	u.constants.Seal()
	vector.Bind(u.ops)
	for i := range u.sites {
		p.slot(u.sites[i].address).Store(&u.sites[i])
	}
}

func (p *Program) translateSite(u *unit, address uint64) (*site, translate.Result) {
	s := site{unit: u, address: address, index: int32(len(u.sites)), first: int32(len(u.ops))}
	var result translate.Result
	if p.Unencoded != nil {
		s.length = uint8(p.Unencoded.Len)
		u.ops, result, s.err = p.translator.Instructions(u.ops, []translate.Instruction{*p.Unencoded}, address)
	} else if s.inst, s.err = p.Decode(p.Code[address-p.Address:]); s.err == nil {
		s.length = uint8(s.inst.Len())
		u.ops, result, s.err = p.translator.Inst(u.ops, s.inst, address)
	}
	if s.err != nil {
		u.ops = append(u.ops, micro.Op{Detail: &micro.Detail{Form: micro.Effect, Effect: micro.Refuse, Err: s.err}})
	}
	s.end, s.reach = int32(len(u.ops)), result.Reach
	for i := s.first; i < s.end; i++ {
		u.ops[i].Site = s.index
	}
	u.sites = append(u.sites, s)
	return &u.sites[s.index], result
}

// jumpTo adds the Jump from the end of a site to an instruction that is not laid out after it.
func (u *unit) jumpTo(address uint64, from int32) {
	target := u.constants.Scalar(address)
	u.ops = append(u.ops, micro.Op{
		Detail: jump, Site: from, Mask: u.constants.Scalar(^uint64(0)),
		Args: [3]micro.Pair{{Lo: target, Hi: target.Plus(1)}},
	})
}
