package isa

import (
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/base/asmtext"
)

// parseArgument reads a register or constant, with its source modifiers.
func (p *parser) parseArgument(s *slot) (arg argument) {
	if s.coding == codedExport && p.Accept("off") {
		return arg
	}
	arg.typ = s.Type
	var closers [4]string
	open := 0
	enter := func(closer string, opener ...string) bool {
		ok := p.Accept(opener...)
		if ok {
			closers[open] = closer
			open++
		}
		return ok
	}
	// Before a number, a minus sign is part of the number.
	if p.Sees("-") && (p.seesRegister(1) || p.Sees("-", "|") || p.Sees("-", "[") || p.Sees("-", "abs", "(")) {
		arg.Neg = p.Accept("-")
	} else if p.Sees("-", "-") {
		p.Fail(p.Peek(0), "write neg(...) to negate a negative constant")
	} else if arg.Neg = enter(")", "neg", "("); !arg.Neg {
		arg.Sext = enter(")", "sext", "(")
	}
	inBars := enter("|", "|")
	arg.Abs = inBars || enter(")", "abs", "(")
	switch {
	case enter(")", "lit", "("):
		arg.forced, inBars = useLiteral, false
	case enter(")", "lit64", "("):
		arg.forced, inBars = useLiteral64, false
	}
	if arg.forced == useNone && (p.seesRegister(0) || p.Sees("[")) {
		arg.stray = p.Peek(0).Stray
		p.parseRegisterOrList(s, &arg.Operand)
	} else {
		p.parseConstant(s, &arg, inBars)
	}
	// Where it can, llvm-mc makes lit() of an integer the low half of a 64-bit literal.
	if arg.forced == useLiteral && !arg.isFloat && s.regs != nil && s.regs.literal && s.regs.literal64 && fitsIn(arg.Value, 32) {
		arg.forced, arg.Value = useLiteral64, uint64(uint32(arg.Value))
	}
	for open > 0 {
		open--
		p.Expect(closers[open])
	}
	return arg
}

func (p *parser) parseConstant(s *slot, arg *argument, inBars bool) {
	arg.File = Constant
	switch t := p.Peek(0); {
	case t.Kind == asmtext.Float:
		arg.isFloat, arg.float = true, p.Next().Float
	case t.Text == "-" && p.Peek(1).Kind == asmtext.Float:
		p.Next()
		arg.isFloat, arg.float = true, -p.Next().Float
	case t.Kind == asmtext.Word && p.Scope == nil && !strings.HasPrefix(t.Text, "UC_VERSION"), t.Kind == asmtext.End:
		p.Fail(t, "expected a register or a constant, found %v", t)
	case inBars:
		p.setExpression(s, t, arg, p.Primary())
	default:
		p.setExpression(s, t, arg, p.Expression())
	}
}

// cutFile splits a name such as v7.h or ttmp after the prefix of a register file.
func cutFile(name string) (file File, rest string) {
	if rest, ok := strings.CutPrefix(name, "acc"); ok {
		return AGPR, rest
	}
	for file, prefix := range filePrefixes {
		if rest, ok := strings.CutPrefix(name, prefix); ok && prefix != "" {
			return File(file), rest
		}
	}
	return 0, name
}

// seesNumbered reports whether the token after the next n starts a register that has a number.
func (p *parser) seesNumbered(n int) bool {
	file, rest := cutFile(p.Peek(n).Text)
	if rest == "" {
		return file != 0 && p.Peek(n+1).Text == "["
	}
	// In a file, a name such as v2_addr is a symbol.
	half := strings.TrimLeft(rest, "0123456789")
	return file != 0 && half != rest && (p.Scope == nil || half == "" || half == ".l" || half == ".h")
}

func (p *parser) seesRegister(n int) bool {
	if p.seesNumbered(n) {
		return true
	}
	_, ok := specialNamed(p.Peek(n).Text)
	return ok
}

// parseRegisterOrList also reads a tuple that is spelled out, as in [s0, s1].
func (p *parser) parseRegisterOrList(s *slot, o *Operand) {
	if !p.Accept("[") {
		p.parseRegister(o)
		return
	}
	// An image's addresses in brackets are separate operands.
	separate := s.Role == Addr && p.layout.Format == FormatMIMG && p.chip().Gen >= 10
	for p.parseRegister(o); !separate && p.Accept(","); o.Dwords++ {
		var next Operand
		at := p.Peek(0)
		if p.parseRegister(&next); next != Reg(o.File, o.Index+o.Dwords, 1) {
			p.Fail(at, "the registers of a list must be consecutive")
		}
	}
	p.Expect("]")
}

func (p *parser) parseRegister(o *Operand) {
	numbered, t := p.seesNumbered(0), p.Next()
	if !numbered {
		special, ok := specialNamed(t.Text)
		if !ok {
			p.Fail(t, "expected a register, found %v", t)
		}
		o.File, o.Index, o.Dwords = special.File, special.Index, special.Dwords
		return
	}
	const last = 1023 // which registers exist is checked later
	var rest string
	if o.File, rest = cutFile(t.Text); rest == "" {
		p.Expect("[")
		first := p.Between(0, last, "a register's number")
		o.Index, o.Dwords = int(first), 1
		if p.Accept(":") {
			o.Dwords += int(p.Between(first, last, "the last register's number") - first)
		}
		if p.Expect("]"); p.Sees(".l") || p.Sees(".h") {
			o.Half, o.OpSel = true, p.Next().Text == ".h"
		}
		return
	}
	digits, half, isHalf := strings.Cut(rest, ".")
	index, err := strconv.ParseUint(digits, 10, 16)
	if err != nil || isHalf && half != "l" && half != "h" {
		p.Fail(t, "%v is not a register", t)
	}
	o.Index, o.Dwords, o.Half, o.OpSel = int(index), 1, isHalf, half == "h"
}
