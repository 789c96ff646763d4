package functions

import (
	"cmp"
	"slices"

	"github.com/tdgen/tdgen/internal/sem/lang"
)

// A Value is something that statements see without declaring it.
type Value struct {
	Kind Kind
	Name string    // of the operand, the state or the field
	Type lang.Type // if the language has one for it
}

// A Kind says what a Value is.
type Kind uint8

// The kinds, in the order in which parameters come.
const (
	Operand   Kind = iota + 1
	State          // such as scc, or the modifier clamp
	LaneBit        // the lane's own bit of a mask
	Field          // a modifier of the instruction
	Modifiers      // of an operand: an alu.Modifiers
	Processor      // an alu.Processor
	Mode           // an *alu.Mode
)

var (
	ownBitOfVCC  = Value{LaneBit, "vcc", lang.Bool}
	theProcessor = Value{Kind: Processor, Name: "cpu"}
	theMode      = Value{Kind: Mode, Name: "mode"}
)

// isVariable reports whether statements mention the value by its name.
func (v Value) isVariable() bool { return v.Kind == Operand || v.Kind == State }

// modifierFields names the field of alu.Modifiers that answers each question about an operand.
var modifierFields = map[lang.Op]string{
	lang.OpOpSel: "OpSel", lang.OpOpSelHi: "OpSelHi", lang.OpHasNeg: "Neg", lang.OpHasNegHi: "NegHi", lang.OpHasAbs: "Abs",
	lang.OpIsConstant: "Constant", lang.OpIsLiteral: "Literal", lang.OpIsVector: "Vector", lang.OpPresent: "Absent",
}

// An operands value holds an operation's operands by name.
type operands map[string]lang.Operand

// valueOf returns what a node itself, and not its arguments, takes from outside its function.
func (o operands) valueOf(n *lang.Node) (v Value, ok bool) {
	if n.Form == lang.Variable {
		state, isState := lang.States[n.Name]
		operand, isOperand := o[n.Name]
		switch {
		case n.Name == "generation":
			return theProcessor, true
		case n.Name == "mode":
			return theMode, true
		case isState:
			return Value{State, n.Name, state.Type}, true
		}
		return Value{Operand, n.Name, operand.Type}, isOperand
	}
	switch {
	case n.Form != lang.Apply:
	case n.Primitive.Op == lang.OpFeature:
		return theProcessor, true
	case n.Primitive.Op == lang.OpField:
		return Value{Field, n.Args[0].Name, lang.I32}, true
	case n.Primitive.Op == lang.OpOwnBit:
		return ownBitOfVCC, true
	case modifierFields[n.Primitive.Op] != "":
		return Value{Kind: Modifiers, Name: n.Args[0].Name}, true
	case takesMode(n.Primitive):
		return theMode, true
	}
	return v, false
}

// uses returns the values that a body mentions, also through helpers, and those of them that it assigns.
func (t *simplifier) uses(body *lang.Node) (used, written []Value) {
	for n := range body.All() {
		if v, ok := t.valueOf(n); ok {
			used = append(used, v)
		}
		switch n.Form {
		case lang.Call:
			used, written = append(used, t.helpers[n.Name].used...), append(written, t.helpers[n.Name].written...)
		case lang.Assign:
			if v, ok := t.valueOf(variableOf(n.Args[0])); ok {
				written = append(written, v)
			}
		}
	}
	t.sort(used)
	t.sort(written)
	return slices.Compact(used), slices.Compact(written)
}

// operandOrder has an AMD GPU instruction's sources before its results.
var operandOrder = []string{
	"a", "b", "c", "imm", "data", "data1", "addr", "saddr", "soffset", "resource", "lds_addr", "index", "scale0", "scale1", "other",
	"d", "d1", "flag",
}

// sort puts values in the order of parameters. Operands that may have any names keep that of their signature.
func (t *simplifier) sort(values []Value) {
	position := func(v Value) int {
		switch {
		case v.Kind != Operand && v.Kind != Modifiers:
			return 0
		case t.def.Scope == lang.Selection:
			return slices.IndexFunc(t.def.Operands, func(o lang.Operand) bool { return o.Name == v.Name })
		}
		return slices.Index(operandOrder, v.Name)
	}
	slices.SortFunc(values, func(a, b Value) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(position(a), position(b)), cmp.Compare(a.Name, b.Name))
	})
}
