// Package ir holds what evaluation makes: types, values and records, and their
// printed forms.
//
// Values are immutable and interned, so equal values have equal Refs and a
// record is little more than a slice of integers. Nothing that has been stored
// ever moves, so readers need no lock while one writer adds values.
package ir

// Ref names a value in a Store. Its low bits answer the two commonest
// questions about a value without loading it.
type Ref uint32

const (
	openBit     Ref = 1 << iota // substitution may change it
	abstractBit                 // it is not fully evaluated
	refShift    = iota
)

// The values that every Store starts with.
const (
	None Ref = iota << refShift // no value
	Unset
	False
	True
	firstSmallInt
)

// smallInts is how many integers, from zero up, have a fixed Ref.
const smallInts = 512

// Open reports whether substitution could change the value.
func (r Ref) Open() bool { return r&openBit != 0 }

// Concrete reports whether the value is fully evaluated. Unset is.
func (r Ref) Concrete() bool { return r&abstractBit == 0 }

// Bool returns True or False.
func Bool(b bool) Ref {
	if b {
		return True
	}
	return False
}

// Mask summarises what a substitution could change in a value, so that most
// values are passed over whole. Each variable's name sets one of its bits.
type Mask uint32

// The bits of a Mask that stand for no variable.
const (
	// Unstable marks an !and or !or that its first operand decides. Any
	// substitution folds it.
	Unstable Mask = 1 << iota
	// Pending marks what depends on which defs exist, and so is tried again
	// when a def is completed.
	Pending
	firstNameBit = iota

	// Everything matches every open value.
	Everything = ^Mask(0)
)

// Node is a value. What its operands are depends on Op.
type Node struct {
	Op     Op
	flags  nodeFlags // and above them, the top of the height, so that a node is half a cache line
	height uint16
	typ    uint32
	Args   [3]Ref // of a variadic Op, where its operands are stored
	Mask   Mask
	weight uint32 // about how many bytes it prints as, saturating
	first  Ref    // the first value that had this one as its newest operand
}

type nodeFlags uint8

const (
	incomplete nodeFlags = 1 << iota // it cannot be the default of a parameter
	freeVar                          // a variable occurs outside every binder's body
	flagBits   = iota
	allFlags   = 1<<flagBits - 1
)

func (n *Node) fullHeight() int64 { return int64(n.flags>>flagBits)<<16 | int64(n.height) }

// Complete reports whether the value can be the default of a template parameter.
func (n *Node) Complete() bool { return n.flags&incomplete == 0 }

// PlainlyFree reports whether the value is sure to have a free variable.
func (n *Node) PlainlyFree() bool { return n.flags&freeVar != 0 && n.Mask&Unstable == 0 }

// Small reports whether the value is quick to walk even as a tree.
func (n *Node) Small() bool { return n.weight < 1024 }
