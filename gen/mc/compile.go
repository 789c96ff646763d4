package mc

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
)

// A form is an instruction as one machine has it.
type form struct {
	mask, fixed word
	extent      word     // all the bits of its bytes
	checked     []*field // the fields that can hold invalid bits
	size        int
	refusal     error // set if it is Undescribed

	*Instruction
	fields    []field
	text      []segment
	preferred bool
	addresses uint64 // the bits that one has
	missing   error  // nil if the machine has the features
}

func (f *form) rank() int {
	if f.preferred {
		return f.Rank
	}
	return -f.Rank
}

// A segment is some literal text, and then the field of that index, if it is not negative.
type segment struct {
	literal string
	field   int
}

// A compiler holds what the instructions of one machine share.
type compiler struct {
	*Machine
	registers  map[Reg]*Register
	placements [maxSize + 1][]uint8
	conditions map[string]bool
	narrow     bool // addresses have 32 bits
}

func (m *Machine) compile() error {
	c := compiler{Machine: m, registers: map[Reg]*Register{}, conditions: map[string]bool{}}
	c.narrow = !m.Has(wide) && slices.ContainsFunc(m.tables.Features, func(f Feature) bool { return f.Name == wide })
	for i, r := range m.tables.Registers {
		c.registers[r.Reg] = &m.tables.Registers[i]
	}
	m.types = map[string]*operandType{}
	for i, t := range m.tables.Types {
		if m.types[t.Name] != nil || !c.holds(t.Requires) {
			continue
		}
		var err error
		if m.types[t.Name], err = c.operandType(&m.tables.Types[i]); err != nil {
			return fmt.Errorf("type %s: %w", t.Name, err)
		}
	}
	m.forms, m.byOp = make([]form, len(m.tables.Instructions)), make(map[Op]*form, len(m.tables.Instructions))
	for i := range m.forms {
		f := &m.forms[i]
		f.Instruction = &m.tables.Instructions[i]
		if err := c.form(f); err != nil {
			return fmt.Errorf("%s: %w", f.Op, err)
		}
		m.byOp[f.Op] = f
	}
	m.undescribed = make([]form, len(m.tables.Undescribed))
	for i, u := range m.tables.Undescribed {
		f := &m.undescribed[i]
		f.Instruction = &Instruction{Op: Op(u.Name), Pattern: u.Pattern, Requires: u.Requires, Rank: u.Rank, Prefers: u.Prefers}
		if err := c.form(f); err != nil {
			return fmt.Errorf("%s: %w", f.Op, err)
		}
		f.refusal = fmt.Errorf("%w: the definitions do not describe all of %s", ErrUnknown, f.Op)
	}
	return nil
}

func (c *compiler) holds(condition string) bool {
	holds, known := c.conditions[condition]
	if !known {
		holds = c.Machine.holds(condition)
		c.conditions[condition] = holds
	}
	return holds
}

func (c *compiler) operandType(t *OperandType) (*operandType, error) {
	typ := &operandType{OperandType: t, byBits: map[uint64]string{}, byMask: map[uint64][]*Register{}}
	for _, reg := range t.Regs {
		r := c.registers[reg]
		if r == nil || len(r.Names) == 0 || r.Encoding < 0 || r.Encoding >= 1<<16 {
			return nil, fmt.Errorf("register %s has no name or no encoding", reg)
		}
		typ.registers = append(typ.registers, r)
	}
	for _, name := range t.Names {
		if c.holds(name.Requires) {
			typ.names = append(typ.names, name)
			if _, named := typ.byBits[name.Bits]; !named {
				typ.byBits[name.Bits] = name.Text
			}
		}
	}
	return typ, nil
}

func (c *compiler) form(f *form) (err error) {
	f.size = len(f.Pattern) / 8
	if f.size == 0 || f.size > maxSize || len(f.Pattern)%8 != 0 {
		return fmt.Errorf("its pattern has %d bits", len(f.Pattern))
	}
	if c.placements[f.size] == nil {
		if c.placements[f.size], err = c.placement(f.size); err != nil {
			return err
		}
	}
	places := c.placements[f.size]
	for i, place := range places {
		if bit := f.Pattern[len(places)-1-i]; bit != '-' {
			f.mask.or(place, 1)
			f.fixed.or(place, uint64(bit&1))
		}
	}
	if f.addresses = math.MaxUint64; c.narrow {
		f.addresses = math.MaxUint32
	}
	f.extent, f.preferred = firstBytes(f.size), c.holds(f.Prefers)

	f.fields = make([]field, len(f.Fields))
	for i := range f.fields {
		field := &f.fields[i]
		field.Field, field.first = &f.Fields[i], &f.fields[0]
		if err := c.field(field, places); err != nil {
			return fmt.Errorf("field %s: %w", field.Name, err)
		}
		if field.canBeInvalid() {
			f.checked = append(f.checked, field)
		}
	}
	f.text, err = splitSyntax(f.Syntax, func(name string) int {
		return slices.IndexFunc(f.Fields, func(f Field) bool { return f.Name == name })
	})
	if !c.holds(f.Requires) {
		f.missing = unsupported(firstWord(f.Syntax, string(f.Op)), f.Requires)
	}
	return err
}

func (c *compiler) field(f *field, places []uint8) error {
	if f.typ = c.types[f.Type]; f.typ == nil {
		return fmt.Errorf("there is no type %s", f.Type)
	}
	for _, s := range f.Slices {
		if s.At < 0 || s.From < 0 || s.At+s.Width > len(places) || s.From+s.Width > 64 {
			return errors.New("a slice does not fit")
		}
		for i := range s.Width {
			f.addBit(places[s.At+i], uint8(s.From+i))
		}
	}
	f.spare = uint8(bits.LeadingZeros64(f.mask))
	if f.typ.Kind == KindRegister {
		f.registers = f.typ.registersBy(f.mask)
	}
	return nil
}

// splitSyntax cuts a syntax at its operands. index gives the field for a name, or -1.
func splitSyntax(syntax string, index func(name string) int) ([]segment, error) {
	segments := make([]segment, 0, strings.Count(syntax, "$")+1)
	for literal := ""; ; {
		before, rest, found := strings.Cut(syntax, "$")
		if literal += before; !found {
			return append(segments, segment{literal, -1}), nil
		}
		if after, isDollar := strings.CutPrefix(rest, "$"); isDollar {
			literal, syntax = literal+"$", after
			continue
		}
		name, after, closed := strings.Cut(strings.TrimPrefix(rest, "{"), "}")
		field := index(name)
		if !closed || field < 0 {
			return nil, fmt.Errorf("its syntax names %q, which it does not have", name)
		}
		segments = append(segments, segment{literal, field})
		literal, syntax = "", after
	}
}
