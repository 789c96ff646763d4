package patterns

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/gen/lower"
	"github.com/tdgen/tdgen/internal/extract/isel"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/internal/extract/record"
	"github.com/tdgen/tdgen/internal/sem/irtype"
	"github.com/tdgen/tdgen/tdparse"
)

// typeRecords returns an intrinsic's result and then its parameters, and where its own overloads are among them.
func typeRecords(i *model.Intrinsic) (types []*tdparse.Record, overloads []int) {
	types = slices.Concat(record.Defs(i.Record.Value("RetTypes")), record.Defs(i.Record.Value("ParamTypes")))
	for at, t := range types {
		if t.Value("VT").Record().Value("isOverloaded").Bool() && !t.IsA("LLVMMatchType") {
			overloads = append(overloads, at)
		}
	}
	return types, overloads
}

// addIntrinsic makes a callee of an intrinsic that is overloaded on nothing or on its result.
// Any other gets one for each signature that a pattern has.
func (r *reader) addIntrinsic(i *model.Intrinsic) {
	records, overloads := typeRecords(i)
	if len(i.Results) != 1 || i.Variadic || len(overloads) > 1 || len(overloads) == 1 && overloads[0] != 0 {
		return
	}
	var types []string
	for at, value := range slices.Concat(i.Results, i.Params) {
		name := irtype.FromWord(cmp.Or(value.Type.Elem, value.Type).Name)
		if value.Type.Kind == catalog.IRVector && !value.Type.Scalable {
			name = fmt.Sprintf("v%d%s", value.Type.Lanes, name)
		}
		classes := records[at].Superclasses()
		if len(overloads) == 1 && (at == 0 || len(classes) > 0 && classes[len(classes)-1].Name() == "LLVMMatchType") {
			name = irtype.Overloaded
		} else if _, err := irtype.Parse(name); err != nil || value.Type.Kind == catalog.IRDerived {
			return
		}
		types = append(types, name)
	}
	if callee := r.addCallee(i, i.Name, types); callee != nil {
		r.addBuiltins(callee, i)
	}
}

// addCallee returns the callee of a name and some types, or nil if the name is taken by another.
func (r *reader) addCallee(i *model.Intrinsic, name string, types []string) *Callee {
	if c := r.set.calleeNamed(name); c != nil {
		sameType := func(p lower.Param, t string) bool { return p.Type == t }
		if c.Name != name || c.Result != types[0] || !slices.EqualFunc(c.Params, types[1:], sameType) {
			return nil
		}
		return c
	}
	if types[0] == "i1" {
		return nil
	}
	c := &Callee{Record: i.Record, Callee: lower.Callee{Name: name, Result: types[0], Overload: "any", Feature: string(i.Features)}}
	for at, t := range types[1:] {
		c.Params = append(c.Params, lower.Param{Type: t, Immediate: i.Params[at].ImmArg || t == "i1"})
	}
	if i.Properties.Has(catalog.IntrConvergent) {
		c.Trait = lower.CrossesLanes
	} else if r.varying[i.Record] {
		c.Trait = lower.Varies
	}
	r.set.Callees = append(r.set.Callees, c)
	return c
}

func (r *reader) addBuiltins(c *Callee, i *model.Intrinsic) {
	add := func(name, t string) {
		if name != "" && r.set.calleeNamed(name) == nil {
			c.Builtins = append(c.Builtins, lower.Builtin{Name: name, Type: t})
		}
	}
	for _, b := range i.Builtins {
		if b.PassesArguments() && len(b.Params) == len(i.Params) && c.Result != irtype.Overloaded {
			add(b.Name, "")
		}
	}
	// LLVM 22 keeps its builtins outside TableGen.
	if len(i.Builtins) == 0 && c.Result != irtype.Overloaded {
		add(i.Record.Value("ClangBuiltinName").Text(), "")
	}
}

// calleeOf returns what a call names to get a node of a pattern, or nil.
func (r *reader) calleeOf(n *isel.Node) *Callee {
	if len(n.Types) != 1 {
		return nil
	}
	types := []string{n.Type().Name}
	for _, arg := range n.Args {
		types = append(types, arg.Type().Name)
	}
	if slices.ContainsFunc(types, func(name string) bool { return irtype.Resolve(name, irtype.Type{}) == irtype.Type{} }) {
		return nil
	}
	fits := func(c *Callee) bool {
		t := irtype.Resolve(types[0], irtype.Type{})
		is := func(p lower.Param, name string) bool { return irtype.Resolve(p.Type, t).String() == name }
		return is(lower.Param{Type: c.Result}, types[0]) && t.Is(c.Overload) && slices.EqualFunc(c.Params, types[1:], is) &&
			(n.Kind == isel.Intrinsic || c.NodeTypes == nil || slices.Contains(c.NodeTypes, t.Element))
	}
	candidates := r.byOpcode[n.Record.Value("Opcode").Text()]
	if i := r.intrinsics[n.Record]; i != nil {
		if named := r.set.calleeNamed(i.Name); named != nil {
			candidates = []*Callee{named}
		} else if _, overloads := typeRecords(i); len(i.Results) == 1 && !i.Variadic {
			name := i.Name
			for _, at := range overloads {
				name += "." + types[at]
			}
			return r.addCallee(i, name, types)
		}
	}
	if at := slices.IndexFunc(candidates, fits); at >= 0 {
		return candidates[at]
	}
	return nil
}
