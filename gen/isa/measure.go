package isa

import (
	"math/bits"

	"github.com/tdgen/tdgen/gen/isa/internal/symbolic"
)

// A verdict is what some operands' bits mean for an instruction's length.
type verdict uint8

const (
	hasLiteral verdict = 1 << iota
	hasLiteral64
	isInvalid
)

// invalidSize is the length of an instruction with an operand that means nothing.
const invalidSize = 255

func (s *slot) verdict(w *words) verdict {
	if s.regs == nil {
		if s.kind.Valid(s.params, s.raw(w)) {
			return 0
		}
		return isInvalid
	}
	switch s.regs.uses[s.code(w)] {
	case useNone:
		return isInvalid
	case useLiteral:
		return hasLiteral
	case useLiteral64:
		return hasLiteral64
	}
	return 0
}

// A sizer finds an instruction's length. This is most of the work of decoding,
// so it looks up the first few operands in tables, without a branch.
type sizer struct {
	probes [4]probe
	sizes  [2 * isInvalid]uint8 // by verdict
	rest   []*slot              // those that have no probe
}

const probeBits = 9

// A probe gives the verdict on a run of bits in the first word.
type probe struct {
	verdicts *[1 << probeBits]verdict
	shift    uint8
}

var noVerdicts [1 << probeBits]verdict

func (p *probe) verdict(word uint64) verdict { return p.verdicts[word>>(p.shift&63)%(1<<probeBits)] }

// measure returns the length of an instruction with its literal, or invalidSize.
func (z *sizer) measure(w *words) int {
	v := z.probes[0].verdict(w[0]) | z.probes[1].verdict(w[0]) | z.probes[2].verdict(w[0]) | z.probes[3].verdict(w[0])
	for _, s := range z.rest {
		v |= s.verdict(w)
	}
	return int(z.sizes[v%(2*isInvalid)])
}

// offender returns the operand that makes an instruction invalid, or nil.
func (l *layout) offender(w *words) *slot {
	var v verdict
	for _, s := range l.checked {
		if v |= s.verdict(w); l.sizes[v] == invalidSize {
			return s
		}
	}
	return nil
}

func (c *compiler) compileSizer(l *layout) {
	for v := range l.sizes {
		size := l.Size
		switch {
		case verdict(v) > hasLiteral64:
			size = invalidSize
		case l.fixedLiteral == useNone:
			size += 4 * v
		}
		l.sizes[v] = uint8(size)
	}
	n := 0
	for _, s := range l.checked {
		switch p := c.probeFor(s); {
		case p != nil && *p.verdicts == noVerdicts:
		case p != nil && n < len(l.probes):
			l.probes[n] = *p
			n++
		default:
			l.rest = append(l.rest, s)
		}
	}
	for ; n < len(l.probes); n++ {
		l.probes[n].verdicts = &noVerdicts
	}
}

// A probeKey holds all that a slot's verdict depends on.
type probeKey struct {
	pieces   [2]piece
	constant uint64
	coding   coding
	regs     *codeSet
	params   *symbolic.Params
}

// probeFor returns nil if the slot's verdict depends on more than its widest run of bits.
func (c *compiler) probeFor(s *slot) *probe {
	key := probeKey{constant: s.constant, coding: s.coding, regs: s.regs, params: s.params}
	if copy(key.pieces[:], s.bits) < len(s.bits) {
		return nil
	}
	p, known := c.probes[key]
	if !known {
		p = newProbe(s)
		c.probes[key] = p
	}
	return p
}

func newProbe(s *slot) *probe {
	var widest piece
	for _, p := range s.bits {
		if p.mask > widest.mask {
			widest = p
		}
	}
	others := s.bits.coverage() &^ (widest.mask << widest.from)
	if widest.word != 0 || widest.mask >= 1<<probeBits || bits.OnesCount64(others) > 1 || s.coding == codedDualDst {
		return nil
	}
	p := &probe{new([1 << probeBits]verdict), widest.shift}
	for run := range widest.mask + 1 {
		var off, on words
		s.bits.set(&off, run<<widest.from)
		s.bits.set(&on, run<<widest.from|others)
		v := s.verdict(&off)
		if v != s.verdict(&on) {
			return nil
		}
		for i := run; i < 1<<probeBits; i += widest.mask + 1 {
			p.verdicts[i] = v
		}
	}
	return p
}
