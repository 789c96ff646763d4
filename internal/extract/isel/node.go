package isel

import (
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/tdparse"
)

// A Kind says what a [Node] is.
type Kind uint8

// The kinds of node.
const (
	// Variable is a leaf that stands for any value, such as i32:$a or $a. Its
	// Record is the ValueType, register class or operand that is written, or nil.
	Variable Kind = iota
	// Integer is the constant Int.
	Integer
	// Symbol is a leaf that is a def: a CondCode, a Register, a SubRegIndex, the
	// ValueType of a sext_inreg, or the register class of a REG_SEQUENCE.
	Symbol
	// Operator is an SDNode. Some, such as imm and fpimm, have no Args.
	Operator
	// Intrinsic is a call. Its Args are the call's, without LLVM's intrinsic ID.
	Intrinsic
	// Complex is a ComplexPattern, which matches one value and binds its Args. As a
	// leaf, such as addr:$a, it has no Args and binds its Name.
	Complex
	// Instruction has one of Args for each of its inputs, with defaults filled in.
	Instruction
	// Transform is an SDNodeXForm of its one argument.
	Transform
)

// A Node is a part of a pattern, with fragments expanded and types inferred.
type Node struct {
	Kind   Kind
	Record *tdparse.Record
	Name   string // without the $; any node of a source may have one
	Int    int64
	Types  []Type // one for each result
	Args   []*Node

	// Predicates are the fragments that were expanded at this node and put a
	// condition on it, the innermost first.
	Predicates []Predicate
}

// A Predicate is a fragment's condition, such as its PredicateCode or ImmediateCode.
type Predicate struct {
	Fragment *tdparse.Record
	Operands []*Node // what the fragment was applied to; each is a node of the same tree
}

// Type returns the type of the first result, or the zero Type if there is none.
func (n *Node) Type() Type {
	if len(n.Types) == 0 {
		return Type{}
	}
	return n.Types[0]
}

// Walk calls visit for n and then for each node below it.
func (n *Node) Walk(visit func(*Node)) {
	visit(n)
	for _, arg := range n.Args {
		arg.Walk(visit)
	}
}

// String writes the tree with its types, as in (add:i32 i32:$a, 1:i32).
func (n *Node) String() string {
	var text strings.Builder
	n.write(&text)
	return text.String()
}

func (n *Node) write(text *strings.Builder) {
	isLeaf := n.Kind <= Symbol
	if !isLeaf {
		text.WriteByte('(')
	}
	switch n.Kind {
	case Variable:
		text.WriteByte('?')
	case Integer:
		text.WriteString(strconv.FormatInt(n.Int, 10))
	default:
		text.WriteString(n.Record.Name())
	}
	for _, t := range n.Types {
		text.WriteString(":" + t.Name)
	}
	for i, arg := range n.Args {
		if i > 0 {
			text.WriteByte(',')
		}
		text.WriteByte(' ')
		arg.write(text)
	}
	if !isLeaf {
		text.WriteByte(')')
	}
	for _, p := range n.Predicates {
		text.WriteString("<" + p.Fragment.Name() + ">")
	}
	if n.Name != "" {
		text.WriteString(":$" + n.Name)
	}
}

// A Type is one of LLVM's value types.
type Type struct {
	Name     string // "i32", "v2f16", "untyped", "OtherVT"
	Bits     int    // of the whole value; 0 if it has no size
	Count    int    // of elements; 0 for a scalar
	Element  string // the element's Name; a scalar's own
	Float    bool   // it, or its elements
	Integer  bool
	Scalable bool
}

// ElementBits returns the size of an element, or of a scalar.
func (t Type) ElementBits() int { return t.Bits / max(t.Count, 1) }

// SubRegister returns the bits that a Symbol which is a SubRegIndex covers.
func (n *Node) SubRegister() (offset, size int64) {
	offset, _ = n.Record.Value("Offset").Int()
	size, _ = n.Record.Value("Size").Int()
	return offset, size
}
