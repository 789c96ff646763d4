package isa

import (
	"errors"

	"github.com/tdgen/tdgen/internal/base/asmtext"
)

// ParseOp is [Target.Parse] for an operation, whatever its mnemonic is on the
// processor. operands is the text after the mnemonic. So that one text serves every
// processor, a 16-bit operand may be v0 or v0.l, whichever the processor wants.
func (t *Target) ParseOp(op Op, operands string) (Inst, error) {
	return t.parseOps([2]Op{op}, string(op), func(*form) string { return operands })
}

// ParseDual is [Target.ParseOp] for a VOPD pair.
func (t *Target) ParseDual(x Op, xOperands string, y Op, yOperands string) (Inst, error) {
	return t.parseOps([2]Op{x, y}, string(x+" :: "+y), func(f *form) string {
		return xOperands + " :: " + f.layout.secondMnemonic + " " + yOperands
	})
}

func (t *Target) parseOps(ops [2]Op, name string, operands func(*form) string) (Inst, error) {
	forms := t.formIndex().byOp[ops]
	if len(forms) == 0 {
		if err := t.errNoOp(ops, name); !errors.Is(err, ErrUnknown) {
			return Inst{}, err
		}
		return Inst{}, errorf(ErrUnknown, "the definitions have no %s for %s", name, t.name)
	}
	tokens, complete := asmtext.Tokenize(make([]asmtext.Token, 0, 16), "op "+operands(forms[0]), maxTokens)
	if !complete {
		return Inst{}, errorf(ErrOperand, "an instruction may have at most %d tokens", maxTokens)
	}
	p := parser{eitherHalf: true}
	if fault := p.tryForms(forms, anyVariant, tokens, nil); p.Fault != nil {
		return Inst{}, errorf(ErrOperand, "%s", fault)
	}
	return p.in, nil
}
