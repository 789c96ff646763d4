package vet

import (
	"slices"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/internal/base/featureexpr"
	"github.com/tdgen/tdgen/internal/base/spell"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/tdparse"
)

// checkFeatureNames reports a feature that the target does not define, and so never has.
func (v *vetter) checkFeatureNames(name string, r *tdparse.Record, features catalog.Features) {
	names, _ := featureexpr.Names(string(features)) // the model has checked it
	for _, feature := range names {
		if len(v.features) > 0 && !slices.Contains(v.features, feature) {
			v.report(Feature, about(r), "%s needs '%s', which is not a defined feature%s", name, feature, aside(spell.Hint(feature, slices.Values(v.features))))
		}
	}
}

// checkFeatures compares requirements by the processors that meet them, since
// the three layers often spell the same thing differently.
func (v *vetter) checkFeatures(i *model.Intrinsic) {
	for _, b := range i.Builtins {
		if i.Features == "" {
			v.checkSelectable(b.Name, b.Record, b.Features, i)
			continue
		}
		differ := model.Names(v.processors, func(p *model.Processor) bool { return p.Meets(b.Features) != p.Meets(i.Features) })
		if len(differ) > 0 {
			v.report(Feature, about(b.Record, i.Record), "%s needs %s, but %s needs %s; they differ on %s",
				b.Name, describe(b.Features), i.Name, describe(i.Features), onProcessors(differ))
		}
	}
	if i.Features != "" && v.checkSelectable(i.Name, i.Record, i.Features, i) {
		v.checkGuarded(i)
	}
}

func describe(features catalog.Features) string {
	if features == "" {
		return "no feature"
	}
	return "'" + string(features) + "'"
}

// checkSelectable reports a requirement that no processor meets, or one that
// lets in processors from before the intrinsic's instructions. Later
// generations do not count: they keep features whose instructions they drop.
func (v *vetter) checkSelectable(name string, r *tdparse.Record, features catalog.Features, i *model.Intrinsic) bool {
	if features == "" {
		return true
	}
	selectable := func(p *model.Processor) bool { return slices.ContainsFunc(i.Instructions, p.HasInstruction) }
	have := slices.DeleteFunc(slices.Clone(v.processors), func(p *model.Processor) bool { return !selectable(p) })
	if len(have) == 0 {
		return true
	}
	inst := i.Instructions[0]
	both := about(r, inst.Records[0])
	if !slices.ContainsFunc(v.processors, func(p *model.Processor) bool { return p.Meets(features) }) {
		v.report(Feature, both, "%s needs %s, which no processor has, but %s is on %s",
			name, describe(features), inst.Mnemonic, aside(spell.Abridge(model.Names(have, nil))))
		return false
	}
	first := slices.MinFunc(have, func(a, b *model.Processor) int { return a.Modes[0].Gen - b.Modes[0].Gen }).Modes[0].Gen
	lack := model.Names(v.processors, func(p *model.Processor) bool {
		return p.Modes[0].Gen <= first && p.Meets(features) && !selectable(p)
	})
	if len(lack) > 0 {
		v.report(Feature, both, "%s needs only %s, but %s is not on %s", name, describe(features), inst.Mnemonic, onProcessors(lack))
	}
	return len(lack) == 0
}

// checkGuarded reports an intrinsic whose instructions all stay when the one
// feature that it needs is switched off.
func (v *vetter) checkGuarded(i *model.Intrinsic) {
	names, _ := featureexpr.Names(string(i.Features)) // the model has checked it
	if len(i.Instructions) != 1 || len(names) != 1 || names[0] != string(i.Features) {
		return
	}
	inst := i.Instructions[0]
	needs := func(r *tdparse.Record) bool {
		return slices.ContainsFunc(r.Value("Predicates").List(), func(p tdparse.Value) bool {
			return mentions(p.Record().Value("AssemblerCondDag"), names[0])
		})
	}
	encodingNeeds := func(e *model.Entry) bool { return needs(e.Real) }
	if !slices.ContainsFunc(inst.Records, needs) && !slices.ContainsFunc(inst.Entries, encodingNeeds) {
		v.report(Feature, about(inst.Records[0], i.Record), "%s needs %s, but no predicate of %s does", i.Name, describe(i.Features), inst.Mnemonic)
	}
}

// mentions reports whether a predicate's condition names a feature.
func mentions(condition tdparse.Value, feature string) bool {
	_, args := condition.Dag()
	return slices.ContainsFunc(args, func(arg tdparse.DagArg) bool {
		return arg.Value.Record().Value("Name").Text() == feature || mentions(arg.Value, feature)
	})
}
