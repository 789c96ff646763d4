package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/catalog"
	"github.com/tdgen/tdgen/internal/extract/model"
	"github.com/tdgen/tdgen/tdparse"
)

type processor struct {
	record   *tdparse.Record
	features []string
}

func processors(before, after *side) []Change {
	list := func(s *side) map[string]processor {
		all := map[string]processor{}
		for _, p := range s.processors {
			all[p.Name] = processor{p.Record, s.FeaturesOf(p)}
		}
		return all
	}
	return matcher[processor]{
		before: list(before), after: list(after),
		traits:  []trait[processor]{{"the same features", func(p processor) string { return join(p.features) }}},
		compare: func(a, b processor) []Change { return changed(gainsAndLosses(a.features, b.features)) },
		records: func(p processor) []*tdparse.Record { return []*tdparse.Record{p.record} },
	}.changes()
}

// A function is what is compared of a builtin or an intrinsic.
type function struct {
	signature  string // with no names in it
	features   catalog.Features
	attributes []string
	links      string // what it becomes, or comes from
	record     *tdparse.Record
}

func builtins(before, after *side) []Change {
	return compareFunctions(before, after, "intrinsic", func(s *side, add func(string, function)) {
		for _, b := range s.Builtins {
			unnamed := b.Builtin
			unnamed.Name, unnamed.Params = "", slices.Clone(b.Params)
			for n := range unnamed.Params {
				unnamed.Params[n].Name = ""
			}
			f := function{signature: unnamed.String(), features: b.Features, attributes: attributeTexts(b.Attributes), record: b.Record}
			if b.Intrinsic != nil {
				f.links = b.Intrinsic.Name
			}
			add(b.Name, f)
		}
	})
}

func intrinsics(before, after *side) []Change {
	return compareFunctions(before, after, "instructions", func(s *side, add func(string, function)) {
		for _, i := range s.Intrinsics {
			unnamed := i.Intrinsic
			unnamed.Name, unnamed.Params = "", slices.Clone(i.Params)
			for n := range unnamed.Params {
				unnamed.Params[n].Name = ""
			}
			f := function{signature: strings.Replace(unnamed.String(), " @", "", 1), features: i.Features, attributes: attributeTexts(i.Properties), record: i.Record}
			for n, value := range slices.Concat(i.Results, i.Params) {
				place := "the result"
				if n >= len(i.Results) {
					place = fmt.Sprint("argument ", n-len(i.Results)+1)
				}
				for _, attribute := range attributeTexts(value.Attributes) {
					f.attributes = append(f.attributes, attribute+" of "+place)
				}
			}
			if len(i.Ops) > 0 {
				f.links = fmt.Sprint(i.Ops)
			}
			// Few intrinsics state their features, so their instructions decide too.
			if !s.narrowed || len(i.Instructions) == 0 || len(s.processors) > 0 && slices.ContainsFunc(i.Instructions, s.processors[0].HasInstruction) {
				add(i.Name, f)
			} else {
				s.absent[i.Record] = true
			}
		}
	})
}

func compareFunctions(before, after *side, linked string, list func(*side, func(string, function))) []Change {
	functions := func(s *side) map[string]function {
		all := map[string]function{}
		list(s, func(name string, f function) {
			if !s.narrowed || slices.ContainsFunc(s.processors, func(p *model.Processor) bool { return p.Meets(f.features) }) {
				all[name] = f
			} else {
				s.absent[f.record] = true
			}
		})
		return all
	}
	return matcher[function]{
		before: functions(before), after: functions(after),
		records: func(f function) []*tdparse.Record { return []*tdparse.Record{f.record} },
		traits: []trait[function]{
			{"the same " + linked, func(f function) string { return f.links }},
			{"the same signature, attributes and features", func(f function) string { return fmt.Sprint(f.signature, f.attributes, f.features) }},
		},
		compare: func(a, b function) []Change {
			return changed(became("signature", a.signature, b.signature),
				became("features", string(a.features), string(b.features)), gainsAndLosses(a.attributes, b.attributes),
				became(linked, a.links, b.links))
		},
	}.changes()
}

func attributeTexts(attributes catalog.Attributes) []string {
	var texts []string
	for _, a := range attributes {
		texts = append(texts, a.String())
	}
	return texts
}
