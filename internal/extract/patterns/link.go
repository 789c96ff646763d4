package patterns

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/lower"
	"github.com/tdgen/tdgen/internal/sem/irtype"
	"github.com/tdgen/tdgen/tdparse"
)

// A Link is an intrinsic with no overloads, as the definitions link it to
// builtins and instructions. It lowers with no Lowering record.
type Link struct {
	lower.Callee
	Record     *tdparse.Record
	Selections []Selection
}

// A Selection is an instruction that computes a call from its arguments as they are.
type Selection struct {
	Record  *tdparse.Record // the instruction's
	Op      string
	Sources []int // the argument that each source takes
	Clamp   int   // the argument that says whether to clamp, or -1
}

// AddLink adds what Lowering records have not said of an intrinsic.
func (s *Set) AddLink(link Link) {
	at := slices.IndexFunc(s.Callees, func(c *Callee) bool { return c.Name == link.Name })
	if at < 0 {
		// One with no instruction here may still say which feature is missing.
		if len(link.Selections) == 0 && link.Feature == "" || s.calleeNamed(link.Name) != nil {
			return
		}
		at = len(s.Callees)
		s.Callees = append(s.Callees, &Callee{Record: link.Record, Callee: link.Callee})
		s.Callees[at].Builtins = nil
	}
	callee := s.Callees[at]
	sameType := func(a, b lower.Param) bool { return a.Type == b.Type }
	if callee.Result != link.Result || !slices.EqualFunc(callee.Params, link.Params, sameType) {
		return
	}
	for _, builtin := range link.Builtins {
		if s.calleeNamed(builtin.Name) == nil {
			callee.Builtins = append(callee.Builtins, builtin)
		}
	}
	if slices.ContainsFunc(s.Rules, func(r *Rule) bool { return r.Call.Callee == callee }) {
		return
	}
	// A scalar instruction comes first, for the calls that it suits.
	for _, prefix := range []string{"s_", "v_"} {
		for _, selection := range link.Selections {
			if strings.HasPrefix(selection.Op, prefix) {
				s.Rules = append(s.Rules, selection.rule(callee))
			}
		}
	}
}

func (s Selection) rule(callee *Callee) *Rule {
	result := irtype.Resolve(callee.Result, irtype.Type{})
	call := &Node{Form: lower.Call, Type: result, Callee: callee}
	for i, param := range callee.Params {
		call.Args = append(call.Args, &Node{Form: lower.Variable, Name: string(rune('a' + i)), Type: irtype.Resolve(param.Type, result)})
	}
	emit := &Node{Form: lower.Emit, Type: result, Instruction: &Instruction{Op: s.Op, Result: result}}
	for _, arg := range s.Sources {
		emit.Args = append(emit.Args, call.Args[arg])
		emit.Instruction.Operands = append(emit.Instruction.Operands, call.Args[arg].Type)
	}
	if s.Clamp >= 0 {
		emit = &Node{Form: lower.WithClamp, Name: string(lower.WithClamp), Type: result, Args: []*Node{emit, call.Args[s.Clamp]}}
	}
	return &Rule{Call: call, Result: emit, Rule: lower.Rule{
		Record: s.Record.Name(), Call: call.plain(), Result: emit.plain(), Uniform: strings.HasPrefix(s.Op, "s_"),
	}}
}
