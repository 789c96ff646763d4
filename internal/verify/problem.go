package verify

import (
	"slices"

	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/internal/extract/meaning"
	"github.com/tdgen/tdgen/internal/sem/lang"
	"github.com/tdgen/tdgen/internal/sem/term"
	"github.com/tdgen/tdgen/tdparse"
)

// A problem is one variant on one chip, in one mode, with one choice of constants.
type problem struct {
	*term.Builder
	chip    *chip
	choices *choices
	asked   *evidence
	err     error // the first from a step that returns none

	inputs map[*term.Term]*input
	named  int // how many of them have names
	bound  map[string]value

	sourceSide
	program

	// What a check comes to: whether a lane has something to check, and whether its result is wrong.
	met, wrong       *term.Term
	expected, actual meaning.Value
}

// An input is an element of one of the pattern's variables, or else junk in a register.
type input struct {
	term    *term.Term
	typ     lang.Type
	name    string // "" for junk
	ordinal int    // among those that have names
	uniform bool   // it is in a scalar register, so the lanes of one wave share it
}

// A value is what a part of a source computes.
type value struct {
	meaning.Value
	poison term.Value // for each element

	// payloads are the floats whose payloads a NaN that is computed from this may carry.
	payloads []number

	immediate    bool // it is a constant in the function
	zeroExtended bool // the rest of its register is zero
}

type number struct {
	typ  lang.Type
	bits *term.Term
}

func newProblem(ch *chip, mode uint32, choices *choices, asked *evidence) *problem {
	p := &problem{
		Builder: term.NewBuilder(ch.machine.Processor()), chip: ch, choices: choices, asked: asked,
		inputs: map[*term.Term]*input{}, bound: map[string]value{},
	}
	p.Mode = mode
	p.HasFeature = func(name string) bool {
		note(&asked.features, name)
		return ch.target.HasFeature(name)
	}
	p.inputs[p.Active] = &input{term: p.Active, typ: lang.Uint(1)}
	p.sourceSide = sourceSide{applies: p.Bool(true), values: map[*isel.Node]value{}, settled: map[*term.Term]*term.Term{}}
	p.met, p.wrong = p.Bool(false), p.Bool(false)
	return p
}

// encodingOf returns what an instruction is on the chip, or nil.
func (p *problem) encodingOf(r *tdparse.Record) *encoding {
	note(&p.asked.pseudos, pseudoName(r))
	return p.chip.encodings[pseudoName(r)]
}

func (p *problem) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *problem) newInput(name string, typ lang.Type) *term.Term {
	t := p.Input(int(typ.Bits))
	p.inputs[t] = &input{term: t, typ: typ, name: name, ordinal: p.named}
	if name != "" {
		p.named++
	}
	return t
}

func (p *problem) junk(bits int) *term.Term { return p.newInput("", lang.Uint(bits)) }

// plain returns a value that is not poison.
func (p *problem) plain(typ lang.Type, terms ...*term.Term) value {
	return value{Value: meaning.Value{Type: typ, Terms: terms}, poison: slices.Repeat(term.Value{p.Bool(false)}, len(terms))}
}

// constant returns a value with the same bits in each element.
func (p *problem) constant(typ lang.Type, bits uint64) value {
	v := p.plain(typ, slices.Repeat(term.Value{p.Const(int(typ.Bits), bits)}, max(int(typ.Len), 1))...)
	v.immediate = true
	return v
}

// variable returns the value of a name, which is new inputs unless it is bound or chosen.
func (p *problem) variable(name string, typ lang.Type) value {
	if v, ok := p.bound[name]; ok {
		return v
	}
	var v value
	if bits, chosen := p.choices.value(name); chosen {
		v = p.constant(typ, bits)
	} else {
		terms := make(term.Value, max(int(typ.Len), 1))
		for i := range terms {
			terms[i] = p.newInput(name, typ.Element())
		}
		v = p.plain(typ, terms...)
	}
	p.bound[name] = v
	return v
}

func (p *problem) makeUniform(terms ...*term.Term) {
	for _, t := range term.Inputs(terms...) {
		if in := p.inputs[t]; in != nil && t.Bits() > 1 { // a bool is a lane's bit of a mask
			in.uniform = true
		}
	}
}

func (p *problem) anyOf(conditions ...*term.Term) *term.Term {
	holds := p.Bool(false)
	for _, c := range conditions {
		holds = p.Or(holds, c)
	}
	return holds
}
