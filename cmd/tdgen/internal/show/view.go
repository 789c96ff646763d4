package show

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/base/spell"
)

// A view is an Index as one processor sees it, or as all do.
type view struct {
	*Index
	cpu string // empty for all
}

func (x *Index) view(cpu string) (view, error) {
	name, _, _ := strings.Cut(cpu, ":") // a target ID, such as gfx942:xnack-
	if cpu != "" && x.processor(name) == nil {
		return view{}, fmt.Errorf("unknown processor %q%s", name, spell.Hint(name, slices.Values(x.processorNames())))
	}
	return view{x, name}, nil
}

// keep returns the processors in view that are in any of the lists, in the Index's order.
func (v view) keep(lists ...[]string) []string {
	listed := map[string]bool{}
	for _, list := range lists {
		for _, name := range list {
			listed[name] = true
		}
	}
	kept := []string{}
	for _, p := range v.Processors {
		if listed[p.Name] && (v.cpu == "" || p.Name == v.cpu) {
			kept = append(kept, p.Name)
		}
	}
	return kept
}

// sees reports whether something that these processors have is in view.
func (v view) sees(processors []string) bool {
	return v.cpu == "" || slices.Contains(processors, v.cpu)
}

func (v view) function(e Entry) Function {
	f := getJSON[Function](&v.Cards, e.Card)
	f.Processors = v.keep(f.Processors)
	return f
}

func (v view) feature(name string) *Feature {
	for _, f := range v.Features {
		if f.Name == strings.TrimPrefix(name, "+") || f.Record == name {
			f.Implies, f.Processors = orEmpty(f.Implies), v.keep(f.Processors)
			return &f
		}
	}
	return nil
}

// instruction returns a card with the wanted encodings that are in view.
func (v view) instruction(e Entry, wanted func(Encoding) bool) Instruction {
	card := getJSON[Instruction](&v.Cards, e.Card)
	var lists [][]string
	for _, e := range card.Encodings {
		lists = append(lists, e.Processors)
	}
	card.Processors = v.keep(lists...)
	card.Encodings = v.merge(slices.DeleteFunc(card.Encodings, func(e Encoding) bool {
		// What no processor in view has is still of interest if it says which features would add it.
		if len(card.Processors) == 0 && e.Features != "" {
			return !wanted(e)
		}
		return !wanted(e) || len(e.Processors) == 0 && len(v.Processors) > 0 && e.Features == "" || !v.sees(e.Processors)
	}))

	var meanings []*Semantics
	for _, s := range card.allSemantics() {
		guard := s.Processors
		s.Processors = slices.DeleteFunc(orEmpty(card.Processors), func(name string) bool { return !slices.Contains(guard, name) })
		if len(s.Processors) > 0 || len(card.Processors) == 0 {
			meanings = append(meanings, s)
		}
	}
	card.setSemantics(meanings)
	card.Patterns = v.selections(e, card.Processors)
	return card
}

// merge joins the encodings that have the same syntax and fields, and puts the oldest processors' first.
func (v view) merge(encodings []Encoding) []Encoding {
	merged, groups := []Encoding{}, map[string]int{}
	for _, e := range encodings {
		key := fmt.Sprint(e.Syntax, e.Fields, e.Features)
		if at, known := groups[key]; known {
			merged[at].Records = append(merged[at].Records, e.Records...)
			merged[at].Processors = append(merged[at].Processors, e.Processors...)
		} else {
			groups[key], merged = len(merged), append(merged, e)
		}
	}
	for i := range merged {
		merged[i].Processors = v.keep(merged[i].Processors)
	}
	names := v.processorNames()
	rank := func(e Encoding) int {
		if len(e.Processors) == 0 {
			return 0
		}
		return slices.Index(names, e.Processors[0])
	}
	slices.SortStableFunc(merged, func(a, b Encoding) int { return rank(a) - rank(b) })
	return merged
}
