package isa

import (
	"errors"
	"strings"

	"github.com/tdgen/tdgen/internal/base/asmtext"
)

// A scope is the symbols of the file that an instruction is in.
type scope interface {
	asmtext.Scope
	// WantsHint reports whether it is still worth searching for what an unknown mnemonic meant.
	WantsHint() bool
}

// ParseInFile is [Target.Parse] for tdgen's assembler, where operands may name
// symbols. Programs assemble files with package codeobject. If an operand's value
// is not known yet, the instruction has a blank for it.
func (t *Target) ParseInFile(text string, symbols scope) (Inst, *asmtext.Blank, *Error) {
	in, blank, err := t.parseIn(text, symbols)
	if err != nil || blank == nil {
		return in, nil, err
	}
	source := strings.TrimRight(text[blank.Column-1:blank.EndColumn-1], " \t")
	if blank.Branch {
		blank.Text = strings.TrimSuffix(in.String(), "0") + source
	} else {
		digits := string(appendHex(nil, placeholder>>(64-8*blank.Size)))
		blank.Offset = in.Len() - blank.Size
		blank.Text = strings.NewReplacer("lit64("+digits+")", source, digits, source).Replace(in.String())
	}
	return in, blank, nil
}

// placeholder holds the place of a literal. It is no inline constant, at either size.
const placeholder uint64 = 0x5a5b5c5d5e5f6061

// parseBranch reads a branch's offset, and reports whether it is left blank.
func (p *parser) parseBranch(s *slot) bool {
	tokens, at := p.Tokens, p.Peek(0)
	if s.Kind != "branch" || p.Scope == nil || p.seesRegister(0) {
		return false
	}
	e := p.Expression()
	if e.IsConstant() && p.Fault == nil {
		p.Tokens = tokens
		return false
	}
	p.blank = &asmtext.Blank{Expr: e, Column: at.Column, EndColumn: p.Peek(0).Column, Size: 2, Branch: true}
	p.setNumber(s, at, 0)
	return true
}

// setExpression gives an argument the value of an expression, or else a blank literal.
func (p *parser) setExpression(s *slot, at *asmtext.Token, arg *argument, e asmtext.Expr) {
	takesLiteral := s.coding == codedLiteral || s.regs != nil && (s.regs.literal || s.regs.literal64)
	if e.IsConstant() || !takesLiteral || arg.typ.width() < 32 || arg.Neg || arg.Abs || p.blank != nil {
		if _, err := e.Number(); err != nil && at.Kind == asmtext.Word && p.Fault == nil {
			p.Fail(at, "expected a register or a constant, found %v", at)
			p.Fault.Cause = errors.Join(ErrOperand, err)
		}
		arg.Value = uint64(p.Evaluate(at, e))
		return
	}
	p.blank = &asmtext.Blank{Expr: e, Column: at.Column, EndColumn: p.Peek(0).Column, Size: 4}
	arg.Value, arg.forced = placeholder>>32, useNone
	if arg.typ.width() == 64 && (s.regs == nil || s.regs.literal64) {
		arg.Value, p.blank.Size = placeholder, 8
	}
}
