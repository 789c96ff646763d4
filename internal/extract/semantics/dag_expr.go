package semantics

import (
	"strconv"
	"strings"
)

// Type is the type of a value in one lane.
type Type string

// The types. Each is a TableGen def of the same name in upper case.
const (
	Bool Type = "bool"
	U16  Type = "u16"
	U32  Type = "u32"
	U64  Type = "u64"
	I16  Type = "i16"
	I32  Type = "i32"
	I64  Type = "i64"
	F16  Type = "f16"
	BF16 Type = "bf16"
	F32  Type = "f32"
	F64  Type = "f64"
)

var widths = map[Type]int{Bool: 1, U16: 16, U32: 32, U64: 64, I16: 16, I32: 32, I64: 64, F16: 16, BF16: 16, F32: 32, F64: 64}

// Bits returns the width of t.
func (t Type) Bits() int { return widths[t] }

// Float reports whether t is a floating-point type.
func (t Type) Float() bool { return t == F16 || t == BF16 || t == F32 || t == F64 }

// Signed reports whether t is a signed integer type.
func (t Type) Signed() bool { return t == I16 || t == I32 || t == I64 }

// Integer reports whether t is an integer type.
func (t Type) Integer() bool { return t.Signed() || t == U16 || t == U32 || t == U64 }

// Limits returns the smallest and the largest value of an integer type, as a
// Literal holds them.
func (t Type) Limits() (smallest, largest int64) {
	if t.Signed() {
		return -1 << (t.Bits() - 1), 1<<(t.Bits()-1) - 1
	}
	return 0, 1<<t.Bits() - 1
}

// Operator is what an Expr does. Apart from the first three, each is a
// TableGen def of the same name.
type Operator string

// The operators.
const (
	Variable Operator = "variable"
	Literal  Operator = "literal"
	Convert  Operator = "convert"

	Add       Operator = "Add"
	Sub       Operator = "Sub"
	Mul       Operator = "Mul"
	Fma       Operator = "Fma"
	AddSat    Operator = "AddSat"
	SubSat    Operator = "SubSat"
	Min       Operator = "Min"
	Max       Operator = "Max"
	And       Operator = "And"
	Or        Operator = "Or"
	Xor       Operator = "Xor"
	Not       Operator = "Not"
	Shl       Operator = "Shl"
	Shr       Operator = "Shr"
	Reverse   Operator = "Reverse"
	Permute   Operator = "Permute"
	Eq        Operator = "Eq"
	Ne        Operator = "Ne"
	Lt        Operator = "Lt"
	Le        Operator = "Le"
	Gt        Operator = "Gt"
	Ge        Operator = "Ge"
	Unordered Operator = "Unordered"
	Select    Operator = "Select"
	Sqrt      Operator = "Sqrt"
	Exp2      Operator = "Exp2"
	Log2      Operator = "Log2"
)

// SourceNames are the variables that stand for an operation's sources.
var SourceNames = [...]string{"a", "b", "c"}

// ResultName is the variable by which a flag refers to the result.
const ResultName = "d"

// Expr is a typed expression.
type Expr struct {
	Operator Operator
	Type     Type
	Args     []*Expr
	Name     string // of a Variable
	Value    int64  // of a Literal; a U64 holds its bits
}

func (e *Expr) String() string {
	name := strings.ToLower(string(e.Operator))
	switch e.Operator {
	case Variable:
		return e.Name
	case Literal:
		if e.Type.Signed() || uint64(e.Value) < 256 {
			return strconv.FormatInt(e.Value, 10)
		}
		return "0x" + strconv.FormatUint(uint64(e.Value), 16)
	case Convert:
		name = string(e.Type)
	}
	args := make([]string, len(e.Args))
	for i, arg := range e.Args {
		args[i] = arg.String()
	}
	return name + "(" + strings.Join(args, ", ") + ")"
}
