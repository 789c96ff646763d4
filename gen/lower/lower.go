// Package lower says which instructions a call of an intrinsic or a builtin
// becomes on a processor. It is the run time of the patterns that tdgen
// generates from TableGen.
//
//	code, err := amdgpu.Lower(target, "llvm.bitreverse.i64(a)", lower.Options{})
//	fmt.Print(code)
//
// It is a pattern table and not a compiler: there is no control flow and no
// scheduling, and so none of the waits that real hardware may need. The code is
// for LLVM's default MODE, which keeps denormals and has IEEE on.
package lower

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/gen/isa"
)

// ErrNoPattern is wrapped by the error for a well-formed call that no rule lowers.
var ErrNoPattern = errors.New("no pattern")

// Options says how to lower a call.
type Options struct {
	// Uniform says that every lane has the same arguments. They are then in
	// scalar registers, and so is the result, unless DPP makes lanes differ.
	Uniform bool
}

// Code is a lowered call.
type Code struct {
	Arguments    []Value // in order of first appearance, from v0 or s0
	Result       Value   // from v0 or s0
	Instructions []isa.Inst
	Rules        []*Rule  // those that gave the instructions
	PassedOver   []string // the faults of the rules that would have come first
}

// A Value says where an argument or the result is. One that is narrower than
// its registers is in the low bits, and the other bits mean nothing.
type Value struct {
	Name      string
	Type      string // as in an intrinsic's name, such as "v2f16"
	Registers isa.Operand
}

// String returns the code as assembly, after comments on its registers.
func (c *Code) String() string {
	var text strings.Builder
	for _, v := range c.Arguments {
		fmt.Fprintf(&text, "; %s: %s in %s\n", v.Name, v.Type, v.Registers)
	}
	fmt.Fprintf(&text, "; returns %s in %s\n", c.Result.Type, c.Result.Registers)
	for _, inst := range c.Instructions {
		fmt.Fprintln(&text, inst)
	}
	return text.String()
}

// Lower lowers a call such as "llvm.maximumnum.f32(fneg(a), 1.0)". Its
// arguments are names, constants, poison or other calls.
func (t *Tables) Lower(target *isa.Target, call string, opts Options) (*Code, error) {
	if t == nil || target == nil {
		return nil, errors.New("lowering needs tables and a target, and one is nil")
	}
	tree, err := parse(call)
	if err != nil {
		return nil, err
	}
	c := &checker{tables: t, target: target, graph: graph{}}
	root, err := c.root(tree)
	if err != nil {
		return nil, err
	}
	s := newSelector(t, target, c.graph, opts.Uniform)
	code := &Code{Arguments: s.bindArguments(c.arguments)}
	result, err := s.value(root)
	if err != nil {
		for _, fault := range s.passedOver {
			err = fmt.Errorf("%w\n%s", err, fault)
		}
		return nil, err
	}
	file := isa.VGPR
	if opts.Uniform && !root.updates {
		file, result = isa.SGPR, s.toScalar(result)
	}
	code.Result = Value{Type: root.typ.String(), Registers: isa.Reg(file, 0, len(result))}
	code.Rules, code.PassedOver = s.used, s.passedOver
	if code.Instructions, err = s.assemble(result, file); err != nil {
		return nil, err
	}
	return code, nil
}
