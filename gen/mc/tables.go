package mc

// An Op is an instruction, by the name of its record, such as "C_ADDI".
type Op string

// A Reg is a register, by the name of its record, such as "X10".
type Reg string

// Tables describes a target. Rows refer to each other by name, so that adding
// one changes no other.
//
// A field called Requires or Prefers is a condition on features: "," is and,
// "|" is or and binds looser, parentheses group, and "-name" asks for a feature
// to be off. The empty condition always holds.
type Tables struct {
	Name      string // of the Target record
	BigEndian bool   // unless the features "big-endian" or "little-endian" say otherwise
	Storage   []Storage
	Lengths   []Length

	Features     []Feature
	Processors   []Processor
	Registers    []Register
	Types        []OperandType
	Instructions []Instruction
	Undescribed  []Undescribed
	Aliases      []Alias
	Compressions []Compression
}

// A Storage says that the instructions of one size are stored as several
// numbers, not one. Each is in the machine's byte order, and those narrower
// than a byte are packed as C packs bit-fields.
type Storage struct {
	Size     int // in bytes
	Requires string
	Units    []Slice // in memory order; From is unused
}

// A Length gives the size of the instructions that start in some way, so that
// one which is unknown can be passed over. The first that applies counts.
type Length struct {
	Requires string
	Pattern  string // of the first bytes, as one number in the machine's byte order
	Size     int
}

// A Feature is something that a processor may have.
type Feature struct {
	Name    string
	Implies []string
}

// A Processor is a named set of features.
type Processor struct {
	Name     string
	Features []string
}

// A Register gives a register's number and spellings.
type Register struct {
	Reg      Reg
	Encoding int      // a field holds the bits of it that it has room for
	Names    []string // the first is printed
}

// An Instruction is an operation with its encoding and its text.
type Instruction struct {
	Op      Op
	Syntax  string // "${name}" stands for a field, and "$$" for a dollar
	Pattern string // a '0', '1' or '-' for each bit, the highest first
	Fields  []Field

	Requires string

	// Of the instructions that match some bytes, the decoder takes the highest
	// Rank, then the most fixed bits, and then one whose Prefers holds. Where
	// Prefers does not hold, Rank counts as its negative.
	Rank    int
	Prefers string

	NeverDecoded bool // it is another spelling of some other instruction's bits
}

// An Undescribed is an instruction that the tables lack. The decoder refuses
// its bits, which it might otherwise take for another's. The fields are as in [Instruction].
type Undescribed struct {
	Name, Pattern, Requires string
	Rank                    int
	Prefers                 string
}

// A Field says where an instruction keeps an operand. One without slices has
// the only value that its type allows.
type Field struct {
	Name          string
	Type          string
	Read, Written bool
	Slices        []Slice
}

// A Slice puts Width bits of a field, from bit From up, at bit At of an instruction.
type Slice struct{ At, From, Width int }

// An OperandType says what the bits of a field mean. Of the types that share a
// name, the first whose Requires holds applies.
type OperandType struct {
	Name     string
	Requires string
	Kind     Kind

	Regs []Reg // those that a register operand can be

	// A number is Values[bits] if there are Values. Otherwise it is
	// (bits + Bias + BiasByFirst[bits of the first field]) * Scale.
	Values      []int64
	Signed      bool // the field's highest bit is a sign
	Bias        int64
	BiasByFirst []int64
	Scale       int64 // 0 stands for 1

	Min, Limit uint64 // the bits are at least Min, and below Limit unless that is 0

	Names       []ValueName
	OnlyNames   bool   // bits that have no name are invalid
	Plus, Minus string // printed before a number's digits; "" and "-" by default
}

// A ValueName is a spelling of a field's bits. The first that applies is printed.
type ValueName struct {
	Bits     uint64
	Text     string
	Requires string
}

// An Alias is another way to write an instruction. It is parsed, but never printed.
type Alias struct {
	Syntax   string // "${name}" stands for the Binding with that Var
	Op       Op
	Bindings []Binding
	Requires string
}

// A Compression says that To does the same as From, in fewer bytes.
type Compression struct {
	From     Op
	Match    []Binding
	To       Op
	Bindings []Binding
	Requires string
}

// A Binding ties one field of an instruction to a variable or a constant.
type Binding struct {
	Var     string
	Type    string // of a variable in a Match, which it narrows
	Reg     Reg
	Value   int64
	Omitted bool // the field has the value that prints as nothing
}
