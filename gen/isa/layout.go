package isa

import "github.com/tdgen/tdgen/gen/isa/internal/symbolic"

// A form is an instruction of the tables, compiled for one target.
type form struct {
	*Instruction
	layout *layout
	name   string  // the mnemonic with its suffix
	index  int     // in Tables.Instructions
	family []*form // see Instruction.Family
	widths [2]int  // what sets it apart in its family
}

var noForm = form{Instruction: &Instruction{}, layout: &layout{Layout: &Layout{}}}

// maxSlots is the most operands and modifiers that a layout may have.
const maxSlots = 32

// A layout is a Layout compiled for one target.
type layout struct {
	sizer
	*Layout
	target               *Target
	opcode, secondOpcode bitField
	secondMnemonic       string

	slots    []slot  // all of them
	items    []item  // the syntax
	operands []*slot // those with a role: in the order of the text, then the implicit
	fields   []*slot // the modifiers
	checked  []*slot // those that some bit patterns are wrong for
	exports  []*slot
	byRole   [2][roleCount]*slot // for each half of a VOPD pair

	literalAt    int // the literal's position in dwords
	fixedLiteral use // useLiteral or useLiteral64 if the literal is always there, within Size
	addrDwords   int
	mayOmitVCC   bool // its text has a lane mask that can only be vcc
	flagsVary    bool // its flags depend on the processor or on modifiers
}

// An item is some text, and the operand that follows it, if any.
type item struct {
	text  string
	words []string // the tokens of text, without commas
	slot  *slot
}

// A coding is the way in which a slot's bits name its value.
type coding uint8

const (
	codedSource  coding = iota // a source code
	codedSDWA                  // a source code whose vector bit is inverted
	codedSDWADst               // vcc, or with bit 7 a scalar register
	codedDualDst               // a VGPR of the other parity than the pair's first
	codedExport                // a VGPR that the export may switch off
	codedFixed                 // a special register that has no bits
	codedLiteral               // the literal, which is always there
	codedNumber                // a number with a symbolic.Kind
)

var codings = map[string]coding{
	"reg": codedSource, "sdwa-src": codedSDWA, "sdwa-dst": codedSDWADst,
	"dual-dst": codedDualDst, "exp-src": codedExport, "fixed": codedFixed, "literal": codedLiteral,
}

// A slot is an OperandSpec compiled for one target.
type slot struct {
	*OperandSpec
	bits        bitField
	constant    uint64 // the bits of its value that are not in the instruction
	index       int    // in layout.slots
	coding      coding
	regs        *codeSet
	kind        *symbolic.Kind
	params      *symbolic.Params
	partner     *slot           // for codedDualDst, the first destination
	channel     int             // for codedExport
	holds       Type            // the Type of its Operand
	present     func(Inst) bool // nil if it is always there
	implicit    bool
	modified    bool  // has some source modifier
	decorations words // the bits that change how a register is printed
}

func (s *slot) raw(w *words) uint64 { return s.bits.get(w) | s.constant }

// code returns the source code of a register operand.
func (s *slot) code(w *words) uint {
	code := uint(s.raw(w))
	switch s.coding {
	case codedSource:
		if code&codeVector == 0 {
			code &^= codeAcc // which only tells vector registers apart
		}
	case codedSDWA:
		code ^= codeVector
	case codedSDWADst:
		if code&128 == 0 {
			return VCCLo
		}
		code &= 127
	case codedDualDst:
		code |= ^uint(s.partner.raw(w)) & 1
	}
	return code % codeCount
}

// value returns the value of a number or modifier.
func (s *slot) value(w *words) int64 { return s.params.Decode(s.raw(w)) }

// field returns a modifier, or an offset that has a place in the text.
func (l *layout) field(f Field) *slot {
	for _, s := range l.fields {
		if Field(s.params.Name) == f {
			return s
		}
	}
	if s := l.byRole[0][Imm]; s != nil && f == FieldOffset && Field(s.Name) == f {
		return s
	}
	return nil
}
