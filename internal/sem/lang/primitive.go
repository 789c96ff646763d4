package lang

import (
	"slices"
	"sync"

	"github.com/tdgen/tdgen/internal/base/float"
)

// A Primitive is an operator or a built-in function. The checker, the constant
// folder and the machine all learn of it from this one description.
type Primitive struct {
	Op       Op
	Name     string
	Operator string // its spelling as an operator, if it has one

	// Over is the types that T may be, for the Params that are T. Primitives
	// of one Name, such as add for integers and for floats, differ in it.
	Over   Class
	Params []Param
	Result Param // zero for a statement

	Reach    Reach
	Commutes bool // its two operands may change places
	UsesMode bool // the result depends on MODE, so it is not folded
	Inexact  bool // the hardware only approximates it

	// For returns the computation for operands of type t and a result of type
	// r. It is nil unless Reach is Pure: the machine performs the others.
	For func(t, r Type) Func
}

// A Func computes a primitive in one lane. Its caller drops the bits of the
// result that lie above its type's.
type Func func(env *float.Env, a, b, c uint64) uint64

// A Class is a set of types.
type Class uint8

// The classes.
const (
	Bools Class = 1 << iota
	Integers
	Floats      // those with arithmetic
	SmallFloats // those that can only be converted
	Arrays

	Numbers = Integers | Floats | SmallFloats
	Singles = Bools | Numbers
)

// Has reports whether t is in c.
func (c Class) Has(t Type) bool {
	switch {
	case t.Len != 0:
		return c&Arrays != 0
	case t.IsInteger():
		return c&Integers != 0
	case t.HasArithmetic():
		return c&Floats != 0
	case t.IsFloat():
		return c&SmallFloats != 0
	}
	return t == Bool && c&Bools != 0
}

// A Param is what a primitive takes or gives: a fixed Type, or one of the Shapes.
type Param struct {
	Shape Shape
	Type  Type
}

// A Shape is a Param whose type depends on the call, or that is not a value.
type Shape uint8

// The shapes.
const (
	Fixed       Shape = iota
	Generic           // T
	Named             // of a result: the call names the type first, as in reinterpret(f32, x)
	AnyInteger        // of any width; a literal is a u32
	String            // a Text
	OperandName       // a Text
	SpaceName         // a Text
	Address           // of the space that the call names
)

var (
	tT       = Param{Shape: Generic}
	tNamed   = Param{Shape: Named}
	tInteger = Param{Shape: AnyInteger}
	tString  = Param{Shape: String}
	tOperand = Param{Shape: OperandName}
	tSpace   = Param{Shape: SpaceName}
	tAddress = Param{Shape: Address}
	tBool    = Param{Type: Bool}
	tU32     = Param{Type: U32}
	tU64     = Param{Type: U64}
	tI32     = Param{Type: I32}

	one   = []Param{tT}
	two   = []Param{tT, tT}
	three = []Param{tT, tT, tT}
)

// Primitives returns the whole table.
func Primitives() []*Primitive {
	return slices.Concat(integerPrimitives, fusedPrimitives, floatPrimitives, atomicPrimitives, machinePrimitives, matrixPrimitives)
}

var byName = sync.OnceValue(func() map[string][]*Primitive {
	table := map[string][]*Primitive{}
	for _, p := range Primitives() {
		table[p.Name] = append(table[p.Name], p)
	}
	return table
})

// Overloads returns the primitives of a name. They have the same Params.
func Overloads(name string) []*Primitive { return byName()[name] }

// Lookup returns the primitive of a name whose T may be t, or nil.
func Lookup(name string, t Type) *Primitive {
	if overloads := Overloads(name); overloads != nil {
		return overloads[0].Op.On(t)
	}
	return nil
}

// GenericIndex returns the position of the first argument of type T, or -1.
func (p *Primitive) GenericIndex() int { return slices.Index(p.Params, tT) }

// Bit returns 1 if condition holds, and otherwise 0.
func Bit(condition bool) uint64 {
	if condition {
		return 1
	}
	return 0
}
