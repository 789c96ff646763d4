package lower

import "github.com/tdgen/tdgen/gen/isa"

// Tables is the lowering patterns as plain data. tdgen checks and writes it.
type Tables struct {
	Callees    []Callee
	Rules      []Rule // in the order in which they are tried
	Predicates []isa.Predicate
}

// A Callee is something that a call can name. Its types are spelled as in an
// intrinsic's name, or are "T" for the type that ends its name.
type Callee struct {
	Name     string // that of a node which only rules make has "::" in it
	Suffix   string // may follow the type in a call's name, as ".i32" does in llvm.ldexp.f32.i32
	Result   string
	Params   []Param
	Overload string // what T may be: "any", "integer" or "float"
	Feature  string // that a call needs, if any; it may be an expression, as [catalog.Features] is
	Builtins []Builtin
	Split    Split
	Trait    Trait
	Obstacle string // why a pattern for it has no rule, if one has none
}

// A Param is a parameter of a Callee.
type Param struct {
	Type      string
	Immediate bool // takes only a constant
}

// A Builtin is another name for a Callee, with T fixed to Type if there is a T.
type Builtin struct{ Name, Type string }

// Split says how to divide a call whose type has no rule.
type Split string

// The ways to divide a call. With none, it is not divided.
const (
	ByElements Split = "elements"
	ByWords    Split = "words" // of 64 bits if possible, or else of 32
)

// A Trait is something that the selector may rely on.
type Trait string

// The traits.
const (
	Negates       Trait = "negates"       // can become the modifier neg
	Absolute      Trait = "absolute"      // can become the modifier abs
	Quiets        Trait = "quiets"        // never returns a signalling NaN
	Canonicalizes Trait = "canonicalizes" // a rule drops it around such a result
	CrossesLanes  Trait = "crosses-lanes" // lanes get different results from the same arguments
	Updates       Trait = "updates"       // crosses lanes, and overwrites its first argument
	Varies        Trait = "varies"        // each lane has its own result, even from uniform arguments
)

// A Rule rewrites a call. It applies only on processors that have every operation that it emits.
type Rule struct {
	Record       string // the TableGen record that defines it, unless that is anonymous
	Call, Result Node

	Uniform                      bool // only where every lane has the same arguments
	Features                     []string
	MinGeneration, MaxGeneration int      // zero for no limit
	Predicates                   []string // names in Tables.Predicates, all of which must hold
	Faults                       []Fault
}

// A Fault says that a rule computes something else than its call, so that it is passed over.
type Fault struct {
	Generation int // of the processors where it does
	Message    string
}

// A Node is a part of a rule's call or result.
type Node struct {
	Form     Form
	Name     string // of a Variable, the Callee of a Call, the operation of an Emit, or the field of a WithField
	Type     string
	Bits     uint64   // of each element of a Constant
	Operands []string // the types of an Emit's operands
	Args     []Node

	// An Emit's result is in SGPRs; is followed by a carry; or may not share a register with a source.
	Scalar, Carry, Apart bool
}

// A Form is what a Node is.
type Form string

// The forms. From Between to WithDPP, each is a TableGen def of the same name.
const (
	Variable  Form = "Variable"
	Constant  Form = "Constant"
	Call      Form = "Call"
	Emit      Form = "Emit"
	Between   Form = "Between"   // (variable, low, high) matches a constant
	LowWord   Form = "LowWord"   // (value)
	HighWord  Form = "HighWord"  // (value)
	JoinWords Form = "JoinWords" // (low, high)
	WithClamp Form = "WithClamp" // (instruction, flag)
	LowHalves Form = "LowHalves" // (instruction)
	WithDPP   Form = "WithDPP"   // (instruction, old, control, row_mask, bank_mask, bound_ctrl)

	WithField  Form = "WithField"  // (instruction, constant)
	WithOld    Form = "WithOld"    // (instruction, what its result's register holds before)
	WithSigns  Form = "WithSigns"  // (source); bit 0 of Bits is neg, and bit 1 is abs
	JoinHalves Form = "JoinHalves" // (low, high)
	FirstLane  Form = "FirstLane"  // (value), moved to SGPRs
	Undefined  Form = "Undefined"
)
