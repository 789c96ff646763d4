package tdparse

import "github.com/tdgen/tdgen/tdparse/internal/ir"

// Kind says what a Value holds.
type Kind uint8

// The kinds of Value.
const (
	Missing    Kind = iota // the zero Value: there is no such field
	Unset                  // ?
	Bit                    // 0 or 1
	Bits                   // a row of bits, which need not be known
	Int                    // a 64-bit integer
	String                 // a string or code
	List                   // a list
	Dag                    // an operator with arguments
	Def                    // a record
	Unresolved             // an expression that still depends on something
)

// String returns the name of the kind, in lower case.
func (k Kind) String() string {
	return [...]string{"missing", "unset", "bit", "bits", "int", "string", "list", "dag", "def", "unresolved"}[min(k, Unresolved)]
}

// BitKind says what a BitValue holds.
type BitKind uint8

// The kinds of BitValue.
const (
	Zero    BitKind = iota // 0
	One                    // 1
	Unknown                // ?
	Ref                    // bit Index of Field, which is unset
	Expr                   // any other expression; see Record.Resolve
)

// BitValue is one bit of a bits value.
type BitValue struct {
	Kind  BitKind
	Field string
	Index int
}

// DagArg is one argument of a dag. Name has no $, and is empty if there is none.
type DagArg struct {
	Name  string
	Value Value
}

// Value is the value of a field. It is a small handle. Two values of one load
// are == if they have the same type and contents. Each method returns zero for
// a value of another kind.
type Value struct {
	rs  *Records
	ref ir.Ref
}

func (v Value) op() ir.Op {
	if v.rs == nil {
		return ir.OpNone
	}
	return v.rs.store.Op(v.ref)
}

func (v Value) operands(op ir.Op) []ir.Ref {
	if v.op() != op {
		return nil
	}
	return v.rs.store.Operands(v.rs.store.Node(v.ref))
}

// Kind says what v holds.
func (v Value) Kind() Kind {
	switch v.op() {
	case ir.OpNone:
		return Missing
	case ir.OpUnset:
		return Unset
	case ir.OpBit:
		return Bit
	case ir.OpBits:
		return Bits
	case ir.OpInt:
		return Int
	case ir.OpString, ir.OpCode:
		return String
	case ir.OpList:
		return List
	case ir.OpDag:
		return Dag
	case ir.OpDef:
		return Def
	}
	return Unresolved
}

// Int returns the value of an int, a bit, or bits that are all known and fit in 64.
func (v Value) Int() (int64, bool) {
	if v.rs == nil {
		return 0, false
	}
	if bits := v.operands(ir.OpBits); len(bits) > 64 {
		for _, bit := range bits[64:] {
			if bit != ir.False {
				return 0, false
			}
		}
	}
	return v.rs.store.Number(v.ref)
}

// Bool reports whether Int gives a number other than zero.
func (v Value) Bool() bool {
	n, _ := v.Int()
	return n != 0
}

// Text returns the contents of a string or of code.
func (v Value) Text() string {
	if v.rs == nil {
		return ""
	}
	text, _ := v.rs.store.TextOf(v.ref)
	return text
}

// Record returns the def that v refers to.
func (v Value) Record() *Record {
	if v.op() != ir.OpDef {
		return nil
	}
	return v.rs.wrap(v.rs.store.DefOf(v.ref))
}

// List returns the elements of a list.
func (v Value) List() []Value {
	refs := v.operands(ir.OpList)
	if len(refs) == 0 {
		return nil
	}
	elems := make([]Value, len(refs))
	for i, ref := range refs {
		elems[i] = Value{v.rs, ref}
	}
	return elems
}

// Dag returns the operator and arguments of a dag.
func (v Value) Dag() (op Value, args []DagArg) {
	refs := v.operands(ir.OpDag)
	if refs == nil {
		return Value{}, nil
	}
	args = make([]DagArg, len(refs)/2-1)
	for i := range args {
		args[i] = DagArg{Value{v.rs, refs[2*i+3]}.Text(), Value{v.rs, refs[2*i+2]}}
	}
	return Value{v.rs, refs[0]}, args
}

// OperatorName returns the name of a dag's operator: "sum" in (add:$sum 1, 2).
func (v Value) OperatorName() string {
	refs := v.operands(ir.OpDag)
	if refs == nil {
		return ""
	}
	return Value{v.rs, refs[1]}.Text()
}

// Bits returns the bits of a bits value, lowest first, or the one bit of a bit.
func (v Value) Bits() []BitValue {
	refs := v.operands(ir.OpBits)
	if v.op() == ir.OpBit {
		refs = []ir.Ref{v.ref}
	}
	if len(refs) == 0 {
		return nil
	}
	bits := make([]BitValue, len(refs))
	for i, ref := range refs {
		bits[i] = bitValue(v.rs.store, ref)
	}
	return bits
}

func bitValue(s *ir.Store, ref ir.Ref) BitValue {
	switch ref {
	case ir.False:
		return BitValue{Kind: Zero}
	case ir.True:
		return BitValue{Kind: One}
	case ir.Unset:
		return BitValue{Kind: Unknown}
	}
	n, index := s.Node(ref), int64(0)
	if n.Op == ir.OpBitOf {
		index, _ = s.IntOf(n.Args[1])
		n = s.Node(n.Args[0])
	}
	if n.Op != ir.OpVar {
		return BitValue{Kind: Expr}
	}
	return BitValue{Ref, s.Name(n.Args[0]), int(index)}
}

// String returns v as llvm-tblgen prints it, or "" if it is Missing. It is cut
// short, with "...", at the limit on strings.
func (v Value) String() string {
	if v.rs == nil {
		return ""
	}
	return v.rs.store.Format(v.ref, v.rs.store.Limits.String.Max)
}
