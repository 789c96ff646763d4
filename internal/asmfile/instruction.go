package asmfile

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
	"github.com/tdgen/tdgen/internal/base/reloc"
)

// undecodable stands where an instruction could not be assembled, so that labels
// keep their order and nothing runs through the gap.
const undecodable = "\xff\xff\xff\xff"

func (a *assembler) instruction(it *Item) (fault *Error) {
	a.section.Executable, a.section.Loaded = true, true
	if it.inst, fault = a.parse(it.Statement, nil); fault != nil {
		fault = a.parseWithSymbols(it, fault)
	}
	if fault != nil {
		a.section.Data = append(a.section.Data, undecodable...)
		return fault
	}
	a.section.Data, _ = a.target.Encode(a.section.Data, it.inst) // its own target can always encode it
	a.countRegisters(it.inst)
	return nil
}

// An edit replaces part of a statement's text.
type edit struct {
	from, to int
	text     string
}

// parse assembles an instruction after some edits, and places any fault in the text as it was written.
func (a *assembler) parse(s Statement, edits []edit) (isa.Inst, *Error) {
	text := s.Text
	for _, e := range slices.Backward(edits) {
		text = text[:e.from] + e.text + text[e.to:]
	}
	in, err := a.target.Parse(text)
	var fault *isa.Error
	if !errors.As(err, &fault) {
		return in, nil
	}
	at := fault.Column - 1
	for _, e := range edits {
		if at > e.from {
			at = max(e.from, at-len(e.text)+e.to-e.from)
		}
	}
	return in, &Error{Line: s.Line, Column: s.Column + at, Message: fault.Message, Cause: fault.Err}
}

// parseWithSymbols tries again at an instruction that the target could not parse,
// since the target knows no symbols. Constants are replaced by their values. An
// operand with any other symbol is replaced by a number that holds its place.
func (a *assembler) parseWithSymbols(it *Item, plain *Error) (fault *Error) {
	const longest = 4096 // the target refuses more
	if len(it.Text) > longest {
		return plain
	}
	edits, start, certain := a.findSymbols(it.Statement)
	if start < 0 {
		it.inst, fault = a.parse(it.Statement, edits)
		return fault
	}
	s := &scanner{Statement: it.Statement, position: start}
	operand := a.expression(s)
	source := it.Text[start:s.position]
	with := func(placeholder string) (isa.Inst, *Error) {
		kept := slices.DeleteFunc(slices.Clone(edits), func(e edit) bool { return e.from >= start && e.from < s.position })
		kept = append(kept, edit{start, s.position, placeholder})
		slices.SortFunc(kept, func(x, y edit) int { return x.from - y.from })
		return a.parse(it.Statement, kept)
	}

	if in, err := with("0"); err == nil && s.fault == nil && isRelativeBranch(in) {
		it.inst, it.symbolic = in, strings.TrimSuffix(in.String(), "0")+source
		a.fixUp(it.Statement, start, blank{it.Offset, 2, reloc.Branch16}, operand)
		return nil
	}
	if !certain {
		it.inst, fault = a.parse(it.Statement, edits)
		return fault
	}
	if s.fault != nil {
		return s.fault
	}
	placeholder, size := "0x5a5b5c5d5e5f6061", 8
	if it.inst, fault = with(placeholder); fault != nil {
		placeholder, size = placeholder[:10], 4
		it.inst, fault = with(placeholder)
	}
	if fault != nil && errors.Is(fault.Cause, isa.ErrOperand) && fault.Column == it.Column+start {
		return it.errorf(start, "this operand cannot be a literal, so it must be a number that is known by this line")
	}
	if fault == nil {
		it.symbolic = strings.NewReplacer("lit64("+placeholder+")", source, placeholder, source).Replace(it.inst.String())
		a.fixUp(it.Statement, start, blank{it.Offset + it.inst.Len() - size, size, literalKinds[size]}, operand)
	}
	return fault
}

func isRelativeBranch(in isa.Inst) bool {
	_, direct := in.BranchTarget(0)
	_, hasOffset := in.Operand(isa.Imm)
	return direct && hasOffset
}

// findSymbols returns an edit for each constant, and where the operand with any
// other symbol starts, or -1. It is not certain of a name that nothing defines,
// which may be a register or a misspelt label.
func (a *assembler) findSymbols(statement Statement) (edits []edit, start int, certain bool) {
	s := &scanner{Statement: statement}
	s.next() // the mnemonic
	start = -1
	operand, parentheses, brackets := s.peek().at, 0, 0
	for t := s.next(); t.kind != endToken; t = s.next() {
		following := s.peek().text
		switch {
		case t.text == "(":
			parentheses++
		case t.text == ")":
			parentheses--
		case t.text == "[":
			brackets++
		case t.text == "]":
			brackets--
		case t.text == "," && parentheses+brackets == 0:
			operand = s.peek().at
		case t.kind != nameToken && t.kind != stringToken:
		case following == "(" || following == "[" || following == ":" && brackets == 0: // as in vmcnt(0), s[0:1] or offset:4
		default:
			name := strings.Trim(t.text, `"`)
			if n, ok := a.constantNamed(name); ok && following != "@" {
				edits = append(edits, edit{t.at, t.end(), strconv.FormatInt(n, 10)})
			} else if !certain {
				start, certain = operand, a.declared[name] || following == "@" || name == "." || localReference.MatchString(name)
			}
		}
	}
	return edits, start, certain
}

// The symbols in which the assembler counts the registers that have been used.
var registerCounters = map[isa.File]string{isa.VGPR: ".amdgcn.next_free_vgpr", isa.SGPR: ".amdgcn.next_free_sgpr"}

func (a *assembler) countRegisters(in isa.Inst) {
	for o := range in.Operands() {
		if name := registerCounters[o.File]; name != "" {
			if used, _ := a.constantNamed(name); int64(o.Index+o.Dwords) > used {
				a.assign(name, constant(int64(o.Index+o.Dwords)))
			}
		}
	}
}

func (a *assembler) predefine() {
	for _, name := range registerCounters {
		a.assign(name, constant(0))
	}
	a.assign(".amdgcn.gfx_generation_number", constant(int64(a.target.Generation())))
	var minor, stepping int64
	if _, err := fmt.Sscanf(a.target.Name(), "gfx"+strconv.Itoa(a.target.Generation())+"%1d%1x", &minor, &stepping); err == nil {
		a.assign(".amdgcn.gfx_generation_minor", constant(minor))
		a.assign(".amdgcn.gfx_generation_stepping", constant(stepping))
	}
}
