package isa

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/gen/isa/internal/symbolic"
)

// A layoutKey holds all that a compiled layout depends on.
type layoutKey struct {
	index  int
	traits symbolic.Traits
}

// A compiler shares layouts and register sets among a target's forms.
type compiler struct {
	target   *Target
	layouts  map[layoutKey]*layout
	codeSets map[regSetKey]*codeSet
	numbers  map[numberKey]*slot
	probes   map[probeKey]*probe
	fields   []bitField // for each of Tables.Operands, once it is used
}

func newCompiler(t *Target) *compiler {
	return &compiler{t, map[layoutKey]*layout{}, map[regSetKey]*codeSet{}, map[numberKey]*slot{}, map[probeKey]*probe{}, make([]bitField, len(t.tables.Operands))}
}

func (c *compiler) layoutOf(inst *Instruction) (*layout, error) {
	tables := c.target.tables
	if inst.Layout < 0 || inst.Layout >= len(tables.Layouts) {
		return nil, errors.New("its layout does not exist")
	}
	src := &tables.Layouts[inst.Layout]
	key := layoutKey{inst.Layout, traitsOf(inst, src.Format)}
	if l := c.layouts[key]; l != nil {
		return l, nil
	}
	l := &layout{Layout: src, target: c.target, literalAt: src.Size / 4, flagsVary: src.Format == FormatDS}
	var ok1, ok2 bool
	l.opcode, ok1 = newBitField(src.Opcode)
	l.secondOpcode, ok2 = newBitField(src.SecondOpcode)
	if !ok1 || !ok2 || src.Size <= 0 || src.Size > maxSize-4 || src.Size%4 != 0 {
		return nil, errors.New("its size or opcode is out of range")
	}
	if err := c.compileSlots(l, key.traits); err != nil {
		return nil, err
	}
	if err := l.compileSyntax(); err != nil {
		return nil, err
	}
	if err := l.arrange(); err != nil {
		return nil, err
	}
	c.compileSizer(l)
	c.layouts[key] = l
	return l, nil
}

func (c *compiler) compileSlots(l *layout, traits symbolic.Traits) error {
	specs := c.target.tables.Operands
	if len(l.Operands) > maxSlots {
		return fmt.Errorf("it has more than %d operands", maxSlots)
	}
	l.slots = make([]slot, len(l.Operands))
	for i, spec := range l.Operands {
		if spec < 0 || spec >= len(specs) {
			return errors.New("an operand does not exist")
		}
		l.slots[i] = slot{OperandSpec: &specs[spec], index: i, implicit: true}
		if c.fields[spec] == nil {
			c.fields[spec], _ = newBitField(specs[spec].Bits)
		}
		l.slots[i].bits = c.fields[spec]
	}
	for i := range l.slots {
		if err := c.compileSlot(l, &l.slots[i], traits); err != nil {
			return fmt.Errorf("operand %s: %w", l.slots[i].Name, err)
		}
	}
	return nil
}

func traitsOf(inst *Instruction, format Format) symbolic.Traits {
	op := string(inst.Op)
	isMemory := inst.Flags&(MayLoad|MayStore) != 0
	return symbolic.Traits{
		Scalar:  format == FormatSMEM,
		Buffer:  format == FormatMUBUF || format == FormatMTBUF || format == FormatSMEM && strings.Contains(op, "_buffer"),
		Segment: format == FormatGLOBAL || format == FormatSCRATCH,
		Atomic:  inst.Flags&Atomic != 0,
		Store:   isMemory && (inst.Flags&MayLoad == 0 || inst.Flags&MayStore != 0 && strings.Contains(op, "_store")),
	}
}

func (c *compiler) compileSlot(l *layout, s *slot, traits symbolic.Traits) error {
	var ok bool
	modifiers := max(s.Neg, s.Abs, s.Sext, s.OpSel, s.OpSelHi, s.NegHi)
	if s.bits == nil || modifiers >= maxSize*8 || s.Role >= roleCount {
		return errors.New("its bits or role are out of range")
	}
	s.modified, s.constant, s.holds = modifiers != 0, uint64(s.Const), cmp.Or(s.Holds, s.Type)
	if s.present = presence(s.When); s.present == nil && s.When != "" {
		return fmt.Errorf("unknown condition %q", s.When)
	}
	l.flagsVary = l.flagsVary || s.When == whenReturning
	for _, at := range [...]uint8{s.Neg, s.Abs, s.Sext} {
		if at != 0 {
			s.decorations.setFlag(at)
		}
	}
	if s.coding, ok = codings[s.Kind]; !ok {
		return c.compileNumber(s, traits)
	}
	if s.Role == 0 {
		return errors.New("it has no role")
	}
	if s.coding == codedLiteral {
		l.fixedLiteral, l.literalAt = useLiteral, l.Size/4-1
		if s.Type == F64 {
			l.fixedLiteral, l.literalAt = useLiteral64, l.Size/4-2
		}
		if l.literalAt < 1 {
			return errors.New("there is no room for it")
		}
		return nil
	}
	return c.compileRegister(l, s)
}

// A numberKey holds all that the syntax of a number depends on.
type numberKey struct {
	spec   *OperandSpec
	traits symbolic.Traits
}

func (c *compiler) compileNumber(s *slot, traits symbolic.Traits) error {
	s.coding = codedNumber
	key := numberKey{s.OperandSpec, traits}
	if first := c.numbers[key]; first != nil {
		s.kind, s.params = first.kind, first.params
		return nil
	}
	s.params = &symbolic.Params{
		Traits: traits, Chip: c.target.chip, Name: s.Name, Default: s.Default, Count: s.Count,
		Width: bits.Len64(s.bits.coverage() | s.constant),
	}
	if s.params.Width > 32 || s.Count < 0 || s.Count > 32 {
		return errors.New("it is too wide")
	}
	if s.kind = symbolic.Bind(s.Kind, s.params); s.kind == nil {
		return fmt.Errorf("unknown kind %q", s.Kind)
	}
	c.numbers[key] = s
	return nil
}

func (c *compiler) compileRegister(l *layout, s *slot) error {
	chip, classes := c.target.chip, c.target.tables.RegClasses
	if s.Class < 1 || s.Class > len(classes) {
		return errors.New("its register class does not exist")
	}
	key := regSetKey{class: &classes[s.Class-1], inline: s.Inline, written: s.Written}
	hasFixed := slices.ContainsFunc(l.slots, func(o slot) bool { return o.Kind == "literal" })
	key.literal = s.Literal && (l.Size == 4 || hasFixed || l.Size == 8 && chip.Gen >= 10)
	if key.literal && chip.Literals64 && s.Type.width() == 64 {
		key.literal64 = l.Size == 4 || hasFixed
		key.literal = !hasFixed
	}
	key.noAGPRs = !chip.GFX90A && l.Format != FormatVOP3P
	if s.regs = c.codeSets[key]; s.regs == nil {
		s.regs = c.target.newCodeSet(key)
		c.codeSets[key] = s.regs
	}
	if key.class.Dwords == 0 && s.holds == 0 { // a lane mask
		s.holds = [...]Type{1: I32, 2: I64}[s.regs.dwords]
	}
	if s.coding == codedFixed {
		code, _ := s.regs.codeOf(&Operand{File: Special, Index: int(s.Const)})
		s.constant = uint64(code)
	}
	return nil
}

var bracketsApart = strings.NewReplacer(",", " ", "[", " [ ", "]", " ] ")

func newItem(text string, s *slot) item {
	if strings.Trim(text, ", ") == "" {
		return item{text: text, slot: s}
	}
	return item{text, strings.Fields(bracketsApart.Replace(text)), s}
}

func (l *layout) compileSyntax() error {
	if _, second, ok := strings.Cut(l.Syntax, ":: "); ok {
		l.secondMnemonic, _, _ = strings.Cut(second, " ")
	}
	l.items, l.operands = make([]item, 0, len(l.slots)+1), make([]*slot, 0, len(l.slots))
	for rest := l.Syntax; rest != ""; {
		text, after, found := strings.Cut(rest, "$")
		if !found {
			l.items = append(l.items, newItem(text, nil))
			break
		}
		rest = strings.TrimLeft(after, "0123456789")
		i, err := strconv.Atoi(after[:len(after)-len(rest)])
		if err != nil || i >= len(l.slots) {
			return fmt.Errorf("malformed syntax %q", l.Syntax)
		}
		s := &l.slots[i]
		s.implicit = false
		l.mayOmitVCC = l.mayOmitVCC || s.coding == codedFixed && s.Const == VCCLo
		l.items = append(l.items, newItem(text, s))
		if s.Role != 0 {
			l.operands = append(l.operands, s)
		}
	}
	return nil
}

// arrange files the slots under the lists that need them.
func (l *layout) arrange() error {
	slots := l.slots
	for i := range slots {
		s := &slots[i]
		switch {
		case s.Role == 0:
			l.fields = append(l.fields, s)
		case s.implicit:
			l.operands = append(l.operands, s)
		}
		if s.coding == codedExport {
			s.channel = len(l.exports)
			l.exports = append(l.exports, s)
		} else if s.regs != nil && !s.implicit && s.coding != codedFixed || s.kind != nil && s.kind.Valid != nil {
			l.checked = append(l.checked, s)
		}
	}
	// Before gfx9, an add without its carry would look like one that has none.
	if l.Format == FormatVOP2 && l.target.chip.Gen < 9 && slices.ContainsFunc(slots, func(s slot) bool { return s.Role == SDst }) {
		l.mayOmitVCC = false
	}
	if n := len(l.exports); n != 0 && (n != 4 || l.field("en") == nil) {
		return errors.New("an export needs four sources and the field en")
	}
	for _, s := range slices.Backward(l.operands) {
		half := 0
		if s.Second {
			half = 1
		}
		l.byRole[half][s.Role] = s
		if s.Role == Addr && s.regs != nil {
			l.addrDwords += s.regs.dwords
		}
	}
	for i := range slots {
		if s := &slots[i]; s.coding == codedDualDst {
			if s.partner = l.byRole[0][Dst]; s.partner == nil {
				return errors.New("a VOPD pair lacks its first destination")
			}
		}
	}
	return nil
}
