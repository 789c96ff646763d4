package lang

import "iter"

// A Form says what a Node is.
type Form uint8

// The forms, with the fields that each uses.
const (
	Const    Form = iota + 1 // Type, Value
	Text                     // Name: a string, a space or an operand's name, for a primitive that takes one
	Variable                 // Name: a local, an operand or a State
	Element                  // Args: an array, and an index that is constant once loops are unrolled
	Apply                    // Type, Primitive, Args. With no Type it is a statement
	Call                     // Name of a Function, Args

	Declare // Name, Type: a local that starts as zero, and lasts to the end of its Block
	Assign  // Args: a Variable or an Element of one, and a value of the same type
	If      // Args: a Bool, a Block and perhaps another
	For     // Name of a U32, Args: its first value, the one it stops at, and a Block. The bounds are constant
	Block   // Args
)

// A Node is a typed expression or a statement. Whatever else the language has,
// such as slices and return, the checker says in these.
type Node struct {
	Form      Form
	Type      Type // of a decoded Variable, Element or Call it is not known
	Name      string
	Value     uint64
	Primitive *Primitive
	Args      []*Node
}

// All yields n and everything below it. It does not enter functions.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, arg := range n.Args {
		if !arg.walk(yield) {
			return false
		}
	}
	return true
}

// ResultName is the local that holds a Function's result.
const ResultName = "return"

// A Function is a function of the language for one list of parameter types.
// Besides its parameters it sees the operands and the State.
type Function struct {
	Name   string // differs for each list of types, and has no space or bracket
	Params []string
	Result Type // none, or the type of the local ResultName, which starts as zero
	Body   *Node
}

// A Scope says how often a Definition's statements run.
type Scope string

// The scopes.
const (
	Vector Scope = "vector" // in every lane
	Packed Scope = "packed" // in every lane, on each half of the operands
	Scalar Scope = "scalar" // once
)

// An Operand is the declaration of one of an instruction's operands.
type Operand struct {
	Name string // see RoleOf
	Type Type

	// An Optional operand may be missing, and then reads as zero and ignores
	// writes. It may also have fewer registers than Type, and is zero-extended.
	Optional bool
}

// A Definition is the checked meaning of an operation.
type Definition struct {
	Scope     Scope
	Operands  []Operand
	Body      *Node       // a Block
	Functions []*Function // all that Body calls, at any depth, in the order of their names

	IgnoresExec  bool // it writes inactive lanes too
	IgnoresClamp bool // although its result is a float
	IgnoresOmod  bool // likewise
	ClearsHalf   bool // a 16-bit result clears the other half, whatever the processor does otherwise
}

// Nodes yields every node of the body and of the functions.
func (d *Definition) Nodes() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if !d.Body.walk(yield) {
			return
		}
		for _, f := range d.Functions {
			if !f.Body.walk(yield) {
				return
			}
		}
	}
}
