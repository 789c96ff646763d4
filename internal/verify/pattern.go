package verify

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/tdparse"
)

func accessesMemory(inst *tdparse.Record) bool {
	return inst.Value("mayLoad").Bool() || inst.Value("mayStore").Bool()
}

func (c *Checker) patternSubject(p *isel.Pattern) *subject {
	usesMemory := sync.OnceValue(func() bool { return slices.ContainsFunc(p.Instructions(), accessesMemory) })
	return &subject{
		Checker: c,
		heading: sync.OnceValue(func() Result {
			return Result{Kind: Selection, Record: p.Record, Pos: p.Pos(), Key: p.Key(), Source: p.SourceText(), Result: p.ResultText()}
		}),
		details: func() string { return c.fingerprint(p) },
		try: func(t *trial, chips []*chip) {
			for _, ch := range chips {
				t.tryPattern(ch, p, usesMemory)
			}
		},
		alike: func(a, b *chip) bool {
			return slices.EqualFunc(a.modes, b.modes, func(x, y mode) bool {
				inX, errX := x.Admits(p)
				inY, errY := y.Admits(p)
				if inX != inY || errX != nil || errY != nil || !inX {
					return !inX && !inY && errX == nil && errY == nil
				}
				ofX, _ := p.Variants(x.Processor)
				ofY, _ := p.Variants(y.Processor)
				return slices.Equal(ofX, ofY) || slices.EqualFunc(ofX, ofY, func(x, y isel.Variant) bool {
					return x.Source.String() == y.Source.String() && x.Result.String() == y.Result.String()
				})
			})
		},
	}
}

func (t *trial) tryPattern(ch *chip, p *isel.Pattern, usesMemory func() bool) {
	settled := map[*isel.Node]bool{} // the variants to which the mode is nothing
	for _, m := range ch.modes {
		admitted, err := m.Admits(p)
		if t.isOver() || err == nil && !admitted {
			continue
		}
		if err != nil {
			t.skip(&skip{about: err.Error(), reason: "its predicates are C++ that tdgen cannot evaluate"})
			return
		}
		if usesMemory() {
			t.skip(&skip{reason: "it accesses memory"})
			return
		}
		variants, err := p.Variants(m.Processor)
		if fault := new(isel.Fault); errors.As(err, &fault) {
			t.applies, t.malformed = true, fault.Message
		}
		for _, v := range variants {
			if !settled[v.Source] {
				settled[v.Source] = !t.examine(ch, m.bits, v.Source, len(variants), func(pr *problem) error { return pr.statePattern(v) })
			}
		}
	}
}

// statePattern states that a variant's result is its source.
func (p *problem) statePattern(v isel.Variant) error {
	if len(v.Source.Types) == 0 {
		return &skip{reason: "it has an effect, and no value"}
	}
	expected, err := p.source(v.Source)
	if err != nil || p.applies.Is(0) {
		return err
	}
	if len(v.Source.Types) > 1 {
		return &skip{reason: "it has more than one result"}
	}
	p.start(expected)
	held, err := p.result(v.Result)
	if err != nil {
		return err
	}
	return p.compare(expected, p.finish(held, expected.Type))
}

// opcodeIs reports whether a node is an SDNode with one of some opcodes, given without ISD::.
func opcodeIs(n *isel.Node, opcodes ...string) bool {
	return slices.Contains(opcodes, strings.TrimPrefix(n.Record.Value("Opcode").Text(), "ISD::"))
}
