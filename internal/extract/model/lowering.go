package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/gen/lower"
	"github.com/tdgen/tdgen/internal/extract/instset"
	"github.com/tdgen/tdgen/internal/extract/patterns"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/internal/sem/irtype"
	"github.com/tdgen/tdgen/tdparse"
)

// Lowerings returns the patterns of the Lowering records in recs, and those
// that follow from the model's links from builtin to intrinsic to instruction.
func (m *Model) Lowerings(recs *tdparse.Records) (*patterns.Set, error) {
	set, err := patterns.Extract(recs)
	if err != nil {
		return nil, err
	}
	selections := m.plainSelections()
	for _, i := range m.Intrinsics {
		if link, ok := linkOf(i, selections[i.Record]); ok {
			set.AddLink(link)
		}
	}
	return set, nil
}

// linkOf describes an intrinsic whose values all fit the operands of an ALU instruction.
func linkOf(i *Intrinsic, selections []plainSelection) (link patterns.Link, ok bool) {
	if len(i.Results) != 1 || i.Variadic {
		return link, false
	}
	link = patterns.Link{Record: i.Record, Callee: lower.Callee{Name: i.Name, Overload: "any", Feature: string(i.Features)}}
	if link.Result, ok = operandType(i.Results[0].Type); !ok || link.Result == "i1" {
		return link, false
	}
	for _, p := range i.Params {
		name, ok := operandType(p.Type)
		if !ok {
			return link, false
		}
		link.Params = append(link.Params, lower.Param{Type: name, Immediate: p.ImmArg || name == "i1"})
	}
	if i.Properties.Has(catalog.IntrConvergent) {
		link.Trait = lower.CrossesLanes
	}
	for _, b := range i.Builtins {
		if b.PassesArguments() && len(b.Params) == len(i.Params) {
			link.Builtins = append(link.Builtins, lower.Builtin{Name: b.Name})
		}
	}
	for _, s := range selections {
		isFlag := func(arg int) bool { return link.Params[arg].Type == "i1" }
		known := slices.ContainsFunc(link.Selections, func(other patterns.Selection) bool { return other.Op == s.Op })
		if s.Arguments == len(link.Params) && !known && !slices.ContainsFunc(s.Sources, isFlag) && (s.Clamp < 0 || isFlag(s.Clamp)) {
			link.Selections = append(link.Selections, s.Selection)
		}
	}
	return link, true
}

// operandType spells a type as an intrinsic's name does, if one or two registers hold it.
func operandType(t *catalog.IRType) (string, bool) {
	name := irtype.FromWord(cmp.Or(t.Elem, t).Name)
	if t.Kind == catalog.IRVector && !t.Scalable {
		name = fmt.Sprintf("v%d%s", t.Lanes, name)
	}
	parsed, err := irtype.Parse(name)
	return name, err == nil && parsed.Words() <= 2 && t.Kind != catalog.IRDerived
}

// A plainSelection is a pattern that hands a call's arguments to one instruction.
type plainSelection struct {
	patterns.Selection
	Arguments int // how many the call has
}

// plainSelections returns such patterns by intrinsic: an instruction's own, and
// the separate ones of a user. LLVM's separate ones have conditions in C++.
func (m *Model) plainSelections() map[*tdparse.Record][]plainSelection {
	found := map[*tdparse.Record][]plainSelection{}
	add := func(inst *tdparse.Record, call tdparse.Value, operandOf map[string]string) {
		intrinsic, args := untyped(call).Dag()
		if !intrinsic.Record().IsA("Intrinsic") {
			return
		}
		if s, ok := selectPlainly(inst, args, operandOf); ok {
			found[intrinsic.Record()] = append(found[intrinsic.Record()], plainSelection{s, len(args)})
		}
	}
	for _, inst := range m.Instructions {
		for _, r := range inst.Records {
			for _, pattern := range r.Value("Pattern").List() {
				if set, args := pattern.Dag(); set.Record().Name() == "set" && len(args) == 2 {
					add(r, args[1].Value, nil)
				}
			}
		}
	}
	for _, r := range m.Target.DerivedFrom("Pattern") {
		if results := r.Value("ResultInstrs").List(); len(results) == 1 && !InLLVMTarget(r) {
			inst, args := untyped(results[0]).Dag()
			if operandOf, ok := operandsGiven(inst.Record(), args); ok {
				add(inst.Record(), r.Value("PatternToMatch"), operandOf)
			}
		}
	}
	return found
}

// untyped returns x for (i32 x).
func untyped(v tdparse.Value) tdparse.Value {
	if op, args := v.Dag(); op.Record().IsA("ValueType") && len(args) == 1 && args[0].Value.Kind() == tdparse.Dag {
		return args[0].Value
	}
	return v
}

// operandsGiven returns the operand that each variable of a pattern's result
// fills. It fails for anything but distinct variables, and modifiers that are zero.
func operandsGiven(inst *tdparse.Record, args []tdparse.DagArg) (map[string]string, bool) {
	names := operandNames(inst.Value("InOperandList"))
	if len(args) == len(sourcesAmong(names)) { // the built-in patterns leave modifiers out
		names = sourcesAmong(names)
	}
	if !inst.IsA("InstSI") || len(args) > len(names) {
		return nil, false
	}
	operandOf := map[string]string{}
	for n, arg := range args {
		if value, isInt := arg.Value.Int(); isInt && value == 0 {
			continue
		}
		if arg.Name == "" || operandOf[arg.Name] != "" {
			return nil, false
		}
		operandOf[arg.Name] = names[n]
	}
	return operandOf, true
}

// selectPlainly succeeds if each argument is one source or the clamp, and they
// fill every source. With a nil operandOf, variables are named after operands.
func selectPlainly(inst *tdparse.Record, args []tdparse.DagArg, operandOf map[string]string) (patterns.Selection, bool) {
	given := make([]string, len(args))
	for n, arg := range args {
		if given[n] = variableIn(arg); operandOf != nil {
			given[n] = operandOf[given[n]]
		}
	}
	s := patterns.Selection{Record: inst, Op: string(instset.OpOf(inst)), Clamp: slices.Index(given, "clamp")}
	for _, source := range sourcesAmong(operandNames(inst.Value("InOperandList"))) {
		s.Sources = append(s.Sources, slices.Index(given, source))
	}
	used := len(s.Sources)
	if s.Clamp >= 0 {
		used++
	}
	isImplicitInput := func(r *tdparse.Record) bool { return r.Name() != "EXEC" && r.Name() != "MODE" }
	return s, used == len(args) && !slices.Contains(s.Sources, -1) &&
		len(operandNames(inst.Value("OutOperandList"))) == 1 && inst.Value("Constraints").Text() == "" &&
		!slices.ContainsFunc(record.Defs(inst.Value("Uses")), isImplicitInput)
}

// variableIn returns the variable that an argument binds, looking through
// types and through LLVM's matchers of modifiers, such as VOP3Mods.
func variableIn(arg tdparse.DagArg) string {
	op, args := arg.Value.Dag()
	switch operator := op.Record(); {
	case len(args) == 0:
		return arg.Name
	case operator.IsA("ValueType"), operator.IsA("ComplexPattern") && strings.HasPrefix(operator.Name(), "VOP3"):
		return variableIn(args[0])
	}
	return ""
}

func operandNames(list tdparse.Value) []string {
	var names []string
	for _, o := range operands(list, false) {
		names = append(names, o.Name)
	}
	return names
}

func sourcesAmong(operands []string) []string {
	return slices.DeleteFunc([]string{"src0", "src1", "src2"}, func(name string) bool { return !slices.Contains(operands, name) })
}
