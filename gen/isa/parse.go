package isa

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/base/asmtext"
)

// The limits of one instruction's text.
const (
	maxTextSize = 4096
	maxTokens   = 512
)

// Parse assembles one instruction, written as for llvm-mc. Its error is an
// [*Error] with the column of the fault.
func (t *Target) Parse(text string) (Inst, error) {
	in, err := t.parse(text)
	if err != nil {
		return Inst{}, err
	}
	return in, nil
}

func (t *Target) parse(text string) (Inst, *Error) {
	in, _, err := t.parseIn(text, nil)
	return in, err
}

func (t *Target) parseIn(text string, symbols scope) (Inst, *asmtext.Blank, *Error) {
	if len(text) > maxTextSize {
		return Inst{}, nil, errorf(ErrOperand, "an instruction may have at most %d bytes of text", maxTextSize).at(maxTextSize + 1)
	}
	tokens, complete := asmtext.Tokenize(make([]asmtext.Token, 0, 16), text, maxTokens)
	first := &tokens[0]
	switch {
	case !complete:
		return Inst{}, nil, errorf(ErrOperand, "an instruction may have at most %d tokens", maxTokens).at(tokens[maxTokens].Column)
	case first.Kind != asmtext.Word:
		return Inst{}, nil, errorf(ErrUnknown, "expected an instruction, found %v", first).at(first.Column)
	}
	mnemonic, wanted := cutVariant(strings.ToLower(first.Text))
	forms := t.formIndex().byMnemonic[mnemonic]
	if len(forms) == 0 {
		if symbols != nil && t.foreign().byMnemonic[mnemonic] == nil && !symbols.WantsHint() {
			return Inst{}, nil, errorf(ErrUnknown, "unknown instruction %q", mnemonic).at(first.Column)
		}
		return Inst{}, nil, t.errNoMnemonic(mnemonic).at(first.Column)
	}
	var p parser
	p.Tokens, p.Scope = tokens[1:], symbols
	p.MarkDefined()
	switch best := p.tryForms(forms, wanted, tokens, symbols); {
	case p.Fault == nil && p.in.form != nil:
		return p.in, p.blank, nil
	case best == nil:
		return Inst{}, nil, errorf(ErrUnsupported, "%s has no %s encoding on %s", mnemonic, variantSuffixes[wanted][1:], t.name).at(first.Column)
	default:
		return Inst{}, nil, errorf(cmp.Or(best.Cause, ErrOperand), "%s", best).at(best.Column)
	}
}

// tryForms stops at the first form that takes the tokens, and leaves the parser without
// a fault. Otherwise it returns the fault of the form that was most likely meant.
func (p *parser) tryForms(forms []*form, wanted variant, tokens []asmtext.Token, symbols scope) (best *asmtext.Fault) {
	try := func(f *form, withVCC bool) bool {
		p.begin(f, tokens)
		p.Scope, p.blank = symbols, nil
		p.parseOperands(withVCC)
		if p.Fault != nil && (best == nil || p.Fault.Unread < best.Unread) && (withVCC || p.Fault.Unread < 0) {
			best = p.Fault
		}
		return p.Fault == nil
	}
	for _, f := range forms {
		if (wanted == anyVariant || wanted == f.variant()) && (try(f, true) || f.layout.mayOmitVCC && try(f, false)) {
			return nil
		}
	}
	return best
}

// A parser reads an instruction's operands as one form has them.
type parser struct {
	attempt
	blank *asmtext.Blank

	eitherHalf bool // v0 and v0.l stand for each other
}

// parseOperands reads all that follows the mnemonic. Commas are optional, and
// modifiers may come in any order.
func (p *parser) parseOperands(withVCC bool) {
	for _, it := range p.layout.items {
		for _, word := range it.words {
			p.expectWord(word)
		}
		if s := it.slot; s != nil && s.Role != 0 && (withVCC || s.coding != codedFixed) {
			// A typed buffer's format may come before its last operand.
			for p.Peek(1).Text == ":" && p.nextModifier() != nil {
				p.parseModifier()
			}
			p.parseOperand(s)
			p.Accept(",")
		}
		if p.Fault != nil {
			return
		}
	}
	for p.Peek(0).Kind != asmtext.End {
		p.parseModifier()
	}
	p.finish()
}

func (p *parser) expectWord(word string) {
	if t := p.Peek(0); word == p.layout.secondMnemonic && t.Text != word {
		p.Fail(t, "%v cannot be paired with %s", t, p.in.form.Mnemonic)
	}
	p.Expect(word)
	p.Accept(",")
}

func (p *parser) parseOperand(s *slot) {
	at := p.Peek(0)
	// a16 is a modifier, but also a register, and a symbol may be named offset.
	isOperand := p.seesNumbered(0) || at.Kind == asmtext.Defined && p.Peek(1).Text != ":"
	switch absent := at.Kind == asmtext.End || !isOperand && p.nextModifier() != nil; {
	case absent && s.kind != nil && s.params.Optional:
	case absent:
		p.Fail(at, "too few operands: %s is missing", s.Name)
	case p.parseBranch(s):
	case s.kind != nil:
		p.setNumber(s, at, s.kind.Parse(&p.Scanner, s.params))
	default:
		arg := p.parseArgument(s)
		if p.eitherHalf && arg.File == VGPR && !arg.OpSel && s.regs != nil {
			arg.Half = s.regs.class.Half
		}
		p.setOperand(s, at, &arg)
	}
}

// nextModifier returns the modifier that the next token starts, or nil.
func (p *parser) nextModifier() *slot {
	if t := p.Peek(0); t.IsWord() {
		for _, s := range p.layout.fields {
			if !s.implicit && slices.Contains(s.params.Words, t.Text) {
				return s
			}
		}
	}
	return nil
}

func (p *parser) parseModifier() {
	switch at, s := p.Peek(0), p.nextModifier(); {
	case s == nil && at.IsWord() && !p.seesRegister(0):
		p.Fail(at, "%s does not take the modifier %v here", p.in.form.Mnemonic, at)
	case s == nil:
		p.Fail(at, "unexpected %v after the last operand", at)
	case p.places[s.index] != nil:
		p.Fail(at, "%s is given twice", s.params.Name)
	default:
		p.setNumber(s, at, s.kind.Parse(&p.Scanner, s.params))
		p.Accept(",")
	}
}
