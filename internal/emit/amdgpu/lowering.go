package amdgpu

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/gen/lower"
	"github.com/tdgen/tdgen/internal/emit/gosrc"
)

const lowerPath = runtimePath + "lower"

var (
	splitNames = map[lower.Split]string{lower.ByElements: "ByElements", lower.ByWords: "ByWords"}
	traitNames = map[lower.Trait]string{
		lower.Negates: "Negates", lower.Absolute: "Absolute", lower.Quiets: "Quiets",
		lower.Canonicalizes: "Canonicalizes", lower.CrossesLanes: "CrossesLanes", lower.Updates: "Updates", lower.Varies: "Varies",
	}
)

// emitLowering writes Lower, and the patterns that it selects from.
func emitLowering(f *jen.File, tables *lower.Tables) {
	f.Add(gosrc.Commentf("Lower returns the instructions that a call such as \"llvm.bitreverse.i32(a)\" becomes on a target."))
	f.Func().Id("Lower").
		Params(jen.Id("target").Op("*").Qual(isaPath, "Target"), jen.Id("call").String(), jen.Id("opts").Qual(lowerPath, "Options")).
		Params(jen.Op("*").Qual(lowerPath, "Code"), jen.Error()).
		Block(jen.Return(jen.Id("tdLowering").Dot("Lower").Call(jen.Id("target"), jen.Id("call"), jen.Id("opts"))))

	w := gosrc.NewLiteralWriter()
	gosrc.WriteAs(w, func(form lower.Form) (gosrc.Literal, bool) { return gosrc.Qualified(lowerPath, string(form)), true })
	gosrc.WriteAs(w, func(split lower.Split) (gosrc.Literal, bool) {
		return gosrc.Qualified(lowerPath, splitNames[split]), true
	})
	gosrc.WriteAs(w, func(trait lower.Trait) (gosrc.Literal, bool) {
		return gosrc.Qualified(lowerPath, traitNames[trait]), true
	})
	row := func(value any) gosrc.Literal {
		return gosrc.Literal{Code: gosrc.Lines(w.Fields(reflect.ValueOf(value)))}
	}
	var callees, rules, predicates []gosrc.Literal
	for _, c := range tables.Callees {
		callees = append(callees, row(c))
	}
	for _, r := range tables.Rules {
		rules = append(rules, gosrc.Literal{Code: gosrc.Commentf("%s %s becomes %s", r.Call.Type, describeNode(r.Call), describeNode(r.Result)).Line().Add(row(r).Code)})
	}
	for _, p := range tables.Predicates {
		predicates = append(predicates, row(p))
	}
	f.Line()
	f.Var().Id("tdLowering").Op("=").Qual(lowerPath, "Tables").Add(gosrc.Lines([]gosrc.Literal{
		gosrc.Keyed("Callees", gosrc.Literal{Code: jen.Index().Qual(lowerPath, "Callee").Add(gosrc.Lines(callees))}),
		gosrc.Keyed("Rules", gosrc.Literal{Code: jen.Index().Qual(lowerPath, "Rule").Add(gosrc.Lines(rules))}),
		gosrc.Keyed("Predicates", gosrc.Literal{Code: jen.Index().Qual(isaPath, "Predicate").Add(gosrc.Lines(predicates))}),
	}))
}

func describeNode(n lower.Node) string {
	switch {
	case n.Form == lower.Constant && n.Bits < 10:
		return fmt.Sprint(n.Bits)
	case n.Form == lower.Constant:
		return fmt.Sprintf("%#x", n.Bits)
	case n.Form == lower.Variable:
		return n.Name
	}
	args := make([]string, len(n.Args))
	for i, arg := range n.Args {
		args[i] = describeNode(arg)
	}
	return cmp.Or(n.Name, string(n.Form)) + "(" + strings.Join(args, ", ") + ")"
}
