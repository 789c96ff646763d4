package asm

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/asm/internal/draft"
	"github.com/tdgen/tdgen/gen/isa"
)

// Emit adds an instruction, for a generated method. Errors name the caller of that.
func Emit(k *Kernel, op isa.Op, modifiers []Modifier, operands ...Operand) {
	k.emit(draft.Caller(1), op, modifiers, operands...)
}

// A call is an operation with its operands as the assembler reads them, so that both refuse the same things.
type call struct {
	op   isa.Op
	text string
}

func (k *Kernel) emit(at draft.Site, op isa.Op, modifiers []Modifier, operands ...Operand) {
	if k.draft.Err != nil {
		return
	}
	step, texts := draft.Step{Site: at}, make([]string, len(operands))
	for i, o := range operands {
		err := errors.New("it is nil")
		if o != nil {
			texts[i], err = o.text(k)
		}
		if err != nil {
			k.fail(at, fmt.Errorf("operand %d of %s: %w", i+1, op, err))
			return
		}
		if l, ok := o.(Label); ok {
			step.To = l.label
		}
	}
	c := call{op, strings.Join(texts, ", ") + k.textOf(op, modifiers)}
	if k.pair != nil {
		*k.pair = append(*k.pair, c)
		return
	}
	var err error
	if step.Inst, err = k.draft.Target.ParseOp(op, c.text); err == nil {
		err = checkConstants(step.Inst, operands)
	}
	if err == nil && step.Inst.Format() == isa.FormatSCRATCH && k.draft.ScratchSize == 0 {
		err = errors.New("the kernel has no scratch memory; ask for some first, with Scratch")
	}
	if err != nil {
		k.fail(at, fmt.Errorf("%s %s: %w", op, c.text, err))
		return
	}
	k.draft.Steps = append(k.draft.Steps, step)
}

// checkConstants refuses a constant that the instruction would read as another, which assembly allows.
func checkConstants(in isa.Inst, given []Operand) error {
	isFloat := func(o Operand) bool { _, ok := o.(Float); return ok }
	for o := range in.Operands() {
		holds := func(constant Operand) bool {
			switch c := constant.(type) {
			case Int:
				return uint64(c) == o.Value
			case Bits:
				return uint64(c) == o.Value
			case Float:
				return math.Float64bits(float64(c)) == o.Value
			}
			return false
		}
		switch isScalar := in.Format() == isa.FormatSOP1 || in.Format() == isa.FormatSOP2 || in.Format() == isa.FormatSOPC; {
		case o.File != isa.Constant:
		case (o.Type == isa.I64 || o.Type == isa.F64) && !slices.ContainsFunc(given, holds):
			return fmt.Errorf("%w: a literal cannot hold all 64 bits of this constant; put it in registers", isa.ErrOperand)
		case o.Type == isa.F16 && isScalar && o.Literal && slices.ContainsFunc(given, isFloat): // assembly writes it with 32 bits
			return fmt.Errorf("%w: give this scalar instruction's float of 16 bits as Bits", isa.ErrOperand)
		}
	}
	return nil
}

// Dual makes a VOPD pair of the two instructions that both adds. Each reads its sources before either writes.
func (k *Kernel) Dual(both func()) {
	at, outer := draft.Caller(0), k.pair
	var calls []call
	k.pair = &calls
	both()
	if k.pair = outer; len(calls) != 2 || outer != nil {
		k.fail(at, fmt.Errorf("a pair has two instructions, and this has %d", len(calls)))
	}
	if k.draft.Err != nil {
		return
	}
	for i, c := range calls {
		if c.op == "v_cndmask_b32" { // a pair's mask is always VCC, and is not written
			calls[i].text = strings.TrimSuffix(c.text, ", vcc_lo")
		}
	}
	x, y := calls[0], calls[1]
	in, err := k.draft.Target.ParseDual(x.op, x.text, y.op, y.text)
	if err != nil {
		k.fail(at, fmt.Errorf("%s %s :: %s %s: %w", x.op, x.text, y.op, y.text, err))
		return
	}
	k.draft.Steps = append(k.draft.Steps, draft.Step{Inst: in, Site: at})
}
