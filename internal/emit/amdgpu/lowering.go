package amdgpu

import (
	"reflect"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/gen/lower"
	"github.com/tdgen/tdgen/internal/emit/gosrc"
	"github.com/tdgen/tdgen/internal/extract/patterns"
)

const lowerPath = runtimePath + "lower"

var (
	splitNames = map[lower.Split]string{lower.ByElements: "ByElements", lower.ByWords: "ByWords"}
	traitNames = map[lower.Trait]string{
		lower.Negates: "Negates", lower.Absolute: "Absolute", lower.Quiets: "Quiets",
		lower.Canonicalizes: "Canonicalizes", lower.CrossesLanes: "CrossesLanes", lower.Updates: "Updates",
	}
)

// emitLowering writes Lower, and the patterns that it selects from.
func emitLowering(f *jen.File, set *patterns.Set) {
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
	var callees, rules []gosrc.Literal
	for _, c := range set.Callees {
		callees = append(callees, row(c.Callee))
	}
	for _, r := range set.Rules {
		summary := strings.Join([]string{r.Call.Type.String(), r.Call.String(), "becomes", r.Result.String()}, " ")
		rules = append(rules, gosrc.Literal{Code: gosrc.Commentf("%s", summary).Line().Add(row(r.Rule).Code)})
	}
	f.Line()
	f.Var().Id("tdLowering").Op("=").Qual(lowerPath, "Tables").Add(gosrc.Lines([]gosrc.Literal{
		gosrc.Keyed("Callees", gosrc.Literal{Code: jen.Index().Qual(lowerPath, "Callee").Add(gosrc.Lines(callees))}),
		gosrc.Keyed("Rules", gosrc.Literal{Code: jen.Index().Qual(lowerPath, "Rule").Add(gosrc.Lines(rules))}),
	}))
}
