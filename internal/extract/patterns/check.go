package patterns

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/gen/lower"
	"github.com/tdgen/tdgen/internal/sem/irtype"
)

// A checker gives types to the nodes of one rule.
type checker struct {
	uniform   bool
	variables map[string]variable
}

type variable struct {
	typ      irtype.Type
	constant bool
}

func checkConstant(n *Node, t irtype.Type) error {
	if n.Type = t; n.Bits>>t.ElementBits != 0 {
		return fmt.Errorf("%s is not the bit pattern of a value of type %s", n, t.Element)
	}
	return nil
}

func checkCallType(n *Node, t irtype.Type) error {
	if n.Type = t; irtype.Resolve(n.Callee.Result, t) != t || !t.Is(n.Callee.Overload) {
		return fmt.Errorf("%s cannot return %s", n.Callee.Name, t)
	}
	return nil
}

// match checks the part of a call that stands for a value of type t.
func (c *checker) match(n *Node, t irtype.Type, constant bool) error {
	n.Type = t
	switch {
	case n.Form == lower.Constant:
		return checkConstant(n, t)
	case n.Form == lower.Variable:
		if _, ok := c.variables[n.Name]; ok {
			return fmt.Errorf("$%s appears twice in the call", n.Name)
		}
		c.variables[n.Name] = variable{t, constant}
		return nil
	case n.Form == lower.Between:
		if n.Args[0].Form != lower.Variable || n.Args[1].Form != lower.Constant || n.Args[2].Form != lower.Constant {
			return errors.New("the operands of Between are a variable and two integers")
		}
		return cmp.Or(c.match(n.Args[0], t, true), checkConstant(n.Args[1], t), checkConstant(n.Args[2], t))
	case n.Form != lower.Call || constant:
		return fmt.Errorf("%s cannot be matched here", n)
	}
	err := checkCallType(n, t)
	for i, param := range n.Callee.Params {
		err = cmp.Or(err, c.match(n.Args[i], irtype.Resolve(param.Type, t), param.Immediate))
	}
	return err
}

// natural returns the type that n has whatever surrounds it, or else want.
func (c *checker) natural(n *Node, want irtype.Type) irtype.Type {
	switch n.Form {
	case lower.Variable:
		return cmp.Or(c.variables[n.Name].typ, want)
	case lower.Call:
		for i, param := range n.Callee.Params {
			if param.Type == irtype.Overloaded && n.Args[i].Form != lower.Constant {
				return c.natural(n.Args[i], want)
			}
		}
		return irtype.Resolve(n.Callee.Result, want)
	case lower.Emit:
		return n.Instruction.Result
	case lower.LowWord, lower.HighWord:
		return irtype.I32
	case lower.JoinWords:
		return irtype.I64
	case lower.WithClamp, lower.LowHalves, lower.WithDPP:
		return c.natural(n.Args[0], want)
	}
	return want
}

// build checks a part of a result that fills the registers of a value of type want.
func (c *checker) build(n *Node, want irtype.Type) error {
	n.Type = c.natural(n, want)
	if n.Type.Words() != want.Words() || (n.Type == irtype.I1) != (want == irtype.I1) || n.Type.Float() && want.Float() && n.Type.Element != want.Element {
		return fmt.Errorf("%s is %s, but %s is needed", n, n.Type, want)
	}
	switch n.Form {
	case lower.Constant:
		return checkConstant(n, want)
	case lower.Variable:
		if _, ok := c.variables[n.Name]; !ok {
			return fmt.Errorf("$%s is not in the call", n.Name)
		}
		return nil
	case lower.Call:
		return c.buildCall(n)
	case lower.Emit:
		if strings.HasPrefix(n.Instruction.Op, "s_") && !c.uniform {
			return fmt.Errorf("%s is scalar, so the pattern must be Uniform", n.Instruction.Op)
		}
		return c.buildAll(n.Args, n.Instruction.Operands...)
	case lower.LowWord, lower.HighWord:
		return c.buildAll(n.Args, irtype.I64)
	case lower.JoinWords:
		return c.buildAll(n.Args, irtype.I32, irtype.I32)
	case lower.Between:
		return errors.New("only a call can use Between")
	}
	return c.buildModifier(n)
}

func (c *checker) buildAll(nodes []*Node, types ...irtype.Type) (err error) {
	for i, t := range types {
		err = cmp.Or(err, c.build(nodes[i], t))
	}
	return err
}

// isExpression reports whether n has no instruction at its head.
func (n *Node) isExpression() bool {
	if n.Form == lower.LowWord || n.Form == lower.HighWord {
		return n.Args[0].isExpression()
	}
	return n.Form == lower.Variable || n.Form == lower.Constant || n.Form == lower.Call
}

func (c *checker) buildCall(n *Node) error {
	err := checkCallType(n, n.Type)
	for i, param := range n.Callee.Params {
		arg, t := n.Args[i], irtype.Resolve(param.Type, n.Type)
		if !arg.isExpression() {
			return fmt.Errorf("%s can take only variables, constants and calls, not %s", n.Callee.Name, arg)
		}
		if got := c.natural(arg, t); got != t {
			return fmt.Errorf("%s is %s, but %s is needed", arg, got, t)
		}
		if param.Immediate {
			err = cmp.Or(err, c.buildConstant(arg, t))
		} else {
			err = cmp.Or(err, c.build(arg, t))
		}
	}
	return err
}

func (c *checker) buildConstant(n *Node, t irtype.Type) error {
	if n.Form != lower.Constant && (n.Form != lower.Variable || !c.variables[n.Name].constant) {
		return fmt.Errorf("%s must be a constant", n)
	}
	return c.build(n, t)
}

func (c *checker) buildModifier(n *Node) error {
	switch n.Args[0].Form {
	case lower.Emit, lower.WithClamp, lower.LowHalves, lower.WithDPP:
	default:
		return fmt.Errorf("%s modifies an instruction, not %s", n.Form, n.Args[0])
	}
	err := c.build(n.Args[0], n.Type)
	switch n.Form {
	case lower.WithClamp:
		return cmp.Or(err, c.buildConstant(n.Args[1], irtype.I1))
	case lower.WithDPP:
		return cmp.Or(err, c.build(n.Args[1], n.Type),
			c.buildConstant(n.Args[2], irtype.I32), c.buildConstant(n.Args[3], irtype.I32),
			c.buildConstant(n.Args[4], irtype.I32), c.buildConstant(n.Args[5], irtype.I1))
	}
	return err
}
