package isa

// Tables describes an instruction set as plain data. tdgen writes it; programs
// pass it to [NewTarget] and must not change it afterwards.
type Tables struct {
	Features      []Feature
	Processors    []Processor
	Predicates    []Predicate
	PredicateSets [][]string // names in Predicates, all of which must hold
	RegClasses    []RegClass
	Operands      []OperandSpec
	Layouts       []Layout
	Instructions  []Instruction
	Aliases       []Alias
	Absent        []Absent
	Transfers     []Transfer
	Schedules     []Schedule
	Groups        []Group
	Events        []Event
	Hazards       []Hazard
}

// A Feature is a capability that processors have and that -mattr can switch.
type Feature struct {
	Name    string
	Implies []string
}

// A Processor is a value of -mcpu.
type Processor struct {
	Name     string
	Features []string
	Model    string // its scheduling model, if it has one
}

// A Predicate holds if any of its terms does.
type Predicate struct {
	Name  string
	AnyOf []Term
}

// A Term holds if every feature in With is on and every one in Without is off.
type Term struct {
	With, Without []string
}

// An Instruction is one encoding of one operation.
type Instruction struct {
	Record     string // the TableGen record that defines it
	Mnemonic   string
	Suffix     string // printed after Mnemonic, such as "_e64"
	Op         Op     // of a VOPD pair, its first half
	SecondOp   Op     // the second half of a VOPD pair
	Flags      Flags
	Namespace  string // LLVM's DecoderNamespace, which orders overlapping encodings
	Predicates int    // index in Tables.PredicateSets
	Layout     int    // index in Tables.Layouts

	// Bits is the instruction with all operands zero, least significant word
	// first. The bits in Layout.Mask identify it; the rest are defaults.
	Bits [2]uint64

	// Family, if not zero, is shared by instructions that differ only in the
	// width of their registers, which the other operands then determine.
	Family int
	Image  ImageAddress

	AssembleOnly bool // never tried by the decoder, except through its Family
	DecodeOnly   bool // never chosen by the assembler
	PartlyListed bool // processors that the tables do not give it to have it too, so it is unknown there and not unsupported

	Traits   []string // the bits of its record that are set, of those that Tables.Groups ask about
	Schedule string   // with the processor's Model, a key of Tables.Schedules
}

// A Transfer is what a load, store or atomic moves. [Access] explains the fields.
type Transfer struct {
	Op         Op
	Bytes      int
	Signed     bool
	Atomic     AtomicFunction
	Element    Type
	PairStride int // if there are two addresses, the unit of their offsets in bytes
	LDS        bool
}

// A Schedule is the timing of a class of instructions in one scheduling model.
type Schedule struct {
	Model, Name string
	Unit        Unit
	Latency     int
}

// ImageAddress says what the address of an image instruction is made of.
type ImageAddress struct {
	Extra       int // offset, bias and comparison words
	Coordinates bool
	Level       bool // a level of detail, clamp or mip level
	Gradients   bool
	G16         bool // the gradients are 16 bits wide
	Gather      bool
	MSAA        bool
}

// A Layout is the shape that many instructions share.
type Layout struct {
	Format       Format
	Size         int       // in bytes, without a trailing literal
	Mask         [2]uint64 // the bits that are fixed
	Opcode       []BitRange
	SecondOpcode []BitRange // of a VOPD pair

	// Syntax is the text after the mnemonic, with $0, $1... standing for
	// Operands. Modifiers supply their own leading space.
	Syntax   string
	Operands []int // indexes in Tables.Operands
}

// A BitRange puts Width bits of a value, starting at bit From, at bit At of
// the instruction.
type BitRange struct {
	At, Width, From uint8
}

// An OperandSpec is a register, constant or modifier that layouts share.
type OperandSpec struct {
	Name   string // as in the record; for a modifier, its Field
	Kind   string // how it is printed and parsed, such as "reg" or "hwreg"
	Role   Role   // zero for a modifier
	Second bool   // belongs to the second half of a VOPD pair

	Bits    []BitRange
	Const   int64 // the value of the bits that Bits leaves out
	Default int64 // the value of a modifier that is left out
	Count   int   // the length of an array such as op_sel

	Class   int  // index in Tables.RegClasses plus one, or zero
	Type    Type // how the text has its constants
	Holds   Type // its value's type, if that is another
	Mixed   bool // it Holds an F32 unless OpSelHi is set
	Inline  bool // takes inline constants
	Literal bool // takes a literal constant

	Read, Written bool
	Relative      bool   // M0 is added to its register's number
	When          string // if set, the modifiers decide whether it is there: "preserve", "return" or "fault"

	// The positions of the source modifiers' bits, or zero.
	Neg, Abs, Sext, OpSel, OpSelHi, NegHi uint8
	// Signs says that Neg and Abs are written on the operand, as in -|v0|.
	Signs bool
}

// A RegClass is the set of registers that an operand takes.
type RegClass struct {
	Name      string
	Dwords    int  // zero for a lane mask, which is as wide as the wave
	Half      bool // its VGPRs are 16-bit halves
	Unaligned bool // exempt from a processor's rule that tuples start at even VGPRs

	VGPRs, AGPRs int // how many are within reach
	SGPRs, TTMPs bool
	Specials     []string
}

// An Alias is another name that the assembler accepts for a mnemonic.
type Alias struct {
	From, To   string
	Predicates int // index in Tables.PredicateSets
}

// Absent recalls an instruction that none of the tables' processors has, so
// that it is reported as unsupported and not as unknown.
type Absent struct {
	Mnemonic   string
	Mask, Bits uint32 // its first word
	Predicates int    // index in Tables.PredicateSets
}
