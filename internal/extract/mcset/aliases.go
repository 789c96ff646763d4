package mcset

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/mc"
	"github.com/tdgen/tdgen/tdparse"
)

// inSourceOrder returns the defs of a class as they are written, which is the order that they are tried in.
func (x *extractor) inSourceOrder(class string) []*tdparse.Record {
	defs := x.recs.DerivedFrom(class)
	slices.SortFunc(defs, tdparse.DeclarationOrder)
	return defs
}

// addAliases keeps the aliases that only fill in an instruction's operands.
// The others stand for pseudo-instructions, or convert an operand in C++.
func (x *extractor) addAliases() {
	for _, r := range x.inSourceOrder("InstAlias") {
		in, bindings := x.bind(r.Value("ResultInst"))
		requires, _, err := x.conditions(r)
		if in == nil || err != nil {
			continue
		}
		written := map[string]bool{"": true}
		syntax, err := rewriteSyntax(r.Value("AsmString").Text(), func(_, name string) (string, error) {
			i := slices.IndexFunc(bindings, func(b mc.Binding) bool { return b.Var == name })
			if i < 0 || !x.readsAs(bindings[i].Type, in.Fields[i].Type) {
				return "", errors.ErrUnsupported
			}
			written[name] = true
			format := cmp.Or(cmp.Or(x.types[bindings[i].Type], x.types[in.Fields[i].Type]).format, "%s")
			return fmt.Sprintf(format, "${"+name+"}"), nil
		})
		if err == nil && !slices.ContainsFunc(bindings, func(b mc.Binding) bool { return !written[b.Var] }) {
			x.Tables.Aliases = append(x.Tables.Aliases, mc.Alias{Syntax: syntax, Op: in.Op, Bindings: untyped(bindings), Requires: requires})
		}
	}
	slices.SortStableFunc(x.Tables.Aliases, func(a, b mc.Alias) int { return cmp.Compare(a.Op, b.Op) })
}

// readsAs reports whether an alias's operand is written as the instruction's own is.
func (x *extractor) readsAs(aliasType, fieldType string) bool {
	field := x.types[fieldType]
	alias := cmp.Or(x.types[aliasType], field)
	switch kind := alias.usual().Kind; {
	case kind == mc.KindRaw || strings.Count(alias.format, "%") > 1:
		return false
	case kind == mc.KindRegister:
		return field.usual().Kind == kind
	}
	return reflect.DeepEqual(alias.variants, field.variants)
}

func (x *extractor) addCompressions() {
	for _, r := range x.inSourceOrder("CompressPat") {
		from, match := x.bind(r.Value("Input"))
		to, bindings := x.bind(r.Value("Output"))
		if requires, _, err := x.conditions(r); from != nil && to != nil && err == nil {
			x.Tables.Compressions = append(x.Tables.Compressions,
				mc.Compression{From: from.Op, Match: match, To: to.Op, Bindings: untyped(bindings), Requires: requires})
		}
	}
	slices.SortStableFunc(x.Tables.Compressions, func(a, b mc.Compression) int { return cmp.Compare(a.From, b.From) })
}

func untyped(bindings []mc.Binding) []mc.Binding {
	for i := range bindings {
		bindings[i].Type = ""
	}
	return bindings
}

// bind reads a dag such as (ADDI GPR:$rd, X0, 1). It returns nil unless that
// has one argument for each field of an instruction in the tables.
func (x *extractor) bind(dag tdparse.Value) (*mc.Instruction, []mc.Binding) {
	op, args := dag.Dag()
	in := x.described[op.Record()]
	if in == nil || len(args) != len(in.Fields) {
		return nil, nil
	}
	var bindings []mc.Binding
	for i, arg := range args {
		number, isNumber := arg.Value.Int()
		switch r := arg.Value.Record(); {
		case isNumber && x.types[in.Fields[i].Type].usual().Kind != mc.KindRegister:
			bindings = append(bindings, mc.Binding{Value: number})
		case r.IsA("Register"):
			bindings = append(bindings, mc.Binding{Reg: mc.Reg(r.Name())})
		case r.Name() == "zero_reg":
			bindings = append(bindings, mc.Binding{Omitted: true})
		case r != nil && arg.Name != "":
			bindings = append(bindings, mc.Binding{Var: arg.Name, Type: x.codingOf(r).name})
		default:
			return nil, nil
		}
	}
	return in, bindings
}
