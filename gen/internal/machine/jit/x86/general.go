package x86

// A Width says how much of a general register an instruction works on.
type Width byte

// The widths. Writing 32 bits clears the others.
const (
	W32 Width = 0
	W64 Width = 1
)

// A General is an instruction on a general register and a register or memory.
type General struct{ prefix, escape, opcode byte }

// The instructions that write the register, or only flags.
var (
	Add        = General{opcode: 0x03}
	Or         = General{opcode: 0x0b}
	And        = General{opcode: 0x23}
	Sub        = General{opcode: 0x2b}
	Xor        = General{opcode: 0x33}
	Cmp        = General{opcode: 0x3b}
	Test       = General{opcode: 0x85}
	Mov        = General{opcode: 0x8b}
	Lea        = General{opcode: 0x8d}
	SignExtend = General{opcode: 0x63}
	Mul        = General{escape: 0x0f, opcode: 0xaf}
	Popcnt     = General{0xf3, 0x0f, 0xb8}
	Tzcnt      = General{0xf3, 0x0f, 0xbc}
)

// The instructions that write the other operand.
var (
	Store   = General{opcode: 0x89}
	AndInto = General{opcode: 0x21}
)

// A Condition is a test of the flags.
type Condition byte

// The conditions. Below and Above are of unsigned numbers.
const (
	Below    Condition = 0x2
	NotBelow Condition = 0x3
	Zero     Condition = 0x4
	NotZero  Condition = 0x5
	NotAbove Condition = 0x6
	Above    Condition = 0x7
	Negative Condition = 0x8
	Less     Condition = 0xc
	AtMost   Condition = 0xe
	Greater  Condition = 0xf
)

// MovIf returns the move that happens under a condition.
func MovIf(c Condition) General { return General{escape: 0x0f, opcode: 0x40 | byte(c)} }

// Do appends an instruction.
func (a *Assembler) Do(g General, w Width, reg, rm Operand) {
	if g.prefix != 0 {
		a.bytes(g.prefix)
	}
	if rex := byte(w)<<3 | extensions(reg, rm); rex != 0 {
		a.bytes(0x40 | rex)
	}
	if g.escape != 0 {
		a.bytes(g.escape)
	}
	a.bytes(g.opcode)
	a.operands(reg.number, rm, 1)
}

// DoConstant appends Add, Or, And, Sub, Xor, Cmp or Store with a constant, which is sign-extended.
func (a *Assembler) DoConstant(g General, w Width, rm Operand, n int32) {
	switch which := R(int(g.opcode >> 3)); {
	case g == Store:
		a.Do(General{opcode: 0xc7}, w, R(0), rm)
		a.word(uint32(n))
	case n == int32(int8(n)):
		a.Do(General{opcode: 0x83}, w, which, rm)
		a.bytes(byte(n))
	default:
		a.Do(General{opcode: 0x81}, w, which, rm)
		a.word(uint32(n))
	}
}

// Set puts a constant in a register, and leaves the flags alone.
func (a *Assembler) Set(reg Operand, n uint64) {
	isLong := n>>32 != 0
	switch {
	case isLong && int64(n) == int64(int32(n)):
		a.DoConstant(Store, W64, reg, int32(n))
		return
	case isLong:
		a.bytes(0x48 | reg.number>>3)
	case reg.number >= 8:
		a.bytes(0x41)
	}
	a.bytes(0xb8 | reg.number&7)
	if a.word(uint32(n)); isLong {
		a.word(uint32(n >> 32))
	}
}

// A Shift is a direction.
type Shift byte

// The shifts.
const (
	RotateRight Shift = 1
	Left        Shift = 4
	Right       Shift = 5
	RightSigned Shift = 7
)

// Shift shifts all 64 bits of a register by a constant.
func (a *Assembler) Shift(s Shift, reg Operand, count byte) {
	a.Do(General{opcode: 0xc1}, W64, R(int(s)), reg)
	a.bytes(count)
}

// ShiftByCX shifts all 64 bits of a register by CX modulo 64.
func (a *Assembler) ShiftByCX(s Shift, reg Operand) { a.Do(General{opcode: 0xd3}, W64, R(int(s)), reg) }

// Not inverts all 64 bits of a register.
func (a *Assembler) Not(reg Operand) { a.Do(General{opcode: 0xf7}, W64, R(2), reg) }

// Negate negates all 64 bits of a register.
func (a *Assembler) Negate(reg Operand) { a.Do(General{opcode: 0xf7}, W64, R(3), reg) }

// Prefetch starts to bring memory into the cache. It need not exist.
func (a *Assembler) Prefetch(m Operand) { a.Do(General{escape: 0x0f, opcode: 0x18}, W32, R(1), m) }

// AddressOf puts a label's address in a register.
func (a *Assembler) AddressOf(reg Operand, l Label) {
	const fromPC = 5
	a.bytes(0x48|extensions(reg, None), Lea.opcode, reg.number&7<<3|fromPC)
	a.distanceTo(l)
}

// Jump jumps to a label.
func (a *Assembler) Jump(l Label) {
	a.bytes(0xe9)
	a.distanceTo(l)
}

// JumpIf jumps to a label under a condition.
func (a *Assembler) JumpIf(c Condition, l Label) {
	a.bytes(0x0f, 0x80|byte(c))
	a.distanceTo(l)
}

// JumpTo jumps to the address in a register.
func (a *Assembler) JumpTo(reg Operand) { a.Do(General{opcode: 0xff}, W32, R(4), reg) }
